//! The formats that hold a whole graph in one file, with a reader for each.

mod defaults;
mod delimited;
mod detect;
mod dot;
mod dot_tokens;
mod fence;
mod gdf;
mod gexf;
mod gml;
mod graphml;
mod matrix_market;
mod n_triples;
mod neo4j;
mod node_link;
mod notation;
mod pajek;
mod printed;
mod sif;
mod unread;
mod xml;

pub(super) use delimited::{Lines, ends_of_rows, remove_titles};
pub use detect::read_graph_file;
pub(super) use detect::{GRAPH_EXTENSIONS, read_in_detail, read_with_columns};
pub use fence::unfenced;
