//! Tells whether the texts and the edges both say something of the classes, with no need for known answers.
//!
//! Label propagation reads only the edges, and some agents read only the node. If both views tell the classes apart,
//! their predictions are correlated. A few labels could not show that, but hundreds of unlabelled nodes do.

use super::training::{MIN_PROBABILITY, TrainedAgent};
use crate::dataset::CaseId;
use crate::gmagent::settings::GnnKind;

/// With fewer nodes, a real correlation could be missed.
const MIN_CASES: usize = 100;
/// In standard errors.
const MIN_CORRELATION: f64 = 3.0;

/// What an agent predicts a node from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Node,
    Edges,
    Both,
}

impl View {
    pub fn of(trained: &TrainedAgent) -> Self {
        match trained.agent.gnn().map(|agent| agent.kind) {
            None | Some(GnnKind::Mlp | GnnKind::Logreg) => Self::Node,
            Some(GnnKind::Lp) => Self::Edges,
            Some(_) => Self::Both,
        }
    }
}

/// Whether one of the two views is useless, as far as the `cases` show. It is false if either has no opinions.
pub(super) fn views_are_unrelated(agents: &[TrainedAgent], cases: &[CaseId]) -> bool {
    let answers_enough =
        |trained: &&TrainedAgent| cases.iter().filter(|&&case| !trained.abstains_on(case)).count() >= MIN_CASES;
    let [by_node, by_edges] = [View::Node, View::Edges]
        .map(|view| Vec::from_iter(agents.iter().filter(|trained| View::of(trained) == view).filter(answers_enough)));
    if by_node.is_empty() || by_edges.is_empty() {
        return false;
    }
    let pairs = centred_scores(&by_node, cases).into_iter().zip(centred_scores(&by_edges, cases));
    let products: Vec<f64> = pairs.map(|(first, second)| first.iter().zip(second).map(|(a, b)| a * b).sum()).collect();
    let standard_error = products.iter().map(|product| product * product).sum::<f64>().sqrt();
    products.iter().sum::<f64>() < MIN_CORRELATION * standard_error
}

/// For each case, the agents' summed log-probabilities. Every row and every column adds up to 0.
fn centred_scores(agents: &[&TrainedAgent], cases: &[CaseId]) -> Vec<Vec<f64>> {
    let mut rows: Vec<Vec<f64>> = cases.iter().map(|&case| centred_row(agents, case)).collect();
    for class in 0..rows[0].len() {
        let mean = rows.iter().map(|row| row[class]).sum::<f64>() / rows.len() as f64;
        for row in &mut rows {
            row[class] -= mean;
        }
    }
    rows
}

fn centred_row(agents: &[&TrainedAgent], case: CaseId) -> Vec<f64> {
    let log_of = |trained: &TrainedAgent, class: usize| {
        f64::from(trained.probabilities[case.index()][class]).max(MIN_PROBABILITY).ln()
    };
    let classes = 0..agents[0].probabilities[case.index()].len();
    let scores: Vec<f64> = classes.map(|class| agents.iter().map(|trained| log_of(trained, class)).sum()).collect();
    let mean = scores.iter().sum::<f64>() / scores.len() as f64;
    scores.iter().map(|score| score - mean).collect()
}
