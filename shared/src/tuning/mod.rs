//! Instruction tuning: the examples that a model is taught, their files, and how an adapter is trained on them.

mod corpus;
mod example;
mod formats;
mod recipe;

pub use corpus::{TrainingCase, training_cases};
pub use example::Example;
pub use formats::{RecordError, corpus_files};
pub use recipe::{Recipe, RecipeError, TuningState, loss_csv, loss_plot};
