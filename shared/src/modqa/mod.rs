//! GraphModQA: ask a model to edit a graph, read its answer, and say what went wrong.
//!
//! [`generate`] makes items, each a [`Problem`] with its prompt. [`grade()`] turns a [`Response`] to one into a
//! [`Verdict`]. [`run`] holds what a benchmark run stores, and [`report`] sums runs up.

mod cause;
mod encoding;
mod error_class;
pub mod generate;
mod grade;
mod labels;
mod line;
mod problem;
mod prompt;
mod read;
pub mod report;
mod restating;
pub mod run;
mod verdict;
mod worked;

pub use cause::Cause;
pub(crate) use cause::possible_causes;
pub use encoding::{Encoding, write_matrix};
pub use error_class::{ErrorClass, WrongCell, wrong_cells};
pub use grade::grade;
pub use line::{LineError, grade_line, parse_line};
pub use problem::{Answer, GraphSpec, MAX_NODES, Problem, ProblemError, Question, QuestionKind, Trace};
pub use prompt::Prompting;
pub use read::{Read, ReadValue, Unreadable};
pub use restating::{Restatement, grade_restated, restating_request};
pub use verdict::{GRADER_VERSION, Outcome, Response, Verdict};
