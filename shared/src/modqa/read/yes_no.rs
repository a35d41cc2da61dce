//! Reads "yes" or "no", said outright or as a statement about the edge or the cycle.

use std::ops::Range;

use super::candidates::{Candidate, Readings};
use super::choice::Strength;
use super::clauses::{EARLIER, INDIRECT, NEGATION, clauses, past_positions};
use super::cues::after_answer_cue;
use super::edge_statements::{Claim, POINTING, statements};
use super::mentions::{Mention, node_lists};
use super::prose::Prose;
use super::sentence::Sentence;
use super::value::{Read, Unreadable};
use crate::graph::NodeNumber;
use crate::modqa::question::{Answer, Question};

const LINKS: &str = "connected adjacent edge connection linked link friends neighbors neighbours neighbor neighbour \
    wrote write written coauthored coauthors collaborated disconnected unconnected joined joins connects";
const CYCLES: &str = "cycle cycles cyclic acyclic triangle forest tree";
const NEGATIVE_IN_ITSELF: &str = "acyclic forest tree free disconnected unconnected breaks broke broken destroys \
    destroyed eliminates eliminated gone absent lacks";
const DEFINING: &str = "defined means occurs when needs requires require";
const EDITING: &str = "add remove adding removing";
const EFFECTS: &str = "creates create forms closes breaks destroys eliminates leaves makes";
const SEARCHING: &str = "check checking determine need see look looking find";
const DOUBTING: &str = "whether unclear unsure sure may might possible possibly impossible tell say";

pub(super) fn read(prose: &Prose, question: Question) -> Result<Read, Unreadable> {
    let mut readings = Readings::new();
    // Whether every sentence so far has opened with "yes" or "no".
    let mut is_opening = true;
    for sentence in prose.sentences() {
        let mut candidates = outright(&sentence, is_opening);
        is_opening &= candidates.first().is_some_and(|candidate| candidate.strength == Strength::Marked);
        if candidates.is_empty() {
            candidates = stated(&sentence, question);
        }
        readings.add(&sentence, candidates);
    }
    readings.choose(|given| Read::of(given.span, Answer::YesNo(given.value)))
}

fn outright(sentence: &Sentence, is_opening: bool) -> Vec<Candidate<bool>> {
    let announced_at = after_answer_cue(sentence);
    let candidate = |at: usize| {
        // "Originally, no" is not yet the answer.
        let opens = is_opening && at <= 2 && !sentence.has_word(0..at, EARLIER);
        let is_marked = announced_at == Some(at) || opens;
        let strength = if is_marked { Strength::Marked } else { Strength::Stated };
        // A sentence that opens with the word sums up what came before.
        let concludes = at == 0 && !is_marked && !sentence.is_list_item;
        Candidate { concludes, ..Candidate::new(sentence.word_is(at, "yes yep true"), at, at, strength) }
    };
    let mut candidates: Vec<_> = (0..sentence.len()).filter(|&at| is_yes_or_no(sentence, at)).map(candidate).collect();
    if let [first, second] = candidates.as_mut_slice()
        && second.first == first.first + 2
    {
        // "Yes and no" gives both alike.
        second.strength = first.strength;
    }
    candidates
}

fn is_yes_or_no(sentence: &Sentence, at: usize) -> bool {
    let before = at.wrapping_sub(1);
    let is_second = sentence.word_is(at.wrapping_sub(2), "yes no true false") && sentence.word_is(before, "and");
    let leads = at == 0
        || is_second
        || sentence.mark_is(before, ":,;{(/=")
        || sentence.is_arrow(before)
        || sentence.word_is(before, "is be so then therefore thus hence or either actually maybe probably say");
    // "No cycle exists" is a statement, and "true" may be an adjective.
    let stands_alone = !sentence.is_word(at + 1) || sentence.word_is(at + 1, "because since as there they or and if");
    let is_interjection = sentence.has_word(at + 1..at + 3, "wait");
    let is_word = sentence.word_is(at, "yes yep nope") || sentence.word_is(at, "no true false") && stands_alone;
    leads && is_word && !is_interjection
}

/// What a clause says, as far as it matters here.
struct Clause<'a> {
    sentence: &'a Sentence<'a>,
    positions: Range<usize>,
    nodes: Vec<NodeNumber>,
    /// Whether it has the asked nodes at the two ends of an edge.
    joins_asked_nodes: bool,
}

fn has_link(sentence: &Sentence, positions: Range<usize>) -> bool {
    sentence.has_word(positions.clone(), LINKS)
        || sentence.task.graph.directed && sentence.has_word(positions, POINTING)
}

fn stated(sentence: &Sentence, question: Question) -> Vec<Candidate<bool>> {
    let is_on_topic = if question == Question::Cycle {
        sentence.contains_word(CYCLES)
    } else {
        has_link(sentence, 0..sentence.len())
    };
    if !is_on_topic {
        return Vec::new();
    }
    // Each list of nodes belongs to the clause that it starts in.
    let mut nodes_at: Vec<Vec<NodeNumber>> = vec![Vec::new(); sentence.len()];
    for list in node_lists(sentence) {
        nodes_at[list.first] = list.numbers().collect();
    }
    let joins_at = edges_between_asked_nodes(sentence, question);
    let is_past = past_positions(sentence);
    let read = |positions: Range<usize>| {
        let nodes = nodes_at[positions.clone()].concat();
        let joins_asked_nodes = joins_at[positions.clone()].contains(&true);
        let (first, last) = (positions.start, positions.end - 1);
        let (is_yes, strength) = Clause { sentence, positions, nodes, joins_asked_nodes }.read(question)?;
        Some(Candidate::new(is_yes, first, last, if is_past[last] { Strength::Aside } else { strength }))
    };
    clauses(sentence).into_iter().filter_map(read).collect()
}

/// For each position, whether a statement starts there that joins the two asked nodes.
fn edges_between_asked_nodes(sentence: &Sentence, question: Question) -> Vec<bool> {
    let mut joins_at = vec![false; sentence.len()];
    let Question::EdgeExistence { u, v } = question else { return joins_at };
    let [u, v] = [u, v].map(Mention::Node);
    for statement in statements(sentence) {
        if let Claim::Links { node, to } = &statement.claim {
            joins_at[statement.first] |=
                *node == u && to.contains(&v) || !sentence.task.graph.directed && *node == v && to.contains(&u);
        }
    }
    joins_at
}

impl Clause<'_> {
    fn has(&self, words: &str) -> bool {
        self.sentence.has_word(self.positions.clone(), words)
    }

    /// Without what only describes the cycle, as in "a cycle with no repeated nodes".
    fn main_part(&self) -> Range<usize> {
        let sentence = self.sentence;
        let describes = |&at: &usize| {
            sentence.word_is(at, "with without that which") && sentence.word_is(at.wrapping_sub(1), CYCLES)
        };
        self.positions.start..self.positions.clone().find(describes).unwrap_or(self.positions.end)
    }

    fn read(&self, question: Question) -> Option<(bool, Strength)> {
        if self.claims_nothing() {
            return None;
        }
        // "Not acyclic" is a yes, but "acyclic, with no cycles" is not.
        let claim = |words| self.sentence.has_word(self.main_part(), words);
        let is_removed =
            question != Question::Cycle && claim("removed deleted") && !claim("after still remain remains");
        let is_yes = if claim(NEGATIVE_IN_ITSELF) || is_removed { claim("not false") } else { !claim(NEGATION) };
        let Question::EdgeExistence { u, v } = question else {
            // That some nodes form no cycle says little of the whole graph.
            let is_partial = !self.nodes.is_empty() && self.has(NEGATION);
            return self.has(CYCLES).then_some((is_yes, if is_partial { Strength::Aside } else { Strength::Stated }));
        };
        // An edge the other way is another edge.
        let is_reversed = self.sentence.task.graph.directed && self.nodes.first() == Some(&v) && u != v;
        if !has_link(self.sentence, self.positions.clone()) || is_reversed {
            return None;
        }
        let strength = if self.has(INDIRECT) { Strength::Vague } else { Strength::Stated };
        let names_both = self.nodes.contains(&u) && self.nodes.contains(&v);
        let names_no_other = self.nodes.iter().all(|&node| node == u || node == v);
        if names_no_other && (names_both || self.nodes.is_empty() && self.has("they them such there two")) {
            Some((is_yes, strength))
        } else if self.joins_asked_nodes {
            Some((true, strength))
        } else {
            (names_both && !is_yes).then_some((false, Strength::Vague))
        }
    }

    /// A doubt, a plan, a definition or an operation.
    fn claims_nothing(&self) -> bool {
        let start = self.positions.start;
        // As in "A cycle is a path that …".
        let opens_like_definition = self.sentence.word_is(start, "a") && self.sentence.word_is(start + 2, "is in");
        let is_about_any_tree =
            self.sentence.word_is(start, "a any") && self.sentence.has_word(start..start + 3, "tree forest");
        is_about_any_tree
            || self.has(DOUBTING)
            || self.has("if unless suppose")
            || self.has(SEARCHING) && !self.has(NEGATION)
            || self.has(DEFINING)
            || self.has(EDITING) && !self.has(EFFECTS)
            || opens_like_definition && !self.has("present formed found")
    }
}
