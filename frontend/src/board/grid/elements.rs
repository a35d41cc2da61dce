//! The rows and cells of a grid's table.

use std::ops::Range;

use graphmoot_core::learn::Diff;

use super::cells::Cells;
use crate::browser::VirtualElement;

pub const MAX_ROW_LETTERS: usize = 9;
const MAX_COLUMN_LETTERS: usize = 3;

pub struct TableContent<'a> {
    pub cells: &'a Cells,
    pub highlighted: Option<[usize; 2]>,
    pub cursor: [usize; 2],
    pub cursor_id: &'a str,
}

/// The names whose condition holds, as a `class` attribute.
fn classes(names: &[(bool, &str)]) -> String {
    let applying = names.iter().filter(|(applies, name)| *applies && !name.is_empty());
    applying.map(|(_, name)| *name).collect::<Vec<_>>().join(" ")
}

fn table_row(cells: Vec<VirtualElement>) -> VirtualElement {
    VirtualElement::new("tr").attribute("role", "row").children(cells)
}

impl TableContent<'_> {
    pub fn elements(&self, [rows, columns]: [Range<usize>; 2]) -> Vec<VirtualElement> {
        let mut header = vec![VirtualElement::new("td").attribute("class", "corner")];
        header.extend(columns.clone().map(|column| self.heading(column, "col", MAX_COLUMN_LETTERS)));
        let head = VirtualElement::new("thead").children(vec![table_row(header)]);
        let body = VirtualElement::new("tbody").children(rows.map(|row| self.row(row, columns.clone())).collect());
        vec![head, body]
    }

    fn removed_class(&self) -> &'static str {
        if self.cells.is_odd_step { "removed odd" } else { "removed" }
    }

    fn row(&self, row: usize, columns: Range<usize>) -> VirtualElement {
        let mut cells = vec![self.heading(row, "row", MAX_ROW_LETTERS)];
        cells.extend(columns.map(|column| self.cell(row, column)));
        table_row(cells).aria_hidden(!self.cells.is_present(row))
    }

    fn heading(&self, index: usize, scope: &'static str, max_letters: usize) -> VirtualElement {
        let node = &self.cells.headings[index];
        let is_removed = node.diff == Diff::Removed;
        let class = classes(&[
            (self.highlighted.is_some_and(|pair| pair.contains(&index)), "lit"),
            (node.diff == Diff::Added, "added"),
            (is_removed, self.removed_class()),
        ]);
        let old_label = VirtualElement::new("s").aria_hidden(true).text(node.was.clone().unwrap_or_default());
        let label = VirtualElement::new("span").text(node.label.chars().take(max_letters).collect::<String>());
        VirtualElement::new("th")
            .attribute("scope", scope)
            .attribute("title", &node.label)
            .aria_hidden(is_removed)
            .attribute("class", class)
            .children(vec![old_label, label])
    }

    fn cell(&self, row: usize, column: usize) -> VirtualElement {
        // A learner's matrix may have short rows.
        let cell = self.cells.rows.get(row).and_then(|cells| cells.get(column));
        let row_diff = self.cells.headings[row].diff;
        let column_diff = self.cells.headings[column].diff;
        let is_removed = row_diff == Diff::Removed || column_diff == Diff::Removed;
        let class = classes(&[
            (cell.is_some_and(|cell| cell.value != 0), "one"),
            (self.highlighted == Some([row, column]) || self.highlighted == Some([column, row]), "lit"),
            (row == column, "diagonal"),
            (is_removed, self.removed_class()),
            (row_diff == Diff::Removed, "flat"),
            (column_diff == Diff::Removed, "thin"),
            (row_diff == Diff::Added || column_diff == Diff::Added, "added"),
            (true, cell.map_or("", |cell| cell.class)),
        ]);
        VirtualElement::new("td")
            .attribute("class", class)
            .attribute("data-cell", format!("{row},{column}"))
            .attribute_if(self.cursor == [row, column], "id", self.cursor_id)
            .aria_hidden(is_removed)
            .text(cell.map(|cell| cell.value.to_string()).unwrap_or_default())
    }
}
