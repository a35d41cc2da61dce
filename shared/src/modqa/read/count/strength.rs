//! How clearly a number in a sentence is the wanted count.

use super::topics::{BY_HOW_MUCH, Context, Subject, Topic, Wanted, noun_after};
use crate::modqa::read::choice::Strength;
use crate::modqa::read::clauses::starts_clause;
use crate::modqa::read::numbers::Quantity;
use crate::modqa::read::sentence::Sentence;

const LEADS_TO_VALUE: &str = "is are be equals becomes became remains stays of to at degree indegree outdegree count still now exactly \
    has have with s was were had";
const LEADS_TO_RESULT: &str = "gives giving get leaves leaving makes making yields brings bringing total sums rather";

/// Whether it is the 5 or the 1 of "5 + 1 = 6".
fn is_operand(sentence: &Sentence, Quantity { first, last, .. }: Quantity, has_noun: bool) -> bool {
    let before = first.wrapping_sub(1);
    let is_left = !has_noun
        && (sentence.mark_is(last + 1, "+-−×*/÷=") || sentence.word_is(last + 1, "plus minus"))
        && (sentence.is_number(last + 2) || sentence.mark_is(last + 2, "("));
    let is_right =
        sentence.mark_is(before, "+−×/÷") || sentence.mark_is(before, "-") && sentence.is_number(first.wrapping_sub(2));
    is_left || is_right
}

/// Whether it is the 2 of "we add 2", "2 more edges" or "2 edges were removed".
fn is_size_of_change(sentence: &Sentence, Quantity { first, last, .. }: Quantity, noun: Option<usize>) -> bool {
    let is_auxiliary = |at| sentence.word_is(at, "is are was were has have been being get gets");
    let verb = noun.and_then(|noun| (noun + 1..noun + 5).find(|&at| !is_auxiliary(at)));
    sentence.word_is(first.wrapping_sub(1), BY_HOW_MUCH)
        || sentence.word_is(last + 1, "more new additional extra fewer less added removed existing")
        || verb.is_some_and(|verb| sentence.word_is(verb, "added removed deleted new more fewer less"))
}

/// Whether the number is denied, or only a bound: "not 5", "at least 5", "between 5 and 6" or "5-6".
fn is_denied_or_bound(sentence: &Sentence, Quantity { first, last, .. }: Quantity) -> bool {
    let [before, earlier, earliest] = [1, 2, 3].map(|distance| first.wrapping_sub(distance));
    sentence.word_is(before, "not least most over under")
        || sentence.word_is(earlier, "not instead up longer") && sentence.word_is(before, "have has be of to contain")
        || sentence.word_is(earliest, "between") && sentence.word_is(before, "and")
        || sentence.is_dash(before)
        || sentence.is_dash(last + 1)
        || sentence.mark_is(before, "<>≥≤")
        || sentence.word_is(last + 1, "or") && sentence.word_is(last + 2, "more fewer less")
}

/// Whether the number is not the count itself, as in "3 edges form a triangle" and "2 of the 5 edges".
fn is_partial(sentence: &Sentence, first: usize, noun: usize) -> bool {
    let before = first.wrapping_sub(1);
    let opens_clause =
        first == 0 || starts_clause(sentence, before) || sentence.word_is(before, "the these those other");
    let keeps_to_the_count = "in remain remains remaining left total overall now after altogether are exist and as \
        because since or if connected incident";
    let is_the_whole = sentence.word_is(before, "the") && sentence.word_is(first.wrapping_sub(2), "of");
    let is_one_of_several = sentence.word_is(noun, "edge connection link") && sentence.word_is(noun + 1, "to with");
    is_the_whole
        || is_one_of_several
        || opens_clause && sentence.is_word(noun + 1) && !sentence.word_is(noun + 1, keeps_to_the_count)
}

pub(super) fn is_about_another(context: Context, wanted: Wanted) -> bool {
    match context.subject {
        Subject::Unnamed => false,
        Subject::Another => true,
        Subject::Graph => wanted.node.is_some(),
        Subject::Part => wanted.node.is_none(),
        Subject::Near(_) if wanted.node.is_none() => context.topic != Some(wanted.topic),
        Subject::Near(node) | Subject::Node(node) => Some(node) != wanted.node,
    }
}

/// `None` for a number that cannot be the answer.
pub(super) fn strength_of(
    sentence: &Sentence,
    quantity: Quantity,
    context: Context,
    wanted: Wanted,
) -> Option<Strength> {
    let noun = noun_after(sentence, quantity.last);
    if is_operand(sentence, quantity, noun.is_some())
        || is_size_of_change(sentence, quantity, noun.map(|(_, at)| at))
        || is_denied_or_bound(sentence, quantity)
    {
        return None;
    }
    let strength = match noun {
        Some((topic, _)) if !wanted.accepts(topic) => return None,
        Some((_, at)) if is_partial(sentence, quantity.first, at) => Strength::Vague,
        Some((topic, _)) => strength_with_noun(sentence, quantity, topic, context, wanted),
        None => strength_without_noun(sentence, quantity, context, wanted)?,
    };
    if !is_about_another(context, wanted) {
        return Some(strength);
    }
    // Nodes have no nodes, so "Node 5: 6 nodes" is about the graph.
    if noun.is_some() && wanted.topic == Topic::Nodes && context.subject != Subject::Part {
        return Some(Strength::Vague);
    }
    matches!(context.subject, Subject::Near(_) | Subject::Part).then_some(Strength::Aside)
}

fn strength_with_noun(
    sentence: &Sentence,
    quantity: Quantity,
    noun: Topic,
    context: Context,
    wanted: Wanted,
) -> Strength {
    let first = quantity.first;
    // "Add node 5 with no edges" is about that node.
    let describes_a_node = sentence.word_is(first.wrapping_sub(1), "with")
        && sentence.word_is(first, "no")
        && !sentence.word_is(first.wrapping_sub(2), "graph left up");
    let has_owner = context.subject.node().is_some() || sentence.word_is(0, "it he she");
    if describes_a_node && wanted.node.is_none() {
        Strength::Aside
    } else if noun == wanted.topic || has_owner || context.topic == Some(wanted.topic) {
        Strength::Stated
    } else {
        Strength::Vague
    }
}

fn strength_without_noun(
    sentence: &Sentence,
    quantity: Quantity,
    context: Context,
    wanted: Wanted,
) -> Option<Strength> {
    let Quantity { first, last, .. } = quantity;
    let before = first.wrapping_sub(1);
    let follows_equals = sentence.mark_is(before, "=");
    let follows_cue = sentence.word_is(before, LEADS_TO_VALUE)
        || sentence.word_is(before, LEADS_TO_RESULT)
        || sentence.mark_is(before, "=:{")
        || sentence.is_arrow(before);
    let is_result = sentence.has_word(first.saturating_sub(3)..first, LEADS_TO_RESULT)
        || sentence.word_is(sentence.skip_word(last + 1, "is are"), "remain remains remaining left")
        || follows_cue && sentence.has_word(first.saturating_sub(3)..first, "it that there we");
    // As in "the one that was removed".
    let is_pronoun = sentence.word_is(first, "one") && (!follows_cue || sentence.word_is(last + 1, "of that which"));
    if is_pronoun || sentence.mark_is(last + 1, "%") || context.topic.is_some_and(|topic| !wanted.accepts(topic)) {
        return None;
    }
    if follows_equals || is_result || follows_cue && context.topic.is_some() {
        return Some(Strength::Stated);
    }
    let is_subject = sentence.word_is(last + 1, "is") && sentence.word_is(last + 2, "the");
    Some(if follows_cue || is_subject { Strength::Vague } else { Strength::Aside })
}
