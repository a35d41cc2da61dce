//! The playground's own forms of a graph: an item, an encoding's sentences, and a matrix.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::{Scene, written};
use crate::modqa::{Encoding, GraphSpec, Problem, Prompting, parse_line};
use crate::names::Named;

/// The scene that the text describes, with an item's prompting. `None` leaves the text to the graph-file readers.
pub fn read_pasted(text: &str, current: &Scene) -> Option<Result<(Scene, Option<Prompting>), String>> {
    let text = text.trim_start_matches('\u{feff}').trim();
    // Of several items in JSON Lines, the first.
    let json = parse_line(text).or_else(|_| parse_line(text.lines().next().unwrap_or("")));
    if let Some(item) = json.ok().filter(|json| json.get("operations").is_some()) {
        let problem = Problem::from_line(&item).map_err(|cause| format!("The item cannot be read: {cause}."));
        let prompting = item["prompting"].as_str().and_then(|name| Prompting::from_name(name).ok());
        return Some(problem.and_then(|problem| Ok((Scene::of(&problem)?, prompting))));
    }
    let graph = sentences(text).or_else(|| matrix(text))?;
    Some(graph.and_then(|graph| Ok((current.with_graph(graph)?, None))))
}

fn sentences(text: &str) -> Option<Result<GraphSpec, String>> {
    let opening = ["G describes a ", "You are a graph analyst"].iter().find_map(|opening| text.find(opening))?;
    // In a whole prompt, an empty line parts the graph from the operations.
    let lines: Vec<&str> = text[opening..].lines().take_while(|line| !line.trim().is_empty()).collect();
    let mut attempts = Encoding::VARIANTS.iter().map(|&encoding| written::scan(&lines.join("\n"), encoding));
    let Some(written) = attempts.find_map(Result::ok) else {
        return Some(Err("These sentences name nodes that no encoding has, or state an impossible edge.".to_owned()));
    };
    let ends = written.edges.iter().flat_map(|edge| edge.ends);
    let nodes: BTreeSet<u32> = written.nodes.into_iter().flatten().chain(ends).collect();
    let row = |node: u32| nodes.range(..node).count() as u32;
    Some(Ok(GraphSpec {
        nodes: nodes.len() as u32,
        edges: written.edges.iter().map(|edge| edge.ends.map(row)).collect(),
    }))
}

/// Rows of 0s and 1s, bare or in brackets. Rows of two are left to be an edge list.
fn matrix(text: &str) -> Option<Result<GraphSpec, String>> {
    if !text.chars().all(|letter| "01[],;".contains(letter) || letter.is_whitespace()) {
        return None;
    }
    let cells = |row: &str| row.chars().filter(char::is_ascii_digit).map(|cell| cell == '1').collect::<Vec<_>>();
    let row_end = if text.matches(']').count() > 1 { ']' } else { '\n' };
    let rows: Vec<Vec<bool>> = text.split(row_end).map(cells).filter(|row| !row.is_empty()).collect();
    let is_edge_list =
        text.lines().all(|line| line.split([' ', '\t', ',', ';']).filter(|part| !part.is_empty()).count() == 2);
    if rows.is_empty() || is_edge_list && row_end == '\n' {
        return None;
    }
    let size = rows.len();
    if let Some(row) = rows.iter().position(|row| row.len() != size) {
        return Some(Err(format!("The matrix has {size} rows, but row {row} has {} cells.", rows[row].len())));
    }
    let pairs = || (0..size).flat_map(|row| (row..size).map(move |column| (row, column)));
    Some(
        match pairs().find(|&(row, column)| rows[row][column] != rows[column][row] || row == column && rows[row][row]) {
            Some((row, column)) if row == column => {
                Err(format!("({row}, {row}) is 1, but a node cannot be joined to itself."))
            }
            Some((row, column)) => {
                Err(format!("({row}, {column}) and ({column}, {row}) differ, but edges have no direction."))
            }
            None => {
                let edges =
                    pairs().filter(|&(row, column)| rows[row][column]).map(|(row, column)| [row as u32, column as u32]);
                Ok(GraphSpec { nodes: size as u32, edges: edges.collect() })
            }
        },
    )
}
