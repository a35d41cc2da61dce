//! Runs that ask one model the same items again are pooled, and their spread is shown.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::figure::Point;
use super::figure_list::point;
use super::filter::Filter;
use super::row::{Row, RunRows};
use super::scope::{Scope, measure};
use crate::stats::{Estimate, Share, mean_and_deviation};
use crate::wording::{TitledTable, percent, thousands};

const NOTE: &str = "The figures and the comparisons pool these repeats. SD is the standard deviation between the \
    repeats' accuracies, in points. In the web app, a pooled point opens the items of the first repeat.";

/// The runs in groups of repeats, in the order of each group's first run.
pub(super) fn grouped(runs: &[RunRows]) -> Vec<Vec<&RunRows>> {
    let mut groups: Vec<Vec<&RunRows>> = Vec::new();
    for run in runs {
        match groups.iter_mut().find(|group| group.iter().all(|member| run.is_repeat_of(member))) {
            Some(group) => group.push(run),
            None => groups.push(vec![run]),
        }
    }
    groups
}

/// The accuracy on the items that pass the filter, over runs that are repeats of one another.
pub fn pooled_accuracy(repeats: &[RunRows], filter: &Filter) -> Option<Point> {
    let scope = Scope::pooled(&Vec::from_iter(repeats), repeats, filter)?;
    point(&scope, &|_| true, &Row::is_correct, filter)
}

/// How the repeats of one run differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Repeats {
    pub label: String,
    /// Over all of the repeats' items.
    pub accuracy: Estimate,
    pub accuracy_by_repeat: Vec<f64>,
    /// The standard deviation of `accuracy_by_repeat`.
    pub deviation: f64,
    /// Of the items that are graded more than once, those that are right in some repeats and not in others.
    pub varying_items: Share,
}

impl Repeats {
    /// `None` unless two or more repeats have a graded item.
    pub(super) fn of(scope: &Scope) -> Option<Self> {
        let accuracy_by_repeat = scope.shares_by_repeat(&|_| true, &Row::is_correct);
        let deviation = mean_and_deviation(&accuracy_by_repeat).1?;
        let (accuracy, _) = measure(scope.rows.iter().copied(), &Row::is_correct)?;
        let varying_items = varying_items(&scope.rows);
        Some(Self { label: scope.label.clone(), accuracy, accuracy_by_repeat, deviation, varying_items })
    }

    pub(super) fn table(all: &[Self]) -> TitledTable {
        let header = ["Model", "Pooled accuracy", "Each repeat", "SD", "Items right in only some repeats"];
        let mut table = TitledTable::new("Repeats", &header);
        for Self { label, accuracy, accuracy_by_repeat, deviation, varying_items } in all {
            let each: Vec<String> = accuracy_by_repeat.iter().copied().map(percent).collect();
            table.rows.push(vec![
                label.clone(),
                accuracy.in_percent(),
                each.join(", "),
                format!("{:.1}", 100.0 * deviation),
                format!("{} of {}", thousands(varying_items.hits), thousands(varying_items.trials)),
            ]);
        }
        TitledTable { note: NOTE.to_owned(), ..table }
    }
}

fn varying_items(rows: &[&Row]) -> Share {
    let mut items: BTreeMap<&str, Share> = BTreeMap::new();
    for row in rows.iter().filter(|row| row.is_graded()) {
        items.entry(&row.item).or_default().record(row.is_correct());
    }
    let mut varying = Share::default();
    for item in items.values().filter(|item| item.trials > 1) {
        varying.record(0 < item.hits && item.hits < item.trials);
    }
    varying
}
