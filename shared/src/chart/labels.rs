//! A figure's title and its legend, which take as many lines as their text needs.

use plotters::style::text_anchor::HPos;

use super::style::{Area, Drawn, INK, text};
use super::text::{widest, wrapped};
use crate::wording::clipped;

const TITLE_SIZE: u32 = 17;
const TITLE_LINE: i32 = 20;
const NAME_SIZE: u32 = 14;
const NAME_LINE: i32 = 18;
/// What a legend's entry needs beside its name: a marker, and a gap to the next column.
const MARKER_WIDTH: i32 = 34;
const MAX_CHARS: usize = 200;

pub struct Title(Vec<String>);

impl Title {
    pub fn new(title: &str, page_width: i32) -> Self {
        Self(wrapped(&clipped(title, MAX_CHARS), TITLE_SIZE, page_width - 12))
    }

    pub fn height(&self) -> i32 {
        TITLE_LINE * self.0.len() as i32 + 14
    }

    /// At the top of the page.
    pub fn draw(&self, page: &Area) -> Drawn<()> {
        for (line, y) in self.0.iter().zip((14..).step_by(TITLE_LINE as usize)) {
            page.draw_text(line, &text(TITLE_SIZE, INK, HPos::Left), (6, y))?;
        }
        Ok(())
    }
}

/// Names in as many columns as fit.
pub struct Legend {
    /// Each name's lines.
    names: Vec<Vec<String>>,
    columns: usize,
    column_width: i32,
    row_height: i32,
}

impl Legend {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>, page_width: i32) -> Self {
        let in_lines = |name| wrapped(&clipped(name, MAX_CHARS), NAME_SIZE, page_width - MARKER_WIDTH);
        let names: Vec<Vec<String>> = names.into_iter().map(in_lines).collect();
        let column_width = MARKER_WIDTH + widest(names.iter().flatten().map(String::as_str), NAME_SIZE);
        let row_height = NAME_LINE * names.iter().map(Vec::len).max().unwrap_or(0) as i32;
        Self { names, columns: (page_width / column_width).max(1) as usize, column_width, row_height }
    }

    pub fn height(&self) -> i32 {
        self.row_height * self.names.len().div_ceil(self.columns) as i32 + 8
    }

    /// At the foot of the page. `draw_marker` gets the position of a name in the legend, and the pixel for its marker.
    pub fn draw(&self, page: &Area, draw_marker: impl Fn(usize, (i32, i32)) -> Drawn<()>) -> Drawn<()> {
        let (_, page_height) = page.dim_in_pixel();
        let top = page_height as i32 - self.height() + 12;
        for (index, lines) in self.names.iter().enumerate() {
            let x = 14 + (index % self.columns) as i32 * self.column_width;
            let y = top + (index / self.columns) as i32 * self.row_height;
            draw_marker(index, (x, y))?;
            for (line, y) in lines.iter().zip((y..).step_by(NAME_LINE as usize)) {
                page.draw_text(line, &text(NAME_SIZE, INK, HPos::Left), (x + 12, y))?;
            }
        }
        Ok(())
    }
}
