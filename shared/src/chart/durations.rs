//! Times that differ by orders of magnitude, as dots on a logarithmic axis.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::labels::Title;
use super::style::{INK, MUTED, PALETTE, RULE, draw_svg, text};
use crate::wording::{clipped, short_duration};

const WIDTH: i32 = 820;
const AXIS_LEFT: i32 = 300;
const AXIS_RIGHT: i32 = WIDTH - 70;
const ROW_HEIGHT: i32 = 30;
const AXIS_HEIGHT: i32 = 30;
/// The axis runs from a tenth of a microsecond to 1,000 seconds.
const LOWEST_POWER: i32 = -7;
const HIGHEST_POWER: i32 = 3;
const TICKS: [(f64, &str); 4] = [(1e-6, "1 µs"), (1e-3, "1 ms"), (1.0, "1 s"), (1e3, "1,000 s")];

fn x_of(seconds: f64) -> i32 {
    let along = (seconds.log10() - f64::from(LOWEST_POWER)) / f64::from(HIGHEST_POWER - LOWEST_POWER);
    AXIS_LEFT + (along.clamp(0.0, 1.0) * f64::from(AXIS_RIGHT - AXIS_LEFT)) as i32
}

/// Each row is a name and its seconds.
pub fn durations_svg(title: &str, rows: &[(String, f64)]) -> String {
    let title = Title::new(title, WIDTH);
    let top = title.height();
    let bottom = top + ROW_HEIGHT * rows.len() as i32;
    let (svg, ()) = draw_svg((WIDTH, bottom + AXIS_HEIGHT), |page| {
        title.draw(page)?;
        for power in LOWEST_POWER..=HIGHEST_POWER {
            let x = x_of(10_f64.powi(power));
            page.draw(&PathElement::new([(x, top), (x, bottom)], RULE))?;
        }
        for (seconds, name) in TICKS {
            page.draw_text(name, &text(14, MUTED, HPos::Center), (x_of(seconds), bottom + 14))?;
        }
        for (row, (name, seconds)) in (0..).zip(rows) {
            let x = x_of(*seconds);
            let y = top + ROW_HEIGHT * row + ROW_HEIGHT / 2;
            page.draw_text(&clipped(name, 46), &text(15, INK, HPos::Left), (6, y))?;
            page.draw(&Circle::new((x, y), 5, PALETTE[0].filled()))?;
            page.draw_text(&short_duration(*seconds), &text(14, INK, HPos::Left), (x + 10, y))?;
        }
        Ok(())
    });
    svg
}
