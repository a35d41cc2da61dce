//! Finds the answer in a model's response. Nothing here sees the true answer, and every pass is linear in the text.
//!
//! `answers` picks the reader for a question. `matrix` reads lines of numbers; all the others read the sentences that
//! `prose` splits the text into.

mod answers;
mod clauses;
mod count;
mod edge_statements;
mod further_problem;
mod last_stated;
mod matrix;
mod matrix_lexer;
mod matrix_rows;
mod mentions;
mod neighbours;
mod numbers;
mod printed;
mod printed_graph;
mod prose;
mod sentence;
mod value;
mod yes_no;

pub(super) use answers::{mentioned_nodes, printed_graphs, stated_answer};
pub(super) use further_problem::before_further_problem;
pub(super) use printed::{Printed, final_graph};
pub use value::{Read, ReadValue};
