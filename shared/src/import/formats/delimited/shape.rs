//! Tells what lines of more than two cells are, from which of their columns name the same things.
//!
//! In `ash near elm` and `elm near oak`, the first and third columns share names, so they are the ends. In
//! `ash elm 0.5` the third is a value. In an adjacency list every column names nodes.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::edges::EdgeColumns;
use super::header::Header;
use super::lines::{Lines, Separator};
use crate::import::cells::{is_counter, is_date, is_digits, is_value, whole_number_in};
use crate::import::error::Fault;
use crate::import::notes::quoted_list;
use crate::import::table::{Row, Rows};

/// How many rows' cells are compared.
const SAMPLE_ROWS: usize = 50_000;
/// More lines than this, all of one length, are a table and not a list of neighbours.
const FEW_ROWS: usize = 10;
/// Such as a weight, a date and a time, which only some edges have.
const MAX_OPTIONAL_CELLS: usize = 3;
/// A longer cell is a part of a sentence.
const MAX_WORDS_IN_NAME: usize = 4;
const ADVICE: &str = "if each line is an edge, add a header that names the `source`, the `target` and the other \
    columns; if it is a node and its neighbours, end the file's name in .adjlist";

pub enum Shape {
    Edges(EdgeColumns),
    AdjacencyList,
    /// A source, a relation and any number of targets.
    Sif,
}

impl Shape {
    fn edges(ends: [usize; 2], relation: Option<usize>) -> Self {
        Self::Edges(EdgeColumns { ends, relation, are_ids_apart: false })
    }
}

pub fn shape_of(lines: &Lines, header: Option<&Header>) -> Result<Shape, Fault> {
    let rows = &lines.rows;
    let widths = || rows.iter().map(Row::filled_width).filter(|&width| width > 1);
    let (Some(narrowest), Some(widest)) = (widths().min(), widths().max()) else {
        return Err(Fault::new("no edges were found: expected two ids a line, or a graph format that is read here"));
    };
    if widest == 2 && !header.is_some_and(Header::starts_with_id) {
        return Ok(Shape::Edges(EdgeColumns::FIRST_TWO));
    }
    let grid = Grid::of(lines, narrowest, widest);
    if let Some(header) = header {
        return grid.shape_under(header);
    }
    if lists_every_node(rows) {
        return Ok(Shape::AdjacencyList);
    }
    grid.check_not_matrix()?;
    let shape = grid.as_triples().or_else(|| if narrowest == widest { grid.as_table() } else { grid.as_ragged() });
    shape.ok_or_else(|| grid.refusal())
}

/// Whether each node that is named starts exactly one line, as in the adjacency lists that programs write.
fn lists_every_node(rows: &Rows) -> bool {
    let mut lists: HashMap<&str, HashSet<&str>> = HashMap::new();
    for row in rows.iter() {
        let neighbours: HashSet<&str> = row.cells().take(row.filled_width()).skip(1).collect();
        let has_repeats = neighbours.len() + 1 < row.filled_width() || neighbours.contains(row.cell(0));
        if has_repeats || lists.insert(row.cell(0), neighbours).is_some() {
            return false;
        }
    }
    let links = || lists.iter().flat_map(|(node, neighbours)| neighbours.iter().map(move |other| (node, other)));
    // The weights of a cycle's edges may happen to be its nodes' numbers.
    let may_be_weighted = rows.iter().all(|row| row.filled_width() == 3 && is_digits(row.cell(2)));
    links().all(|(node, other)| lists.get(other).is_some_and(|back| !may_be_weighted || back.contains(node)))
}

/// The cells of one column, or of several.
struct Cells<'a> {
    distinct: HashSet<&'a str>,
    count: usize,
    /// Most are numbers, dates or flags.
    are_values: bool,
}

impl<'a> Cells<'a> {
    fn of(rows: &[Row<'a>], columns: Range<usize>) -> Self {
        let cells = rows.iter().flat_map(|row| row.cells().take(columns.end).skip(columns.start));
        let cells: Vec<&str> = cells.filter(|cell| !cell.is_empty()).collect();
        let values = cells.iter().filter(|cell| is_value(cell)).count();
        Self { count: cells.len(), are_values: 2 * values > cells.len(), distinct: cells.into_iter().collect() }
    }

    fn shared_with(&self, other: &Self) -> usize {
        self.distinct.intersection(&other.distinct).count()
    }

    /// Whether both name things of one kind. A few words in common may be chance.
    fn overlaps(&self, other: &Self) -> bool {
        let shared = self.shared_with(other);
        shared > 0 && 10 * shared >= self.distinct.len().min(other.distinct.len())
    }

    /// Whether a few words fill it, as the types of edges do.
    fn is_repetitive(&self) -> bool {
        2 * self.distinct.len() <= self.count
    }

    fn is_all_different(&self) -> bool {
        self.distinct.len() == self.count
    }
}

struct Grid<'a> {
    /// The first rows that have more than one cell.
    sample: Vec<Row<'a>>,
    rows: &'a Rows,
    has_delimiter: bool,
    narrowest: usize,
    widest: usize,
    first: Cells<'a>,
    second: Cells<'a>,
    third: Cells<'a>,
    /// The third column and all after it.
    rest: Cells<'a>,
}

impl<'a> Grid<'a> {
    fn of(lines: &'a Lines, narrowest: usize, widest: usize) -> Self {
        let sample: Vec<Row> = lines.rows.iter().filter(|row| row.filled_width() > 1).take(SAMPLE_ROWS).collect();
        let [first, second, third, rest] = [0..1, 1..2, 2..3, 2..widest].map(|columns| Cells::of(&sample, columns));
        let has_delimiter = lines.separator != Separator::Spaces;
        Self { sample, rows: &lines.rows, has_delimiter, narrowest, widest, first, second, third, rest }
    }

    /// A header makes the lines a table, though it does not say which columns are the ends.
    fn shape_under(&self, header: &Header) -> Result<Shape, Fault> {
        let refuse = |cause: String| Err(Fault::on_line(header.line, cause));
        let has_ends =
            self.first.overlaps(&self.second) && !self.second.are_values || self.second.overlaps(&self.third);
        let has_numbered_ends = self.first.overlaps(&self.second) && !self.second.is_repetitive();
        if header.starts_with_id() && self.first.is_all_different() && !has_ends && !has_numbered_ends {
            return refuse("this is a table of nodes; put it in a folder as nodes.csv, with an edges.csv".to_owned());
        }
        if self.widest == 2 {
            return Ok(Shape::Edges(EdgeColumns::FIRST_TWO));
        }
        self.check_not_matrix()?;
        match self.as_triples().or_else(|| self.as_table()) {
            Some(Shape::Edges(columns)) if !(header.starts_with_id() && columns.ends[0] == 0 && self.is_indexed()) => {
                Ok(Shape::Edges(columns))
            }
            _ => refuse(format!(
                "it is not clear which of {} are the ends of an edge; call them `source` and `target`, or give \
                --source-column and --target-column",
                quoted_list(&header.names)
            )),
        }
    }

    fn is_indexed(&self) -> bool {
        is_counter(self.sample.iter().map(|row| row.cell(0)))
    }

    fn check_not_matrix(&self) -> Result<(), Fault> {
        let is_bit = |cell: &&str| whole_number_in(cell).is_some_and(|number| number <= 1);
        if self.sample.len() > 2 && self.first.distinct.iter().chain(&self.second.distinct).all(is_bit) {
            return Err(Fault::new(
                "this looks like a matrix, but it is not a square of numbers; if its rows and its columns are \
                different nodes, name them beside it and above it",
            ));
        }
        Ok(())
    }

    /// A relation, or a weight, between the ends.
    fn as_triples(&self) -> Option<Shape> {
        let Self { first, second, third, rest, .. } = self;
        let stands_apart = !second.overlaps(first) && !second.overlaps(rest);
        if self.narrowest < 3 || !stands_apart || second.are_values && third.are_values {
            return None;
        }
        let has_fewest = second.distinct.len() <= third.distinct.len();
        let ends_overlap = first.overlaps(rest) && (has_fewest || !third.are_values);
        let is_relation = second.is_repetitive() && second.distinct.len() < third.distinct.len();
        let are_words = !second.are_values && !third.are_values;
        let further = Cells::of(&self.sample, 3..self.widest);
        let has_more_targets = further.count > 0
            && further.are_values == third.are_values
            && (self.narrowest < self.widest || further.overlaps(first) && are_words);
        if has_more_targets {
            return (ends_overlap && !second.is_all_different()).then_some(Shape::Sif);
        }
        (ends_overlap || is_relation && are_words).then(|| Shape::edges([0, 2], (!second.are_values).then_some(1)))
    }

    /// Lines of one length.
    fn as_table(&self) -> Option<Shape> {
        let Self { first, second, third, .. } = self;
        let starts_with_ends = first.overlaps(second);
        if third.are_values {
            return self.as_table_of_values(starts_with_ends);
        }
        if !starts_with_ends && !first.overlaps(third) && second.overlaps(third) && second.count > 1 {
            // One node's neighbours, such as a buyer's goods, may share names too.
            let is_about_edge = first.are_values || first.is_repetitive();
            return is_about_edge.then(|| Shape::edges([1, 2], None));
        }
        if third.overlaps(first) || third.overlaps(second) {
            return Some(Shape::AdjacencyList);
        }
        if starts_with_ends || third.is_repetitive() && !self.is_matching() {
            return Some(Shape::edges([0, 1], third.is_repetitive().then_some(2)));
        }
        let is_word = |cell: &&str| !cell.contains(' ') && !is_value(cell);
        let are_words = second.distinct.iter().chain(&self.rest.distinct).all(is_word);
        (self.has_delimiter && are_words && self.sample.len() <= FEW_ROWS).then_some(Shape::AdjacencyList)
    }

    /// The third column is a weight or a time, or else a target after a row index or a time.
    fn as_table_of_values(&self, starts_with_ends: bool) -> Option<Shape> {
        /// As seconds since 1970, this is in 2001.
        const MIN_TIMESTAMP: u64 = 1_000_000_000;
        let Self { first, second, third, .. } = self;
        let are_alike = 2 * second.shared_with(third) >= second.distinct.len().max(third.distinct.len());
        // A long row index has the nodes' numbers among its own.
        let has_long_index = third.distinct.len() > FEW_ROWS && self.is_indexed();
        if (!starts_with_ends || has_long_index) && are_alike && self.sample.len() > 2 {
            let is_time = |cell: &&str| is_date(cell) || whole_number_in(cell) >= Some(MIN_TIMESTAMP);
            if self.is_indexed() || first.distinct.iter().all(is_time) {
                return Some(Shape::edges([1, 2], None));
            }
            if third.distinct.len() > FEW_ROWS {
                return None;
            }
        }
        let is_wide = self.widest > 4 && (!starts_with_ends || second.are_values && self.widest > self.rows.len());
        let lists_nodes = self.is_matching() && self.sample.len() > FEW_ROWS && first.are_values != second.are_values;
        (!is_wide && !lists_nodes).then_some(Shape::Edges(EdgeColumns::FIRST_TWO))
    }

    /// Whether no id in the first two columns is used twice, as in a table of ids and names.
    fn is_matching(&self) -> bool {
        self.first.is_all_different() && self.second.is_all_different() && !self.first.overlaps(&self.second)
    }

    /// Lines of several lengths: an adjacency list, or edges of which only some have a weight or a type.
    fn as_ragged(&self) -> Option<Shape> {
        let Self { first, second, rest, .. } = self;
        let names_nodes = rest.overlaps(first) || rest.overlaps(second);
        let edges = Shape::Edges(EdgeColumns::FIRST_TWO);
        if rest.are_values {
            let could_be_ids = second.are_values && rest.distinct.iter().all(|cell| is_digits(cell));
            let lengths: HashSet<usize> = self.sample.iter().map(|row| row.filled_width()).collect();
            let has_few_lengths = lengths.len() <= 2 && self.widest <= 4;
            if !could_be_ids {
                return (self.widest <= self.narrowest + MAX_OPTIONAL_CELLS).then_some(edges);
            }
            if has_few_lengths && (!names_nodes || !first.is_all_different()) {
                return Some(edges);
            }
            return (self.widest > 3).then_some(Shape::AdjacencyList);
        }
        let is_padded = self.sample.iter().all(|row| row.width() >= self.widest);
        if !names_nodes && self.widest == 3 && first.overlaps(second) && (rest.is_repetitive() || is_padded) {
            return Some(edges);
        }
        let may_be_sif =
            self.narrowest > 2 && !second.overlaps(first) && !second.overlaps(rest) && first.overlaps(rest);
        let longer_lines = self.rows.iter().filter(|row| row.filled_width() > self.narrowest).count();
        let is_one_phrase = longer_lines == 1 && self.rows.len() > 3 && !names_nodes;
        let has_stray_lines = is_one_phrase || 10 * longer_lines < self.rows.len() && !first.is_all_different();
        (!may_be_sif && !has_stray_lines && self.could_list_neighbours()).then_some(Shape::AdjacencyList)
    }

    /// Prose also has lines of many lengths.
    fn could_list_neighbours(&self) -> bool {
        let Self { first, second, rest, .. } = self;
        let is_neighbour = |id: &&&str| second.distinct.contains(*id) || rest.distinct.contains(*id);
        let are_linked = 2 * first.distinct.iter().filter(is_neighbour).count() >= first.distinct.len();
        let is_name = |cell: &&str| cell.split(' ').count() <= MAX_WORDS_IN_NAME && !cell.ends_with(['.', '!', '?']);
        let are_names = second.distinct.iter().chain(&rest.distinct).all(is_name);
        if self.has_delimiter { are_linked || are_names } else { are_linked && first.is_all_different() }
    }

    fn refusal(&self) -> Fault {
        let width = self.sample.first().map_or(0, |row| row.filled_width());
        match self.rows.iter().find(|row| row.filled_width() > 1 && row.filled_width() != width) {
            Some(row) => Fault::on_line(
                row.line,
                format!(
                    "{} cells, where earlier lines have {width}, so this is not an edge list; put # before a title or \
                    a comment, or end the file's name in .adjlist or .sif if it is one of those",
                    row.filled_width()
                ),
            ),
            None => Fault::new(format!("it is not clear what the {width} cells of a line are; {ADVICE}")),
        }
    }
}
