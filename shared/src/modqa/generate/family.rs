//! The kinds of graph that items are about, and their sizes.

use serde::{Deserialize, Serialize};

use crate::graph::GraphKind;

pub(super) const SMALLEST_GRAPH: u32 = 7;
pub(super) const LARGEST_GRAPH: u32 = 20;
const GRID_SIZES: [u32; 4] = [7, 10, 15, 20];
const GRID_DENSITIES: [f64; 3] = [0.1, 0.5, 0.9];

/// Where an item's graph comes from. The order is part of every seed's meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Family {
    /// The paper's main set of Erdős–Rényi graphs.
    Random,
    Star,
    Path,
    Complete,
    Empty,
    /// Four sizes by three densities.
    Grid,
    /// Questions about a graph with no operations.
    Static,
    /// The user's own graph.
    Own,
    /// Erdős–Rényi graphs in which each direction of an edge is drawn on its own.
    Directed,
    /// Erdős–Rényi graphs with weights from 1 to 9.
    Weighted,
    WeightedDirected,
    /// Windows of the user's log of timestamped edges, with the edits that really followed.
    Temporal,
    TemporalDirected,
}

impl Family {
    /// Of its graphs. The user's own graph has a kind of its own.
    pub fn kind(self) -> GraphKind {
        GraphKind {
            directed: matches!(self, Self::Directed | Self::WeightedDirected | Self::TemporalDirected),
            weighted: matches!(self, Self::Weighted | Self::WeightedDirected),
        }
    }

    pub fn is_temporal(self) -> bool {
        matches!(self, Self::Temporal | Self::TemporalDirected)
    }

    pub(super) fn smallest_size(self) -> u32 {
        if self == Self::Static { 5 } else { SMALLEST_GRAPH }
    }

    /// How many of the family's cells hold graphs that are small enough. The grid has a cell for each size and density,
    /// the smallest first, and any other family is one cell.
    pub(super) fn cell_count(self, max_nodes: Option<u32>) -> u32 {
        let fits = |size: u32| max_nodes.is_none_or(|limit| size <= limit);
        if self == Self::Grid {
            let sizes = GRID_SIZES.into_iter().filter(|&size| fits(size)).count();
            (sizes * GRID_DENSITIES.len()) as u32
        } else if self.is_temporal() || fits(self.smallest_size()) {
            1
        } else {
            0
        }
    }
}

/// The size and the density of a cell of the grid.
pub(super) fn grid_cell(cell: u32) -> (u32, f64) {
    let cell = cell as usize;
    (GRID_SIZES[cell / GRID_DENSITIES.len()], GRID_DENSITIES[cell % GRID_DENSITIES.len()])
}
