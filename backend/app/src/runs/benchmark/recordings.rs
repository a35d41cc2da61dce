//! The real runs that come with Graphmoot, so that reports have true material with no key.

use graphmoot_core::api::{RunSpec, RunStatus};

use super::importing::{Importer, read_line};
use crate::context::App;

/// Each file is what `graphmoot modqa export` wrote, and its name is its run's id.
#[derive(rust_embed::Embed)]
#[folder = "../../static/recordings"]
#[include = "*.jsonl"]
struct Recordings;

/// Puts every recording into the store, if it is not there yet.
pub async fn install_all(app: &App) -> anyhow::Result<()> {
    let names: Vec<String> = Recordings::iter().map(String::from).collect();
    for name in names {
        install(app, name.trim_end_matches(".jsonl")).await?;
    }
    Ok(())
}

/// Does nothing if no recording has this id, or if the store has it already.
pub async fn install(app: &App, id: &str) -> anyhow::Result<()> {
    let Some(file) = Recordings::get(&format!("{id}.jsonl")) else { return Ok(()) };
    if app.store.find_run(id).await?.is_some_and(|run| run.status == RunStatus::Finished) {
        return Ok(());
    }
    let text = str::from_utf8(&file.data)?;
    let missing_graph = |item: &str| Err(anyhow::anyhow!("the recorded item {item} has no graph"));
    let lines = text.lines().map(|line| read_line(line, "", missing_graph)).collect::<Result<Vec<_>, _>>()?;
    let Some(first) = lines.first() else { return Ok(()) };
    let spec = RunSpec::Imported { model: first.model.clone().unwrap_or_default(), is_recording: true, price: None };
    let mut importer = Importer::start(app, Some(id), spec, first.date).await?;
    for line in lines {
        importer.add(line.answered).await?;
    }
    importer.finish().await?;
    Ok(())
}
