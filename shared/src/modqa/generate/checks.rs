//! Refuses a slice that makes no sense, or that has a value which would be ignored.

use std::collections::BTreeSet;

use super::family::Family;
use super::modification::Modification;
use super::slice::Slice;
use crate::graph::GraphKind;
use crate::modqa::problem_error::{MAX_NODES, MAX_OPERATIONS, ProblemError};

/// A run's specification holds its windows.
const MAX_WINDOWS: u32 = 10_000;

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
    #[error("`reverse_edge` needs directed graphs, such as those of the family `directed`")]
    NothingToReverse,
    #[error("`set_weight` needs weighted graphs, such as those of the family `weighted`")]
    NoWeightToSet,
    #[error("your own items are asked as they are, so no filter can go with them")]
    FilterOnOwnItems,
    #[error("the family `{0}` needs a file of timestamped edges")]
    MissingLog(Family),
    #[error("timestamped edges were given, but the family `temporal` was not asked for")]
    UnusedLog,
    #[error("the family `{0}` cannot go with another family")]
    LogAmongFamilies(Family),
    #[error("timestamped edges decide their own edits, so no modification can be chosen")]
    ModificationOfLog,
    #[error("a window of timestamped edges can have from 2 to {MAX_NODES} nodes, and not {0}")]
    WindowSize(u32),
    #[error("{0} windows of timestamped edges were asked for, and the limit is {MAX_WINDOWS}")]
    TooManyWindows(u32),
    #[error("the windows must have different starts, and graphs of the family's kind")]
    ImpossibleWindows,
    #[error("{file} has too few changes: no window starts with an edge and has {k} more edits among its nodes")]
    ShortLog { file: String, k: usize },
}

impl Slice {
    pub fn check(&self) -> Result<(), SliceError> {
        if self.own_items.is_some() {
            let filters = Self { own_items: None, template: None, ..self.clone() };
            return if filters == Self::default() { Ok(()) } else { Err(SliceError::FilterOnOwnItems) };
        }
        if let Some(family) = self.temporal_family() {
            self.check_log_filters()?;
            return self.check_windows(family);
        }
        if self.log.is_some() {
            return Err(SliceError::UnusedLog);
        }
        self.check_ks()?;
        let families = self.resolved().families;
        if let Some(limit) = self.max_nodes {
            check_max_nodes(limit, &families)?;
        }
        self.check_own_graph(families.contains(&Family::Own))?;
        self.check_modifications(&families)
    }

    /// The family whose graphs come from timestamped edges, if one is asked for.
    pub fn temporal_family(&self) -> Option<Family> {
        self.families.iter().copied().find(|family| family.is_temporal())
    }

    /// What can be checked of a temporal family's slice before its log has been read.
    pub fn check_log_filters(&self) -> Result<(), SliceError> {
        let family = self.temporal_family().ok_or(SliceError::UnusedLog)?;
        if self.families.iter().any(|&other| other != family) {
            return Err(SliceError::LogAmongFamilies(family));
        }
        if self.modifications.iter().any(|&modification| modification != Modification::Mix) {
            return Err(SliceError::ModificationOfLog);
        }
        if let Some(limit) = self.max_nodes.filter(|limit| !(2..=MAX_NODES).contains(limit)) {
            return Err(SliceError::WindowSize(limit));
        }
        if let Some(count) = self.graphs.filter(|&count| count > MAX_WINDOWS) {
            return Err(SliceError::TooManyWindows(count));
        }
        self.check_own_graph(false)?;
        self.check_ks()
    }

    fn check_ks(&self) -> Result<(), SliceError> {
        match self.ks.iter().find(|&&k| k > MAX_OPERATIONS) {
            Some(&k) => Err(SliceError::TooManyOperations(k)),
            None => Ok(()),
        }
    }

    fn check_own_graph(&self, asks_for_own: bool) -> Result<(), SliceError> {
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

    /// Each modification must suit the graphs of some family.
    fn check_modifications(&self, families: &[Family]) -> Result<(), SliceError> {
        let own_kind = self.graph.as_ref().map(|graph| graph.kind());
        let kinds: Vec<GraphKind> = families.iter().map(|family| family.kind()).chain(own_kind).collect();
        match self.modifications.iter().find(|modification| !kinds.iter().any(|&kind| modification.suits(kind))) {
            Some(Modification::ReverseEdge) => Err(SliceError::NothingToReverse),
            Some(_) => Err(SliceError::NoWeightToSet),
            None => Ok(()),
        }
    }

    fn check_windows(&self, family: Family) -> Result<(), SliceError> {
        let log = self.log.as_ref().ok_or(SliceError::MissingLog(family))?;
        let mut starts = BTreeSet::new();
        for window in &log.windows {
            window.graph.build()?;
            let is_new = starts.insert(window.start);
            if !is_new || window.graph.kind() != family.kind() {
                return Err(SliceError::ImpossibleWindows);
            }
        }
        Ok(())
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
