//! The paper's classes of wrong matrix (its A.8), found by comparing with the true answer.

use serde::{Deserialize, Serialize};

use super::{Trace, WrongCell};
use crate::graph::{Edit, EditKind, Matrix};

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
pub enum ErrorClass {
    DimensionError,
    Unmodified,
    ChangedDimensions,
    MissedEdit,
    NonAdjacent,
    CorrectAndAdjacent,
    AdjacentOnly,
    TooFewAdded,
    TooManyAdded,
    ConnectedAddedNode,
    Miscopy,
    TooManyRemoved,
    TooFewRemoved,
    IncorrectImplementation,
}

impl ErrorClass {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::DimensionError => "The matrix is ragged or not square.",
            Self::Unmodified => "The matrix is the input, unchanged.",
            Self::ChangedDimensions => "The matrix has the wrong number of nodes.",
            Self::MissedEdit => "A cell that an operation names is wrong, and all others are right.",
            Self::NonAdjacent => "A cell is wrong that is not next to any that an operation names.",
            Self::CorrectAndAdjacent => "The edits were made, but a cell next to one of them changed too.",
            Self::AdjacentOnly => "A cell next to the right one changed instead.",
            Self::TooFewAdded => "Too few nodes were added.",
            Self::TooManyAdded => "Too many nodes were added.",
            Self::ConnectedAddedNode => "An added node was given edges.",
            Self::Miscopy => "The nodes were added, but the rest was copied wrongly.",
            Self::TooManyRemoved => "Too many nodes were removed.",
            Self::TooFewRemoved => "Too few nodes were removed.",
            Self::IncorrectImplementation => "The matrix has the right size, but not the right cells.",
        }
    }
}

/// The class of a matrix that is known to be wrong.
pub(super) fn classify(read: &Matrix, wrong_cells: &[WrongCell], operations: &[Edit], trace: &Trace) -> ErrorClass {
    use std::cmp::Ordering::{Equal, Greater, Less};
    if read.iter().any(|row| row.len() != read.len()) {
        return ErrorClass::DimensionError;
    }
    let input_size = trace.start.graph().node_count();
    if read.len() == input_size && *read == trace.start.matrix() {
        return ErrorClass::Unmodified;
    }
    let size = read.len().cmp(&trace.end.graph().node_count());
    let all_are = |kinds: &[EditKind]| operations.iter().all(|edit| kinds.contains(&edit.kind()));
    if size == Equal && all_are(&[EditKind::AddEdge, EditKind::RemoveEdge]) {
        classify_edge_edits(wrong_cells, operations)
    } else if !operations.is_empty() && all_are(&[EditKind::AddNode]) {
        match size {
            Less => ErrorClass::TooFewAdded,
            Greater => ErrorClass::TooManyAdded,
            Equal if wrong_cells.iter().any(|cell| cell.row.max(cell.column) >= input_size) => {
                ErrorClass::ConnectedAddedNode
            }
            Equal => ErrorClass::Miscopy,
        }
    } else {
        match (size, !operations.is_empty() && all_are(&[EditKind::RemoveNode])) {
            (Equal, _) => ErrorClass::IncorrectImplementation,
            (Less, true) => ErrorClass::TooManyRemoved,
            (Greater, true) => ErrorClass::TooFewRemoved,
            (_, false) => ErrorClass::ChangedDimensions,
        }
    }
}

fn classify_edge_edits(wrong_cells: &[WrongCell], operations: &[Edit]) -> ErrorClass {
    let named: std::collections::BTreeSet<(usize, usize)> = (operations.iter())
        .filter_map(|edit| match *edit {
            Edit::AddEdge { u, v } | Edit::RemoveEdge { u, v } => Some((u as usize, v as usize)),
            Edit::AddNode | Edit::RemoveNode { .. } => None,
        })
        .flat_map(|(u, v)| [(u, v), (v, u)])
        .collect();
    let (missed, stray): (Vec<&WrongCell>, Vec<&WrongCell>) =
        wrong_cells.iter().partition(|cell| named.contains(&(cell.row, cell.column)));
    let around = |index: usize| index.saturating_sub(1)..=index + 1;
    let is_beside_named = |cell: &&WrongCell| {
        around(cell.row).any(|row| around(cell.column).any(|column| named.contains(&(row, column))))
    };
    if stray.is_empty() {
        ErrorClass::MissedEdit
    } else if !stray.iter().all(is_beside_named) {
        ErrorClass::NonAdjacent
    } else if missed.is_empty() {
        ErrorClass::CorrectAndAdjacent
    } else {
        ErrorClass::AdjacentOnly
    }
}
