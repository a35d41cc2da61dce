//! Tables as spreadsheets and scripts save them: delimited text, or JSON objects.

mod header;
mod json_lines;
mod rows;

pub(super) use header::{SOURCE, TARGET, Table, check_row_count, column_of, records};
pub(super) use rows::{Row, Rows};
