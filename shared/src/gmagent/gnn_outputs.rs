//! What the trained GNNs say, where they conflict, and their own vote.

use serde::{Deserialize, Serialize};

use super::{Agent, Calibration};
use crate::dataset::{Answer, CaseId, Question, Target};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct TrainedAgent {
    pub agent: Agent,
    /// By case, then by class.
    pub probabilities: Vec<Vec<f32>>,
    /// GAT's, in its first layer and as a mean over its heads. For each visible edge: the share of its first node's
    /// attention that goes to the second, and the reverse.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attention: Vec<[f32; 2]>,
    pub record: TrainingRecord,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct TrainingRecord {
    pub best_epoch: usize,
    /// At that epoch: Micro-F1, or for links AUC.
    pub validation_score: Option<f64>,
    /// Whether an earlier run had trained it.
    pub was_reused: bool,
    pub device: String,
    /// Spent in this run.
    pub training_seconds: f64,
    /// For all cases at once.
    pub inference_seconds: f64,
    /// For links, the slope and the intercept that calibrate its logits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scaling: Option<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Opinion {
    pub answer: Answer,
    pub confidence: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GnnOutputs {
    pub target: Target,
    pub agents: Vec<TrainedAgent>,
    /// `None` under the paper's preset.
    pub calibration: Option<Calibration>,
    /// Of the first cases, as far as [`Self::digest_more`] has come.
    pub(super) digests: Vec<Digest>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Digest {
    vote: Opinion,
    is_conflict: bool,
    pub risk: f64,
}

impl GnnOutputs {
    fn opinion(&self, probabilities: &[f64]) -> Opinion {
        let answer = self.target.answer(probabilities);
        Opinion { confidence: self.target.confidence(&answer, probabilities), answer }
    }

    pub fn opinion_of(&self, trained: &TrainedAgent, case: CaseId) -> Opinion {
        let row = trained.probabilities.get(case.index()).into_iter().flatten();
        self.opinion(&row.copied().map(f64::from).collect::<Vec<_>>())
    }

    pub fn opinions(&self, case: CaseId) -> Vec<(Agent, Opinion)> {
        self.agents.iter().map(|trained| (trained.agent, self.opinion_of(trained, case))).collect()
    }

    pub fn mean_probabilities(&self, case: CaseId) -> Vec<f64> {
        let mut mean = Vec::new();
        for row in self.agents.iter().filter_map(|trained| trained.probabilities.get(case.index())) {
            mean.resize(row.len(), 0.0);
            mean.iter_mut().zip(row).for_each(|(mean, &value)| *mean += f64::from(value) / self.agents.len() as f64);
        }
        mean
    }

    /// The answer of the mean probabilities.
    pub fn vote(&self, case: CaseId) -> Opinion {
        self.digests
            .get(case.index())
            .map_or_else(|| self.opinion(&self.mean_probabilities(case)), |digest| digest.vote.clone())
    }

    /// Works out `count` more cases ahead, so that a page can do so a little at a time. Returns whether any are left.
    pub fn digest_more(&mut self, count: usize) -> bool {
        let cases = self.agents.first().map_or(0, |trained| trained.probabilities.len());
        for case in (self.digests.len()..cases).take(count).map(|case| CaseId(case as u32)) {
            self.digests.push(Digest {
                vote: self.vote(case),
                is_conflict: self.disagree_on(case),
                risk: self.risk(case),
            });
        }
        self.digests.len() < cases
    }

    pub fn disagree_on(&self, case: CaseId) -> bool {
        let disagree = || self.opinions(case).windows(2).any(|pair| pair[0].1.answer != pair[1].1.answer);
        self.digests.get(case.index()).map_or_else(disagree, |digest| digest.is_conflict)
    }

    /// How far the vote is from another answer.
    fn margin(&self, case: CaseId) -> f64 {
        let mut mean = self.mean_probabilities(case);
        if self.target == Target::SeveralLabels {
            return mean.iter().map(|share| (2.0 * share - 1.0).abs()).fold(1.0, f64::min);
        }
        mean.sort_by(|a, b| b.total_cmp(a));
        mean.first().unwrap_or(&0.0) - mean.get(1).unwrap_or(&0.0)
    }

    /// The conflicts among the cases to be predicted, the closest votes first, since a run may be stopped early.
    pub fn conflicts(&self, question: &Question) -> Vec<CaseId> {
        let disputed = question.open_cases().filter(|&case| self.disagree_on(case));
        let mut conflicts: Vec<(f64, CaseId)> = disputed.map(|case| (self.margin(case), case)).collect();
        conflicts.sort_by(|a, b| a.0.total_cmp(&b.0));
        conflicts.into_iter().map(|(_, case)| case).collect()
    }
}
