//! Reads graphs that are written as pairs, arrows, sentences or per-node lists.

use std::collections::BTreeSet;

use super::edge_statements::{Claim, Statement, statements};
use super::mentions::{Mention, node_lists, resolve};
use super::printed::{LeadIn, Printed};
use super::prose::Prose;
use super::sentence::{Kind, Sentence};
use super::value::{Read, ReadValue};
use crate::modqa::question::Answer;

/// One graph, as far as it has been written.
#[derive(Default)]
struct Block {
    span: Option<[usize; 2]>,
    lead_in: LeadIn,
    nodes: Vec<Mention>,
    /// Each edge, from the end that it was listed under.
    arcs: BTreeSet<[u32; 2]>,
    /// The nodes that have a line of their own.
    heads: BTreeSet<u32>,
    /// Whether any node has a list of neighbours, so that the graph is not only pairs.
    has_lists: bool,
    lists_nodes: bool,
    has_edge_part: bool,
    is_abbreviated: bool,
    /// Other prose has come since its last edge.
    is_closed: bool,
}

impl Block {
    /// Lists may give each edge once, or under both its ends. If they mostly do the latter, a list that leaves an edge
    /// out denies it. A graph that lists its nodes is in the prompt's own form, in which a node with no line has no
    /// neighbours, and one edge under both its ends is enough.
    fn one_sided_edges(&self) -> Vec<[u32; 2]> {
        let is_returned = |&[u, v]: &[u32; 2]| self.arcs.contains(&[v, u]);
        let two_sided = self.arcs.iter().filter(|arc| is_returned(arc)).count() / 2;
        let is_denied = |arc: &[u32; 2]| !is_returned(arc) && (self.lists_nodes || self.heads.contains(&arc[1]));
        let one_sided: Vec<[u32; 2]> = self.arcs.iter().copied().filter(is_denied).collect();
        let needed = if self.lists_nodes { 1 } else { one_sided.len() };
        if self.has_lists && two_sided >= needed { one_sided } else { Vec::new() }
    }
}

#[derive(Default)]
struct GraphReader<'a> {
    text: &'a str,
    finished: Vec<Printed>,
    current: Block,
    previous_end: usize,
    follows_nodes_heading: bool,
    /// Bullets that hold only a node. In a nested list they are the nodes without neighbours.
    lone_nodes: Vec<Mention>,
}

pub(super) fn read_all(prose: &Prose) -> Vec<Printed> {
    let mut reader = GraphReader { text: prose.text, ..GraphReader::default() };
    for sentence in prose.sentences() {
        reader.read_sentence(&sentence);
    }
    reader.finish_current();
    reader.finished
}

impl GraphReader<'_> {
    fn read_sentence(&mut self, sentence: &Sentence) {
        let span = sentence.span(0, sentence.last());
        let statements = if sentence.ends_with_mark("?") { Vec::new() } else { statements(sentence) };
        // Under "Nodes:", "0, 1" is two nodes and not an edge.
        let may_list_nodes =
            self.follows_nodes_heading && matches!(statements[..], [] | [Statement { is_pair: true, .. }]);
        let listed = if may_list_nodes { bare_list(sentence) } else { None };
        self.follows_nodes_heading = listed.is_some() || is_nodes_heading(sentence);
        let is_abbreviation = is_abbreviation(sentence);
        if let Some(nodes) = listed {
            self.add_nodes(span, nodes);
        } else if !statements.is_empty() {
            self.add_statements(sentence, statements);
            self.current.nodes.append(&mut self.lone_nodes);
        } else if let Some(node) = lone_node(sentence).filter(|_| !self.current.is_closed) {
            if self.current.has_edge_part { self.extend(span).nodes.push(node) } else { self.lone_nodes.push(node) }
        } else if says_no_edges(sentence) && self.current.arcs.is_empty() {
            self.extend(span).has_edge_part = true;
        } else if self.current.has_edge_part && !self.current.is_closed && !is_abbreviation {
            self.current.is_closed = is_other_prose(sentence);
        } else {
            self.lone_nodes.clear();
        }
        if is_abbreviation && self.current.has_edge_part && !self.current.is_closed {
            self.current.is_abbreviated = true;
        }
    }

    /// There is at least one statement.
    fn add_statements(&mut self, sentence: &Sentence, statements: Vec<Statement>) {
        let opening = 0..statements[0].first;
        let moves_on = sentence.has_word(opening.clone(), "after now final finally resulting updated remaining");
        if moves_on && self.current.has_edge_part {
            self.current.is_closed = true;
        }
        let is_header = sentence.has_word(opening, "among");
        for statement in statements {
            // A few words to either side, such as "Node" and "are friends", belong to the statement.
            let first = if statement.first < 3 || is_header { 0 } else { statement.first };
            let last = if statement.last + 6 >= sentence.len() { sentence.last() } else { statement.last };
            let span = sentence.span(first, last);
            match statement.claim {
                Claim::Nodes(nodes) => self.add_nodes(span, nodes),
                Claim::Links { node, to } => self.add_links(span, node, to, statement.is_pair),
            }
        }
    }

    fn add_nodes(&mut self, span: [usize; 2], nodes: Vec<Mention>) {
        // Nodes may come after their edges, but a second list of them starts another graph.
        if self.current.has_edge_part && (self.current.lists_nodes || self.current.is_closed) {
            self.finish_current();
        }
        let block = self.extend(span);
        block.lists_nodes = true;
        block.nodes.extend(nodes);
    }

    fn add_links(&mut self, span: [usize; 2], node: Mention, to: Vec<Mention>, is_pair: bool) {
        // A remark on an isolated node belongs to the graph before it.
        if self.current.is_closed && !to.is_empty() {
            self.finish_current();
        }
        let block = self.extend(span);
        block.has_edge_part |= !to.is_empty();
        block.has_lists |= !to.is_empty() && !is_pair;
        if let Mention::Node(head) = node {
            block.heads.insert(head);
        }
        for other in &to {
            if let (&Mention::Node(u), &Mention::Node(v)) = (&node, other) {
                block.arcs.insert([u, v]);
            }
        }
        block.nodes.extend(to);
        block.nodes.push(node);
    }

    /// Stretches the current block over the span.
    fn extend(&mut self, [start, end]: [usize; 2]) -> &mut Block {
        if let Some(span) = &mut self.current.span {
            span[1] = end;
        } else {
            self.current.lead_in = LeadIn::of(&self.text[self.previous_end.min(start)..start]);
            self.current.span = Some([start, end]);
        }
        self.previous_end = end;
        &mut self.current
    }

    fn finish_current(&mut self) {
        let block = std::mem::take(&mut self.current);
        let Some(span) = block.span else { return };
        // A trailing list of nodes is a remark on the graph before it, and not a graph of its own.
        let is_graph = block.has_edge_part || self.finished.is_empty() && block.lists_nodes;
        if !is_graph {
            return;
        }
        let (nodes, unknown_names) = resolve(&block.nodes);
        let edges: BTreeSet<[u32; 2]> = block.arcs.iter().map(|&[u, v]| [u.min(v), u.max(v)]).collect();
        let value = ReadValue::Answer(Answer::Graph { nodes, edges: edges.into_iter().collect(), weights: None });
        self.finished.push(Printed {
            read: Read { span, value, unknown_names },
            lists_nodes: block.lists_nodes,
            is_abbreviated: block.is_abbreviated,
            one_sided_edges: block.one_sided_edges(),
            headings: Vec::new(),
            lead_in: block.lead_in,
        });
    }
}

fn is_other_prose(sentence: &Sentence) -> bool {
    sentence.tokens.iter().any(|token| token.kind == Kind::Word) && !stands_for_a_removed_node(sentence)
}

/// "Node 3 has been removed", in the place of that node's line.
fn stands_for_a_removed_node(sentence: &Sentence) -> bool {
    let opens_with_node =
        matches!(node_lists(sentence).as_slice(), [list] if list.first <= 2 && list.members.len() == 1);
    opens_with_node && sentence.has_word(2..sentence.len(), "removed deleted") && !sentence.ends_with_mark(":")
}

fn is_nodes_heading(sentence: &Sentence) -> bool {
    let last_word = (0..sentence.len()).rev().find(|&at| !sentence.mark_is(at, ":[")).unwrap_or(0);
    sentence.has_word(last_word.saturating_sub(1)..last_word + 1, "nodes vertices")
        && !sentence.has_word(0..last_word, "isolated edges")
}

/// The nodes of a line that holds nothing else.
fn bare_list(sentence: &Sentence) -> Option<Vec<Mention>> {
    let lists = node_lists(sentence);
    let [list] = lists.as_slice() else { return None };
    let opens_line = list.first <= 1 && !sentence.mark_is(0, "(");
    let goes_on = sentence.is_word(list.last + 1) || sentence.mark_is(list.last + 1, ":");
    (opens_line && !goes_on && list.has_known_node()).then(|| list.members.clone())
}

fn lone_node(sentence: &Sentence) -> Option<Mention> {
    let is_alone = sentence.is_list_item && sentence.skip_word(0, "node") == sentence.last();
    if is_alone { bare_list(sentence)?.pop() } else { None }
}

/// "There are no edges", "Edges: none" or "Edges: []".
fn says_no_edges(sentence: &Sentence) -> bool {
    let denies = |at: usize| {
        sentence.word_is(at, "no") && sentence.has_word(at + 1..at + 3, "edges connections")
            || sentence.word_is(at, "edges") && (sentence.word_is(at + 2, "none") || sentence.mark_is(at + 3, "]}"))
    };
    (0..sentence.len()).any(denies) && !sentence.contains_word("add adding added new it")
}

fn is_abbreviation(sentence: &Sentence) -> bool {
    let has_ellipsis = sentence.tokens.iter().any(|token| token.kind == Kind::Ellipsis);
    // As in "Let me check that again...".
    let trails_off =
        sentence.len() >= 4 && sentence.is_word(sentence.len() - 2) && sentence.kind(0) != Some(Kind::Ellipsis);
    has_ellipsis && !trails_off || sentence.contains_word("etc")
}
