//! An exercise set as Moodle XML, which Moodle's question bank imports and then marks by itself.

mod answer_fields;
mod quiz;

pub use quiz::{MoodleError, moodle_xml};
