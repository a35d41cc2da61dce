//! Reads the list of a node's neighbours: in prose, brackets or bullets, or as "none".

use std::collections::BTreeSet;

use super::clauses::{NEGATION, PAST, clauses};
use super::edge_statements::{Claim, Statement, statements};
use super::last_stated::{Strength, after_answer_cue, last_stated};
use super::mentions::{Mention, NodeList, node_lists, resolve, skip_remark};
use super::prose::Prose;
use super::sentence::Sentence;
use super::value::{Read, ReadValue};
use crate::graph::NodeNumber;
use crate::modqa::problem::{Answer, MAX_NODES};

const NEIGHBOUR_WORDS: &str = "connected connects adjacent linked neighbors neighbours neighbor neighbour friends \
    coauthors collaborators connections";

/// What one sentence gives as the neighbours.
struct Candidate {
    members: Vec<Mention>,
    span: [usize; 2],
    strength: Strength,
    /// One entry of a list that may go on in the next sentence.
    is_entry: bool,
}

impl Candidate {
    fn of_list(sentence: &Sentence, list: &NodeList, strength: Strength) -> Self {
        Self { members: list.members.clone(), span: sentence.span(list.first, list.last), strength, is_entry: false }
    }
}

/// Neighbours that one sentence gives, or several sentences with an entry each.
struct List {
    /// In bytes of the response.
    start: usize,
    members: BTreeSet<Mention>,
}

#[derive(Default)]
struct Lists {
    all: Vec<List>,
    /// Whether the last one takes further entries.
    is_growing: bool,
}

impl Lists {
    /// Returns where the list that the candidate belongs to starts.
    fn add(&mut self, candidate: Candidate) -> usize {
        let Candidate { mut members, span: [start, _], is_entry, .. } = candidate;
        if is_entry {
            members.truncate(MAX_NODES as usize);
        }
        let continues_last = is_entry && self.is_growing;
        self.is_growing = is_entry;
        if continues_last && let Some(last) = self.all.last_mut() {
            last.members.extend(members);
            return last.start;
        }
        self.all.push(List { start, members: members.into_iter().collect() });
        start
    }
}

pub(super) fn read(prose: &Prose, asked: NodeNumber) -> Option<Read> {
    let mut lists = Lists::default();
    let mut is_first = true;
    let mut under_past_heading = false;
    let chosen = last_stated(prose, |sentence, is_announced| {
        // The first sentence that is not announced counts as if it were.
        let is_announced = is_announced || std::mem::take(&mut is_first);
        let Some(candidate) = candidate_in(sentence, asked, is_announced) else {
            lists.is_growing = false;
            under_past_heading = sentence.ends_with_mark(":") && past_positions(sentence)[sentence.last()];
            return None;
        };
        let strength = if candidate.is_entry && under_past_heading { Strength::Weak } else { candidate.strength };
        let [_, end] = candidate.span;
        let start = lists.add(candidate);
        // The members are filled in once a list is chosen: copying a growing list at each entry would be quadratic.
        Some((Read::of([start, end], Answer::Nodes(Vec::new())), strength))
    })?;
    let list = lists.all.iter().rev().find(|list| list.start == chosen.span[0])?;
    let (numbers, unknown_names) = resolve(&list.members);
    Some(Read { span: chosen.span, value: ReadValue::Answer(Answer::Nodes(numbers)), unknown_names })
}

fn candidate_in(sentence: &Sentence, asked: NodeNumber, is_announced: bool) -> Option<Candidate> {
    let lists = node_lists(sentence);
    let cue = after_answer_cue(sentence);
    // "A:" echoes the prompt, also where A is a node.
    let echoes_prompt = sentence.tokens[0].text == "A" && sentence.mark_is(1, ":");
    let start = cue.unwrap_or(if echoes_prompt { 2 } else { 0 });
    if let Some(list) = bare_list(sentence, &lists, start, asked, is_announced) {
        let strength = if is_announced { Strength::Marked } else { Strength::Stated };
        let is_entry = cue.is_none() && !sentence.is_boxed && list.members.len() == 1;
        return Some(Candidate { is_entry, ..Candidate::of_list(sentence, list, strength) });
    }

    let statements = statements(sentence);
    let is_past = past_positions(sentence);
    let strength_at = |position: usize| if is_past[position] { Strength::Weak } else { Strength::Stated };
    let direct = about_asked(sentence, &statements, asked, strength_at);
    let is_clear = direct.as_ref().is_some_and(|candidate| candidate.strength > Strength::Weak);
    if is_clear || statements.iter().any(|statement| is_about_another(statement, asked)) {
        return direct;
    }

    // Of equally strong candidates the last wins.
    let mut candidates = Vec::new();
    let names_no_other = lists.iter().all(|list| list.is_only(asked) || is_past[list.last]);
    if names_no_other && says_none(sentence, start) {
        let span = sentence.span(0, sentence.last());
        let strength = strength_at(sentence.last());
        candidates.push(Candidate { members: Vec::new(), span, strength, is_entry: false });
    }
    if statements.iter().all(|statement| !statement.is_pair)
        && let Some(list) = unattributed(sentence, &lists, asked)
    {
        candidates.push(Candidate::of_list(sentence, list, strength_at(list.last)));
    }
    if let Some(direct) = direct {
        candidates.push(direct);
    }
    candidates.into_iter().max_by_key(|candidate| candidate.strength)
}

/// A list that is all that the sentence says from `start` on: "[1, 2]", or "Node 4: added in step 1".
fn bare_list<'l>(
    sentence: &Sentence,
    lists: &'l [NodeList],
    start: usize,
    asked: NodeNumber,
    is_announced: bool,
) -> Option<&'l NodeList> {
    let list = lists.iter().find(|list| list.first >= start)?;
    let is_filler = |at| sentence.is_mark(at) || sentence.word_is(at, "node nodes only a and");
    if !(start..list.first).all(is_filler) || list.is_matrix_row() {
        return None;
    }
    let is_edge = sentence.mark_is(0, "(") && list.members.len() == 2 && list.numbers().any(|node| node == asked);
    if is_edge {
        return None;
    }
    let after = skip_remark(sentence, list.last + 1);
    let is_alone = (after..sentence.len()).all(|at| sentence.mark_is(at, ")]},") || sentence.word_is(at, "and only"));
    let has_comment = (sentence.mark_is(after, ":-") || sentence.is_arrow(after))
        && sentence.word_is(after + 1, "since because from via added as connected directly through due");
    let is_answer = if is_alone {
        list.has_known_node() || is_announced
    } else {
        has_comment && list.has_known_node() && !list.is_only(asked)
    };
    is_answer.then_some(list)
}

/// For each position, whether its clause is about the graph before the edits.
fn past_positions(sentence: &Sentence) -> Vec<bool> {
    let mut is_past = vec![false; sentence.len()];
    let mut opening_holds = sentence.word_is(0, "originally initially before previously");
    // "(was node 4)" is only a remark.
    let is_past_word = |at: usize| sentence.word_is(at, PAST) && !sentence.mark_is(at.wrapping_sub(1), "(");
    for clause in clauses(sentence) {
        if sentence.word_is(clause.start, "but now so") {
            opening_holds = false;
        }
        let is_clause_past = opening_holds || clause.clone().any(is_past_word);
        is_past[clause].fill(is_clause_past);
    }
    is_past
}

fn is_about_another(statement: &Statement, asked: NodeNumber) -> bool {
    let Claim::Links { node, to } = &statement.claim else { return false };
    let asked = Mention::Node(asked);
    !statement.is_pair && *node != asked && !to.contains(&asked)
}

/// "Node 3 is connected to 1 and 2", or pairs that hold the node.
fn about_asked(
    sentence: &Sentence,
    statements: &[Statement],
    asked: NodeNumber,
    strength_at: impl Fn(usize) -> Strength,
) -> Option<Candidate> {
    let asked = Mention::Node(asked);
    let mut found: Option<Candidate> = None;
    for statement in statements {
        let Claim::Links { node, to } = &statement.claim else { continue };
        let members = if *node == asked {
            to.clone()
        } else if statement.is_pair && to.contains(&asked) {
            vec![node.clone()]
        } else if statement.is_pair && statements.len() > 1 {
            // With other nodes' edges among them, the pairs are the whole graph.
            return None;
        } else {
            continue;
        };
        let span = sentence.span(statement.first, statement.last);
        if statement.is_pair
            && let Some(candidate) = &mut found
        {
            candidate.members.extend(members);
            candidate.span[1] = span[1];
        } else {
            let is_entry = members.len() == 1 && (statement.is_pair || statement.first <= 1);
            // A pair may be one line of the whole graph, so it does not outweigh a sentence about the node.
            let strength = if statement.is_pair { Strength::Weak } else { strength_at(statement.last) };
            found = Some(Candidate { members, span, strength, is_entry });
        }
    }
    found
}

/// "Its neighbours are 1 and 2", or "1 and 2 are connected to node 3".
fn unattributed<'l>(sentence: &Sentence, lists: &'l [NodeList], asked: NodeNumber) -> Option<&'l NodeList> {
    let first_cue = (0..sentence.len()).find(|&at| sentence.word_is(at, NEIGHBOUR_WORDS))?;
    let is_denied = |list: &NodeList| sentence.has_word(list.first.saturating_sub(5)..list.last + 4, NEGATION);
    let gives_neighbours = |list: &&NodeList| {
        let before = list.first.saturating_sub(3)..list.first;
        let is_introduced =
            sentence.has_word(before.clone(), "are is to with namely") || sentence.has_mark(before, ":=");
        let follows_cue = list.first > first_cue && is_introduced;
        let precedes_cue = sentence.word_is(list.last + 1, "are is")
            && sentence.has_word(list.last + 2..list.last + 6, NEIGHBOUR_WORDS);
        (follows_cue || precedes_cue) && !list.is_only(asked) && !list.is_matrix_row() && !is_denied(list)
    };
    lists.iter().rev().find(gives_neighbours).filter(|list| list.has_known_node())
}

fn says_none(sentence: &Sentence, start: usize) -> bool {
    if sentence.contains_word("if whether add adding new") {
        return false;
    }
    let has_empty_list = (0..sentence.len()).any(|at| sentence.mark_is(at, "[{") && sentence.mark_is(at + 1, "]}"));
    let denies_neighbours = sentence.contains_word(NEGATION)
        && sentence.contains_word(NEIGHBOUR_WORDS)
        && sentence.contains_word("no any anyone none");
    let opens_with_nobody = sentence.word_is(start, "no") && sentence.word_is(start + 1, "nodes one");
    has_empty_list || denies_neighbours || opens_with_nobody || sentence.contains_word("none isolated nobody empty")
}
