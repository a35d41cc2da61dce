//! The GMAgent paper's Table 2, Table 5 and Figure 3.

mod debates_table;
mod figure_3;
mod method;
mod plan;
mod published;
mod report;
mod results;
mod score_tables;

pub use plan::{Choices, Plan, PlannedRun};
pub use published::DATA_SETS;
pub use report::document;
pub use results::Results;
