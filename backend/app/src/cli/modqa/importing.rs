//! `graphmoot modqa import`.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use graphmoot_core::api::RunSpec;
use graphmoot_core::chat::Price;
use graphmoot_core::wording::counted;

use super::item_lookup::{ItemLookup, LookupFlags};
use crate::cli::exit::ExitStatus;
use crate::cli::limit_flags::parse_price;
use crate::cli::terminal::{note, say};
use crate::context::App;
use crate::json_lines::{self, Line};
use crate::runs::benchmark::importing::{Importer, read_line};

const MAX_LISTED_BAD_LINES: usize = 20;
const OTHER_MODEL: &str =
    "it is from another model than the lines before; import each model's lines apart, or give --model";

#[derive(clap::Args)]
pub struct Args {
    /// The JSON Lines files to import. A line is a Batch result, an item with a `response`, or just the `id` of a
    /// generated item with a `response`
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The model name to record for the run [default: the name in the files]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The model's prices per million input and output tokens
    #[arg(long, value_name = "INPUT,OUTPUT", value_parser = parse_price)]
    price: Option<Price>,
    #[command(flatten)]
    lookup: LookupFlags,
}

#[derive(Default)]
struct BadLines {
    count: usize,
}

impl BadLines {
    fn add(&mut self, place: &str, cause: impl std::fmt::Display) {
        self.count += 1;
        if self.count <= MAX_LISTED_BAD_LINES {
            note(&format!("{place}: {cause:#}"));
        }
    }
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let mut items = ItemLookup::new(args.lookup)?;
    // All are opened first, so that a wrong name leaves no half-made run.
    let files = args.files.iter().map(|path| json_lines::read(path)).collect::<Result<Vec<_>, _>>()?;
    let app = App::open().await?;
    let mut model = args.model.clone();
    let mut importer = None;
    // The run starts at the first line that names its model. A Batch file may open with errors, which name none.
    let mut waiting = Vec::new();
    let mut bad_lines = BadLines::default();
    for (path, lines) in args.files.iter().zip(files) {
        for line in lines {
            let Line { number, text } = line?;
            let place = format!("{}, line {number}", path.display());
            let line = match text.map_err(Into::into).and_then(|text| read_line(&text, &place, |id| items.find(id))) {
                Ok(line) => line,
                Err(cause) => {
                    bad_lines.add(&place, cause);
                    continue;
                }
            };
            let names_another_model = model.is_some() && line.model.is_some() && line.model != model;
            if names_another_model && args.model.is_none() {
                bad_lines.add(&place, OTHER_MODEL);
                continue;
            }
            model = model.or(line.model);
            waiting.push((place, line.answered));
            if let (None, Some(model)) = (&importer, &model) {
                let spec = RunSpec::Imported { model: model.clone(), is_recording: false, price: args.price };
                importer = Some(Importer::start(&app, None, spec, line.date).await?);
            }
            let Some(importer) = &mut importer else { continue };
            for (place, answered) in waiting.drain(..) {
                if !importer.add(answered).await? {
                    bad_lines.add(&place, "an earlier line already answers this id");
                }
            }
        }
    }
    let Some(importer) = importer else {
        ensure!(waiting.is_empty(), "no line names its model: give --model");
        bail!("there is no response to import");
    };
    let run = importer.run.clone();
    let imported = importer.finish().await?;
    note(&format!("Imported {}, and left out {}.", counted(imported, "item"), counted(bad_lines.count, "line")));
    say(&run)?;
    Ok(if bad_lines.count == 0 { ExitStatus::Success } else { ExitStatus::Failure })
}
