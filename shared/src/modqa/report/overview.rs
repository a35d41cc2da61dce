//! Each run's totals.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::row::Row;
use super::scope::{Scope, measure, paid_usage};
use crate::chat::Usage;
use crate::modqa::Outcome;
use crate::names::Named;
use crate::stats::Estimate;
use crate::wording::{TitledTable, percent, thousands};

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

impl Overview {
    pub(super) fn of(scope: &Scope) -> Self {
        let mut outcomes = BTreeMap::new();
        for row in &scope.rows {
            *outcomes.entry(row.outcome).or_default() += 1;
        }
        let usage = paid_usage(&scope.rows);
        let share =
            |is_hit: &dyn Fn(&Row) -> bool| measure(scope.rows.iter().copied(), is_hit).map(|(estimate, _)| estimate);
        Self {
            run: scope.run.id.clone(),
            label: scope.label.clone(),
            date: scope.run.date.clone(),
            outcomes,
            accuracy: share(&Row::is_correct),
            majority_baseline: share(&|row| scope.majority_is_right(row)).map(|estimate| estimate.value),
            copy_baseline: share(&|row| row.copy_is_right).map(|estimate| estimate.value),
            usage,
            cached: scope.rows.iter().filter(|row| row.cached).count() as u64,
            cost: scope.run.price.map(|price| price.of(usage)),
        }
    }

    /// With a column for each run.
    pub(super) fn table(runs: &[Self]) -> TitledTable {
        let mut rows = Vec::new();
        let mut add_row = |name: &str, cell: &dyn Fn(&Self) -> String| {
            let mut row = vec![name.to_owned()];
            row.extend(runs.iter().map(cell));
            rows.push(row);
        };
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "–".to_owned());
        add_row("Model", &|run| run.label.clone());
        add_row("Asked on", &|run| run.date.clone());
        add_row("Accuracy", &|run| or_dash(run.accuracy.map(Estimate::in_percent)));
        add_row("Majority baseline", &|run| or_dash(run.majority_baseline.map(percent)));
        add_row("Copy baseline", &|run| or_dash(run.copy_baseline.map(percent)));
        for outcome in Outcome::VARIANTS {
            add_row(outcome.name(), &|run| thousands(*run.outcomes.get(outcome).unwrap_or(&0)));
        }
        add_row("Tokens in / out", &|run| {
            format!("{} / {}", thousands(run.usage.input_tokens), thousands(run.usage.output_tokens))
        });
        if runs.iter().any(|run| run.usage.reasoning_tokens > 0) {
            add_row("Reasoning tokens, of those out", &|run| thousands(run.usage.reasoning_tokens));
        }
        add_row("From the cache", &|run| thousands(run.cached));
        add_row("Cost", &|run| run.cost.map_or("no price given".to_owned(), |cost| format!("{cost:.4}")));
        TitledTable { title: "Overview".to_owned(), rows }
    }
}
