//! The paper's Figure 3, which motivates GMAgent: GNNs that agree are usually right, and far faster than an LLM.

use graphmoot_core::chart::{Facet, durations_svg, spread_svg};
use graphmoot_core::gmagent::{GnnKind, Report};
use graphmoot_core::stats::mean_and_deviation;
use graphmoot_core::wording::{percent, short_duration, short_model_name};

use super::method::Method;
use super::plan::Plan;
use super::results::{Results, ValidationScores};
use crate::reproduction::document::{DrawnFigure, Figure, FigureGroup, number, row};

const SCORERS: [&str; 3] = ["GCN", "GAT", "Where both agree"];

pub fn figure_3(plan: &Plan, results: &Results) -> FigureGroup {
    FigureGroup {
        title: "Figure 3: Accuracy and speed of the GNNs",
        in_the_paper: "over its three data sets, the GCN has a mean accuracy of 73.08% and the GAT of 73.79%, and they \
            are right more often where they agree. Its language models of 7 and 8 billion weights take far longer for \
            a node than the GCN. Its text gives no other values.",
        figures: vec![
            Figure { file_stem: "figure-3a".to_owned(), drawn: accuracy(plan, results) },
            Figure { file_stem: "figure-3b".to_owned(), drawn: speed(plan, results) },
        ],
    }
}

fn accuracy(plan: &Plan, results: &Results) -> Option<DrawnFigure> {
    let mut facets = Vec::new();
    let mut shown = vec![row(["Data", "Scored", "Mean"])];
    let mut numbers = vec![row(["data", "scored", "seeds", "mean", "deviation"])];
    for data in &plan.data {
        let seeds = results.validation(&data.name);
        if seeds.is_empty() {
            continue;
        }
        let by_seed = |score: fn(&ValidationScores) -> f64| Vec::from_iter(seeds.iter().map(score));
        let values = vec![by_seed(|seed| seed.gcn), by_seed(|seed| seed.gat), by_seed(|seed| seed.agreed)];
        for (scorer, values) in SCORERS.iter().zip(&values) {
            let (mean, deviation) = mean_and_deviation(values);
            shown.push(row([&data.name, scorer, &percent(mean)]));
            numbers.push(row([&data.name, scorer, &seeds.len().to_string(), &number(Some(mean)), &number(deviation)]));
        }
        facets.push(Facet { title: data.name.clone(), values });
    }
    let svg = spread_svg("(a) Validation Micro-F1: seeds, mean and SD", &SCORERS, &facets);
    (!facets.is_empty()).then_some(DrawnFigure { svg, shown, numbers })
}

fn gcn_seconds(report: &Report) -> Option<f64> {
    let nodes: usize = report.splits.values().sum();
    Some(report.training.get(&GnnKind::Gcn.to_string())?.inference_seconds / nodes.max(1) as f64)
}

fn llm_seconds(report: &Report) -> Option<f64> {
    report.llm_seconds_per_case
}

fn speed(plan: &Plan, results: &Results) -> Option<DrawnFigure> {
    let model = short_model_name(&plan.choices.model);
    let mut dots = Vec::new();
    let mut shown = vec![row(["Data", "Method", "Time for one node"])];
    let mut numbers = vec![row(["data", "method", "seconds"])];
    for data in &plan.data {
        for (title, method) in [("GCN", Method::Gnns), (model, Method::SingleLlm), ("a debate", Method::Gmagent)] {
            let seconds_in = if method.asks_the_model() { llm_seconds } else { gcn_seconds };
            let reports = results.reports(&data.name, method);
            let by_seed: Vec<f64> = reports.filter_map(seconds_in).collect();
            if by_seed.is_empty() {
                continue;
            }
            let (seconds, _) = mean_and_deviation(&by_seed);
            dots.push((format!("{}: {title}", data.name), seconds));
            shown.push(row([&data.name, title, &short_duration(seconds)]));
            numbers.push(row([&data.name, title, &format!("{seconds:.3e}")]));
        }
    }
    let svg = durations_svg("(b) The time to label one node, on a logarithmic scale", &dots);
    (!dots.is_empty()).then_some(DrawnFigure { svg, shown, numbers })
}
