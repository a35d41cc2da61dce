//! The widths and depths among which validation chooses for HGT and HINormer.

use serde::{Deserialize, Serialize};

use crate::dataset::{Supervision, Target};
use crate::gmagent::settings::GnnKind;

/// On fewer validation nodes, the choice would be chance.
const MIN_VALIDATION_NODES: usize = 100;
/// All sizes together take about five times as long as the usual one, which on a larger graph is many minutes.
const MAX_NODES: usize = 30_000;
const MAX_EDGES: usize = 150_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct NetworkSize {
    /// Hidden units.
    pub width: u16,
    /// Layers of attention.
    pub depth: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct TriedSize {
    pub size: NetworkSize,
    /// The highest wins. It is the validation nodes' Micro-F1 or, with several labels, the geometric mean of the
    /// probabilities that the calibrated network gives to the truth about each label.
    pub criterion: f64,
}

impl NetworkSize {
    pub const USUAL: Self = Self { width: 64, depth: 2 };
    /// The first wins a tie.
    pub const CANDIDATES: [Self; 4] =
        [Self::USUAL, Self { width: 64, depth: 1 }, Self { width: 128, depth: 1 }, Self { width: 128, depth: 2 }];

    pub fn varies_for(kind: GnnKind) -> bool {
        matches!(kind, GnnKind::Hgt | GnnKind::Hinormer)
    }

    /// Whether the candidates are tried on this graph. Otherwise every network has the usual size.
    pub fn is_chosen_on(node_count: usize, supervision: &Supervision) -> bool {
        let can_choose = supervision.folds.is_empty() && supervision.validation.len() >= MIN_VALIDATION_NODES;
        let is_small = node_count <= MAX_NODES && supervision.edges.len() <= MAX_EDGES;
        supervision.question.target != Target::Link && can_choose && is_small
    }
}
