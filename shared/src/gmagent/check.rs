//! The checked vote: how far each expert is to be trusted, as a trial on validation cases shows.

use serde::{Deserialize, Serialize};

use super::calibration::LEAST_PROBABILITY;
use super::{AnalysisState, GnnOutputs, Voice, WhatIf};
use crate::dataset::{Answer, CaseId};
use crate::stats::Share;
use crate::stats::choice::{self, Observation, Outcome};

/// An expert's trust is expected to be within about 2 of nothing.
const RIDGE: f64 = 0.5;
/// The trial's true answers must be 20 times likelier with the experts than without.
const MIN_EVIDENCE: f64 = 3.0;
/// Each case of the trial is judged with a trust that was fitted on the other folds.
const FOLDS: usize = 10;
/// This much of the risk is spread evenly over the other answers. GNNs rule out too much, and any expert, even one who
/// guesses, would seem to help by softening that.
const SPREAD: f64 = 0.25;
/// The confidence at which an expert's answer counts its trust once.
const PLAIN_CONFIDENCE: f64 = 3.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Check {
    /// Otherwise the GNN vote stands on every case.
    pub passed: bool,
    /// By expert: the logarithm of the factor by which its word raises an answer's odds.
    pub trust: Vec<f64>,
    /// The logarithm of how much likelier the experts make the trial's true answers, cross-validated.
    pub evidence: f64,
    /// On the trial's cases.
    pub vote_right: Share,
    pub experts_right: Vec<Share>,
    /// What the checked vote does on those cases, likewise cross-validated.
    pub fixed: usize,
    pub broken: usize,
}

impl Check {
    pub fn sentence(&self) -> &'static str {
        if self.passed {
            "The panel passed its check, so each expert counts as far as the trial showed it can be trusted."
        } else {
            "The panel failed its check, so the GNN vote stands. A few cases are still debated, to be read."
        }
    }
}

/// One answer's part in the checked vote.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Weighed {
    pub answer: Answer,
    /// By the GNNs alone.
    pub prior: f64,
    /// By the experts who chose it.
    pub factor: f64,
    pub probability: f64,
}

impl GnnOutputs {
    /// The GNN vote and each other answer that was given, with their outcomes and then that of anything else.
    fn contest(&self, case: CaseId, voices: &[Option<Voice>]) -> (Vec<Answer>, Vec<Outcome>) {
        let mean = self.mean_probabilities(case);
        let mut answers = vec![self.target.answer(&mean)];
        for voice in voices.iter().flatten() {
            if !answers.contains(&voice.answer) {
                answers.push(voice.answer.clone());
            }
        }
        let chance = |answer: &Answer| self.target.probability(answer, &mean);
        let unnamed = 1.0 - answers.iter().map(chance).sum::<f64>();
        let others: Vec<f64> =
            answers[1..].iter().map(chance).chain([unnamed]).map(|share| share.max(LEAST_PROBABILITY)).collect();
        let risk = self.risk(case).clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
        let total = others.iter().sum::<f64>();
        let rivals = (mean.len() - 1).max(answers.len() - 1) as f64;
        let even_share =
            |index: usize| if index + 1 < answers.len() { 1.0 / rivals } else { 1.0 - index as f64 / rivals };
        // Calibration says how sure the vote is, and does not by itself put another answer ahead.
        let priors = [1.0 - risk].into_iter().chain(
            others
                .iter()
                .enumerate()
                .map(|(index, share)| risk * (share / total * (1.0 - SPREAD) + even_share(index) * SPREAD)),
        );
        let outcome = |(index, prior): (usize, f64)| {
            let answer = answers.get(index);
            let word = |voice: &Option<Voice>| match voice {
                Some(voice) if Some(&voice.answer) == answer => f64::from(voice.confidence) / PLAIN_CONFIDENCE,
                _ => 0.0,
            };
            let prior = if answer.is_some() { prior.min(1.0 - risk) } else { prior };
            Outcome { log_prior: prior.ln(), features: voices.iter().map(word).collect() }
        };
        let outcomes = priors.enumerate().map(outcome).collect();
        (answers, outcomes)
    }

    /// The answers with the winner first. A tie goes to the GNN vote.
    pub fn weigh(&self, case: CaseId, voices: &[Option<Voice>], trust: &[f64]) -> Vec<Weighed> {
        let (answers, outcomes) = self.contest(case, voices);
        let [priors, shares] = [&[], trust].map(|weights| choice::probabilities(&outcomes, weights));
        let row = |(index, answer): (usize, Answer)| Weighed {
            answer,
            prior: priors[index],
            factor: outcomes[index].support(trust).exp(),
            probability: shares[index],
        };
        let mut rows: Vec<Weighed> = answers.into_iter().enumerate().map(row).collect();
        rows.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        rows
    }
}

impl AnalysisState {
    /// Fits the trust on the trial's debates that have ended.
    pub fn checked(&self, expert_count: usize) -> Check {
        self.checked_if(&WhatIf::default(), expert_count)
    }

    pub(super) fn checked_if(&self, what_if: &WhatIf, expert_count: usize) -> Check {
        let trial = self.routing.iter().flat_map(|routing| &routing.trial);
        let held: Vec<_> = trial
            .filter_map(|(case, truth)| Some((*case, truth, what_if.voices(self, *case, expert_count)?)))
            .collect();
        let observe = |(case, truth, voices): &(CaseId, &Answer, Vec<Option<Voice>>)| {
            let (answers, outcomes) = self.gnns.contest(*case, voices);
            Observation { outcomes, truth: answers.iter().position(|answer| answer == *truth).unwrap_or(answers.len()) }
        };
        let observations: Vec<Observation> = held.iter().map(observe).collect();
        let trust_without = |fold: Option<usize>| {
            let kept = observations.iter().enumerate().filter(|(index, _)| Some(index % FOLDS) != fold);
            choice::fit(&kept.map(|(_, seen)| seen.clone()).collect::<Vec<_>>(), &vec![0.0; expert_count], RIDGE)
        };
        let trust_by_fold: Vec<Vec<f64>> = (0..FOLDS).map(Some).map(trust_without).collect();
        let mut check = Check {
            trust: trust_without(None),
            experts_right: vec![Share::default(); expert_count],
            ..Check::default()
        };
        for (((case, truth, voices), seen), trust) in
            held.into_iter().zip(&observations).zip(trust_by_fold.iter().cycle())
        {
            let was_right = self.gnns.vote(case).answer == *truth;
            let is_right = self.gnns.weigh(case, &voices, trust)[0].answer == *truth;
            check.evidence += seen.log_likelihood(trust) - seen.log_likelihood(&[]);
            check.vote_right.record(was_right);
            check.fixed += usize::from(is_right && !was_right);
            check.broken += usize::from(was_right && !is_right);
            for (share, voice) in check.experts_right.iter_mut().zip(voices) {
                share.record(voice.is_some_and(|voice| voice.answer == *truth));
            }
        }
        Check { passed: check.evidence >= MIN_EVIDENCE && check.fixed > check.broken, ..check }
    }

    /// The trust that the vote uses, once the panel has passed its check.
    pub fn trust(&self) -> Option<&[f64]> {
        self.check.as_ref().filter(|check| check.passed).map(|check| check.trust.as_slice())
    }
}
