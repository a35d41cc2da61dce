//! How much each agent counts in the GNN vote.

use serde::{Deserialize, Serialize};

use crate::gmagent::gnn::GnnOutputs;
use crate::gmagent::settings::AnyAgent;
use crate::wording::listed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct AgentWeight {
    pub agent: AnyAgent,
    /// Its part of all the weights together, from 0 to 1.
    pub share: f64,
}

impl AgentWeight {
    /// The heaviest first. The list is empty where the vote is the agents' plain mean.
    pub(super) fn of_each(gnns: &GnnOutputs) -> Vec<Self> {
        let Some(weights) = gnns.vote_weights() else { return Vec::new() };
        let total: f64 = weights.agents.iter().sum();
        let agents = gnns.agents.iter().zip(&weights.agents);
        let mut shares: Vec<Self> =
            agents.map(|(trained, weight)| Self { agent: trained.agent.clone(), share: weight / total }).collect();
        shares.sort_by(|a, b| b.share.total_cmp(&a.share));
        shares
    }
}

pub(super) fn weights_sentence(weights: &[AgentWeight]) -> Option<String> {
    let with_share = |weight: &AgentWeight| format!("{} {:.0}%", weight.agent.title(), 100.0 * weight.share);
    let shares: Vec<String> = weights.iter().map(with_share).collect();
    (shares.len() > 1).then(|| format!("The agents' weights in the vote are {}.", listed(&shares)))
}
