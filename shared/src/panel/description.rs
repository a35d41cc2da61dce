//! The graph description that experts are shown for one node.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::Settings;
use crate::dataset::{Dataset, Supervision};
use crate::graph::centrality::Centrality;
use crate::graph::{Graph, NodeId};
use crate::random::{Purpose, Stream};
use crate::wording::{clipped, counted};

const WALKS: u64 = 3;
const WALK_STEPS: usize = 4;
const CHARS_PER_TOKEN: usize = 4;
/// A neighbour is shown with at least this much of its text, or not at all.
const MIN_NEIGHBOUR_CHARS: usize = 110;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Evidence {
    /// Those that were shown.
    pub neighbours: Vec<NodeId>,
    /// Each without the node at which it starts.
    pub walks: Vec<Vec<NodeId>>,
    pub description: String,
}

/// Holds texts and training labels only, so no other label can reach a prompt.
pub struct Describer {
    texts: Vec<String>,
    training_labels: BTreeMap<NodeId, String>,
    graph: Graph,
    centrality: Centrality,
    seed: u64,
    budget_chars: usize,
}

impl Describer {
    pub fn new(dataset: &Dataset, supervision: &Supervision, settings: &Settings) -> Self {
        let graph = dataset.graph();
        let label = |&(node, class): &(NodeId, usize)| (node, clipped(&supervision.classes[class], usize::MAX));
        Self {
            texts: dataset.nodes.iter().map(|node| node.text.clone()).collect(),
            training_labels: supervision.train.iter().map(label).collect(),
            centrality: Centrality::of(&graph, settings.seed),
            graph,
            seed: settings.seed,
            budget_chars: settings.description_tokens * CHARS_PER_TOKEN,
        }
    }

    pub fn describe(&self, node: NodeId) -> Evidence {
        let walks: Vec<Vec<NodeId>> =
            (0..WALKS).map(|number| self.walk(node, number)).filter(|walk| !walk.is_empty()).collect();
        let head = format!("Target node: {}\n", self.quoted(node, self.budget_chars * 3 / 10));
        let tail = self.walk_lines(node, &walks) + &self.centrality_line(node);

        let mut neighbours = self.graph.neighbours(node);
        let mut section = self.neighbour_heading(&neighbours);
        let room =
            self.budget_chars.saturating_sub([&head, &section, &tail].iter().map(|part| part.chars().count()).sum());
        Stream::new(self.seed, Purpose::Walks, [node.0.into(), WALKS]).shuffle(&mut neighbours);
        neighbours.sort_by_key(|neighbour| !self.training_labels.contains_key(neighbour));
        let omitted = neighbours.len().saturating_sub(room / MIN_NEIGHBOUR_CHARS);
        neighbours.truncate(neighbours.len() - omitted);
        for &neighbour in &neighbours {
            let label = self.label_note(neighbour);
            let text_chars = (room / neighbours.len()).saturating_sub(label.len() + 10);
            let _ = writeln!(section, "- {}{label}", self.quoted(neighbour, text_chars));
        }
        if omitted > 0 {
            let _ = writeln!(section, "({} not shown.)", counted(omitted, "more neighbour"));
        }
        Evidence { neighbours, walks, description: head + &section + &tail }
    }

    /// Steps straight back only from a dead end, so that four steps see more than two nodes.
    fn walk(&self, start: NodeId, number: u64) -> Vec<NodeId> {
        let mut stream = Stream::new(self.seed, Purpose::Walks, [start.0.into(), number]);
        let (mut previous, mut current) = (None, start);
        let step = || {
            let onward: Vec<NodeId> =
                self.graph.neighbours(current).into_iter().filter(|&next| Some(next) != previous).collect();
            (previous, current) = (Some(current), stream.choose(&onward).or(previous)?);
            Some(current)
        };
        std::iter::from_fn(step).take(WALK_STEPS).collect()
    }

    /// One line in quotation marks, which the text itself cannot close.
    fn quoted(&self, node: NodeId, max_chars: usize) -> String {
        match clipped(&self.texts[node.index()], max_chars).replace('"', "'") {
            text if text.is_empty() => "(no text)".to_owned(),
            text => format!("\"{text}\""),
        }
    }

    fn label_note(&self, node: NodeId) -> String {
        self.training_labels.get(&node).map_or(String::new(), |label| format!(" [{label}]"))
    }

    fn neighbour_heading(&self, neighbours: &[NodeId]) -> String {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for label in neighbours.iter().filter_map(|neighbour| self.training_labels.get(neighbour)) {
            *counts.entry(label).or_default() += 1;
        }
        let mut counts: Vec<(&str, usize)> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let known: Vec<String> = counts.iter().take(6).map(|(label, count)| format!("{label} ({count})")).collect();
        match (neighbours.len(), known.is_empty()) {
            (0, _) => "It has no neighbours.\n".to_owned(),
            (count, true) => format!("It has {}, none of a known category:\n", counted(count, "one-hop neighbour")),
            (count, false) => {
                format!(
                    "It has {}. Known categories among them: {}.\n",
                    counted(count, "one-hop neighbour"),
                    known.join(", ")
                )
            }
        }
    }

    fn walk_lines(&self, start: NodeId, walks: &[Vec<NodeId>]) -> String {
        let step_chars = self.budget_chars / 60;
        let step = |&node: &NodeId| match node == start {
            true => "target".to_owned(),
            false => self.quoted(node, step_chars) + &self.label_note(node),
        };
        let line =
            |walk: &Vec<NodeId>| format!("- target -> {}\n", walk.iter().map(step).collect::<Vec<_>>().join(" -> "));
        if walks.is_empty() {
            String::new()
        } else {
            format!("Random walks:\n{}", walks.iter().map(line).collect::<String>())
        }
    }

    fn centrality_line(&self, node: NodeId) -> String {
        let ranked = |values: &[f64]| {
            let lower = values.iter().filter(|&&value| value < values[node.index()]).count();
            format!("{:.3} (above {}% of nodes)", values[node.index()], 100 * lower / values.len())
        };
        let (closeness, betweenness) = (ranked(&self.centrality.closeness), ranked(&self.centrality.betweenness));
        format!("Centrality: degree {}, closeness {closeness}, betweenness {betweenness}.", self.graph.degree(node))
    }
}
