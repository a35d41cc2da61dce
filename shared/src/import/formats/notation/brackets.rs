//! A graph in brackets: pairs such as `(0, 1)`, a matrix of nested lists, or a dictionary of neighbours.

use super::body::Body;
use super::lists::{attributes_in, written_lists};
use super::literal::{Literal, parse};
use super::matrix::{self, Cells};
use super::written::{Written, WrittenEdge};
use crate::import::cells::{is_number, whole_number_in};
use crate::import::edge_details::Direction;
use crate::import::error::Fault;

/// An object with one of these keys is node-link JSON, or a row of a table of edges.
const JSON_KEYS: [&str; 9] = ["nodes", "links", "edges", "elements", "graph", "graphs", "source", "from", "type"];

pub fn read(body: &Body) -> Result<Option<Written>, Fault> {
    let text = body.text();
    let Some((prefix, items)) = items_in(text.trim_end_matches(['.', ';'])) else { return Ok(None) };
    let mut written = match cells_in(&items).filter(matrix::are_entries) {
        Some(rows) if is_in_square_brackets(&items) => read_rows(&rows, &items, prefix)?,
        _ => read_dictionary(&items).or_else(|| read_pairs(&items)),
    };
    if let Some(written) = written.as_mut().filter(|_| prefix.contains("DiGraph") || prefix.contains("OutEdge")) {
        written.direction = Direction::Directed;
    }
    Ok(written)
}

/// What stands before the brackets, such as `A = np.array`, and the items inside the outermost ones.
fn items_in(text: &str) -> Option<(&str, Vec<Literal>)> {
    let (prefix, rest) = text.split_at(text.find(['(', '[', '{'])?);
    let function = prefix.rsplit('=').next().unwrap_or(prefix).trim_start();
    let is_identifier = function.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter));
    if !is_identifier || prefix.contains('\n') {
        return None;
    }
    let mut items = parse(rest)?;
    if !function.is_empty() {
        // Of a call's arguments, only the first is the graph.
        let [Literal::Group('(', arguments)] = &items[..] else { return None };
        items = vec![arguments.first()?.clone()];
    }
    if let [Literal::Group(_, inside)] = &mut items[..]
        && inside.first().is_none_or(|first| first.word().is_none())
    {
        items = std::mem::take(inside);
    }
    let is_cut_short = |item: &Literal| {
        item.items().unwrap_or(std::slice::from_ref(item)).iter().any(|cell| cell.word() == Some("..."))
    };
    (!items.iter().any(is_cut_short)).then_some((prefix, items))
}

/// Rows in round brackets are edges. Mathematica's rows are in curly ones, as the pairs of set notation are.
fn is_in_square_brackets(items: &[Literal]) -> bool {
    items.iter().all(|item| match item {
        Literal::Group(bracket, cells) => *bracket == '[' || cells.len() > 3 || *bracket == '{' && cells.len() == 3,
        _ => false,
    })
}

fn cells_in(items: &[Literal]) -> Option<Cells> {
    let row = |item: &Literal| item.items()?.iter().map(|cell| cell.word().map(str::to_owned)).collect();
    items.iter().map(row).collect()
}

/// Lists of numbers are a matrix, edges, an `edge_index`, or each node's neighbours.
fn read_rows(rows: &Cells, items: &[Literal], prefix: &str) -> Result<Option<Written>, Fault> {
    let width = rows[0].len();
    let is_even = rows.iter().all(|row| row.len() == width);
    if matrix::is_square(rows) && (width > 3 || matrix::has_empty_diagonal(rows) || matrix::are_bits(rows)) {
        return Ok(Some(matrix::written(rows, None)));
    }
    if rows.len() == 2 && is_even && (width > 3 || prefix.contains("tensor") || prefix.contains("edge_index")) {
        let edges = rows[0].iter().zip(&rows[1]).map(|(source, target)| WrittenEdge::new(source, target));
        let written = Written { direction: Direction::ByRows, ..Written::of_edges(edges.collect()) };
        return Ok(Some(written.with_note("Read the two rows as an edge_index, in which each column is an edge.")));
    }
    let is_broken_matrix = width > 2 && matrix::are_bits(rows);
    if is_even && (2..=3).contains(&width) && !is_broken_matrix {
        let note = "Read each inner list as an edge, and not as a row of a matrix.";
        return Ok(read_pairs(items).map(|pairs| if matrix::is_square(rows) { pairs.with_note(note) } else { pairs }));
    }
    let is_other_row =
        |row: usize, cell: &str| whole_number_in(cell).is_some_and(|it| it < rows.len() as u64 && it != row as u64);
    if !is_broken_matrix && rows.iter().enumerate().all(|(index, row)| row.iter().all(|cell| is_other_row(index, cell)))
    {
        let lists =
            items.iter().enumerate().map(|(node, item)| (node.to_string(), item.items().unwrap_or(&[]).to_vec()));
        let note = "Read the first list as the neighbours of node 0, the second as those of node 1, and so on.";
        return Ok(written_lists(lists.collect()).map(|lists| lists.with_note(note)));
    }
    Err(matrix::not_square(rows))
}

/// `{"a": ["b", "c"]}`, or with weights `{"a": {"b": 2}}`.
fn read_dictionary(items: &[Literal]) -> Option<Written> {
    let list = |item: &Literal| {
        let (node, neighbours) = item.entry()?;
        let node = node.name().filter(|name| !JSON_KEYS.contains(&name.as_str()))?;
        Some((node, neighbours.items().filter(|_| !is_weighted_pair(item))?.to_vec()))
    };
    written_lists(items.iter().map(list).collect::<Option<_>>()?)
}

/// `(a, b): {"weight": 2}`.
fn is_weighted_pair(item: &Literal) -> bool {
    let has_data = |data: &Literal| attributes_in(data).is_some_and(|attributes| !attributes.is_empty());
    item.entry().is_some_and(|(key, data)| key.items().is_some() && has_data(data))
}

/// `(a, b)` and `(a, b, 2)`. The weight may also follow the pair, as in `(a, b): 2`. The set `{a, b}` is undirected.
fn read_pairs(items: &[Literal]) -> Option<Written> {
    let mut edges: Vec<WrittenEdge> = Vec::new();
    for item in items {
        if let Some(weight) = item.word() {
            let edge = edges.pop().filter(|_| is_number(weight))?;
            edges.push(edge.with("weight", weight));
            continue;
        }
        let (pair, data) = item.entry().map_or((item, None), |(pair, data)| (pair, Some(data)));
        let Literal::Group(bracket, cells) = pair else { return None };
        let [source, target, others @ ..] = &cells[..] else { return None };
        let mut edge = WrittenEdge::new(&source.name()?, &target.name()?);
        if others.len() + usize::from(data.is_some()) > 1 {
            return None;
        }
        if let Some(data) = others.first().or(data) {
            edge.attributes = attributes_in(data)?;
        }
        edges.push(if *bracket == '{' { edge.with("directed", false) } else { edge });
    }
    Some(Written::of_edges(edges))
}
