//! Reads a graph's sentences while the user edits them. Unlike the grader, it passes over nothing that it cannot read.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Change, MAX_CHANGES, MAX_NODES, Scene};
use crate::graph::{Edit, NodeNumber};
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

#[derive(Default)]
pub(super) struct Written {
    /// Those that the opening sentence lists, if there is one.
    pub nodes: Option<BTreeSet<NodeNumber>>,
    pub edges: Vec<StatedEdge>,
}

/// Where each edge stands in a text that the encoding wrote.
pub fn stated_edges(text: &str, encoding: Encoding) -> Vec<StatedEdge> {
    scan(text, encoding).unwrap_or_default().edges
}

struct Scanner<'a> {
    text: &'a str,
    numbers: BTreeMap<String, NodeNumber>,
}

impl Scanner<'_> {
    /// `part` is a slice of the text.
    fn range(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr() as usize - self.text.as_ptr() as usize;
        start..start + part.len()
    }

    fn nodes_in(&self, part: &str) -> Result<Vec<(NodeNumber, Range<usize>)>, String> {
        let words = part.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let node = |word: &str| match (word.to_lowercase(), word) {
            (lower, _) if self.numbers.contains_key(&lower) => Some(Ok((self.numbers[&lower], self.range(word)))),
            (lower, _) if PROSE.contains(&lower.as_str()) => None,
            (_, word) => Some(Err(format!("“{}” is no node of this encoding", clipped(word, 30)))),
        };
        words.filter_map(node).collect()
    }

    fn read_line(&self, line: &str, written: &mut Written) -> Result<(), String> {
        if let Some((_, list)) = line.split_once(" among ") {
            written.nodes = Some(self.nodes_in(list)?.into_iter().map(|(node, _)| node).collect());
            return Ok(());
        }
        // What leads in to the edges ends in a colon, but "3: 4, 5" is a node with its neighbours.
        let is_lead = |lead: &str| self.nodes_in(lead).is_err();
        let body = line.split_once(':').filter(|(lead, _)| is_lead(lead)).map_or(line, |(_, body)| body);
        let is_sentence = |part: &&str| part.contains(char::is_alphanumeric) && !part.contains("no edges");
        for sentence in body.split_inclusive([')', '.']).map(str::trim).filter(is_sentence) {
            let nodes = self.nodes_in(sentence)?;
            let sentence = self.range(sentence);
            let [(first, _), others @ ..] = nodes.as_slice() else { return Err("it names no node".to_owned()) };
            if others.is_empty() {
                return Err("an edge needs two nodes".to_owned());
            }
            for (other, name) in others {
                if other == first {
                    return Err("a node cannot be joined to itself".to_owned());
                }
                let mention = if others.len() == 1 { sentence.clone() } else { name.clone() };
                written.edges.push(StatedEdge { ends: [*first, *other], sentence: sentence.clone(), mention });
            }
        }
        Ok(())
    }
}

pub(super) fn scan(text: &str, encoding: Encoding) -> Result<Written, String> {
    let numbers = (0..LABELS_KNOWN).map(|number| (encoding.label(number).to_lowercase(), number)).collect();
    let scanner = Scanner { text, numbers };
    let mut written = Written::default();
    for (number, line) in (1..).zip(text.lines()) {
        scanner.read_line(line, &mut written).map_err(|cause| format!("Line {number}: {cause}."))?;
    }
    Ok(written)
}

impl Scene {
    /// The changes that turn the graph at the step shown into the one that the text describes.
    pub fn changes_to(&self, text: &str) -> Result<Vec<Change>, String> {
        let written = scan(text, self.text_encoding())?;
        let mut replay = self.replay(self.step);
        let old_nodes: BTreeSet<NodeNumber> = replay.state.numbers().into_iter().collect();
        let old_edges: BTreeSet<[NodeNumber; 2]> = replay.state.edges().into_iter().collect();
        let listed = written.nodes.unwrap_or_else(|| old_nodes.clone());
        let stated: BTreeSet<[NodeNumber; 2]> = written.edges.iter().map(|edge| edge.ends).collect();
        let stays = |ends: &&[NodeNumber; 2]| ends.iter().all(|end| listed.contains(end) || !old_nodes.contains(end));
        // Where each edge is stated from both of its ends, striking out either statement removes it.
        let statements_needed = if self.text_encoding() == Encoding::Incident { 2 } else { 1 };
        let is_struck_out = |&&[u, v]: &&[NodeNumber; 2]| {
            [[u, v], [v, u]].iter().filter(|ends| stated.contains(*ends)).count() < statements_needed
        };

        let mut edits = Vec::new();
        let named: BTreeSet<NodeNumber> = listed.iter().chain(stated.iter().flatten()).copied().collect();
        for (next, &new) in (replay.state.next_number()..).zip(named.difference(&old_nodes)) {
            if new != next {
                let [new, next] = [new, next].map(|number| self.encoding.label(number));
                return Err(format!("There is no node {new}. The next node to be added is called {next}."));
            }
            edits.push(Edit::AddNode);
        }
        edits.extend(old_edges.iter().filter(stays).filter(is_struck_out).map(|&[u, v]| Edit::RemoveEdge { u, v }));
        let new_edges: BTreeSet<_> = stated.iter().filter(stays).map(|&[u, v]| [u.min(v), u.max(v)]).collect();
        edits.extend(new_edges.difference(&old_edges).map(|&[u, v]| Edit::AddEdge { u, v }));
        // Last and from the top down, so that no removal renumbers what another edit names.
        edits.extend(
            old_nodes.iter().rev().filter(|node| !listed.contains(node)).map(|&node| Edit::RemoveNode { node }),
        );

        let mut fresh_keys = (self.graph.nodes..).filter(|&key| !self.changes.contains(&Change::AddNode(key)));
        let change = |edit: Edit| {
            let fresh = if edit == Edit::AddNode { fresh_keys.next() } else { None };
            let change = replay.change(edit, fresh.unwrap_or(0)).ok_or("The text names a node that is not there.")?;
            replay.apply(change).map_err(|cause| format!("That cannot be done: {cause}."))?;
            Ok(change)
        };
        edits.into_iter().map(change).collect()
    }
}
