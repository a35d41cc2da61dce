//! The paper's five experiments. Each is one benchmark run, and no two share an item.

use graphmoot_core::modqa::generate::{Family, Modification, Slice};
use graphmoot_core::modqa::{Encoding, Prompting, QuestionKind};

pub const SHAPES: [Family; 4] = [Family::Star, Family::Path, Family::Complete, Family::Empty];
/// The paper's modifications but the mix.
pub const SINGLE_MODIFICATIONS: [Modification; 4] =
    [Modification::AddEdge, Modification::RemoveEdge, Modification::AddNode, Modification::RemoveNode];
pub const FURTHER_PROMPTINGS: [Prompting; 4] = [Prompting::Cot1, Prompting::Cot2, Prompting::Cot3, Prompting::Map];

const QUICK_GRAPHS: u32 = 2;
const QUICK_MAX_NODES: u32 = 7;
const QUICK_KS: [usize; 2] = [1, 3];

/// The paper's main results come first, since a cap may stop the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Experiment {
    ZeroShot,
    Prompting,
    Static,
    Shapes,
    Grid,
}

impl Experiment {
    pub fn title(self) -> &'static str {
        match self {
            Self::ZeroShot => "Edits, zero-shot",
            Self::Prompting => "Edits, with examples or MAP",
            Self::Static => "Questions with no edits",
            Self::Shapes => "Shapes of graph",
            Self::Grid => "Sizes and densities",
        }
    }

    /// The paper's items. A family's defaults are the paper's, so this names only what they leave open.
    pub fn slice(self) -> Slice {
        let all = Slice::default();
        match self {
            Self::ZeroShot => Slice { promptings: vec![Prompting::ZeroShot], ..all },
            Self::Prompting => Slice {
                questions: vec![QuestionKind::PrintGraph],
                encodings: vec![Encoding::AdjacencyMatrix],
                promptings: FURTHER_PROMPTINGS.into(),
                ..all
            },
            Self::Static => Slice { families: vec![Family::Static], ..all },
            Self::Shapes => Slice { families: SHAPES.into(), ..all },
            Self::Grid => Slice { families: vec![Family::Grid], modifications: SINGLE_MODIFICATIONS.into(), ..all },
        }
    }

    /// A few of the paper's smallest items, which still reach every table and figure.
    pub fn quick_slice(self) -> Slice {
        let ks = if self == Self::Static { Vec::new() } else { QUICK_KS.into() };
        Slice { graphs: Some(QUICK_GRAPHS), max_nodes: Some(QUICK_MAX_NODES), ks, ..self.slice() }
    }
}
