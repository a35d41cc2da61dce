//! Counts out of one total, as horizontal bars.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::labels::Title;
use super::style::{INK, MUTED, PALETTE, RULE, draw_svg, text};

const WIDTH: i32 = 480;
const MARGIN: i32 = 6;
const ROW_HEIGHT: i32 = 38;

pub fn bars_svg(title: &str, counts: &[(&str, usize)], total: usize) -> String {
    let title = Title::new(title, WIDTH);
    let height = title.height() + ROW_HEIGHT * counts.len() as i32;
    let (svg, ()) = draw_svg((WIDTH, height), |page| {
        title.draw(page)?;
        for (row, &(name, count)) in (0..).zip(counts) {
            let y = title.height() + ROW_HEIGHT * row + 8;
            page.draw_text(name, &text(15, INK, HPos::Left), (MARGIN, y))?;
            page.draw_text(&format!("{count} of {total}"), &text(15, MUTED, HPos::Right), (WIDTH - MARGIN, y))?;
            let length = (WIDTH - 2 * MARGIN) * count as i32 / total.max(1) as i32;
            page.draw(&Rectangle::new([(MARGIN, y + 11), (WIDTH - MARGIN, y + 19)], RULE.filled()))?;
            page.draw(&Rectangle::new([(MARGIN, y + 11), (MARGIN + length, y + 19)], PALETTE[0].filled()))?;
        }
        Ok(())
    });
    svg
}
