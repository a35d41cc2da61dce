//! Files of cells in lines: edge lists, triples, adjacency lists, matrices and `edge_index`. Few of them say which they
//! are, so the cells decide. Where they allow two readings, the file is refused or a note says which was taken.

mod adjacency_list;
mod edge_index;
mod edge_table;
mod edges;
mod header;
mod ids;
mod lines;
mod matrix;
mod read;
mod row_ends;
mod shape;
mod titles;

pub(super) use ids::note_on_letter_case;
pub(in crate::import) use lines::Lines;
pub(super) use read::read;
pub(in crate::import) use row_ends::ends_of_rows;
pub(in crate::import) use titles::remove_titles;
