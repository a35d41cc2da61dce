//! The trial: debates on cases with known answers, which show how far each expert can be trusted.

use super::check::Check;
use super::fold::AnalysisState;
use super::what_if::WhatIf;
use crate::dataset::{Answer, CaseId};
use crate::gmagent::debate::{CheckedVote, ExpertVote, checked_vote};
use crate::gmagent::settings::Settings;
use crate::stats::Share;
use crate::stats::choice::{self, Observation};

/// The precision of the normal prior on each expert's trust, which keeps it within about 2 of zero.
const RIDGE: f64 = 0.5;
/// To pass, the experts must make the trial's true answers e³ (about 20) times likelier.
const MIN_EVIDENCE: f64 = 3.0;
/// The check is cross-validated: each case is judged with the trust that was fitted on the other folds.
const FOLDS: usize = 10;

/// A debate of the trial that has ended.
struct TrialDebate<'a> {
    case: CaseId,
    truth: &'a Answer,
    votes: Vec<Option<ExpertVote>>,
    observation: Observation,
}

impl AnalysisState {
    pub(super) fn planned_trial(&self) -> &[(CaseId, Answer)] {
        self.routing.as_ref().map_or(&[], |routing| &routing.trial)
    }

    /// The validation cases that are debated first. Once the check is made, only those that were debated.
    pub fn trial(&self) -> Vec<CaseId> {
        let cases = self.planned_trial().iter().map(|(case, _)| *case);
        cases.filter(|case| self.check.is_none() || self.debates.contains_key(case)).collect()
    }

    pub fn trial_answer(&self, case: CaseId) -> Option<&Answer> {
        self.planned_trial().iter().find(|(other, _)| *other == case).map(|(_, truth)| truth)
    }

    /// Makes the check, from the trial's debates that have ended.
    pub fn checked(&self, expert_count: usize) -> Check {
        self.make_check(&WhatIf::default(), expert_count)
    }

    /// The check as it would have come out under `what_if`. `None` until the real check is made.
    pub fn check_if(&self, what_if: &WhatIf, settings: &Settings) -> Option<Check> {
        let check = self.check.as_ref()?;
        if self.trial().is_empty() {
            return Some(check.clone());
        }
        Some(self.make_check(what_if, settings.experts.len()))
    }

    fn make_check(&self, what_if: &WhatIf, expert_count: usize) -> Check {
        let debates = self.trial_debates(what_if, expert_count);
        let trust_by_fold: Vec<Vec<f64>> =
            (0..FOLDS).map(|fold| fit_trust(&debates, Some(fold), expert_count)).collect();
        let mut check = Check {
            trust: fit_trust(&debates, None, expert_count),
            experts_right: vec![Share::default(); expert_count],
            ..Check::default()
        };
        for (index, TrialDebate { case, truth, votes, observation }) in debates.into_iter().enumerate() {
            let trust = &trust_by_fold[index % FOLDS];
            check.evidence += observation.log_likelihood(trust) - observation.log_likelihood(&[]);
            let was_right = self.gnns.vote(case).answer == *truth;
            let is_right = checked_vote(&self.gnns, case, &votes, trust)[0].answer == *truth;
            check.vote_right.record(was_right);
            if is_right && !was_right {
                check.fixed += 1;
            } else if was_right && !is_right {
                check.broken += 1;
            }
            for (share, vote) in check.experts_right.iter_mut().zip(votes) {
                share.record(vote.is_some_and(|vote| vote.answer == *truth));
            }
        }
        check.passed = check.evidence >= MIN_EVIDENCE && check.fixed > check.broken;
        check
    }

    fn trial_debates(&self, what_if: &WhatIf, expert_count: usize) -> Vec<TrialDebate<'_>> {
        let mut debates = Vec::new();
        for (case, truth) in self.planned_trial() {
            let Some(votes) = what_if.votes(self, *case, expert_count) else { continue };
            let observation = CheckedVote::new(&self.gnns, *case, &votes).observation(truth);
            debates.push(TrialDebate { case: *case, truth, votes, observation });
        }
        debates
    }
}

/// Fits each expert's trust, which is never negative, on the debates outside `held_out_fold`.
fn fit_trust(debates: &[TrialDebate], held_out_fold: Option<usize>, expert_count: usize) -> Vec<f64> {
    let kept = debates.iter().enumerate().filter(|(index, _)| Some(index % FOLDS) != held_out_fold);
    let observations: Vec<Observation> = kept.map(|(_, debate)| debate.observation.clone()).collect();
    choice::fit(&observations, &vec![0.0; expert_count], RIDGE)
}
