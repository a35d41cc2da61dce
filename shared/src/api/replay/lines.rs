//! The lines of a run file, and how a run is cut into them.

use serde::{Deserialize, Serialize};

use crate::api::analyses::DatasetView;
use crate::api::runs::{Run, RunUpdate};
use crate::dataset::{Dataset, Node};
use crate::gmagent::Event;
use crate::graph::NodeId;

pub(super) const FORMAT: u32 = 1;
const NUMBERS_PER_LINE: usize = 30_000;
const PAIRS_PER_LINE: usize = NUMBERS_PER_LINE / 2;
const NODES_PER_LINE: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line {
    /// The first line. Its data set lacks the nodes and edges, which follow with the layout.
    GraphmootRun {
        format: u32,
        run: Box<Run>,
        dataset: Box<Dataset>,
    },
    Nodes(Vec<Node>),
    Edges(Vec<[NodeId; 2]>),
    Layout(Vec<[f32; 2]>),
    /// These come last. They start and end with the run's status, so that a file that was cut short is noticed.
    Update(RunUpdate),
}

/// The lines before the updates: the run, then its graph.
pub fn header_lines(run: &Run, view: DatasetView) -> impl Iterator<Item = Line> + use<> {
    let DatasetView { mut dataset, layout } = view;
    let nodes = chunks(std::mem::take(&mut dataset.nodes), NODES_PER_LINE).map(Line::Nodes);
    let edges = chunks(std::mem::take(&mut dataset.edges), PAIRS_PER_LINE).map(Line::Edges);
    let layout = chunks(layout, PAIRS_PER_LINE).map(Line::Layout);
    let first = Line::GraphmootRun { format: FORMAT, run: Box::new(run.clone()), dataset: Box::new(dataset) };
    std::iter::once(first).chain(nodes).chain(edges).chain(layout)
}

/// Like `slice::chunks`, without copying the items.
fn chunks<T>(items: Vec<T>, size: usize) -> impl Iterator<Item = Vec<T>> {
    let mut items = items.into_iter();
    std::iter::from_fn(move || {
        let chunk: Vec<T> = items.by_ref().take(size).collect();
        (!chunk.is_empty()).then_some(chunk)
    })
}

/// The event as updates. A trained agent's numbers are too many for one line, so they are sent ahead in pieces.
pub fn in_pieces(sequence: u64, mut event: Box<Event>) -> Vec<RunUpdate> {
    let mut updates = Vec::new();
    if let Event::Trained { agent } | Event::Retrained { agent } = &mut *event {
        let rows = std::mem::take(&mut agent.probabilities);
        let row_length = rows.first().map_or(1, Vec::len).max(1);
        let rows_per_line = (NUMBERS_PER_LINE / row_length).max(1);
        updates.extend(chunks(rows, rows_per_line).map(RunUpdate::Probabilities));
        updates.extend(chunks(std::mem::take(&mut agent.attention), PAIRS_PER_LINE).map(RunUpdate::Attention));
    }
    updates.push(RunUpdate::Event { sequence, event });
    updates
}
