//! Puts the tables and the figures together, with what a reader must know to compare them with the paper's.

use graphmoot_core::modqa::Outcome;
use graphmoot_core::modqa::report::{Filter, METHOD, pooled_accuracy};
use graphmoot_core::wording::{TitledTable, counted, thousands};
use strum::VariantArray;

use super::experiment::Experiment;
use super::figures::figure_groups;
use super::plan::{Choices, Plan};
use super::results::Results;
use super::static_tables::static_tables;
use crate::reproduction::document::{Document, NO_VALUE, Omission, Table, number, row};
use crate::reproduction::run_record::{self, RunRecord};

const FIGURES_NOTE: &str = "The paper draws its figures without printing their numbers, so ours stand beside its \
    findings in words. Its graphs were random too, and are not the same as ours. For the baselines and the paired \
    comparisons of any run below, use the command graphmoot modqa report.";
const QUICK_CAVEAT: &str = "This is the quick version. It has only graphs of up to 7 nodes, which are the easiest, and \
    too few of them to compare with the paper.";

pub fn document(plan: &Plan, results: &Results, runs: &[RunRecord]) -> Document {
    let choices = &plan.choices;
    let mut omissions = run_record::shortfalls(runs);
    omissions.push(Omission::new("The paper's own models", "only the model that you name is asked"));
    let mut tables = vec![overview(results)];
    tables.extend(static_tables(&choices.model, results));
    let mut document = Document {
        title: "GraphModQA: our results beside the paper's".to_owned(),
        introduction: vec![setup(choices), run_record::progress_sentence(runs, choices.limits.price)],
        tables,
        figure_groups: figure_groups(results),
        omissions,
        method: vec![FIGURES_NOTE.to_owned(), METHOD.to_owned()],
        runs: run_record::table(runs),
    };
    if choices.is_quick {
        document.add_caveat(QUICK_CAVEAT);
    }
    if let Some(caveat) = run_record::incompleteness(runs) {
        document.add_caveat(&caveat);
    }
    document
}

fn setup(Choices { model, graphs, repeats, max_tokens, sampling, .. }: &Choices) -> String {
    let mut settings = sampling.in_words();
    settings.push(format!("replies of up to {} tokens", thousands(u64::from(*max_tokens))));
    let mut text = format!("The model is {model} ({}).", settings.join(", "));
    if let Some(graphs) = graphs {
        text += &format!(" Each family, and each size and density, has {}.", counted(*graphs as usize, "graph"));
    }
    if *repeats > 1 {
        text += &format!(
            " Each item is to be asked {repeats} times. The finished repeats are pooled, and SD is the standard deviation \
             between them, in points."
        );
    }
    text
}

/// The paper has no such table. It shows whether low scores come from wrong answers, or from responses with no answer.
fn overview(results: &Results) -> Table {
    const OUTCOMES: [Outcome; 3] = [Outcome::Wrong, Outcome::Unreadable, Outcome::Truncated];
    let header = ["Experiment", "Repeats", "Accuracy", "Wrong", "No answer", "Cut off"];
    let mut shown = TitledTable::new("The experiments", &header);
    shown.note = "A response that is cut off, or in which no answer is found, counts as not correct.".to_owned();
    let columns = ["experiment", "repeats", "accuracy", "deviation", "items", "wrong", "unreadable", "truncated"];
    let mut numbers = vec![row(columns)];
    for &experiment in Experiment::VARIANTS {
        let runs = results.repeats(experiment);
        let repeats = runs.iter().filter(|run| !run.rows.is_empty()).count().to_string();
        let count = |outcome| runs.iter().flat_map(|run| &run.rows).filter(|row| row.outcome == outcome).count();
        let counts = Vec::from(OUTCOMES.map(|outcome| count(outcome).to_string()));
        let point = pooled_accuracy(runs, &Filter::default());
        let point = point.as_ref();

        let accuracy = point.map_or(NO_VALUE.to_owned(), |point| point.text());
        shown.rows.push([row([experiment.title(), &repeats, &accuracy]), counts.clone()].concat());

        let accuracy = number(point.map(|point| point.estimate.value));
        let deviation = number(point.and_then(|point| point.deviation));
        let items = point.map_or(0, |point| point.share.trials).to_string();
        numbers.push([row([experiment.title(), &repeats, &accuracy, &deviation, &items]), counts].concat());
    }
    Table { file_stem: "experiments", shown, numbers }
}
