//! Reads a number of nodes, a number of edges or a degree out of sentences that also hold node numbers.

use super::Read;
use super::edge_statements::{Said, Statement, statements};
use super::latest::{Force, PAST, after_answer_cue, last_stated, starts_clause};
use super::mentions::{Mention, after_remark};
use super::prose::{Kind, Prose, Sentence};
use crate::graph::NodeNumber;
use crate::modqa::{Answer, Question};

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
const UNITS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

#[derive(Clone, Copy, PartialEq)]
enum Topic {
    Nodes,
    Edges,
    Degree,
    Other,
}

/// What the words so far say that a value would be about.
#[derive(Clone, Copy, Default)]
struct Context {
    topic: Option<Topic>,
    subject: Option<NodeNumber>,
    is_past: bool,
}

pub(super) fn read(prose: &Prose, question: Question) -> Option<Read> {
    let (wanted, asked) = match question {
        Question::NodeDegree { node } => (Topic::Degree, Some(node)),
        Question::EdgeCount => (Topic::Edges, None),
        _ => (Topic::Nodes, None),
    };
    let mut is_first = true;
    last_stated(prose, |sentence, _| {
        let opens_response = std::mem::take(&mut is_first);
        best_in(sentence, wanted, asked, opens_response).or_else(|| isolation(sentence, asked?))
    })
}

/// "Node 3 is isolated" gives its degree.
fn isolation(sentence: &Sentence, asked: NodeNumber) -> Option<(Read, Force)> {
    let is_isolation = |said: &Said| matches!(&said.statement, Statement::Links { node, to } if *node == Mention::Node(asked) && to.is_empty());
    let said = statements(sentence).into_iter().find(is_isolation).filter(|said| !sentence.mark_is(said.last, ":"))?;
    Some((Read::of(sentence.span(said.first, said.last), Answer::Count(0)), Force::Weak))
}

fn best_in(sentence: &Sentence, wanted: Topic, asked: Option<NodeNumber>, is_first: bool) -> Option<(Read, Force)> {
    let announced_at = after_answer_cue(sentence);
    let mut best: Option<(Read, Force)> = None;
    let mut context = Context::default();
    let mentions_asked = sentence
        .tokens
        .iter()
        .any(|token| matches!(token.kind, Kind::Name(node) | Kind::Number(node) if Some(node) == asked));
    let mut remark_ends = 0;
    let mut labels_end = 0;
    let mut position = 0;
    while position < sentence.len() {
        remark_ends = after_remark(sentence, position).unwrap_or(0).max(remark_ends);
        let in_remark = position < remark_ends;
        labels_end = if position < labels_end { labels_end } else { end_of_labels(sentence, position) };
        if !in_remark {
            context.note(sentence, position);
        }
        let Some((value, last)) = quantity_at(sentence, position).filter(|_| position >= labels_end) else {
            position += 1;
            continue;
        };
        let is_alone = sentence.tokens.len() <= last - position + 3
            && (0..position)
                .chain(last + 1..sentence.len())
                .all(|at| matches!(sentence.kind(at), Some(Kind::Mark(_))) || sentence.tokens[at].text == "A");
        let force = match force_of(sentence, [position, last], context, wanted, asked) {
            _ if is_alone && !sentence.word_is(position, "no") => {
                Some(if is_first { Force::Marked } else { Force::Stated })
            }
            Some(_) if announced_at == Some(position) => Some(Force::Marked),
            // Another node's degree is no answer, as when a worked example is echoed.
            Some(_) if asked.is_some() && context.subject.is_some() && !mentions_asked => None,
            Some(_) if in_remark => Some(Force::Weak),
            force => force,
        };
        if let Some(force) = force.filter(|&force| best.as_ref().is_none_or(|(_, held)| force >= *held)) {
            best = Some((Read::of(sentence.span(position, last), Answer::Count(value)), force));
        }
        position = last + 1;
    }
    best
}

impl Context {
    fn note(&mut self, sentence: &Sentence, position: usize) {
        let before = position.wrapping_sub(1);
        if starts_clause(sentence, position) {
            self.is_past = false;
            // "The degree of node 3, after the edits, is 4" keeps its subject, as does "so its degree is 4".
            if self.topic.is_none() && !sentence.has_word(position..position + 3, "now it its his her") {
                self.subject = None;
            }
        }
        self.is_past |= sentence.word_is(position, PAST);
        let is_counted = sentence.word_is(position.wrapping_sub(2), "number count total")
            && sentence.word_is(before, "of")
            || sentence.word_is(before, "total")
            || sentence.word_is(position + 1, "count")
            || sentence.mark_is(position + 1, ":=");
        let topic = if sentence.word_is(position, "degree deg") {
            Some(Topic::Degree)
        } else {
            topic_of_noun(sentence, position).filter(|_| is_counted)
        };
        if topic.is_some() {
            self.topic = topic;
            if sentence.word_is(position + 1, "of") || sentence.mark_is(position + 1, "(") {
                self.subject = None;
            }
        }
        let is_object = sentence.word_is(before, BY_HOW_MUCH)
            || sentence.word_is(before, "node") && sentence.word_is(position.wrapping_sub(2), BY_HOW_MUCH);
        let node = match sentence.kind(position) {
            Some(Kind::Name(number)) => Some(number),
            Some(Kind::Number(number)) if sentence.word_is(before, "node vertex row") => Some(number),
            _ => None,
        };
        if sentence.word_is(position, "graph") && sentence.word_is(position + 1, "has contains now") {
            self.subject = None;
        }
        let is_edit_talk = is_object || sentence.has_word(position.saturating_sub(5)..position, "between");
        if node.is_some() && !is_edit_talk && (self.subject.is_none() || sentence.word_is(position + 1, "has had s")) {
            self.subject = node;
        }
    }
}

fn topic_of_noun(sentence: &Sentence, position: usize) -> Option<Topic> {
    [(NODES, Topic::Nodes), (EDGES, Topic::Edges), (NEIGHBOURS, Topic::Degree), (OTHER_THINGS, Topic::Other)]
        .into_iter()
        .find_map(|(nouns, topic)| sentence.word_is(position, nouns).then_some(topic))
}

/// The position after the numbers, starting here, that name things: "node 3", "(0, 1)", "1, 2 and 5", "0 to 7".
fn end_of_labels(sentence: &Sentence, first: usize) -> usize {
    let is_number = |at| matches!(sentence.kind(at), Some(Kind::Number(_)));
    if !is_number(first) {
        return first;
    }
    let before = first.wrapping_sub(1);
    let is_labelled = sentence.word_is(before, LABELS)
        || sentence.word_is(before, "to") && sentence.word_is(first.wrapping_sub(2), "connected adjacent");
    let is_singular = is_labelled && !sentence.tokens[before].text.ends_with('s') && !sentence.word_is(before, "to");
    let mut last = first;
    let mut count = 1;
    loop {
        let mut next = last + 1;
        next += usize::from(sentence.mark_is(next, ","));
        next += usize::from(sentence.word_is(next, "and through"));
        next += usize::from(is_labelled && (sentence.word_is(next, "to") || sentence.mark_is(next, "-")));
        if is_singular || !is_number(next) || noun_after(sentence, next).is_some() {
            break;
        }
        (last, count) = (next, count + 1);
    }
    let is_heading = first == 0 && sentence.mark_is(1, ":");
    let counts_something = sentence.word_is(before, "to") && noun_after(sentence, first).is_some();
    if count > 1 || is_heading || is_labelled && !counts_something { last + 1 } else { first }
}

/// A number in digits or words that starts here, and the position of its last token.
fn quantity_at(sentence: &Sentence, position: usize) -> Option<(i64, usize)> {
    let rank =
        |at: usize, words: &str| words.split(' ').position(|word| sentence.word_is(at, word)).map(|rank| rank as i64);
    let below_hundred = |at: usize| match rank(at, TENS) {
        None => Some((rank(at, UNITS)?, at)),
        Some(tens) => {
            let unit_at = at + 1 + usize::from(sentence.mark_is(at + 1, "-"));
            let unit = rank(unit_at, UNITS).filter(|unit| (1..10).contains(unit));
            Some(unit.map_or((20 + 10 * tens, at), |unit| (20 + 10 * tens + unit, unit_at)))
        }
    };
    match sentence.kind(position)? {
        Kind::Number(value) => Some((i64::from(value), position)),
        Kind::Mark('-' | '−') => {
            let ([before, sign, digits], Kind::Number(value)) =
                (sentence.tokens.get(position.checked_sub(1)?..position + 2)?, sentence.kind(position + 1)?)
            else {
                return None;
            };
            let follows_operand =
                matches!(before.kind, Kind::Number(_) | Kind::Mark(')')) || before.span[1] == sign.span[0];
            (!follows_operand && sign.span[1] == digits.span[0]).then_some((-i64::from(value), position + 1))
        }
        Kind::Word if sentence.word_is(position, "no") => noun_after(sentence, position).map(|_| (0, position)),
        Kind::Word => match below_hundred(position)? {
            (hundreds, last) if sentence.word_is(last + 1, "hundred") => {
                let rest = below_hundred(last + 2 + usize::from(sentence.word_is(last + 2, "and")));
                Some(rest.map_or((100 * hundreds, last + 1), |(rest, last)| (100 * hundreds + rest, last)))
            }
            plain => Some(plain),
        },
        _ => None,
    }
}

fn noun_after(sentence: &Sentence, last: usize) -> Option<Topic> {
    let noun = (last + 1..last + 5).find(|&at| !sentence.word_is(at, ADJECTIVES) && !sentence.mark_is(at, "-"))?;
    let labels_the_next = sentence.word_is(noun, "node") && matches!(sentence.kind(noun + 1), Some(Kind::Number(_)));
    topic_of_noun(sentence, noun).filter(|_| !labels_the_next)
}

/// `None` for a number that cannot be the answer.
fn force_of(
    sentence: &Sentence,
    [first, last]: [usize; 2],
    context: Context,
    wanted: Topic,
    asked: Option<NodeNumber>,
) -> Option<Force> {
    let before = first.wrapping_sub(1);
    let noun = noun_after(sentence, last);
    let is_operand = noun.is_none()
        && sentence.mark_is(last + 1, "+-−×*/÷=")
        && last + 2 < sentence.len()
        && matches!(sentence.kind(last + 2), Some(Kind::Number(_) | Kind::Mark('(')))
        || sentence.mark_is(before, "+−×/÷")
        || sentence.mark_is(before, "-") && matches!(sentence.kind(first.wrapping_sub(2)), Some(Kind::Number(_)));
    let verb = (last + 2..last + 6).find(|&at| !sentence.word_is(at, "is are was were has have been being get"));
    let is_change = sentence.word_is(before, BY_HOW_MUCH)
        || noun.is_some() && verb.is_some_and(|verb| sentence.word_is(verb, "added removed deleted"));
    if is_operand || is_change {
        return None;
    }
    let follows_cue = sentence.word_is(before, LEADS_TO_VALUE)
        || sentence.mark_is(before, "=:{")
        || sentence.kind(before) == Some(Kind::Arrow);
    let fits = |topic| topic == wanted || wanted == Topic::Degree && topic != Topic::Other;
    let is_clear = match (noun, context.topic) {
        (Some(noun), _) if !fits(noun) => return None,
        (Some(noun), topic) => {
            noun == wanted || context.subject.is_some() || topic == Some(wanted) || sentence.word_is(0, "it")
        }
        (None, Some(topic)) if !fits(topic) && !sentence.mark_is(before, "=") => return None,
        (None, topic) => follows_cue && (topic.is_some_and(fits) || sentence.mark_is(before, "=")),
    };
    if !is_clear && noun.is_none() && sentence.word_is(first, "one") && !follows_cue {
        return None;
    }
    let is_about_another =
        context.subject.is_some() && context.subject != asked && !(asked.is_none() && context.topic == Some(wanted));
    Some(if is_clear && !context.is_past && !is_about_another { Force::Stated } else { Force::Weak })
}
