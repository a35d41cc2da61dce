//! The formats that hold a whole graph in one file, with a reader for each.

mod detect;
mod dot;
mod edge_list;
mod gexf;
mod gml;
mod graphml;
mod matrix_market;
mod node_link;
mod pajek;
mod xml;

pub(super) use detect::GRAPH_EXTENSIONS;
pub use detect::read_graph_file;
