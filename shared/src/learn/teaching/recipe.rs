//! Draws a random exercise. A link holds only the recipe and a seed, so what they draw must never change.

use std::iter::repeat_n;

use serde::{Deserialize, Serialize};

use crate::graph::NumberedGraph;
use crate::graph::generate::{erdos_renyi, random_edit};
use crate::modqa::generate::Modification;
use crate::modqa::{Encoding, GraphSpec, Problem, Question, QuestionKind};
use crate::random::Stream;

const USUAL_DENSITY: f64 = 0.4;
const USUAL_TRIES: usize = 30;
/// The empty and the complete graph come last: one of them takes any sequence of edits that some graph takes.
const FALLBACK_DENSITIES: [f64; 4] = [0.2, 0.7, 0.0, 1.0];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub nodes: u32,
    pub modification: Modification,
    pub k: usize,
    pub encoding: Encoding,
    pub question: QuestionKind,
}

impl Recipe {
    pub const MAX_NODES: u32 = 20;
    pub const MAX_K: usize = 10;

    /// `None` if no graph of that size can take the operations and the question.
    pub(super) fn draw(self, stream: &mut Stream) -> Option<Problem> {
        if !(2..=Self::MAX_NODES).contains(&self.nodes) || self.k > Self::MAX_K {
            return None;
        }
        let mut densities = repeat_n(USUAL_DENSITY, USUAL_TRIES).chain(FALLBACK_DENSITIES);
        densities.find_map(|density| self.draw_at(density, stream))
    }

    fn draw_at(self, density: f64, stream: &mut Stream) -> Option<Problem> {
        let graph = erdos_renyi(self.nodes, density, stream);
        let spec = GraphSpec::of(&graph);
        let start = NumberedGraph::new(graph, self.encoding.numbering());
        let mut end = start.clone();
        let mut operations = Vec::new();
        for _ in 0..self.k {
            let edit = random_edit(&end, self.modification.edit_kinds(), stream)?;
            end.apply(edit).ok()?;
            operations.push(edit);
        }
        // Either would make a trivial exercise, which only a fallback may be.
        let has_few_edges = spec.edges.len() * 2 < self.nodes as usize;
        let edits_cancel_out = self.k > 0 && end.numbers() == start.numbers() && end.edges() == start.edges();
        if density == USUAL_DENSITY && (has_few_edges || edits_cancel_out) {
            return None;
        }
        let mut numbers = end.numbers();
        stream.shuffle(&mut numbers);
        let u = *numbers.first()?;
        let v = if self.question.nodes_named() == 2 { *numbers.get(1)? } else { u };
        let question = Question::about(self.question, u, v);
        Some(Problem { graph: spec, encoding: self.encoding, operations, question, names: None })
    }
}
