//! The graph description that experts are shown for one node or pair.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use super::{Evidence, EvidenceParts, Settings};
use crate::dataset::{CaseId, Dataset, Question, Supervision, Types};
use crate::graph::centrality::Centrality;
use crate::graph::{Graph, NodeId};
use crate::random::{Purpose, Stream};
use crate::wording::{clipped, counted};

const WALKS: u64 = 3;
const WALK_STEPS: usize = 4;
pub(super) const CHARS_PER_TOKEN: usize = 4;
/// A neighbour is shown with at least this much of its text, or not at all.
const MIN_NEIGHBOUR_CHARS: usize = 110;
/// For the line that says how many were left out.
const OMISSION_CHARS: usize = 40;
const MAX_TYPE_CHARS: usize = 40;

/// Holds texts, training labels and the edges of a [`Supervision`] only, so nothing held out can reach a prompt.
pub struct Describer {
    question: Question,
    texts: Vec<String>,
    node_types: Types,
    edge_types: Types,
    /// Positions in `edge_types`.
    typed_edges: HashMap<[NodeId; 2], usize>,
    training_labels: BTreeMap<NodeId, Vec<String>>,
    graph: Graph,
    centrality: Centrality,
    seed: u64,
    budget_chars: usize,
}

fn length(text: &str) -> usize {
    text.chars().count()
}

impl Describer {
    pub fn new(dataset: &Dataset, supervision: &Supervision, settings: &Settings) -> Self {
        let Supervision { question, train, edges, edge_types, .. } = supervision;
        let graph = Graph::from_edges(dataset.nodes.len() as u32, edges.iter().copied());
        let names =
            |classes: &[usize]| classes.iter().map(|&class| clipped(question.class_name(class), usize::MAX)).collect();
        Self {
            question: question.clone(),
            texts: dataset.nodes.iter().map(|node| node.text.clone()).collect(),
            node_types: dataset.node_types.clone(),
            edge_types: edge_types.clone(),
            typed_edges: edges.iter().copied().zip(0..edge_types.members.len()).collect(),
            training_labels: train.iter().map(|(case, answer)| (NodeId(case.0), names(answer.classes()))).collect(),
            centrality: Centrality::of(&graph, settings.seed),
            graph,
            seed: settings.seed,
            budget_chars: settings.description_tokens * CHARS_PER_TOKEN,
        }
    }

    pub fn describe(&self, case: CaseId) -> Evidence {
        match self.question.pairs.get(case.index()) {
            Some(&ends) => self.describe_pair(ends),
            None => self.describe_node(NodeId(case.0)),
        }
    }

    fn describe_node(&self, node: NodeId) -> Evidence {
        let walks = self.walks(node, WALKS);
        let mut neighbours = self.graph.neighbours(node);
        let mut parts = EvidenceParts {
            subject: format!("Target: {}\n", self.quoted(node, self.budget_chars * 3 / 10)),
            neighbours: self.heading(&neighbours),
            walks: self.walk_lines(&walks, &[(node, "target")]),
            centrality: format!("Centrality: {}.", self.centralities(node)),
        };
        let room = self.room_beside(&parts);
        parts.neighbours += &self.list(&mut neighbours, Some(node), room);
        Evidence::of(parts, neighbours, walks)
    }

    fn describe_pair(&self, [a, b]: [NodeId; 2]) -> Evidence {
        let walks = [self.walks(a, WALKS - 1), self.walks(b, 1)].concat();
        let [a_text, b_text] = [a, b].map(|node| self.quoted(node, self.budget_chars * 3 / 20));
        let mut parts = EvidenceParts {
            subject: format!("Node A: {a_text}\nNode B: {b_text}\n"),
            neighbours: String::new(),
            walks: self.walk_lines(&walks, &[(a, "A"), (b, "B")]),
            centrality: format!(
                "Centrality of A: {}.\nCentrality of B: {}.",
                self.centralities(a),
                self.centralities(b)
            ),
        };
        let (shared, only_a) = self.graph.neighbours(a).into_iter().partition(|&node| self.graph.has_edge(node, b));
        let only_b = self.graph.neighbours(b).into_iter().filter(|&node| !self.graph.has_edge(node, a)).collect();
        let groups: [(Vec<NodeId>, _, _, _); 3] = [
            (shared, None, "They share", "neighbour"),
            (only_a, Some(a), "A has", "other neighbour"),
            (only_b, Some(b), "B has", "other neighbour"),
        ];
        let mut neighbours = Vec::new();
        // What one group does not need is left to the next.
        for ((mut group, owner, lead, noun), groups_left) in groups.into_iter().zip([2, 2, 1]) {
            let _ = writeln!(parts.neighbours, "{lead} {}.", counted(group.len(), noun));
            let room = self.room_beside(&parts) / groups_left;
            parts.neighbours += &self.list(&mut group, owner, room);
            neighbours.extend(group);
        }
        Evidence::of(parts, neighbours, walks)
    }

    fn room_beside(&self, parts: &EvidenceParts) -> usize {
        let used = [&parts.subject, &parts.neighbours, &parts.walks, &parts.centrality].map(|part| length(part));
        self.budget_chars.saturating_sub(used.iter().sum())
    }

    /// A line for as many neighbours as fit in `room`, those with a known label first. The others are taken out.
    fn list(&self, neighbours: &mut Vec<NodeId>, owner: Option<NodeId>, room: usize) -> String {
        let room = room.saturating_sub(OMISSION_CHARS);
        Stream::new(self.seed, Purpose::Walks, [owner.map_or(u64::MAX, |node| node.0.into()), WALKS])
            .shuffle(neighbours);
        neighbours.sort_by_key(|neighbour| !self.training_labels.contains_key(neighbour));
        let line = |neighbour: NodeId, text_chars: usize| {
            let edge = owner.and_then(|owner| self.typed_edges.get(&[owner.min(neighbour), owner.max(neighbour)]));
            let link =
                edge.and_then(|&edge| self.edge_types.name(edge)).map(|name| format!(" (link: {})", plain(name)));
            format!(
                "- {}{}{}\n",
                self.quoted(neighbour, text_chars),
                self.label_note(neighbour),
                link.unwrap_or_default()
            )
        };
        let mut spare = room;
        let fits = |&&neighbour: &&NodeId| {
            spare.checked_sub(length(&line(neighbour, MIN_NEIGHBOUR_CHARS))).map(|left| spare = left).is_some()
        };
        let shown = neighbours.iter().take_while(fits).count();
        let omitted = neighbours.len() - shown;
        neighbours.truncate(shown);
        let text_chars = MIN_NEIGHBOUR_CHARS + spare / shown.max(1);
        let omission = (omitted > 0).then(|| format!("({} not shown.)\n", counted(omitted, "more neighbour")));
        neighbours.iter().map(|&neighbour| line(neighbour, text_chars)).chain(omission).collect()
    }

    fn walks(&self, start: NodeId, count: u64) -> Vec<Vec<NodeId>> {
        (0..count).map(|number| self.walk(start, number)).filter(|walk| walk.len() > 1).collect()
    }

    /// Steps straight back only from a dead end, so that four steps see more than two nodes.
    fn walk(&self, start: NodeId, number: u64) -> Vec<NodeId> {
        let mut stream = Stream::new(self.seed, Purpose::Walks, [start.0.into(), number]);
        let mut previous = None;
        let mut current = start;
        let step = || {
            let onward: Vec<NodeId> =
                self.graph.neighbours(current).into_iter().filter(|&next| Some(next) != previous).collect();
            (previous, current) = (Some(current), stream.choose(&onward).or(previous)?);
            Some(current)
        };
        [start].into_iter().chain(std::iter::from_fn(step).take(WALK_STEPS)).collect()
    }

    /// The node's type, and its text on one line in quotation marks, which the text itself cannot close.
    fn quoted(&self, node: NodeId, max_chars: usize) -> String {
        let node_type = self.node_types.name(node.index()).map(|name| plain(name) + " ").unwrap_or_default();
        match clipped(&self.texts[node.index()], max_chars).replace('"', "'") {
            text if text.is_empty() => format!("{node_type}(no text)"),
            text => format!("{node_type}\"{text}\""),
        }
    }

    fn label_note(&self, node: NodeId) -> String {
        self.training_labels.get(&node).map_or(String::new(), |labels| format!(" [{}]", labels.join(", ")))
    }

    fn heading(&self, neighbours: &[NodeId]) -> String {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for label in neighbours.iter().filter_map(|neighbour| self.training_labels.get(neighbour)).flatten() {
            *counts.entry(label).or_default() += 1;
        }
        let mut counts: Vec<(&str, usize)> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let known: Vec<String> = counts.iter().take(6).map(|(label, count)| format!("{label} ({count})")).collect();
        match (counted(neighbours.len(), "one-hop neighbour"), known.is_empty()) {
            _ if neighbours.is_empty() => "It has no neighbours.\n".to_owned(),
            (count, true) => format!("It has {count}, none of a known category:\n"),
            (count, false) => format!("It has {count}. Known categories among them: {}.\n", known.join(", ")),
        }
    }

    fn walk_lines(&self, walks: &[Vec<NodeId>], names: &[(NodeId, &str)]) -> String {
        let step = |&node: &NodeId| match names.iter().find(|(named, _)| *named == node) {
            Some((_, name)) => (*name).to_owned(),
            None => self.quoted(node, self.budget_chars / 60) + &self.label_note(node),
        };
        let is_unnamed = |node: &NodeId| names.iter().all(|(named, _)| named != node);
        let line = |walk: &Vec<NodeId>| format!("- {}\n", walk.iter().map(step).collect::<Vec<_>>().join(" -> "));
        if walks.is_empty() {
            String::new()
        } else {
            let has_labels =
                walks.iter().flatten().any(|node| is_unnamed(node) && self.training_labels.contains_key(node));
            let note = if has_labels { ", with known categories in square brackets" } else { "" };
            format!("Random walks{note}:\n{}", walks.iter().map(line).collect::<String>())
        }
    }

    fn centralities(&self, node: NodeId) -> String {
        let ranked = |values: &[f64]| {
            let lower = values.iter().filter(|&&value| value < values[node.index()]).count();
            format!("{:.3} (above {}% of nodes)", values[node.index()], 100 * lower / values.len())
        };
        let closeness = ranked(&self.centrality.closeness);
        let betweenness = ranked(&self.centrality.betweenness);
        format!("degree {}, closeness {closeness}, betweenness {betweenness}", self.graph.degree(node))
    }
}

/// A type's name stands outside quotation marks, so it is kept short and cannot open any.
fn plain(type_name: &str) -> String {
    clipped(type_name, MAX_TYPE_CHARS).replace('"', "'")
}
