//! Reads a number of nodes, a number of edges or a degree out of sentences that also hold node numbers.

use super::clauses::{PAST, starts_clause};
use super::edge_statements::{Claim, Statement, statements};
use super::last_stated::{Strength, after_answer_cue, last_stated};
use super::mentions::{Mention, after_remark};
use super::numbers::{Quantity, number_at};
use super::prose::Prose;
use super::sentence::{Kind, Sentence};
use super::value::Read;
use crate::graph::NodeNumber;
use crate::modqa::problem::{Answer, Question};

const NODES: &str = "nodes node vertices vertex people persons authors individuals members characters politicians";
const EDGES: &str = "edges edge connections connection links link friendships friendship collaborations \
    coauthorships coauthorship pairs relationships papers";
const NEIGHBOURS: &str =
    "neighbors neighbours neighbor neighbour friends friend coauthors coauthor collaborators others";
const OTHER_THINGS: &str = "operations operation steps step modifications changes rows row columns column ones \
    zeros entries times components component 1s";
const ADJECTIVES: &str = "other distinct unique total remaining undirected different direct incident adjacent \
    connected co more neighboring neighbouring";
const LABELS: &str = "node nodes vertex vertices row rows column columns operation operations step steps op index \
    indices position positions entry entries labeled labelled numbered";
const BY_HOW_MUCH: &str = "add adds added adding remove removes removed removing by from lost loses gains gained \
    minus plus than between subtract subtracting delete deleted deleting";
const LEADS_TO_VALUE: &str = "is are be equals becomes became remains stays of to at degree gives get leaves count \
    still now exactly total";

/// What a number counts.
#[derive(Clone, Copy, PartialEq)]
enum Topic {
    Nodes,
    Edges,
    Degree,
    Other,
}

/// What the question asks for.
#[derive(Clone, Copy)]
struct Wanted {
    topic: Topic,
    /// The node whose degree it is.
    node: Option<NodeNumber>,
}

impl Wanted {
    /// A degree may be told as a number of edges, of neighbours or of nodes.
    fn accepts(self, topic: Topic) -> bool {
        topic == self.topic || self.topic == Topic::Degree && topic != Topic::Other
    }
}

/// What the words so far say that a value would be about.
#[derive(Clone, Copy, Default)]
struct Context {
    topic: Option<Topic>,
    subject: Option<NodeNumber>,
    is_past: bool,
}

pub(super) fn read(prose: &Prose, question: Question) -> Option<Read> {
    let wanted = match question {
        Question::NodeDegree { node } => Wanted { topic: Topic::Degree, node: Some(node) },
        Question::EdgeCount => Wanted { topic: Topic::Edges, node: None },
        _ => Wanted { topic: Topic::Nodes, node: None },
    };
    let mut is_first = true;
    last_stated(prose, |sentence, _| {
        let opens_response = std::mem::take(&mut is_first);
        best_in(sentence, wanted, opens_response).or_else(|| isolation(sentence, wanted.node?))
    })
}

/// "Node 3 is isolated" gives its degree.
fn isolation(sentence: &Sentence, asked: NodeNumber) -> Option<(Read, Strength)> {
    let is_isolation = |statement: &Statement| match &statement.claim {
        Claim::Links { node, to } => *node == Mention::Node(asked) && to.is_empty(),
        Claim::Nodes(_) => false,
    };
    let statement = statements(sentence).into_iter().find(is_isolation)?;
    // "Node 3:" may be a heading.
    if sentence.mark_is(statement.last, ":") {
        return None;
    }
    Some((Read::of(sentence.span(statement.first, statement.last), Answer::Count(0)), Strength::Weak))
}

/// The last of the sentence's strongest numbers.
fn best_in(sentence: &Sentence, wanted: Wanted, opens_response: bool) -> Option<(Read, Strength)> {
    let announced_at = after_answer_cue(sentence);
    let is_asked_node = |kind| matches!(kind, Kind::Name(node) | Kind::Number(node) if Some(node) == wanted.node);
    let omits_asked_node = wanted.node.is_some() && !sentence.tokens.iter().any(|token| is_asked_node(token.kind));
    let mut best: Option<(Read, Strength)> = None;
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
        if position >= labels_end {
            labels_end = end_of_labels(sentence, position);
        }
        let quantity = if position < labels_end { None } else { quantity_at(sentence, position) };
        let Some(quantity) = quantity else {
            position += 1;
            continue;
        };
        let strength = if stands_alone(sentence, quantity) {
            Some(if opens_response { Strength::Marked } else { Strength::Stated })
        } else {
            match strength_of(sentence, quantity, context, wanted) {
                Some(_) if announced_at == Some(position) => Some(Strength::Marked),
                // Another node's degree is no answer, as when a worked example is echoed.
                Some(_) if context.subject.is_some() && omits_asked_node => None,
                Some(_) if in_remark => Some(Strength::Weak),
                strength => strength,
            }
        };
        if let Some(strength) = strength
            && best.as_ref().is_none_or(|(_, earlier)| strength >= *earlier)
        {
            let span = sentence.span(quantity.first, quantity.last);
            best = Some((Read::of(span, Answer::Count(quantity.value)), strength));
        }
        position = quantity.last + 1;
    }
    best
}

/// Whether the sentence is only the number, as in "5", "(5)" or "A: 5".
fn stands_alone(sentence: &Sentence, Quantity { first, last, .. }: Quantity) -> bool {
    let other_tokens = sentence.len() - (last - first + 1);
    let mut others = (0..first).chain(last + 1..sentence.len());
    other_tokens <= 2
        && others.all(|at| sentence.is_mark(at) || sentence.tokens[at].text == "A")
        && !sentence.word_is(first, "no")
}

impl Context {
    /// Takes in the token at the position.
    fn note(&mut self, sentence: &Sentence, position: usize) {
        if starts_clause(sentence, position) {
            self.is_past = false;
            // "The degree of node 3, after the edits, is 4" keeps its subject, as does "so its degree is 4".
            if self.topic.is_none() && !sentence.has_word(position..position + 3, "now it its his her") {
                self.subject = None;
            }
        }
        self.is_past |= sentence.word_is(position, PAST);
        if let Some(topic) = topic_named_at(sentence, position) {
            self.topic = Some(topic);
            // "The degree of …" and "deg(…)" go on to name their own subject.
            if sentence.word_is(position + 1, "of") || sentence.mark_is(position + 1, "(") {
                self.subject = None;
            }
        }
        if sentence.word_is(position, "graph") && sentence.word_is(position + 1, "has contains now") {
            self.subject = None;
        }
        if let Some(node) = subject_at(sentence, position)
            && (self.subject.is_none() || sentence.word_is(position + 1, "has had s"))
        {
            self.subject = Some(node);
        }
    }
}

/// "Degree", or the noun of "number of edges", "total edges", "edge count" or "edges:".
fn topic_named_at(sentence: &Sentence, position: usize) -> Option<Topic> {
    if sentence.word_is(position, "degree deg") {
        return Some(Topic::Degree);
    }
    let before = position.wrapping_sub(1);
    let follows_number_of =
        sentence.word_is(before, "of") && sentence.word_is(position.wrapping_sub(2), "number count total");
    let is_counted = follows_number_of
        || sentence.word_is(before, "total")
        || sentence.word_is(position + 1, "count")
        || sentence.mark_is(position + 1, ":=");
    if is_counted { topic_of_noun(sentence, position) } else { None }
}

/// The node at the position, unless it is only named as part of an edit.
fn subject_at(sentence: &Sentence, position: usize) -> Option<NodeNumber> {
    let before = position.wrapping_sub(1);
    let node = match sentence.kind(position)? {
        Kind::Name(number) => number,
        Kind::Number(number) if sentence.word_is(before, "node vertex row") => number,
        _ => return None,
    };
    let is_object = sentence.word_is(before, BY_HOW_MUCH)
        || sentence.word_is(before, "node") && sentence.word_is(position.wrapping_sub(2), BY_HOW_MUCH);
    let is_end_of_edge = sentence.has_word(position.saturating_sub(5)..position, "between");
    (!is_object && !is_end_of_edge).then_some(node)
}

fn topic_of_noun(sentence: &Sentence, position: usize) -> Option<Topic> {
    [(NODES, Topic::Nodes), (EDGES, Topic::Edges), (NEIGHBOURS, Topic::Degree), (OTHER_THINGS, Topic::Other)]
        .into_iter()
        .find_map(|(nouns, topic)| sentence.word_is(position, nouns).then_some(topic))
}

/// The position after the numbers, starting here, that name things: "node 3", "(0, 1)", "1, 2 and 5", "0 to 7".
fn end_of_labels(sentence: &Sentence, first: usize) -> usize {
    if !sentence.is_number(first) {
        return first;
    }
    let before = first.wrapping_sub(1);
    let follows_to = sentence.word_is(before, "to");
    let is_labelled =
        sentence.word_is(before, LABELS) || follows_to && sentence.word_is(first.wrapping_sub(2), "connected adjacent");
    let is_singular = is_labelled && !follows_to && !sentence.tokens[before].text.ends_with('s');
    let last = if is_singular { first } else { last_of_list(sentence, first, is_labelled) };
    let is_list = last > first;
    let is_heading = first == 0 && sentence.mark_is(1, ":");
    // As in "connected to 3 nodes".
    let counts_something = follows_to && noun_after(sentence, first).is_some();
    if is_list || is_heading || is_labelled && !counts_something { last + 1 } else { first }
}

fn last_of_list(sentence: &Sentence, first: usize, allows_ranges: bool) -> usize {
    let mut last = first;
    loop {
        let mut next = sentence.skip_mark(last + 1, ",");
        next = sentence.skip_word(next, "and through");
        if allows_ranges && (sentence.word_is(next, "to") || sentence.mark_is(next, "-")) {
            next += 1;
        }
        if !sentence.is_number(next) || noun_after(sentence, next).is_some() {
            return last;
        }
        last = next;
    }
}

/// A number, or the "no" of "no edges".
fn quantity_at(sentence: &Sentence, position: usize) -> Option<Quantity> {
    if sentence.word_is(position, "no") && noun_after(sentence, position).is_some() {
        return Some(Quantity { value: 0, first: position, last: position });
    }
    number_at(sentence, position)
}

/// What the number that ends at `last` counts, as in "3 other nodes".
fn noun_after(sentence: &Sentence, last: usize) -> Option<Topic> {
    let noun = (last + 1..last + 5).find(|&at| !sentence.word_is(at, ADJECTIVES) && !sentence.mark_is(at, "-"))?;
    let labels_the_next = sentence.word_is(noun, "node") && sentence.is_number(noun + 1);
    if labels_the_next { None } else { topic_of_noun(sentence, noun) }
}

/// Whether it is the 5 or the 1 of "5 + 1 = 6".
fn is_operand(sentence: &Sentence, Quantity { first, last, .. }: Quantity, has_noun: bool) -> bool {
    let before = first.wrapping_sub(1);
    let is_left = !has_noun
        && sentence.mark_is(last + 1, "+-−×*/÷=")
        && (sentence.is_number(last + 2) || sentence.mark_is(last + 2, "("));
    let is_right =
        sentence.mark_is(before, "+−×/÷") || sentence.mark_is(before, "-") && sentence.is_number(first.wrapping_sub(2));
    is_left || is_right
}

/// Whether it is the 2 of "we add 2" or of "2 edges were removed".
fn is_size_of_change(sentence: &Sentence, Quantity { first, last, .. }: Quantity, has_noun: bool) -> bool {
    let verb = (last + 2..last + 6).find(|&at| !sentence.word_is(at, "is are was were has have been being get"));
    sentence.word_is(first.wrapping_sub(1), BY_HOW_MUCH)
        || has_noun && verb.is_some_and(|verb| sentence.word_is(verb, "added removed deleted"))
}

/// `None` for a number that cannot be the answer.
fn strength_of(sentence: &Sentence, quantity: Quantity, context: Context, wanted: Wanted) -> Option<Strength> {
    let noun = noun_after(sentence, quantity.last);
    if is_operand(sentence, quantity, noun.is_some()) || is_size_of_change(sentence, quantity, noun.is_some()) {
        return None;
    }
    let is_on_topic = context.topic == Some(wanted.topic);
    let is_clear = if let Some(noun) = noun {
        if !wanted.accepts(noun) {
            return None;
        }
        noun == wanted.topic || context.subject.is_some() || is_on_topic || sentence.word_is(0, "it")
    } else {
        let before = quantity.first.wrapping_sub(1);
        let follows_equals = sentence.mark_is(before, "=");
        let follows_cue =
            sentence.word_is(before, LEADS_TO_VALUE) || sentence.mark_is(before, "=:{") || sentence.is_arrow(before);
        let is_off_topic = context.topic.is_some_and(|topic| !wanted.accepts(topic));
        // As in "the one that was removed".
        let is_pronoun = sentence.word_is(quantity.first, "one") && !follows_cue;
        if is_off_topic && !follows_equals || is_pronoun {
            return None;
        }
        follows_equals || follows_cue && context.topic.is_some()
    };
    let is_about_another_node = match (context.subject, wanted.node) {
        (None, _) => false,
        (Some(subject), Some(asked)) => subject != asked,
        (Some(_), None) => !is_on_topic,
    };
    Some(if is_clear && !context.is_past && !is_about_another_node { Strength::Stated } else { Strength::Weak })
}
