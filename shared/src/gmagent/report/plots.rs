//! An analysis's plots.

use super::analysis::Report;
use crate::chart::{Curve, Plot, Stroke};
use crate::dataset::Target;
use crate::gmagent::settings::Agent;
use crate::gmagent::state::AnalysisState;

impl Report {
    pub fn budget_plot(&self) -> Plot {
        let by_risk =
            self.diagnostics.errors_reached.iter().zip(0..).map(|(&share, budget)| (f64::from(budget) / 100.0, share));
        Plot {
            title: "Errors covered by the debate budget".to_owned(),
            axes: [format!("Test {}s debated", self.target.case_noun()), "GNN vote's errors covered".to_owned()],
            is_of_shares: true,
            curves: vec![
                Curve { name: "Riskiest first", stroke: Stroke::Line, points: by_risk.collect() },
                Curve {
                    name: "All disagreements",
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
            axes: [format!("Confidence (test {}s in ten groups)", self.target.case_noun()), "Accuracy".to_owned()],
            is_of_shares: true,
            curves: vec![
                Curve { name: "This run", stroke: Stroke::Dotted, points: points.collect() },
                diagonal("Calibrated"),
            ],
        }
    }
}

fn diagonal(name: &'static str) -> Curve {
    Curve { name, stroke: Stroke::Baseline, points: vec![(0.0, 0.0), (1.0, 1.0)] }
}

/// An agent's loss and validation score by epoch. `None` for an agent that was not trained in this analysis.
pub fn training_plot(state: &AnalysisState, agent: Agent) -> Option<Plot> {
    let epochs = state.training.get(&agent)?;
    let score = if state.question.target == Target::Link { "Validation AUC" } else { "Validation Micro-F1" };
    let losses = epochs.iter().map(|epoch| (epoch.epoch as f64, epoch.loss)).collect();
    let scores = epochs.iter().filter_map(|epoch| Some((epoch.epoch as f64, epoch.validation_score?))).collect();
    Some(Plot {
        title: agent.title(),
        axes: ["Epoch".to_owned(), String::new()],
        is_of_shares: false,
        curves: vec![
            Curve { name: "Training loss", stroke: Stroke::Line, points: losses },
            Curve { name: score, stroke: Stroke::Dotted, points: scores },
        ],
    })
}
