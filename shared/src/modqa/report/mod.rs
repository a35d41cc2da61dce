//! From graded items to tables and figures, in which every number leads back to its items.

mod cells;
mod figures;
mod row;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub use cells::cells_csv;
pub use row::{Filter, Row};

use super::Outcome;
use crate::chart::Figure;
use crate::chat::Price;
use crate::chat::Usage;
use crate::names::Named;
use crate::stats::{Estimate, Share, clustered_difference, clustered_share};
use crate::study::{Findings, TitledTable};
use crate::wording::{percent, thousands};

/// One run's graded items.
pub struct RunRows {
    pub id: String,
    pub model: String,
    pub date: String,
    pub price: Option<Price>,
    pub rows: Vec<Row>,
    /// Of the studies that have items from it.
    pub findings: Vec<Findings>,
}

/// The items behind a point of a figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Selection {
    pub run: String,
    pub filter: Filter,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Overview {
    pub run: String,
    /// The model, and the run's id too where two runs share one.
    pub label: String,
    pub date: String,
    pub outcomes: BTreeMap<Outcome, u64>,
    pub accuracy: Option<Estimate>,
    pub majority_baseline: Option<f64>,
    pub copy_baseline: Option<f64>,
    /// Of the replies that did not come from the cache.
    pub usage: Usage,
    pub cached: u64,
    pub cost: Option<f64>,
}

/// Two things compared on the items that both have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Comparison {
    pub what: String,
    pub pairs: u64,
    pub difference: Estimate,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BenchmarkReport))]
pub struct Report {
    pub runs: Vec<Overview>,
    pub comparisons: Vec<Comparison>,
    pub figures: Vec<Figure>,
    /// What studies have settled about the items.
    pub settled: Vec<TitledTable>,
}

/// A run's rows that pass the report's filter.
struct Scope<'a> {
    id: &'a str,
    label: String,
    rows: Vec<&'a Row>,
    filter: &'a Filter,
    majority: row::Majority,
}

pub const METHOD: &str = "Accuracy counts every outcome but a correct answer as a miss, and leaves service errors out. \
    Intervals are 95%: Wilson's where each graph gives one item, and otherwise from resampling whole graphs; with \
    under ten graphs, each counts as a single trial. \
    The majority baseline gives each kind of question its commonest true answer; the copy baseline answers from the \
    graph before the edits. Answers are read by a parser and not by a second model, so scores are not strictly \
    comparable with the paper's.";

impl Report {
    pub fn of(runs: &[RunRows], filter: &Filter) -> Self {
        let scopes: Vec<Scope> = runs.iter().map(|run| Scope::of(run, runs, filter)).collect();
        let mut comparisons = Vec::new();
        for (first, other) in scopes.iter().skip(1).map(|other| (&scopes[0], other)) {
            let what = format!("{} against {}", other.label, first.label);
            comparisons.extend(compare(what, &other.rows, &first.rows, |row| row.item.clone()));
        }
        for scope in &scopes {
            comparisons.extend(scope.compare_along(|row| row.prompting));
            comparisons.extend(scope.compare_along(|row| row.encoding));
        }
        let settled = scopes.iter().zip(runs).flat_map(|(scope, run)| scope.settled(run)).collect();
        let runs = scopes.iter().zip(runs).map(|(scope, run)| scope.overview(run)).collect();
        Self { runs, comparisons, figures: figures::all(&scopes), settled }
    }

    /// The overview, the comparisons and the settled labels as tables of text, each with its title and with its header first.
    pub fn summary_tables(&self) -> Vec<(String, Vec<Vec<String>>)> {
        let line = |name: &str, cell: &dyn Fn(&Overview) -> String| {
            [name.to_owned()].into_iter().chain(self.runs.iter().map(cell)).collect()
        };
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "–".to_owned());
        let mut overview: Vec<Vec<String>> = vec![
            line("Model", &|run| run.label.clone()),
            line("Asked on", &|run| run.date.clone()),
            line("Accuracy", &|run| or_dash(run.accuracy.map(Estimate::in_percent))),
            line("Majority baseline", &|run| or_dash(run.majority_baseline.map(percent))),
            line("Copy baseline", &|run| or_dash(run.copy_baseline.map(percent))),
        ];
        overview.extend(
            Outcome::VARIANTS
                .iter()
                .map(|outcome| line(outcome.name(), &|run| thousands(*run.outcomes.get(outcome).unwrap_or(&0)))),
        );
        overview.extend([
            line("Tokens in / out", &|run| {
                format!("{} / {}", thousands(run.usage.input_tokens), thousands(run.usage.output_tokens))
            }),
            line("From the cache", &|run| thousands(run.cached)),
            line("Cost", &|run| run.cost.map_or("no price given".to_owned(), |cost| format!("{cost:.4}"))),
        ]);
        let comparison = |Comparison { what, pairs, difference }: &Comparison| {
            vec![what.clone(), thousands(*pairs), difference.in_points()]
        };
        let header = ["Comparison", "Pairs", "Difference in points"].map(str::to_owned).to_vec();
        let comparisons: Vec<Vec<String>> =
            [header].into_iter().chain(self.comparisons.iter().map(comparison)).collect();
        let tables = [("Overview".to_owned(), overview), ("Paired comparisons".to_owned(), comparisons)];
        let settled = self.settled.iter().cloned().map(|table| (table.title, table.rows));
        tables.into_iter().chain(settled).filter(|(_, rows)| rows.len() > 1).collect()
    }
}

impl<'a> Scope<'a> {
    fn of(run: &'a RunRows, all: &[RunRows], filter: &'a Filter) -> Self {
        let name = |model: &'_ str| model.rsplit('/').next().unwrap_or(model).to_owned();
        let is_shared = all.iter().filter(|other| name(&other.model) == name(&run.model)).count() > 1;
        let label = if is_shared { format!("{} ({})", name(&run.model), run.id) } else { name(&run.model) };
        let rows: Vec<&Row> = run.rows.iter().filter(|row| filter.matches(row)).collect();
        Self { id: &run.id, label, majority: row::Majority::of(&rows), rows, filter }
    }

    fn settled(&self, run: &RunRows) -> Vec<TitledTable> {
        let ids: BTreeSet<&String> = self.rows.iter().map(|row| &row.item).collect();
        run.findings
            .iter()
            .flat_map(|it| it.tables(|origin| origin.run == run.id && ids.contains(&origin.id)))
            .collect()
    }

    fn overview(&self, run: &RunRows) -> Overview {
        let mut outcomes = BTreeMap::new();
        let mut usage = Usage::default();
        for row in &self.rows {
            *outcomes.entry(row.outcome).or_default() += 1;
            usage += row.usage.filter(|_| !row.cached).unwrap_or_default();
        }
        let share =
            |is_hit: &dyn Fn(&Row) -> bool| measure(self.rows.iter().copied(), is_hit).map(|(estimate, _)| estimate);
        Overview {
            run: run.id.clone(),
            label: self.label.clone(),
            date: run.date.clone(),
            outcomes,
            accuracy: share(&Row::is_correct),
            majority_baseline: share(&|row| self.majority.is_right(row)).map(|estimate| estimate.value),
            copy_baseline: share(&|row| row.copy_is_right).map(|estimate| estimate.value),
            usage,
            cached: self.rows.iter().filter(|row| row.cached).count() as u64,
            cost: run.price.map(|price| price.of(usage)),
        }
    }

    /// Each value of one coordinate against its first, on items that differ in nothing else.
    fn compare_along<T: Ord + Copy + std::fmt::Display>(&self, coordinate: fn(&Row) -> T) -> Vec<Comparison> {
        let mut groups: BTreeMap<T, Vec<&Row>> = BTreeMap::new();
        self.rows.iter().for_each(|row| groups.entry(coordinate(row)).or_default().push(row));
        let Some((base, base_rows)) = groups.pop_first() else { return Vec::new() };
        let others_of = |row: &Row| row.item.replace(&format!("/{}", coordinate(row)), "");
        let against_base = |(value, rows): (&T, &Vec<&Row>)| {
            compare(format!("{}: {value} against {base}", self.label), rows, &base_rows, others_of)
        };
        groups.iter().filter_map(against_base).collect()
    }
}

/// The share of the rows that are hits, with its interval. Service errors are outside the denominator.
fn measure<'r>(rows: impl Iterator<Item = &'r Row>, is_hit: &dyn Fn(&Row) -> bool) -> Option<(Estimate, Share)> {
    let mut graphs: BTreeMap<&str, Share> = BTreeMap::new();
    for row in rows.filter(|row| row.outcome != Outcome::ServiceError) {
        graphs.entry(&row.graph).or_default().record(is_hit(row));
    }
    let clusters: Vec<Share> = graphs.into_values().collect();
    Some((clustered_share(&clusters)?, clusters.into_iter().sum()))
}

fn compare(what: String, rows: &[&Row], base: &[&Row], key: impl Fn(&Row) -> String) -> Option<Comparison> {
    let is_graded = |row: &&&Row| row.outcome != Outcome::ServiceError;
    let base: BTreeMap<String, bool> = base.iter().filter(is_graded).map(|row| (key(row), row.is_correct())).collect();
    let mut graphs: BTreeMap<&str, [Share; 2]> = BTreeMap::new();
    for row in rows.iter().filter(is_graded) {
        let Some(&base_is_correct) = base.get(&key(row)) else { continue };
        let [own, other] = graphs.entry(&row.graph).or_default();
        own.record(row.is_correct());
        other.record(base_is_correct);
    }
    let clusters: Vec<[Share; 2]> = graphs.into_values().collect();
    Some(Comparison {
        what,
        pairs: clusters.iter().map(|[own, _]| own.trials).sum(),
        difference: clustered_difference(&clusters)?,
    })
}
