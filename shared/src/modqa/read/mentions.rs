//! Finds the lists of nodes in a sentence: "nodes 1, 2 and 5", "James and Mary", or one node alone.

use super::prose::{Kind, Sentence, is_one_of};
use crate::graph::NodeNumber;
use crate::modqa::MAX_NODES;

const COUNTED_THINGS: &str = "nodes vertices edges edge operations operation steps neighbors neighbours neighbor \
    neighbour connections connection other others people friends coauthors papers components rows ones";
const NUMBERED_THINGS: &str = "operation operations step steps op degree figure";
const SINGULAR_VERBS: &str = "is has was had becomes remains connects s now still";
const OTHER_VERBS: &str = "wrote are have co coauthored collaborated shares";
/// Capitalised words that open a sentence or name a thing, and are nobody's name.
const NOT_NAMES: &str = "the a an i g q so thus therefore hence then now here there this these that those they it its \
    in on of to for from with and or but also after before first second third next last final yes no none note node \
    nodes edge edges graph answer step operation result add remove added removed new only both all again however we \
    you ok okay well sure since as if neighbors neighbours friends connections wait overall v e co author person";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mention {
    Node(NodeNumber),
    Unknown(String),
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
    let before = position.wrapping_sub(1);
    match token.kind {
        Kind::Name(number) => Some(Mention::Node(number)),
        Kind::Number(number) if !sentence.has_names => {
            let counts_a_node =
                sentence.word_is(position + 1, "node") && !matches!(sentence.kind(position + 2), Some(Kind::Number(_)));
            let is_quantity = (counts_a_node || sentence.word_is(position + 1, COUNTED_THINGS))
                && !sentence.word_is(before, "node vertex");
            let is_degree = sentence.word_is(before, "is of") && sentence.word_is(position.wrapping_sub(2), "degree");
            (!is_quantity && !is_degree && !sentence.word_is(before, NUMBERED_THINGS)).then_some(Mention::Node(number))
        }
        Kind::Word if sentence.has_names && token.text.starts_with(char::is_uppercase) => {
            let is_adverb = position == 0 && (token.text.ends_with("ly") || token.text.ends_with("ing"));
            (!is_adverb && !is_one_of(token.text, NOT_NAMES)).then(|| Mention::Unknown(token.text.to_owned()))
        }
        _ => None,
    }
}

/// The position after a remark in round brackets that starts at `position`, such as "(formerly node 4)".
pub(super) fn after_remark(sentence: &Sentence, position: usize) -> Option<usize> {
    let opens = sentence.mark_is(position, "(") && sentence.kind(position + 1) == Some(Kind::Word);
    let is_pair = sentence.word_is(position + 1, "node") && sentence.mark_is(position + 3, ",")
        || mention_at(sentence, position + 1).is_some() && sentence.mark_is(position + 2, ",");
    // Bounded, so that a run of opening brackets stays linear.
    (opens && !is_pair).then(|| (position + 2..position + 24).find(|&at| sentence.mark_is(at, ")")))?.map(|at| at + 1)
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

fn list_from(sentence: &Sentence, first: usize, member: Mention) -> NodeList {
    let mut list = NodeList { members: vec![member], first, last: first };
    loop {
        let mut next = after_remark(sentence, list.last + 1).unwrap_or(list.last + 1);
        let mut take = |is_there: &dyn Fn(usize) -> bool| {
            let found = is_there(next);
            next += usize::from(found);
            found
        };
        let is_range = take(&|at| sentence.word_is(at, "through"));
        let has_comma = take(&|at| sentence.mark_is(at, ","));
        let has_and = take(&|at| sentence.word_is(at, "and") || sentence.mark_is(at, "&"));
        take(&|at| has_and && sentence.word_is(at, "also now"));
        take(&|at| (has_comma || has_and) && sentence.word_is(at, "to with"));
        let has_noun = take(&|at| sentence.word_is(at, "node nodes vertex"));
        let Some(member) = mention_at(sentence, next) else { return list };
        // In "after removing 2, node 3 is …", node 3 starts a new statement; so does the key in "0: 1, 2, 1: 0".
        let after = after_remark(sentence, next + 1).unwrap_or(next + 1);
        let is_new_subject = sentence.word_is(after, SINGULAR_VERBS)
            || has_comma && !has_and && list.members.len() == 1 && sentence.word_is(after, OTHER_VERBS)
            || has_comma && has_noun && list.members.len() == 1 && sentence.word_is(next - 1, "nodes")
            || sentence.mark_is(after, ":-")
            || sentence.kind(after) == Some(Kind::Arrow);
        let is_title_case = !has_comma && !has_and && matches!(member, Mention::Unknown(_));
        if is_new_subject && (has_comma || has_and || !sentence.mark_is(after, "-")) || is_title_case {
            return list;
        }
        match (is_range, list.members.last(), &member) {
            (true, Some(&Mention::Node(from)), &Mention::Node(to)) if list.members.len() < MAX_NODES as usize => {
                // Bounded, so that a short text cannot make a long list.
                list.members.extend((from.saturating_add(1)..to).take(64).map(Mention::Node));
            }
            _ => {}
        }
        list.members.push(member);
        list.last = next;
    }
}

/// The nodes of `members` as a sorted set, and the names among them that belong to no node.
pub(super) fn resolve<'m>(members: impl IntoIterator<Item = &'m Mention>) -> (Vec<NodeNumber>, Vec<String>) {
    let mut numbers = Vec::new();
    let mut unknown = Vec::new();
    for member in members.into_iter().collect::<std::collections::BTreeSet<_>>() {
        match member {
            Mention::Node(number) => numbers.push(*number),
            Mention::Unknown(name) => unknown.push(name.clone()),
        }
    }
    (numbers, unknown)
}
