//! Reads graphs that are written as pairs, arrows, sentences or per-node lists.

use std::collections::BTreeMap;

use super::edge_statements::{Claim, Statement, statements};
use super::listed_edges::ListedEdges;
use super::mentions::{Mention, node_lists, resolve};
use super::printed::{LeadIn, Printed};
use super::prose::Prose;
use super::sentence::{Kind, Sentence, Token};
use super::value::{Read, ReadValue};
use crate::graph::Weight;
use crate::modqa::question::Answer;

const TWO_WAY_ARROWS: [&str; 5] = ["<->", "<-->", "<=>", "↔", "⟷"];

/// One graph, as far as it has been written.
#[derive(Default)]
struct Block {
    span: Option<[usize; 2]>,
    lead_in: LeadIn,
    nodes: Vec<Mention>,
    edges: ListedEdges,
    lists_nodes: bool,
    /// Whether it is an adjacency list where one was given, so that its lines are its list of nodes.
    lists_nodes_by_lines: bool,
    has_edge_part: bool,
    is_abbreviated: bool,
    /// Other prose has come since its last edge.
    is_closed: bool,
}

struct GraphReader<'a> {
    prose: &'a Prose<'a>,
    finished: Vec<Printed>,
    current: Block,
    previous_end: usize,
    follows_nodes_heading: bool,
    /// Bullets that hold only a node. In a nested list they are the nodes without neighbours.
    lone_nodes: Vec<Mention>,
}

pub(super) fn read_all(prose: &Prose) -> Vec<Printed> {
    let mut reader = GraphReader {
        prose,
        finished: Vec::new(),
        current: Block::default(),
        previous_end: 0,
        follows_nodes_heading: false,
        lone_nodes: Vec::new(),
    };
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
        } else if says_no_edges(sentence) && self.current.edges.is_empty() {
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
                Claim::Links { node, to } => self.add_links(
                    span,
                    node,
                    to,
                    statement.is_pair,
                    &sentence.tokens[statement.first..=statement.last],
                ),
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

    /// `tokens` are the statement's own.
    fn add_links(&mut self, span: [usize; 2], node: Mention, to: Vec<Mention>, is_pair: bool, tokens: &[Token]) {
        let names = &self.prose.names;
        let is_line_of_list =
            self.prose.task.has_adjacency_list && !is_pair && tokens.get(1).is_some_and(|token| token.text == ":");
        // A remark on an isolated node belongs to the graph before it.
        if self.current.is_closed && (!to.is_empty() || is_line_of_list) {
            self.finish_current();
        }
        let is_both_ways = self.prose.task.graph.directed
            && is_pair
            && tokens.iter().any(|token| TWO_WAY_ARROWS.contains(&token.text));
        let weights = weights_by_node(tokens);
        let only_weight = weights.values().next().copied().filter(|_| to.len() == 1);
        let block = self.extend(span);
        block.has_edge_part |= !to.is_empty() || is_line_of_list;
        block.lists_nodes_by_lines |= is_line_of_list;
        block.edges.has_lists |= !to.is_empty() && !is_pair;
        if let Mention::Node(u) = node.numbered(names) {
            block.edges.heads.insert(u);
            for other in &to {
                let Mention::Node(v) = other.numbered(names) else { continue };
                let weight = weights.get(other).copied().or(only_weight);
                block.edges.insert([u, v], weight);
                if is_both_ways {
                    block.edges.insert([v, u], weight);
                }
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
            self.current.lead_in = LeadIn::of(&self.prose.text[self.previous_end.min(start)..start]);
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
        let (nodes, unknown_names) = resolve(&block.nodes, &self.prose.names);
        let kind = self.prose.task.graph;
        let lists_nodes = block.lists_nodes || block.lists_nodes_by_lines;
        let (edges, weights) = block.edges.edges(kind);
        let value = ReadValue::Answer(Answer::Graph { nodes, edges, weights });
        self.finished.push(Printed {
            read: Read { span, value, unknown_names },
            lists_nodes,
            is_abbreviated: block.is_abbreviated,
            one_sided_edges: if kind.directed { Vec::new() } else { block.edges.one_sided(lists_nodes) },
            has_two_weights: block.edges.contradicts_itself(kind),
            named_rows: Vec::new(),
            headings: Vec::new(),
            lead_in: block.lead_in,
        });
    }
}

fn weights_by_node(tokens: &[Token]) -> BTreeMap<Mention, Weight> {
    let weighted = |token: &Token| match token.kind {
        Kind::Name(key) | Kind::Number(key) => Some((Mention::Node(key), token.weight?)),
        _ => None,
    };
    tokens.iter().filter_map(weighted).collect()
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
