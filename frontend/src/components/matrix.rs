//! Adjacency matrices with their indices: one alone, or several that are compared.

use std::collections::BTreeSet;
use std::ops::Range;

use graphmoot_core::graph::{Matrix, Weight};
use graphmoot_core::modqa::WrongCell;
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use super::binding::Binding;
use super::buttons::button;
use super::layout::hint;
use super::select::Select;

/// Larger matrices are compared in parts.
const MAX_WHOLE_SIDE: usize = 40;
/// Two parts of this side fit next to each other.
const PART_SIDE: usize = 15;

/// A square part of a matrix, by its place among the parts of the rows and of the columns.
type Part = [usize; 2];

pub struct MatrixTable {
    rows: Matrix,
    caption: &'static str,
    /// The headings of rows and columns alike, as HTML. Those that it lacks are numbers.
    headings: Vec<String>,
    /// The class that marks a cell which the response has wrong, or `None` for no marks.
    wrong_class: Option<&'static str>,
}

impl MatrixTable {
    pub fn unmarked(rows: Matrix, caption: &'static str) -> Self {
        Self { rows, caption, headings: Vec::new(), wrong_class: None }
    }

    pub fn marked(self, wrong_class: &'static str) -> Self {
        Self { wrong_class: Some(wrong_class), ..self }
    }

    /// A matrix of another size keeps its numbers, since nothing says which row is whose.
    pub fn labelled(self, labels: &[String]) -> Self {
        if labels.len() != self.rows.len() {
            return self;
        }
        let as_html = |label: &String| label.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&#39;");
        Self { headings: labels.iter().map(as_html).collect(), ..self }
    }

    fn heading(&self, index: usize) -> String {
        self.headings.get(index).cloned().unwrap_or_else(|| index.to_string())
    }

    fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    fn view(&self, [rows, columns]: [Range<usize>; 2], wrong_cells: &[WrongCell]) -> AnyView {
        let is_shown = |cell: &&WrongCell| rows.contains(&cell.row) && columns.contains(&cell.column);
        let wrong_cells: Vec<&WrongCell> = wrong_cells.iter().filter(is_shown).collect();
        // One string is far quicker than an element for each cell. Names are escaped before they go into it.
        let mut html = format!("<caption>{}", self.caption);
        if rows.len() < self.rows.len() || columns.len() < self.width() {
            html += &format!("<br>(a part of {} × {})", self.rows.len(), self.width());
        }
        html += "</caption><thead><tr><td class=corner>";
        for column in columns.start..columns.end.min(self.width()) {
            html += &format!("<th scope=col>{}", self.heading(column));
        }
        html += "<tbody>";
        for (row, values) in self.rows.iter().enumerate().take(rows.end).skip(rows.start) {
            html += &format!("<tr><th scope=row>{}", self.heading(row));
            for (column, &value) in values.iter().enumerate().take(columns.end).skip(columns.start) {
                let wrong = wrong_cells.iter().find(|cell| cell.row == row && cell.column == column);
                match wrong.zip(self.wrong_class) {
                    Some((wrong, class)) => html += &self.wrong_cell_html(value, wrong, class),
                    None if value.is_zero() => html += "<td>0",
                    None => html += &format!("<td class=one>{value}"),
                }
            }
        }
        let side = self.rows.len().max(self.width()).min(rows.len().max(columns.len()));
        let has_long_names = self.headings.iter().any(|name| name.chars().count() > 3);
        view! {
            <div class="scrolls" tabindex="0">
                <table
                    class="matrix"
                    class:long-names=has_long_names
                    style=("--side", side.to_string())
                    inner_html=html
                />
            </div>
        }
        .into_any()
    }

    fn wrong_cell_html(&self, value: Weight, wrong: &WrongCell, class: &str) -> String {
        let WrongCell { read, expected, .. } = wrong;
        let [row, column] = [wrong.row, wrong.column].map(|index| self.heading(index));
        let one = if value.is_zero() { "" } else { "one" };
        format!("<td class='{one} {class}' title='({row}, {column}) is {read}, and should be {expected}'>{value}")
    }
}

/// The matrices side by side. Large ones all show the same part, which at first is one with wrong cells.
pub fn compared_matrices(matrices: Vec<MatrixTable>, wrong_cells: Vec<WrongCell>) -> AnyView {
    let height = matrices.iter().map(|matrix| matrix.rows.len()).max().unwrap_or(0);
    let width = matrices.iter().map(MatrixTable::width).max().unwrap_or(0);
    let is_large = height.max(width) > MAX_WHOLE_SIDE;
    let side = if is_large { PART_SIDE } else { MAX_WHOLE_SIDE };
    let wrong_parts: BTreeSet<Part> = wrong_cells.iter().map(|cell| [cell.row / side, cell.column / side]).collect();
    let part = RwSignal::new(wrong_parts.first().copied().unwrap_or_default());
    let controls = is_large.then(|| part_controls(part, [height, width], wrong_parts, wrong_cells.len()));
    let tables = move || {
        let ranges = part.get().map(|place| place * side..(place + 1) * side);
        matrices.iter().map(|matrix| matrix.view(ranges.clone(), &wrong_cells)).collect_view()
    };
    view! {
        {controls}
        <div class="row matrices">{tables}</div>
    }
    .into_any()
}

fn part_controls(part: RwSignal<Part>, size: [usize; 2], wrong_parts: BTreeSet<Part>, wrong_count: usize) -> AnyView {
    let choice = |label, axis: usize| {
        let option =
            |first: usize| (first / PART_SIDE, format!("{first} to {}", size[axis].min(first + PART_SIDE) - 1));
        let options: Vec<_> = (0..size[axis]).step_by(PART_SIDE).map(option).collect();
        let value = Binding::new(move || part.get()[axis], move |place| part.write()[axis] = place);
        view! { <Select label value options /> }
    };
    let summary = format!("{} in {}", counted(wrong_count, "wrong cell"), counted(wrong_parts.len(), "part"));
    let show_next = move || {
        let shown = part.get_untracked();
        if let Some(&next) = wrong_parts.iter().find(|&&other| other > shown).or(wrong_parts.first()) {
            part.set(next);
        }
    };
    let next_button = (wrong_count > 0).then(|| (button("Next wrong cells", show_next), hint(summary)));
    view! { <div class="row fields parts">{choice("Rows", 0)} {choice("Columns", 1)} {next_button}</div> }.into_any()
}
