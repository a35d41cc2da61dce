//! What one sentence says about a graph's nodes and edges.

use super::latest::{NEGATION, starts_clause};
use super::mentions::{Mention, NodeList, after_remark, node_lists};
use super::prose::{Kind, Sentence};

const LINKING: &str = "connected connects adjacent linked friends friend neighbors neighbours neighbor neighbour wrote \
    written coauthored coauthors authored authors collaborated collaborates collaborators edge edges connections";
const EDITING: &str = "add adds added adding remove removes removed removing delete deleted deleting change changed \
    changing entry entries set note";
const ISOLATION: &str = "isolated alone none nobody nothing empty unconnected";

pub(super) enum Statement {
    /// A node and its neighbours, of which there may be none. One edge is a node with one neighbour.
    Links { node: Mention, to: Vec<Mention> },
    /// All of the graph's nodes.
    Nodes(Vec<Mention>),
}

pub(super) struct Said {
    pub statement: Statement,
    /// The positions of its first and last tokens.
    pub first: usize,
    pub last: usize,
    /// Whether it is a pair, which says nothing of the nodes' other neighbours.
    pub is_pair: bool,
}

/// Talk of edits ("remove the edge between 1 and 2") and denials yield nothing.
pub(super) fn statements(sentence: &Sentence) -> Vec<Said> {
    let lists = node_lists(sentence);
    let is_edit_talk = edit_talk(sentence);
    let mut said = Vec::new();
    let mut index = 0;
    while let Some(list) = lists.get(index) {
        let next = lists.get(index + 1);
        let gap_start = index.checked_sub(1).map_or(0, |earlier| lists[earlier].last + 1);
        let found = read_at(sentence, gap_start, list, next).filter(|_| !list.is_matrix_row());
        // The far end of "a - b - c" also starts the next edge.
        let is_chained = |next: &NodeList| next.members.len() == 1 && is_arrow(sentence, next.last + 1);
        let uses_next =
            found.as_ref().is_some_and(|found| next.is_some_and(|next| found.last >= next.last && !is_chained(next)));
        said.extend(found.filter(|found| !is_edit_talk[found.first] && !is_struck(sentence, found.last + 1)));
        index += 1 + usize::from(uses_next);
    }
    said
}

fn is_arrow(sentence: &Sentence, position: usize) -> bool {
    sentence.kind(position) == Some(Kind::Arrow) || sentence.mark_is(position, "-")
}

fn read_at(sentence: &Sentence, gap_start: usize, list: &NodeList, next: Option<&NodeList>) -> Option<Said> {
    let before = gap_start..list.first;
    let after_list = after_remark(sentence, list.last + 1).unwrap_or(list.last + 1);
    let after = after_list..next.map_or(sentence.len(), |next| next.first).max(after_list);
    let said = |statement, last, is_pair| Some(Said { statement, first: list.first, last, is_pair });
    let links = |to: &[Mention]| Statement::Links { node: list.members[0].clone(), to: to.to_vec() };
    let is_known = list.numbers().next().is_some();
    let follows_plural = sentence.has_word(before.clone(), "nodes vertices people authors v");
    let is_isolated = sentence.has_word(before.clone(), "isolated");
    let announces_nodes = sentence.has_word(before.clone(), "among")
        || follows_plural
            && !is_isolated
            && !sentence.has_word(before.clone(), "connected between edge adjacent")
            && (list.members.len() > 2 && after.is_empty()
                || sentence.has_word(before.clone(), "are with has contains consists")
                || before.clone().any(|at| sentence.mark_is(at, ":=")));
    if announces_nodes && is_known {
        return said(Statement::Nodes(list.members.clone()), list.last, false);
    }
    let words_after = after.start..after.end.min(after.start + 12);
    let is_denied = sentence.has_word(words_after.clone(), NEGATION);
    let is_linked = sentence.has_word(words_after.clone(), LINKING);
    let has_no_links = is_isolated
        || sentence.has_word(words_after.clone(), ISOLATION)
        || is_denied && is_linked && (next.is_none() || sentence.has_word(words_after.clone(), "any anyone"))
        || sentence.mark_is(after.start, ":")
            && (after.len() == 1 && next.is_none() || sentence.mark_is(after.start + 2, "]})"));
    match (list.members.as_slice(), next) {
        ([_, second], _) if !is_denied && !has_no_links => {
            let is_bracketed = sentence.mark_is(list.last + 1, ")]}") || list.first == 0 && after.is_empty();
            let is_sentence =
                is_linked && !sentence.has_word(words_after, "to with") || sentence.has_word(before, "between");
            let last = if sentence.mark_is(list.last + 1, ")]}") { list.last + 1 } else { list.last };
            (is_known && (is_bracketed || is_sentence))
                .then(|| said(links(std::slice::from_ref(second)), last, true))?
        }
        ([_], _) if has_no_links && is_known => said(links(&[]), after.end.max(list.last + 1) - 1, false),
        ([_], Some(next)) if !is_denied && !next.is_matrix_row() => {
            let is_symbolic = after.clone().all(|at| {
                is_arrow(sentence, at) || sentence.mark_is(at, ":|=[({") || sentence.word_is(at, "node nodes")
            });
            let is_described =
                is_linked || sentence.has_word(before, "neighbors neighbours friends coauthors connected adjacent");
            let is_joined = if is_symbolic { !after.is_empty() && is_known } else { is_described && after.len() < 16 };
            let is_pair = next.members.len() == 1 && is_symbolic && !sentence.mark_is(after.start, ":");
            (is_joined && (is_known || next.numbers().next().is_some()))
                .then(|| said(links(&next.members), next.last, is_pair))?
        }
        _ => None,
    }
}

/// For each position, whether its clause speaks of an edit and not of the graph.
fn edit_talk(sentence: &Sentence) -> Vec<bool> {
    let mut is_talk = vec![false; sentence.len()];
    let mut start = 0;
    let mut has_verb = false;
    let mut remark_ends = 0;
    for position in 0..=sentence.len() {
        // "Removed: (0, 1)" is one clause, and "After removing the edge: (1, 2)" is two.
        let ends_lead_in = sentence.mark_is(position, ":") && !sentence.word_is(start, EDITING);
        let follows_edit = has_verb && sentence.word_is(start, "after") && sentence.mark_is(position, ",");
        if position == sentence.len() || starts_clause(sentence, position) || ends_lead_in || follows_edit {
            is_talk[start..position].fill(has_verb);
            (start, has_verb) = (position, false);
        }
        remark_ends = after_remark(sentence, position).unwrap_or(0).max(remark_ends);
        has_verb |= position >= remark_ends && sentence.word_is(position, EDITING);
    }
    // "2: Add an edge …" opens with the operation's number, which is no node.
    if sentence.mark_is(1, ":") && is_talk.get(2) == Some(&true) {
        is_talk[0] = true;
    }
    is_talk
}

/// Whether a remark close behind says that what was listed is gone: "(0, 1) (removed)".
fn is_struck(sentence: &Sentence, from: usize) -> bool {
    let remark = (from..from + 6)
        .take_while(|&at| sentence.kind(at) == Some(Kind::Word) || sentence.mark_is(at, "(["))
        .find(|&at| sentence.mark_is(at, "(["));
    remark.is_some_and(|at| sentence.word_is(at + 1, "removed deleted") && sentence.mark_is(at + 2, ")]"))
}
