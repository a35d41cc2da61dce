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
        let about_start = question.map_numbers(|number| start.number(end.id(number).ok()?));
        let answer_before = about_start.and_then(|question| question.answer(start).ok());
        (answer != Some(Answer::NoPath), answer != answer_before)
    };
    let questions = candidates(kind, end, stream).into_iter().map(|[u, v]| Question::about(kind, u, v));
    questions.min_by_key(|question| Reverse(merit(question)))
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
