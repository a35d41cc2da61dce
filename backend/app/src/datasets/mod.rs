//! Finds and reads DATA: a data set's name, a graph file, a folder, an archive, a workbook or an upload.

mod corrections;
mod download;
mod edge_log;
mod folder;
mod loading;
mod named;
mod opinions;
mod source;
mod upload;
mod uploaded_files;
mod workbook;

pub use corrections::load_corrections;
pub use edge_log::load_edge_log;
pub use loading::{available_names, fetch, files_read, import, interpret, load, load_named, read_as_before};
pub use opinions::load_opinions;
pub use upload::read_upload;
