//! The trained agents' answers, the cases on which they conflict, and their vote.

use super::calibration::{Calibration, VoteStrength};
use super::class_shifts::class_shifts;
use super::training::TrainedAgent;
use super::views::views_are_unrelated;
use super::vote_weights::VoteWeights;
use crate::dataset::{Answer, CaseId, Question, Split, Target};
use crate::gmagent::settings::AnyAgent;
use crate::stats::Share;

/// What the vote learns from the open cases, it learns from at most this many.
const MAX_SAMPLED_CASES: usize = 5000;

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
    /// By case, whether it is a training node.
    is_trained_on: Vec<bool>,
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
    /// Before any agent is trained.
    pub fn for_question(question: &Question) -> Self {
        let is_trained_on = question.splits.iter().map(|split| *split == Split::Train).collect();
        Self { target: question.target, is_trained_on, ..Self::default() }
    }

    fn opinion(&self, probabilities: &[f64]) -> Opinion {
        let answer = self.target.answer(probabilities);
        Opinion { confidence: self.target.confidence(&answer, probabilities), answer }
    }

    /// The answer is empty where the agent abstains.
    pub fn opinion_of(&self, trained: &TrainedAgent, case: CaseId) -> Opinion {
        if trained.abstains_on(case) {
            return Opinion { answer: Answer::default(), confidence: 0.0 };
        }
        let row = trained.probabilities.get(case.index()).map_or(&[][..], Vec::as_slice);
        let probabilities: Vec<f64> = row.iter().copied().map(f64::from).collect();
        self.opinion(&probabilities)
    }

    /// Of the agents that do not abstain.
    pub fn opinions(&self, case: CaseId) -> Vec<(&AnyAgent, Opinion)> {
        let answering = self.agents.iter().filter(|trained| !trained.abstains_on(case));
        answering.map(|trained| (&trained.agent, self.opinion_of(trained, case))).collect()
    }

    /// `None` where the vote is the plain mean.
    pub fn vote_weights(&self) -> Option<&VoteWeights> {
        self.calibration.as_ref()?.vote_weights.as_ref()
    }

    /// The vote's probability of each class.
    pub fn vote_probabilities(&self, case: CaseId) -> Vec<f64> {
        self.probabilities_under(self.vote_weights(), case)
    }

    fn probabilities_under(&self, weights: Option<&VoteWeights>, case: CaseId) -> Vec<f64> {
        let Some(weights) = weights else { return self.plain_mean(case) };
        // The shifts lead from the classes' shares among the training nodes to those among the others.
        let is_trained_on = self.is_trained_on.get(case.index()) == Some(&true);
        let shifts: &[f64] = if is_trained_on { &[] } else { &weights.class_shifts };
        weights.pool(&self.agents, self.target, case, shifts)
    }

    fn plain_mean(&self, case: CaseId) -> Vec<f64> {
        let mut means = Vec::new();
        let all_abstain = self.agents.iter().all(|trained| trained.abstains_on(case));
        let answering = self.agents.iter().filter(|trained| all_abstain || !trained.abstains_on(case));
        let count = answering.clone().count();
        for row in answering.filter_map(|trained| trained.probabilities.get(case.index())) {
            means.resize(row.len(), 0.0);
            for (mean, &probability) in means.iter_mut().zip(row) {
                *mean += f64::from(probability) / count as f64;
            }
        }
        means
    }

    /// The GNN vote: the answer that the agents' probabilities give together.
    pub fn vote(&self, case: CaseId) -> Opinion {
        match self.cache.get(case.index()) {
            Some(cached) => cached.vote.clone(),
            None => self.opinion(&self.vote_probabilities(case)),
        }
    }

    pub fn disagree_on(&self, case: CaseId) -> bool {
        if let Some(cached) = self.cache.get(case.index()) {
            return cached.is_conflict;
        }
        self.opinions(case).windows(2).any(|pair| pair[0].1.answer != pair[1].1.answer)
    }

    /// Whether any agent gives this answer. The vote's may be one that none gives.
    pub fn has_agent_for(&self, case: CaseId, answer: &Answer) -> bool {
        self.agents.iter().any(|trained| self.opinion_of(trained, case).answer == *answer)
    }

    /// The probability that the vote is wrong. With several labels, one missing or extra label makes it wrong.
    pub fn risk(&self, case: CaseId) -> f64 {
        match self.cache.get(case.index()) {
            Some(cached) => cached.risk,
            None => self.vote_strength(self.vote_weights(), case).risk(self.calibration.as_ref()),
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
    pub(super) fn margin(&self, case: CaseId) -> f64 {
        let mut combined = self.vote_probabilities(case);
        if self.target == Target::SeveralLabels {
            return combined.iter().map(|share| (2.0 * share - 1.0).abs()).fold(1.0, f64::min);
        }
        combined.sort_by(|a, b| b.total_cmp(a));
        combined.first().unwrap_or(&0.0) - combined.get(1).unwrap_or(&0.0)
    }

    fn vote_strength(&self, weights: Option<&VoteWeights>, case: CaseId) -> VoteStrength {
        let combined = self.probabilities_under(weights, case);
        let vote = self.target.answer(&combined);
        let runner_up = self.target.runner_up(&combined);
        let dissenters = self.opinions(case).iter().filter(|(_, opinion)| opinion.answer != vote).count();
        VoteStrength {
            probability: self.target.probability(&vote, &combined),
            runner_up_probability: self.target.probability(&runner_up, &combined),
            dissent: dissenters as f64 / self.agents.len().max(1) as f64,
        }
    }

    /// Fits the vote's weights, and then its risk.
    pub(in crate::gmagent) fn calibrated_on(
        &self,
        question: &Question,
        validation: &[(CaseId, Answer)],
    ) -> Calibration {
        let weights = self.fit_weights(question, validation);
        let judged = |(case, truth): &(CaseId, Answer)| {
            let vote = self.target.answer(&self.probabilities_under(Some(&weights), *case));
            (self.vote_strength(Some(&weights), *case), vote == *truth)
        };
        let mut calibration = Calibration::fit(validation.iter().map(judged));
        calibration.vote_weights = Some(weights);
        calibration
    }

    fn fit_weights(&self, question: &Question, validation: &[(CaseId, Answer)]) -> VoteWeights {
        if !question.is_cross_validated || self.target != Target::OneLabel {
            return VoteWeights::fit(&self.agents, self.target, validation, false);
        }
        let stride = question.open_cases().count().div_ceil(MAX_SAMPLED_CASES).max(1);
        let sample: Vec<CaseId> = question.open_cases().step_by(stride).collect();
        let are_unrelated = views_are_unrelated(&self.agents, &sample);
        let mut weights = VoteWeights::fit(&self.agents, self.target, validation, are_unrelated);
        if self.beats_chance(&weights, question, validation) {
            let probabilities: Vec<Vec<f64>> =
                sample.iter().map(|&case| self.probabilities_under(Some(&weights), case)).collect();
            weights.class_shifts = class_shifts(validation, &probabilities);
        }
        weights
    }

    /// Otherwise the predicted shares of the classes say nothing of the true ones.
    fn beats_chance(&self, weights: &VoteWeights, question: &Question, validation: &[(CaseId, Answer)]) -> bool {
        let mut right = Share::default();
        for (case, truth) in validation {
            right.record(self.target.answer(&self.probabilities_under(Some(weights), *case)) == *truth);
        }
        right.wilson().is_some_and(|accuracy| accuracy.low > 1.0 / question.classes.len() as f64)
    }

    /// Sorts the cases by their risk under `calibration`, the riskiest first.
    pub(in crate::gmagent) fn ranked(
        &self,
        calibration: &Calibration,
        cases: impl Iterator<Item = CaseId>,
    ) -> Vec<CaseId> {
        let weights = calibration.vote_weights.as_ref();
        riskiest_first(cases, |case| self.vote_strength(weights, case).risk(Some(calibration)))
    }
}

pub fn riskiest_first(cases: impl Iterator<Item = CaseId>, risk: impl Fn(CaseId) -> f64) -> Vec<CaseId> {
    let mut risks: Vec<(f64, CaseId)> = cases.map(|case| (risk(case), case)).collect();
    risks.sort_by(|a, b| b.0.total_cmp(&a.0));
    risks.into_iter().map(|(_, case)| case).collect()
}
