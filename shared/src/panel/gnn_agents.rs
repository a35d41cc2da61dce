//! What the trained GNNs say, where they conflict, and their own vote.

use serde::{Deserialize, Serialize};

use crate::dataset::Split;
use crate::graph::NodeId;
use crate::wording::named_enum;

named_enum! {
    GnnKind {
        Gcn = "gcn",
        Gat = "gat",
    }
}

impl GnnKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Gcn => "GCN",
            Self::Gat => "GAT",
        }
    }

    /// How it forms a node's representation, as the experts are told.
    pub fn role(self) -> &'static str {
        match self {
            Self::Gcn => "averages each node's features with its neighbours'",
            Self::Gat => "weighs each node's neighbours by learned attention",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct TrainedAgent {
    pub kind: GnnKind,
    /// By node, then by class.
    pub probabilities: Vec<Vec<f32>>,
    pub best_epoch: usize,
    pub device: String,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GnnOpinion {
    pub kind: GnnKind,
    pub class: usize,
    pub probability: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GnnOutputs {
    pub agents: Vec<TrainedAgent>,
}

/// The first of the highest values, and its position.
fn best(values: impl Iterator<Item = f64>) -> (usize, f64) {
    values.enumerate().fold((0, f64::MIN), |best, next| if next.1 > best.1 { next } else { best })
}

impl GnnOutputs {
    fn rows(&self, node: NodeId) -> impl Iterator<Item = (GnnKind, &Vec<f32>)> {
        self.agents.iter().filter_map(move |agent| Some((agent.kind, agent.probabilities.get(node.index())?)))
    }

    pub fn opinions(&self, node: NodeId) -> Vec<GnnOpinion> {
        let opinion = |(kind, row): (GnnKind, &Vec<f32>)| {
            let (class, probability) = best(row.iter().copied().map(f64::from));
            GnnOpinion { kind, class, probability }
        };
        self.rows(node).map(opinion).collect()
    }

    pub fn mean_probabilities(&self, node: NodeId) -> Vec<f64> {
        let mut mean = Vec::new();
        for (_, row) in self.rows(node) {
            mean.resize(row.len(), 0.0);
            mean.iter_mut().zip(row).for_each(|(mean, &value)| *mean += f64::from(value) / self.agents.len() as f64);
        }
        mean
    }

    /// The class with the highest mean probability, and that probability.
    pub fn vote(&self, node: NodeId) -> (usize, f64) {
        best(self.mean_probabilities(node).into_iter())
    }

    pub fn disagree_on(&self, node: NodeId) -> bool {
        self.opinions(node).windows(2).any(|pair| pair[0].class != pair[1].class)
    }

    /// The conflicts among the nodes to be predicted, the closest votes first, since a run may be stopped early.
    pub fn conflicts(&self, splits: &[Split]) -> Vec<NodeId> {
        let margin = |node: NodeId| {
            let mut mean = self.mean_probabilities(node);
            mean.sort_by(|a, b| b.total_cmp(a));
            mean.first().unwrap_or(&0.0) - mean.get(1).unwrap_or(&0.0)
        };
        let to_predict =
            (0..).map(NodeId).zip(splits).filter(|(_, split)| matches!(split, Split::Test | Split::Unlabelled));
        let mut conflicts: Vec<(f64, NodeId)> =
            to_predict.filter(|(node, _)| self.disagree_on(*node)).map(|(node, _)| (margin(node), node)).collect();
        conflicts.sort_by(|a, b| a.0.total_cmp(&b.0));
        conflicts.into_iter().map(|(_, node)| node).collect()
    }
}
