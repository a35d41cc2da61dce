//! Reads a graph's sentences or adjacency list. Unlike the grader, it skips nothing that it cannot read.

use std::collections::BTreeSet;
use std::ops::Range;

use super::frame::Frame;
use super::labels::KnownLabels;
use super::tokens::{SentenceError, Token, Tokens};
use crate::graph::{NodeNumber, Weight};

/// How the line that leads in to the edges starts.
const LEAD_INS: [&str; 5] =
    ["In this ", "We have the following", "G has the following", "The edges in G", "The graph has no edges"];

/// Ranges are in bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct StatedEdge {
    pub ends: [NodeNumber; 2],
    pub weight: Option<Weight>,
    pub sentence: Range<usize>,
    /// The part of the sentence that is about this edge alone.
    pub mention: Range<usize>,
}

/// What a text says of a graph.
#[derive(Default)]
pub(super) struct StatedGraph {
    /// Those that the opening sentence lists, or that start the lines of an adjacency list.
    pub nodes: Option<BTreeSet<NodeNumber>>,
    /// The names among those that were not known, in the order of the numbers that they were given.
    pub new_names: Vec<String>,
    pub edges: Vec<StatedEdge>,
}

pub(super) struct BadLine {
    /// Counts from 1.
    pub line: usize,
    pub cause: SentenceError,
}

impl Frame {
    /// Where its text states each edge. The ends are keys.
    pub fn stated_edges(&self) -> Vec<StatedEdge> {
        let labels = KnownLabels::of(self.present_nodes().map(|node| (node.key, node.label.clone())));
        read_sentences(&self.text, labels, 0, false).unwrap_or_default().edges
    }
}

/// The names in a line such as "G describes a graph among A, B, and C.", with what separates them.
pub(super) fn listed_nodes(line: &str) -> Option<&str> {
    let start =
        ["graph among ", "graph G among "].iter().filter_map(|words| Some(line.find(words)? + words.len())).min()?;
    let list = line[start..].trim_end();
    let list = list.strip_suffix('.').unwrap_or(list);
    let numbers = list.strip_prefix("nodes ").filter(|rest| rest.starts_with(|first: char| first.is_ascii_digit()));
    Some(numbers.unwrap_or(list))
}

/// Nodes with new names are numbered from `next_number`. In an adjacency list, each line's first node is listed.
pub(super) fn read_sentences(
    text: &str,
    labels: KnownLabels,
    next_number: NodeNumber,
    is_adjacency_list: bool,
) -> Result<StatedGraph, BadLine> {
    let mut reader = Reader { text, labels, next_number, graph: StatedGraph::default() };
    // An edge may name a node that a later line lists.
    for line in text.lines().map(str::trim) {
        match listed_nodes(line) {
            Some(list) => reader.list_nodes(list),
            None if is_adjacency_list => reader.list_head(line),
            None => {}
        }
    }
    for (line, content) in (1..).zip(text.lines()).filter(|(_, content)| listed_nodes(content).is_none()) {
        reader.read_line(content.trim()).map_err(|cause| BadLine { line, cause })?;
    }
    Ok(reader.graph)
}

struct Reader<'a> {
    text: &'a str,
    labels: KnownLabels,
    next_number: NodeNumber,
    graph: StatedGraph,
}

/// A node that a sentence names, with the weight that follows it.
struct Named {
    node: NodeNumber,
    range: Range<usize>,
    weight: Option<Weight>,
}

impl Reader<'_> {
    fn list(&mut self, label: &str) {
        let number = self.labels.find(label).unwrap_or_else(|| {
            let number = self.next_number + self.graph.new_names.len() as NodeNumber;
            self.labels.add(number, label.to_owned());
            self.graph.new_names.push(label.to_owned());
            number
        });
        self.graph.nodes.get_or_insert_default().insert(number);
    }

    fn list_nodes(&mut self, mut list: &str) {
        const SEPARATORS: [&str; 3] = [", and ", " and ", ","];
        let ends_name = |rest: &str| rest.trim().is_empty() || SEPARATORS.iter().any(|mark| rest.starts_with(mark));
        while !list.is_empty() {
            let known = self.labels.starting(list, ends_name).map(|(_, length)| length);
            let unknown = SEPARATORS.iter().filter_map(|mark| list.find(mark)).min();
            let (label, rest) = list.split_at(known.or(unknown).unwrap_or(list.len()));
            let label = label.trim();
            // "1 2" lacks a comma, and is no new name.
            if known.is_none() && label.split(' ').all(|word| self.labels.find(word).is_some()) {
                label.split(' ').for_each(|word| self.list(word));
            } else if known.is_some() || !["", "and"].contains(&label) {
                self.list(label);
            }
            list = SEPARATORS.iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest).trim_start();
        }
    }

    fn list_head(&mut self, line: &str) {
        let known = self.labels.starting(line, |rest| rest.is_empty() || rest.trim_start().starts_with(':'));
        let head = known.map(|(_, length)| length).or(line.find(':')).map(|length| line[..length].trim());
        if let Some(head) = head.filter(|head| !head.is_empty()) {
            self.list(head);
        }
    }

    /// `line` is a slice of the text.
    fn read_line(&mut self, line: &str) -> Result<(), SentenceError> {
        let is_lead_in = LEAD_INS.iter().any(|words| line.starts_with(words));
        let body = if is_lead_in { line.split_once(':').map_or(&line[line.len()..], |(_, body)| body) } else { line };
        let offset = body.as_ptr().addr() - self.text.as_ptr().addr();
        let mut tokens = Tokens::new(body, offset);
        while let Some(Sentence { range, named }) = next_sentence(&mut tokens, &self.labels)? {
            self.add_edges(range, &named)?;
        }
        Ok(())
    }

    /// The sentence joins its first node to each of the others.
    fn add_edges(&mut self, sentence: Range<usize>, named: &[Named]) -> Result<(), SentenceError> {
        let [first, others @ ..] = named else { return Err(SentenceError::NoNode) };
        // "3:" is a node without neighbours.
        let is_alone = self.text[first.range.end..sentence.end].trim() == ":";
        if others.is_empty() && !is_alone {
            return Err(SentenceError::OneNode);
        }
        for other in others {
            if other.node == first.node {
                return Err(SentenceError::SelfLoop);
            }
            let mention = if others.len() == 1 { sentence.clone() } else { other.range.clone() };
            let ends = [first.node, other.node];
            self.graph.edges.push(StatedEdge { ends, weight: other.weight, sentence: sentence.clone(), mention });
        }
        Ok(())
    }
}

struct Sentence {
    range: Range<usize>,
    named: Vec<Named>,
}

/// A sentence ends at a full stop, at the end of a pair such as `(0, 1)`, or with its line.
fn next_sentence(tokens: &mut Tokens, labels: &KnownLabels) -> Result<Option<Sentence>, SentenceError> {
    let mut sentence: Option<Range<usize>> = None;
    let mut named: Vec<Named> = Vec::new();
    while let Some((token, range)) = tokens.next(labels, named.len())? {
        if token == Token::End && sentence.is_none() {
            continue;
        }
        sentence.get_or_insert(range.clone()).end = range.end;
        match token {
            Token::Node(node) => named.push(Named { node, range, weight: None }),
            Token::Weight(weight) => {
                let last = named.last_mut().filter(|last| last.weight.is_none());
                last.ok_or(SentenceError::TwoWeights)?.weight = Some(weight);
            }
            Token::End => break,
            Token::Other => {}
        }
    }
    Ok(sentence.map(|range| Sentence { range, named }))
}
