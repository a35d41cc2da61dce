//! The kinds of GNN agent, and the node features that an agent is trained on.

use serde::{Deserialize, Serialize};

use super::preset::Preset;
use crate::names::{Named, UnknownName};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum GnnKind {
    Gcn,
    Gat,
    #[serde(rename = "graphsage")]
    #[strum(serialize = "graphsage")]
    GraphSage,
    #[serde(rename = "revgnn")]
    #[strum(serialize = "revgnn")]
    RevGnn,
    Hgt,
    Hinormer,
    Tape,
    Appnp,
    Mlp,
    Sgc,
    Logreg,
    Lp,
    Sehgnn,
    #[serde(rename = "graphgpt")]
    #[strum(serialize = "graphgpt")]
    GraphGpt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FeatureSource {
    Data,
    #[serde(rename = "tfidf")]
    #[strum(serialize = "tfidf")]
    TfIdf,
    #[serde(rename = "minilm")]
    #[strum(serialize = "minilm")]
    MiniLm,
}

impl GnnKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Gcn => "GCN",
            Self::Gat => "GAT",
            Self::GraphSage => "GraphSAGE",
            Self::RevGnn => "RevGNN",
            Self::Hgt => "HGT",
            Self::Hinormer => "HINormer",
            Self::Tape => "TAPE",
            Self::Appnp => "APPNP",
            Self::Mlp => "MLP",
            Self::Sgc => "SGC",
            Self::Logreg => "Logistic regression",
            Self::Lp => "Label propagation",
            Self::Sehgnn => "SeHGNN",
            Self::GraphGpt => "GraphGPT",
        }
    }

    /// How it forms a node's representation, as the experts are told.
    pub fn role(self) -> &'static str {
        match self {
            Self::Gcn => "averages each node's features with its neighbours'",
            Self::Gat => "weighs each node's neighbours by learned attention",
            Self::GraphSage => "keeps each node's own features apart from the mean of its neighbours'",
            Self::RevGnn => "reaches distant nodes through a deep stack of reversible layers",
            Self::Hgt => "attends to neighbours according to the types of the nodes and of the links",
            Self::Hinormer => "runs a transformer over each node's surroundings, encoded by structure and by type",
            Self::Tape => "learns from a language model's prediction and explanation for each node, beside its text",
            Self::Appnp => "spreads each node's own prediction far through the graph, as PageRank does",
            Self::Mlp => "reads each node alone, and ignores the links",
            Self::Sgc => "smooths the features over the graph, and then classifies each node with one linear layer",
            Self::Logreg => "classifies each node alone with one linear layer, and ignores the links",
            Self::Lp => "spreads the known labels along the links, and ignores the texts",
            Self::Sehgnn => "averages the features and the known labels that it reaches through each type of neighbour",
            Self::GraphGpt => "has a language model read each node's neighbourhood as tokens, beside its first words",
        }
    }

    pub fn is_linear(self) -> bool {
        matches!(self, Self::Sgc | Self::Logreg)
    }

    /// Its relative weight in the vote until labels show otherwise. Agents that see more count for more.
    pub fn usual_weight(self) -> f64 {
        match self {
            Self::Lp => 0.25,
            Self::Mlp | Self::Logreg => 1.0,
            _ => 2.0,
        }
    }
}

/// Written as `gcn`, or with features of its own as `gcn:minilm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Agent {
    pub kind: GnnKind,
    /// `None` uses the analysis's features.
    pub features: Option<FeatureSource>,
}

impl Agent {
    pub const fn plain(kind: GnnKind) -> Self {
        Self { kind, features: None }
    }

    /// The preset's agents, for an analysis whose features are `features`.
    pub fn usual(preset: Preset, has_text: bool, features: FeatureSource) -> Vec<Self> {
        use GnnKind::{Appnp, Gat, Gcn, Mlp};
        let on_embeddings = |kind| Self { kind, features: Some(FeatureSource::MiniLm) };
        match preset {
            Preset::Paper => [Gcn, Gat].map(Self::plain).to_vec(),
            Preset::Default if has_text && features != FeatureSource::MiniLm => {
                [[Gcn, Gat, Mlp].map(Self::plain), [Gat, Appnp, Mlp].map(on_embeddings)].concat()
            }
            Preset::Default => [Gcn, Gat, Appnp, Mlp].map(Self::plain).to_vec(),
        }
    }

    /// The default agents for a graph with few labels. So few cannot train a weight for each word, so the agents also
    /// use sentence embeddings if `embeds_texts`. Without those, deeper networks make up for it by self-training.
    pub fn for_few_labels(embeds_texts: bool) -> Vec<Self> {
        use GnnKind::{Appnp, Gcn, Logreg, Lp, Sgc};
        if !embeds_texts {
            return [Sgc, Appnp, Gcn, Logreg, Lp].map(Self::plain).to_vec();
        }
        let on_embeddings = [Sgc, Logreg].map(|kind| Self { kind, features: Some(FeatureSource::MiniLm) });
        on_embeddings.into_iter().chain([Sgc, Logreg, Lp].map(Self::plain)).collect()
    }

    /// The default agents for links. One more reads sentence embeddings if `embeds_texts`.
    pub fn for_links(embeds_texts: bool) -> Vec<Self> {
        let on_embeddings = embeds_texts.then_some(Self { kind: GnnKind::Gcn, features: Some(FeatureSource::MiniLm) });
        [GnnKind::Gcn, GnnKind::Gat, GnnKind::GraphSage].map(Self::plain).into_iter().chain(on_embeddings).collect()
    }

    pub fn title(self) -> String {
        let features = match self.features {
            None => "",
            Some(FeatureSource::Data) => " on the data's features",
            Some(FeatureSource::TfIdf) => " on TF-IDF",
            Some(FeatureSource::MiniLm) => " on sentence embeddings",
        };
        format!("{}{features}", self.kind.title())
    }
}

impl std::fmt::Display for Agent {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.features {
            Some(features) => write!(formatter, "{}:{features}", self.kind),
            None => write!(formatter, "{}", self.kind),
        }
    }
}

impl std::str::FromStr for Agent {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let text = text.trim().to_lowercase();
        let (kind, features) = match text.split_once(':') {
            Some((kind, features)) => (kind, Some(features)),
            None => (text.as_str(), None),
        };
        let kind = if kind == "sage" { GnnKind::GraphSage } else { GnnKind::from_name(kind)? };
        let features = features.map(FeatureSource::from_name).transpose()?;
        Ok(Self { kind, features })
    }
}

impl From<Agent> for String {
    fn from(agent: Agent) -> Self {
        agent.to_string()
    }
}

impl TryFrom<String> for Agent {
    type Error = UnknownName;

    fn try_from(text: String) -> Result<Self, UnknownName> {
        text.parse()
    }
}

#[cfg(feature = "schema")]
impl utoipa::PartialSchema for Agent {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::schema::Schema> {
        String::schema()
    }
}

#[cfg(feature = "schema")]
impl utoipa::ToSchema for Agent {}
