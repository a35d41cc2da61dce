//! Whether a graph's edges have directions and weights.

use serde::{Deserialize, Serialize};

/// The default is the paper's kind: undirected and unweighted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct GraphKind {
    pub directed: bool,
    pub weighted: bool,
}

impl GraphKind {
    pub const PLAIN: Self = Self { directed: false, weighted: false };

    pub fn is_plain(self) -> bool {
        self == Self::PLAIN
    }

    /// The one way in which an edge is listed: as it points, or with its lower end first if it has no direction.
    pub fn edge<T: Ord + Copy>(self, [u, v]: [T; 2]) -> [T; 2] {
        if self.directed || u <= v { [u, v] } else { [v, u] }
    }

    /// What stands between an edge's ends in a sentence, as in "0–1" or "0→1".
    pub fn edge_sign(self) -> &'static str {
        if self.directed { "→" } else { "–" }
    }

    /// Such as "an undirected graph" or "a weighted directed graph".
    pub fn in_words(self) -> &'static str {
        match (self.weighted, self.directed) {
            (false, false) => "an undirected graph",
            (false, true) => "a directed graph",
            (true, false) => "a weighted undirected graph",
            (true, true) => "a weighted directed graph",
        }
    }
}
