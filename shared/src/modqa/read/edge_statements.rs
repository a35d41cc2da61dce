//! What one sentence says about a graph's nodes and edges.

use std::ops::Range;

use super::clauses::{NEGATION, starts_clause};
use super::mentions::{Mention, NodeList, after_remark, node_lists, skip_remark};
use super::sentence::Sentence;

const LINKING: &str = "connected connects adjacent linked joined friends friend neighbors neighbours neighbor \
    neighbour wrote written coauthored coauthors authored authors collaborated collaborates collaborators edge edges \
    connections";
pub(super) const POINTING: &str = "likes cites follows points successors successor";
const EDITING: &str = "add adds added adding remove removes removed removing delete deleted deleting change changed \
    changing entry entries set note contract contracting merge merging subdivide subdividing reverse reversing replace replacing";
pub(super) const ISOLATION: &str = "isolated alone none nobody nothing empty unconnected";

pub(super) enum Claim {
    /// A node and its neighbours, of which there may be none. One edge is a node with one neighbour.
    Links { node: Mention, to: Vec<Mention> },
    /// All of the graph's nodes.
    Nodes(Vec<Mention>),
}

pub(super) struct Statement {
    pub claim: Claim,
    /// The positions of its first and last tokens.
    pub first: usize,
    pub last: usize,
    /// Whether it is a pair, which says nothing of the nodes' other neighbours.
    pub is_pair: bool,
}

/// Descriptions of edits ("remove the edge between 1 and 2") and denials yield nothing.
pub(super) fn statements(sentence: &Sentence) -> Vec<Statement> {
    let lists = node_lists(sentence);
    let describes_edit = edit_descriptions(sentence);
    let mut statements = Vec::new();
    let mut index = 0;
    while index < lists.len() {
        let surroundings = Surroundings::of(sentence, &lists, index);
        index += 1;
        let Some(statement) = surroundings.statement() else { continue };
        if let Some(next) = surroundings.next {
            // The far end of "a - b - c" also starts the next edge.
            let is_chained = next.members.len() == 1 && is_edge_sign(sentence, next.last + 1);
            if statement.last >= next.last && !is_chained {
                index += 1;
            }
        }
        if !describes_edit[statement.first] && !is_marked_removed(sentence, statement.last + 1) {
            statements.push(statement);
        }
    }
    statements
}

pub(super) fn is_edge_sign(sentence: &Sentence, position: usize) -> bool {
    sentence.is_arrow(position) || sentence.mark_is(position, "-")
}

/// A list of nodes, with the tokens between it and the lists to either side.
struct Surroundings<'a> {
    sentence: &'a Sentence<'a>,
    list: &'a NodeList,
    next: Option<&'a NodeList>,
    before: Range<usize>,
    after: Range<usize>,
}

impl<'a> Surroundings<'a> {
    fn of(sentence: &'a Sentence<'a>, lists: &'a [NodeList], index: usize) -> Self {
        let list = &lists[index];
        let next = lists.get(index + 1);
        let before_start = if index == 0 { 0 } else { lists[index - 1].last + 1 };
        let after_start = skip_remark(sentence, list.last + 1);
        let after_end = next.map_or(sentence.len(), |next| next.first).max(after_start);
        Self { sentence, list, next, before: before_start..list.first, after: after_start..after_end }
    }

    fn is_preceded_by(&self, words: &str) -> bool {
        self.sentence.has_word(self.before.clone(), words)
    }

    fn is_followed_by(&self, words: &str) -> bool {
        const REACH: usize = 12;
        let Range { start, end } = self.after;
        self.sentence.has_word(start..end.min(start + REACH), words)
    }

    fn is_followed_by_link(&self) -> bool {
        self.is_followed_by(LINKING) || self.sentence.task.graph.directed && self.is_followed_by(POINTING)
    }

    /// "3 has edges from 1 and 2" and "3 has no incoming edges" say nothing of the edges that leave 3.
    fn is_about_incoming_edges(&self) -> bool {
        let ends_in_from = self.sentence.word_is(self.before_next(), "from by");
        self.sentence.task.graph.directed && (self.is_followed_by("incoming predecessors") || ends_in_from)
    }

    /// The position before the next list and its noun.
    fn before_next(&self) -> usize {
        let last = self.after.end.wrapping_sub(1);
        if self.sentence.word_is(last, "node nodes") { last.wrapping_sub(1) } else { last }
    }

    /// The statement that starts with the list.
    fn statement(&self) -> Option<Statement> {
        let list = self.list;
        if list.is_matrix_row() {
            return None;
        }
        if list.has_known_node() && self.announces_nodes() {
            let claim = Claim::Nodes(list.members.clone());
            return Some(Statement { claim, first: list.first, last: list.last, is_pair: false });
        }
        if self.is_about_incoming_edges() {
            return None;
        }
        let is_denied = self.is_followed_by(NEGATION);
        match list.members.len() {
            1 if list.has_known_node() && self.has_no_links(is_denied) => {
                Some(self.links(Vec::new(), self.after.end - 1, false))
            }
            1 if !is_denied => self.links_to_next(),
            2 if !is_denied && !self.has_no_links(is_denied) => self.pair(),
            _ => None,
        }
    }

    /// From the list's first member.
    fn links(&self, to: Vec<Mention>, last: usize, is_pair: bool) -> Statement {
        let claim = Claim::Links { node: self.list.members[0].clone(), to };
        Statement { claim, first: self.list.first, last, is_pair }
    }

    /// "A graph among 0, 1 and 2", or "The nodes are 0, 1 and 2".
    fn announces_nodes(&self) -> bool {
        if self.is_preceded_by("among") {
            return true;
        }
        if !self.is_preceded_by("nodes vertices people authors v")
            || self.is_preceded_by("isolated connected between edge adjacent")
        {
            return false;
        }
        let is_long_and_last = self.list.members.len() > 2 && self.after.is_empty();
        is_long_and_last
            || self.is_preceded_by("are with has contains consists")
            || self.sentence.has_mark(self.before.clone(), ":=")
    }

    /// "3 is isolated", "3 is not connected to any node", or "3: []".
    fn has_no_links(&self, is_denied: bool) -> bool {
        let Self { sentence, after, .. } = self;
        if self.is_preceded_by("isolated") || self.is_followed_by(ISOLATION) {
            return true;
        }
        if is_denied && self.is_followed_by_link() && (self.next.is_none() || self.is_followed_by("any anyone")) {
            return true;
        }
        let ends_sentence = after.len() == 1 && self.next.is_none();
        sentence.mark_is(after.start, ":=") && (ends_sentence || sentence.mark_is(after.start + 2, "]})"))
    }

    /// "(1, 2)", "1 and 2 are friends", or "an edge between 1 and 2".
    fn pair(&self) -> Option<Statement> {
        let list = self.list;
        let is_bracketed = self.sentence.mark_is(list.last + 1, ")]}");
        let is_whole_sentence = list.first == 0 && self.after.is_empty();
        // "1 and 2 are friends with 3" and "1 and 2 are neighbours of 3" do not join 1 and 2.
        let has_owner = self.next.is_some_and(|next| self.sentence.word_is(next.last + 1, "s"));
        let has_object = has_owner || self.is_followed_by("to with of both");
        let is_in_words = self.is_followed_by(LINKING) && !has_object || self.is_preceded_by("between");
        let is_edge = is_bracketed || is_whole_sentence || is_in_words;
        if !is_edge || !list.has_known_node() {
            return None;
        }
        let last = if is_bracketed { list.last + 1 } else { list.last };
        Some(self.links(vec![list.members[1].clone()], last, true))
    }

    /// "1 -> 2", "1: 2, 3", or "1 is connected to 2 and 3".
    fn links_to_next(&self) -> Option<Statement> {
        let Self { sentence, list, after, .. } = self;
        let next = self.next.filter(|next| !next.is_matrix_row())?;
        let is_symbol =
            |at| is_edge_sign(sentence, at) || sentence.mark_is(at, ":|=[({") || sentence.word_is(at, "node nodes");
        let is_symbolic = after.clone().all(is_symbol);
        let is_from_to = sentence.task.graph.directed
            && self.is_preceded_by("from")
            && !self.is_preceded_by("no not path")
            && sentence.word_is(after.start, "to")
            && after.len() <= 2;
        let is_joined = if is_symbolic {
            !after.is_empty() && list.has_known_node()
        } else {
            // "The neighbours of 1 are 2 and 3", but not "connected to 1, and 2 is not".
            let is_introduced = self
                .is_preceded_by("neighbors neighbours successors friends coauthors connected adjacent")
                && !sentence.has_word(after.start..after.end.min(after.start + 2), "and but while");
            let is_described = self.is_followed_by_link() || is_introduced || is_from_to;
            is_described && after.len() < 16 && (list.has_known_node() || next.has_known_node())
        };
        let is_pair = next.members.len() == 1 && (is_from_to || is_symbolic && !sentence.mark_is(after.start, ":="));
        is_joined.then(|| self.links(next.members.clone(), next.last, is_pair))
    }
}

/// For each position, whether its clause describes an edit and not the graph.
fn edit_descriptions(sentence: &Sentence) -> Vec<bool> {
    let mut describes_edit = vec![false; sentence.len()];
    let mut start = 0;
    let mut has_verb = false;
    let mut remark_end = 0;
    for position in 0..=sentence.len() {
        // "Removed: (0, 1)" is one clause, and "After removing the edge: (1, 2)" is two.
        let ends_lead_in = sentence.mark_is(position, ":") && !sentence.word_is(start, EDITING);
        let follows_edit = has_verb && sentence.word_is(start, "after") && sentence.mark_is(position, ",");
        if position == sentence.len() || starts_clause(sentence, position) || ends_lead_in || follows_edit {
            describes_edit[start..position].fill(has_verb);
            start = position;
            has_verb = false;
        }
        if let Some(end) = after_remark(sentence, position) {
            remark_end = remark_end.max(end);
        }
        has_verb |= position >= remark_end && sentence.word_is(position, EDITING);
    }
    // "2: Add an edge …" opens with the operation's number, which is not a node.
    if sentence.mark_is(1, ":") && describes_edit.get(2) == Some(&true) {
        describes_edit[0] = true;
    }
    describes_edit
}

/// Whether a remark close behind says that what was listed is gone: "(0, 1) (removed)".
fn is_marked_removed(sentence: &Sentence, from: usize) -> bool {
    let Some(at) = (from..from + 6).find(|&at| !sentence.is_word(at)) else { return false };
    sentence.mark_is(at, "([") && sentence.word_is(at + 1, "removed deleted") && sentence.mark_is(at + 2, ")]")
}
