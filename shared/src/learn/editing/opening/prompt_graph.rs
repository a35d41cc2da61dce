//! Reads the graph in one of Graphmoot's own prompts, and finds its encoding.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::opened::OpenError;
use crate::graph::{Graph, GraphKind, NodeNumber, NumberedGraph, Weight};
use crate::learn::editing::labels::KnownLabels;
use crate::learn::editing::scene_error::{MAX_NODES, SceneError};
use crate::learn::editing::sentences::{BadLine, listed_nodes, read_sentences};
use crate::modqa::{Encoding, GraphSpec, Problem, Question};

const MATRIX_OPENING: &str = "The following matrix represents";
const LISTS_OPENING: &str = "The following adjacency list describes";
const SENTENCES_OPENINGS: [&str; 2] = ["G describes a", "You are a graph analyst"];
const TASK_OPENINGS: [&str; 2] = ["Perform the following", "Q: "];

/// The lines of a prompt that give its graph.
pub struct GraphText<'a> {
    opening: &'a str,
    /// With the opening, where that lists the nodes.
    lines: &'a [&'a str],
    /// How many lines of the whole text stand above them.
    lines_above: usize,
    /// If the opening names it.
    encoding: Option<Encoding>,
}

pub fn opens_graph(line: &str) -> bool {
    let lists_nodes = SENTENCES_OPENINGS.iter().any(|words| line.contains(words)) && listed_nodes(line).is_some();
    lists_nodes || line.contains(MATRIX_OPENING) || line.contains(LISTS_OPENING)
}

impl<'a> GraphText<'a> {
    /// `start` is the line that opens the graph.
    pub fn at(lines: &'a [&'a str], start: usize) -> Self {
        let opening = lines[start];
        let named = [(MATRIX_OPENING, Encoding::AdjacencyMatrix), (LISTS_OPENING, Encoding::NeighbourLists)];
        let encoding = named.into_iter().find(|(words, _)| opening.contains(words)).map(|(_, encoding)| encoding);
        let gap = lines[start + 1..].iter().take_while(|line| line.is_empty()).count();
        let first = if encoding.is_some() { start + 1 + gap } else { start };
        // The task ends the graph. Without one, an empty line does.
        let starts_task = |line: &&str| TASK_OPENINGS.iter().any(|words| line.starts_with(words));
        let rest = &lines[first..];
        let task =
            rest.iter().rposition(|line| line.starts_with(TASK_OPENINGS[0])).or(rest.iter().rposition(starts_task));
        let count = task.or(rest.iter().position(|line| line.is_empty())).unwrap_or(rest.len());
        Self { opening, lines: &rest[..count], lines_above: first, encoding }
    }

    pub fn end(&self) -> usize {
        self.lines_above + self.lines.len()
    }

    fn kind(&self) -> GraphKind {
        let before_names = [" among ", ", where ", ". Each"].iter().filter_map(|words| self.opening.find(words)).min();
        let words: Vec<&str> = self.opening[..before_names.unwrap_or(self.opening.len())].split([' ', ',']).collect();
        GraphKind { directed: words.contains(&"directed"), weighted: words.contains(&"weighted") }
    }

    /// The graph with its names and its encoding, and with no operations yet.
    pub fn problem(&self) -> Result<Problem, OpenError> {
        let labels = self.labels();
        if labels.len() > MAX_NODES as usize {
            return Err(SceneError::NodeCount(labels.len() as u32).into());
        }
        let graph = if self.encoding == Some(Encoding::AdjacencyMatrix) {
            self.matrix(labels.len())?
        } else {
            self.sentences(&labels)?
        };
        let built = graph.build().map_err(SceneError::ImpossibleGraph)?;
        let encoding = self.encoding.unwrap_or_else(|| self.closest_encoding(&built, &labels));
        let names = (!encoding.has_labels(&labels)).then_some(labels);
        Ok(Problem {
            graph: GraphSpec::of(&built),
            encoding,
            operations: Vec::new(),
            question: Question::PrintGraph,
            names,
        })
    }

    /// The encoding that writes the most of the text again. Of several, the first that has these labels as its own.
    fn closest_encoding(&self, graph: &Graph, labels: &[String]) -> Encoding {
        let pasted: BTreeSet<&str> = self.lines.iter().copied().collect();
        let closeness = |&encoding: &Encoding| {
            let has_own_labels = encoding.has_labels(labels);
            let state = NumberedGraph::new(graph.clone(), encoding.numbering());
            let written = encoding.write_named_graph(&state, (!has_own_labels).then_some(labels));
            let in_common = written.lines().filter(|line| pasted.contains(line) || self.opening.ends_with(line));
            (in_common.count(), has_own_labels)
        };
        let is_in_sentences =
            |encoding: &Encoding| ![Encoding::AdjacencyMatrix, Encoding::NeighbourLists].contains(encoding);
        let encodings = Encoding::VARIANTS.iter().copied().filter(is_in_sentences);
        encodings.rev().max_by_key(closeness).unwrap_or(Encoding::Incident)
    }

    fn labels(&self) -> Vec<String> {
        let rows = self.lines.iter().filter(|line| !line.is_empty());
        match (self.encoding, self.opening.split_once("in order, to ")) {
            (Some(Encoding::NeighbourLists), _) => {
                let head = |line: &&str| {
                    line.split_once(": ").map_or(line.strip_suffix(':').unwrap_or(line), |(head, _)| head).to_owned()
                };
                rows.map(head).collect()
            }
            (Some(_), Some((_, rest))) => {
                let end = [". Each entry", ". An entry"].iter().find_map(|words| rest.rfind(words));
                split_list(end.map_or(rest.strip_suffix(':').unwrap_or(rest), |end| &rest[..end]))
            }
            (Some(_), None) => (0..self.cells().len()).map(|row| row.to_string()).collect(),
            (None, _) => self.with_commas_in_names(split_list(listed_nodes(self.opening).unwrap_or(""))),
        }
    }

    /// Joins "Portland" and "OR" again, where the sentence of an edge starts with both.
    fn with_commas_in_names(&self, parts: Vec<String>) -> Vec<String> {
        let edges = self.lines[1.min(self.lines.len())..].join("\n");
        let mut names: Vec<String> = Vec::new();
        for part in parts {
            // In a pair or a list of neighbours, commas also stand between names.
            let starts_line = |joined: &str| edges.lines().any(|line| line.starts_with(joined));
            match names.last_mut() {
                Some(last) if starts_line(&format!("{last}, {part} ")) => *last = format!("{last}, {part}"),
                _ => names.push(part),
            }
        }
        names
    }

    fn sentences(&self, labels: &[String]) -> Result<GraphSpec, OpenError> {
        let known = KnownLabels::of((0..).zip(labels.iter().cloned()));
        let stated = read_sentences(&self.lines.join("\n"), known, labels.len() as NodeNumber, false);
        let stated =
            stated.map_err(|BadLine { line, cause }| OpenError::Sentence { line: self.lines_above + line, cause })?;
        let is_weighted = self.kind().weighted || stated.edges.iter().any(|edge| edge.weight.is_some());
        let weights = stated.edges.iter().map(|edge| edge.weight.unwrap_or(Weight::ONE));
        Ok(GraphSpec {
            nodes: labels.len() as u32,
            edges: stated.edges.iter().map(|edge| edge.ends).collect(),
            directed: self.kind().directed,
            weights: is_weighted.then(|| weights.collect()),
        })
    }

    fn cells(&self) -> Vec<Vec<&'a str>> {
        let cells = |row: &'a str| row.split([' ', '\t', ',', '[']).filter(|cell| !cell.is_empty()).collect::<Vec<_>>();
        self.lines.iter().flat_map(|line| line.split(']')).map(cells).filter(|row| !row.is_empty()).collect()
    }

    fn matrix(&self, size: usize) -> Result<GraphSpec, OpenError> {
        let cells = self.cells();
        if cells.len() != size || cells.iter().any(|row| row.len() != size) {
            return Err(OpenError::Prompt("its matrix does not have one row and one column for each node"));
        }
        let rows: Result<Vec<Vec<Weight>>, _> =
            cells.iter().map(|row| row.iter().map(|cell| cell.parse()).collect()).collect();
        let rows = rows.map_err(|_| OpenError::Prompt("a cell of its matrix is not a number"))?;
        let mut edges: Vec<[usize; 2]> = (0..size).flat_map(|row| (0..size).map(move |column| [row, column])).collect();
        edges.retain(|&[row, column]| !rows[row][column].is_zero());
        let GraphKind { directed, weighted } = self.kind();
        if !directed && edges.iter().any(|&[row, column]| rows[row][column] != rows[column][row]) {
            return Err(OpenError::Prompt("it calls the graph undirected, but its matrix is not symmetric"));
        }
        let weights: Vec<Weight> = edges.iter().map(|&[row, column]| rows[row][column]).collect();
        let is_weighted = weighted || weights.iter().any(|&weight| weight != Weight::ONE);
        let edges = edges.into_iter().map(|ends| ends.map(|end| end as u32)).collect();
        Ok(GraphSpec { nodes: size as u32, edges, directed, weights: is_weighted.then_some(weights) })
    }
}

/// Undoes [`crate::wording::listed`].
fn split_list(list: &str) -> Vec<String> {
    let (most, last) = list.rsplit_once(", and ").or(list.split_once(" and ")).unwrap_or((list, ""));
    most.split(", ").chain([last]).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
