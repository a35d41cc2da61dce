//! Describes a node or a pair to the experts: its text, neighbours, random walks and centrality.

use std::collections::{BTreeMap, HashMap};

use super::evidence::{Evidence, EvidenceParts};
use super::prompts::one_line;
use crate::dataset::{Answer, CaseId, Dataset, Question, Supervision, Types};
use crate::gmagent::settings::Settings;
use crate::graph::centrality::Centrality;
use crate::graph::{Graph, NodeId};
use crate::random::{Purpose, Stream};
use crate::wording::{clipped, counted};

const WALKS: u64 = 3;
const WALK_STEPS: usize = 4;
pub const CHARS_PER_TOKEN: usize = 4;
/// A neighbour is shown with at least this much of its text, or not at all.
const MIN_NEIGHBOUR_CHARS: usize = 110;
/// Room for the line that says how many neighbours were left out.
const OMISSION_CHARS: usize = 40;
const MAX_TYPE_CHARS: usize = 40;
const MAX_COUNTED_LABELS: usize = 6;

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

/// Some of a pair's neighbours: those that the two share, or those of one end.
struct NeighbourGroup {
    nodes: Vec<NodeId>,
    /// `None` for the shared neighbours.
    end: Option<NodeId>,
    lead: &'static str,
    noun: &'static str,
    /// The group may fill the remaining room divided by this. What it does not use is left to the next.
    room_divisor: usize,
}

impl Describer {
    pub fn new(dataset: &Dataset, supervision: &Supervision, settings: &Settings) -> Self {
        let Supervision { question, train, edges, edge_types, .. } = supervision;
        let graph = Graph::from_edges(dataset.nodes.len() as u32, edges.iter().copied());
        let labels =
            |answer: &Answer| answer.classes().iter().map(|&class| one_line(question.class_name(class))).collect();
        Self {
            question: question.clone(),
            texts: dataset.nodes.iter().map(|node| node.text.clone()).collect(),
            node_types: dataset.node_types.clone(),
            edge_types: edge_types.clone(),
            typed_edges: edges.iter().copied().zip(0..edge_types.members.len()).collect(),
            training_labels: train.iter().map(|(case, answer)| (NodeId(case.0), labels(answer))).collect(),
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
        let neighbours = self.graph.neighbours(node);
        let mut parts = EvidenceParts {
            subject: format!("Target: {}\n", self.quoted(node, self.budget_chars * 3 / 10)),
            neighbours: self.neighbours_heading(&neighbours),
            walks: self.walk_lines(&walks, &[(node, "target")]),
            centrality: format!("Centrality: {}.", self.centralities(node)),
        };
        let (shown, lines) = self.list_neighbours(neighbours, Some(node), self.room_left(&parts));
        parts.neighbours += &lines;
        Evidence::of(parts, shown, walks)
    }

    fn describe_pair(&self, [a, b]: [NodeId; 2]) -> Evidence {
        let walks = [self.walks(a, WALKS - 1), self.walks(b, 1)].concat();
        let text_chars = self.budget_chars * 3 / 20;
        let mut parts = EvidenceParts {
            subject: format!("Node A: {}\nNode B: {}\n", self.quoted(a, text_chars), self.quoted(b, text_chars)),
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
        let groups = [
            NeighbourGroup { nodes: shared, end: None, lead: "They share", noun: "neighbour", room_divisor: 2 },
            NeighbourGroup { nodes: only_a, end: Some(a), lead: "A has", noun: "other neighbour", room_divisor: 2 },
            NeighbourGroup { nodes: only_b, end: Some(b), lead: "B has", noun: "other neighbour", room_divisor: 1 },
        ];
        let mut all_shown = Vec::new();
        for group in groups {
            parts.neighbours += &format!("{} {}.\n", group.lead, counted(group.nodes.len(), group.noun));
            let room = self.room_left(&parts) / group.room_divisor;
            let (shown, lines) = self.list_neighbours(group.nodes, group.end, room);
            parts.neighbours += &lines;
            all_shown.extend(shown);
        }
        Evidence::of(parts, all_shown, walks)
    }

    /// In characters.
    fn room_left(&self, parts: &EvidenceParts) -> usize {
        let texts = [&parts.subject, &parts.neighbours, &parts.walks, &parts.centrality];
        let used = texts.iter().map(|text| text.chars().count()).sum();
        self.budget_chars.saturating_sub(used)
    }

    /// Returns as many of the neighbours of `end` as fit in `room` characters, and their lines. Those with a training
    /// label come first.
    fn list_neighbours(&self, mut neighbours: Vec<NodeId>, end: Option<NodeId>, room: usize) -> (Vec<NodeId>, String) {
        let coordinate = end.map_or(u64::MAX, |node| node.0.into());
        Stream::new(self.seed, Purpose::Walks, [coordinate, WALKS]).shuffle(&mut neighbours);
        neighbours.sort_by_key(|neighbour| !self.training_labels.contains_key(neighbour));

        let mut spare = room.saturating_sub(OMISSION_CHARS);
        let mut shown = Vec::new();
        for &neighbour in &neighbours {
            let needed = self.neighbour_line(neighbour, end, MIN_NEIGHBOUR_CHARS).chars().count();
            if needed > spare {
                break;
            }
            spare -= needed;
            shown.push(neighbour);
        }

        let text_chars = MIN_NEIGHBOUR_CHARS + spare / shown.len().max(1);
        let mut lines: String =
            shown.iter().map(|&neighbour| self.neighbour_line(neighbour, end, text_chars)).collect();
        let omitted = neighbours.len() - shown.len();
        if omitted > 0 {
            lines += &format!("({} not shown.)\n", counted(omitted, "more neighbour"));
        }
        (shown, lines)
    }

    fn neighbour_line(&self, neighbour: NodeId, end: Option<NodeId>, text_chars: usize) -> String {
        let edge = end.and_then(|end| self.typed_edges.get(&crate::graph::ordered([end, neighbour])));
        let link = match edge.and_then(|&edge| self.edge_types.name(edge)) {
            Some(name) => format!(" (link: {})", safe_type_name(name)),
            None => String::new(),
        };
        format!("- {}{}{link}\n", self.quoted(neighbour, text_chars), self.label_note(neighbour))
    }

    fn walks(&self, start: NodeId, count: u64) -> Vec<Vec<NodeId>> {
        (0..count).map(|number| self.walk(start, number)).filter(|walk| walk.len() > 1).collect()
    }

    /// A random walk that turns back only at a dead end, so that it sees more than two nodes.
    fn walk(&self, start: NodeId, number: u64) -> Vec<NodeId> {
        let mut stream = Stream::new(self.seed, Purpose::Walks, [start.0.into(), number]);
        let mut walk = vec![start];
        let mut previous = None;
        let mut current = start;
        for _ in 0..WALK_STEPS {
            let mut onward = self.graph.neighbours(current);
            onward.retain(|&next| Some(next) != previous);
            let Some(next) = stream.choose(&onward).or(previous) else { break };
            walk.push(next);
            previous = Some(current);
            current = next;
        }
        walk
    }

    /// The node's type, then its text on one line in quotation marks, which the text itself cannot close.
    fn quoted(&self, node: NodeId, max_chars: usize) -> String {
        let node_type = self.node_types.name(node.index()).map(|name| safe_type_name(name) + " ").unwrap_or_default();
        let text = clipped(&self.texts[node.index()], max_chars).replace('"', "'");
        if text.is_empty() { format!("{node_type}(no text)") } else { format!("{node_type}\"{text}\"") }
    }

    fn label_note(&self, node: NodeId) -> String {
        self.training_labels.get(&node).map_or(String::new(), |labels| format!(" [{}]", labels.join(", ")))
    }

    fn neighbours_heading(&self, neighbours: &[NodeId]) -> String {
        if neighbours.is_empty() {
            return "It has no neighbours.\n".to_owned();
        }
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for label in neighbours.iter().filter_map(|neighbour| self.training_labels.get(neighbour)).flatten() {
            *counts.entry(label).or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts.truncate(MAX_COUNTED_LABELS);
        let known: Vec<String> = counts.iter().map(|(label, count)| format!("{label} ({count})")).collect();
        let count = counted(neighbours.len(), "one-hop neighbour");
        if known.is_empty() {
            format!("It has {count}, none of a known category:\n")
        } else {
            format!("It has {count}. Known categories among them: {}.\n", known.join(", "))
        }
    }

    /// `names` are what the case's own nodes are called, in place of their text.
    fn walk_lines(&self, walks: &[Vec<NodeId>], names: &[(NodeId, &str)]) -> String {
        if walks.is_empty() {
            return String::new();
        }
        let name_of = |node: NodeId| names.iter().find(|(named, _)| *named == node).map(|&(_, name)| name);
        let step = |&node: &NodeId| match name_of(node) {
            Some(name) => name.to_owned(),
            None => self.quoted(node, self.budget_chars / 60) + &self.label_note(node),
        };
        let shows_label = |node: &NodeId| name_of(*node).is_none() && self.training_labels.contains_key(node);
        let note =
            if walks.iter().flatten().any(shows_label) { ", with known categories in square brackets" } else { "" };
        let mut text = format!("Random walks{note}:\n");
        for walk in walks {
            let steps: Vec<String> = walk.iter().map(step).collect();
            text += &format!("- {}\n", steps.join(" -> "));
        }
        text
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
fn safe_type_name(name: &str) -> String {
    clipped(name, MAX_TYPE_CHARS).replace('"', "'")
}
