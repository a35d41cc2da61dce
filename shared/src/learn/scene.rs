//! A graph with a timeline of changes that can be stepped through and rearranged.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::graph::generate::random_edit;
use crate::graph::{Edit, EditError, EditKind, Graph, NodeId, NodeNumber, NumberedGraph};
use crate::modqa::{Encoding, GraphSpec, Problem, Question, QuestionKind};
use crate::random::{Purpose, Stream};
use crate::wording::{counted, listed, thousands};

pub const MAX_NODES: u32 = 300;
pub const MAX_CHANGES: usize = 100;

/// A node's identity in a scene. Unlike a [`NodeId`], an added node's key does not depend on the additions before it.
pub type Key = u32;

/// An edit by keys, so that it means the same under every encoding and wherever it stands in the timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    AddEdge(Key, Key),
    RemoveEdge(Key, Key),
    AddNode(Key),
    RemoveNode(Key),
}

/// Every method leaves all of the changes possible. Errors and notes are sentences fit to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub graph: GraphSpec,
    pub changes: Vec<Change>,
    /// How many of the changes are shown as made.
    pub step: usize,
    pub encoding: Encoding,
    pub question: QuestionKind,
    pub asked: [Key; 2],
    /// Where the user has put nodes, in thousandths of the drawing's side.
    pub places: BTreeMap<Key, [u16; 2]>,
}

/// A scene's graph after some of its changes.
#[derive(Clone)]
pub(super) struct Replay {
    pub state: NumberedGraph,
    pub edits: Vec<Edit>,
    /// By node id.
    pub keys: Vec<Key>,
    encoding: Encoding,
}

impl Replay {
    pub fn number(&self, key: Key) -> Option<NodeNumber> {
        self.state.number(NodeId(self.keys.iter().position(|&known| known == key)? as u32))
    }

    pub fn key(&self, number: NodeNumber) -> Option<Key> {
        self.keys.get(self.state.id(number).ok()?.index()).copied()
    }

    /// The edit as a change, where a node that it adds takes the key `fresh`.
    pub fn change(&self, edit: Edit, fresh: Key) -> Option<Change> {
        Some(match edit {
            Edit::AddEdge { u, v } => Change::AddEdge(self.key(u)?, self.key(v)?),
            Edit::RemoveEdge { u, v } => Change::RemoveEdge(self.key(u)?, self.key(v)?),
            Edit::AddNode => Change::AddNode(fresh),
            Edit::RemoveNode { node } => Change::RemoveNode(self.key(node)?),
        })
    }

    /// The error completes "That cannot be done: ".
    pub fn apply(&mut self, change: Change) -> Result<(), String> {
        const ABSENT: &str = "it names a node that is not there at that step";
        let number = |key| self.number(key).ok_or(ABSENT);
        let edit = match change {
            Change::AddEdge(u, v) => Edit::AddEdge { u: number(u)?, v: number(v)? },
            Change::RemoveEdge(u, v) => Edit::RemoveEdge { u: number(u)?, v: number(v)? },
            Change::AddNode(key) if self.keys.contains(&key) => return Err("it adds a node twice".to_owned()),
            Change::AddNode(_) => Edit::AddNode,
            Change::RemoveNode(key) => Edit::RemoveNode { node: number(key)? },
        };
        if edit.kind() == EditKind::RemoveNode && self.state.graph().node_count() == 1 {
            return Err("the last node has to stay".to_owned());
        }
        let label = |number| self.encoding.label(number);
        self.state.apply(edit).map_err(|error| match error {
            EditError::SelfLoop(_) => "an edge needs two different nodes".to_owned(),
            EditError::EdgeExists(u, v) => format!("{} and {} are already joined", label(u), label(v)),
            EditError::NoSuchEdge(u, v) => format!("there is no edge between {} and {}", label(u), label(v)),
            EditError::NoSuchNode(_) => ABSENT.to_owned(),
        })?;
        if let Change::AddNode(key) = change {
            self.keys.push(key);
        }
        self.edits.push(edit);
        Ok(())
    }
}

impl Scene {
    /// The problem with all its operations made. Nodes take the encoding's own names.
    pub fn of(problem: &Problem) -> Result<Self, String> {
        let start = problem.solve().map_err(|error| format!("The item is impossible: {error}."))?.start;
        let mut scene = Self {
            graph: GraphSpec::of(start.graph()),
            changes: Vec::new(),
            step: problem.operations.len(),
            encoding: problem.encoding,
            question: problem.question.kind(),
            asked: [0, 1],
            places: BTreeMap::new(),
        };
        let mut replay = scene.replay(0);
        for &edit in &problem.operations {
            let change = replay.change(edit, replay.keys.len() as Key).ok_or("The item is impossible.")?;
            replay.apply(change).map_err(|cause| format!("The item cannot be shown: {cause}."))?;
            scene.changes.push(change);
        }
        let asked = match problem.question {
            Question::NodeDegree { node } | Question::ConnectedNodes { node } => [node, u32::from(node == 0)],
            Question::EdgeExistence { u, v } => [u, v],
            _ => [0, 1],
        };
        scene.asked = asked.map(|number| replay.key(number).unwrap_or(0));
        scene.check().map(|()| scene)
    }

    /// Another graph with no changes, under the same encoding and question.
    pub fn with_graph(&self, graph: GraphSpec) -> Result<Self, String> {
        let question = Question::about(self.question, 0, u32::from(graph.nodes > 1));
        check_size(graph.nodes)?;
        Self::of(&Problem { graph, encoding: self.encoding, operations: Vec::new(), question, names: None })
    }

    /// For a scene that comes from outside.
    pub fn check(&self) -> Result<(), String> {
        check_size(self.graph.nodes)?;
        self.graph.build().map_err(|error| format!("The graph is impossible: {error}."))?;
        if self.changes.len() > MAX_CHANGES {
            return Err(too_many_changes());
        }
        let has_bad_key = |change: &Change| matches!(change, Change::AddNode(key) if *key >= self.key_bound());
        if self.step > self.changes.len() || self.changes.iter().any(has_bad_key) {
            return Err("The timeline does not fit the graph.".to_owned());
        }
        let mut replay = self.replay(0);
        (1..).zip(&self.changes).try_for_each(|(step, &change)| {
            replay.apply(change).map_err(|cause| format!("Operation {step} would be impossible: {cause}."))
        })
    }

    pub(super) fn replay(&self, steps: usize) -> Replay {
        let graph = self.graph.build().unwrap_or_default();
        let keys = (0..graph.ids_issued()).collect();
        let state = NumberedGraph::new(graph, self.encoding.numbering());
        let mut replay = Replay { state, edits: Vec::new(), keys, encoding: self.encoding };
        for &change in self.changes.iter().take(steps) {
            let _ = replay.apply(change);
        }
        replay
    }

    /// The item with every change made, whichever step is shown.
    pub fn problem(&self) -> Problem {
        let end = self.replay(self.changes.len());
        let [u, v] = self.asked_in(&end);
        let question = Question::about(self.question, u, v);
        Problem { graph: self.graph.clone(), encoding: self.encoding, operations: end.edits, question, names: None }
    }

    /// The nodes that the question is really about.
    pub fn asked_keys(&self) -> [Key; 2] {
        let end = self.replay(self.changes.len());
        self.asked_in(&end).map(|number| end.key(number).unwrap_or(0))
    }

    /// A node that was asked about and has gone gives way to the first that is left.
    fn asked_in(&self, end: &Replay) -> [NodeNumber; 2] {
        let other_than = |taken| end.state.numbers().into_iter().find(|&number| Some(number) != taken);
        let u = end.number(self.asked[0]).or_else(|| other_than(None)).unwrap_or(0);
        [u, end.number(self.asked[1]).or_else(|| other_than(Some(u))).unwrap_or(u)]
    }

    /// Every key is below this.
    pub fn key_bound(&self) -> Key {
        self.graph.nodes + MAX_CHANGES as Key
    }

    pub fn fresh_key(&self) -> Key {
        (self.graph.nodes..).find(|&key| !self.changes.contains(&Change::AddNode(key))).unwrap_or(0)
    }

    /// A few words for each change, in the labels that hold at its step.
    pub fn titles(&self) -> Vec<String> {
        let mut replay = self.replay(0);
        let label = |number| self.encoding.label(number);
        let title = |&change: &Change| {
            let added = replay.state.next_number();
            replay.apply(change).ok()?;
            Some(match *replay.edits.last()? {
                Edit::AddEdge { u, v } => format!("Add edge {}–{}", label(u), label(v)),
                Edit::RemoveEdge { u, v } => format!("Remove edge {}–{}", label(u), label(v)),
                Edit::AddNode => format!("Add node {}", label(added)),
                Edit::RemoveNode { node } => format!("Remove node {}", label(node)),
            })
        };
        self.changes.iter().filter_map(title).collect()
    }

    /// Makes the changes after the step shown. The note names any later ones that they made impossible.
    pub fn insert(&mut self, changes: &[Change]) -> Result<Option<String>, String> {
        if self.changes.len() + changes.len() > MAX_CHANGES {
            return Err(too_many_changes());
        }
        let mut replay = self.replay(self.step);
        for &change in changes {
            replay.apply(change).map_err(|cause| format!("That cannot be done: {cause}."))?;
        }
        let note = self.splice(self.step..self.step, changes, replay);
        self.step += changes.len();
        Ok(note)
    }

    /// Takes out the change that led to the step shown. The note is as for [`Self::insert`].
    pub fn delete(&mut self) -> Option<String> {
        self.step = self.step.checked_sub(1)?;
        self.splice(self.step..self.step + 1, &[], self.replay(self.step))
    }

    fn splice(&mut self, replaced: std::ops::Range<usize>, with: &[Change], mut replay: Replay) -> Option<String> {
        let titles = if replaced.end < self.changes.len() { self.titles() } else { Vec::new() };
        let later = self.changes.split_off(replaced.end);
        self.changes.truncate(replaced.start);
        self.changes.extend(with);
        let mut dropped = Vec::new();
        for (change, title) in later.into_iter().zip(titles.iter().skip(replaced.end)) {
            match replay.apply(change) {
                Ok(()) => self.changes.push(change),
                Err(_) => dropped.push(format!("“{title}”")),
            }
        }
        let count = counted(dropped.len(), "later operation");
        (!dropped.is_empty()).then(|| format!("Dropped {count} that this made impossible: {}.", listed(&dropped)))
    }

    /// Swaps the change that led to the step shown with the one at step `to`, and follows it there.
    pub fn swap(&mut self, to: usize) -> Result<(), String> {
        let mut swapped = self.clone();
        if self.step == 0 || !(1..=self.changes.len()).contains(&to) {
            return Err("There is no operation to swap with.".to_owned());
        }
        swapped.changes.swap(self.step - 1, to - 1);
        swapped.check()?;
        *self = Self { step: to, ..swapped };
        Ok(())
    }

    pub fn random_change(&self, seed: u64) -> Option<Change> {
        let replay = self.replay(self.step);
        let edit = random_edit(&replay.state, EditKind::VARIANTS, &mut Stream::new(seed, Purpose::Edits, [0, 0]))?;
        replay.change(edit, self.fresh_key())
    }

    /// The graph at the step shown, with its nodes numbered from 0, and the key of each.
    pub fn shown_graph(&self) -> (GraphSpec, Vec<Key>) {
        let replay = self.replay(self.step);
        let ids = replay.state.graph().nodes();
        let row = |id: NodeId| NodeId(ids.partition_point(|&other| other < id) as u32);
        let edges = replay.state.graph().edges().into_iter().map(|ends| ends.map(row));
        let graph = GraphSpec::of(&Graph::from_edges(ids.len() as u32, edges));
        (graph, ids.iter().map(|id| replay.keys[id.index()]).collect())
    }
}

pub(super) fn check_size(nodes: u32) -> Result<(), String> {
    match nodes {
        1..=MAX_NODES => Ok(()),
        _ => {
            Err(format!("The graph has {} nodes, and the playground takes 1 to {MAX_NODES}.", thousands(nodes.into())))
        }
    }
}

fn too_many_changes() -> String {
    format!("A timeline holds {MAX_CHANGES} operations. Make the graph the start of a new one to go on.")
}
