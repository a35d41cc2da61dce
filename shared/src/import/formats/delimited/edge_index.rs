//! PyTorch Geometric's `edge_index`: a row of sources above a row of targets.

use std::collections::BTreeSet;

use crate::import::builder::Builder;
use crate::import::cells::{is_counter, whole_number_in};
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::table::{Row, Rows, SOURCE, TARGET, column_of};

pub struct EdgeIndex {
    edges: Vec<[String; 2]>,
}

impl EdgeIndex {
    /// `None` unless the rows are one. Two rows of three numbers may also be two weighted edges, which is an error.
    pub fn of(rows: &Rows) -> Result<Option<Self>, Fault> {
        let top: Vec<Row> = rows.iter().take(4).collect();
        let (sources, targets, margin) = match top[..] {
            [sources, targets] if are_named(sources, targets) => return Ok(Self::from_names(sources, targets)),
            [sources, targets] => (sources, targets, 0),
            [header, sources, targets] => match pandas_margin(header) {
                Some(margin) => (sources, targets, margin),
                None => return Ok(None),
            },
            _ => return Ok(None),
        };
        let Some(edges) = numbered_edges(sources, targets, margin) else { return Ok(None) };
        let ids: BTreeSet<u64> = edges.iter().flatten().copied().collect();
        let are_positions = ids.last().is_some_and(|&last| last <= ids.len() as u64);
        let has_loop = edges.iter().any(|[u, v]| u == v);
        let is_matrix = top.len() == 3 && ids.last() <= Some(&1);
        let is_edge_index = match edges.len() {
            3 if top.len() == 2 && are_positions && ids.contains(&0) && !has_loop => {
                return Err(Fault::new(
                    "two lines of three numbers may be two weighted edges or an edge_index; add the header \
                    `source,target,weight`, or start the lines with `source` and `target`",
                ));
            }
            0..=3 => false,
            // An edge with a weight and a time has four numbers too.
            4 => are_positions && !has_loop && !is_matrix,
            _ => !is_matrix,
        };
        let edges = edges.into_iter().map(|ends| ends.map(|id| id.to_string()));
        Ok(is_edge_index.then(|| Self { edges: edges.collect() }))
    }

    fn from_names(sources: Row, targets: Row) -> Option<Self> {
        let width = sources.filled_width();
        let edges = (1..width).map(|column| [sources, targets].map(|row| row.cell(column).to_owned()));
        (width > 2 && width == targets.filled_width()).then(|| Self { edges: edges.collect() })
    }

    pub fn add_to(&self, builder: &mut Builder) -> Result<(), Fault> {
        builder.notes.push("Read the two rows as an edge_index, in which each column is an edge.".to_owned());
        builder.set_direction(Direction::ByRows);
        builder.edges_between(&self.edges)
    }
}

fn are_named(sources: Row, targets: Row) -> bool {
    column_of(&[sources.cell(0)], &SOURCE[..3]).and(column_of(&[targets.cell(0)], &TARGET[..3])).is_some()
}

/// If the row numbers the columns as pandas does, how many columns the row index takes.
fn pandas_margin(header: Row) -> Option<usize> {
    let margin = usize::from(header.cell(0).is_empty());
    (header.cell(margin) == "0" && is_counter(header.cells().take(header.filled_width()).skip(margin)))
        .then_some(margin)
}

fn numbered_edges(sources: Row, targets: Row, margin: usize) -> Option<Vec<[u64; 2]>> {
    let edge = |column| Some([whole_number_in(sources.cell(column))?, whole_number_in(targets.cell(column))?]);
    (margin..sources.filled_width().max(targets.filled_width())).map(edge).collect()
}
