//! The grid's rows and cells as elements inside its canvas. Screen readers read them, and no browser lays them out.

use std::ops::Range;

use graphmoot_core::learn::Diff;

use super::cells::{CellMark, Cells};
use crate::browser::VirtualElement;

pub struct Elements<'a> {
    pub cells: &'a Cells,
    pub highlighted: Option<[usize; 2]>,
    pub cursor: [usize; 2],
    pub cursor_id: &'a str,
}

impl Elements<'_> {
    pub fn rows(&self, [rows, columns]: [Range<usize>; 2]) -> Vec<VirtualElement> {
        let mut header = vec![VirtualElement::new("th").attribute("role", "columnheader").text("Node")];
        header.extend(columns.clone().map(|column| self.heading(column, "columnheader")));
        let mut elements = vec![VirtualElement::new("tr").attribute("role", "row").children(header)];
        elements.extend(rows.map(|row| self.row(row, columns.clone())));
        elements
    }

    fn row(&self, row: usize, columns: Range<usize>) -> VirtualElement {
        let mut cells = vec![self.heading(row, "rowheader")];
        cells.extend(columns.map(|column| self.cell([row, column])));
        VirtualElement::new("tr").attribute("role", "row").aria_hidden(!self.cells.is_present(row)).children(cells)
    }

    fn heading(&self, index: usize, role: &'static str) -> VirtualElement {
        let node = &self.cells.headings[index];
        let text = node.was.as_ref().map_or_else(|| node.label.clone(), |was| format!("{} (was {was})", node.label));
        VirtualElement::new("th").attribute("role", role).aria_hidden(node.diff == Diff::Removed).text(text)
    }

    fn cell(&self, position: [usize; 2]) -> VirtualElement {
        let cell = self.cells.get(position);
        let mark = cell.and_then(|cell| cell.mark);
        let [row, column] = position;
        VirtualElement::new("td")
            .attribute("role", "gridcell")
            .attribute("data-cell", format!("{row},{column}"))
            .attribute("class", mark.map_or("", Into::into))
            .attribute_if(mark == Some(CellMark::Wrong), "aria-invalid", "true")
            .attribute_if(self.cells.is_highlighted(position, self.highlighted), "aria-selected", "true")
            .attribute_if(self.cursor == position, "id", self.cursor_id)
            .aria_hidden(!self.cells.is_present(column))
            .text(cell.map(|cell| cell.value.to_string()).unwrap_or_default())
    }
}
