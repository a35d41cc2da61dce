//! The last columns of `predictions.csv`: the runner-up, each class's probability, and the text.

use std::collections::HashSet;

use super::class_probabilities::ClassProbabilities;
use crate::dataset::{CaseId, Dataset, LABEL_SEPARATOR, Question, Target};
use crate::wording::clipped;

/// A spreadsheet's cell holds 32,767 units of UTF-16, of which a character may take two.
const MAX_TEXT_CHARS: usize = 16_000;

/// Adds their names. One that the header has already, in any letter case, gets a number.
pub(super) fn extend_header(header: &mut Vec<String>, question: &Question) {
    let mut names = vec!["runner_up".to_owned(), "runner_up_probability".to_owned()];
    names.extend(question.classes.iter().map(|class| format!("p_{}", on_one_line(class))));
    let texts: &[&str] = if question.target == Target::Link { &["source_text", "target_text"] } else { &["text"] };
    names.extend(texts.iter().map(|&name| name.to_owned()));

    let own_names: HashSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let mut taken: HashSet<String> = header.iter().map(|name| name.to_lowercase()).collect();
    for name in names {
        // A numbered name must not be that of a later class.
        let numbered = (2..).map(|number: u32| format!("{name}_{number}"));
        let others = numbered.filter(|other| !own_names.contains(&other.to_lowercase()));
        header.extend(std::iter::once(name.clone()).chain(others).find(|free| taken.insert(free.to_lowercase())));
    }
}

pub(super) fn extend_row(
    row: &mut Vec<String>,
    question: &Question,
    dataset: &Dataset,
    case: CaseId,
    probabilities: ClassProbabilities,
) {
    let ClassProbabilities { by_class, runner_up } = probabilities;
    row.push(question.joined(&runner_up.answer, LABEL_SEPARATOR));
    row.push(format!("{:.4}", runner_up.confidence));
    row.extend(by_class.iter().map(|probability| format!("{probability:.4}")));
    let nodes = question.nodes(case).into_iter().filter_map(|node| dataset.nodes.get(node.index()));
    row.extend(nodes.map(|node| on_one_line(&node.text)));
}

/// So that a row stays one line of the file.
fn on_one_line(text: &str) -> String {
    clipped(&text.replace(char::is_control, " "), MAX_TEXT_CHARS)
}
