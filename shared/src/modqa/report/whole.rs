//! A whole report on one or more runs.

use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use super::figure::Figure;
use super::figure_list;
use super::filter::Filter;
use super::overview::Overview;
use super::repeats::{self, Repeats};
use super::row::RunRows;
use super::scope::Scope;
use crate::wording::TitledTable;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BenchmarkReport))]
pub struct Report {
    pub runs: Vec<Overview>,
    /// One for each group of runs that the comparisons and the figures pool.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repeats: Vec<Repeats>,
    pub comparisons: Vec<Comparison>,
    /// The comparisons between runs that cannot be made, since no problem has a response in both.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unpaired: Vec<String>,
    pub figures: Vec<Figure>,
    /// What studies have settled about the items.
    pub settled: Vec<TitledTable>,
}

pub const METHOD: &str = "Accuracy is the share of items answered correctly. Service errors are left out of it, \
    and every other outcome counts as wrong. The baselines cover every item asked, even if its request failed. \
    Intervals are 95% confidence intervals: Wilson \
    intervals where each graph gives one item, and otherwise from resampling whole graphs. With fewer than ten graphs, \
    each graph counts as one observation. The majority baseline gives each kind of question its most common true \
    answer. The copy baseline answers from the graph before the edits. Two runs are compared only on the problems \
    that both have answered. A possible cause is a slip that would give exactly the wrong answer, which may also be \
    chance. Answers are read by a parser, so scores are not strictly comparable with the paper's. Where a second \
    model has restated unreadable responses, the overview counts those apart.";

impl Report {
    /// On the runs' items that pass the filter. `settled` holds the tables of any studies of those items.
    pub fn of(runs: &[RunRows], filter: &Filter, settled: Vec<TitledTable>) -> Self {
        let groups = repeats::grouped(runs);
        let scopes: Vec<Scope> = groups.iter().filter_map(|group| Scope::pooled(group, runs, filter)).collect();
        let (comparisons, unpaired) = Comparison::all(&scopes);
        Self {
            runs: Scope::of_each(runs, filter).iter().map(Overview::of).collect(),
            repeats: scopes.iter().filter_map(Repeats::of).collect(),
            comparisons,
            unpaired,
            figures: figure_list::all(&scopes),
            settled,
        }
    }

    /// The overview, the repeats, the comparisons and the settled labels, without any table that has only its header.
    pub fn summary_tables(&self) -> Vec<TitledTable> {
        let mut tables = vec![
            Overview::table(&self.runs),
            Repeats::table(&self.repeats),
            Comparison::table(&self.comparisons, &self.unpaired),
        ];
        tables.extend_from_slice(&self.settled);
        tables.retain(|table| table.rows.len() > 1);
        tables
    }
}
