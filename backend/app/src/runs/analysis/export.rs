//! A run as one file, as far as it has come.

use std::collections::BTreeMap;

use futures::TryStreamExt;
use graphmoot_core::api::replay::{Line, header_lines, in_pieces};
use graphmoot_core::api::{DatasetView, RunUpdate};
use graphmoot_core::gmagent::Event;
use graphmoot_core::graph::layout::force_layout;

use super::setup::find;
use crate::blocking::blocking;
use crate::context::App;

/// The layout is made on the first call, and stored.
pub async fn laid_out(app: &App, dataset_id: &str) -> anyhow::Result<DatasetView> {
    let dataset = app.store.dataset(dataset_id).await?;
    if let Some(layout) = app.store.layout(dataset_id).await? {
        return Ok(DatasetView { dataset, layout });
    }
    let view = blocking(move || DatasetView { layout: force_layout(&dataset.graph()), dataset }).await?;
    app.store.set_layout(dataset_id, &view.layout).await?;
    Ok(view)
}

pub async fn whole(app: &App, id: &str) -> anyhow::Result<String> {
    let mut file = String::new();
    let append = |line: String| {
        file += &line;
        std::future::ready(Ok(()))
    };
    write_lines(app, id, append).await?;
    Ok(file)
}

pub async fn write_lines<Writing: Future<Output = anyhow::Result<()>>>(
    app: &App,
    id: &str,
    mut write: impl FnMut(String) -> Writing,
) -> anyhow::Result<()> {
    let mut write = move |line: Line| anyhow::Ok(write(serde_json::to_string(&line)? + "\n"));
    let (_, spec) = find(app, id).await?;
    let view = laid_out(app, &spec.dataset_id).await?;
    // Before the events, so that a run is never said to have ended without its last ones.
    let run = app.store.run(id).await?;
    for line in header_lines(&run, view) {
        write(line)?.await?;
    }
    let status = RunUpdate::Run(Box::new(run));
    write(Line::Update(status.clone()))?.await?;
    // The streamed pieces of a reply are left out once the whole reply is there.
    let mut unfinished_replies: BTreeMap<_, Vec<RunUpdate>> = BTreeMap::new();
    let mut events = app.store.events(id, 0);
    while let Some((sequence, event)) = events.try_next().await? {
        let event = Box::new(event);
        if let Event::Spoke { case, speaker, .. } = *event {
            unfinished_replies.entry((case, speaker)).or_default().push(RunUpdate::Event { sequence, event });
            continue;
        }
        if let Event::Asked { case, speaker, .. } | Event::Replied { case, speaker, .. } = *event {
            unfinished_replies.remove(&(case, speaker));
        }
        for update in in_pieces(sequence, event) {
            write(Line::Update(update))?.await?;
        }
    }
    let pieces: Vec<RunUpdate> = unfinished_replies.into_values().flatten().collect();
    for update in pieces {
        write(Line::Update(update))?.await?;
    }
    write(Line::Update(status))?.await
}
