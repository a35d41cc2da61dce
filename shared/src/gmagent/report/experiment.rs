//! One configuration over several seeds, as the paper tabulates it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::analysis::Report;
use super::cost::Cost;
use super::scores::{FINAL, GNN_VOTE};
use super::sentences::time_sentence;
use super::tables::row;
use crate::chart::{Facet, spread_svg};
use crate::dataset::Target;
use crate::gmagent::settings::Settings;
use crate::stats::{Metric, mean_and_deviation, signed_rank_p_value};
use crate::wording::{counted, csv_text, percent};

const SIGNIFICANCE: f64 = 0.05;
/// With fewer seeds, Wilcoxon's test cannot reach [`SIGNIFICANCE`].
const MIN_SEEDS_TO_WIN: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cell {
    pub mean: f64,
    pub deviation: Option<f64>,
    /// Wilcoxon's two-sided test of the last method against this one, paired by seed.
    pub p_value: Option<f64>,
    pub by_seed: Vec<f64>,
}

impl Cell {
    fn of(by_seed: Vec<f64>, last_method: Option<Vec<f64>>) -> Self {
        let (mean, deviation) = mean_and_deviation(&by_seed);
        let p_value = last_method.filter(|_| by_seed.len() > 1).map(|last_method| {
            let differences: Vec<f64> = last_method.iter().zip(&by_seed).map(|(last, own)| last - own).collect();
            signed_rank_p_value(&differences)
        });
        Self { mean, deviation, p_value, by_seed }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    pub method: String,
    pub title: String,
    pub scores: BTreeMap<Metric, Cell>,
}

/// A method's score in each report. `None` unless every report has it.
fn scores_by_seed(settings: &Settings, reports: &[Report], method: &str, metric: Metric) -> Option<Vec<f64>> {
    let score = |report: &Report| {
        let scores = if settings.single_llm { &report.debated_scores } else { &report.scores };
        scores.get(method)?.get(&metric).copied()
    };
    let scores: Vec<f64> = reports.iter().map(score).collect::<Option<_>>()?;
    (!scores.is_empty()).then_some(scores)
}

fn method_rows(settings: &Settings, reports: &[Report], target: Target) -> Vec<Row> {
    let mut methods = Report::methods(settings);
    // Each of these rows would only repeat the one above it.
    if reports.iter().all(|report| report.debated == 0) {
        methods.retain(|(method, _)| method != FINAL);
    }
    if settings.all_agents().len() <= 1 {
        methods.retain(|(method, _)| method != GNN_VOTE);
    }
    let last = methods.last().map(|(method, _)| method.clone()).unwrap_or_default();
    let mut rows = Vec::new();
    for (method, title) in methods {
        let mut scores = BTreeMap::new();
        for metric in target.metrics() {
            let Some(by_seed) = scores_by_seed(settings, reports, &method, metric) else { continue };
            let last_method = if method == last { None } else { scores_by_seed(settings, reports, &last, metric) };
            scores.insert(metric, Cell::of(by_seed, last_method));
        }
        rows.push(Row { method, title, scores });
    }
    rows
}

/// " ± 1.23", in points, or nothing.
fn plus_or_minus(deviation: Option<f64>) -> String {
    deviation.map(|deviation| format!(" ± {:.2}", 100.0 * deviation)).unwrap_or_default()
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Experiment {
    pub target: Target,
    pub seeds: usize,
    /// On all test cases; for the single-LLM baseline, on those that it was asked.
    pub rows: Vec<Row>,
    /// These are sums over the seeds.
    pub conflicts: usize,
    pub debated: usize,
    pub fixed: usize,
    pub broken: usize,
    pub failed_checks: usize,
    pub cost: Cost,
    /// By seed, where there were debates.
    pub gains: Vec<f64>,
    /// These are means over the seeds.
    pub right_where_agreed: Option<f64>,
    pub gnn_seconds_per_case: Option<f64>,
    pub llm_seconds_per_case: Option<f64>,
}

impl Experiment {
    /// `reports` has one for each seed.
    pub fn of(settings: &Settings, reports: &[Report]) -> Self {
        let target = reports.first().map(|report| report.target).unwrap_or_default();
        let mean = |value: fn(&Report) -> Option<f64>| {
            let values: Vec<f64> = reports.iter().filter_map(value).collect();
            (!values.is_empty()).then(|| mean_and_deviation(&values).0)
        };
        let checks = reports.iter().filter_map(|report| report.check.as_ref());
        Self {
            target,
            seeds: reports.len(),
            rows: method_rows(settings, reports, target),
            conflicts: reports.iter().map(|report| report.conflicts).sum(),
            debated: reports.iter().map(|report| report.debated).sum(),
            fixed: reports.iter().map(|report| report.fixed.len()).sum(),
            broken: reports.iter().map(|report| report.broken.len()).sum(),
            failed_checks: checks.filter(|check| !check.passed).count(),
            cost: reports.iter().map(|report| report.effect.cost).fold(Cost::default(), Cost::plus),
            gains: reports.iter().filter_map(|report| Some(report.effect.gain?.value)).collect(),
            right_where_agreed: mean(|report| report.right_where_agreed.value()),
            gnn_seconds_per_case: mean(|report| Some(report.gnn_seconds_per_case)),
            llm_seconds_per_case: mean(|report| report.llm_seconds_per_case),
        }
    }

    /// Whether the last method is significantly better than every other.
    fn last_wins(&self, metric: Metric) -> bool {
        let cells: Vec<&Cell> = self.rows.iter().filter_map(|row| row.scores.get(&metric)).collect();
        let [others @ .., last] = cells.as_slice() else { return false };
        let loses = |other: &&Cell| other.mean < last.mean && other.p_value.is_some_and(|p| p < SIGNIFICANCE);
        !others.is_empty() && others.iter().all(loses)
    }

    /// A row for each method, under a header. Each metric has a column for its score and one for its p-value.
    pub fn table(&self) -> Vec<Vec<String>> {
        let metrics = self.target.metrics();
        let titles = metrics.into_iter().flat_map(|metric| [format!("{} (%)", metric.title()), "p".to_owned()]);
        let mut table = vec![row(&counted(self.seeds, "seed"), titles)];
        for method in &self.rows {
            table.push(row(&method.title, metrics.into_iter().flat_map(|metric| self.score_and_p(method, metric))));
        }
        table
    }

    fn score_and_p(&self, method: &Row, metric: Metric) -> [String; 2] {
        let Some(cell) = method.scores.get(&metric) else { return ["–".to_owned(), String::new()] };
        let star = if self.rows.last() == Some(method) && self.last_wins(metric) { "*" } else { "" };
        let score = format!("{:.2}{star}{}", 100.0 * cell.mean, plus_or_minus(cell.deviation));
        [score, cell.p_value.map(|p| format!("{p:.3}")).unwrap_or_default()]
    }

    /// The sentences over the table. Each seed's own report has its paired interval.
    pub fn headline(&self) -> Vec<String> {
        if self.gains.is_empty() {
            return Vec::new();
        }
        let Self { debated, fixed, broken, .. } = self;
        let (mean, deviation) = mean_and_deviation(&self.gains);
        let gain = format!("{:+.2}{}", 100.0 * mean, plus_or_minus(deviation));
        let mut sentences = vec![
            format!(
                "Of {debated} put to LLMs, they fixed {fixed} and broke {broken}: on average {gain} points per seed."
            ),
            self.cost.sentence(Some(*fixed), self.target.case_noun()),
        ];
        if self.failed_checks > 0 {
            sentences.push(format!("The panel failed its check in {}.", counted(self.failed_checks, "seed")));
        }
        sentences
    }

    /// The sentences under the table.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let [_, .., last] = self.rows.as_slice()
            && self.seeds > 1
        {
            let caveat =
                if self.seeds < MIN_SEEDS_TO_WIN { " With under 6 seeds, p cannot fall below 0.05." } else { "" };
            let title = &last.title;
            notes.push(format!(
                "p is from a two-sided Wilcoxon test against \"{title}\"; * marks a score that beats every other \
                 method at the 0.05 level.{caveat}"
            ));
        }
        if let Some(share) = self.right_where_agreed {
            notes.push(format!("Where the GNNs agree they are right on {}.", percent(share)));
        }
        if let Some(seconds) = self.gnn_seconds_per_case {
            notes.push(time_sentence(self.target, seconds, self.llm_seconds_per_case));
        }
        notes
    }

    pub fn csv(&self) -> String {
        let optional = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
        let mut lines = vec![["method", "metric", "seeds", "mean", "deviation", "p_value"].map(str::to_owned).to_vec()];
        for row in &self.rows {
            for (metric, cell) in &row.scores {
                lines.push(vec![
                    row.method.clone(),
                    metric.to_string(),
                    self.seeds.to_string(),
                    cell.mean.to_string(),
                    optional(cell.deviation),
                    optional(cell.p_value),
                ]);
            }
        }
        csv_text(lines)
    }

    pub fn svg(&self, data_name: &str) -> String {
        let panel = |metric: Metric| {
            let values = |row: &Row| row.scores.get(&metric).map(|cell| cell.by_seed.clone()).unwrap_or_default();
            Facet { title: metric.title().to_owned(), values: self.rows.iter().map(values).collect() }
        };
        let title = format!("{data_name}: {}, with their mean and standard deviation", counted(self.seeds, "seed"));
        let methods: Vec<&str> = self.rows.iter().map(|row| row.title.as_str()).collect();
        spread_svg(&title, &methods, &self.target.metrics().map(panel))
    }
}
