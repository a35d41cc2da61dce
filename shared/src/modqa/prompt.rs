//! The ways to prompt a model. The matrix forms follow Figures 33, 35 and 37 of the paper.

use serde::{Deserialize, Serialize};

use super::encoding::Encoding;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Prompting {
    ZeroShot,
    #[serde(rename = "cot_1")]
    #[strum(serialize = "cot_1")]
    Cot1,
    #[serde(rename = "cot_2")]
    #[strum(serialize = "cot_2")]
    Cot2,
    #[serde(rename = "cot_3")]
    #[strum(serialize = "cot_3")]
    Cot3,
    /// Modify-and-print: the model is told to write the graph out after each operation.
    Map,
}

impl Prompting {
    pub(super) fn example_count(self) -> usize {
        match self {
            Self::ZeroShot | Self::Map => 0,
            Self::Cot1 => 1,
            Self::Cot2 => 2,
            Self::Cot3 => 3,
        }
    }

    /// The sentence that follows the question, if there is one.
    pub(super) fn instruction(self, encoding: Encoding) -> &'static str {
        self.ending(encoding).trim_end_matches("A:").trim()
    }

    /// What follows the question.
    pub(super) fn ending(self, encoding: Encoding) -> &'static str {
        match (self, encoding) {
            (Self::Map, Encoding::AdjacencyMatrix) => {
                " For each operation, write out the entire resulting adjacency matrix.\n\nA:"
            }
            (Self::Map, _) => " For each operation, write out the entire resulting graph.\n\nA:",
            _ => "\n\nA:",
        }
    }
}
