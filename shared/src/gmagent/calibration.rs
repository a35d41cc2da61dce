//! How likely the GNN vote is to be right on a case, as the validation cases show.

use serde::{Deserialize, Serialize};

use super::GnnOutputs;
use crate::dataset::{Answer, CaseId};
use crate::stats::choice::{self, Observation, Outcome};

/// Probabilities are stored to five decimals.
pub(super) const LEAST_PROBABILITY: f64 = 1e-5;
const RIDGE: f64 = 1.0;
/// However few the validation cases, a likelier vote, a wider margin and more agreement each make it no less sure.
const FLOORS: [f64; 4] = [f64::NEG_INFINITY, -0.9, 0.0, 0.0];

/// A logistic regression that corrects the vote's own log-odds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Calibration {
    /// Of a constant, those log-odds, the log-odds against the runner-up, and minus the share of agents who disagree.
    weights: Vec<f64>,
}

impl GnnOutputs {
    /// That the vote is right, and that it is wrong.
    fn outcomes(&self, case: CaseId) -> Vec<Outcome> {
        let mean = self.mean_probabilities(case);
        let vote = self.target.answer(&mean);
        let [first, second] = [&vote, &self.target.runner_up(&mean)]
            .map(|answer| self.target.probability(answer, &mean).clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY));
        let dissenters = self.opinions(case).iter().filter(|(_, opinion)| opinion.answer != vote).count();
        let dissent = dissenters as f64 / self.agents.len().max(1) as f64;
        let features = vec![1.0, (first / (1.0 - first)).ln(), (first / second).ln(), -dissent];
        vec![
            Outcome { log_prior: first.ln(), features },
            Outcome { log_prior: (1.0 - first).ln(), features: vec![0.0; FLOORS.len()] },
        ]
    }

    pub(super) fn calibrated_on(&self, validation: &[(CaseId, Answer)]) -> Calibration {
        let observe = |(case, truth): &(CaseId, Answer)| Observation {
            outcomes: self.outcomes(*case),
            truth: usize::from(self.vote(*case).answer != *truth),
        };
        Calibration { weights: choice::fit(&validation.iter().map(observe).collect::<Vec<_>>(), &FLOORS, RIDGE) }
    }

    fn risk_by(&self, calibration: Option<&Calibration>, case: CaseId) -> f64 {
        choice::probabilities(&self.outcomes(case), calibration.map_or(&[], |calibration| &calibration.weights))[1]
    }

    /// The probability that the vote is wrong. With several labels, that it is not the very set.
    pub fn risk(&self, case: CaseId) -> f64 {
        self.digests
            .get(case.index())
            .map_or_else(|| self.risk_by(self.calibration.as_ref(), case), |digest| digest.risk)
    }

    pub(super) fn ranked(&self, calibration: &Calibration, cases: impl Iterator<Item = CaseId>) -> Vec<CaseId> {
        riskiest_first(cases, |case| self.risk_by(Some(calibration), case))
    }
}

pub(super) fn riskiest_first(cases: impl Iterator<Item = CaseId>, risk: impl Fn(CaseId) -> f64) -> Vec<CaseId> {
    let mut risks: Vec<(f64, CaseId)> = cases.map(|case| (risk(case), case)).collect();
    risks.sort_by(|a, b| b.0.total_cmp(&a.0));
    risks.into_iter().map(|(_, case)| case).collect()
}
