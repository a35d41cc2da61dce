//! Reads the list of a node's neighbours: in prose, brackets or bullets, or as "none".

use std::collections::BTreeSet;

use super::edge_statements::{Said, Statement, statements};
use super::latest::{Force, NEGATION, PAST, after_answer_cue, clauses, last_stated};
use super::mentions::{Mention, NodeList, after_remark, node_lists, resolve};
use super::prose::{Kind, Prose, Sentence};
use super::{Read, ReadValue};
use crate::graph::NodeNumber;
use crate::modqa::{Answer, MAX_NODES};

const NEIGHBOURLY: &str = "connected connects adjacent linked neighbors neighbours neighbor neighbour friends \
    coauthors collaborators connections";

/// What one sentence offers as the neighbours.
struct Offer {
    members: Vec<Mention>,
    span: [usize; 2],
    force: Force,
    /// One entry of a list that may go on in the next sentence.
    is_entry: bool,
}

pub(super) fn read(prose: &Prose, asked: NodeNumber) -> Option<Read> {
    let mut growing: Option<(BTreeSet<Mention>, usize)> = None;
    let mut is_first = true;
    let mut under_past_heading = false;
    let mut finished: Vec<(usize, BTreeSet<Mention>)> = Vec::new();
    let chosen = last_stated(prose, |sentence, is_announced| {
        let offer = offer_in(sentence, asked, is_announced || std::mem::take(&mut is_first));
        let continues = offer.as_ref().is_some_and(|offer| offer.is_entry);
        if !continues {
            finished.extend(growing.take().map(|(members, start)| (start, members)));
        }
        let Some(offer) = offer else {
            under_past_heading =
                sentence.mark_is(sentence.len() - 1, ":") && past_positions(sentence).last() == Some(&true);
            return None;
        };
        let (start, force) = if offer.is_entry {
            let (members, start) = growing.get_or_insert_with(|| (BTreeSet::new(), offer.span[0]));
            members.extend(offer.members.into_iter().take(MAX_NODES as usize));
            (*start, if under_past_heading { Force::Weak } else { offer.force })
        } else {
            finished.push((offer.span[0], offer.members.into_iter().collect()));
            (offer.span[0], offer.force)
        };
        // The members are filled in once a list is chosen: copying a growing list at each entry would be quadratic.
        Some((Read::of([start, offer.span[1]], Answer::Nodes(Vec::new())), force))
    })?;
    finished.extend(growing.map(|(members, start)| (start, members)));
    let (_, members) = finished.iter().rev().find(|(start, _)| *start == chosen.span[0])?;
    let (numbers, unknown_names) = resolve(members);
    Some(Read { span: chosen.span, value: ReadValue::Answer(Answer::Nodes(numbers)), unknown_names })
}

fn offer_in(sentence: &Sentence, asked: NodeNumber, is_announced: bool) -> Option<Offer> {
    let lists = node_lists(sentence);
    let whole_list = |list: &NodeList, force, is_entry| Offer {
        members: list.members.clone(),
        span: sentence.span(list.first, list.last),
        force,
        is_entry,
    };
    let cue = after_answer_cue(sentence);
    let is_filler =
        |at| matches!(sentence.kind(at), Some(Kind::Mark(_))) || sentence.word_is(at, "node nodes only a and");
    // "A:" echoes the prompt, also where A is a node.
    let start = cue.unwrap_or(if sentence.tokens[0].text == "A" && sentence.mark_is(1, ":") { 2 } else { 0 });
    let opening = lists.iter().find(|list| list.first >= start).filter(|list| (start..list.first).all(is_filler));
    if let Some(list) = opening.filter(|list| !list.is_matrix_row()) {
        let after = after_remark(sentence, list.last + 1).unwrap_or(list.last + 1);
        let is_alone =
            (after..sentence.len()).all(|at| sentence.mark_is(at, ")]},") || sentence.word_is(at, "and only"));
        let has_comment = (sentence.mark_is(after, ":-") || sentence.kind(after) == Some(Kind::Arrow))
            && sentence.word_is(after + 1, "since because from via added as connected directly through due");
        let is_pair_with_asked =
            sentence.mark_is(0, "(") && list.members.len() == 2 && list.numbers().any(|node| node == asked);
        let is_plausible = list.numbers().next().is_some() || is_announced && is_alone;
        if (is_alone || has_comment && !list.is_only(asked)) && is_plausible && !is_pair_with_asked {
            let force = if is_announced { Force::Marked } else { Force::Stated };
            return Some(whole_list(list, force, cue.is_none() && !sentence.is_boxed && list.members.len() == 1));
        }
    }
    let said = statements(sentence);
    let is_past = past_positions(sentence);
    let force_at = |position: usize| if is_past[position] { Force::Weak } else { Force::Stated };
    let direct = about_asked(sentence, &said, asked, force_at);
    if direct.as_ref().is_some_and(|offer| offer.force > Force::Weak) {
        return direct;
    }
    let is_about_it = said.iter().all(|said| !is_about_another(said, asked));
    let listed = unattributed(sentence, &lists, asked).filter(|_| is_about_it && said.iter().all(|said| !said.is_pair));
    let listed = listed.map(|list| whole_list(list, force_at(list.last), false));
    let names_no_other = lists.iter().all(|list| list.is_only(asked) || is_past[list.last]);
    let none = (is_about_it && names_no_other && says_none(sentence, start)).then(|| Offer {
        members: Vec::new(),
        span: sentence.span(0, sentence.len() - 1),
        force: force_at(sentence.len() - 1),
        is_entry: false,
    });
    [none, listed, direct].into_iter().flatten().max_by_key(|offer| offer.force)
}

fn past_positions(sentence: &Sentence) -> Vec<bool> {
    let mut is_past = vec![false; sentence.len()];
    let opens_in_past = sentence.word_is(0, "originally initially before previously");
    let mut has_turned = false;
    for clause in clauses(sentence) {
        has_turned |= sentence.word_is(clause.start, "but now so");
        let outside_remarks = clause.clone().filter(|&at| !sentence.mark_is(at.wrapping_sub(1), "("));
        let is_clause_past = outside_remarks.into_iter().any(|at| sentence.word_is(at, PAST));
        is_past[clause].fill(is_clause_past || opens_in_past && !has_turned);
    }
    is_past
}

fn is_about_another(said: &Said, asked: NodeNumber) -> bool {
    matches!(&said.statement, Statement::Links { node, to }
        if *node != Mention::Node(asked) && !to.contains(&Mention::Node(asked)) && !said.is_pair)
}

/// "Node 3 is connected to 1 and 2", or pairs that hold the node.
fn about_asked(
    sentence: &Sentence,
    said: &[Said],
    asked: NodeNumber,
    force_at: impl Fn(usize) -> Force,
) -> Option<Offer> {
    let asked = Mention::Node(asked);
    let mut offer: Option<Offer> = None;
    for one in said {
        let Statement::Links { node, to } = &one.statement else { continue };
        let members = match (*node == asked, one.is_pair && to.contains(&asked)) {
            (true, _) => to.clone(),
            (false, true) => vec![node.clone()],
            (false, false) if one.is_pair && said.len() > 1 => return None,
            (false, false) => continue,
        };
        let span = sentence.span(one.first, one.last);
        match offer.as_mut().filter(|_| one.is_pair) {
            Some(offer) => {
                offer.members.extend(members);
                offer.span[1] = span[1];
            }
            None => {
                let is_entry = members.len() == 1 && (one.is_pair || one.first <= 1);
                // A pair may be one line of the whole graph, so it does not outweigh a sentence about the node.
                let force = if one.is_pair { Force::Weak } else { force_at(one.last) };
                offer = Some(Offer { members, span, force, is_entry });
            }
        }
    }
    offer
}

/// "Its neighbours are 1 and 2", or "1 and 2 are connected to node 3".
fn unattributed<'l>(sentence: &Sentence, lists: &'l [NodeList], asked: NodeNumber) -> Option<&'l NodeList> {
    let first_neighbourly = (0..sentence.len()).find(|&at| sentence.word_is(at, NEIGHBOURLY))?;
    let is_denied = |list: &NodeList| sentence.has_word(list.first.saturating_sub(5)..list.last + 4, NEGATION);
    let is_offered = |list: &&NodeList| {
        let before = list.first.saturating_sub(3)..list.first;
        let follows_cue = list.first > first_neighbourly
            && (sentence.has_word(before.clone(), "are is to with namely")
                || before.into_iter().any(|at| sentence.mark_is(at, ":=")));
        let precedes_cue =
            sentence.word_is(list.last + 1, "are is") && sentence.has_word(list.last + 2..list.last + 6, NEIGHBOURLY);
        (follows_cue || precedes_cue) && !list.is_only(asked) && !list.is_matrix_row() && !is_denied(list)
    };
    lists.iter().rev().find(is_offered).filter(|list| list.numbers().next().is_some())
}

fn says_none(sentence: &Sentence, start: usize) -> bool {
    let whole = 0..sentence.len();
    let is_empty_list = whole.clone().any(|at| sentence.mark_is(at, "[{") && sentence.mark_is(at + 1, "]}"));
    let denies = sentence.has_word(whole.clone(), NEGATION)
        && (sentence.has_word(whole.clone(), NEIGHBOURLY) && sentence.has_word(whole.clone(), "no any anyone none")
            || sentence.word_is(start, "no") && sentence.word_is(start + 1, "nodes one"));
    !sentence.has_word(whole.clone(), "if whether add adding new")
        && (is_empty_list || denies || sentence.has_word(whole, "none isolated nobody empty"))
}
