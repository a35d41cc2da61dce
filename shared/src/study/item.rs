//! One thing to be labelled: what workers see of it, and what only the lead does.

use serde::{Deserialize, Serialize};

use super::Answers;
use crate::graph::Matrix;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Task,
    /// The other three have answers that the machine knows. Gold items are hidden among the tasks.
    Gold,
    Practice,
    Qualification,
}

#[derive(Clone, Default, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Origin {
    pub run: String,
    /// The run's own id for the item or the case.
    pub id: String,
    pub model: String,
    pub operation: String,
    pub outcome: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = StudyItem))]
pub struct Item {
    pub role: Role,
    pub origin: Origin,
    pub exhibit: Exhibit,
    /// For a task, what the automatic classifier says. For the others, the right answers.
    pub machine: Answers,
    /// For a debate about a node: its labels in the data.
    pub node_labels: Vec<String>,
}

impl Item {
    /// Whether a worker who met both would know one by the other. A debate is the same whatever label it shows.
    pub fn gives_away(&self, other: &Self) -> bool {
        let [own, others] = [&self.exhibit, &other.exhibit];
        own == others || own.is_debate && own.background == others.background
    }
}

/// All that a worker is shown of an item.
#[derive(Clone, Default, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Exhibit {
    pub is_debate: bool,
    /// Each a name and its value.
    pub facts: Vec<[String; 2]>,
    /// What the model was given.
    pub background: String,
    /// The response, or the debate.
    pub text: String,
    /// The part of `text` that the grader read, in UTF-8 bytes.
    pub read: Option<[usize; 2]>,
    pub matrices: Option<Matrices>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Matrices {
    pub before: Vec<Vec<u32>>,
    pub read: Vec<Vec<u32>>,
    pub truth: Vec<Vec<u32>>,
}

impl Matrices {
    /// A larger one cannot be compared by eye.
    const MAX_SIDE: usize = 40;

    pub(super) fn of(before: Matrix, read: Matrix, truth: Matrix) -> Option<Self> {
        let fits = |rows: &Matrix| rows.iter().map(Vec::len).chain([rows.len()]).all(|side| side <= Self::MAX_SIDE);
        (fits(&before) && fits(&read) && fits(&truth)).then_some(Self { before, read, truth })
    }
}

impl Exhibit {
    /// More than a person will read.
    pub const MAX_BYTES: usize = 60_000;

    /// Of the matrix that was read, row by row.
    pub fn cells(&self) -> Vec<[usize; 2]> {
        let rows = self.matrices.iter().flat_map(|matrices| matrices.read.iter().enumerate());
        rows.flat_map(|(row, cells)| (0..cells.len()).map(move |column| [row, column])).collect()
    }

    /// Where each word of the text starts and ends.
    pub fn words(&self) -> Vec<[usize; 2]> {
        let span = |word: &str| {
            let start = word.as_ptr().addr() - self.text.as_ptr().addr();
            [start, start + word.len()]
        };
        self.text.split_whitespace().map(span).collect()
    }

    pub fn is_readable(&self) -> bool {
        self.text.len() + self.background.len() <= Self::MAX_BYTES
    }

    /// Models name themselves now and then. Stars of the same length keep every span true of the original.
    pub(super) fn without_names<'a>(mut self, models: impl IntoIterator<Item = &'a str>) -> Self {
        let is_letter = |letter: char| letter.is_ascii_alphabetic();
        for model in models {
            let name = model.rsplit('/').next().unwrap_or(model);
            let family = name.split(|letter| !is_letter(letter)).next().unwrap_or(name);
            let names = [model, name].into_iter().chain(model.split('/').rev().skip(1)).chain([family]);
            for name in names.filter(|name| name.len() >= 3 && *name != "local") {
                let lower = self.text.to_ascii_lowercase();
                for (start, found) in lower.match_indices(&name.to_ascii_lowercase()) {
                    let end = start + found.len();
                    if !lower[..start].ends_with(is_letter) && !lower[end..].starts_with(is_letter) {
                        self.text.replace_range(start..end, &"*".repeat(found.len()));
                    }
                }
            }
        }
        self
    }
}
