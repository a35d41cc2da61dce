//! The trained agents' answers, the cases on which they conflict, and their vote.

use super::calibration::{Calibration, VoteStrength};
use super::training::TrainedAgent;
use crate::dataset::{Answer, CaseId, Question, Target};
use crate::gmagent::settings::Agent;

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
    /// By case, as far as [`Self::cache_more`] has come.
    cache: Vec<CachedVote>,
}

#[derive(Clone, Debug, PartialEq)]
struct CachedVote {
    vote: Opinion,
    is_conflict: bool,
    risk: f64,
}

impl GnnOutputs {
    fn opinion(&self, probabilities: &[f64]) -> Opinion {
        let answer = self.target.answer(probabilities);
        Opinion { confidence: self.target.confidence(&answer, probabilities), answer }
    }

    pub fn opinion_of(&self, trained: &TrainedAgent, case: CaseId) -> Opinion {
        let row = trained.probabilities.get(case.index()).map_or(&[][..], Vec::as_slice);
        let probabilities: Vec<f64> = row.iter().copied().map(f64::from).collect();
        self.opinion(&probabilities)
    }

    pub fn opinions(&self, case: CaseId) -> Vec<(Agent, Opinion)> {
        self.agents.iter().map(|trained| (trained.agent, self.opinion_of(trained, case))).collect()
    }

    pub fn mean_probabilities(&self, case: CaseId) -> Vec<f64> {
        let mut means = Vec::new();
        for row in self.agents.iter().filter_map(|trained| trained.probabilities.get(case.index())) {
            means.resize(row.len(), 0.0);
            for (mean, &probability) in means.iter_mut().zip(row) {
                *mean += f64::from(probability) / self.agents.len() as f64;
            }
        }
        means
    }

    /// The GNN vote: the answer that the agents' mean probabilities give.
    pub fn vote(&self, case: CaseId) -> Opinion {
        match self.cache.get(case.index()) {
            Some(cached) => cached.vote.clone(),
            None => self.opinion(&self.mean_probabilities(case)),
        }
    }

    pub fn disagree_on(&self, case: CaseId) -> bool {
        if let Some(cached) = self.cache.get(case.index()) {
            return cached.is_conflict;
        }
        self.opinions(case).windows(2).any(|pair| pair[0].1.answer != pair[1].1.answer)
    }

    /// The probability that the vote is wrong. With several labels, one missing or extra label makes it wrong.
    pub fn risk(&self, case: CaseId) -> f64 {
        match self.cache.get(case.index()) {
            Some(cached) => cached.risk,
            None => self.vote_strength(case).risk(self.calibration.as_ref()),
        }
    }

    /// Caches the votes of `count` more cases, so that a page can spread the work. Returns whether cases remain.
    pub fn cache_more(&mut self, count: usize) -> bool {
        let case_count = self.agents.first().map_or(0, |trained| trained.probabilities.len());
        for index in (self.cache.len()..case_count).take(count) {
            let case = CaseId(index as u32);
            let cached =
                CachedVote { vote: self.vote(case), is_conflict: self.disagree_on(case), risk: self.risk(case) };
            self.cache.push(cached);
        }
        self.cache.len() < case_count
    }

    pub(in crate::gmagent) fn clear_cache(&mut self) {
        self.cache.clear();
    }

    /// The cases to be predicted on which the agents disagree. The closest votes come first, since a run may be
    /// stopped early.
    pub fn conflicts(&self, question: &Question) -> Vec<CaseId> {
        let disputed = question.open_cases().filter(|&case| self.disagree_on(case));
        let mut conflicts: Vec<(f64, CaseId)> = disputed.map(|case| (self.margin(case), case)).collect();
        conflicts.sort_by(|a, b| a.0.total_cmp(&b.0));
        conflicts.into_iter().map(|(_, case)| case).collect()
    }

    /// The vote's lead over the runner-up. With several labels, the smallest lead on any label.
    fn margin(&self, case: CaseId) -> f64 {
        let mut mean = self.mean_probabilities(case);
        if self.target == Target::SeveralLabels {
            return mean.iter().map(|share| (2.0 * share - 1.0).abs()).fold(1.0, f64::min);
        }
        mean.sort_by(|a, b| b.total_cmp(a));
        mean.first().unwrap_or(&0.0) - mean.get(1).unwrap_or(&0.0)
    }

    fn vote_strength(&self, case: CaseId) -> VoteStrength {
        let mean = self.mean_probabilities(case);
        let vote = self.target.answer(&mean);
        let runner_up = self.target.runner_up(&mean);
        let dissenters = self.opinions(case).iter().filter(|(_, opinion)| opinion.answer != vote).count();
        VoteStrength {
            probability: self.target.probability(&vote, &mean),
            runner_up_probability: self.target.probability(&runner_up, &mean),
            dissent: dissenters as f64 / self.agents.len().max(1) as f64,
        }
    }

    pub(in crate::gmagent) fn calibrated_on(&self, validation: &[(CaseId, Answer)]) -> Calibration {
        let votes =
            validation.iter().map(|(case, truth)| (self.vote_strength(*case), self.vote(*case).answer == *truth));
        Calibration::fit(votes)
    }

    /// Sorts the cases by their risk under `calibration`, the riskiest first.
    pub(in crate::gmagent) fn ranked(
        &self,
        calibration: &Calibration,
        cases: impl Iterator<Item = CaseId>,
    ) -> Vec<CaseId> {
        riskiest_first(cases, |case| self.vote_strength(case).risk(Some(calibration)))
    }
}

pub fn riskiest_first(cases: impl Iterator<Item = CaseId>, risk: impl Fn(CaseId) -> f64) -> Vec<CaseId> {
    let mut risks: Vec<(f64, CaseId)> = cases.map(|case| (risk(case), case)).collect();
    risks.sort_by(|a, b| b.0.total_cmp(&a.0));
    risks.into_iter().map(|(_, case)| case).collect()
}
