//! What became of each run that a reproduction planned.

use std::collections::BTreeMap;

use graphmoot_core::api::{Run, RunStatus, StopCause};
use graphmoot_core::chat::{Price, Usage};
use graphmoot_core::wording::{counted, listed, thousands};

use super::document::{Omission, row};

const NOT_FINISHED: &str = "not finished, since the command stopped early";

pub struct RunRecord {
    /// Such as "GMAgent on cora".
    pub experiment: String,
    /// The seed, or the repeat's index.
    pub index: u64,
    /// `None` if it was never started.
    pub run: Option<Run>,
}

impl RunRecord {
    pub fn is_finished(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.status == RunStatus::Finished)
    }

    /// Why its results are missing, or some of them.
    fn shortfall(&self) -> Option<String> {
        let Some(run) = &self.run else { return Some(NOT_FINISHED.to_owned()) };
        match (run.status, run.stop_cause, &run.reason) {
            (RunStatus::Finished, ..) => {
                run.failures_in_words().map(|failures| format!("{failures}, which the same command asks again"))
            }
            (RunStatus::Failed, _, Some(reason)) => Some(format!("it failed: {reason}")),
            // The reason's figures would be this run's alone, and the cap is for all.
            (_, Some(StopCause::Cap), _) => Some("the cap was reached".to_owned()),
            (_, _, Some(reason)) => Some(format!("it stopped because {reason}")),
            (_, _, None) => Some(NOT_FINISHED.to_owned()),
        }
    }
}

/// One for each experiment and reason, however many of its runs that concerns.
pub fn shortfalls(records: &[RunRecord]) -> Vec<Omission> {
    let mut counts: BTreeMap<(&str, String), usize> = BTreeMap::new();
    for record in records {
        if let Some(reason) = record.shortfall() {
            *counts.entry((&record.experiment, reason)).or_default() += 1;
        }
    }
    let omission = |((experiment, reason), count): ((&str, String), usize)| {
        let planned = records.iter().filter(|record| record.experiment == experiment).count();
        Omission::new(format!("{experiment}, {count} of {}", counted(planned, "run")), reason)
    };
    counts.into_iter().map(omission).collect()
}

/// How many runs are finished, when they were started, and what they have taken.
pub fn progress_sentence(records: &[RunRecord], price: Option<Price>) -> String {
    let finished = records.iter().filter(|record| record.is_finished()).count();
    let runs = || records.iter().filter_map(|record| record.run.as_ref());
    let dates = match (runs().map(Run::date).min(), runs().map(Run::date).max()) {
        (Some(first), Some(last)) if first == last => format!(" They were started on {first}."),
        (Some(first), Some(last)) => format!(" They were started from {first} to {last}."),
        _ => String::new(),
    };
    let spent: Usage = runs().map(|run| run.committed).sum();
    let cost = price.map(|price| format!(", which cost {:.2}", price.of(spent))).unwrap_or_default();
    let tokens = thousands(spent.tokens());
    format!(
        "Finished: {finished} of {}.{dates} They took at most {tokens} tokens{cost}.",
        counted(records.len(), "run")
    )
}

/// For the top of the report and for each table, if some results are missing.
pub fn incompleteness(records: &[RunRecord]) -> Option<String> {
    let unfinished = records.iter().filter(|record| !record.is_finished()).count();
    let failed: u64 = records.iter().filter_map(|record| record.run.as_ref()).map(|run| run.failed_requests).sum();
    let mut gaps = Vec::new();
    if unfinished > 0 {
        gaps.push(format!("{} did not finish", counted(unfinished, "run")));
    }
    if failed > 0 {
        gaps.push(format!("{} failed", counted(failed as usize, "request")));
    }
    (!gaps.is_empty()).then(|| format!("These results are incomplete, since {}.", listed(&gaps)))
}

/// A row for each run that was started, under a header.
pub fn table(records: &[RunRecord]) -> Vec<Vec<String>> {
    let mut rows = vec![row(["experiment", "index", "run", "status", "date", "tokens", "failed_requests"])];
    for RunRecord { experiment, index, run } in records {
        let Some(run) = run else { continue };
        let mut cells = row([experiment, &index.to_string(), &run.id, &run.status.to_string(), run.date()]);
        cells.extend([run.committed.tokens(), run.failed_requests].map(|count| count.to_string()));
        rows.push(cells);
    }
    rows
}
