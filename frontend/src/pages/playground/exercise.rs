//! What the playground is showing. Edits are kept by node id, so that they hold under every encoding.

use graphmoot_core::graph::generate::{erdos_renyi, random_edit};
use graphmoot_core::graph::{Edit, EditError, EditKind, Graph, NodeId, NumberedGraph, Numbering};
use graphmoot_core::modqa::{Encoding, GraphSpec, Problem, Prompting, Question, QuestionKind};
use graphmoot_core::random::{Purpose, Stream};
use leptos::prelude::*;

const MAX_EDITS: usize = 20;

#[derive(Clone, Copy)]
pub struct Exercise {
    pub seed: RwSignal<u64>,
    pub size: RwSignal<u32>,
    pub density: RwSignal<f64>,
    pub encoding: RwSignal<Encoding>,
    pub prompting: RwSignal<Prompting>,
    pub question: RwSignal<QuestionKind>,
    pub asked: [RwSignal<NodeId>; 2],
    pub problem: Memo<Problem>,
    graph: Memo<GraphSpec>,
    /// With the graph that they were made on: another graph starts without edits.
    edits: RwSignal<(GraphSpec, Vec<Edit>)>,
}

/// The graph after `edits`, and those edits in the numbers that `numbering` gives at each step.
fn replay(graph: &GraphSpec, edits: &[Edit], numbering: Numbering) -> (NumberedGraph, Vec<Edit>) {
    let mut state = NumberedGraph::new(graph.build().unwrap_or_else(|_| Graph::default()), numbering);
    let renumber =
        |edit: &Edit| edit.map_numbers(|id| state.number(NodeId(id))).filter(|&edit| state.apply(edit).is_ok());
    let renumbered = edits.iter().filter_map(renumber).collect();
    (state, renumbered)
}

fn edits_on(graph: Memo<GraphSpec>, edits: RwSignal<(GraphSpec, Vec<Edit>)>) -> Vec<Edit> {
    edits.with(|(made_on, edits)| if *made_on == *graph.read() { edits.clone() } else { Vec::new() })
}

impl Exercise {
    pub fn new() -> Self {
        let (seed, size, density) = (RwSignal::new(1), RwSignal::new(7), RwSignal::new(0.35));
        let (encoding, question) = (RwSignal::new(Encoding::AdjacencyMatrix), RwSignal::new(QuestionKind::PrintGraph));
        let graph = Memo::new(move |_| {
            GraphSpec::of(&erdos_renyi(size.get(), density.get(), &mut Stream::new(seed.get(), Purpose::Graph, [0, 0])))
        });
        let (edits, asked) =
            (RwSignal::new((graph.get_untracked(), Vec::new())), [0, 1].map(|id| RwSignal::new(NodeId(id))));
        let problem = Memo::new(move |_| {
            let (state, operations) = replay(&graph.read(), &edits_on(graph, edits), encoding.get().numbering());
            let first = state.numbers().first().copied().unwrap_or(0);
            let [u, v] = asked.map(|node| state.number(node.get()).unwrap_or(first));
            Problem {
                graph: graph.get(),
                encoding: encoding.get(),
                operations,
                question: Question::about(question.get(), u, v),
                names: None,
            }
        });
        let exercise = Self {
            seed,
            size,
            density,
            encoding,
            prompting: RwSignal::new(Prompting::ZeroShot),
            question,
            asked,
            problem,
            graph,
            edits,
        };
        untrack(|| exercise.edit_at_random(&[EditKind::AddEdge])).ok();
        exercise
    }

    fn edits(self) -> Vec<Edit> {
        edits_on(self.graph, self.edits)
    }

    /// The graph as it now is, under the numbers that the prompt uses.
    pub fn state(self) -> NumberedGraph {
        replay(&self.graph.read(), &self.edits(), self.encoding.get().numbering()).0
    }

    pub fn node_options(self) -> Signal<Vec<(NodeId, String)>> {
        Signal::derive(move || {
            let (state, problem) = (self.state(), self.problem.read());
            state
                .graph()
                .nodes()
                .into_iter()
                .filter_map(|node| Some((node, problem.label(state.number(node)?))))
                .collect()
        })
    }

    /// Makes an edit whose numbers are node ids, or says why it cannot be made.
    pub fn edit(self, edit: Edit) -> Result<(), String> {
        let (mut state, mut edits) = (self.state(), self.edits());
        let shown = edit.map_numbers(|id| state.number(NodeId(id))).ok_or("That node is gone.")?;
        if edits.len() >= MAX_EDITS {
            return Err(format!("The playground takes {MAX_EDITS} operations. Undo some, or start a new graph."));
        }
        if edit.kind() == EditKind::RemoveNode && state.graph().node_count() == 1 {
            return Err("The last node has to stay.".to_owned());
        }
        state.apply(shown).map_err(|error| {
            let label = |number| self.problem.read().label(number);
            match error {
                EditError::SelfLoop(_) => "An edge needs two different nodes.".to_owned(),
                EditError::EdgeExists(u, v) => format!("{} and {} are already joined.", label(u), label(v)),
                EditError::NoSuchEdge(u, v) => format!("There is no edge between {} and {}.", label(u), label(v)),
                EditError::NoSuchNode(_) => "That node is gone.".to_owned(),
            }
        })?;
        edits.push(edit);
        self.edits.set((self.graph.get(), edits));
        Ok(())
    }

    pub fn toggle_edge(self, u: NodeId, v: NodeId) -> Result<(), String> {
        let (is_joined, u, v) = (self.state().graph().has_edge(u, v), u.0, v.0);
        self.edit(if is_joined { Edit::RemoveEdge { u, v } } else { Edit::AddEdge { u, v } })
    }

    pub fn edit_at_random(self, kinds: &[EditKind]) -> Result<(), String> {
        let edits = self.edits();
        let mut stream = Stream::new(self.seed.get(), Purpose::Edits, [edits.len() as u64, 0]);
        let by_id = replay(&self.graph.read(), &edits, Numbering::Stable).0;
        self.edit(random_edit(&by_id, kinds, &mut stream).ok_or("This graph allows no such edit.")?)
    }

    pub fn undo(self) {
        self.edits.write().1.pop();
    }
}
