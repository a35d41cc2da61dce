//! How shares spread over seeds: a dot for each, with their mean and standard deviation.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::draw::{Area, Drawn, INK, MUTED, PALETTE, RULE, text};
use crate::stats::mean_and_deviation;
use crate::wording::clipped;

const NAME_WIDTH: i32 = 220;
const PANEL_WIDTH: i32 = 300;
const ROW_HEIGHT: i32 = 32;
const TOP: i32 = 60;
const AXIS_HEIGHT: i32 = 30;

pub struct Panel {
    pub title: String,
    /// By method, then by seed.
    pub values: Vec<Vec<f64>>,
}

pub fn spread_svg(title: &str, methods: &[&str], panels: &[Panel]) -> String {
    let size = (NAME_WIDTH + PANEL_WIDTH * panels.len() as i32, TOP + ROW_HEIGHT * methods.len() as i32 + AXIS_HEIGHT);
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (size.0 as u32, size.1 as u32)).into_drawing_area();
        // Drawing into a string has no error to give.
        let _ = draw(&page, title, methods, panels);
    }
    svg
}

fn middle_of(row: usize) -> i32 {
    TOP + ROW_HEIGHT * row as i32 + ROW_HEIGHT / 2
}

fn draw(page: &Area, title: &str, methods: &[&str], panels: &[Panel]) -> Drawn<()> {
    page.fill(&WHITE)?;
    page.draw_text(&clipped(title, 100), &text(18, INK, HPos::Left), (8, 18))?;
    for (row, method) in methods.iter().enumerate() {
        page.draw_text(&clipped(method, 36), &text(15, INK, HPos::Left), (8, middle_of(row)))?;
    }
    for (left, panel) in (NAME_WIDTH..).step_by(PANEL_WIDTH as usize).zip(panels) {
        draw_panel(page, left, panel)?;
    }
    page.present()
}

fn draw_panel(page: &Area, left: i32, panel: &Panel) -> Drawn<()> {
    let spreads: Vec<(f64, Option<f64>)> = panel.values.iter().map(|values| mean_and_deviation(values)).collect();
    let ends =
        spreads.iter().flat_map(|(mean, deviation)| [-1.0, 1.0].map(|side| mean + side * deviation.unwrap_or(0.0)));
    let shown = ends.chain(panel.values.iter().flatten().copied());
    let (low, high) = shown.fold((1.0_f64, 0.0_f64), |(low, high), value| (low.min(value), high.max(value)));
    page.draw_text(&panel.title, &text(15, INK, HPos::Center), (left + PANEL_WIDTH / 2, TOP - 14))?;
    let mut chart = ChartBuilder::on(
        &page.clone().shrink((left, TOP), (PANEL_WIDTH, ROW_HEIGHT * panel.values.len() as i32 + AXIS_HEIGHT)),
    )
    .margin_left(18)
    .margin_right(18)
    .x_label_area_size(AXIS_HEIGHT)
    .build_cartesian_2d(low.min(high) - 0.005..high.max(low) + 0.005, 0.0..1.0)?;
    (chart.configure_mesh().disable_y_mesh().disable_y_axis().x_labels(5).max_light_lines(0))
        .bold_line_style(RULE)
        .axis_style(RULE)
        .label_style(("sans-serif", 14).into_font().color(&MUTED))
        .x_label_formatter(&|share| format!("{:.1}%", 100.0 * share))
        .draw()?;
    for (row, (values, &(mean, deviation))) in panel.values.iter().zip(&spreads).enumerate() {
        let at = |share: f64, drop: i32| (chart.backend_coord(&(share, 0.0)).0, middle_of(row) + drop);
        for &value in values {
            page.draw(&Circle::new(at(value, 7), 2, MUTED.mix(0.6).filled()))?;
        }
        if !values.is_empty() {
            let bar = [-1.0, 1.0].map(|side| at(mean + side * deviation.unwrap_or(0.0), -3));
            page.draw(&PathElement::new(bar, PALETTE[0].stroke_width(2)))?;
            page.draw(&Circle::new(at(mean, -3), 5, PALETTE[0].filled()))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_axis_is_labelled_inside_the_picture() {
        let svg = spread_svg("title", &["GCN"], &[Panel { title: "AUC".to_owned(), values: vec![vec![0.8, 0.9]] }]);
        let tick = svg.split("<text").find(|text| text.contains("86.0%") || text.contains("85.0%")).unwrap();
        let y: i32 = tick.split(" y=\"").nth(1).unwrap().split('"').next().unwrap().parse().unwrap();
        assert!((TOP + ROW_HEIGHT..TOP + ROW_HEIGHT + AXIS_HEIGHT).contains(&y), "{svg}");
    }
}
