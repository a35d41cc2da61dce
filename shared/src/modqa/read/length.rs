//! Reads an edge's weight or a path's length: a number that may be a decimal, or "no path".

use super::candidates::{Candidate, Readings};
use super::choice::Strength;
use super::clauses::past_positions;
use super::cues::after_answer_cue;
use super::mentions::node_lists;
use super::numbers::{decimal_at, number_at};
use super::prose::Prose;
use super::sentence::Sentence;
use super::value::{Read, Unreadable};
use crate::graph::Weight;
use crate::modqa::question::{Answer, QuestionKind};

const LEADS_TO_VALUE: &str =
    "is be equals becomes remains of now still length weight weighs cost costs distance total totals";
const LABELS: &str = "node nodes vertex row column operation step";
const FILLERS: &str = "so thus therefore length weight distance units edges edge steps hops";

/// `ends` are the keys of the two nodes that were asked about.
pub(super) fn read(prose: &Prose, ends: &[u32]) -> Result<Read, Unreadable> {
    let mut readings = Readings::new();
    // Whether the response so far is nothing but values.
    let mut is_opening = true;
    for sentence in prose.sentences().filter(|sentence| !sentence.is_line_of_adjacency_list()) {
        let mut candidates = candidates_in(&sentence, ends);
        is_opening &= matches!(&candidates[..], [only] if stands_alone(&sentence, only.first, only.last));
        if is_opening {
            candidates[0].strength = Strength::Marked;
        }
        readings.add(&sentence, candidates);
    }
    readings.choose(|given| Read::of(given.span, given.value))
}

fn candidates_in(sentence: &Sentence, ends: &[u32]) -> Vec<Candidate<Answer>> {
    let mut candidates = Vec::new();
    let mut at = 0;
    while at < sentence.len() {
        let candidate = absence_at(sentence, at).or_else(|| value_at(sentence, at));
        at = candidate.as_ref().map_or(at, |candidate| candidate.last) + 1;
        candidates.extend(candidate);
    }
    if candidates.is_empty() {
        return candidates;
    }
    let is_past = past_positions(sentence);
    let announced_at = after_answer_cue(sentence);
    let strength = strength_in(sentence, ends, &candidates);
    for candidate in &mut candidates {
        candidate.strength = match candidate.strength {
            _ if announced_at == Some(candidate.first) => Strength::Marked,
            _ if is_past[candidate.last] => Strength::Aside,
            own => own.min(strength),
        };
    }
    candidates
}

/// A sentence that names other nodes may be about another edge, or about a path that is only being tried.
fn strength_in(sentence: &Sentence, ends: &[u32], candidates: &[Candidate<Answer>]) -> Strength {
    let is_value = |at: usize| candidates.binary_search_by_key(&at, |candidate| candidate.last).is_ok();
    let lists = node_lists(sentence);
    let nodes: Vec<u32> = lists.iter().filter(|list| !is_value(list.first)).flat_map(|list| list.numbers()).collect();
    let names_others = nodes.iter().any(|node| !ends.contains(node));
    let is_reversed =
        sentence.task.graph.directed && nodes.len() == 2 && nodes.iter().rev().eq(ends) && !nodes.iter().eq(ends);
    if sentence.contains_word("shortest minimum answer") || !names_others && !is_reversed {
        Strength::Stated
    } else {
        Strength::Vague
    }
}

/// "No path" or "unreachable", or where a weight was asked for, "no edge".
fn absence_at(sentence: &Sentence, first: usize) -> Option<Candidate<Answer>> {
    let asks_for_path = sentence.task.question == QuestionKind::ShortestPath;
    let noun = sentence.skip_word(sentence.skip_word(first + 1, "a any"), "such directed shortest");
    let denies = |nouns| sentence.word_is(first, "no not") && sentence.word_is(noun, nouns);
    let last = if sentence.len() == 1 && sentence.word_is(0, "none") {
        first
    } else if !asks_for_path {
        denies("edge").then_some(noun)?
    } else if denies("path route reachable exist") {
        noun
    } else if sentence.word_is(first, "unreachable infinite infinity inf") || sentence.mark_is(first, "∞") {
        first
    } else {
        let verb = sentence.skip_word(first + 1, "be");
        (sentence.word_is(first, "cannot not") && sentence.word_is(verb, "reach reached")).then_some(verb)?
    };
    // "There is no path of length 2" leaves longer ones open.
    if sentence.word_is(last + 1, "of with shorter through via") {
        return None;
    }
    let value = if asks_for_path { Answer::NoPath } else { Answer::Count(0) };
    Some(Candidate::new(value, first, last, Strength::Stated))
}

fn value_at(sentence: &Sentence, first: usize) -> Option<Candidate<Answer>> {
    let in_words =
        || number_at(sentence, first).and_then(|number| Some((Weight::from_whole(number.value)?, number.last)));
    let (value, last) = decimal_at(sentence, first).or_else(in_words)?;
    let before = first.wrapping_sub(1);
    let candidate = |strength| Some(Candidate::new(Answer::number(value), first, last, strength));
    if stands_alone(sentence, first, last) {
        return candidate(if sentence.is_list_item { Strength::Aside } else { Strength::Stated });
    }
    // The first node of a path or of a list, or the first term of a sum.
    let leads_on = sentence.is_arrow(last + 1) && !sentence.is_word(last + 2)
        || sentence.mark_is(last + 1, "+-−×/")
        || sentence.mark_is(last + 1, ",") && sentence.is_number(last + 2);
    let is_in_list_of_neighbours = first == 2 && sentence.is_node(0) && sentence.mark_is(1, ":");
    if leads_on || is_in_list_of_neighbours || sentence.word_is(before, LABELS) || sentence.word_is(last + 1, "of") {
        return None;
    }
    if sentence.word_is(last + 1, "edges edge steps hops") {
        return candidate(Strength::Stated).filter(|_| !sentence.task.graph.weighted);
    }
    let is_alternative = sentence.word_is(before, "or");
    let is_introduced = sentence.word_is(before, LEADS_TO_VALUE) || sentence.mark_is(before, "=:");
    let is_unit = sentence.word_is(last + 1, "long units");
    candidate(Strength::Stated)
        .filter(|_| is_introduced || is_alternative || is_unit || sentence.word_is(last + 1, "or"))
}

/// Whether the sentence is only the value, as in "2.5", "A: 2.5" or "Length 2.5".
fn stands_alone(sentence: &Sentence, first: usize, last: usize) -> bool {
    let is_filler =
        |at| sentence.mark_is(at, ":=(),") || sentence.word_is(at, FILLERS) || at == 0 && sentence.echoes_prompt;
    let is_heading = sentence.mark_is(last + 1, ":");
    sentence.len() - (last - first + 1) <= 4 && !is_heading && (0..first).chain(last + 1..sentence.len()).all(is_filler)
}
