//! Which items to make.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::draw::{cell_count, smallest_size};
use crate::graph::{Edit, EditKind};
use crate::modqa::problem::MAX_OPERATIONS;
use crate::modqa::{Encoding, GraphSpec, Prompting, QuestionKind};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Modification {
    AddEdge,
    RemoveEdge,
    AddNode,
    RemoveNode,
    Mix,
}

impl Modification {
    /// The narrowest that covers the edits, or `None` if there are none.
    pub fn of(edits: &[Edit]) -> Option<Self> {
        let covers = |modification: &Self| edits.iter().all(|edit| modification.edit_kinds().contains(&edit.kind()));
        Self::VARIANTS.iter().copied().find(covers).filter(|_| !edits.is_empty())
    }

    pub fn edit_kinds(self) -> &'static [EditKind] {
        match self {
            Self::AddEdge => &[EditKind::AddEdge],
            Self::RemoveEdge => &[EditKind::RemoveEdge],
            Self::AddNode => &[EditKind::AddNode],
            Self::RemoveNode => &[EditKind::RemoveNode],
            Self::Mix => EditKind::VARIANTS,
        }
    }
}

/// Where an item's graph comes from. The order is part of every seed's meaning.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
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
}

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

impl Slice {
    /// The most nodes that a generated graph has.
    pub const LARGEST_GRAPH: u32 = 20;

    /// Says why the slice makes no sense, if it does not.
    pub fn check(&self) -> Result<(), String> {
        if let Some(k) = self.ks.iter().find(|&&k| k > MAX_OPERATIONS) {
            return Err(format!("k is {k}, and the limit is {MAX_OPERATIONS}"));
        }
        self.check_max_nodes()?;
        match (&self.graph, self.resolved().families.contains(&Family::Own)) {
            (None, true) => Err("the family `own` needs a graph".to_owned()),
            (Some(_), false) => Err("a graph was given, but the family `own` was not asked for".to_owned()),
            (Some(graph), true) if graph.nodes == 0 => Err("the graph has no nodes".to_owned()),
            (Some(graph), true) => graph.build().map(drop).map_err(|error| error.to_string()),
            (None, false) => Ok(()),
        }
    }

    fn check_max_nodes(&self) -> Result<(), String> {
        let Some(limit) = self.max_nodes else { return Ok(()) };
        for family in self.resolved().families {
            if family == Family::Own {
                return Err("a limit on nodes chooses among generated graphs, so leave it out for your own".to_owned());
            }
            let smallest = smallest_size(Some(family));
            if limit < smallest {
                return Err(format!("the limit is {limit} nodes, and the smallest `{family}` graphs have {smallest}"));
            }
        }
        Ok(())
    }

    /// The same slice with every default filled in, and each list in the benchmark's order without repeats.
    pub fn resolved(&self) -> Self {
        use QuestionKind::{ConnectedNodes, Cycle, EdgeCount, EdgeExistence, NodeCount, NodeDegree, PrintGraph};
        let default_family = if self.graph.is_some() { Family::Own } else { Family::Random };
        let families = chosen(&self.families, &[default_family]);
        let matrix_only = (&[PrintGraph][..], &[Encoding::AdjacencyMatrix][..], &[Prompting::ZeroShot][..]);
        let main = (&QuestionKind::VARIANTS[..5], &Encoding::VARIANTS[..3], Prompting::VARIANTS);
        let (graphs, ks, (questions, encodings, promptings)): (u32, &[usize], _) = match families[0] {
            Family::Random => (250, &[1, 2, 3, 4, 5], main),
            Family::Own => (1, &[1, 2, 3, 4, 5], main),
            Family::Star | Family::Path | Family::Complete | Family::Empty => (250, &[1, 2, 3], matrix_only),
            Family::Grid => (100, &[1, 2, 3, 4, 5], matrix_only),
            Family::Static => {
                let questions = &[NodeCount, EdgeCount, NodeDegree, ConnectedNodes, EdgeExistence, Cycle][..];
                (500, &[0], (questions, Encoding::VARIANTS, matrix_only.2))
            }
        };
        Self {
            seed: self.seed,
            families,
            graphs: self.graphs.or(Some(graphs)),
            max_nodes: self.max_nodes,
            graph: self.graph.clone(),
            modifications: chosen(&self.modifications, Modification::VARIANTS),
            ks: chosen(&self.ks, ks),
            questions: chosen(&self.questions, questions),
            encodings: chosen(&self.encodings, encodings),
            promptings: chosen(&self.promptings, promptings),
        }
    }

    /// How many items there are if none has to be skipped.
    pub fn most_items(&self) -> u64 {
        let slice = self.resolved();
        let cells: u64 = slice.families.iter().map(|&family| u64::from(cell_count(family, slice.max_nodes))).sum();
        let per_question: usize =
            slice.sequences().iter().flat_map(|(_, ks)| ks).map(|&k| slice.promptings_for(k).len()).sum();
        let per_graph = (per_question * slice.questions.len() * slice.encodings.len()) as u64;
        per_graph.saturating_mul(cells * u64::from(slice.graphs.unwrap_or(0)))
    }

    /// Each sequence of edits with the lengths wanted of it. A length of 0 belongs to no modification.
    pub(super) fn sequences(&self) -> Vec<(Option<Modification>, Vec<usize>)> {
        let (unedited, edited): (Vec<usize>, Vec<usize>) = self.ks.iter().partition(|&&k| k == 0);
        let edited = self.modifications.iter().map(|&modification| (Some(modification), edited.clone()));
        [(None, unedited)].into_iter().chain(edited).filter(|(_, ks)| !ks.is_empty()).collect()
    }

    /// Modify-and-print means nothing where there are no operations.
    pub(super) fn promptings_for(&self, k: usize) -> Vec<Prompting> {
        self.promptings.iter().copied().filter(|&prompting| k > 0 || prompting != Prompting::Map).collect()
    }
}

fn chosen<T: Copy + Ord>(given: &[T], default: &[T]) -> Vec<T> {
    let mut values = if given.is_empty() { default } else { given }.to_vec();
    values.sort_unstable();
    values.dedup();
    values
}
