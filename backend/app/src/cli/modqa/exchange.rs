//! Prompts and responses to and from other tools: `graphmoot modqa export`, `batch` and `import`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, bail};
use graphmoot_core::api::{DEFAULT_MAX_TOKENS, RunSpec};
use graphmoot_core::chat::{ChatRequest, Price};
use graphmoot_core::modqa::run::GradedItem;
use graphmoot_core::wording::counted;
use graphmoot_llm::batch::{MAX_BYTES_A_FILE, MAX_REQUESTS_A_FILE, request_line};
use serde::Serialize;

use super::flags::{FilterFlags, SliceFlags, own_graph};
use crate::app::App;
use crate::cli::exit::ExitStatus;
use crate::cli::limit_flags::parse_price;
use crate::cli::terminal::{note, say};
use crate::runs::importing::{Importer, read_line};
use crate::runs::results;

const EXPORT_FORMAT: u32 = 1;
const MAX_LISTED_BAD_LINES: usize = 20;

#[derive(clap::Args)]
pub struct ExportArgs {
    run: String,
    #[command(flatten)]
    filter: FilterFlags,
}

#[derive(Serialize)]
struct ExportLine<'a> {
    format: u32,
    model: Option<&'a str>,
    date: &'a str,
    #[serde(flatten)]
    item: GradedItem,
}

pub async fn export(args: ExportArgs) -> anyhow::Result<ExitStatus> {
    let app = App::open(&[]).await?;
    let run = results::benchmark_run(&app, &args.run).await?;
    let mut out = super::buffered_stdout()?;
    for id in results::item_ids(&app, &run.id, &args.filter.into()).await? {
        let (_, item) = app.store.graded_item(&run.id, &id).await?;
        let line = ExportLine { format: EXPORT_FORMAT, model: run.spec.model(), date: run.date(), item };
        writeln!(out, "{}", serde_json::to_string(&line)?)?;
    }
    out.flush()?;
    Ok(ExitStatus::Success)
}

#[derive(clap::Args)]
pub struct BatchArgs {
    /// The model's name at OpenAI, with or without openai/
    #[arg(long)]
    model: String,
    /// The folder for batch-001.jsonl and so on, each within OpenAI's limits
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The longest reply, reasoning included
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_TOKENS)]
    max_tokens: u32,
    /// For a reasoning model: send max_completion_tokens, and no temperature
    #[arg(long)]
    reasoning: bool,
    #[command(flatten)]
    slice: SliceFlags,
}

/// The file being written, with its requests and bytes so far.
struct BatchFiles {
    folder: PathBuf,
    current: Option<(BufWriter<File>, usize, usize)>,
    count: usize,
}

impl BatchFiles {
    fn write(&mut self, line: &str) -> anyhow::Result<()> {
        let (file, requests, bytes) = match &mut self.current {
            Some(current) if current.1 < MAX_REQUESTS_A_FILE && current.2 + line.len() < MAX_BYTES_A_FILE => current,
            full => {
                full.iter_mut().try_for_each(|(file, ..)| file.flush())?;
                self.count += 1;
                let path = self.folder.join(format!("batch-{:03}.jsonl", self.count));
                // An earlier export may already have been uploaded under this name.
                let file = File::create_new(&path).with_context(|| format!("cannot create {}", path.display()))?;
                say(&path.to_string_lossy())?;
                full.insert((BufWriter::new(file), 0, 0))
            }
        };
        (*requests, *bytes) = (*requests + 1, *bytes + line.len() + 1);
        Ok(writeln!(file, "{line}")?)
    }
}

pub fn write_batch(args: BatchArgs) -> anyhow::Result<ExitStatus> {
    let slice = args.slice.into_slice()?;
    std::fs::create_dir_all(&args.out).with_context(|| format!("cannot create {}", args.out.display()))?;
    let mut files = BatchFiles { folder: args.out, current: None, count: 0 };
    let model = args.model.strip_prefix("openai/").unwrap_or(&args.model);
    let flow = slice.for_each_item(|item| {
        let line = request_line(&item.id, model, &ChatRequest::free_text(item.prompt, args.max_tokens), args.reasoning);
        files.write(&line).map_or_else(ControlFlow::Break, ControlFlow::Continue)
    });
    let tally = flow.continue_ok()?;
    files.current.iter_mut().try_for_each(|(file, ..)| file.flush())?;
    note(&format!(
        "Wrote {}. For their results: graphmoot modqa import FILE…",
        counted(tally.items as usize, "request")
    ));
    Ok(ExitStatus::Success)
}

#[derive(clap::Args)]
pub struct ImportArgs {
    /// JSON Lines: Batch results, items with a `response`, or just the `id` of a generated item with a `response`
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to call the model [default: what the lines say]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// For a million tokens
    #[arg(long, value_name = "INPUT,OUTPUT", value_parser = parse_price)]
    price: Option<Price>,
    /// The graph that was given to `batch` or `generate`
    #[arg(long, value_name = "DATA")]
    graph: Option<String>,
}

pub async fn import(args: ImportArgs) -> anyhow::Result<ExitStatus> {
    let graph = args.graph.as_deref().map(own_graph).transpose()?;
    let files =
        args.files.iter().map(|path| Ok((path, crate::json_lines::read(path)?))).collect::<anyhow::Result<Vec<_>>>()?;
    let app = App::open(&[]).await?;
    // The run starts at the first line that names its model; a Batch file may open with errors, which name none.
    let mut importer = None;
    let mut waiting = Vec::new();
    let mut model = args.model.clone();
    let mut bad_count = 0;
    let mut refuse = |place: &str, cause: &str| {
        bad_count += 1;
        if bad_count <= MAX_LISTED_BAD_LINES {
            note(&format!("{place}: {cause}"));
        }
    };
    for (path, lines) in files {
        for line in lines {
            let (number, text) = line?;
            let place = format!("{}, line {number}", path.display());
            let line = match text.and_then(|text| read_line(&text, &place, graph.as_ref())) {
                Ok(line) if args.model.is_none() && model.is_some() && line.model.is_some() && line.model != model => {
                    refuse(
                        &place,
                        "it is from another model than the lines before; import each model's lines apart, or give --model",
                    );
                    continue;
                }
                Ok(line) => line,
                Err(cause) => {
                    refuse(&place, &cause);
                    continue;
                }
            };
            model = model.or(line.model);
            waiting.push((place, line.answered));
            if let (None, Some(model)) = (&importer, &model) {
                let spec = RunSpec::Imported { model: model.clone(), is_recording: false, price: args.price };
                importer = Some(Importer::start(&app, None, spec, line.date).await?);
            }
            let Some(importer) = &mut importer else { continue };
            for (place, answered) in waiting.drain(..) {
                if !importer.add(answered).await? {
                    refuse(&place, "an earlier line already answers this id");
                }
            }
        }
    }
    let Some(importer) = importer else {
        bail!(if waiting.is_empty() {
            "there is no response to import"
        } else {
            "no line names its model: give --model"
        });
    };
    let run = importer.run.clone();
    note(&format!(
        "Imported {}, and left out {}.",
        counted(importer.finish().await?, "item"),
        counted(bad_count, "line")
    ));
    say(&run)?;
    Ok(if bad_count == 0 { ExitStatus::Success } else { ExitStatus::Failure })
}
