//! Finds the numbers in a response that could be its count.

use super::strength::{is_about_another, strength_of};
use super::table::{Header, cells};
use super::topics::{Context, Subject, Wanted, is_key, noun_after};
use crate::graph::NodeNumber;
use crate::modqa::question::{Answer, Question, QuestionKind};
use crate::modqa::read::candidates::{Candidate, Readings};
use crate::modqa::read::choice::Strength;
use crate::modqa::read::clauses::past_positions;
use crate::modqa::read::cues::after_answer_cue;
use crate::modqa::read::edge_statements::{Claim, Statement, statements};
use crate::modqa::read::mentions::{Mention, after_remark, node_lists};
use crate::modqa::read::numbers::{Quantity, number_at};
use crate::modqa::read::prose::Prose;
use crate::modqa::read::sentence::{Kind, Sentence};
use crate::modqa::read::value::{Read, Unreadable};

const LABELS: &str = "node nodes vertex vertices row rows column columns operation operations step steps op index \
    indices position positions entry entries labeled labelled numbered";
/// May stand beside a number that is otherwise alone.
const FILLERS: &str = "so thus therefore actually wait sorry no i mean just only exactly";

pub fn read(prose: &Prose, question: Question) -> Result<Read, Unreadable> {
    let wanted = Wanted::by(question);
    let mut readings = Readings::new();
    let mut header = None;
    // Whether the response so far is nothing but numbers.
    let mut is_opening = true;
    for sentence in prose.sentences().filter(|sentence| !sentence.is_line_of_adjacency_list()) {
        let mut candidates = in_table(&sentence, &mut header, wanted).unwrap_or_else(|| in_prose(&sentence, wanted));
        match candidates.as_mut_slice() {
            [] => candidates.extend(wanted.node.and_then(|asked| isolation(&sentence, asked))),
            [only] if is_opening && stands_alone(&sentence, only.first, only.last) => only.strength = Strength::Marked,
            _ => {}
        }
        is_opening &= matches!(candidates[..], [Candidate { strength: Strength::Marked, .. }])
            && !readings.is_announced(&sentence);
        readings.add(&sentence, candidates);
    }
    readings.choose(|given| Read::of(given.span, Answer::Count(given.value)))
}

/// `None` if the sentence is not part of a table that says which of its cells to read.
fn in_table(sentence: &Sentence, header: &mut Option<Header>, wanted: Wanted) -> Option<Vec<Candidate<i64>>> {
    let Some(cells) = cells(sentence) else {
        *header = None;
        return None;
    };
    let Some(header) = header else {
        let has_values = header.insert(Header::of(sentence, &cells, wanted)).has_values();
        return (has_values && !(0..sentence.len()).any(|at| sentence.mark_is(at, ":="))).then(Vec::new);
    };
    let candidate = header.candidate_in(sentence, &cells, wanted);
    let is_labelled = candidate.is_some() || header.has_values() || after_answer_cue(sentence).is_none();
    is_labelled.then(|| candidate.into_iter().collect())
}

/// "Node 3 is isolated" gives its degree.
fn isolation(sentence: &Sentence, asked: NodeNumber) -> Option<Candidate<i64>> {
    let is_isolation = |statement: &Statement| match &statement.claim {
        Claim::Links { node, to } => *node == Mention::Node(asked) && to.is_empty(),
        Claim::Nodes(_) => false,
    };
    // A node with no edges that leave it may have some that enter it.
    let is_one_way = sentence.task.graph.directed && sentence.task.question != QuestionKind::OutDegree;
    if is_one_way && !sentence.contains_word("isolated") {
        return None;
    }
    let Statement { first, last, .. } = statements(sentence).into_iter().find(is_isolation)?;
    let strength = if past_positions(sentence)[last] { Strength::Aside } else { Strength::Stated };
    // "Node 3:" may be a heading.
    (!sentence.mark_is(last, ":")).then(|| Candidate::new(0, first, last, strength))
}

fn in_prose(sentence: &Sentence, wanted: Wanted) -> Vec<Candidate<i64>> {
    let may_hold_a_number = |at| number_at(sentence, at).is_some() || sentence.word_is(at, "no");
    if !(0..sentence.len()).any(may_hold_a_number) {
        return Vec::new();
    }
    let announced_at = after_answer_cue(sentence);
    let is_past = past_positions(sentence);
    let names_asked_node = (0..sentence.len()).any(|at| match sentence.kind(at) {
        Some(Kind::Name(node)) => Some(node) == wanted.node,
        Some(Kind::Number(node)) => Some(node) == wanted.node && sentence.word_is(at.wrapping_sub(1), LABELS),
        _ => false,
    });
    let mut groups = group_subjects(sentence, wanted).into_iter().peekable();
    let mut candidates = Vec::new();
    let mut context = Context::default();
    let mut remark_end = 0;
    let mut labels_end = 0;
    let mut position = 0;
    while position < sentence.len() {
        if let Some(end) = after_remark(sentence, position) {
            remark_end = remark_end.max(end);
        }
        let in_remark = position < remark_end;
        if !in_remark {
            context.note(sentence, position);
        }
        if let Some((_, subject)) = groups.next_if(|&(verb, _)| verb <= position) {
            context.subject = subject;
        }
        if position >= labels_end {
            labels_end = end_of_labels(sentence, position);
        }
        let quantity = if position < labels_end { None } else { quantity_at(sentence, position) };
        let Some(quantity @ Quantity { value, first, last }) = quantity else {
            position += 1;
            continue;
        };
        let strength = if stands_alone(sentence, first, last) {
            // A bullet's number is more often a node than a count.
            Some(if sentence.is_list_item { Strength::Aside } else { Strength::Stated })
        } else {
            match strength_of(sentence, quantity, context, wanted) {
                Some(_) if announced_at == Some(position) => Some(Strength::Marked),
                // Another node's degree is no answer, as when a worked example is echoed.
                Some(_) if wanted.node.is_some() && !names_asked_node && is_about_another(context, wanted) => None,
                Some(_) if in_remark || is_past[position] => Some(Strength::Aside),
                strength => strength,
            }
        };
        let is_terse = is_terse(sentence, first, last);
        candidates
            .extend(strength.map(|strength| Candidate { is_terse, ..Candidate::new(value, first, last, strength) }));
        position = last + 1;
    }
    candidates
}

/// For each phrase such as "nodes 0 and 2 have", the position of its verb and whose value follows.
fn group_subjects(sentence: &Sentence, wanted: Wanted) -> Vec<(usize, Subject)> {
    let Some(asked) = wanted.node.filter(|_| sentence.contains_word("have")) else { return Vec::new() };
    let mut groups = node_lists(sentence);
    groups.retain(|list| list.members.len() > 1 && sentence.has_word(list.last + 1..list.last + 3, "have"));
    let subject = |has_asked| if has_asked { Subject::Node(asked) } else { Subject::Another };
    groups.iter().map(|list| (list.last + 1, subject(list.numbers().any(|node| node == asked)))).collect()
}

/// Whether the sentence is only the number, as in "5", "(5)", "A: 5" or "So, 5".
fn stands_alone(sentence: &Sentence, first: usize, last: usize) -> bool {
    let other_tokens = sentence.len() - (last - first + 1);
    let is_filler = |at| sentence.is_mark(at) || sentence.word_is(at, FILLERS) || at == 0 && sentence.echoes_prompt;
    other_tokens <= 4
        && (0..first).chain(last + 1..sentence.len()).all(is_filler)
        && !sentence.word_is(first, "no")
        && !sentence.mark_is(first.wrapping_sub(1), "+<>≥≤")
        && !sentence.mark_is(last + 1, "+%")
}

/// Whether the sentence is only the number and its noun, as in "7 edges in total" or "Degree 3", and perhaps a reason.
fn is_terse(sentence: &Sentence, first: usize, last: usize) -> bool {
    let is_lead =
        |at| sentence.word_is(at, FILLERS) || sentence.word_is(at, "degree") || at < 2 && sentence.echoes_prompt;
    if first > 3 || !(0..first).all(is_lead) {
        return false;
    }
    let noun = noun_after(sentence, last).map_or(last, |(_, at)| at);
    let mut rest = noun + 1..sentence.len();
    let next = rest
        .find(|&at| !sentence.word_is(at, "in total all overall altogether remain left") && !sentence.mark_is(at, ","));
    next.is_none_or(|at| {
        let is_break = sentence.mark_is(at, ":") || sentence.tokens[at].text == "—";
        sentence.word_is(at, "because since") || is_break && sentence.is_word(at + 1)
    })
}

/// The position after the numbers, starting here, that name things: "node 3", "(0, 1)", "1, 2 and 5", "0 to 7".
fn end_of_labels(sentence: &Sentence, first: usize) -> usize {
    if !sentence.is_number(first) {
        return first;
    }
    let before = first.wrapping_sub(1);
    let follows_to = sentence.word_is(before, "to");
    let names_a_part = sentence.word_is(before, "component bridge") && sentence.mark_is(first + 1, ":");
    let is_labelled = names_a_part
        || sentence.word_is(before, LABELS)
        || follows_to && sentence.word_is(first.wrapping_sub(2), "connected adjacent");
    let is_singular = is_labelled && !follows_to && !sentence.tokens[before].text.ends_with('s');
    let last = if is_singular { first } else { last_of_list(sentence, first, is_labelled) };
    let is_list = last > first;
    let is_heading = first == 0 && sentence.mark_is(1, ":") && sentence.len() > 2 || is_key(sentence, first);
    // As in "connected to 3 nodes".
    let counts_something = follows_to && noun_after(sentence, first).is_some();
    if is_list || is_heading || is_labelled && !counts_something { last + 1 } else { first }
}

fn last_of_list(sentence: &Sentence, first: usize, allows_ranges: bool) -> usize {
    let mut last = first;
    loop {
        let mut next = sentence.skip_mark(last + 1, ",");
        next = sentence.skip_word(next, "and through");
        if allows_ranges && (sentence.word_is(next, "to or") || sentence.mark_is(next, "-")) || sentence.is_dash(next) {
            next += 1;
        }
        if !sentence.is_number(next) || noun_after(sentence, next).is_some() || is_key(sentence, next) {
            return last;
        }
        last = next;
    }
}

/// A number, or the "no" of "no edges".
fn quantity_at(sentence: &Sentence, position: usize) -> Option<Quantity> {
    // "There is no edge between them" counts nothing.
    if sentence.word_is(position, "no")
        && !sentence.word_is(position + 1, "edge")
        && noun_after(sentence, position).is_some()
    {
        return Some(Quantity { value: 0, first: position, last: position });
    }
    number_at(sentence, position)
}
