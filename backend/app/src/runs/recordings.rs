//! The real runs that come with Graphmoot, so that reports have true material with no key.

use graphmoot_core::api::{RunSpec, RunStatus};

use super::importing::{Importer, read_line};
use crate::app::App;

/// Each file is what `graphmoot modqa export` wrote, and its name is its run's id.
#[derive(rust_embed::Embed)]
#[folder = "../../static/recordings"]
#[include = "*.jsonl"]
struct Recordings;

/// Puts the recordings, or the one with this id, into the store if they are not there yet.
pub async fn install(app: &App, only: Option<&str>) -> anyhow::Result<()> {
    let names: Vec<String> = Recordings::iter().map(String::from).collect();
    for name in names {
        let id = name.trim_end_matches(".jsonl");
        if only.is_some_and(|only| only != id)
            || app.store.find_run(id).await?.is_some_and(|run| run.status == RunStatus::Finished)
        {
            continue;
        }
        let text =
            Recordings::get(&name).map(|file| String::from_utf8_lossy(&file.data).into_owned()).unwrap_or_default();
        let lines = text
            .lines()
            .map(|line| read_line(line, "", None))
            .collect::<Result<Vec<_>, _>>()
            .map_err(anyhow::Error::msg)?;
        let Some(first) = lines.first() else { continue };
        let spec =
            RunSpec::Imported { model: first.model.clone().unwrap_or_default(), is_recording: true, price: None };
        let mut importer = Importer::start(app, Some(id), spec, first.date).await?;
        for line in lines {
            importer.add(line.answered).await?;
        }
        importer.finish().await?;
    }
    Ok(())
}
