//! Reads "yes" or "no", said outright or as a statement about the edge or the cycle.

use std::ops::Range;

use super::clauses::{HYPOTHESIS, NEGATION, PAST, clauses};
use super::last_stated::{Strength, after_answer_cue, last_stated};
use super::mentions::node_lists;
use super::prose::Prose;
use super::sentence::Sentence;
use super::value::Read;
use crate::graph::NodeNumber;
use crate::modqa::problem::{Answer, Question};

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

fn outright(sentence: &Sentence, opens_response: bool) -> Option<(Read, Strength)> {
    let position = (0..sentence.len()).rev().find(|&at| is_yes_or_no(sentence, at))?;
    let is_marked = after_answer_cue(sentence) == Some(position) || opens_response && position <= 2;
    let strength = if is_marked { Strength::Marked } else { Strength::Stated };
    let answer = Answer::YesNo(sentence.word_is(position, "yes true"));
    Some((Read::of(sentence.span(position, position), answer), strength))
}

fn is_yes_or_no(sentence: &Sentence, at: usize) -> bool {
    let before = at.wrapping_sub(1);
    let leads = at == 0 || sentence.mark_is(before, ":,{(") || sentence.word_is(before, "is so therefore thus hence");
    // "No cycle exists" is a statement, and "true" may be an adjective.
    let stands_alone = !sentence.is_word(at + 1) || sentence.word_is(at + 1, "because since as there they");
    leads && (sentence.word_is(at, "yes") || sentence.word_is(at, "no true false") && stands_alone)
}

/// The last of the sentence's strongest clauses.
fn statement(sentence: &Sentence, question: Question) -> Option<(Read, Strength)> {
    // Each list of nodes belongs to the clause that it starts in.
    let mut nodes_at: Vec<Vec<NodeNumber>> = vec![Vec::new(); sentence.len()];
    for list in node_lists(sentence) {
        nodes_at[list.first] = list.numbers().collect();
    }
    let read = |clause: Range<usize>| read_clause(sentence, clause.clone(), &nodes_at[clause].concat(), question);
    clauses(sentence).into_iter().filter_map(read).max_by_key(|(_, strength)| *strength)
}

fn read_clause(
    sentence: &Sentence,
    clause: Range<usize>,
    nodes: &[NodeNumber],
    question: Question,
) -> Option<(Read, Strength)> {
    let has = |words| sentence.has_word(clause.clone(), words);
    let is_hypothesis = has(HYPOTHESIS) && !has(NEGATION) || has("if whether");
    // As in "A cycle is a path that …".
    let opens_like_definition = sentence.word_is(clause.start, "a") && sentence.word_is(clause.start + 2, "is in");
    let is_definition = has(DEFINING) || opens_like_definition && !has("present formed found");
    if is_hypothesis || is_definition {
        return None;
    }
    let is_on_topic = match question {
        Question::EdgeExistence { u, v } => {
            let names_both = nodes.contains(&u) && nodes.contains(&v);
            let refers_to_both = nodes.is_empty() && has("they them such there");
            (names_both || refers_to_both) && has(LINKS)
        }
        _ => has(CYCLES),
    };
    if !is_on_topic {
        return None;
    }
    // "Not acyclic" is a yes, but "acyclic, with no cycles" is not.
    let is_yes = if has(NEGATIVE_IN_ITSELF) { has("not") } else { !has(NEGATION) };
    // That some nodes form no cycle says little of the whole graph.
    let is_partial = question == Question::Cycle && !nodes.is_empty() && has(NEGATION);
    let strength = if is_partial || has(PAST) { Strength::Weak } else { Strength::Stated };
    Some((Read::of(sentence.span(clause.start, clause.end - 1), Answer::YesNo(is_yes)), strength))
}
