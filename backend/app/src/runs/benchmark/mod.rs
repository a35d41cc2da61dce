//! A benchmark run: one model's responses to GraphModQA items, asked here or imported.

mod answering;
pub mod importing;
mod item_source;
pub mod recordings;
pub mod report_page;
pub mod restating;
pub mod results;
mod revision;
mod setup;
mod template;
mod template_gaps;
mod template_usage;

pub use answering::execute;
pub use item_source::ItemSource;
pub use setup::{complete, find_or_create, quote, quote_items};
pub use template::{MAX_TEMPLATE_BYTES, Template};
