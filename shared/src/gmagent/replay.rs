//! A whole run as one file of JSON Lines. Each line is short, so that a page can read a large run without stalling.

use serde::{Deserialize, Serialize};

use super::settings::MAX_EXPERTS;
use super::{AnalysisState, Event, Settings, Speaker};
use crate::api::{AnalysisSpec, DatasetView, Run, RunSpec, RunUpdate};
use crate::dataset::{CaseId, Dataset, Node, Target, Task};
use crate::graph::NodeId;

const FORMAT: u32 = 1;
/// A line holds about this many numbers, or a tenth as many words.
const LINE_VALUES: usize = 30_000;
const MAX_ROUNDS: usize = 16;
const MAX_CLASSES: usize = 1000;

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

/// The lines before the updates.
pub fn opening_lines(
    run: &Run,
    DatasetView { mut dataset, layout }: DatasetView,
) -> impl Iterator<Item = Line> + use<> {
    fn pieces<T>(items: Vec<T>, size: usize) -> impl Iterator<Item = Vec<T>> {
        let mut items = items.into_iter();
        std::iter::from_fn(move || {
            Some(items.by_ref().take(size).collect::<Vec<T>>()).filter(|piece| !piece.is_empty())
        })
    }
    let nodes = std::mem::take(&mut dataset.nodes);
    let edges = std::mem::take(&mut dataset.edges);
    let head = Line::GraphmootRun { format: FORMAT, run: Box::new(run.clone()), dataset: Box::new(dataset) };
    let geometry =
        pieces(edges, LINE_VALUES / 2).map(Line::Edges).chain(pieces(layout, LINE_VALUES / 2).map(Line::Layout));
    [head].into_iter().chain(pieces(nodes, LINE_VALUES / 60).map(Line::Nodes)).chain(geometry)
}

/// The event as updates, with a trained agent's numbers sent ahead in pieces.
pub fn in_pieces(sequence: u64, mut event: Box<Event>) -> Vec<RunUpdate> {
    let mut updates = Vec::new();
    if let Event::Trained { agent } = &mut *event {
        let rows = std::mem::take(&mut agent.probabilities);
        let shares = std::mem::take(&mut agent.attention);
        let rows_a_line = (LINE_VALUES / rows.first().map_or(1, Vec::len).max(1)).max(1);
        updates.extend(rows.chunks(rows_a_line).map(|rows| RunUpdate::Probabilities(rows.to_vec())));
        updates.extend(shares.chunks(LINE_VALUES / 2).map(|shares| RunUpdate::Attention(shares.to_vec())));
    }
    updates.push(RunUpdate::Event { sequence, event });
    updates
}

/// Gathers the opening lines of a file, which anyone may have written.
pub struct Opening {
    pub run: Run,
    pub spec: AnalysisSpec,
    pub view: DatasetView,
}

impl Opening {
    pub fn of(first_line: &[u8]) -> Result<Self, String> {
        let unfit = || "it is not a Graphmoot run file".to_owned();
        let head: serde_json::Value = serde_json::from_slice(first_line).map_err(|_| unfit())?;
        if head["graphmoot_run"]["format"].as_u64().ok_or_else(unfit)? != u64::from(FORMAT) {
            return Err("a newer Graphmoot wrote it".to_owned());
        }
        let Line::GraphmootRun { run, dataset, .. } =
            serde_json::from_slice(first_line).map_err(|error| error.to_string())?
        else {
            return Err(unfit());
        };
        match run.spec.clone() {
            RunSpec::Analysis(spec)
                if spec.settings.experts.len() <= MAX_EXPERTS && spec.settings.max_reflections < MAX_ROUNDS =>
            {
                Ok(Self { run: *run, spec, view: DatasetView { dataset: *dataset, layout: Vec::new() } })
            }
            _ => Err(unfit()),
        }
    }

    /// Returns the first update, once the graph is whole.
    pub fn take(&mut self, line: Line) -> Result<Option<RunUpdate>, String> {
        let DatasetView { dataset, layout } = &mut self.view;
        let count = dataset.nodes.len();
        match line {
            Line::Nodes(nodes) => dataset.nodes.extend(nodes),
            Line::Edges(edges) if edges.iter().flatten().all(|end| end.index() < count) => dataset.edges.extend(edges),
            Line::Layout(points) => layout.extend(points),
            Line::Update(update)
                if layout.len() == count && dataset.edges.iter().flatten().all(|end| end.index() < count) =>
            {
                return Ok(Some(update));
            }
            _ => return Err("its nodes, edges and layout do not fit together".to_owned()),
        }
        Ok(None)
    }
}

/// Puts events together again, and applies those that fit the run.
#[derive(Default)]
pub struct Assembler {
    pub last_event: u64,
    probabilities: Vec<Vec<f32>>,
    attention: Vec<[f32; 2]>,
}

impl Assembler {
    /// For a stream that broke off and starts again after `last_event`.
    pub fn forget_pieces(&mut self) {
        *self = Self { last_event: self.last_event, ..Self::default() };
    }

    /// Returns the run if the update is one.
    pub fn take(
        &mut self,
        update: RunUpdate,
        state: &mut AnalysisState,
        settings: &Settings,
        nodes: usize,
    ) -> Result<Option<Run>, String> {
        match update {
            RunUpdate::Run(run) => return Ok(Some(*run)),
            RunUpdate::Probabilities(rows) => self.probabilities.extend(rows),
            RunUpdate::Attention(shares) => self.attention.extend(shares),
            RunUpdate::Event { sequence, mut event } => {
                if let Event::Trained { agent } = &mut *event {
                    agent.probabilities.append(&mut self.probabilities);
                    agent.attention.append(&mut self.attention);
                }
                if !fits(&event, state, settings, nodes) {
                    return Err(format!("its event {sequence} does not fit the run"));
                }
                state.apply(*event);
                self.last_event = self.last_event.max(sequence);
            }
        }
        Ok(None)
    }
}

/// Whether every position in the event is one that the run has.
fn fits(event: &Event, state: &AnalysisState, settings: &Settings, nodes: usize) -> bool {
    let classes = state.question.classes.len();
    let cases = state.question.splits.len();
    let is_case = |case: &CaseId| case.index() < cases;
    let is_node = |node: &NodeId| node.index() < nodes;
    match event {
        Event::Posed { question } => {
            let is_link = question.target == Target::Link;
            let counts = if is_link { [question.splits.len(); 2] } else { [nodes, 0] };
            classes == 0
                && is_link == (settings.task == Task::Link)
                && (2..=MAX_CLASSES).contains(&question.classes.len())
                && [question.splits.len(), question.pairs.len()] == counts
                && question.pairs.iter().flatten().all(is_node)
        }
        Event::Explained { .. } | Event::Epoch { .. } | Event::Checked { .. } => true,
        Event::Trained { agent } => {
            let is_row = |row: &Vec<f32>| row.len() == classes && row.iter().all(|share| (0.0..=1.0).contains(share));
            classes > 0 && agent.probabilities.len() == cases && agent.probabilities.iter().all(is_row)
        }
        Event::Conflicts { cases, queue, routing } => {
            let trial = routing.iter().flat_map(|routing| &routing.trial).map(|(case, _)| case);
            !state.gnns.agents.is_empty() && cases.iter().chain(queue).chain(trial).all(is_case)
        }
        Event::Opened { case, evidence } => {
            state.conflicts.is_some()
                && is_case(case)
                && evidence.walks.iter().flatten().chain(&evidence.neighbours).all(is_node)
        }
        Event::Asked { round, speaker, .. }
        | Event::Spoke { round, speaker, .. }
        | Event::Replied { round, speaker, .. } => {
            *round <= settings.max_reflections
                && !matches!(speaker, Speaker::Expert(expert) if *expert >= settings.experts.len())
        }
        Event::Decided { case, .. } => is_case(case),
    }
}
