//! The questions that a study asks of each item, and the answers that they take.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Exhibit;
use crate::wording::clipped;

const MAX_FIELDS: usize = 20;
const MAX_OPTIONS: usize = 200;
const MAX_COMMENT_CHARS: usize = 5000;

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
pub enum FieldKind {
    #[serde(rename = "single_choice")]
    #[strum(serialize = "single_choice")]
    Single,
    #[serde(rename = "multiple_choice")]
    #[strum(serialize = "multiple_choice")]
    Multiple,
    /// Of the matrix that was read from the response.
    #[serde(rename = "matrix_cells")]
    #[strum(serialize = "matrix_cells")]
    Cells,
    /// Of the response or the debate, in whole words.
    #[serde(rename = "text_spans")]
    #[strum(serialize = "text_spans")]
    Spans,
    Comment,
}

impl FieldKind {
    pub fn has_options(self) -> bool {
        matches!(self, Self::Single | Self::Multiple)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub id: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub id: String,
    pub prompt: String,
    pub kind: FieldKind,
    #[serde(default)]
    pub options: Vec<Choice>,
    #[serde(default)]
    pub optional: bool,
}

/// The answer to one field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Choice(String),
    Choices(Vec<String>),
    /// Each a row and a column.
    Cells(Vec<[usize; 2]>),
    /// Each `[start, end)`, in UTF-8 bytes.
    Spans(Vec<[usize; 2]>),
    Text(String),
}

/// By field. One that was left blank is absent.
pub type Answers = BTreeMap<String, Mark>;

impl Field {
    /// How many things can be picked: options, cells or words.
    pub fn pickable(&self, exhibit: &Exhibit) -> usize {
        match self.kind {
            FieldKind::Single | FieldKind::Multiple => self.options.len(),
            FieldKind::Cells => exhibit.cells().len(),
            FieldKind::Spans => exhibit.words().len(),
            FieldKind::Comment => 0,
        }
    }

    /// The positions, among what can be picked, of what the answers pick.
    pub fn picked(&self, answers: &Answers, exhibit: &Exhibit) -> BTreeSet<usize> {
        let position = |id: &String| self.options.iter().position(|option| option.id == *id);
        match answers.get(&self.id) {
            Some(Mark::Choice(id)) => position(id).into_iter().collect(),
            Some(Mark::Choices(ids)) => ids.iter().filter_map(position).collect(),
            Some(Mark::Cells(cells)) => {
                let all = exhibit.cells();
                cells.iter().filter_map(|cell| all.binary_search(cell).ok()).collect()
            }
            Some(Mark::Spans(spans)) => {
                let words = exhibit.words();
                let touched = |&[start, end]: &[usize; 2]| {
                    words.partition_point(|word| word[1] <= start)..words.partition_point(|word| word[0] < end)
                };
                // Each word once, however many spans overlap on it.
                let mut ranges = spans.iter().map(touched).collect::<Vec<_>>();
                let mut reached = 0;
                ranges.sort_by_key(|range| range.start);
                let unseen = |range: std::ops::Range<usize>| {
                    let start = range.start.max(reached);
                    reached = reached.max(range.end);
                    start..range.end
                };
                ranges.into_iter().flat_map(unseen).collect()
            }
            Some(Mark::Text(_)) | None => BTreeSet::new(),
        }
    }

    /// The inverse of [`Self::picked`].
    pub fn mark(&self, picked: &BTreeSet<usize>, exhibit: &Exhibit) -> Option<Mark> {
        let mut ids = picked.iter().filter_map(|&position| Some(self.options.get(position)?.id.clone()));
        let among = |all: Vec<[usize; 2]>| picked.iter().filter_map(move |&at| Some((at, *all.get(at)?)));
        Some(match self.kind {
            _ if picked.is_empty() => return None,
            FieldKind::Comment => return None,
            FieldKind::Single => Mark::Choice(ids.next()?),
            FieldKind::Multiple => Mark::Choices(ids.collect()),
            FieldKind::Cells => Mark::Cells(among(exhibit.cells()).map(|(_, cell)| cell).collect()),
            FieldKind::Spans => {
                let words: Vec<_> = among(exhibit.words()).collect();
                let runs = words.chunk_by(|before, after| before.0 + 1 == after.0);
                Mark::Spans(runs.map(|run| [run[0].1[0], run[run.len() - 1].1[1]]).collect())
            }
        })
    }

    /// The field's answer in its one standard form, if it has one that fits.
    fn checked(&self, answers: &Answers, exhibit: &Exhibit) -> Result<Option<Mark>, String> {
        let fits = |count: usize| self.picked(answers, exhibit).len() == count;
        let is_in_text = |&[start, end]: &[usize; 2]| start < end && end <= exhibit.text.len();
        let is_valid = match (self.kind, answers.get(&self.id)) {
            (_, None) => return Ok(None),
            (FieldKind::Comment, Some(Mark::Text(text))) if text.chars().count() > MAX_COMMENT_CHARS => {
                return Err(format!("a comment may have {MAX_COMMENT_CHARS} characters"));
            }
            (FieldKind::Comment, Some(Mark::Text(text))) => {
                return Ok((!text.trim().is_empty()).then(|| Mark::Text(text.clone())));
            }
            (FieldKind::Single, Some(Mark::Choice(_))) => fits(1),
            (FieldKind::Multiple, Some(Mark::Choices(ids))) => fits(ids.len()),
            (FieldKind::Cells, Some(Mark::Cells(cells))) => fits(cells.len()),
            (FieldKind::Spans, Some(Mark::Spans(spans))) => spans.iter().all(is_in_text),
            _ => false,
        };
        let standard = || self.mark(&self.picked(answers, exhibit), exhibit);
        is_valid.then(standard).ok_or_else(|| format!("the answer to {:?} is not one that it takes", self.id))
    }

    /// Cells are not asked for where the item has no matrix.
    pub fn applies_to(&self, exhibit: &Exhibit) -> bool {
        self.kind == FieldKind::Comment || self.pickable(exhibit) > 0
    }

    /// The answer as it stands in a table: ids, `(row column)` or `(start…end)`, with `|` between several.
    pub fn cell(&self, answers: &Answers) -> String {
        let pairs = |pairs: &[[usize; 2]], sign: char| pairs.iter().map(|[a, b]| format!("({a}{sign}{b})")).collect();
        let parts: Vec<String> = match answers.get(&self.id) {
            None => Vec::new(),
            Some(Mark::Choice(text) | Mark::Text(text)) => vec![text.clone()],
            Some(Mark::Choices(ids)) => ids.clone(),
            Some(Mark::Cells(cells)) => pairs(cells, ' '),
            Some(Mark::Spans(spans)) => pairs(spans, '…'),
        };
        parts.join("|")
    }

    /// The answer as a person would read it.
    pub fn words(&self, answers: &Answers, exhibit: &Exhibit) -> String {
        let quoted =
            |&[start, end]: &[usize; 2]| format!("“{}”", clipped(exhibit.text.get(start..end).unwrap_or(""), 200));
        let parts: Vec<String> = match answers.get(&self.id) {
            Some(Mark::Spans(spans)) => spans.iter().map(quoted).collect(),
            Some(Mark::Choice(_) | Mark::Choices(_)) => {
                self.picked(answers, exhibit).into_iter().map(|at| self.options[at].text.clone()).collect()
            }
            _ => vec![self.cell(answers)],
        };
        parts.join("; ")
    }
}

impl Mark {
    pub fn choice(id: &str) -> Self {
        Self::Choice(id.to_owned())
    }
}

/// A whole label in its standard form, or what is wrong with it.
pub(super) fn checked(fields: &[Field], answers: &Answers, exhibit: &Exhibit) -> Result<Answers, String> {
    if let Some(id) = answers.keys().find(|id| fields.iter().all(|field| field.id != **id)) {
        return Err(format!("there is no question {:?}", clipped(id, 40)));
    }
    let answered = |field: &Field| match field.checked(answers, exhibit) {
        Ok(None) if !field.optional && field.applies_to(exhibit) => {
            Some(Err(format!("this needs an answer: {}", field.prompt)))
        }
        mark => Some(mark.transpose()?.map(|mark| (field.id.clone(), mark))),
    };
    fields.iter().filter_map(answered).collect()
}

/// Those of the machine's answers that an edited scheme still takes.
pub(super) fn fitting(fields: &[Field], answers: &Answers, exhibit: &Exhibit) -> Answers {
    fields.iter().filter_map(|field| Some((field.id.clone(), field.checked(answers, exhibit).ok()??))).collect()
}

pub(super) fn check_fields(fields: &[Field]) -> Result<(), String> {
    if !(1..=MAX_FIELDS).contains(&fields.len()) {
        return Err(format!("a study asks from 1 to {MAX_FIELDS} questions"));
    }
    let mut ids = BTreeSet::new();
    fields.iter().try_for_each(|field| {
        let option_ids: BTreeSet<&str> = field.options.iter().map(|option| option.id.as_str()).collect();
        let is_blank = |option: &Choice| option.id.trim().is_empty() || option.text.trim().is_empty();
        let is_name = !field.id.is_empty() && field.id.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let fault = match field.kind.has_options() {
            _ if !is_name => "needs an id of letters, digits and _".to_owned(),
            _ if !ids.insert(&field.id) => "has the id of another".to_owned(),
            _ if field.prompt.trim().is_empty() => "has no text".to_owned(),
            true if !(2..=MAX_OPTIONS).contains(&field.options.len()) => format!("needs 2 to {MAX_OPTIONS} options"),
            true if field.options.iter().any(is_blank) => "has an option with no id or no text".to_owned(),
            true if option_ids.len() < field.options.len() => "has two options with one id".to_owned(),
            false if !field.options.is_empty() => format!("takes no options, as a {}", field.kind),
            _ => return Ok(()),
        };
        Err(format!("the question {:?} {fault}", field.id))
    })
}
