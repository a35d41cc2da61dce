//! The part of a run, or of its repeats, that a report covers, and shares measured on it.

use std::collections::BTreeMap;

use super::filter::Filter;
use super::row::{Row, RunRows};
use crate::chat::UsageTotal;
use crate::modqa::QuestionKind;
use crate::stats::{Estimate, Share, clustered_share};
use crate::wording::short_model_name;

pub(super) type RowTest<'a> = &'a dyn Fn(&Row) -> bool;

/// The rows of a run, or of all its repeats, that pass the report's filter.
pub(super) struct Scope<'a> {
    /// The first of the repeats.
    pub run: &'a RunRows,
    pub label: String,
    pub rows: Vec<&'a Row>,
    rows_by_repeat: Vec<Vec<&'a Row>>,
    pub filter: &'a Filter,
    /// The hash of the commonest true answer to each kind of question, also counting rows whose request failed.
    commonest_answers: BTreeMap<QuestionKind, u64>,
}

impl<'a> Scope<'a> {
    /// A scope for each run, with no pooling.
    pub fn of_each(runs: &'a [RunRows], filter: &'a Filter) -> Vec<Self> {
        runs.iter().filter_map(|run| Self::pooled(&[run], runs, filter)).collect()
    }

    /// `all` are the report's runs, from which the label must tell it. `None` if there are no `repeats`.
    pub fn pooled(repeats: &[&'a RunRows], all: &[RunRows], filter: &'a Filter) -> Option<Self> {
        let &run = repeats.first()?;
        let mut label = title_of(run);
        let is_other = |other: &&RunRows| repeats.iter().all(|repeat| !std::ptr::eq(*repeat, *other));
        if all.iter().filter(is_other).any(|other| title_of(other) == label) {
            label += &format!(" ({})", run.id);
        }
        if repeats.len() > 1 {
            label += &format!(", {} repeats", repeats.len());
        }
        let passing = |repeat: &&'a RunRows| repeat.rows.iter().filter(|row| filter.matches(row)).collect();
        let rows_by_repeat: Vec<Vec<&Row>> = repeats.iter().map(passing).collect();
        let rows = rows_by_repeat.concat();
        Some(Self { run, label, commonest_answers: commonest_answers(&rows), rows, rows_by_repeat, filter })
    }

    /// In each repeat that has any, the share of its graded and counted rows that are hits.
    pub fn shares_by_repeat(&self, is_counted: RowTest, is_hit: RowTest) -> Vec<f64> {
        let share_in = |rows: &Vec<&Row>| {
            let mut share = Share::default();
            for row in rows.iter().filter(|row| row.is_graded() && is_counted(row)) {
                share.record(is_hit(row));
            }
            share.value()
        };
        self.rows_by_repeat.iter().filter_map(share_in).collect()
    }

    /// Whether the majority baseline gets the row right.
    pub fn majority_is_right(&self, row: &Row) -> bool {
        self.commonest_answers.get(&row.question) == Some(&row.answer)
    }
}

/// "Pilot, gpt-4o-mini", or for a run with no name its model alone.
fn title_of(run: &RunRows) -> String {
    let model = short_model_name(&run.model);
    match &run.name {
        Some(name) => format!("{name}, {model}"),
        None => model.to_owned(),
    }
}

fn commonest_answers(rows: &[&Row]) -> BTreeMap<QuestionKind, u64> {
    let mut counts: BTreeMap<QuestionKind, BTreeMap<u64, u64>> = BTreeMap::new();
    for row in rows {
        *counts.entry(row.question).or_default().entry(row.answer).or_default() += 1;
    }
    let mut commonest = BTreeMap::new();
    for (question, answers) in counts {
        if let Some((answer, _)) = answers.into_iter().max_by_key(|&(_, count)| count) {
            commonest.insert(question, answer);
        }
    }
    commonest
}

/// The share of the graded rows that are hits, with its interval. Items over one graph are one cluster.
pub(super) fn measure<'r>(
    rows: impl Iterator<Item = &'r Row>,
    is_hit: &dyn Fn(&Row) -> bool,
) -> Option<(Estimate, Share)> {
    measure_baseline(rows.filter(|row| row.is_graded()), is_hit)
}

/// As [`measure`], but on every row: a baseline needs no response, so a failed request must not move it.
pub(super) fn measure_baseline<'r>(
    rows: impl Iterator<Item = &'r Row>,
    is_hit: &dyn Fn(&Row) -> bool,
) -> Option<(Estimate, Share)> {
    let mut graphs: BTreeMap<&str, Share> = BTreeMap::new();
    for row in rows {
        graphs.entry(&row.graph).or_default().record(is_hit(row));
    }
    let clusters: Vec<Share> = graphs.into_values().collect();
    let estimate = clustered_share(&clusters)?;
    Some((estimate, clusters.into_iter().sum()))
}

pub(super) fn paid_usage(rows: &[&Row]) -> UsageTotal {
    rows.iter().map(|row| row.paid_usage()).sum()
}
