//! `graphmoot modqa batch`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::Context;
use graphmoot_core::api::DEFAULT_MAX_TOKENS;
use graphmoot_core::chat::ChatRequest;
use graphmoot_core::modqa::generate::Slice;
use graphmoot_core::wording::{counted, listed};
use graphmoot_llm::batch::{MAX_BYTES_A_FILE, MAX_REQUESTS_A_FILE, request_line};

use super::flags::SliceFlags;
use super::item_lookup::id_suffix;
use crate::cli::exit::ExitStatus;
use crate::cli::sampling_flags::SamplingFlags;
use crate::cli::terminal::{note, say};
use crate::files::{check_output_folder, create_folder};

#[derive(clap::Args)]
pub struct Args {
    /// The model's name at OpenAI, with or without openai/
    #[arg(long)]
    model: String,
    /// The folder to write batch-001.jsonl and so on to. Each file stays within OpenAI's limits
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The most tokens that a reply may have, including reasoning
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_TOKENS)]
    max_tokens: u32,
    /// For a reasoning model: send max_completion_tokens, and no default temperature. --reasoning-effort implies it
    #[arg(long)]
    reasoning: bool,
    #[command(flatten)]
    slice: SliceFlags,
    #[command(flatten)]
    sampling: SamplingFlags,
}

/// Numbered files, each filled up to OpenAI's limits.
struct BatchFiles {
    folder: PathBuf,
    count: usize,
    current: Option<BatchFile>,
}

struct BatchFile {
    writer: BufWriter<File>,
    requests: usize,
    bytes: usize,
}

impl BatchFiles {
    fn write(&mut self, line: &str) -> anyhow::Result<()> {
        let file = match &mut self.current {
            Some(file) if file.requests < MAX_REQUESTS_A_FILE && file.bytes + line.len() < MAX_BYTES_A_FILE => file,
            _ => self.start_next_file()?,
        };
        file.requests += 1;
        file.bytes += line.len() + 1;
        Ok(writeln!(file.writer, "{line}")?)
    }

    fn start_next_file(&mut self) -> anyhow::Result<&mut BatchFile> {
        self.flush()?;
        self.count += 1;
        let path = self.folder.join(format!("batch-{:03}.jsonl", self.count));
        // An earlier export may already have been uploaded under this name.
        let file = File::create_new(&path).with_context(|| format!("cannot create {}", path.display()))?;
        say(&path.to_string_lossy())?;
        Ok(self.current.insert(BatchFile { writer: BufWriter::new(file), requests: 0, bytes: 0 }))
    }

    fn flush(&mut self) -> std::io::Result<()> {
        match &mut self.current {
            Some(file) => file.writer.flush(),
            None => Ok(()),
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitStatus> {
    check_output_folder(&args.out, [])?;
    let items = args.slice.into_items()?;
    let sampling = args.sampling.params();
    sampling.check()?;
    let is_reasoning_model = args.reasoning || sampling.reasoning_effort.is_some();
    let id_suffix = id_suffix(items.slice())?;
    items.check_template()?;
    create_folder(&args.out)?;
    let mut files = BatchFiles { folder: args.out, current: None, count: 0 };
    let model = args.model.strip_prefix("openai/").unwrap_or(&args.model);
    let counts = items.try_for_each(|item| {
        let request = ChatRequest { sampling, ..ChatRequest::free_text(item.prompt, args.max_tokens) };
        files.write(&request_line(&(item.id + &id_suffix), model, &request, is_reasoning_model))
    })?;
    files.flush()?;
    let requests = counted(counts.items as usize, "request");
    note(&format!(
        "Wrote {requests}. For their results: graphmoot modqa import FILE…{}",
        flags_to_repeat(items.slice())
    ));
    Ok(ExitStatus::Success)
}

/// The flags whose files `import` needs too.
fn flags_to_repeat(slice: &Slice) -> String {
    let flags = [
        (slice.graph.is_some() || slice.log.is_some(), "--graph"),
        (slice.own_items.is_some(), "--items"),
        (slice.template.is_some(), "--template"),
    ];
    let given: Vec<&str> = flags.into_iter().filter_map(|(is_given, flag)| is_given.then_some(flag)).collect();
    if given.is_empty() { String::new() } else { format!(", with the same {}", listed(&given)) }
}
