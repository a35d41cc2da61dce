//! A graph with a timeline of changes that can be stepped through and rearranged.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::change::{Change, ChangeError, Key};
use super::replay::Replay;
use super::scene_error::{MAX_CHANGES, MAX_NODES, SceneError};
use crate::graph::{NodeId, NodeNumber};
use crate::modqa::{Encoding, GraphSpec, Problem, Question, QuestionKind};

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
    /// The names that the user or a file has given. Once there are any, no node is renumbered.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub names: BTreeMap<Key, String>,
    /// The form that the user has chosen for the text view. It is no part of the item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text_view: Option<Encoding>,
}

impl Scene {
    /// The problem with all its operations made.
    pub fn of(problem: &Problem) -> Result<Self, SceneError> {
        let trace = problem.solve().map_err(SceneError::ImpossibleItem)?;
        let mut scene = Self {
            graph: GraphSpec::of(trace.start.graph()),
            changes: Vec::new(),
            step: problem.operations.len(),
            encoding: problem.encoding,
            question: problem.question.kind(),
            asked: [0, 1],
            places: BTreeMap::new(),
            names: own_names(problem),
            text_view: None,
        };
        let mut replay = scene.replay(0);
        for &edit in &problem.operations {
            let change = replay.change(edit, replay.keys.len() as Key);
            let change = change.ok_or(SceneError::UnshowableItem(ChangeError::NoSuchNode))?;
            replay.apply(change).map_err(SceneError::UnshowableItem)?;
            scene.changes.push(change);
        }
        let asked = match problem.question.nodes()[..] {
            // The second node is for when the user turns to a question about two.
            [node] => [node, if node == 0 { 1 } else { 0 }],
            [u, v] => [u, v],
            _ => [0, 1],
        };
        scene.asked = asked.map(|number| replay.key(number).unwrap_or(0));
        scene.check()?;
        Ok(scene)
    }

    /// Another graph with no changes, under the same encoding and question.
    pub fn with_graph(&self, graph: GraphSpec) -> Result<Self, SceneError> {
        self.with_named_graph(graph, None)
    }

    /// As [`Self::with_graph`], where `names[i]` is node i.
    pub fn with_named_graph(&self, graph: GraphSpec, names: Option<Vec<String>>) -> Result<Self, SceneError> {
        check_size(graph.nodes)?;
        let second_node = if graph.nodes > 1 { 1 } else { 0 };
        let question = Question::about(self.question, 0, second_node);
        let problem = Problem { graph, encoding: self.encoding, operations: Vec::new(), question, names };
        let mut scene = Self { text_view: self.text_view, ..Self::of(&problem)? };
        scene.fit_question();
        Ok(scene)
    }

    /// Replaces a question that does not suit the graph's kind.
    pub(super) fn fit_question(&mut self) {
        if !self.question.suits(self.graph.kind()) {
            self.question = QuestionKind::PrintGraph;
        }
    }

    /// For a scene that comes from outside.
    pub fn check(&self) -> Result<(), SceneError> {
        check_size(self.graph.nodes)?;
        self.graph.build().map_err(SceneError::ImpossibleGraph)?;
        if self.changes.len() > MAX_CHANGES {
            return Err(SceneError::TooManyChanges);
        }
        if self.step > self.changes.len() || self.all_keys().any(|key| key >= self.key_bound()) {
            return Err(SceneError::BadTimeline);
        }
        self.check_names()?;
        let mut replay = self.replay(0);
        for (step, &change) in (1..).zip(&self.changes) {
            replay.apply(change).map_err(|cause| SceneError::ImpossibleStep { step, cause })?;
        }
        Ok(())
    }

    pub(super) fn replay(&self, steps: usize) -> Replay {
        // In a checked scene, neither building the graph nor any change can fail.
        let mut replay = Replay::new(self.graph.build().unwrap_or_default(), self.encoding, self.all_names());
        for &change in self.changes.iter().take(steps) {
            let _ = replay.apply(change);
        }
        replay
    }

    /// The item with every change made, whichever step is shown.
    pub fn problem(&self) -> Problem {
        self.problem_ending_in(&self.replay(self.changes.len()))
    }

    pub(super) fn problem_ending_in(&self, end: &Replay) -> Problem {
        let [u, v] = self.asked_in(end);
        Problem {
            graph: self.graph.clone(),
            encoding: self.encoding,
            operations: end.edits.clone(),
            question: Question::about(self.question, u, v),
            names: end.given_names(),
        }
    }

    /// The nodes that the question is really about.
    pub fn asked_keys(&self) -> [Key; 2] {
        let end = self.replay(self.changes.len());
        self.asked_in(&end).map(|number| end.key(number).unwrap_or(0))
    }

    /// A node that was asked about and has been removed is replaced by the first that is left.
    pub(super) fn asked_in(&self, end: &Replay) -> [NodeNumber; 2] {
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

    /// The keys of the nodes that there ever are, in the order of their ids.
    pub(super) fn all_keys(&self) -> impl Iterator<Item = Key> {
        (0..self.graph.nodes).chain(self.changes.iter().filter_map(|change| change.added_key()))
    }

    /// A key for a node that is to be added.
    pub fn fresh_key(&self) -> Key {
        self.fresh_keys().next().unwrap_or(0)
    }

    pub(super) fn fresh_keys(&self) -> impl Iterator<Item = Key> {
        (self.graph.nodes..).filter(|&key| self.changes.iter().all(|change| change.added_key() != Some(key)))
    }

    /// The graph at the step shown, with its nodes numbered from 0, and the key of each.
    pub fn shown_graph(&self) -> (GraphSpec, Vec<Key>) {
        let replay = self.replay(self.step);
        let ids = replay.state.graph().nodes();
        let row = |id: u32| ids.partition_point(|&other| other < NodeId(id)) as u32;
        let mut graph = GraphSpec::of(replay.state.graph());
        graph.nodes = ids.len() as u32;
        for ends in &mut graph.edges {
            *ends = ends.map(row);
        }
        (graph, ids.iter().map(|id| replay.keys[id.index()]).collect())
    }
}

/// The problem's names, unless they are just those that its encoding would give.
fn own_names(problem: &Problem) -> BTreeMap<Key, String> {
    let names = problem.names.iter().flatten().cloned();
    let names: BTreeMap<Key, String> = (0..problem.nodes_ever()).zip(names).collect();
    let are_the_encodings = names.iter().all(|(&number, name)| *name == problem.encoding.label(number));
    if are_the_encodings && problem.encoding.has_names() { BTreeMap::new() } else { names }
}

fn check_size(nodes: u32) -> Result<(), SceneError> {
    if !(1..=MAX_NODES).contains(&nodes) {
        return Err(SceneError::NodeCount(nodes));
    }
    Ok(())
}
