//! A whole graph as a picture, with its nodes in colour and a legend.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::labels::{Legend, Title};
use super::style::{Area, Drawn, MUTED, draw_svg, text};
use crate::graph::NodeId;
use crate::wording::thousands;

const SIDE: i32 = 900;
const MARGIN: i32 = 16;
/// A larger graph is thinned to this many nodes and this many edges, or few programs could open its SVG.
const MAX_DRAWN: usize = 40_000;

/// Red, green, blue and opacity.
type Colour = [u8; 4];

pub struct GraphPicture<'a> {
    pub title: String,
    /// Each node's place in the unit square.
    pub layout: &'a [[f32; 2]],
    pub edges: &'a [[NodeId; 2]],
    /// One for each node.
    pub colours: &'a [Colour],
    pub legend: Vec<(String, Colour)>,
}

/// The step from one drawn node or edge to the next.
fn stride(count: usize) -> usize {
    count.div_ceil(MAX_DRAWN).max(1)
}

fn filled([red, green, blue, opacity]: Colour) -> ShapeStyle {
    RGBColor(red, green, blue).mix(f64::from(opacity) / 255.0).filled()
}

impl GraphPicture<'_> {
    pub fn svg(&self) -> String {
        let title = Title::new(&self.title, SIDE);
        let legend = Legend::new(self.legend.iter().map(|(name, _)| name.as_str()), SIDE);
        let (svg, ()) = draw_svg((SIDE, title.height() + SIDE + legend.height()), |page| {
            title.draw(page)?;
            page.draw_text(&self.caption(), &text(14, MUTED, HPos::Left), (6, title.height()))?;
            self.draw_graph(page, title.height())?;
            legend.draw(page, |index, at| page.draw(&Circle::new(at, 5, filled(self.legend[index].1))))
        });
        svg
    }

    fn caption(&self) -> String {
        let drawn = |count: usize| match stride(count) {
            1 => thousands(count as u64),
            stride => format!("{} of {}", thousands(count.div_ceil(stride) as u64), thousands(count as u64)),
        };
        format!("Nodes: {}. Edges: {}.", drawn(self.layout.len()), drawn(self.edges.len()))
    }

    fn draw_graph(&self, page: &Area, top: i32) -> Drawn<()> {
        let pixel_of = |place: &[f32; 2]| {
            let [x, y] = place.map(|share| MARGIN + (share.clamp(0.0, 1.0) * (SIDE - 2 * MARGIN) as f32) as i32);
            (x, top + y)
        };
        // The more edges there are to a pixel, the fainter each is.
        let edge_opacity = (15.0 / (self.edges.len() as f64).sqrt()).clamp(0.06, 0.5);
        for [u, v] in self.edges.iter().step_by(stride(self.edges.len())) {
            let Some((from, to)) = self.layout.get(u.index()).zip(self.layout.get(v.index())) else { continue };
            page.draw(&PathElement::new([pixel_of(from), pixel_of(to)], MUTED.mix(edge_opacity)))?;
        }
        let radius = (200.0 / (self.layout.len() as f32).sqrt()).clamp(1.0, 7.0) as i32;
        for (place, &colour) in self.layout.iter().zip(self.colours).step_by(stride(self.layout.len())) {
            page.draw(&Circle::new(pixel_of(place), radius, filled(colour)))?;
        }
        Ok(())
    }
}
