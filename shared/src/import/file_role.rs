//! What one of a graph's files is read as.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum FileRole {
    Nodes,
    Edges,
    /// The pairs whose links are to be predicted.
    Pairs,
    ClassDescriptions,
    /// A whole graph in one file, such as GraphML or an edge list.
    Graph,
    /// One of the files of a benchmark's layout, such as OGB's. Only its name can give a file this role.
    Layout,
}

impl FileRole {
    pub const CHOOSABLE: [Self; 5] = [Self::Nodes, Self::Edges, Self::Pairs, Self::ClassDescriptions, Self::Graph];

    pub fn title(self) -> &'static str {
        match self {
            Self::Nodes => "the nodes",
            Self::Edges => "the edges",
            Self::Pairs => "the pairs to predict",
            Self::ClassDescriptions => "the classes' descriptions",
            Self::Graph => "the whole graph",
            Self::Layout => "part of a benchmark's files",
        }
    }
}

/// What an uploaded file was read as.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct FileUse {
    pub name: String,
    /// Empty if the file is not used.
    pub roles: Vec<FileRole>,
    /// Whether it is a zip or a workbook with several files or sheets.
    pub has_several_parts: bool,
}
