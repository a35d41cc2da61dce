//! How well a run knows its own mistakes: the errors that a budget reaches, and the reliability of its confidence.

use serde::{Deserialize, Serialize};

use super::agenda::USUAL_BUDGET_PERCENT;
use super::calibration::riskiest_first;
use super::{AnalysisState, Report};
use crate::chart::{Curve, Plot, Stroke};
use crate::dataset::{AnswerKey, CaseId};
use crate::stats::Share;
use crate::wording::percent;

const BINS: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Diagnostics {
    /// The share of the GNN vote's errors among the riskiest 0%, 1%, … 100% of the test cases. Empty without errors.
    pub errors_reached: Vec<f64>,
    /// The test cases in up to ten groups of equal size, by their confidence.
    pub reliability: Vec<Bin>,
    /// The mean gap between a group's confidence and its share of right answers.
    pub calibration_error: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Bin {
    pub confidence: f64,
    pub right: Share,
}

impl AnalysisState {
    pub(super) fn diagnostics(&self, key: &AnswerKey) -> Diagnostics {
        let ranked = riskiest_first(key.answers.keys().copied(), |case| self.gnns.risk(case));
        let is_error = |case: &CaseId| self.gnns.vote(*case).answer != key.answers[case];
        let error_ranks: Vec<usize> = (0..ranked.len()).filter(|&rank| is_error(&ranked[rank])).collect();
        let reached = |budget: usize| {
            error_ranks.partition_point(|&rank| rank < budget * ranked.len() / 100) as f64 / error_ranks.len() as f64
        };
        let judged = key.answers.iter().map(|(&case, truth)| (self.prediction(case).opinion, truth));
        let mut judged: Vec<(f64, bool)> =
            judged.map(|(opinion, truth)| (opinion.confidence, opinion.answer == *truth)).collect();
        judged.sort_by(|a, b| a.0.total_cmp(&b.0));
        let bin = |cases: &[(f64, bool)]| Bin {
            confidence: cases.iter().map(|(confidence, _)| confidence).sum::<f64>() / cases.len() as f64,
            right: Share {
                hits: cases.iter().filter(|(_, is_right)| *is_right).count() as u64,
                trials: cases.len() as u64,
            },
        };
        let reliability: Vec<Bin> = judged.chunks(judged.len().div_ceil(BINS).max(1)).map(bin).collect();
        let gap = |bin: &Bin| (bin.confidence * bin.right.trials as f64 - bin.right.hits as f64).abs();
        Diagnostics {
            errors_reached: (0..=100).filter(|_| !error_ranks.is_empty()).map(reached).collect(),
            calibration_error: (!judged.is_empty())
                .then(|| reliability.iter().map(gap).sum::<f64>() / judged.len() as f64),
            reliability,
        }
    }
}

fn diagonal(name: &'static str) -> Curve {
    Curve { name, stroke: Stroke::Baseline, points: vec![(0.0, 0.0), (1.0, 1.0)] }
}

impl Report {
    /// The share of the test cases that are conflicts, and of the vote's errors.
    fn reach_of_conflicts(&self) -> Option<(f64, f64)> {
        let conflicts = self.right_where_in_conflict;
        let all: Share = [self.right_where_in_conflict, self.right_where_agreed].into_iter().sum();
        let errors = Share { hits: conflicts.trials - conflicts.hits, trials: all.trials - all.hits };
        Share { hits: conflicts.trials, trials: all.trials }.value().zip(errors.value())
    }

    pub fn budget_sentence(&self) -> Option<String> {
        let reached = self.diagnostics.errors_reached.get(USUAL_BUDGET_PERCENT)?;
        let (cases, errors) = self.reach_of_conflicts()?;
        Some(format!(
            "The riskiest {USUAL_BUDGET_PERCENT}% of the test {}s hold {} of the vote's errors; the {} in conflict hold {}.",
            self.target.case_noun(),
            percent(*reached),
            percent(cases),
            percent(errors)
        ))
    }

    pub fn calibration_sentence(&self) -> Option<String> {
        let gap = 100.0 * self.diagnostics.calibration_error?;
        Some(format!("The confidence is on average {gap:.1} points from the share that is right."))
    }

    pub fn budget_plot(&self) -> Plot {
        let by_risk =
            self.diagnostics.errors_reached.iter().zip(0..).map(|(&share, budget)| (f64::from(budget) / 100.0, share));
        Plot {
            title: "Errors reached against budget".to_owned(),
            axes: [format!("Test {}s debated", self.target.case_noun()), "The GNN vote's errors among them".to_owned()],
            is_of_shares: true,
            curves: vec![
                Curve { name: "Riskiest first", stroke: Stroke::Line, points: by_risk.collect() },
                Curve {
                    name: "All conflicts",
                    stroke: Stroke::Dotted,
                    points: Vec::from_iter(self.reach_of_conflicts()),
                },
                diagonal("At random"),
            ],
        }
    }

    pub fn reliability_plot(&self) -> Plot {
        let points = self.diagnostics.reliability.iter().filter_map(|bin| Some((bin.confidence, bin.right.value()?)));
        Plot {
            title: "Reliability of the confidence".to_owned(),
            axes: [format!("Confidence, in tenths of the test {}s", self.target.case_noun()), "Right".to_owned()],
            is_of_shares: true,
            curves: vec![
                Curve { name: "This run", stroke: Stroke::Dotted, points: points.collect() },
                diagonal("Calibrated"),
            ],
        }
    }
}
