//! The paper's Tables 2 and 5, with our scores beside its own.

use std::collections::BTreeMap;

use graphmoot_core::gmagent::{FINAL, GNN_VOTE, GnnKind, SINGLE_LLM};
use graphmoot_core::stats::{Metric, mean_and_deviation, signed_rank_p_value};
use graphmoot_core::wording::{TitledTable, short_model_name};

use super::method::{GNN_BASELINES, Method};
use super::plan::{Plan, PlannedData};
use super::published::{self, Published};
use super::results::Results;
use crate::reproduction::document::{NO_VALUE, Table, number, row};

const METRICS: [Metric; 2] = [Metric::MicroF1, Metric::MacroF1];
const SIGNIFICANCE: f64 = 0.05;
const HEADER: [&str; 7] = ["Data", "Method", "Seeds", "Our Micro-F1", "The paper's", "Our Macro-F1", "The paper's"];
const COLUMNS: [&str; 9] =
    ["data", "method", "metric", "seeds", "mean", "deviation", "p_value", "paper_mean", "paper_deviation"];
const NOTE: &str = "Test scores in percent, as the mean and the standard deviation over the seeds. A star marks a \
    score that differs from our GMAgent's by a two-sided Wilcoxon test at the 0.05 level, which takes 6 seeds or more. \
    The paper puts its star on GMAgent instead.";

/// A row of a table, for any data set.
struct Entry {
    title: String,
    /// The method whose reports have our score, and its name in them. `None` for a row that only the paper has.
    source: Option<(Method, String)>,
}

impl Entry {
    fn new(title: &str, method: Method, scorer: impl ToString) -> Self {
        Self { title: title.to_owned(), source: Some((method, scorer.to_string())) }
    }

    fn of_debates(method: Method) -> Self {
        Self::new(method.title(), method, FINAL)
    }

    fn without_debates() -> Self {
        Self::new("GCN and GAT, with no debate", Method::Gmagent, GNN_VOTE)
    }
}

pub fn table_2(plan: &Plan, results: &Results) -> Table {
    let mut entries = Vec::from(GNN_BASELINES.map(|kind| Entry::new(kind.title(), Method::Gnns, kind)));
    entries.extend(published::LANGUAGE_MODELS.map(|title| Entry { title: title.to_owned(), source: None }));
    let model_alone = format!("{} alone", short_model_name(&plan.choices.model));
    entries.push(Entry::new(&model_alone, Method::SingleLlm, SINGLE_LLM));
    entries.push(Entry::new(Method::GraphGpt.title(), Method::GraphGpt, GnnKind::GraphGpt));
    entries.push(Entry::without_debates());
    entries.push(Entry::of_debates(Method::Gmagent));
    let data: Vec<&PlannedData> = plan.data.iter().collect();
    score_table("table-2", "Table 2: Node classification", plan, &data, &entries, results)
}

pub fn table_5(plan: &Plan, results: &Results) -> Table {
    let mut entries = vec![Entry::of_debates(Method::Gmagent)];
    entries.extend(Method::ABLATIONS.map(Entry::of_debates));
    entries.push(Entry::without_debates());
    let data: Vec<&PlannedData> = plan.data.iter().filter(|data| published::is_ablated(&data.name)).collect();
    score_table("table-5", "Table 5: What the experts see when they reflect", plan, &data, &entries, results)
}

fn score_table(
    file_stem: &'static str,
    title: &str,
    plan: &Plan,
    data_sets: &[&PlannedData],
    entries: &[Entry],
    results: &Results,
) -> Table {
    let note = [vec![NOTE.to_owned()], plan.caveats(data_sets)].concat().join(" ");
    let mut shown = TitledTable { note, ..TitledTable::new(title, &HEADER) };
    let mut numbers = vec![row(COLUMNS)];
    for PlannedData { name: data, .. } in data_sets {
        for entry in entries {
            let cells = METRICS.map(|metric| Cell::of(data, entry, metric, results));
            if entry.source.is_none() && cells[0].paper.is_none() {
                continue;
            }
            let seeds = if entry.source.is_some() { cells[0].seeds.to_string() } else { NO_VALUE.to_owned() };
            let mut line = row([data, &entry.title, &seeds]);
            for (metric, cell) in METRICS.iter().zip(&cells) {
                line.extend(cell.texts());
                numbers.push([row([data, &entry.title, &metric.to_string()]), cell.numbers()].concat());
            }
            shown.rows.push(line);
        }
    }
    Table { file_stem, shown, numbers }
}

/// One method's score on one data set. All are shares from 0 to 1.
struct Cell {
    seeds: usize,
    mean: Option<f64>,
    deviation: Option<f64>,
    /// Against GMAgent, on the seeds that both have.
    p_value: Option<f64>,
    paper: Option<Published>,
}

impl Cell {
    fn of(data: &str, entry: &Entry, metric: Metric, results: &Results) -> Self {
        let own = match &entry.source {
            Some((method, scorer)) => results.scores(data, *method, scorer, metric),
            None => BTreeMap::new(),
        };
        let gmagent = results.scores(data, Method::Gmagent, FINAL, metric);
        let differences: Vec<f64> = own.iter().filter_map(|(seed, own)| Some(gmagent.get(seed)? - own)).collect();
        let is_tested = differences.len() > 1 && entry.title != Method::Gmagent.title();
        let (mean, deviation) = mean_and_deviation(&Vec::from_iter(own.values().copied()));
        Self {
            seeds: own.len(),
            mean: (!own.is_empty()).then_some(mean),
            deviation,
            p_value: is_tested.then(|| signed_rank_p_value(&differences)),
            paper: published::score(data, &entry.title, metric),
        }
    }

    /// Ours, and the paper's.
    fn texts(&self) -> [String; 2] {
        let star = if self.p_value.is_some_and(|p| p < SIGNIFICANCE) { "*" } else { "" };
        let ours = self.mean.map(|mean| in_percent(mean, self.deviation) + star);
        let paper = self.paper.map(|paper| in_percent(paper.mean, paper.deviation));
        [ours, paper].map(|text| text.unwrap_or_else(|| NO_VALUE.to_owned()))
    }

    fn numbers(&self) -> Vec<String> {
        let paper_mean = self.paper.map(|paper| paper.mean);
        let paper_deviation = self.paper.and_then(|paper| paper.deviation);
        let values = [self.mean, self.deviation, self.p_value, paper_mean, paper_deviation];
        [self.seeds.to_string()].into_iter().chain(values.map(number)).collect()
    }
}

fn in_percent(mean: f64, deviation: Option<f64>) -> String {
    let spread = deviation.map(|deviation| format!(" ± {:.2}", 100.0 * deviation)).unwrap_or_default();
    format!("{:.2}{spread}", 100.0 * mean)
}
