//! The run file: a whole analysis as JSON Lines. Each line is short, so that a page can read a large run without
//! stalling. Anyone may have written the file, so every line is checked before it is used.

mod assembler;
mod error;
mod header;
mod lines;

pub use assembler::Assembler;
pub use error::ReplayError;
pub use header::RunHeader;
pub use lines::{Line, header_lines, in_pieces};
