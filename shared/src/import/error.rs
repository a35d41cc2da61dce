//! Why files cannot be read as a graph, or a graph as a data set.

use super::scan::NotANumber;
use crate::dataset::Types;
use crate::wording::{clipped, counted, listed};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {cause}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct ImportError {
    pub file: String,
    pub line: Option<usize>,
    pub cause: String,
}

/// What a reader finds wrong with a text. Its caller adds the file's name, which makes an [`ImportError`].
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Fault {
    line: Option<usize>,
    pub cause: String,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    pub fn on_line(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    pub fn at_offset(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        let line_breaks = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Self::on_line(1 + line_breaks, cause)
    }

    pub fn with_line(self, line: usize) -> Self {
        Self::on_line(line, self.cause)
    }

    /// As a clause, for a sentence that has named the file.
    pub fn in_words(self) -> String {
        let place = self.line.map(|line| format!("on line {line}, ")).unwrap_or_default();
        place + &self.cause
    }

    pub fn in_file(self, name: &str) -> ImportError {
        ImportError { file: name.to_owned(), line: self.line, cause: self.cause }
    }
}

impl From<NotANumber> for Fault {
    fn from(error: NotANumber) -> Self {
        Self::new(error.to_string())
    }
}

/// Why the nodes' attributes do not make a data set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AttributeError {
    #[error("the nodes have no column {name:?}; beside the id they have {}", some_names(columns))]
    NoSuchColumn { name: String, columns: Vec<String> },
    #[error("{column:?} is the id, so it cannot have another use too; choose another column for one of the two")]
    IdHasAnotherUse { column: String },
    #[error("{column:?} is the label, so as text it would give the answer away")]
    LabelUsedAsText { column: String },
    #[error("node {node:?} has the split {split:?}, which is not train, val or test")]
    UnknownSplit { node: String, split: String },
    #[error("node {node:?} is marked in both {first:?} and {second:?}, but it can be in only one part of the split")]
    TwoSplits { node: String, first: String, second: String },
    #[error("there are more than {} node types", Types::MAX)]
    TooManyNodeTypes,
    #[error("the features of node {node:?} cannot be read: {cause}")]
    UnreadableFeatures { node: String, cause: NotANumber },
    #[error("the features of node {node:?} are {}, after nodes with {expected}", counted(*found, "number"))]
    FeatureCount { node: String, found: usize, expected: usize },
    #[error("{:?} has two different descriptions, under two spellings", clipped(label, 60))]
    ConflictingDescriptions { label: String },
    #[error(transparent)]
    ClassList(#[from] ImportError),
}

fn some_names(columns: &[String]) -> String {
    let names: Vec<String> = columns.iter().take(30).map(|name| format!("{:?}", clipped(name, 40))).collect();
    if names.is_empty() { "none".to_owned() } else { listed(&names) }
}
