//! Reads one of Graphmoot's own prompts, or the graph's text from one.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::opened::{OpenError, Opened, OpenedGraph};
use super::prompt_task::{prompting_of, with_task};
use crate::graph::{GraphKind, NodeNumber, NumberedGraph, Weight};
use crate::learn::editing::labels::KnownLabels;
use crate::learn::editing::scene_error::{MAX_NODES, SceneError};
use crate::learn::editing::sentences::{BadLine, listed_nodes, read_sentences};
use crate::modqa::{Encoding, GraphSpec, Problem, Question};

const MATRIX_OPENING: &str = "The following matrix represents";
const LISTS_OPENING: &str = "The following adjacency list describes";
const SENTENCES_OPENINGS: [&str; 2] = ["G describes a", "You are a graph analyst"];
const TASK_OPENINGS: [&str; 2] = ["Perform the following", "Q: "];

/// The lines of a prompt that give its graph.
struct GraphText<'a> {
    opening: &'a str,
    /// With the opening, where that lists the nodes.
    lines: &'a [&'a str],
    /// How many lines of the whole text stand above them.
    lines_above: usize,
    /// If the opening names it.
    encoding: Option<Encoding>,
}

/// `None` if the text has no prompt's opening. Worked examples stand before the graph, and a response after the question.
pub fn read_prompt(text: &str) -> Option<Result<Opened, OpenError>> {
    let is_fence = |line: &str| line.starts_with("```");
    let lines: Vec<&str> = text.lines().map(|line| if is_fence(line) { "" } else { line.trim() }).collect();
    let question = lines.iter().rposition(|line| line.starts_with("Q: "));
    let is_opening = |line: &&str| {
        let lists_nodes = SENTENCES_OPENINGS.iter().any(|words| line.contains(words)) && listed_nodes(line).is_some();
        lists_nodes || line.contains(MATRIX_OPENING) || line.contains(LISTS_OPENING)
    };
    let start = lines[..question.unwrap_or(lines.len())].iter().rposition(is_opening)?;
    // A graph file may have such words in a node's attributes.
    if text.trim_start().starts_with(['<', '{', '[']) {
        return None;
    }
    let graph_text = GraphText::at(&lines[..question.map_or(lines.len(), |question| question + 1)], start);
    Some(graph_text.problem().map(|problem| {
        let mut remarks = Vec::new();
        let task = question.map(|question| with_task(&problem, &lines[graph_text.end().min(question)..=question]));
        if task == Some(None) {
            remarks.push(
                "Read only the graph, since the operations or the question are not in Graphmoot's words.".to_owned(),
            );
        }
        let names = problem.has_names().then(|| (0..problem.graph.nodes).map(|node| problem.label(node)).collect());
        let prompting = question.map(|question| prompting_of(&lines[..=question]));
        Opened {
            first: OpenedGraph { graph: problem.graph, remarks },
            other: None,
            names,
            problem: task.flatten(),
            prompting,
        }
    }))
}

impl<'a> GraphText<'a> {
    fn at(lines: &'a [&'a str], start: usize) -> Self {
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

    fn end(&self) -> usize {
        self.lines_above + self.lines.len()
    }

    fn kind(&self) -> GraphKind {
        let before_names = [" among ", ", where ", ". Each"].iter().filter_map(|words| self.opening.find(words)).min();
        let words: Vec<&str> = self.opening[..before_names.unwrap_or(self.opening.len())].split([' ', ',']).collect();
        GraphKind { directed: words.contains(&"directed"), weighted: words.contains(&"weighted") }
    }

    /// The graph with its names and its encoding, and with no operations yet.
    fn problem(&self) -> Result<Problem, OpenError> {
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
        let pasted: BTreeSet<&str> = self.lines.iter().copied().collect();
        // The encoding is the one that writes the most of the text again.
        let lines_in_common = |&(encoding, names): &(Encoding, Option<&[String]>)| {
            let written = encoding.write_named_graph(&NumberedGraph::new(built.clone(), encoding.numbering()), names);
            written.lines().filter(|line| pasted.contains(line.trim()) || self.opening.ends_with(line)).count()
        };
        let has_own_labels =
            |encoding: Encoding| (0..).zip(&labels).all(|(node, label)| *label == encoding.label(node));
        let encodings = Encoding::VARIANTS.iter().filter(|&&it| {
            self.encoding.map_or(it != Encoding::AdjacencyMatrix && it != Encoding::NeighbourLists, |named| named == it)
        });
        let candidates = encodings.map(|&it| (it, (!has_own_labels(it)).then_some(&labels[..])));
        let best = candidates.rev().max_by_key(|candidate| (lines_in_common(candidate), candidate.1.is_none()));
        let (encoding, names) = best.unwrap_or((Encoding::Incident, Some(&labels)));
        let names = names.map(<[String]>::to_vec);
        Ok(Problem {
            graph: GraphSpec::of(&built),
            encoding,
            operations: Vec::new(),
            question: Question::PrintGraph,
            names,
        })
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

    /// Joins "Portland" and "OR" again, where the edges never name one without the other.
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
