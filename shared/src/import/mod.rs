//! Reads graph files from bytes. A data set becomes undirected, and the [`Report`] accounts for what that drops.
//!
//! [`read_graph_file`] reads one file, with a reader from `formats/`. [`read_folder`] reads several files as one graph:
//! tables of nodes and edges, or a benchmark's layout from `layouts/`. Every reader fills a `Builder`, which gives an
//! [`Imported`] graph, and [`Imported::into_dataset`] then finds the labels, texts and features in its attributes.
//!
//! [`read_detailed_graph`] uses the same readers for the playground, and keeps the names, directions and weights.

mod attributes;
mod builder;
mod cells;
mod class_descriptions;
mod class_list;
mod columns;
mod contents;
mod corrections;
mod detailed;
mod edge_details;
mod edge_log;
mod error;
mod file;
mod file_role;
mod folder;
mod format;
mod formats;
mod imported;
mod layouts;
mod limits;
mod notes;
mod opinions;
mod plain_tables;
mod result_files;
mod sample;
mod scan;
mod summary;
mod table;
mod table_paths;
mod text;

pub use class_descriptions::read_class_descriptions;
pub use class_list::ClassList;
pub use columns::Columns;
pub use contents::Folder;
pub use corrections::read_corrections;
pub use detailed::{DetailedGraph, Reading, read_detailed_graph};
pub use edge_log::{EdgeChange, EdgeLog};
pub use error::{AttributeError, ImportError};
pub use file::File;
pub use file_role::{FileRole, FileUse};
pub use folder::{file_roles, read_folder};
pub use format::Format;
pub use formats::{read_graph_file, unfenced};
pub use imported::{Imported, ImportedNode, Report};
pub use limits::{MAX_EDGES, MAX_NODES};
pub use opinions::read_opinions;
pub use plain_tables::read_tables;
pub use sample::Sample;
pub use scan::NotANumber;
pub use summary::Summary;
pub use text::{DecodeError, decode};
