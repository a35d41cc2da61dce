//! A run as one file, as far as it has come.

use std::collections::BTreeMap;

use graphmoot_core::api::{DatasetView, RunUpdate};
use graphmoot_core::gmagent::Event;
use graphmoot_core::gmagent::replay::{Line, in_pieces, opening_lines};
use graphmoot_core::graph::layout::force_layout;

use crate::app::{App, blocking};

/// The layout is made on the first call, and stored.
pub async fn laid_out(app: &App, dataset_id: &str) -> anyhow::Result<DatasetView> {
    match app.store.dataset(dataset_id).await? {
        (dataset, Some(layout)) => Ok(DatasetView { dataset, layout }),
        (dataset, None) => {
            let view = blocking(move || DatasetView { layout: force_layout(&dataset.graph()), dataset }).await?;
            app.store.set_layout(dataset_id, &view.layout).await.map(|()| view)
        }
    }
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
    let view = laid_out(app, &super::find(app, id).await?.1.dataset_id).await?;
    // Before the events, so that a run is never said to have ended without its last ones.
    let run = app.store.run(id).await?;
    for line in opening_lines(&run, view) {
        write(line)?.await?;
    }
    write(Line::Update(RunUpdate::Run(Box::new(run.clone()))))?.await?;
    // The pieces of a reply are left out once the whole of it is there.
    let mut unfinished: BTreeMap<_, Vec<RunUpdate>> = BTreeMap::new();
    let mut after: u64 = 0;
    while let events = app.store.events::<Box<Event>>(id, after, 200).await?
        && let Some(&(last, _)) = events.last()
    {
        after = last;
        for (sequence, event) in events {
            match *event {
                Event::Spoke { case, speaker, .. } => {
                    unfinished.entry((case, speaker)).or_default().push(RunUpdate::Event { sequence, event });
                    continue;
                }
                Event::Asked { case, speaker, .. } | Event::Replied { case, speaker, .. } => {
                    drop(unfinished.remove(&(case, speaker)))
                }
                _ => {}
            }
            for update in in_pieces(sequence, event) {
                write(Line::Update(update))?.await?;
            }
        }
    }
    for update in unfinished.into_values().flatten().chain([RunUpdate::Run(Box::new(run))]).collect::<Vec<_>>() {
        write(Line::Update(update))?.await?;
    }
    Ok(())
}
