//! One exercise of a set: the teacher's words, and where its graph comes from.

use serde::{Deserialize, Serialize};

use super::recipe::Recipe;
use crate::learn::goals::Goal;
use crate::modqa::Problem;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// Each variant has a graph and operations of its own.
    Drawn(Recipe),
    /// The same in every variant.
    Fixed(Problem),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exercise {
    #[serde(flatten)]
    pub source: Source,
    /// Empty if the teacher gave none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// The teacher's question, in plain text. It stands above the generated one, which says what is marked.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// Takes the place of the source's question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<Goal>,
}

impl From<Source> for Exercise {
    fn from(source: Source) -> Self {
        Self { source, title: String::new(), text: String::new(), goal: None }
    }
}

impl Exercise {
    pub const MAX_TEXT_CHARS: usize = 2000;

    /// "Exercise 2", or "Exercise 2: One-way streets".
    pub fn heading(&self, number: usize) -> String {
        match self.title.trim() {
            "" => format!("Exercise {number}"),
            title => format!("Exercise {number}: {title}"),
        }
    }

    /// How many of a set's variants differ in this exercise.
    pub fn distinct_variants(&self, variants: u32) -> u32 {
        match self.source {
            Source::Drawn(_) => variants,
            Source::Fixed(_) => 1,
        }
    }
}
