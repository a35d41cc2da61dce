//! Reads a graph's sentences while the user edits them. Unlike the grader, it skips nothing that it cannot read.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::scene::{MAX_CHANGES, MAX_NODES};
use crate::graph::NodeNumber;
use crate::modqa::Encoding;
use crate::wording::clipped;

const LABELS_KNOWN: u32 = MAX_NODES + MAX_CHANGES as u32;
/// The words of the encodings' sentences.
const PROSE: [&str; 13] =
    ["a", "and", "are", "connected", "friends", "is", "node", "nodes", "paper", "to", "together", "with", "wrote"];

/// Ranges are in bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct StatedEdge {
    pub ends: [NodeNumber; 2],
    pub sentence: Range<usize>,
    /// The part of the sentence that is about this edge alone.
    pub mention: Range<usize>,
}

/// What a text says of a graph.
#[derive(Default)]
pub(super) struct StatedGraph {
    /// Those that the opening sentence lists, if there is one.
    pub nodes: Option<BTreeSet<NodeNumber>>,
    pub edges: Vec<StatedEdge>,
}

/// Why a line cannot be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SentenceError {
    #[error("“{}” is not a node name in this encoding", clipped(.0, 30))]
    UnknownWord(String),
    #[error("it names no node")]
    NoNode,
    #[error("an edge needs two nodes")]
    OneNode,
    #[error("a node cannot be joined to itself")]
    SelfLoop,
}

pub(super) struct BadLine {
    /// Counts from 1.
    pub line: usize,
    pub cause: SentenceError,
}

/// Where each edge stands in a text that the encoding wrote.
pub fn stated_edges(text: &str, encoding: Encoding) -> Vec<StatedEdge> {
    read_sentences(text, encoding).unwrap_or_default().edges
}

pub(super) fn read_sentences(text: &str, encoding: Encoding) -> Result<StatedGraph, BadLine> {
    let numbers = (0..LABELS_KNOWN).map(|number| (encoding.label(number).to_lowercase(), number)).collect();
    let mut reader = Reader { text, numbers, graph: StatedGraph::default() };
    for (line, content) in (1..).zip(text.lines()) {
        reader.read_line(content).map_err(|cause| BadLine { line, cause })?;
    }
    Ok(reader.graph)
}

struct Reader<'a> {
    text: &'a str,
    /// By lower-case label.
    numbers: BTreeMap<String, NodeNumber>,
    graph: StatedGraph,
}

impl Reader<'_> {
    /// `part` is a slice of the text.
    fn range(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr() as usize - self.text.as_ptr() as usize;
        start..start + part.len()
    }

    fn nodes_in(&self, part: &str) -> Result<Vec<(NodeNumber, Range<usize>)>, SentenceError> {
        let mut nodes = Vec::new();
        for word in part.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()) {
            let lower = word.to_lowercase();
            if let Some(&number) = self.numbers.get(&lower) {
                nodes.push((number, self.range(word)));
            } else if !PROSE.contains(&lower.as_str()) {
                return Err(SentenceError::UnknownWord(word.to_owned()));
            }
        }
        Ok(nodes)
    }

    fn read_line(&mut self, line: &str) -> Result<(), SentenceError> {
        if let Some((_, list)) = line.split_once(" among ") {
            self.graph.nodes = Some(self.nodes_in(list)?.into_iter().map(|(node, _)| node).collect());
            return Ok(());
        }
        // What leads in to the edges ends in a colon, but "3: 4, 5" is a node with its neighbours.
        let body = match line.split_once(':') {
            Some((lead_in, body)) if self.nodes_in(lead_in).is_err() => body,
            _ => line,
        };
        for sentence in body.split_inclusive([')', '.']).map(str::trim) {
            if sentence.contains(char::is_alphanumeric) && !sentence.contains("no edges") {
                self.read_edges(sentence)?;
            }
        }
        Ok(())
    }

    /// The sentence joins its first node to each of the others.
    fn read_edges(&mut self, sentence: &str) -> Result<(), SentenceError> {
        let nodes = self.nodes_in(sentence)?;
        let sentence = self.range(sentence);
        let [(first, _), others @ ..] = nodes.as_slice() else { return Err(SentenceError::NoNode) };
        if others.is_empty() {
            return Err(SentenceError::OneNode);
        }
        for (other, name) in others {
            if other == first {
                return Err(SentenceError::SelfLoop);
            }
            let mention = if others.len() == 1 { sentence.clone() } else { name.clone() };
            self.graph.edges.push(StatedEdge { ends: [*first, *other], sentence: sentence.clone(), mention });
        }
        Ok(())
    }
}
