//! The headings of a matrix's rows and columns.

use super::problem::{Problem, Trace};
use super::verdict::Verdict;
use crate::graph::NumberedGraph;
use crate::wording::{clipped, listed};

impl Problem {
    /// What the problem calls the node of each row of the graph's matrix.
    pub fn row_labels(&self, state: &NumberedGraph) -> Vec<String> {
        state.numbers().into_iter().map(|number| self.label_in(state, number)).collect()
    }

    /// Says so if a response's matrix has the wrong headings. They are not graded, so a right matrix may have them.
    pub fn remark_on_headings(&self, trace: &Trace, verdict: &Verdict) -> Option<String> {
        let ids = trace.end.graph().nodes();
        if !self.asks_for_matrix() || self.has_names() || verdict.headings.len() != ids.len() {
            return None;
        }
        let last = ids.len().checked_sub(1)?;
        let headings = clipped(&listed(&verdict.headings), 80);
        let are_old_numbers = ids.iter().zip(&verdict.headings).all(|(id, heading)| id.0.to_string() == *heading);
        Some(if are_old_numbers {
            format!("The headings {headings} were not renumbered. The nodes are now numbered from 0 to {last}.")
        } else {
            format!("The matrix is headed {headings}, but the nodes are numbered from 0 to {last}.")
        })
    }
}
