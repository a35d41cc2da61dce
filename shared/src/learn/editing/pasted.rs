//! Reads the playground's own forms of a graph: an item, an encoding's sentences, and a matrix.

use std::collections::BTreeSet;

use serde_json::Value;
use strum::VariantArray;

use super::scene::{Scene, SceneError};
use super::sentences::read_sentences;
use crate::modqa::{Encoding, GraphSpec, LineError, Problem, Prompting, parse_line};
use crate::names::Named;

#[derive(Debug, thiserror::Error)]
pub enum PasteError {
    #[error("The item cannot be read: {0}.")]
    Item(LineError),
    #[error("These sentences name nodes that no encoding has, or state an impossible edge.")]
    Sentences,
    #[error("The matrix has {rows} rows, but row {row} has {cells} cells.")]
    NotSquare { rows: usize, row: usize, cells: usize },
    #[error("({0}, {0}) is 1, but a node cannot be joined to itself.")]
    SelfLoop(usize),
    #[error("({row}, {column}) and ({column}, {row}) differ, but edges have no direction.")]
    Asymmetric { row: usize, column: usize },
    #[error(transparent)]
    Scene(#[from] SceneError),
}

/// The scene that the text describes, with an item's prompting. `None` leaves the text to the graph-file readers.
pub fn read_pasted(text: &str, current: &Scene) -> Option<Result<(Scene, Option<Prompting>), PasteError>> {
    let text = text.trim_start_matches('\u{feff}').trim();
    if let Some(item) = find_item(text) {
        return Some(scene_of_item(&item));
    }
    let graph = match find_sentences(text) {
        Some(sentences) => graph_of_sentences(&sentences),
        None => graph_of_matrix(&find_matrix(text)?),
    };
    Some(graph.and_then(|graph| Ok((current.with_graph(graph)?, None))))
}

/// Of several items in JSON Lines, the first.
fn find_item(text: &str) -> Option<Value> {
    let first_line = text.lines().next().unwrap_or("");
    let object = parse_line(text).or_else(|_| parse_line(first_line)).ok()?;
    object.get("operations").is_some().then_some(object)
}

fn scene_of_item(item: &Value) -> Result<(Scene, Option<Prompting>), PasteError> {
    let problem = Problem::from_line(item).map_err(PasteError::Item)?;
    let prompting = item["prompting"].as_str().and_then(|name| Prompting::from_name(name).ok());
    Ok((Scene::of(&problem)?, prompting))
}

fn find_sentences(text: &str) -> Option<String> {
    let opening = ["G describes a ", "You are a graph analyst"].iter().find_map(|opening| text.find(opening))?;
    // In a whole prompt, an empty line parts the graph from the operations.
    let lines: Vec<&str> = text[opening..].lines().take_while(|line| !line.trim().is_empty()).collect();
    Some(lines.join("\n"))
}

fn graph_of_sentences(sentences: &str) -> Result<GraphSpec, PasteError> {
    let in_any_encoding = Encoding::VARIANTS.iter().find_map(|&encoding| read_sentences(sentences, encoding).ok());
    let stated = in_any_encoding.ok_or(PasteError::Sentences)?;
    let mut nodes: BTreeSet<u32> = stated.nodes.unwrap_or_default();
    nodes.extend(stated.edges.iter().flat_map(|edge| edge.ends));
    let row = |node: u32| nodes.range(..node).count() as u32;
    let edges = stated.edges.iter().map(|edge| edge.ends.map(row)).collect();
    Ok(GraphSpec::plain(nodes.len() as u32, edges))
}

/// Rows of 0s and 1s, bare or in brackets. Bare rows of two are left to be read as an edge list.
fn find_matrix(text: &str) -> Option<Vec<Vec<bool>>> {
    if !text.chars().all(|letter| "01[],;".contains(letter) || letter.is_whitespace()) {
        return None;
    }
    let has_bracketed_rows = text.matches(']').count() > 1;
    let is_pair = |line: &str| line.split([' ', '\t', ',', ';']).filter(|part| !part.is_empty()).count() == 2;
    if !has_bracketed_rows && text.lines().all(is_pair) {
        return None;
    }
    let row_end = if has_bracketed_rows { ']' } else { '\n' };
    let cells = |row: &str| row.chars().filter(char::is_ascii_digit).map(|cell| cell == '1').collect::<Vec<_>>();
    let rows: Vec<Vec<bool>> = text.split(row_end).map(cells).filter(|row| !row.is_empty()).collect();
    (!rows.is_empty()).then_some(rows)
}

fn graph_of_matrix(rows: &[Vec<bool>]) -> Result<GraphSpec, PasteError> {
    let size = rows.len();
    if let Some(row) = rows.iter().position(|row| row.len() != size) {
        return Err(PasteError::NotSquare { rows: size, row, cells: rows[row].len() });
    }
    let mut edges = Vec::new();
    for (row, cells) in rows.iter().enumerate() {
        if cells[row] {
            return Err(PasteError::SelfLoop(row));
        }
        for (column, &is_edge) in cells.iter().enumerate().skip(row + 1) {
            if is_edge != rows[column][row] {
                return Err(PasteError::Asymmetric { row, column });
            }
            if is_edge {
                edges.push([row as u32, column as u32]);
            }
        }
    }
    Ok(GraphSpec::plain(size as u32, edges))
}
