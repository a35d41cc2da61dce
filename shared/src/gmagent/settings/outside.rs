//! The agents whose predictions the user brings, and the names that they may have.

use serde::{Deserialize, Serialize};

use super::agents::{Agent, GnnKind};
use crate::dataset::plain_label;

const MAX_NAME_CHARS: usize = 32;
/// An agent's name is a column of predictions.csv, a key of the scores, and a colouring. These have other uses there.
#[rustfmt::skip]
const TAKEN_NAMES: &[&str] = &[
    "id", "prediction", "confidence", "decided_by", "split", "gnn_vote", "label_source", "model_prediction",
    "runner_up", "runner_up_probability", "text", "final", "single_llm", "outcome", "label", "type",
];
/// The start of a class's column in predictions.csv.
const CLASS_COLUMN_PREFIX: &str = "p_";

/// A model outside Graphmoot, whose stored predictions vote with the GNNs'.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct OutsideAgent {
    pub name: String,
    /// A hash of its predictions, under which they are stored.
    pub opinions_id: String,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AgentNameError {
    #[error(
        "a name starts with a letter, and has at most {MAX_NAME_CHARS} letters, digits, hyphens, underscores and dots"
    )]
    Malformed,
    #[error("{0:?} is a built-in agent, so choose another name")]
    BuiltIn(String),
    #[error("{0:?} has another use in the results, so choose another name")]
    Taken(String),
}

impl OutsideAgent {
    pub fn check_name(name: &str) -> Result<(), AgentNameError> {
        let is_allowed = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
        let is_short = name.chars().count() <= MAX_NAME_CHARS;
        if !(name.starts_with(char::is_alphabetic) && name.chars().all(is_allowed) && is_short) {
            return Err(AgentNameError::Malformed);
        }
        if name.parse::<Agent>().is_ok() {
            return Err(AgentNameError::BuiltIn(name.to_owned()));
        }
        let is_taken = TAKEN_NAMES.iter().any(|taken| plain_label(taken) == plain_label(name));
        if is_taken || name.to_lowercase().starts_with(CLASS_COLUMN_PREFIX) {
            return Err(AgentNameError::Taken(name.to_owned()));
        }
        Ok(())
    }

    pub fn agent(&self) -> AnyAgent {
        AnyAgent::Outside { outside: self.name.clone() }
    }
}

/// Whose predictions some are: a GNN's, or those of the [`OutsideAgent`] with this name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum AnyAgent {
    Gnn(Agent),
    Outside { outside: String },
}

impl AnyAgent {
    /// `None` for an outside agent, which has no network and no weights.
    pub fn gnn(&self) -> Option<Agent> {
        match self {
            Self::Gnn(agent) => Some(*agent),
            Self::Outside { .. } => None,
        }
    }

    pub fn is_outside(&self) -> bool {
        self.gnn().is_none()
    }

    pub fn title(&self) -> String {
        self.gnn().map_or_else(|| self.to_string(), Agent::title)
    }

    /// Its share of the vote before any label is seen. An outside agent starts as an ordinary GNN does.
    pub fn usual_weight(&self) -> f64 {
        self.gnn().map_or(GnnKind::Gcn, |agent| agent.kind).usual_weight()
    }

    /// How it comes to its answers, as the experts are told.
    pub fn role(&self) -> &'static str {
        self.gnn().map_or("is a separate model that the user brought", |agent| agent.kind.role())
    }
}

impl From<Agent> for AnyAgent {
    fn from(agent: Agent) -> Self {
        Self::Gnn(agent)
    }
}

impl PartialEq<Agent> for AnyAgent {
    fn eq(&self, other: &Agent) -> bool {
        self.gnn() == Some(*other)
    }
}

impl std::fmt::Display for AnyAgent {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Gnn(agent) => agent.fmt(formatter),
            Self::Outside { outside } => outside.fmt(formatter),
        }
    }
}
