//! The ways to write a graph as text: the adjacency matrix, the nine of Fatemi et al. (2023), and the adjacency list.

use serde::{Deserialize, Serialize};

use super::labels::{FIRST_NAMES, GAME_OF_THRONES, Labels, POLITICIANS, SOUTH_PARK};
use crate::graph::{NodeNumber, Numbering};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Encoding {
    AdjacencyMatrix,
    Incident,
    Coauthorship,
    /// Despite its name in the paper, a list of edges: `(0, 1) (0, 2)`.
    AdjacencyList,
    Friendship,
    Expert,
    SocialNetwork,
    Politician,
    Got,
    SouthPark,
    /// The textbook adjacency list: `0: 1 2`.
    NeighbourLists,
}

impl Encoding {
    /// The encodings of the GraphModQA paper. Seeds and defaults use this list, so it never changes.
    pub const PAPER: &'static [Self] = &[
        Self::AdjacencyMatrix,
        Self::Incident,
        Self::Coauthorship,
        Self::AdjacencyList,
        Self::Friendship,
        Self::Expert,
        Self::SocialNetwork,
        Self::Politician,
        Self::Got,
        Self::SouthPark,
    ];

    /// What the pages call it.
    pub fn title(self) -> &'static str {
        match self {
            Self::AdjacencyMatrix => "Adjacency matrix",
            Self::Incident => "Incident list",
            Self::Coauthorship => "Coauthorship",
            Self::AdjacencyList => "Edge list",
            Self::Friendship => "Friendship",
            Self::Expert => "Expert",
            Self::SocialNetwork => "Social network",
            Self::Politician => "Politicians",
            Self::Got => "Game of Thrones",
            Self::SouthPark => "South Park",
            Self::NeighbourLists => "Adjacency list",
        }
    }

    pub fn numbering(self) -> Numbering {
        if self == Self::AdjacencyMatrix { Numbering::Contiguous } else { Numbering::Stable }
    }

    /// What nodes are called where a problem gives no names of its own.
    pub(super) fn labels(self) -> Labels<'static> {
        match self {
            Self::AdjacencyMatrix | Self::AdjacencyList | Self::Incident | Self::NeighbourLists => Labels::Numbers,
            Self::Expert => Labels::Letters,
            Self::Coauthorship | Self::Friendship | Self::SocialNetwork => Labels::Cycle(FIRST_NAMES),
            Self::Politician => Labels::Cycle(POLITICIANS),
            Self::Got => Labels::Cycle(GAME_OF_THRONES),
            Self::SouthPark => Labels::Cycle(SOUTH_PARK),
        }
    }

    pub fn has_names(self) -> bool {
        !self.labels().are_numbers()
    }

    /// A node's number, or its name in the encoding's own list.
    pub fn label(self, number: NodeNumber) -> String {
        self.labels().bare(number).to_string()
    }

    /// Whether these are what the encoding itself calls nodes 0, 1, 2 and so on.
    pub(crate) fn has_labels(self, labels: &[String]) -> bool {
        (0..).zip(labels).all(|(number, label)| *label == self.label(number))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use strum::VariantArray;

    use super::*;

    #[test]
    fn names_are_unique_and_never_run_out() {
        for &encoding in Encoding::VARIANTS {
            let names = encoding.labels().all(0..3000);
            assert_eq!(names.iter().collect::<BTreeSet<_>>().len(), 3000, "{encoding}");
        }
        assert_eq!(Labels::Letters.all([25, 26, 702]), ["Z", "AA", "AAA"]);
    }
}
