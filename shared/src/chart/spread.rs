//! How shares spread over seeds: a dot for each, with their mean and standard deviation.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::style::{Area, Drawn, INK, MUTED, PALETTE, RULE, draw_svg, text, tick_text};
use crate::stats::mean_and_deviation;
use crate::wording::{clipped, percent};

const NAME_WIDTH: i32 = 220;
const FACET_WIDTH: i32 = 300;
const ROW_HEIGHT: i32 = 32;
const TOP: i32 = 60;
const AXIS_HEIGHT: i32 = 30;

/// One of the plots that stand side by side.
pub struct Facet {
    pub title: String,
    /// By method, then by seed.
    pub values: Vec<Vec<f64>>,
}

pub fn spread_svg(title: &str, methods: &[&str], facets: &[Facet]) -> String {
    let width = NAME_WIDTH + FACET_WIDTH * facets.len() as i32;
    let height = TOP + ROW_HEIGHT * methods.len() as i32 + AXIS_HEIGHT;
    let (svg, ()) = draw_svg((width, height), |page| draw(page, title, methods, facets));
    svg
}

fn middle_of(row: usize) -> i32 {
    TOP + ROW_HEIGHT * row as i32 + ROW_HEIGHT / 2
}

fn draw(page: &Area, title: &str, methods: &[&str], facets: &[Facet]) -> Drawn<()> {
    page.draw_text(&clipped(title, 100), &text(18, INK, HPos::Left), (8, 18))?;
    for (row, method) in methods.iter().enumerate() {
        page.draw_text(&clipped(method, 36), &text(15, INK, HPos::Left), (8, middle_of(row)))?;
    }
    for (left, facet) in (NAME_WIDTH..).step_by(FACET_WIDTH as usize).zip(facets) {
        draw_facet(page, left, facet)?;
    }
    page.present()
}

/// The mean, and one standard deviation to either side.
struct ErrorBar {
    low: f64,
    mean: f64,
    high: f64,
}

impl ErrorBar {
    fn of(values: &[f64]) -> Self {
        let (mean, deviation) = mean_and_deviation(values);
        let deviation = deviation.unwrap_or(0.0);
        Self { low: mean - deviation, mean, high: mean + deviation }
    }
}

/// Covers every dot and bar, or all shares if there are none.
fn axis_range(facet: &Facet, bars: &[ErrorBar]) -> std::ops::Range<f64> {
    const MARGIN: f64 = 0.005;
    let mut shown = facet.values.concat();
    shown.extend(bars.iter().flat_map(|bar| [bar.low, bar.high]));
    let low = shown.iter().copied().fold(1.0, f64::min);
    let high = shown.iter().copied().fold(0.0, f64::max);
    low.min(high) - MARGIN..high.max(low) + MARGIN
}

fn draw_facet(page: &Area, left: i32, facet: &Facet) -> Drawn<()> {
    page.draw_text(&facet.title, &text(15, INK, HPos::Center), (left + FACET_WIDTH / 2, TOP - 14))?;
    let bars: Vec<ErrorBar> = facet.values.iter().map(|values| ErrorBar::of(values)).collect();
    let height = ROW_HEIGHT * facet.values.len() as i32 + AXIS_HEIGHT;
    let area = page.clone().shrink((left, TOP), (FACET_WIDTH, height));
    let mut chart = ChartBuilder::on(&area)
        .margin_left(18)
        .margin_right(18)
        .x_label_area_size(AXIS_HEIGHT)
        .build_cartesian_2d(axis_range(facet, &bars), 0.0..1.0)?;
    chart
        .configure_mesh()
        .disable_y_mesh()
        .disable_y_axis()
        .x_labels(5)
        .max_light_lines(0)
        .bold_line_style(RULE)
        .axis_style(RULE)
        .label_style(tick_text())
        .x_label_formatter(&|&share| percent(share))
        .draw()?;
    let x_of = |share: f64| chart.backend_coord(&(share, 0.0)).0;
    for (row, (values, bar)) in facet.values.iter().zip(&bars).enumerate() {
        if values.is_empty() {
            continue;
        }
        let dot_y = middle_of(row) + 7;
        for &value in values {
            page.draw(&Circle::new((x_of(value), dot_y), 2, MUTED.mix(0.6).filled()))?;
        }
        let bar_y = middle_of(row) - 3;
        page.draw(&PathElement::new([(x_of(bar.low), bar_y), (x_of(bar.high), bar_y)], PALETTE[0].stroke_width(2)))?;
        page.draw(&Circle::new((x_of(bar.mean), bar_y), 5, PALETTE[0].filled()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_axis_is_labelled_inside_the_picture() {
        let svg = spread_svg("title", &["GCN"], &[Facet { title: "AUC".to_owned(), values: vec![vec![0.8, 0.9]] }]);
        let tick = svg.split("<text").find(|text| text.contains("86.0%") || text.contains("85.0%")).unwrap();
        let y: i32 = tick.split(" y=\"").nth(1).unwrap().split('"').next().unwrap().parse().unwrap();
        assert!((TOP + ROW_HEIGHT..TOP + ROW_HEIGHT + AXIS_HEIGHT).contains(&y), "{svg}");
    }
}
