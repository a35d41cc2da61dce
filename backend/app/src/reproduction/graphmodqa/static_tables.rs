//! The paper's Tables 1 and 2, on questions about a graph with no edits, with our accuracy beside its models'.

use graphmoot_core::modqa::report::{Filter, Point, pooled_accuracy};
use graphmoot_core::modqa::{Encoding, QuestionKind};
use graphmoot_core::wording::{TitledTable, short_model_name, spaced};

use super::experiment::Experiment;
use super::published::{ACCURACIES, MODELS, QUESTIONS};
use super::results::Results;
use crate::reproduction::document::{NO_VALUE, Table, number, row};

const COLUMNS: [&str; 8] = ["encoding", "question", "accuracy", "low", "high", "deviation", "hits", "items"];
const NOTE: &str = "Accuracy in percent. Ours has its 95% interval, and the last four columns are the paper's. \
    Their means are computed from its rows, and a few differ from those that it prints. Its PaLM 2 is left out.";

pub fn static_tables(model: &str, results: &Results) -> Vec<Table> {
    let is_matrix = |encoding| encoding == Encoding::AdjacencyMatrix;
    let table_1 = "Table 1: Questions about a graph with no edits, in nine encodings";
    let table_2 = "Table 2: Questions about an adjacency matrix with no edits";
    vec![
        static_table("table-1", table_1, |encoding| !is_matrix(encoding), model, results),
        static_table("table-2", table_2, is_matrix, model, results),
    ]
}

fn static_table(
    file_stem: &'static str,
    title: &str,
    has_encoding: impl Fn(Encoding) -> bool,
    model: &str,
    results: &Results,
) -> Table {
    let ours = format!("Ours: {}", short_model_name(model));
    let header = [["Encoding", "Question", &ours, "Responses"], MODELS].concat();
    let mut shown = TitledTable { note: NOTE.to_owned(), ..TitledTable::new(title, &header) };
    let mut numbers = vec![[row(COLUMNS), row(MODELS)].concat()];
    for (encoding, by_question) in ACCURACIES.into_iter().filter(|&(encoding, _)| has_encoding(encoding)) {
        let mut rows: Vec<_> = QUESTIONS.into_iter().map(Some).zip(by_question).collect();
        rows.push((None, mean_of_each_model(&by_question)));
        for (question, in_the_paper) in rows {
            let ours = accuracy(results, encoding, question);
            let question = question.map_or("mean".to_owned(), |question| question.to_string());
            let mut texts = row([&spaced(encoding), &spaced(&question)]);
            texts.extend(ours.as_ref().map_or_else(|| row([NO_VALUE, "0"]), texts_of));
            texts.extend(in_the_paper.map(|percent| format!("{percent:.1}")));
            shown.rows.push(texts);

            let mut values = row([&encoding.to_string(), &question]);
            values.extend(ours.as_ref().map_or_else(|| row(["", "", "", "", "0", "0"]), numbers_of));
            values.extend(in_the_paper.map(|percent| number(Some(percent / 100.0))));
            numbers.push(values);
        }
    }
    Table { file_stem, shown, numbers }
}

fn mean_of_each_model(by_question: &[[f64; MODELS.len()]]) -> [f64; MODELS.len()] {
    std::array::from_fn(|model| by_question.iter().map(|row| row[model]).sum::<f64>() / by_question.len() as f64)
}

/// With no `question`, on all of them.
fn accuracy(results: &Results, encoding: Encoding, question: Option<QuestionKind>) -> Option<Point> {
    let filter = Filter { encoding: Some(encoding), question, ..Filter::default() };
    pooled_accuracy(results.repeats(Experiment::Static), &filter)
}

fn texts_of(Point { estimate, share, deviation, .. }: &Point) -> Vec<String> {
    let [value, low, high] = [estimate.value, estimate.low, estimate.high].map(|share| 100.0 * share);
    let spread = deviation.map(|deviation| format!(", SD {:.1}", 100.0 * deviation)).unwrap_or_default();
    vec![format!("{value:.1} ({low:.0} to {high:.0}){spread}"), share.trials.to_string()]
}

fn numbers_of(Point { estimate, share, deviation, .. }: &Point) -> Vec<String> {
    let shares = [Some(estimate.value), Some(estimate.low), Some(estimate.high), *deviation].map(number);
    shares.into_iter().chain([share.hits.to_string(), share.trials.to_string()]).collect()
}
