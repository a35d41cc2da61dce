//! What a slice takes for the filters that it leaves empty.

use strum::VariantArray;

use super::family::{Family, LARGEST_GRAPH};
use super::modification::Modification;
use crate::modqa::encoding::Encoding;
use crate::modqa::prompt::Prompting;
use crate::modqa::question::QuestionKind;

/// The values of the paper's experiment on a family. A family that the paper lacks extends its main experiment.
pub(super) struct Defaults {
    pub graphs: u32,
    pub max_nodes: Option<u32>,
    pub modifications: Vec<Modification>,
    pub ks: &'static [usize],
    pub questions: Vec<QuestionKind>,
    pub encodings: &'static [Encoding],
    pub promptings: &'static [Prompting],
}

impl Defaults {
    pub fn of(family: Family) -> Self {
        use QuestionKind::{ConnectedNodes, Cycle, EdgeCount, EdgeExistence, NodeCount, NodeDegree};
        match family {
            Family::Random => Self::main(),
            Family::Own => Self { graphs: 1, ..Self::main() },
            Family::Star | Family::Path | Family::Complete | Family::Empty => {
                Self { ks: &[1, 2, 3], ..Self::matrix_only() }
            }
            Family::Grid => Self { graphs: 100, ..Self::matrix_only() },
            Family::Static => Self {
                graphs: 500,
                ks: &[0],
                questions: vec![NodeCount, EdgeCount, NodeDegree, ConnectedNodes, EdgeExistence, Cycle],
                encodings: Encoding::PAPER,
                ..Self::matrix_only()
            },
            Family::Directed | Family::Weighted | Family::WeightedDirected => Self::extended_to(family),
            Family::Temporal | Family::TemporalDirected => Self {
                max_nodes: Some(LARGEST_GRAPH),
                modifications: vec![Modification::Mix],
                ..Self::extended_to(family)
            },
        }
    }

    fn main() -> Self {
        use QuestionKind::{ConnectedNodes, EdgeCount, NodeCount, NodeDegree, PrintGraph};
        Self {
            graphs: 250,
            max_nodes: None,
            modifications: Modification::PAPER.to_vec(),
            ks: &[1, 2, 3, 4, 5],
            questions: vec![NodeCount, EdgeCount, NodeDegree, ConnectedNodes, PrintGraph],
            encodings: &[Encoding::AdjacencyMatrix, Encoding::Incident, Encoding::Coauthorship],
            promptings: Prompting::VARIANTS,
        }
    }

    fn matrix_only() -> Self {
        Self {
            questions: vec![QuestionKind::PrintGraph],
            encodings: &[Encoding::AdjacencyMatrix],
            promptings: &[Prompting::ZeroShot],
            ..Self::main()
        }
    }

    /// With every modification that the family's graphs can take, and the questions on their directions and weights.
    fn extended_to(family: Family) -> Self {
        let kind = family.kind();
        let mut defaults = Self::main();
        defaults.modifications = Modification::VARIANTS.to_vec();
        defaults.modifications.retain(|modification| modification.suits(kind));
        if kind.directed {
            defaults.questions.extend([QuestionKind::InDegree, QuestionKind::OutDegree]);
        }
        if kind.weighted {
            defaults.questions.extend([QuestionKind::EdgeWeight, QuestionKind::ShortestPath]);
        }
        defaults
    }
}
