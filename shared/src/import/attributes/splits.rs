//! Finds the data's own split: one column of names such as `train`, or masks such as PyTorch Geometric's `train_mask`.

use super::node_table::NodeTable;
use crate::dataset::Split;
use crate::import::cells::{is_any_of, is_missing_mark};
use crate::import::columns::normalised;
use crate::import::error::AttributeError;
use crate::import::notes::quoted_list;

/// The usual names, the likeliest first.
const SPLIT: &[&str] = &["split", "set", "partition", "subset", "fold"];
const YES: &[&str] = &["true", "t", "yes", "y", "1", "1.0"];
const NO: &[&str] = &["false", "f", "no", "n", "0", "0.0"];

pub enum SplitColumns {
    None,
    Names(usize),
    Masks {
        used: Vec<Mask>,
        /// The masks of further splits, such as `train_mask_1` beside `train_mask_0`.
        unused: Vec<Mask>,
    },
}

/// A column that says of each node whether it is in one part of a split.
pub struct Mask {
    column: usize,
    split: Split,
    /// The digits that end its name.
    number: String,
}

impl SplitColumns {
    /// The `chosen` column, or else those with the usual names. To choose one mask is to choose those that go with it.
    pub fn of(table: &NodeTable, chosen: Option<&str>, label: Option<usize>) -> Result<Self, AttributeError> {
        let holds_splits = |column: usize| {
            let column = &table.columns[column];
            normalised(column.name) == "split" || column.cells().any(|value| parse_split(value).is_some())
        };
        let named = table.choose(chosen, SPLIT, holds_splits)?;
        let others = (0..table.columns.len()).filter(|&column| Some(column) != label);
        let masks: Vec<Mask> = others.filter_map(|column| Mask::of(table, column)).collect();
        // On its own, `is_valid` or `is_dev` may be a fact about the node.
        let is_sure = |mask: &&Mask| mask.split != Split::Validation || table.name(mask.column).contains("mask");
        let first = match chosen {
            None if named.is_none() => masks.iter().find(is_sure),
            _ => masks.iter().find(|mask| Some(mask.column) == named),
        };
        let Some(number) = first.map(|mask| mask.number.clone()) else {
            return Ok(named.map_or(Self::None, Self::Names));
        };
        let (used, unused) = masks.into_iter().partition(|mask| mask.number == number);
        Ok(Self::Masks { used, unused })
    }

    /// The columns that are about the split, and so are not text.
    pub fn columns(&self) -> Vec<usize> {
        match self {
            Self::None => Vec::new(),
            Self::Names(column) => vec![*column],
            Self::Masks { used, unused } => used.iter().chain(unused).map(|mask| mask.column).collect(),
        }
    }

    /// What to report as the split's column: "" for none, and `None` for masks.
    pub fn name(&self, table: &NodeTable) -> Option<String> {
        match self {
            Self::None => Some(String::new()),
            Self::Names(column) => Some(table.name(*column).to_owned()),
            Self::Masks { .. } => None,
        }
    }

    pub fn notes(&self, table: &NodeTable) -> Vec<String> {
        let Self::Masks { used, unused } = self else { return Vec::new() };
        let names = |masks: &[Mask]| quoted_list(masks.iter().map(|mask| table.name(mask.column)));
        let fate = match split_of_unmarked(used) {
            Some(Split::Test) => "is a test node",
            Some(Split::Train) => "is a training node",
            Some(_) => "is only context",
            None => "gets a split at random",
        };
        let mut notes = vec![format!("Read {} as the split. A labelled node that is not marked {fate}.", names(used))];
        if !unused.is_empty() {
            notes.push(format!("Left out {}. To use another split, choose its mask (--split-column).", names(unused)));
        }
        notes
    }

    /// The split of the node at `index`, whose id is `id`.
    pub fn split_of(
        &self,
        table: &NodeTable,
        index: usize,
        id: &str,
        is_labelled: bool,
    ) -> Result<Option<Split>, AttributeError> {
        let cell = |column: usize| table.value(Some(column), index).filter(|value| !is_missing_mark(value));
        match self {
            Self::None => Ok(None),
            Self::Names(column) => {
                let unknown = |split: &str| AttributeError::UnknownSplit { node: id.to_owned(), split: split.into() };
                cell(*column).map(|value| parse_split(value).ok_or_else(|| unknown(value))).transpose()
            }
            Self::Masks { used, .. } => {
                let mut marks = used.iter().filter(|mask| cell(mask.column).is_some_and(|it| is_any_of(it, YES)));
                let Some(first) = marks.next() else { return Ok(split_of_unmarked(used).filter(|_| is_labelled)) };
                let Some(second) = marks.find(|mask| mask.split != first.split) else { return Ok(Some(first.split)) };
                let [first, second] = [first, second].map(|mask| table.name(mask.column).to_owned());
                Err(AttributeError::TwoSplits { node: id.to_owned(), first, second })
            }
        }
    }
}

impl Mask {
    /// `None` unless the column has a name such as `train_mask` or `is_test`, and holds only yes and no.
    fn of(table: &NodeTable, column: usize) -> Option<Self> {
        let name = normalised(table.name(column));
        let words = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = name[words.len()..].to_owned();
        let stem = ["is", "in", "mask"].iter().find_map(|prefix| words.strip_prefix(prefix)).unwrap_or(words);
        let stem = ["mask", "set", "flag"].iter().find_map(|suffix| stem.strip_suffix(suffix)).unwrap_or(stem);
        let split = parse_split(stem).filter(|&split| split != Split::Context)?;
        // `test_1` and `test_2` are more likely results.
        let is_mask_name = number.is_empty() || stem != words;
        let is_flag = |cell: &str| is_any_of(cell, YES) || is_any_of(cell, NO) || is_missing_mark(cell);
        let values = &table.columns[column];
        (is_mask_name && !values.values.is_empty() && values.cells().all(is_flag)).then_some(Self {
            column,
            split,
            number,
        })
    }
}

/// A labelled node that no mask marks is in the part that has no mask.
fn split_of_unmarked(masks: &[Mask]) -> Option<Split> {
    let has = |split| masks.iter().any(|mask| mask.split == split);
    match (has(Split::Train), has(Split::Test)) {
        (true, true) => Some(Split::Context),
        (true, false) => Some(Split::Test),
        (false, true) => Some(Split::Train),
        (false, false) => None,
    }
}

pub fn parse_split(text: &str) -> Option<Split> {
    match text.to_lowercase().as_str() {
        "train" | "training" => Some(Split::Train),
        "val" | "valid" | "validation" | "dev" => Some(Split::Validation),
        "test" | "testing" => Some(Split::Test),
        "context" => Some(Split::Context),
        _ => None,
    }
}
