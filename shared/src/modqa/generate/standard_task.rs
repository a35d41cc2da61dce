//! Recognises an operation or a question in the standard prompt's words, by writing each that it could be.

use strum::VariantArray;

use crate::graph::{Edit, NodeNumber, NumberedGraph, Weight};
use crate::modqa::problem::Problem;
use crate::modqa::question::{Question, QuestionKind};

/// A standard sentence names at most three nodes, an operation and a weight.
const MAX_MENTIONS: usize = 8;

/// Whether it is the sentence for any edit that follows the problem's first `done` operations.
pub(super) fn is_standard_operation(sentence: &str, problem: &Problem, start: &NumberedGraph, done: usize) -> bool {
    let mut other = problem.clone();
    other.operations.truncate(done);
    let words = sentence.split(' ').map(|word| word.trim_end_matches('.'));
    let weights: Vec<Weight> = words.filter_map(|word| word.parse().ok()).take(MAX_MENTIONS).collect();
    let mut edits = node_pairs(sentence, &other).into_iter().flat_map(|[u, v]| edits_at(u, v, &weights));
    edits.any(|edit| {
        other.operations.truncate(done);
        other.operations.push(edit);
        other.operation_sentences(start).last().is_some_and(|standard| standard == sentence)
    })
}

/// Whether it is any question that follows the problem's operations.
pub(super) fn is_standard_question(text: &str, problem: &Problem) -> bool {
    let mut other = problem.clone();
    let questions_about =
        |[u, v]: [NodeNumber; 2]| QuestionKind::VARIANTS.iter().map(move |&it| Question::about(it, u, v));
    node_pairs(text, problem).into_iter().flat_map(questions_about).any(|question| {
        other.question = question;
        other.question_text() == text
    })
}

/// Of the nodes that the text names, as they are called after the problem's operations. There is always one pair.
fn node_pairs(text: &str, problem: &Problem) -> Vec<[NodeNumber; 2]> {
    let labels = problem.final_labels();
    let is_named = |&number: &NodeNumber| {
        let label = labels.in_prose(number).to_string();
        text.match_indices(&label).any(|(start, _)| !text[start + label.len()..].starts_with(char::is_alphanumeric))
    };
    let mut nodes: Vec<NodeNumber> = (0..problem.nodes_ever()).filter(is_named).take(MAX_MENTIONS).collect();
    if nodes.is_empty() {
        nodes.push(0);
    }
    nodes.iter().flat_map(|&u| nodes.iter().map(move |&v| [u, v])).collect()
}

fn edits_at(u: NodeNumber, v: NodeNumber, weights: &[Weight]) -> Vec<Edit> {
    let mut edits = vec![
        Edit::add_edge(u, v),
        Edit::RemoveEdge { u, v },
        Edit::AddNode,
        Edit::RemoveNode { node: u },
        Edit::ContractEdge { u, v },
        Edit::SubdivideEdge { u, v },
        Edit::ReverseEdge { u, v },
    ];
    for &weight in weights {
        edits.extend([Edit::AddEdge { u, v, weight: Some(weight) }, Edit::SetWeight { u, v, weight }]);
    }
    edits
}
