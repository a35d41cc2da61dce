//! Walks a slice's problems. The items of one problem differ only in their prompting, so the rest is made once.

use std::ops::ControlFlow;

use super::edit_sequence::EditSequence;
use super::graph_key::GraphKey;
use super::modification::Modification;
use super::slice::Slice;
use crate::graph::{Edit, Graph, NumberedGraph};
use crate::modqa::encoding::Encoding;
use crate::modqa::graph_spec::GraphSpec;
use crate::modqa::problem::Problem;
use crate::modqa::prompt::Prompting;
use crate::modqa::question::Answer;
use crate::names::Named;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ItemCounts {
    pub items: u64,
    /// Items left out because their graph cannot take the operations, such as adding an edge to a complete graph.
    pub skipped: u64,
}

/// What the items of one problem share, and the prompting of each.
pub(super) struct ItemGroup<'a> {
    pub graph_id: &'a str,
    pub modification: Option<Modification>,
    pub problem: &'a Problem,
    pub answer: Answer,
    pub graph_text: &'a str,
    pub task_text: String,
    pub promptings: &'a [Prompting],
}

impl ItemGroup<'_> {
    /// An item's id, without the prompting at its end.
    pub fn id_stem(&self) -> String {
        let Problem { operations, question, encoding, .. } = self.problem;
        let modification = self.modification.map_or("none", Modification::name);
        format!("{}/{modification}/k{}/{}/{encoding}", self.graph_id, operations.len(), question.kind())
    }
}

/// What the problems over one graph share.
struct DrawnGraph {
    id: String,
    graph: Graph,
    spec: GraphSpec,
    /// Of a window of a log. Other graphs get random edits.
    real_edits: Option<Vec<Edit>>,
    /// For each of the slice's encodings.
    encoded: Vec<EncodedGraph>,
}

struct EncodedGraph {
    start: NumberedGraph,
    text: String,
}

impl DrawnGraph {
    fn new(key: GraphKey, slice: &Slice) -> Self {
        let graph = key.draw(slice);
        let encode = |&encoding: &Encoding| {
            let start = NumberedGraph::new(graph.clone(), encoding.numbering());
            let text = encoding.introduce(&start, encoding.labels());
            EncodedGraph { start, text }
        };
        let encoded = slice.encodings.iter().map(encode).collect();
        let real_edits = key.window(slice).map(|window| window.operations.clone());
        Self { id: key.id(), spec: GraphSpec::of(&graph), graph, real_edits, encoded }
    }
}

/// Passes each problem of a resolved slice over those graphs to `visit`, until that breaks.
pub(super) fn for_each_problem<B>(
    slice: &Slice,
    keys: impl Iterator<Item = GraphKey>,
    visit: impl FnMut(&ItemGroup) -> ControlFlow<B>,
) -> ControlFlow<B, ItemCounts> {
    let mut walk = Walk { slice, visit, counts: ItemCounts::default() };
    for key in keys {
        let graph = DrawnGraph::new(key, slice);
        for (modification, lengths) in slice.sequences() {
            let mut sequence = EditSequence::new(key, modification, &graph.graph);
            for length in lengths {
                walk.visit_length(&graph, modification, &mut sequence, length)?;
            }
        }
    }
    ControlFlow::Continue(walk.counts)
}

struct Walk<'a, V> {
    slice: &'a Slice,
    visit: V,
    counts: ItemCounts,
}

impl<B, V: FnMut(&ItemGroup) -> ControlFlow<B>> Walk<'_, V> {
    /// Every question in every encoding, after so many of the sequence's edits.
    fn visit_length(
        &mut self,
        graph: &DrawnGraph,
        modification: Option<Modification>,
        sequence: &mut EditSequence,
        length: usize,
    ) -> ControlFlow<B> {
        let Slice { questions, encodings, .. } = self.slice;
        let promptings = self.slice.promptings_for(length);
        let is_possible = match &graph.real_edits {
            Some(edits) => sequence.follow(edits, length),
            None => sequence.extend_to(length),
        };
        if !is_possible {
            self.counts.skipped += (questions.len() * encodings.len() * promptings.len()) as u64;
            return ControlFlow::Continue(());
        }
        let mut problems: Vec<Problem> =
            encodings.iter().map(|&encoding| sequence.problem(&graph.spec, encoding)).collect();
        for &kind in questions {
            for (problem, encoded) in problems.iter_mut().zip(&graph.encoded) {
                let Some((question, answer)) = sequence.ask(kind, problem.encoding.numbering()) else {
                    self.counts.skipped += promptings.len() as u64;
                    continue;
                };
                problem.question = question;
                self.counts.items += promptings.len() as u64;
                let group = ItemGroup {
                    graph_id: &graph.id,
                    modification,
                    problem,
                    answer,
                    graph_text: &encoded.text,
                    task_text: problem.task_text(&encoded.start),
                    promptings: &promptings,
                };
                (self.visit)(&group)?;
            }
        }
        ControlFlow::Continue(())
    }
}
