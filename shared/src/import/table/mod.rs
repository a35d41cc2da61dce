//! Tables as spreadsheets and scripts save them: delimited text, or JSON objects.

mod header;
mod json_lines;
mod names;
mod rows;
mod wanted;

pub(super) use header::{MAX_TITLE_ROWS, Table, check_row_count, is_blank_or_rule, missing_header, records};
pub(super) use json_lines::is_json_table;
pub(super) use names::{ID, SOURCE, TARGET, column_of, edge_type_column};
pub(super) use rows::{Row, Rows, TOTAL};
pub(super) use wanted::{WantedColumn, missing_column};
