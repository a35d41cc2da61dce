//! Draws a figure with plotters. Series differ in shape as well as in colour.

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::figure::{Figure, FigureKind, Point, Series};
use crate::chart::labels::{Legend, Title};
use crate::chart::style::{Area, Drawn, INK, MUTED, PALETTE, RULE, draw_svg, text, tick_text, whole_percent};
use crate::wording::percent;

const WIDTH: i32 = 480;
const GRID_ROW: i32 = 56;

pub struct Drawing {
    pub svg: String,
    pub size: (i32, i32),
    pub spots: Vec<Spot>,
}

/// Where a point was drawn, in pixels.
pub struct Spot {
    pub at: (i32, i32),
    pub label: String,
    pub point: Point,
}

impl Figure {
    pub fn draw(&self) -> Drawing {
        let title = Title::new(&self.title, WIDTH);
        // A grid names its series beside its rows.
        let in_legend = self.series.iter().filter(|_| self.kind != FigureKind::Grid);
        let legend = Legend::new(in_legend.map(|series| series.name.as_str()), WIDTH);
        let plot_height = match self.kind {
            FigureKind::Lines => 230,
            FigureKind::Bars => self.band_height() * self.categories.len() as i32 + 32,
            FigureKind::Grid => GRID_ROW * self.series.len() as i32 + 32,
        };
        let size = (WIDTH, title.height() + plot_height + legend.height());
        let (svg, spots) = draw_svg(size, |page| self.draw_on(page, &title, &legend));
        Drawing { svg, size, spots }
    }

    fn draw_on(&self, page: &Area, title: &Title, legend: &Legend) -> Drawn<Vec<Spot>> {
        title.draw(page)?;
        legend.draw(page, |index, at| self.draw_marker(page, index, at))?;
        let plot = page.margin(title.height(), legend.height(), 0, 0);
        let spots = match self.kind {
            FigureKind::Lines => self.draw_lines(page, &plot)?,
            FigureKind::Bars => self.draw_bars(page, &plot)?,
            FigureKind::Grid => self.draw_grid(page, title.height())?,
        };
        page.present()?;
        Ok(spots)
    }

    /// How many series are not baselines. They come first.
    fn measured_count(&self) -> usize {
        self.series.iter().filter(|series| !series.is_baseline).count()
    }

    fn band_height(&self) -> i32 {
        16 * self.measured_count() as i32 + 12
    }

    fn colour(&self, index: usize) -> RGBColor {
        if self.series[index].is_baseline { MUTED } else { PALETTE[index % PALETTE.len()] }
    }

    /// Models are filled shapes, and baselines hollow ones.
    fn draw_marker(&self, page: &Area, index: usize, (x, y): (i32, i32)) -> Drawn<()> {
        let is_baseline = self.series[index].is_baseline;
        let style = ShapeStyle { filled: !is_baseline, ..self.colour(index).stroke_width(1) };
        let index_among_its_kind = if is_baseline { index.saturating_sub(self.measured_count()) } else { index };
        match index_among_its_kind % 5 {
            0 => page.draw(&Circle::new((x, y), 4, style)),
            1 => page.draw(&Rectangle::new([(x - 4, y - 4), (x + 4, y + 4)], style)),
            2 => page.draw(&TriangleMarker::new((x, y), 6, style)),
            3 => page.draw(&Polygon::new([(x - 5, y), (x, y - 5), (x + 5, y), (x, y + 5)], style)),
            _ => page.draw(&Polygon::new([(x - 5, y - 4), (x + 5, y - 4), (x, y + 5)], style)),
        }
    }

    /// Draws each point with its interval; `place` gives the pixel of a series, a category and a share.
    fn draw_points(&self, page: &Area, place: impl Fn(usize, usize, f64) -> (i32, i32)) -> Drawn<Vec<Spot>> {
        let mut spots = Vec::new();
        for (index, series) in self.series.iter().enumerate().rev() {
            for (category, point) in points(series) {
                let at = place(index, category, point.estimate.value);
                self.draw_marker(page, index, at)?;
                if !series.is_baseline {
                    let ends = [point.estimate.low, point.estimate.high].map(|share| place(index, category, share));
                    page.draw(&PathElement::new(ends, self.colour(index).stroke_width(1)))?;
                    spots.push(self.spot(at, series, category, point));
                }
            }
        }
        Ok(spots)
    }

    fn spot(&self, at: (i32, i32), series: &Series, category: usize, point: &Point) -> Spot {
        let prefix = if self.kind == FigureKind::Lines { "k = " } else { "" };
        Spot {
            at,
            label: format!("{}, {prefix}{}: {}", series.name, self.categories[category], point.text()),
            point: point.clone(),
        }
    }

    fn draw_lines(&self, page: &Area, plot: &Area) -> Drawn<Vec<Spot>> {
        let count = self.categories.len();
        let mut chart = ChartBuilder::on(plot)
            .margin_right(12)
            .margin_top(6)
            .x_label_area_size(26)
            .y_label_area_size(44)
            .build_cartesian_2d(-0.5..count as f64 - 0.5, 0.0..1.0)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .disable_x_axis()
            .y_labels(6)
            .max_light_lines(0)
            .bold_line_style(RULE)
            .axis_style(RULE)
            .label_style(tick_text())
            .y_label_formatter(&whole_percent)
            .draw()?;
        for (category, name) in self.categories.iter().enumerate().step_by(count.div_ceil(8).max(1)) {
            let (x, y) = chart.backend_coord(&(category as f64, 0.0));
            page.draw_text(&format!("k = {name}"), &text(14, MUTED, HPos::Center), (x, y + 16))?;
        }
        let place = |index: usize, category: usize, share: f64| {
            let (x, y) = chart.backend_coord(&(category as f64, share));
            (x + self.offset(index, 12), y)
        };
        for (index, series) in self.series.iter().enumerate() {
            let path: Vec<_> =
                points(series).map(|(category, point)| place(index, category, point.estimate.value)).collect();
            if series.is_baseline {
                page.draw(&DashedPathElement::new(path, 3, 4, MUTED.stroke_width(1)))?
            } else {
                page.draw(&PathElement::new(path, self.colour(index).stroke_width(2)))?
            }
        }
        self.draw_points(page, place)
    }

    /// Moves series apart, so that equal values do not hide each other.
    fn offset(&self, index: usize, spacing: i32) -> i32 {
        if self.series[index].is_baseline {
            0
        } else {
            spacing * (2 * index as i32 + 1 - self.measured_count() as i32) / 2
        }
    }

    fn draw_bars(&self, page: &Area, plot: &Area) -> Drawn<Vec<Spot>> {
        let count = self.categories.len() as f64;
        let mut chart = ChartBuilder::on(plot)
            .margin_right(22)
            .margin_left(160)
            .x_label_area_size(28)
            .build_cartesian_2d(0.0..1.0, 0.0..count)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .x_labels(6)
            .max_light_lines(0)
            .bold_line_style(RULE)
            .axis_style(RULE)
            .label_style(tick_text())
            .x_label_formatter(&whole_percent)
            .draw()?;
        let centre = |category: usize, share: f64| chart.backend_coord(&(share, count - 0.5 - category as f64));
        let place = |index: usize, category: usize, share: f64| {
            let (x, y) = centre(category, share);
            (x, y + self.offset(index, 16))
        };
        for (category, name) in self.categories.iter().enumerate() {
            let (x, y) = centre(category, 0.0);
            page.draw_text(name, &text(14, INK, HPos::Right), (x - 10, y))?;
        }
        for (index, series) in self.series.iter().enumerate().filter(|(_, series)| !series.is_baseline) {
            for (category, point) in points(series) {
                let (left, y) = place(index, category, 0.0);
                let (right, _) = place(index, category, point.estimate.value);
                page.draw(&Rectangle::new([(left, y - 6), (right, y + 6)], self.colour(index).mix(0.3).filled()))?;
            }
        }
        self.draw_points(page, place)
    }

    fn draw_grid(&self, page: &Area, top: i32) -> Drawn<Vec<Spot>> {
        let left = 90;
        let height = GRID_ROW;
        let width = (WIDTH - left - 4) / self.categories.len().max(1) as i32;
        let centre = |row: usize, column: usize| {
            (left + width * column as i32 + width / 2, top + height * row as i32 + height / 2)
        };
        for (column, name) in self.categories.iter().enumerate() {
            let (x, y) = centre(self.series.len(), column);
            page.draw_text(name, &text(14, INK, HPos::Center), (x, y - 14))?;
        }
        let mut spots = Vec::new();
        for (row, series) in self.series.iter().enumerate() {
            page.draw_text(&series.name, &text(14, INK, HPos::Right), (left - 8, centre(row, 0).1))?;
            for (column, point) in points(series) {
                let (x, y) = centre(row, column);
                let estimate = point.estimate;
                let corners = [(x - width / 2 + 1, y - height / 2 + 1), (x + width / 2 - 1, y + height / 2 - 1)];
                page.draw(&Rectangle::new(corners, PALETTE[0].mix(0.06 + 0.5 * estimate.value).filled()))?;
                page.draw_text(&percent(estimate.value), &text(17, INK, HPos::Center), (x, y - 8))?;
                let interval = format!("{:.0} to {:.0}", 100.0 * estimate.low, 100.0 * estimate.high);
                page.draw_text(&interval, &text(13, INK, HPos::Center), (x, y + 11))?;
                spots.push(self.spot((x, y), series, column, point));
            }
        }
        Ok(spots)
    }
}

fn points(series: &Series) -> impl Iterator<Item = (usize, &Point)> {
    series.points.iter().enumerate().filter_map(|(category, point)| Some((category, point.as_ref()?)))
}
