//! Which items to make.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::family::{Family, LARGEST_GRAPH};
use super::modification::Modification;
use crate::modqa::encoding::Encoding;
use crate::modqa::graph_spec::GraphSpec;
use crate::modqa::problem_error::{MAX_OPERATIONS, ProblemError};
use crate::modqa::prompt::Prompting;
use crate::modqa::question::QuestionKind;

/// A part of the benchmark. What is left empty takes its value from the paper's experiment on the first family.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Slice {
    pub seed: u64,
    pub families: Vec<Family>,
    /// Graphs of each family, or of each cell of the grid; with the user's own graph, sequences of edits on it.
    pub graphs: Option<u32>,
    /// Larger graphs are passed over, and do not count towards `graphs`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_nodes: Option<u32>,
    /// The user's own graph.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<GraphSpec>,
    pub modifications: Vec<Modification>,
    pub ks: Vec<usize>,
    pub questions: Vec<QuestionKind>,
    pub encodings: Vec<Encoding>,
    pub promptings: Vec<Prompting>,
}

/// Why a slice makes no sense.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SliceError {
    #[error("k is {0}, and the limit is {MAX_OPERATIONS}")]
    TooManyOperations(usize),
    #[error("a limit on nodes applies only to generated graphs, so leave it out for your own graph")]
    LimitOnOwnGraph,
    #[error("the limit is {limit} nodes, and the smallest `{family}` graphs have {}", family.smallest_size())]
    LimitTooLow { limit: u32, family: Family },
    #[error("the family `own` needs a graph")]
    MissingGraph,
    #[error("a graph was given, but the family `own` was not asked for")]
    UnusedGraph,
    #[error("the graph has no nodes")]
    EmptyGraph,
    #[error(transparent)]
    ImpossibleGraph(#[from] ProblemError),
}

/// The values of the paper's experiment on a family.
struct Defaults {
    graphs: u32,
    ks: &'static [usize],
    questions: &'static [QuestionKind],
    encodings: &'static [Encoding],
    promptings: &'static [Prompting],
}

impl Defaults {
    fn of(family: Family) -> Self {
        use QuestionKind::{ConnectedNodes, Cycle, EdgeCount, EdgeExistence, NodeCount, NodeDegree, PrintGraph};
        let main = Self {
            graphs: 250,
            ks: &[1, 2, 3, 4, 5],
            questions: &[NodeCount, EdgeCount, NodeDegree, ConnectedNodes, PrintGraph],
            encodings: &[Encoding::AdjacencyMatrix, Encoding::Incident, Encoding::Coauthorship],
            promptings: Prompting::VARIANTS,
        };
        let matrix_only = Self {
            questions: &[PrintGraph],
            encodings: &[Encoding::AdjacencyMatrix],
            promptings: &[Prompting::ZeroShot],
            ..main
        };
        match family {
            Family::Random => main,
            Family::Own => Self { graphs: 1, ..main },
            Family::Star | Family::Path | Family::Complete | Family::Empty => Self { ks: &[1, 2, 3], ..matrix_only },
            Family::Grid => Self { graphs: 100, ..matrix_only },
            Family::Static => Self {
                graphs: 500,
                ks: &[0],
                questions: &[NodeCount, EdgeCount, NodeDegree, ConnectedNodes, EdgeExistence, Cycle],
                encodings: Encoding::PAPER,
                promptings: &[Prompting::ZeroShot],
            },
        }
    }
}

impl Slice {
    /// The most nodes that a generated graph has.
    pub const LARGEST_GRAPH: u32 = LARGEST_GRAPH;

    pub fn check(&self) -> Result<(), SliceError> {
        if let Some(&k) = self.ks.iter().find(|&&k| k > MAX_OPERATIONS) {
            return Err(SliceError::TooManyOperations(k));
        }
        let families = self.resolved().families;
        if let Some(limit) = self.max_nodes {
            check_max_nodes(limit, &families)?;
        }
        let asks_for_own = families.contains(&Family::Own);
        match &self.graph {
            None if asks_for_own => Err(SliceError::MissingGraph),
            None => Ok(()),
            Some(_) if !asks_for_own => Err(SliceError::UnusedGraph),
            Some(graph) if graph.nodes == 0 => Err(SliceError::EmptyGraph),
            Some(graph) => {
                graph.build()?;
                Ok(())
            }
        }
    }

    /// The same slice with every default filled in, and each list in the benchmark's order without repeats.
    pub fn resolved(&self) -> Self {
        let default_family = if self.graph.is_some() { Family::Own } else { Family::Random };
        let families = chosen(&self.families, &[default_family]);
        let defaults = Defaults::of(families[0]);
        Self {
            seed: self.seed,
            families,
            graphs: self.graphs.or(Some(defaults.graphs)),
            max_nodes: self.max_nodes,
            graph: self.graph.clone(),
            modifications: chosen(&self.modifications, Modification::VARIANTS),
            ks: chosen(&self.ks, defaults.ks),
            questions: chosen(&self.questions, defaults.questions),
            encodings: chosen(&self.encodings, defaults.encodings),
            promptings: chosen(&self.promptings, defaults.promptings),
        }
    }

    /// How many items there are if none has to be skipped.
    pub fn most_items(&self) -> u64 {
        let slice = self.resolved();
        let cells: u64 = slice.families.iter().map(|&family| u64::from(family.cell_count(slice.max_nodes))).sum();
        let per_question: usize =
            slice.sequences().iter().flat_map(|(_, ks)| ks).map(|&k| slice.promptings_for(k).len()).sum();
        let per_graph = (per_question * slice.questions.len() * slice.encodings.len()) as u64;
        per_graph.saturating_mul(cells * u64::from(slice.graphs.unwrap_or(0)))
    }

    /// Each sequence of edits with the lengths wanted of it. A length of 0 belongs to no modification.
    pub(super) fn sequences(&self) -> Vec<(Option<Modification>, Vec<usize>)> {
        let mut sequences = Vec::new();
        if self.ks.contains(&0) {
            sequences.push((None, vec![0]));
        }
        let lengths: Vec<usize> = self.ks.iter().copied().filter(|&k| k > 0).collect();
        if !lengths.is_empty() {
            sequences.extend(self.modifications.iter().map(|&modification| (Some(modification), lengths.clone())));
        }
        sequences
    }

    /// Modify-and-print means nothing where there are no operations.
    pub(super) fn promptings_for(&self, k: usize) -> Vec<Prompting> {
        self.promptings.iter().copied().filter(|&prompting| k > 0 || prompting != Prompting::Map).collect()
    }
}

fn check_max_nodes(limit: u32, families: &[Family]) -> Result<(), SliceError> {
    for &family in families {
        if family == Family::Own {
            return Err(SliceError::LimitOnOwnGraph);
        }
        if limit < family.smallest_size() {
            return Err(SliceError::LimitTooLow { limit, family });
        }
    }
    Ok(())
}

fn chosen<T: Copy + Ord>(given: &[T], default: &[T]) -> Vec<T> {
    let mut values = if given.is_empty() { default } else { given }.to_vec();
    values.sort_unstable();
    values.dedup();
    values
}
