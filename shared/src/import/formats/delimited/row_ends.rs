//! Numbers the ends of every row, for a reader that needs each row and not only the distinct edges.

use super::edges::IdSpelling;
use super::ids::{MissingIds, check_for_lists, kinds_of_ends, note_on_letter_case};
use crate::import::builder::Builder;
use crate::import::cells::is_missing_mark;
use crate::import::error::Fault;
use crate::import::notes::LineTally;
use crate::import::table::Rows;

/// With `are_ids_apart`, each of the two columns has nodes of its own. The `header` may be empty.
pub fn ends_of_rows(
    rows: &Rows,
    header: &[String],
    columns: [usize; 2],
    are_ids_apart: bool,
    builder: &mut Builder,
) -> Result<Vec<[u32; 2]>, Fault> {
    check_for_lists(rows, columns, &mut builder.notes)?;
    let missing = MissingIds::among(rows.iter().flat_map(|row| columns.map(|column| row.cell(column))));
    let kinds = if are_ids_apart {
        Some(["left", "right"].map(str::to_owned))
    } else {
        kinds_of_ends(rows, header, columns, &mut builder.notes)
    };
    let spelling = IdSpelling::of(rows, columns, kinds, &missing)?;
    let mut edges = Vec::new();
    let mut missing_marks = LineTally::default();
    for row in rows.iter() {
        if columns.iter().any(|&column| is_missing_mark(row.cell(column))) {
            missing_marks.add(row.line, &row.in_words());
        }
        let mut edge = [0; 2];
        for (end, name) in ["source", "target"].into_iter().enumerate() {
            let id = row.cell(columns[end]);
            if id.is_empty() || missing.is_mark(id) {
                return Err(Fault::on_line(row.line, format!("the edge has no {name}")));
            }
            edge[end] = builder.node(&spelling.id(id, end))?.0;
        }
        edges.push(edge);
    }
    let advice = "If an end is missing there, delete the line.";
    builder.notes.extend(missing_marks.in_words().map(|lines| format!("Read {lines} as an edge. {advice}")));
    builder.notes.extend(note_on_letter_case(builder));
    Ok(edges)
}
