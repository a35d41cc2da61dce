//! Cytoscape's SIF: a source, a relation and one or more targets on each line, or a node alone.

use crate::import::builder::Builder;
use crate::import::error::Fault;
use crate::import::notes::LineTally;
use crate::import::scan::{content_lines, quoted_words};
use crate::import::table::{Rows, SOURCE, TARGET, column_of};

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    // Names may have spaces in them only if the file has tabs.
    let has_tabs = content_lines(text, &[]).any(|(_, line)| line.contains('\t'));
    let mut rows = Rows::new();
    let mut comments = LineTally::default();
    for (number, line) in content_lines(text, &[]) {
        let mut cells = if has_tabs { line.split('\t').map(str::trim).collect() } else { quoted_words(line) };
        cells.retain(|cell| !cell.is_empty());
        let is_header = rows.is_empty() && column_of(&cells, &SOURCE[..3]).and(column_of(&cells, TARGET)).is_some();
        if line.starts_with("# ") || is_header {
            comments.add(number, line);
        } else if let [only] = cells[..]
            && only.matches([',', ';']).count() >= 2
        {
            return Err(Fault::on_line(number, "SIF has tabs or spaces between its names; save the file with those"));
        } else if !cells.is_empty() {
            rows.push(number, cells);
        }
    }
    builder.notes.extend(comments.left_out_as("a comment or a header"));
    add(&rows, builder)
}

pub(super) fn add(rows: &Rows, builder: &mut Builder) -> Result<(), Fault> {
    for row in rows.iter() {
        if row.filled_width() == 2 {
            return Err(Fault::on_line(row.line, "expected a source, a relation and a target, or one node alone"));
        }
        let source = builder.node(row.cell(0))?;
        for id in row.cells().skip(2).filter(|id| !id.is_empty()) {
            let target = builder.node(id)?;
            builder.edge_of_relation(source, target, row.cell(1))?;
        }
    }
    Ok(())
}
