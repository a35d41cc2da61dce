//! One configuration over several seeds, as the paper tabulates it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::effect::Cost;
use super::report::time_sentence;
use super::scores::{FINAL, GNN_VOTE};
use super::{Report, Settings};
use crate::chart::{Facet, spread_svg};
use crate::dataset::Target;
use crate::stats::{Metric, mean_and_deviation, signed_rank_p_value};
use crate::wording::{counted, csv_text, percent};

const SIGNIFICANCE: f64 = 0.05;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cell {
    pub mean: f64,
    pub deviation: Option<f64>,
    /// Wilcoxon's two-sided test of the last method against this one, paired by seed.
    pub p_value: Option<f64>,
    pub by_seed: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Row {
    pub method: String,
    pub title: String,
    pub scores: BTreeMap<Metric, Cell>,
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
    pub fn of(settings: &Settings, reports: &[Report]) -> Self {
        let target = reports.first().map(|report| report.target).unwrap_or_default();
        let debated = reports.iter().map(|report| report.debated).sum();
        let by_seed = |method: &str, metric: Metric| -> Option<Vec<f64>> {
            let scores =
                reports.iter().map(|report| if settings.single_llm { &report.debated_scores } else { &report.scores });
            scores.map(|scores| scores.get(method)?.get(&metric).copied()).collect()
        };
        let mut methods = Report::methods(settings);
        // Such rows would only repeat the one above.
        methods.retain(|(method, _)| {
            (method != FINAL || debated > 0) && (method != GNN_VOTE || settings.agents.len() > 1)
        });
        let last = methods.last().map(|(method, _)| method.clone()).unwrap_or_default();
        let cell = |method: &str, metric: Metric| {
            let values = by_seed(method, metric).filter(|values| !values.is_empty())?;
            let rival = by_seed(&last, metric).filter(|_| method != last && values.len() > 1);
            let differences = rival.map(|rival| rival.iter().zip(&values).map(|(a, b)| a - b).collect::<Vec<_>>());
            let (mean, deviation) = mean_and_deviation(&values);
            Some((
                metric,
                Cell { mean, deviation, p_value: differences.as_deref().map(signed_rank_p_value), by_seed: values },
            ))
        };
        let row = |(method, title): (String, String)| Row {
            scores: target.metrics().into_iter().filter_map(|metric| cell(&method, metric)).collect(),
            method,
            title,
        };
        let mean = |value: fn(&Report) -> Option<f64>| {
            let values: Vec<f64> = reports.iter().filter_map(value).collect();
            (!values.is_empty()).then(|| mean_and_deviation(&values).0)
        };
        Self {
            target,
            seeds: reports.len(),
            rows: methods.into_iter().map(row).collect(),
            conflicts: reports.iter().map(|report| report.conflicts).sum(),
            debated,
            fixed: reports.iter().map(|report| report.fixed.len()).sum(),
            broken: reports.iter().map(|report| report.broken.len()).sum(),
            failed_checks: reports
                .iter()
                .filter(|report| report.check.as_ref().is_some_and(|check| !check.passed))
                .count(),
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

    pub fn table(&self) -> Vec<Vec<String>> {
        let metrics = self.target.metrics();
        let titles = metrics.into_iter().flat_map(|metric| [format!("{} (%)", metric.title()), "p".to_owned()]);
        let line = |row: &Row| {
            let cells = metrics.into_iter().flat_map(|metric| {
                let Some(cell) = row.scores.get(&metric) else { return ["–".to_owned(), String::new()] };
                let star = if self.rows.last() == Some(row) && self.last_wins(metric) { "*" } else { "" };
                let deviation = cell.deviation.map(|deviation| format!(" ± {:.2}", 100.0 * deviation));
                let score = format!("{:.2}{star}{}", 100.0 * cell.mean, deviation.unwrap_or_default());
                [score, cell.p_value.map(|p| format!("{p:.3}")).unwrap_or_default()]
            });
            [row.title.clone()].into_iter().chain(cells).collect()
        };
        let header = [counted(self.seeds, "seed")].into_iter().chain(titles).collect();
        [header].into_iter().chain(self.rows.iter().map(line)).collect()
    }

    /// The sentences over the table. Each seed's own report has its paired interval.
    pub fn headline(&self) -> Vec<String> {
        if self.gains.is_empty() {
            return Vec::new();
        }
        let Self { debated, fixed, broken, .. } = self;
        let (mean, deviation) = mean_and_deviation(&self.gains);
        let spread = deviation.map(|deviation| format!(" ± {:.2}", 100.0 * deviation)).unwrap_or_default();
        let effect = format!(
            "Of {debated} put to LLMs, they fixed {fixed} and broke {broken}: {:+.2}{spread} points a seed.",
            100.0 * mean
        );
        let failed = (self.failed_checks > 0)
            .then(|| format!("The panel failed its check in {}.", counted(self.failed_checks, "seed")));
        [effect, self.cost.sentence(*fixed, self.target.case_noun())].into_iter().chain(failed).collect()
    }

    /// The sentences under the table.
    pub fn notes(&self) -> Vec<String> {
        let key = self.rows.last().filter(|_| self.rows.len() > 1 && self.seeds > 1).map(|last| {
            let caveat = if self.seeds < 6 { " With under 6 seeds it cannot fall below 0.05." } else { "" };
            format!(
                "p is Wilcoxon's two-sided test against \"{}\"; * marks a win over all at 0.05.{caveat}",
                last.title
            )
        });
        let agreed =
            self.right_where_agreed.map(|share| format!("Where the GNNs agree they are right on {}.", percent(share)));
        let time =
            self.gnn_seconds_per_case.map(|seconds| time_sentence(self.target, seconds, self.llm_seconds_per_case));
        [key, agreed, time].into_iter().flatten().collect()
    }

    pub fn csv(&self) -> String {
        let number = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
        let lines = self.rows.iter().flat_map(|row| {
            row.scores.iter().map(|(metric, cell)| {
                let numbers = [Some(cell.mean), cell.deviation, cell.p_value].map(number);
                [row.method.clone(), metric.to_string(), self.seeds.to_string()].into_iter().chain(numbers).collect()
            })
        });
        let header = ["method", "metric", "seeds", "mean", "deviation", "p_value"].map(str::to_owned).to_vec();
        csv_text([header].into_iter().chain(lines))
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
