//! Puts the tables and the figure together, with what a reader must know to compare them with the paper's.

use graphmoot_core::stats::mean_and_deviation;
use graphmoot_core::wording::{counted, listed, percent};

use super::debates_table::debates_table;
use super::figure_3::figure_3;
use super::method::Method;
use super::plan::{Choices, Plan};
use super::results::Results;
use super::score_tables::{table_2, table_5};
use crate::reproduction::document::{Document, Omission};
use crate::reproduction::run_record::{self, RunRecord};

/// With a larger share of turns that give no answer, the scores say little about the method.
const MAX_USUAL_ABSTENTIONS: f64 = 0.1;

const METHOD: [&str; 4] = [
    "Every run has the settings of --preset paper. A GCN and a GAT label the nodes, and four experts debate those on \
     which they disagree. Each seed has its own training, and its own split unless the data has a fixed one.",
    "The paper's experts are a Qwen2-7B that was tuned on each graph, and its summary agent is GPT-4o. Our GraphGPT is \
     built on a small model, and is tuned on each graph's training labels. Our model alone also sees the training labels \
     of a node's neighbours, and is wrong where it gives no readable answer. So these rows do not compare like with like.",
    "Where a node has several labels, as on IMDB, each of our agents fits its threshold on the validation nodes. That \
     raises its F1, and the paper mentions no such step.",
    "Figure 3 (a) is scored on the validation nodes, as in the paper. Those also chose each network's best epoch. With \
     one label on a node, Micro-F1 is the accuracy. In (b), the GCN's time is that of the whole graph divided by its \
     nodes.",
];

/// The parts of the paper that are no part of this command.
const OTHER_PARTS: [(&str, &str); 4] = [
    ("Table 2's five language models", "only the model that you name is asked"),
    ("Tables 3 and 4, which compare models", "run this command with another --model or --summary-model"),
    ("Figures 4 and 7, on links", "run graphmoot experiment with --preset paper on pubmed and dblp"),
    ("Figures 5 and 6", "run graphmoot experiment with --preset paper, and other --agents or --experts"),
];

pub fn document(plan: &Plan, results: &Results, runs: &[RunRecord]) -> Document {
    let mut introduction = vec![setup(plan), run_record::progress_sentence(runs, plan.choices.limits.price)];
    for data in &plan.data {
        let remarks = data.summary.remarks();
        if !remarks.is_empty() {
            introduction.push(format!("About {}: {}", data.name, remarks.join(" ")));
        }
    }
    let mut omissions = plan.omissions.clone();
    omissions.extend(run_record::shortfalls(runs));
    omissions.extend(OTHER_PARTS.map(|(what, reason)| Omission::new(what, reason)));
    let mut method = Vec::from(METHOD.map(str::to_owned));
    method.extend(plan.data.iter().filter_map(|data| graph_tokens_sentence(&data.name, results)));
    let mut document = Document {
        title: "GMAgent: our results beside the paper's".to_owned(),
        introduction,
        tables: vec![table_2(plan, results), table_5(plan, results), debates_table(plan, results)],
        figure_groups: vec![figure_3(plan, results)],
        omissions,
        method,
        runs: run_record::table(runs),
    };
    for caveat in [run_record::incompleteness(runs), abstentions_caveat(results)].into_iter().flatten() {
        document.add_caveat(&caveat);
    }
    document
}

fn abstentions_caveat(results: &Results) -> Option<String> {
    let share = results.all_abstentions().value().filter(|&share| share > MAX_USUAL_ABSTENTIONS)?;
    Some(format!("The model gave no readable answer in {} of its turns, so its scores say little.", percent(share)))
}

fn setup(plan: &Plan) -> String {
    let Choices { model, summary_model, seeds, sampling, .. } = &plan.choices;
    let summary_model = summary_model.as_ref().unwrap_or(model);
    let data: Vec<&str> = plan.data.iter().map(|data| data.name.as_str()).collect();
    let settings = sampling.in_words();
    let settings = if settings.is_empty() { String::new() } else { format!(" ({})", settings.join(", ")) };
    format!(
        "The experts are {model}{settings}, and the summary agent is {summary_model}. Each method is to have {} on {}.",
        counted(*seeds as usize, "seed"),
        listed(&data)
    )
}

/// GraphGPT's ablation, as a mean over the seeds.
fn graph_tokens_sentence(data: &str, results: &Results) -> Option<String> {
    let trainings = results.reports(data, Method::GraphGpt).flat_map(|report| report.training.values());
    let records = trainings.filter_map(|training| training.graphgpt.as_deref());
    let scores = records.filter_map(|record| record.score_with_own_tokens.zip(record.score_with_shuffled_tokens));
    let (own, shuffled): (Vec<f64>, Vec<f64>) = scores.unzip();
    if own.is_empty() {
        return None;
    }
    let [own, shuffled] = [own, shuffled].map(|scores| percent(mean_and_deviation(&scores).0));
    Some(format!(
        "On validation nodes of {data}, our GraphGPT has a Micro-F1 of {own} with each node's own graph tokens, and of \
         {shuffled} with another node's."
    ))
}
