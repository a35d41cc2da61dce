//! Tables on a whole analysis. The first row of each is its header.

use std::collections::BTreeMap;

use super::analysis::Report;
use super::scores::{FINAL, ScoredOn};
use crate::dataset::{Answer, AnswerKey, Split, Target};
use crate::gmagent::gnn::TrainedAgent;
use crate::gmagent::settings::Settings;
use crate::gmagent::state::AnalysisState;
use crate::stats::{Estimate, Share};
use crate::wording::{counted, percent};

/// The agents' agreement is measured on at most this many cases, evenly spaced.
const MAX_COMPARED_CASES: usize = 4000;

/// A row with a heading in its first cell.
pub(super) fn row(heading: &str, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut row = vec![heading.to_owned()];
    row.extend(cells);
    row
}

impl Report {
    /// Each method's scores. With the single-LLM baseline, all are scored on the cases that it was asked.
    pub fn table(&self, settings: &Settings) -> Vec<Vec<String>> {
        let test_noun = format!("test {}", self.target.case_noun());
        let (intervals, cases) = if settings.single_llm && !self.debated_intervals.is_empty() {
            (&self.debated_intervals, counted(self.debated, &test_noun))
        } else if self.scored_on == ScoredOn::Test {
            (&self.intervals, counted(self.split_size(Split::Test), &test_noun))
        } else {
            (&self.intervals, counted(self.split_size(Split::Train), "cross-validated node"))
        };
        let metrics = self.target.metrics();
        let mut table = vec![row(&cases, metrics.map(|metric| format!("{} (95% interval)", metric.title())))];
        for (name, title) in Self::methods(settings) {
            // The panel changes no training node's answer, so that row would only repeat the vote.
            if name == FINAL && self.scored_on == ScoredOn::CrossValidation {
                continue;
            }
            let Some(estimates) = intervals.get(&name) else { continue };
            let cell = |metric| estimates.get(&metric).copied().map_or("–".to_owned(), Estimate::in_percent);
            table.push(row(&title, metrics.map(cell)));
        }
        table
    }
}

/// The confusion matrix of the final answers on the test cases. With several labels, each label's hits and errors.
pub fn confusion_table(state: &AnalysisState, key: &AnswerKey) -> Vec<Vec<String>> {
    let classes: Vec<String> =
        (0..state.question.classes.len()).map(|class| state.question.class_phrase(class)).collect();
    let results = key.answers.iter().map(|(&case, truth)| (truth, state.prediction(case).opinion.answer));
    if state.question.target == Target::SeveralLabels {
        errors_by_label(&classes, results)
    } else {
        confusion_matrix(&classes, results)
    }
}

fn confusion_matrix<'a>(classes: &[String], results: impl Iterator<Item = (&'a Answer, Answer)>) -> Vec<Vec<String>> {
    // True classes that no training node has share one row, after the others.
    let unseen = classes.len();
    let mut counts: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    for (truth, answer) in results {
        *counts.entry((truth.first().min(unseen), answer.first())).or_default() += 1;
    }
    let mut row_names: Vec<&str> = classes.iter().map(String::as_str).collect();
    if counts.keys().any(|&(truth, _)| truth == unseen) {
        row_names.push("any other");
    }
    let mut table = vec![row("True (rows) / predicted (columns)", classes.iter().cloned())];
    for (truth, name) in row_names.into_iter().enumerate() {
        let cell = |predicted| counts.get(&(truth, predicted)).copied().unwrap_or(0).to_string();
        table.push(row(name, (0..classes.len()).map(cell)));
    }
    table
}

fn errors_by_label<'a>(classes: &[String], results: impl Iterator<Item = (&'a Answer, Answer)>) -> Vec<Vec<String>> {
    #[derive(Default)]
    struct Counts {
        found: usize,
        missed: usize,
        given_wrongly: usize,
    }
    let mut by_label: BTreeMap<usize, Counts> = BTreeMap::new();
    for (truth, answer) in results {
        for &label in truth.classes() {
            let counts = by_label.entry(label).or_default();
            if answer.has(label) {
                counts.found += 1;
            } else {
                counts.missed += 1;
            }
        }
        for &label in answer.classes().iter().filter(|&&label| !truth.has(label)) {
            by_label.entry(label).or_default().given_wrongly += 1;
        }
    }
    let mut table = vec![row("Label", ["found", "missed", "given wrongly"].map(str::to_owned))];
    for (label, name) in classes.iter().enumerate() {
        let Counts { found, missed, given_wrongly } = by_label.remove(&label).unwrap_or_default();
        table.push(row(name, [found, missed, given_wrongly].map(|count| count.to_string())));
    }
    table
}

/// How often each two GNN agents agree, on the cases to be predicted.
pub fn agent_agreement_table(state: &AnalysisState) -> Vec<Vec<String>> {
    let names: Vec<String> = state.gnns.agents.iter().map(|trained| trained.agent.title()).collect();
    let stride = state.question.open_cases().count().div_ceil(MAX_COMPARED_CASES).max(1);
    let answer_of = |trained: &TrainedAgent, case| {
        (!trained.abstains_on(case)).then(|| state.gnns.opinion_of(trained, case).answer)
    };
    let answers_on = |case| state.gnns.agents.iter().map(|trained| answer_of(trained, case)).collect();
    let answers: Vec<_> = state.question.open_cases().step_by(stride).map(answers_on).collect();
    agreement_table(&names, &answers)
}

/// How often the GNN vote and each expert agree with one another, in the debates' last rounds.
pub fn expert_agreement_table(state: &AnalysisState, experts: impl Iterator<Item = String>) -> Vec<Vec<String>> {
    let names = row("GNN vote", experts);
    let mut answers = Vec::new();
    for &case in state.debates.keys() {
        let Some(votes) = state.last_votes(case) else { continue };
        let mut on_case = vec![Some(state.gnns.vote(case).answer)];
        on_case.extend(votes.into_iter().map(|vote| Some(vote?.answer)));
        answers.push(on_case);
    }
    agreement_table(&names, &answers)
}

/// `answers` is by case, then by position in `names`. Two are compared on the cases that both answered.
fn agreement_table(names: &[String], answers: &[Vec<Option<Answer>>]) -> Vec<Vec<String>> {
    let cell = |a: usize, b: usize| {
        let mut same = Share::default();
        for on_case in answers {
            if let (Some(Some(first)), Some(Some(second))) = (on_case.get(a), on_case.get(b)) {
                same.record(first == second);
            }
        }
        match same.value() {
            Some(share) if a != b => percent(share),
            _ => "–".to_owned(),
        }
    };
    let mut table = vec![row("Agrees with", names.iter().cloned())];
    for (a, name) in names.iter().enumerate() {
        table.push(row(name, (0..names.len()).map(|b| cell(a, b))));
    }
    table
}
