//! The roles that LLM experts play.

use serde::{Deserialize, Serialize};

use crate::dataset::Task;

/// Each name, with its role for nodes and its role for links. The paper's panel is the first four.
const ROLES: [(&str, &str, &str); 8] = [
    (
        "One-hop Expert",
        "You judge a node by its one-hop neighbours: what they are about, and their known categories.",
        "You judge a pair by their one-hop neighbours, above all those that they share.",
    ),
    (
        "Random-walk Expert",
        "You judge a node by the random walks that start from it, and the topics they pass.",
        "You judge a pair by the random walks from each, and whether they pass the same nodes or topics.",
    ),
    (
        "Centrality Expert",
        "You judge a node by its degree, closeness and betweenness: is it a hub, a bridge or a leaf?",
        "You judge a pair by their degree, closeness and betweenness: hubs link far more often than leaves.",
    ),
    (
        "Text Expert",
        "You judge a node by its own text, set against the meaning of each category.",
        "You judge a pair by their own texts, and how the things that they name are related.",
    ),
    (
        "Community Expert",
        "You judge a node by the group that it sits in: what its neighbours and walks have in common.",
        "You judge a pair by whether their surroundings form one group or two.",
    ),
    (
        "Keyword Expert",
        "You judge a node by the rare, telling terms in its text and its neighbours'.",
        "You judge a pair by the rare, telling terms that their texts and their neighbours' share.",
    ),
    (
        "Contrast Expert",
        "You judge a node by naming the two likeliest categories, and finding what tells them apart here.",
        "You judge a pair by setting each node against the other's known neighbours: would it fit among them?",
    ),
    (
        "Sceptical Expert",
        "You judge a node by testing the obvious answer against the evidence that does not fit it.",
        "You judge a pair by testing the obvious answer against the evidence that does not fit it.",
    ),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Expert {
    pub name: String,
    /// Completes "You are the …, a graph analysis expert. ".
    pub role: String,
}

impl Expert {
    pub const MAX_BUILT_IN: usize = ROLES.len();

    pub fn built_in(task: Task, count: usize) -> Vec<Self> {
        let expert = |&(name, for_nodes, for_links): &(&str, &str, &str)| Self {
            name: name.to_owned(),
            role: if task == Task::Link { for_links } else { for_nodes }.to_owned(),
        };
        ROLES.iter().take(count).map(expert).collect()
    }

    /// The one expert of the single-LLM baseline.
    pub fn generalist() -> Self {
        Self { name: "Single LLM".to_owned(), role: "You weigh all of the evidence.".to_owned() }
    }
}
