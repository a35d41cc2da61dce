//! Lines on two numeric axes.

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::style::{Area, Drawn, INK, MUTED, PALETTE, RULE, draw_svg, text, tick_text, whole_percent};

const SIZE: (i32, i32) = (480, 360);
const LEGEND_TOP: i32 = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    Line,
    /// With a dot at each point.
    Dotted,
    /// Grey, and dashed.
    Baseline,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub name: &'static str,
    pub stroke: Stroke,
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    pub title: String,
    /// The names of x and y.
    pub axes: [String; 2],
    /// Whether both axes run from 0 to 100%. Otherwise each runs from 0 to its largest value.
    pub is_of_shares: bool,
    pub curves: Vec<Curve>,
}

impl Plot {
    pub fn svg(&self) -> String {
        let (svg, ()) = draw_svg(SIZE, |page| self.draw(page));
        svg
    }

    /// A row for each point, after the header. Shares run from 0 to 1.
    pub fn numbers(&self) -> Vec<Vec<String>> {
        let [x_name, y_name] = &self.axes;
        let y_name = if y_name.is_empty() { "Value" } else { y_name };
        let mut rows = vec![vec!["Curve".to_owned(), x_name.clone(), y_name.to_owned()]];
        for curve in &self.curves {
            rows.extend(curve.points.iter().map(|(x, y)| vec![curve.name.to_owned(), x.to_string(), y.to_string()]));
        }
        rows
    }

    /// Where the x axis and the y axis end.
    fn axis_ends(&self) -> (f64, f64) {
        let mut right: f64 = 1.0;
        let mut top: f64 = 1e-3;
        for &(x, y) in self.curves.iter().flat_map(|curve| &curve.points) {
            if x.is_finite() && y.is_finite() {
                right = right.max(x);
                top = top.max(y);
            }
        }
        (right, if self.is_of_shares { 1.0 } else { top })
    }

    fn draw(&self, page: &Area) -> Drawn<()> {
        page.draw_text(&self.title, &text(17, INK, HPos::Left), (4, 14))?;
        let (right, top) = self.axis_ends();
        let mut chart = ChartBuilder::on(page)
            .margin_top(LEGEND_TOP + 20)
            .margin_right(22)
            .margin_left(6)
            .margin_bottom(4)
            .x_label_area_size(44)
            .y_label_area_size(62)
            .build_cartesian_2d(0.0..right, 0.0..top)?;
        let tick = if self.is_of_shares { whole_percent } else { up_to_four_decimals };
        chart
            .configure_mesh()
            .x_labels(6)
            .y_labels(6)
            .max_light_lines(0)
            .bold_line_style(RULE)
            .axis_style(RULE)
            .label_style(tick_text())
            .x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .x_desc(&self.axes[0])
            .y_desc(&self.axes[1])
            .draw()?;
        for (index, curve) in self.curves.iter().enumerate() {
            let left = 8 + 156 * index as i32;
            page.draw_text(curve.name, &text(14, INK, HPos::Left), (left + 30, LEGEND_TOP))?;
            let legend_sample = vec![(left, LEGEND_TOP), (left + 24, LEGEND_TOP)];
            draw_line(page, index, curve.stroke, legend_sample)?;
            let path = curve.points.iter().map(|point| chart.backend_coord(point)).collect();
            draw_line(page, index, curve.stroke, path)?;
        }
        page.present()
    }
}

fn up_to_four_decimals(value: &f64) -> String {
    ((value * 1e4).round() / 1e4).to_string()
}

fn draw_line(page: &Area, index: usize, stroke: Stroke, path: Vec<(i32, i32)>) -> Drawn<()> {
    let colour = PALETTE[index % PALETTE.len()];
    if stroke == Stroke::Dotted {
        for &point in &path {
            page.draw(&Circle::new(point, 4, colour.filled()))?;
        }
    }
    match stroke {
        Stroke::Baseline => page.draw(&DashedPathElement::new(path, 4, 4, MUTED.stroke_width(1))),
        Stroke::Line | Stroke::Dotted => page.draw(&PathElement::new(path, colour.stroke_width(2))),
    }
}
