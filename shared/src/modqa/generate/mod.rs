//! The benchmark's items. Each depends on the seed and its own coordinates alone, so any slice is made without the rest.

mod checks;
mod defaults;
mod edit_sequence;
mod examples;
mod family;
mod field_types;
mod graph_key;
mod items;
mod lines;
mod log_sampling;
mod modification;
mod own_files;
mod own_item;
mod problems;
mod prompt_parts;
mod slice;
mod stale_prompt;
mod standard_graph;
mod standard_task;
mod stated_answer;
mod window;

pub use checks::SliceError;
pub use examples::Examples;
pub use family::Family;
pub use items::Item;
pub use modification::Modification;
pub use own_files::{ItemFile, TemplateFile};
pub use own_item::{OwnItem, OwnItemError};
pub use problems::ItemCounts;
pub use prompt_parts::PromptParts;
pub use slice::Slice;
pub use window::{LogWindows, Window};
