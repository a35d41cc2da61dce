//! A graph, edits and a question, and the true answer.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::encoding::Encoding;
use super::graph_spec::GraphSpec;
use super::labels::Labels;
use super::problem_error::{MAX_OPERATIONS, ProblemError};
use super::question::{Answer, Question};
use crate::graph::{Edit, GraphKind, NodeNumber, NumberedGraph, Numbering};

/// All that grading needs to know of an item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Problem {
    pub graph: GraphSpec,
    pub encoding: Encoding,
    pub operations: Vec<Edit>,
    pub question: Question,
    /// `names[i]` is node i, added nodes included. It applies in every encoding, and a node keeps its name when its row
    /// moves. Without it, a named encoding uses its own list, and the others use numbers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub names: Option<Vec<String>>,
}

/// A problem's graph before and after its operations, and its answer.
#[derive(Clone, Debug)]
pub struct Trace {
    pub start: NumberedGraph,
    pub end: NumberedGraph,
    pub answer: Answer,
}

impl Problem {
    /// Makes the operations, and answers the question.
    pub fn solve(&self) -> Result<Trace, ProblemError> {
        if self.operations.len() > MAX_OPERATIONS {
            return Err(ProblemError::TooManyOperations(self.operations.len()));
        }
        let start = NumberedGraph::new(self.graph.build()?, self.encoding.numbering());
        let mut end = start.clone();
        for (step, &edit) in (1..).zip(&self.operations) {
            end.apply(edit).map_err(|cause| ProblemError::Operation { step, cause })?;
        }
        self.check_names(end.graph().ids_issued() as usize)?;
        let answer = self.question.answer(&end).map_err(ProblemError::Question)?;
        Ok(Trace { start, end, answer })
    }

    pub fn kind(&self) -> GraphKind {
        self.graph.kind()
    }

    /// Whether nodes go by names, and not by numbers.
    pub fn has_names(&self) -> bool {
        self.names.is_some() || self.encoding.has_names()
    }

    /// The name, or else the number, of the node that has this number before any row has moved.
    pub fn label(&self, number: NodeNumber) -> String {
        self.labels().bare(number).to_string()
    }

    /// What the prompt calls the node that has this number in `state`, or that would be added next.
    pub fn label_in(&self, state: &NumberedGraph, number: NodeNumber) -> String {
        if !self.has_names() {
            return number.to_string();
        }
        let added_later = (number.checked_sub(state.next_number())).map(|later| state.graph().ids_issued() + later);
        self.label(state.id(number).map(|id| id.0).ok().or(added_later).unwrap_or(number))
    }

    /// The labels before any operation.
    pub(super) fn labels(&self) -> Labels<'_> {
        self.labels_after(0)
    }

    /// The labels after all the operations.
    pub(super) fn final_labels(&self) -> Labels<'_> {
        self.labels_after(self.operations.len())
    }

    pub(super) fn labels_after(&self, step: usize) -> Labels<'_> {
        let Some(names) = &self.names else { return self.encoding.labels() };
        let moves_rows = self.encoding.numbering() == Numbering::Contiguous;
        Labels::Given { names, row_edits: if moves_rows { &self.operations[..step] } else { &[] } }
    }

    /// Whether the answer is an adjacency matrix.
    pub(crate) fn asks_for_matrix(&self) -> bool {
        self.question == Question::PrintGraph && self.encoding == Encoding::AdjacencyMatrix
    }

    /// How many nodes there ever are, the added ones included.
    pub fn nodes_ever(&self) -> u32 {
        self.graph.nodes + self.operations.iter().filter(|edit| edit.adds_node()).count() as u32
    }

    fn check_names(&self, needed: usize) -> Result<(), ProblemError> {
        let Some(names) = &self.names else { return Ok(()) };
        if names.len() < needed {
            return Err(ProblemError::TooFewNames { given: names.len(), needed });
        }
        let mut seen = BTreeSet::new();
        for name in names {
            let is_new = seen.insert(name);
            if !is_new || name.trim().is_empty() {
                return Err(ProblemError::BadName(name.clone()));
            }
        }
        Ok(())
    }
}
