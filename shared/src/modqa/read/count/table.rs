//! Reads a count or a degree out of a table, by the table's headers.

use std::ops::Range;

use super::topics::{DEGREE, Topic, Wanted, has_other_direction, topic_of_noun};
use crate::modqa::read::candidates::Candidate;
use crate::modqa::read::choice::Strength;
use crate::modqa::read::clauses::EARLIER;
use crate::modqa::read::sentence::{Kind, Sentence};

const ONE_NODE: &str = "node vertex name person author";

/// The columns that a table's first row names.
pub(super) struct Header {
    /// Holds the wanted kind of value.
    values: Option<usize>,
    /// Says which node a row is about.
    nodes: Option<usize>,
    /// Is about the asked node, in a table with a column for each node.
    asked_node: Option<usize>,
}

/// The cells of a table's row, as ranges of positions. `None` if the sentence is no such row.
pub(super) fn cells(sentence: &Sentence) -> Option<Vec<Range<usize>>> {
    let is_plain_header = sentence.word_is(0, ONE_NODE) && sentence.word_is(1, "degree");
    if sentence.len() == 2 && (is_plain_header || sentence.is_node(0) && sentence.is_number(1)) {
        return Some(vec![0..1, 1..2]);
    }
    let bars: Vec<usize> = (0..sentence.len()).filter(|&at| sentence.mark_is(at, "|")).collect();
    let starts = std::iter::once(0).chain(bars.iter().map(|bar| bar + 1));
    let ends = bars.iter().copied().chain([sentence.len()]);
    let is_inside = |cell: &Range<usize>| cell.end > 0 && cell.start < sentence.len();
    let cells: Vec<_> = starts.zip(ends).map(|(start, end)| start..end).filter(is_inside).collect();
    (cells.len() > 1).then_some(cells)
}

impl Header {
    pub fn of(row: &Sentence, cells: &[Range<usize>], wanted: Wanted) -> Self {
        let last_column = |fits: &dyn Fn(Range<usize>) -> bool| {
            cells.iter().rposition(|cell| fits(cell.clone()) && !row.has_word(cell.clone(), EARLIER))
        };
        let names_nodes = |cell: Range<usize>| {
            let is_numbered = cell.clone().any(|at| node_at(row, at).is_some());
            row.has_word(cell.clone(), ONE_NODE) && !row.has_word(cell, "count degree") && !is_numbered
        };
        let nodes = last_column(&names_nodes);
        let names_values = |cell: Range<usize>| names_topic(row, cell.clone(), wanted) && !names_nodes(cell);
        let later_values = || last_column(&|cell| nodes.is_some() && row.has_word(cell, "after final count"));
        Self {
            values: last_column(&names_values).or_else(later_values),
            nodes,
            asked_node: last_column(&|cell| is_asked_node(row, cell, wanted)),
        }
    }

    /// Whether the table is one that this reads.
    pub fn has_values(&self) -> bool {
        self.values.is_some()
    }

    pub fn candidate_in(&self, row: &Sentence, cells: &[Range<usize>], wanted: Wanted) -> Option<Candidate<i64>> {
        let column = match self.values {
            Some(values) => values,
            None if names_topic(row, cells[0].clone(), wanted) => self.asked_node.unwrap_or(cells.len() - 1),
            None => return None,
        };
        if let (Some(nodes), Some(_)) = (self.nodes, self.values)
            && !is_asked_node(row, cells.get(nodes)?.clone(), wanted)
        {
            return None;
        }
        let cell = cells.get(column)?.clone();
        let end = cell.clone().find(|&at| row.mark_is(at, "(")).unwrap_or(cell.end);
        let at = (cell.start..end).rev().find(|&at| row.is_number(at))?;
        let Kind::Number(value) = row.tokens[at].kind else { return None };
        if row.has_mark(cell.start..end, ",") {
            return None;
        }
        let strength = if row.has_word(cells[0].clone(), EARLIER) { Strength::Aside } else { Strength::Stated };
        // Rows that are not nodes are steps.
        Some(Candidate { concludes: self.nodes.is_none(), ..Candidate::new(value.into(), at, at, strength) })
    }
}

fn names_topic(row: &Sentence, mut cell: Range<usize>, wanted: Wanted) -> bool {
    if row.has_word(cell.clone(), "added removed change") {
        return false;
    }
    match wanted.topic {
        Topic::Degree if row.has_word(cell.clone(), DEGREE) => !cell.any(|at| has_other_direction(row, at)),
        // Where nodes are numbers, a column of neighbours may list them.
        Topic::Degree if !row.has_names && !row.has_word(cell.clone(), "number count") => false,
        topic => cell.any(|at| topic_of_noun(row, at) == Some(topic)),
    }
}

fn node_at(row: &Sentence, at: usize) -> Option<u32> {
    match row.kind(at)? {
        Kind::Name(node) | Kind::Number(node) => Some(node),
        _ => None,
    }
}

fn is_asked_node(row: &Sentence, cell: Range<usize>, wanted: Wanted) -> bool {
    wanted.node.is_some() && node_at(row, row.skip_word(cell.start, ONE_NODE)) == wanted.node
}
