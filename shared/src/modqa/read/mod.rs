//! Finds the answer in a model's response. Nothing here sees the true answer, and every pass is linear in the text.
//!
//! `answers` picks the reader for a question. `matrix` reads lines of numbers; all the others read the sentences that
//! `prose` splits the text into. `choice` decides between the values that a response states, and `printed` between
//! the graphs that it writes out.

mod answers;
mod candidates;
mod choice;
mod clauses;
mod count;
mod cues;
mod edge_statements;
mod folded_lists;
mod further_problem;
mod length;
mod listed_edges;
mod matrix;
mod matrix_lexer;
mod matrix_names;
mod matrix_rows;
mod matrix_shape;
mod mentions;
mod names;
mod neighbours;
mod notation;
mod numbers;
mod opening;
mod outline;
mod printed;
mod printed_graph;
mod prose;
mod scanner;
mod sentence;
mod side_by_side;
mod value;
mod weights;
mod yes_no;

pub(super) use answers::{mentioned_nodes, printed_graphs, stated_answer};
pub(super) use folded_lists::with_lists_folded;
pub(super) use further_problem::before_further_problem;
pub(super) use printed::{Printed, final_graph};
pub use value::{Read, ReadValue, Unreadable};
