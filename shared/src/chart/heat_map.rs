//! A table of counts or percentages as a picture, in which a larger number has a darker cell.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::labels::Title;
use super::style::{Area, Drawn, INK, MUTED, PALETTE, RULE, draw_svg, text};
use super::text::widest;
use crate::wording::clipped;

const TEXT_SIZE: u32 = 14;
const ROW_HEIGHT: i32 = 30;
const MIN_WIDTH: i32 = 480;
/// A wider heading is turned on its side, to keep the cells narrow.
const MAX_LEVEL_HEADING: i32 = 110;
const MAX_NAME_CHARS: usize = 60;
const GAP: i32 = 8;

/// `rows` starts with the header, and each row with its name. The header's first cell becomes a caption.
pub fn heat_map_svg(title: &str, rows: &[Vec<String>]) -> String {
    let map = HeatMap::new(rows);
    let width = (map.left + map.cell_width * map.column_names.len() as i32 + GAP).max(MIN_WIDTH);
    let title = Title::new(title, width);
    let top = title.height() + ROW_HEIGHT / 2 + map.header_height;
    let height = top + ROW_HEIGHT * map.row_names.len() as i32 + GAP;
    let (svg, ()) = draw_svg((width, height), |page| {
        title.draw(page)?;
        page.draw_text(&map.caption, &text(TEXT_SIZE, MUTED, HPos::Left), (6, title.height()))?;
        map.draw_names(page, top)?;
        map.draw_cells(page, top)
    });
    svg
}

struct HeatMap<'a> {
    caption: String,
    column_names: Vec<String>,
    row_names: Vec<String>,
    cells: Vec<&'a [String]>,
    has_turned_header: bool,
    header_height: i32,
    left: i32,
    cell_width: i32,
}

fn number_in(cell: &str) -> Option<f64> {
    cell.trim_end_matches('%').parse().ok()
}

impl<'a> HeatMap<'a> {
    fn new(rows: &'a [Vec<String>]) -> Self {
        let shortened = |name: &String| clipped(name, MAX_NAME_CHARS);
        let mut header = rows.first().into_iter().flatten().map(shortened);
        let caption = header.next().unwrap_or_default();
        let column_names: Vec<String> = header.collect();
        let body = rows.iter().skip(1).filter_map(|row| row.split_first());
        let (row_names, cells): (Vec<String>, Vec<&[String]>) =
            body.map(|(name, cells)| (shortened(name), cells)).unzip();
        let heading_width = widest(column_names.iter().map(String::as_str), TEXT_SIZE);
        let number_width = widest(cells.iter().copied().flatten().map(String::as_str), TEXT_SIZE);
        let has_turned_header = heading_width > MAX_LEVEL_HEADING || column_names.len() > 10;
        let content_width = if has_turned_header { number_width } else { number_width.max(heading_width) };
        Self {
            header_height: if has_turned_header { heading_width + 2 * GAP } else { ROW_HEIGHT },
            left: widest(row_names.iter().map(String::as_str), TEXT_SIZE) + 2 * GAP,
            cell_width: (content_width + GAP).max(44),
            caption,
            column_names,
            row_names,
            cells,
            has_turned_header,
        }
    }

    fn draw_names(&self, page: &Area, top: i32) -> Drawn<()> {
        for (column, name) in (0..).zip(&self.column_names) {
            let x = self.left + self.cell_width * column + self.cell_width / 2;
            if self.has_turned_header {
                let turned = text(TEXT_SIZE, INK, HPos::Left).transform(FontTransform::Rotate270);
                page.draw_text(name, &turned, (x, top - GAP))?;
            } else {
                page.draw_text(name, &text(TEXT_SIZE, INK, HPos::Center), (x, top - ROW_HEIGHT / 2))?;
            }
        }
        for (row, name) in (0..).zip(&self.row_names) {
            let y = top + ROW_HEIGHT * row + ROW_HEIGHT / 2;
            page.draw_text(name, &text(TEXT_SIZE, INK, HPos::Right), (self.left - GAP, y))?;
        }
        Ok(())
    }

    fn draw_cells(&self, page: &Area, top: i32) -> Drawn<()> {
        let largest = self.cells.iter().copied().flatten().filter_map(|cell| number_in(cell)).fold(1.0, f64::max);
        let right = self.left + self.cell_width * self.column_names.len() as i32;
        let bottom = top + ROW_HEIGHT * self.row_names.len() as i32;
        for (row, cells) in (0..).zip(&self.cells) {
            // Zeros are left blank, which keeps the file small where there are hundreds of classes.
            for (column, cell) in (0..).zip(*cells).filter(|(_, cell)| *cell != "0") {
                let x = self.left + self.cell_width * column;
                let y = top + ROW_HEIGHT * row;
                if let Some(number) = number_in(cell) {
                    let shade = PALETTE[0].mix(0.06 + 0.5 * number / largest);
                    page.draw(&Rectangle::new([(x, y), (x + self.cell_width, y + ROW_HEIGHT)], shade.filled()))?;
                }
                let middle = (x + self.cell_width / 2, y + ROW_HEIGHT / 2);
                page.draw_text(cell, &text(TEXT_SIZE, INK, HPos::Center), middle)?;
            }
        }
        for x in (self.left..=right).step_by(self.cell_width as usize) {
            page.draw(&PathElement::new([(x, top), (x, bottom)], RULE))?;
        }
        for y in (top..=bottom).step_by(ROW_HEIGHT as usize) {
            page.draw(&PathElement::new([(self.left, y), (right, y)], RULE))?;
        }
        Ok(())
    }
}
