//! Reads graphs that are written as pairs, arrows, sentences or per-node lists.

use std::collections::BTreeSet;

use super::edge_statements::{Statement, statements};
use super::mentions::{Mention, node_lists, resolve};
use super::prose::{Kind, Prose, Sentence};
use super::{LeadIn, Printed, Read, ReadValue};
use crate::modqa::Answer;

/// One graph, as far as it has been written.
#[derive(Default)]
struct Block {
    span: Option<[usize; 2]>,
    lead_in: LeadIn,
    nodes: Vec<Mention>,
    edges: BTreeSet<[u32; 2]>,
    lists_nodes: bool,
    has_edge_part: bool,
    is_abbreviated: bool,
    /// Other prose has come since its last edge.
    is_closed: bool,
}

#[derive(Default)]
struct Blocks {
    finished: Vec<Printed>,
    current: Block,
    previous_end: usize,
}

pub(super) fn read_all(prose: &Prose) -> Vec<Printed> {
    let mut blocks = Blocks::default();
    let mut follows_nodes_heading = false;
    for sentence in prose.sentences() {
        let span = sentence.span(0, sentence.len() - 1);
        let said = if sentence.mark_is(sentence.len() - 1, "?") { Vec::new() } else { statements(&sentence) };
        let is_plain_list = said.iter().all(|said| said.is_pair) && said.len() <= 1;
        let listed: Vec<Mention> =
            if follows_nodes_heading && is_plain_list { bare_list(&sentence) } else { Vec::new() };
        follows_nodes_heading = !listed.is_empty() || is_nodes_heading(&sentence);
        if !listed.is_empty() {
            blocks.add(prose, span, Statement::Nodes(listed));
        } else if let Some(first) = said.first() {
            let moves_on = sentence.has_word(0..first.first, "after now final finally resulting updated remaining");
            blocks.current.is_closed |= moves_on && blocks.current.has_edge_part;
            let is_header = sentence.has_word(0..first.first, "among");
            for said in said {
                let start = if said.first < 3 || is_header { span[0] } else { sentence.tokens[said.first].span[0] };
                let end = if said.last + 6 >= sentence.len() { span[1] } else { sentence.tokens[said.last].span[1] };
                blocks.add(prose, [start, end], said.statement);
            }
        } else if says_no_edges(&sentence) && blocks.current.edges.is_empty() {
            blocks.extend(prose, span).has_edge_part = true;
        } else if sentence.tokens.iter().any(|token| token.kind == Kind::Word) && !is_abbreviation(&sentence) {
            blocks.current.is_closed |= blocks.current.has_edge_part && !stands_for_a_removed_node(&sentence);
            continue;
        }
        if is_abbreviation(&sentence) && blocks.current.has_edge_part && !blocks.current.is_closed {
            blocks.current.is_abbreviated = true;
        }
    }
    blocks.finish_current();
    blocks.finished
}

/// "Node 3 has been removed", in the place of that node's line.
fn stands_for_a_removed_node(sentence: &Sentence) -> bool {
    let opens_with_node =
        matches!(node_lists(sentence).as_slice(), [list] if list.first <= 2 && list.members.len() == 1);
    opens_with_node
        && sentence.has_word(2..sentence.len(), "removed deleted")
        && !sentence.mark_is(sentence.len() - 1, ":")
}

fn is_nodes_heading(sentence: &Sentence) -> bool {
    let last = sentence.len() - 1 - usize::from(sentence.len() > 1 && sentence.mark_is(sentence.len() - 1, ":"));
    sentence.has_word(last.saturating_sub(1)..last + 1, "nodes vertices")
        && !sentence.has_word(0..last, "isolated edges")
}

/// The nodes of a line that holds nothing else.
fn bare_list(sentence: &Sentence) -> Vec<Mention> {
    match node_lists(sentence).as_mut_slice() {
        [list] if list.first <= 1 && !sentence.mark_is(0, "(") && sentence.kind(list.last + 1) != Some(Kind::Word) => {
            let is_known = list.numbers().next().is_some() && !sentence.mark_is(list.last + 1, ":");
            if is_known { std::mem::take(&mut list.members) } else { Vec::new() }
        }
        _ => Vec::new(),
    }
}

fn says_no_edges(sentence: &Sentence) -> bool {
    let denies = |at: usize| {
        sentence.word_is(at, "no") && sentence.has_word(at + 1..at + 3, "edges connections")
            || sentence.word_is(at, "edges") && (sentence.word_is(at + 2, "none") || sentence.mark_is(at + 3, "]}"))
    };
    (0..sentence.len()).any(denies) && !sentence.has_word(0..sentence.len(), "add adding added new it")
}

fn is_abbreviation(sentence: &Sentence) -> bool {
    let whole = 0..sentence.len();
    let has_ellipsis = sentence.tokens.iter().any(|token| token.kind == Kind::Ellipsis);
    has_ellipsis
        && (sentence.len() < 4
            || sentence.kind(sentence.len() - 2) != Some(Kind::Word)
            || sentence.kind(0) == Some(Kind::Ellipsis))
        || sentence.has_word(whole, "etc")
}

impl Blocks {
    fn add(&mut self, prose: &Prose, span: [usize; 2], statement: Statement) {
        let current = &self.current;
        match statement {
            Statement::Nodes(nodes) => {
                // Nodes may come after their edges, but a second list of them starts another graph.
                if current.has_edge_part && (current.lists_nodes || current.is_closed) {
                    self.finish_current();
                }
                let block = self.extend(prose, span);
                block.lists_nodes = true;
                block.nodes.extend(nodes);
            }
            Statement::Links { node, to } => {
                // A remark on an isolated node belongs to the graph before it.
                if current.is_closed && !to.is_empty() {
                    self.finish_current();
                }
                let block = self.extend(prose, span);
                block.has_edge_part |= !to.is_empty();
                for other in &to {
                    if let (&Mention::Node(u), &Mention::Node(v)) = (&node, other) {
                        block.edges.insert([u.min(v), u.max(v)]);
                    }
                }
                block.nodes.extend(to.into_iter().chain([node]));
            }
        }
    }

    fn extend(&mut self, prose: &Prose, [start, end]: [usize; 2]) -> &mut Block {
        if self.current.span.is_none() {
            self.current.lead_in = LeadIn::of(&prose.text[self.previous_end.min(start)..start]);
        }
        self.current.span = Some([self.current.span.map_or(start, |span| span[0]), end]);
        self.previous_end = end;
        &mut self.current
    }

    fn finish_current(&mut self) {
        let block = std::mem::take(&mut self.current);
        // A trailing list of nodes is a remark on the graph before it, and no graph of its own.
        let Some(span) = block.span.filter(|_| block.has_edge_part || self.finished.is_empty() && block.lists_nodes)
        else {
            return;
        };
        let (nodes, unknown_names) = resolve(&block.nodes);
        let value = ReadValue::Answer(Answer::Graph { nodes, edges: block.edges.into_iter().collect() });
        self.finished.push(Printed {
            read: Read { span, value, unknown_names },
            lists_nodes: block.lists_nodes,
            is_abbreviated: block.is_abbreviated,
            lead_in: block.lead_in,
        });
    }
}
