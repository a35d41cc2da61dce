//! How an analysis is run.

use serde::{Deserialize, Serialize};

use super::{GnnKind, VoteRule};
use crate::wording::named_enum;

named_enum! {
    Preset {
        /// The paper's recipe, which also stops a debate once nothing changes or the experts agree.
        Default = "default",
        Paper = "paper",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Expert {
    pub name: String,
    /// Completes "You are the …, a graph analysis expert. ".
    pub role: String,
}

/// A run stores these in full, so that it keeps its meaning if a preset changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Settings {
    pub preset: Preset,
    pub seed: u64,
    pub agents: Vec<GnnKind>,
    pub experts: Vec<Expert>,
    pub max_reflections: usize,
    pub stops_when_settled: bool,
    pub vote_rule: VoteRule,
    pub description_tokens: usize,
    /// The most that a reply may hold, reasoning included.
    pub max_tokens: u32,
    pub max_conflicts: Option<usize>,
}

impl Settings {
    pub fn new(preset: Preset, seed: u64) -> Self {
        let experts = [
            (
                "One-hop Expert",
                "You judge a node by its one-hop neighbours: what they are about, and their known categories.",
            ),
            (
                "Random-walk Expert",
                "You judge a node by the random walks that start from it, and the topics they pass.",
            ),
            (
                "Centrality Expert",
                "You judge a node by its degree, closeness and betweenness: is it a hub, a bridge or a leaf?",
            ),
            ("Text Expert", "You judge a node by its own text, set against the meaning of each category."),
        ];
        Self {
            preset,
            seed,
            agents: vec![GnnKind::Gcn, GnnKind::Gat],
            experts: experts.map(|(name, role)| Expert { name: name.to_owned(), role: role.to_owned() }).to_vec(),
            max_reflections: 3,
            stops_when_settled: preset != Preset::Paper,
            vote_rule: VoteRule::FrequencyTimesConfidence,
            description_tokens: 600,
            max_tokens: 1024,
            max_conflicts: None,
        }
    }
}
