//! What the two ways of drawing have in common.

use std::ops::Range;
use std::sync::Arc;

use futures::future::LocalBoxFuture;
use graphmoot_core::api::DatasetView;
use graphmoot_core::graph::NodeId;

use super::camera::Camera;
use super::colour::Colour;

/// What is drawn over the graph, in the colour of the page's text.
#[derive(Clone, Default, PartialEq)]
pub struct Marks {
    pub rings: Vec<NodeId>,
    /// These get a larger ring, and their edges.
    pub focus: Vec<NodeId>,
}

/// Sizes are in CSS pixels.
pub struct Frame<'a> {
    pub camera: Camera,
    pub size: [f32; 2],
    /// Device pixels to a CSS pixel.
    pub pixel_ratio: f32,
    pub node_radius: f32,
    pub mark_colour: Colour,
    pub edge_colour: Colour,
    pub marks: &'a Marks,
    pub focus_edges: &'a [[NodeId; 2]],
}

pub struct Rings<'a> {
    pub nodes: &'a [NodeId],
    /// The outer one.
    pub radius: f32,
    pub width: f32,
}

impl Frame<'_> {
    pub fn rings(&self) -> [Rings<'_>; 2] {
        [
            Rings { nodes: &self.marks.focus, radius: self.node_radius + 9.0, width: 3.0 },
            Rings { nodes: &self.marks.rings, radius: self.node_radius + 3.5, width: 1.3 },
        ]
    }
}

/// Everything is drawn behind what is there already, so edges can be added later.
pub trait Renderer {
    fn set_graph(&mut self, graph: Arc<DatasetView>);
    fn set_colours(&mut self, colours: Arc<Vec<Colour>>);
    /// Clears the canvas, and draws the marks and the nodes.
    fn draw_nodes(&self, frame: &Frame);
    fn draw_edges(&self, frame: &Frame, edges: Range<usize>);
    /// Waits until what was drawn can be shown without blocking the page.
    fn finish(&self) -> LocalBoxFuture<'static, ()>;
}
