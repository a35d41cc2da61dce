//! Tries each reading of a file's lines, the surest first.

use super::edge_index::EdgeIndex;
use super::edges::{EdgeColumns, add_edges, check_ids, check_lone_cells};
use super::header::{Header, take_header};
use super::ids::note_on_letter_case;
use super::lines::{Lines, Separator};
use super::matrix::Matrix;
use super::shape::{Shape, shape_of};
use super::titles::remove_titles;
use super::{adjacency_list, edge_table};
use crate::import::builder::Builder;
use crate::import::cells::is_missing_mark;
use crate::import::columns::Columns;
use crate::import::error::Fault;
use crate::import::format::Format;
use crate::import::formats::sif;
use crate::import::limits::MAX_EDGES;
use crate::import::table::{Row, check_row_count};

/// Returns the format that the file turned out to have.
pub fn read(text: &str, extension: &str, chosen: &Columns, builder: &mut Builder) -> Result<Format, Fault> {
    check_row_count(text, MAX_EDGES, "edges")?;
    let format = read_lines(text, extension, chosen, builder)?;
    builder.notes.extend(note_on_letter_case(builder));
    Ok(format)
}

fn read_lines(text: &str, extension: &str, chosen: &Columns, builder: &mut Builder) -> Result<Format, Fault> {
    if extension == "adjlist" || is_from_write_adjlist(text) {
        return read_declared_adjacency_list(text, builder);
    }
    if let Some(format) = edge_table::read(text, chosen, builder)? {
        return Ok(format);
    }
    let mut lines = Lines::split(text, builder)?;
    remove_titles(&mut lines, chosen, builder);
    if chosen.names_an_end() {
        return edge_table::read_chosen(lines.rows, chosen, builder);
    }
    if matches!(lines.separator, Separator::AfterHead { .. }) {
        adjacency_list::add(&lines.rows, builder)?;
        return Ok(Format::AdjacencyList);
    }
    if is_konect_bipartite(text) {
        builder.notes.push(BIPARTITE_NOTE.to_owned());
        return add_edges(&lines.rows, &[], EdgeColumns { are_ids_apart: true, ..EdgeColumns::FIRST_TWO }, builder);
    }
    if let Some(edge_index) = EdgeIndex::of(&lines.rows)? {
        edge_index.add_to(builder)?;
        return Ok(Format::EdgeIndex);
    }
    if let Some(matrix) = Matrix::of(&lines.rows)? {
        matrix.add_to(builder)?;
        let mut cells = lines.rows.iter().flat_map(Row::cells).filter(|_| builder.details.is_some());
        let missing = cells.find(|cell| cell.len() > 1 && is_missing_mark(cell));
        builder.notes.extend(missing.map(|cell| format!("Read cells such as {cell:?} as no edge.")));
        return Ok(Format::Matrix);
    }
    read_by_shape(lines, chosen, builder)
}

const BIPARTITE_NOTE: &str =
    "The file says that it is bipartite, so each column has nodes of its own, such as \"left 1\" and \"right 1\".";
const ADJACENCY_NOTE: &str = "Read each line as a node and its neighbours. If each line is one edge, add a header that \
    names the `source`, the `target` and the other columns.";
const SIF_NOTE: &str = "Read each line as a source, a relation and its targets, as in SIF.";

/// NetworkX starts an adjacency list with the command, the time and the graph's name, each as a comment.
fn is_from_write_adjlist(text: &str) -> bool {
    text.starts_with('#') && text.lines().nth(1).is_some_and(|line| line.starts_with("# GMT "))
}

/// KONECT's first line gives the kind of graph.
fn is_konect_bipartite(text: &str) -> bool {
    text.trim_start().strip_prefix('%').is_some_and(|comment| comment.split_whitespace().next() == Some("bip"))
}

fn read_declared_adjacency_list(text: &str, builder: &mut Builder) -> Result<Format, Fault> {
    if let Some((line, _)) = (1..).zip(text.lines()).find(|(_, line)| line.ends_with('}') && !line.starts_with('#')) {
        let cause = "a multiline adjacency list is not read; save the graph with write_adjlist or write_edgelist";
        return Err(Fault::on_line(line, cause));
    }
    adjacency_list::add(&Lines::split(text, builder)?.rows, builder)?;
    Ok(Format::AdjacencyList)
}

fn read_by_shape(mut lines: Lines, chosen: &Columns, builder: &mut Builder) -> Result<Format, Fault> {
    let header = take_header(&mut lines.rows, builder)?;
    let names = header.as_ref().map_or(&[][..], |header| &header.names);
    if let Some(columns) = edge_table::named_columns(names, &lines.rows, chosen)? {
        return add_edges(&lines.rows, names, columns, builder);
    }
    if header.as_ref().is_some_and(Header::names_neighbours) {
        adjacency_list::add_from_list_cells(&lines.rows, builder)?;
        return Ok(Format::AdjacencyList);
    }
    if header.as_ref().is_some_and(|header| header.numbers_neighbours(&lines.rows)) {
        builder.notes.push("Read each line as a node and its neighbours.".to_owned());
        adjacency_list::add(&lines.rows, builder)?;
        return Ok(Format::AdjacencyList);
    }
    // In a folder, `name,friend` above distinct names may be the table of nodes. Opened on its own, it is not.
    if builder.details.is_some() && header.as_ref().is_some_and(Header::names_one_neighbour) {
        return add_edges(&lines.rows, names, EdgeColumns::FIRST_TWO, builder);
    }
    match shape_of(&lines, header.as_ref())? {
        Shape::Edges(columns) => {
            check_ids(&lines.rows, columns.ends)?;
            check_lone_cells(&lines.rows)?;
            if lines.rows.iter().map(Row::filled_width).any(|width| width > 2) {
                let [source, target] =
                    columns.ends.map(|column| column + 1 + header.as_ref().map_or(0, |it| it.offset));
                builder.notes.push(format!(
                    "Read columns {source} and {target} as the ends of each edge. To choose others, name them \
                    `source` and `target` in a header."
                ));
            }
            add_edges(&lines.rows, names, columns, builder)
        }
        Shape::AdjacencyList => {
            check_ids(&lines.rows, [0, 1])?;
            builder.notes.push(ADJACENCY_NOTE.to_owned());
            adjacency_list::add(&lines.rows, builder)?;
            Ok(Format::AdjacencyList)
        }
        Shape::Sif => {
            builder.notes.push(SIF_NOTE.to_owned());
            sif::add(&lines.rows, builder)?;
            Ok(Format::Sif)
        }
    }
}
