//! Reads "yes" or "no", said outright or as a statement about the edge or the cycle.

use super::Read;
use super::latest::{Force, HYPOTHESIS, NEGATION, PAST, after_answer_cue, clauses, last_stated};
use super::mentions::node_lists;
use super::prose::{Kind, Prose, Sentence};
use crate::modqa::{Answer, Question};

const LINKS: &str = "connected adjacent edge connection linked link friends neighbors neighbours neighbor neighbour \
    wrote write written coauthored coauthors collaborated disconnected unconnected";
const CYCLES: &str = "cycle cycles cyclic acyclic triangle forest";
const NEGATIVE_IN_ITSELF: &str = "acyclic forest disconnected unconnected";
const DEFINING: &str = "defined means occurs when add remove adding removing";

pub(super) fn read(prose: &Prose, question: Question) -> Option<Read> {
    let mut is_first = true;
    last_stated(prose, |sentence, _| {
        let opens_response = std::mem::take(&mut is_first);
        outright(sentence, opens_response).or_else(|| statement(sentence, question))
    })
}

fn outright(sentence: &Sentence, opens_response: bool) -> Option<(Read, Force)> {
    let announced_at = after_answer_cue(sentence);
    let position = (0..sentence.len()).rev().find(|&at| {
        let before = at.wrapping_sub(1);
        let leads =
            at == 0 || sentence.mark_is(before, ":,{(") || sentence.word_is(before, "is so therefore thus hence");
        // "No cycle exists" is a statement, and "true" may be an adjective.
        let stands_alone =
            sentence.kind(at + 1) != Some(Kind::Word) || sentence.word_is(at + 1, "because since as there they");
        leads && (sentence.word_is(at, "yes") || sentence.word_is(at, "no true false") && stands_alone)
    })?;
    let is_marked = announced_at == Some(position) || opens_response && position <= 2;
    let answer = Answer::YesNo(sentence.word_is(position, "yes true"));
    Some((Read::of(sentence.span(position, position), answer), if is_marked { Force::Marked } else { Force::Stated }))
}

fn statement(sentence: &Sentence, question: Question) -> Option<(Read, Force)> {
    let mut node_at = vec![None; sentence.len()];
    for list in node_lists(sentence) {
        let first = list.first;
        let numbers = list.numbers().collect::<Vec<_>>();
        node_at[first] = Some(numbers);
    }
    let says = |clause: std::ops::Range<usize>| {
        let has = |words| sentence.has_word(clause.clone(), words);
        let is_definition = sentence.word_is(clause.start, "a")
            && sentence.word_is(clause.start + 2, "is in")
            && !has("present formed found");
        if has(HYPOTHESIS) && !has(NEGATION) || has("if whether") || has(DEFINING) || is_definition {
            return None;
        }
        let nodes: Vec<u32> = node_at[clause.clone()].iter().flatten().flatten().copied().collect();
        let is_on_topic = match question {
            Question::EdgeExistence { u, v } if has(LINKS) && nodes.contains(&u) && nodes.contains(&v) => true,
            Question::EdgeExistence { .. } if has(LINKS) && nodes.is_empty() => has("they them such there"),
            Question::Cycle if has(CYCLES) => nodes.is_empty() || !has(NEGATION),
            _ => return None,
        };
        // "Not acyclic" is a yes, but "acyclic, with no cycles" is not.
        let is_yes = if has(NEGATIVE_IN_ITSELF) { has("not") } else { !has(NEGATION) };
        let force = if is_on_topic && !has(PAST) { Force::Stated } else { Force::Weak };
        (is_on_topic || question == Question::Cycle)
            .then(|| (Read::of(sentence.span(clause.start, clause.end - 1), Answer::YesNo(is_yes)), force))
    };
    clauses(sentence).into_iter().filter_map(says).max_by_key(|(_, force)| *force)
}
