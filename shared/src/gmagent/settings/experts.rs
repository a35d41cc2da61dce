//! The roles that LLM experts play, and the evidence that each is shown.

use serde::{Deserialize, Serialize};

use super::preset::Preset;
use crate::dataset::Task;

/// What an expert is shown of a case, beside the text of its node or pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Focus {
    Everything,
    /// Only that text.
    Text,
    Neighbours,
    Walks,
    Centrality,
    /// Only that text. The expert reasons from who the node is meant for.
    Audience,
}

struct Role {
    name: &'static str,
    focus: Focus,
    for_nodes: &'static str,
    for_links: &'static str,
}

const TEXT: Role = Role {
    name: "Text Expert",
    focus: Focus::Text,
    for_nodes: "Say what the target is for.",
    for_links: "You judge a pair by their own texts, and how the things that they name are related.",
};

const ONE_HOP: Role = Role {
    name: "One-hop Expert",
    focus: Focus::Neighbours,
    for_nodes: "Say what topic the target's neighbours share.",
    for_links: "You judge a pair by their one-hop neighbours, above all those that they share.",
};

const RANDOM_WALK: Role = Role {
    name: "Random-walk Expert",
    focus: Focus::Walks,
    for_nodes: "Say what topic the walks from the target pass through.",
    for_links: "You judge a pair by the random walks from each, and whether they pass the same nodes or topics.",
};

const CENTRALITY: Role = Role {
    name: "Centrality Expert",
    focus: Focus::Centrality,
    for_nodes: "You judge a node by its degree, closeness and betweenness: is it a hub, a bridge or a leaf?",
    for_links: "You judge a pair by their degree, closeness and betweenness: hubs link far more often than leaves.",
};

const AUDIENCE: Role = Role {
    name: "Audience Expert",
    focus: Focus::Audience,
    for_nodes: "Say who the target is meant for, and what they want from it.",
    for_links: "You judge a pair by whether they are meant for the same people.",
};

const CONTRAST: Role = Role {
    name: "Contrast Expert",
    focus: Focus::Everything,
    for_nodes: "You judge a node by setting the two likeliest categories against each other.",
    for_links: "You judge a pair by setting the case for a link against the case against one.",
};

const COMMUNITY: Role = Role {
    name: "Community Expert",
    focus: Focus::Everything,
    for_nodes: "You judge a node by the group that it sits in: what its neighbours and walks have in common.",
    for_links: "You judge a pair by whether their surroundings form one group or two.",
};

const KEYWORD: Role = Role {
    name: "Keyword Expert",
    focus: Focus::Neighbours,
    for_nodes: "You judge a node by the rare, telling terms in its text and its neighbours'.",
    for_links: "You judge a pair by the rare, telling terms that their texts and their neighbours' share.",
};

const SCEPTICAL: Role = Role {
    name: "Sceptical Expert",
    focus: Focus::Everything,
    for_nodes: "You judge a node by testing the obvious answer against the evidence that does not fit it.",
    for_links: "You judge a pair by testing the obvious answer against the evidence that does not fit it.",
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Expert {
    pub name: String,
    /// Follows "You are the …." in its prompts.
    pub role: String,
    #[serde(default = "everything")]
    pub focus: Focus,
}

fn everything() -> Focus {
    Focus::Everything
}

impl Expert {
    pub const MAX_BUILT_IN: usize = 8;

    /// In the paper every expert is shown everything.
    pub fn built_in(preset: Preset, task: Task, count: usize) -> Vec<Self> {
        let roles: [Role; Self::MAX_BUILT_IN] = match (preset, task) {
            (Preset::Paper, _) => [ONE_HOP, RANDOM_WALK, CENTRALITY, TEXT, COMMUNITY, KEYWORD, CONTRAST, SCEPTICAL],
            (_, Task::Link) => [TEXT, ONE_HOP, RANDOM_WALK, CENTRALITY, COMMUNITY, KEYWORD, CONTRAST, SCEPTICAL],
            // A node's centrality says little of its category.
            (_, Task::Node) => [TEXT, ONE_HOP, RANDOM_WALK, AUDIENCE, COMMUNITY, KEYWORD, SCEPTICAL, CONTRAST],
        };
        let expert = |role: Role| Self {
            name: role.name.to_owned(),
            role: if task == Task::Link { role.for_links } else { role.for_nodes }.to_owned(),
            focus: if preset == Preset::Paper { Focus::Everything } else { role.focus },
        };
        roles.into_iter().take(count).map(expert).collect()
    }

    pub(crate) fn introduction(&self) -> String {
        format!("You are the {}. {}", self.name, self.role)
    }

    /// The one expert of the single-LLM baseline.
    pub fn generalist() -> Self {
        Self { name: "Single LLM".to_owned(), role: "You weigh all of the evidence.".to_owned(), focus: everything() }
    }
}
