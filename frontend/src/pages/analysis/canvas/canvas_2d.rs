//! Draws with the canvas's own methods, where there is no WebGL2.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use futures::future::LocalBoxFuture;
use graphmoot_core::api::DatasetView;
use graphmoot_core::graph::NodeId;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::colour::{Colour, css};
use super::renderer::{Frame, Renderer, Rings};

pub struct Canvas2d {
    context: CanvasRenderingContext2d,
    graph: Option<Arc<DatasetView>>,
    nodes_by_colour: BTreeMap<Colour, Vec<NodeId>>,
}

impl Canvas2d {
    pub fn on(canvas: &HtmlCanvasElement) -> Option<Box<dyn Renderer>> {
        Some(Box::new(Self {
            context: canvas.get_context("2d").ok()??.unchecked_into(),
            graph: None,
            nodes_by_colour: BTreeMap::new(),
        }))
    }

    fn pixel_of(&self, frame: &Frame, node: NodeId) -> Option<[f64; 2]> {
        let point = *self.graph.as_ref()?.layout.get(node.index())?;
        Some(frame.camera.to_screen(point, frame.size).map(f64::from))
    }

    fn trace_circles(&self, frame: &Frame, nodes: &[NodeId], radius: f64) {
        self.context.begin_path();
        for [x, y] in nodes.iter().filter_map(|&node| self.pixel_of(frame, node)) {
            if radius < 1.5 {
                // At that size a square looks the same, and is many times faster.
                self.context.rect(x - radius, y - radius, 2.0 * radius, 2.0 * radius);
            } else {
                self.context.move_to(x + radius, y);
                let _ = self.context.arc(x, y, radius, 0.0, std::f64::consts::TAU);
            }
        }
    }

    fn stroke(&self, colour: Colour, width: f32) {
        self.context.set_stroke_style_str(&css(colour));
        self.context.set_line_width(width.into());
        self.context.stroke();
    }

    fn draw_lines(&self, frame: &Frame, edges: &[[NodeId; 2]], colour: Colour) {
        self.context.begin_path();
        for (from, to) in edges.iter().filter_map(|&[u, v]| self.pixel_of(frame, u).zip(self.pixel_of(frame, v))) {
            self.context.move_to(from[0], from[1]);
            self.context.line_to(to[0], to[1]);
        }
        self.stroke(colour, 1.0 / frame.pixel_ratio);
    }
}

impl Renderer for Canvas2d {
    fn set_graph(&mut self, graph: Arc<DatasetView>) {
        self.graph = Some(graph);
    }

    fn set_colours(&mut self, colours: Arc<Vec<Colour>>) {
        self.nodes_by_colour.clear();
        for (node, &colour) in (0..).zip(colours.iter()) {
            self.nodes_by_colour.entry(colour).or_default().push(NodeId(node));
        }
    }

    fn draw_nodes(&self, frame: &Frame) {
        let _ = self.context.set_transform(frame.pixel_ratio.into(), 0.0, 0.0, frame.pixel_ratio.into(), 0.0, 0.0);
        let _ = self.context.set_global_composite_operation("destination-over");
        self.context.clear_rect(0.0, 0.0, frame.size[0].into(), frame.size[1].into());
        for Rings { nodes, radius, width } in frame.rings() {
            self.trace_circles(frame, nodes, (radius - width / 2.0).into());
            self.stroke(frame.mark_colour, width);
        }
        self.draw_lines(frame, frame.focus_edges, frame.mark_colour);
        for (&colour, nodes) in &self.nodes_by_colour {
            self.trace_circles(frame, nodes, frame.node_radius.into());
            self.context.set_fill_style_str(&css(colour));
            self.context.fill();
        }
    }

    fn draw_edges(&self, frame: &Frame, edges: Range<usize>) {
        let edges = self.graph.as_ref().and_then(|graph| graph.dataset.edges.get(edges));
        self.draw_lines(frame, edges.unwrap_or_default(), frame.edge_colour);
    }

    fn finish(&self) -> LocalBoxFuture<'static, ()> {
        Box::pin(async {})
    }
}
