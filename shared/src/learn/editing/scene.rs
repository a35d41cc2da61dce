//! A graph with a timeline of changes that can be stepped through and rearranged.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::change::{Change, ChangeError, Key};
use super::replay::Replay;
use crate::graph::generate::random_edit;
use crate::graph::{Edit, EditKind, Graph, NodeId, NodeNumber};
use crate::modqa::{Encoding, GraphSpec, Problem, ProblemError, Question, QuestionKind};
use crate::random::{Purpose, Stream};
use crate::wording::{counted, listed, thousands};

pub const MAX_NODES: u32 = 300;
pub const MAX_CHANGES: usize = 100;

/// Every method leaves all of the changes possible. Errors and notes are sentences fit to show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub graph: GraphSpec,
    pub changes: Vec<Change>,
    /// How many of the changes are shown as made.
    pub step: usize,
    pub encoding: Encoding,
    pub question: QuestionKind,
    /// The nodes that the question is about, as far as it names any.
    pub asked: [Key; 2],
    /// Where the user has put nodes, in thousandths of the drawing's side.
    pub places: BTreeMap<Key, [u16; 2]>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SceneError {
    #[error("The graph has {} nodes, and the playground takes 1 to {MAX_NODES}.", thousands(u64::from(*.0)))]
    NodeCount(u32),
    #[error("The graph is impossible: {0}.")]
    ImpossibleGraph(ProblemError),
    #[error("The item is impossible: {0}.")]
    ImpossibleItem(ProblemError),
    #[error("The item cannot be shown: {0}.")]
    UnshowableItem(ChangeError),
    #[error("A timeline holds at most {MAX_CHANGES} operations. To add more, make the last step the start.")]
    TooManyChanges,
    #[error("The timeline does not fit the graph.")]
    BadTimeline,
    #[error("Operation {step} would be impossible: {cause}.")]
    ImpossibleStep { step: usize, cause: ChangeError },
    #[error("That cannot be done: {0}.")]
    ImpossibleChange(ChangeError),
    #[error("There is no operation to swap with.")]
    NothingToSwap,
}

impl Scene {
    /// The problem with all its operations made. Nodes take the encoding's own names.
    pub fn of(problem: &Problem) -> Result<Self, SceneError> {
        let start = problem.solve().map_err(SceneError::ImpossibleItem)?.start;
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
            let change = replay.change(edit, replay.keys.len() as Key);
            let change = change.ok_or(SceneError::UnshowableItem(ChangeError::NoSuchNode))?;
            replay.apply(change).map_err(SceneError::UnshowableItem)?;
            scene.changes.push(change);
        }
        let asked = match problem.question {
            // The second node is for when the user turns to a question about two.
            Question::NodeDegree { node } | Question::ConnectedNodes { node } => [node, if node == 0 { 1 } else { 0 }],
            Question::EdgeExistence { u, v } => [u, v],
            _ => [0, 1],
        };
        scene.asked = asked.map(|number| replay.key(number).unwrap_or(0));
        scene.check()?;
        Ok(scene)
    }

    /// Another graph with no changes, under the same encoding and question.
    pub fn with_graph(&self, graph: GraphSpec) -> Result<Self, SceneError> {
        check_size(graph.nodes)?;
        let second_node = if graph.nodes > 1 { 1 } else { 0 };
        let question = Question::about(self.question, 0, second_node);
        Self::of(&Problem { graph, encoding: self.encoding, operations: Vec::new(), question, names: None })
    }

    /// For a scene that comes from outside.
    pub fn check(&self) -> Result<(), SceneError> {
        check_size(self.graph.nodes)?;
        self.graph.build().map_err(SceneError::ImpossibleGraph)?;
        if self.changes.len() > MAX_CHANGES {
            return Err(SceneError::TooManyChanges);
        }
        let has_bad_key = |change: &Change| matches!(change, Change::AddNode(key) if *key >= self.key_bound());
        if self.step > self.changes.len() || self.changes.iter().any(has_bad_key) {
            return Err(SceneError::BadTimeline);
        }
        let mut replay = self.replay(0);
        for (step, &change) in (1..).zip(&self.changes) {
            replay.apply(change).map_err(|cause| SceneError::ImpossibleStep { step, cause })?;
        }
        Ok(())
    }

    pub(super) fn replay(&self, steps: usize) -> Replay {
        // In a checked scene, neither building the graph nor any change can fail.
        let mut replay = Replay::new(self.graph.build().unwrap_or_default(), self.encoding);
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

    /// A node that was asked about and has been removed is replaced by the first that is left.
    fn asked_in(&self, end: &Replay) -> [NodeNumber; 2] {
        let numbers = end.state.numbers();
        let u = end.number(self.asked[0]).or(numbers.first().copied()).unwrap_or(0);
        let first_other = numbers.into_iter().find(|&number| number != u);
        let v = end.number(self.asked[1]).or(first_other).unwrap_or(u);
        [u, v]
    }

    /// Every key is below this.
    pub fn key_bound(&self) -> Key {
        self.graph.nodes + MAX_CHANGES as Key
    }

    /// A key for a node that is to be added.
    pub fn fresh_key(&self) -> Key {
        self.fresh_keys().next().unwrap_or(0)
    }

    pub(super) fn fresh_keys(&self) -> impl Iterator<Item = Key> {
        (self.graph.nodes..).filter(|&key| !self.changes.contains(&Change::AddNode(key)))
    }

    /// A few words for each change, in the labels that hold at its step.
    pub fn titles(&self) -> Vec<String> {
        let mut replay = self.replay(0);
        let label = |number| self.encoding.label(number);
        let title = |&change: &Change| {
            let added = replay.state.next_number();
            replay.apply(change).ok()?;
            Some(match *replay.edits.last()? {
                Edit::AddEdge { u, v, .. } => format!("Add edge {}–{}", label(u), label(v)),
                Edit::RemoveEdge { u, v } => format!("Remove edge {}–{}", label(u), label(v)),
                Edit::AddNode => format!("Add node {}", label(added)),
                Edit::RemoveNode { node } => format!("Remove node {}", label(node)),
                _ => return None,
            })
        };
        self.changes.iter().filter_map(title).collect()
    }

    /// Makes the changes after the step shown. Returns a note that names any later ones that they made impossible.
    pub fn insert(&mut self, changes: &[Change]) -> Result<Option<String>, SceneError> {
        if self.changes.len() + changes.len() > MAX_CHANGES {
            return Err(SceneError::TooManyChanges);
        }
        let mut replay = self.replay(self.step);
        for &change in changes {
            replay.apply(change).map_err(SceneError::ImpossibleChange)?;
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

    /// `replay` has already played the timeline up to the end of `with`.
    fn splice(&mut self, replaced: Range<usize>, with: &[Change], mut replay: Replay) -> Option<String> {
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
        if dropped.is_empty() {
            return None;
        }
        let count = counted(dropped.len(), "later operation");
        Some(format!("Dropped {count} that this made impossible: {}.", listed(&dropped)))
    }

    /// Swaps the change that led to the step shown with the one at step `to`, and follows it there.
    pub fn swap(&mut self, to: usize) -> Result<(), SceneError> {
        if self.step == 0 || !(1..=self.changes.len()).contains(&to) {
            return Err(SceneError::NothingToSwap);
        }
        let mut swapped = self.clone();
        swapped.changes.swap(self.step - 1, to - 1);
        swapped.check()?;
        *self = Self { step: to, ..swapped };
        Ok(())
    }

    pub fn random_change(&self, seed: u64) -> Option<Change> {
        let replay = self.replay(self.step);
        let edit = random_edit(&replay.state, EditKind::PAPER, &mut Stream::new(seed, Purpose::Edits, [0, 0]))?;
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

fn check_size(nodes: u32) -> Result<(), SceneError> {
    if !(1..=MAX_NODES).contains(&nodes) {
        return Err(SceneError::NodeCount(nodes));
    }
    Ok(())
}
