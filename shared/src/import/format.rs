//! The names of the formats that are read.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Format {
    Tables,
    EdgeList,
    Triples,
    AdjacencyList,
    Matrix,
    EdgeIndex,
    Sif,
    Gdf,
    Neo4j,
    #[serde(rename = "graphml")]
    #[strum(serialize = "graphml")]
    GraphMl,
    Gexf,
    Gml,
    Dot,
    Pajek,
    MatrixMarket,
    #[serde(rename = "node_link_json")]
    #[strum(serialize = "node_link_json")]
    NodeLink,
    Linqs,
    Ogb,
    Hgb,
    Hne,
}

impl Format {
    /// Whether it is a benchmark's, in which each file and column has a fixed meaning.
    pub fn is_layout(self) -> bool {
        matches!(self, Self::Linqs | Self::Ogb | Self::Hgb | Self::Hne)
    }
}
