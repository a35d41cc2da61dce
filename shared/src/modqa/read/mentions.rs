//! Finds the lists of nodes in a sentence: "nodes 1, 2 and 5", "James and Mary", or one node alone.

use std::collections::BTreeSet;

use super::names::Names;
use super::sentence::{Kind, Sentence, is_one_of};
use crate::graph::NodeNumber;
use crate::modqa::problem_error::MAX_NODES;

const COUNTED_THINGS: &str = "nodes vertices edges edge operations operation steps neighbors neighbours neighbor \
    neighbour connections connection other others people friends coauthors papers components rows ones";
const NUMBERED_THINGS: &str = "operation operations step steps op degree figure";
const SINGULAR_VERBS: &str = "is has was had becomes remains connects s now still";
const OTHER_VERBS: &str = "wrote are have co coauthored collaborated shares";
/// Capitalised words that open a sentence or name a thing, and are nobody's name.
const NOT_NAMES: &str = "the a an i g q so thus therefore hence then now here there this these that those they it its \
    in on of to for from with and or but also after before first second third next last final yes no none note node \
    nodes edge edges graph answer step operation result add remove added removed new only both all again however we \
    you ok okay well sure since as if neighbors neighbours friends connections wait overall v e co author person \
    besides furthermore moreover everyone everybody nobody he she his her just either each every conclusion";

/// The most nodes that a range stands for, so that a short text cannot make a long list.
const MAX_RANGE: NodeNumber = 256;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mention {
    Node(NodeNumber),
    Unknown(String),
}

impl Mention {
    /// With its node's number in the final graph in the place of its key.
    pub fn numbered(&self, names: &Names) -> Self {
        match self {
            Self::Node(key) => names.number(*key).map_or_else(Self::Unknown, Self::Node),
            Self::Unknown(_) => self.clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct NodeList {
    pub members: Vec<Mention>,
    /// The positions of its first and last tokens.
    pub first: usize,
    pub last: usize,
}

impl NodeList {
    pub fn numbers(&self) -> impl Iterator<Item = NodeNumber> {
        self.members.iter().filter_map(|member| match member {
            Mention::Node(number) => Some(*number),
            Mention::Unknown(_) => None,
        })
    }

    pub fn has_known_node(&self) -> bool {
        self.numbers().next().is_some()
    }

    pub fn is_only(&self, node: NodeNumber) -> bool {
        self.members == [Mention::Node(node)]
    }

    /// A list of zeros and ones that repeats itself is a row of a matrix.
    pub fn is_matrix_row(&self) -> bool {
        self.members.len() > 2 && self.members.iter().all(|member| matches!(member, Mention::Node(0 | 1)))
    }
}

fn mention_at(sentence: &Sentence, position: usize) -> Option<Mention> {
    let token = sentence.tokens.get(position)?;
    match token.kind {
        Kind::Name(number) => Some(Mention::Node(number)),
        Kind::Number(number) if !sentence.has_names && is_node_number(sentence, position) => {
            Some(Mention::Node(number))
        }
        Kind::Word if sentence.has_names && token.text.starts_with(char::is_uppercase) => {
            let is_adverb = position == 0 && (token.text.ends_with("ly") || token.text.ends_with("ing"));
            (!is_adverb && !is_one_of(token.text, NOT_NAMES)).then(|| Mention::Unknown(token.text.to_owned()))
        }
        _ => None,
    }
}

/// False for the numbers in "3 edges", "the degree is 3" and "step 3".
fn is_node_number(sentence: &Sentence, position: usize) -> bool {
    let before = position.wrapping_sub(1);
    let counts_a_node = sentence.word_is(position + 1, "node") && !sentence.is_number(position + 2);
    let is_quantity =
        (counts_a_node || sentence.word_is(position + 1, COUNTED_THINGS)) && !sentence.word_is(before, "node vertex");
    let is_degree = sentence.word_is(before, "is of") && sentence.word_is(position.wrapping_sub(2), "degree");
    !is_quantity && !is_degree && !sentence.word_is(before, NUMBERED_THINGS)
}

/// The position after a remark in round brackets that starts at `position`, such as "(formerly node 4)".
pub(super) fn after_remark(sentence: &Sentence, position: usize) -> Option<usize> {
    if !sentence.mark_is(position, "(") || !sentence.is_word(position + 1) {
        return None;
    }
    let is_pair = sentence.word_is(position + 1, "node") && sentence.mark_is(position + 3, ",")
        || mention_at(sentence, position + 1).is_some() && sentence.mark_is(position + 2, ",");
    // "(and also 3)" is part of what it follows.
    if is_pair || sentence.word_is(position + 1, "and plus or possibly maybe") {
        return None;
    }
    // Bounded, so that a run of opening brackets stays linear.
    let close = (position + 2..position + 24).find(|&at| sentence.mark_is(at, ")"))?;
    Some(close + 1)
}

pub(super) fn skip_remark(sentence: &Sentence, position: usize) -> usize {
    after_remark(sentence, position).unwrap_or(position)
}

pub(super) fn node_lists(sentence: &Sentence) -> Vec<NodeList> {
    let mut lists = Vec::new();
    let mut position = 0;
    while position < sentence.len() {
        if let Some(after) = after_remark(sentence, position) {
            position = after;
        } else if let Some(member) = mention_at(sentence, position) {
            let list = list_from(sentence, position, member);
            position = list.last + 1;
            lists.push(list);
        } else {
            position += 1;
        }
    }
    lists
}

/// What stands between one member of a list and the next: ", ", " and also to node ", " through ".
struct Separator {
    is_range: bool,
    has_comma: bool,
    has_and: bool,
    has_noun: bool,
    /// The position after it.
    end: usize,
}

impl Separator {
    fn at(sentence: &Sentence, start: usize, allows_dashes: bool) -> Self {
        if is_range_sign(sentence, start, allows_dashes) {
            return Self { is_range: true, has_comma: false, has_and: false, has_noun: false, end: start + 1 };
        }
        // A semicolon between longer phrases ends a statement.
        let next = sentence.skip_word(start + 1, "and");
        let is_alone = sentence.mark_is(next + 1, ";") || next + 1 == sentence.len();
        let mut position = sentence.skip_mark(start, if is_alone { ",;" } else { "," });
        let has_comma = position > start;
        let has_and = sentence.word_is(position, "and plus") || sentence.mark_is(position, "&");
        if has_and {
            position = sentence.skip_word(position + 1, "also now");
        }
        if has_comma || has_and {
            position = sentence.skip_word(position, "to with");
        }
        let end = sentence.skip_word(position, "node nodes vertex");
        Self { is_range: false, has_comma, has_and, has_noun: end > position, end }
    }

    fn is_explicit(&self) -> bool {
        self.has_comma || self.has_and
    }

    /// Whether the node after it starts a new statement: node 3 in "after removing 2, node 3 is …", or the second key
    /// in "0: 1, 2, 1: 0".
    fn precedes_new_subject(&self, sentence: &Sentence, list: &NodeList) -> bool {
        let after = skip_remark(sentence, self.end + 1);
        if sentence.mark_is(after, "-") {
            return self.is_explicit();
        }
        if sentence.word_is(after, SINGULAR_VERBS) || sentence.mark_is(after, ":") || sentence.is_arrow(after) {
            return true;
        }
        let has_verb = !self.has_and && sentence.word_is(after, OTHER_VERBS);
        let starts_own_list = self.has_noun && sentence.word_is(self.end - 1, "nodes");
        self.has_comma && list.members.len() == 1 && (has_verb || starts_own_list)
    }
}

/// "1 through 3" is a range. So are "1-3" and "1 to 3", where they cannot be an edge.
fn is_range_sign(sentence: &Sentence, at: usize, allows_dashes: bool) -> bool {
    let (Some(Mention::Node(from)), Some(Mention::Node(to))) =
        (mention_at(sentence, at.wrapping_sub(1)), mention_at(sentence, at + 1))
    else {
        return false;
    };
    let is_sign =
        sentence.word_is(at, "through") || allows_dashes && (sentence.is_dash(at) || sentence.word_is(at, "to"));
    is_sign && from < to && to - from <= MAX_RANGE
}

/// Whether the words before say that nodes follow, and not edges.
fn is_list_of_nodes(sentence: &Sentence, first: usize) -> bool {
    let before = first.wrapping_sub(1);
    let noun =
        if sentence.mark_is(before, ":") || sentence.word_is(before, "are") { before.wrapping_sub(1) } else { before };
    let follows_noun = sentence.word_is(noun, "nodes vertices") && !sentence.word_is(noun.wrapping_sub(1), "between");
    let follows_neighbours_are = sentence.word_is(before, "are") && sentence.word_is(noun, "neighbors neighbours");
    follows_noun
        || follows_neighbours_are
        || sentence.word_is(before, "to") && sentence.word_is(first.wrapping_sub(2), "connected adjacent")
}

fn list_from(sentence: &Sentence, first: usize, member: Mention) -> NodeList {
    let mut list = NodeList { members: vec![member], first, last: first };
    let allows_dashes = is_list_of_nodes(sentence, first);
    loop {
        let separator = Separator::at(sentence, skip_remark(sentence, list.last + 1), allows_dashes);
        let Some(member) = mention_at(sentence, separator.end) else { return list };
        let is_title_case = !separator.is_explicit() && matches!(member, Mention::Unknown(_));
        let starts_range = is_range_sign(sentence, separator.end + 1, allows_dashes);
        if is_title_case || !starts_range && separator.precedes_new_subject(sentence, &list) {
            return list;
        }
        if separator.is_range
            && list.members.len() < MAX_NODES as usize
            && let Some(&Mention::Node(from)) = list.members.last()
            && let Mention::Node(to) = member
        {
            list.members.extend((from + 1..to).map(Mention::Node));
        }
        list.members.push(member);
        list.last = separator.end;
    }
}

/// The nodes of `members`, by their final numbers, as a sorted set, and the names among them that belong to no node.
pub(super) fn resolve<'m>(
    members: impl IntoIterator<Item = &'m Mention>,
    names: &Names,
) -> (Vec<NodeNumber>, Vec<String>) {
    let mut numbers = Vec::new();
    let mut unknown = Vec::new();
    for member in members.into_iter().map(|member| member.numbered(names)).collect::<BTreeSet<_>>() {
        match member {
            Mention::Node(number) => numbers.push(number),
            Mention::Unknown(name) => unknown.push(name),
        }
    }
    (numbers, unknown)
}
