//! Data in and out: calls to the server, streams, the site's own files, and the user's.

mod assets;
mod downloads;
mod files;
mod sentence;
pub mod server;
mod streams;

pub use assets::{AssetError, asset_lines, asset_text};
pub use downloads::{FOR_SPREADSHEETS, save, save_as_png, save_csv};
pub use files::{FileError, bytes_of, import_graph, open_graph, text_of};
pub use sentence::as_sentence;
pub use server::{ServerError, ServerResult};
pub use streams::{Lines, Messages};
