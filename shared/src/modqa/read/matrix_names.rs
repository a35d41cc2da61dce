//! Names that head a matrix's rows and columns. They may come in any order, and the cells are put back in the graph's.

use super::names::Names;
use crate::graph::{Matrix, NodeId};

fn is_decoration(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '|' | '*' | '_' | '`' | ',' | '&' | '"' | '\'' | '\\' | '-')
}

/// The node whose name opens the line, and where that name ends.
pub(super) fn row_name(line: &str, names: &Names) -> Option<(NodeId, usize)> {
    let rest = line.trim_start_matches(is_decoration);
    let (node, length) = names.node_at(rest)?;
    Some((node, line.len() - rest.len() + length))
}

/// The nodes of a line that holds nothing but names.
pub(super) fn column_names(line: &str, names: &Names) -> Option<Vec<NodeId>> {
    let mut nodes = Vec::new();
    let mut rest = line;
    while let Some((node, end)) = row_name(rest, names) {
        nodes.push(node);
        rest = &rest[end..];
    }
    (!nodes.is_empty() && rest.chars().all(is_decoration)).then_some(nodes)
}

/// The cells with the rows and the columns in the order of their nodes' ids. A matrix that its headings do not fit
/// stays as it is.
pub(super) fn in_order_of_ids(cells: Matrix, rows: &[NodeId], columns: &[NodeId]) -> Matrix {
    let fits = cells.len() == rows.len() && cells.iter().all(|row| row.len() == columns.len());
    if !fits {
        return cells;
    }
    let order = |nodes: &[NodeId]| {
        let mut places: Vec<usize> = (0..nodes.len()).collect();
        places.sort_by_key(|&place| nodes[place]);
        places
    };
    let columns = order(columns);
    order(rows).into_iter().map(|row| columns.iter().map(|&column| cells[row][column]).collect()).collect()
}
