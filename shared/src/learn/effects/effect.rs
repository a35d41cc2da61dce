//! One property of a graph, before and after an edit.

use crate::learn::editing::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Components,
    StrongComponents,
    ShortestPath,
    Cycles,
    Bridges,
    Degrees,
}

impl Property {
    pub fn title(self) -> &'static str {
        match self {
            Self::Components => "Components",
            Self::StrongComponents => "Strong components",
            Self::ShortestPath => "Shortest path",
            Self::Cycles => "Cycles",
            Self::Bridges => "Bridges",
            Self::Degrees => "Degrees",
        }
    }

    /// What the property is, and how to read its [`Marks`].
    pub fn legend(self) -> &'static str {
        match self {
            Self::Components => "Nodes with the same letter hang together, whichever way an edge points.",
            Self::StrongComponents => "Nodes with the same letter can all reach each other.",
            Self::ShortestPath => "The drawing marks one shortest path, if there is one.",
            Self::Cycles => "The drawing marks one cycle, if there is one.",
            Self::Bridges => "The drawing marks each edge whose removal would split a component.",
            Self::Degrees => "A node's degree is its number of edges.",
        }
    }
}

/// What the drawing points out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    pub edges: Vec<[Key; 2]>,
    /// A few characters beside a node.
    pub notes: Vec<(Key, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub property: Property,
    /// In the labels that held before the edit.
    pub before: String,
    pub after: String,
    /// A sentence, if the edit changed the property.
    pub change: Option<String>,
    /// For the graph after the edit.
    pub marks: Marks,
}
