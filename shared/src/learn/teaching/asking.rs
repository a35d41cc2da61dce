//! Chooses the nodes that a drawn exercise asks about. As with the recipe, the choice must never change.

use std::cmp::Reverse;

use crate::graph::{NodeNumber, NumberedGraph};
use crate::modqa::{Answer, Question, QuestionKind};
use crate::random::Stream;

/// `None` if too few nodes are left.
pub(super) fn any_question(kind: QuestionKind, end: &NumberedGraph, stream: &mut Stream) -> Option<Question> {
    let mut numbers = end.numbers();
    stream.shuffle(&mut numbers);
    let u = *numbers.first()?;
    let v = if kind.nodes_named() == 2 { *numbers.get(1)? } else { u };
    Some(Question::about(kind, u, v))
}

/// Prefers a question that has a real answer, and then one that cannot be answered without making the operations.
pub(super) fn telling_question(
    kind: QuestionKind,
    start: &NumberedGraph,
    end: &NumberedGraph,
    stream: &mut Stream,
) -> Option<Question> {
    // With yes or no, the answer would always be the opposite of what the first graph shows.
    if kind.nodes_named() == 0 || kind == QuestionKind::EdgeExistence {
        return any_question(kind, end, stream);
    }
    let merit = |question: &Question| {
        let answer = question.answer(end).ok();
        (answer != Some(Answer::NoPath), answer != answer_before(*question, start, end))
    };
    let questions = candidates(kind, end, stream).into_iter().map(|[u, v]| Question::about(kind, u, v));
    questions.min_by_key(|question| Reverse(merit(question)))
}

/// `None` if the question names a node that was added.
fn answer_before(question: Question, start: &NumberedGraph, end: &NumberedGraph) -> Option<Answer> {
    let about_start = question.map_numbers(|number| start.number(end.id(number).ok()?))?;
    about_start.answer(start).ok()
}

pub(super) fn operations_change_answer(question: Question, start: &NumberedGraph, end: &NumberedGraph) -> bool {
    question.answer(end).ok() != answer_before(question, start, end)
}

/// Whether it asks for the path between two nodes that a path joins, and no single edge does.
pub(super) fn asks_for_indirect_path(question: Question, end: &NumberedGraph) -> bool {
    let Question::ShortestPath { u, v } = question else { return false };
    end.weight(u, v).is_none() && question.answer(end).ok() != Some(Answer::NoPath)
}

/// In random order. Of all pairs only a few are tried, since each may cost a search for a path.
fn candidates(kind: QuestionKind, end: &NumberedGraph, stream: &mut Stream) -> Vec<[NodeNumber; 2]> {
    if kind == QuestionKind::EdgeWeight {
        let mut edges = end.edges();
        stream.shuffle(&mut edges);
        return edges;
    }
    let mut numbers = end.numbers();
    stream.shuffle(&mut numbers);
    if kind.nodes_named() == 1 {
        return numbers.into_iter().map(|node| [node, node]).collect();
    }
    let mut pairs: Vec<_> = numbers.windows(2).flat_map(|pair| [[pair[0], pair[1]], [pair[1], pair[0]]]).collect();
    // A path of one edge is too easy, so such pairs come last.
    pairs.sort_by_key(|&[u, v]| end.weight(u, v).is_some());
    pairs
}
