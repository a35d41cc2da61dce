//! Keeps the canvas painted. A large graph's edges are drawn over several frames, so that no frame is long.

use std::sync::Arc;
use std::time::Duration;

use graphmoot_core::api::DatasetView;
use graphmoot_core::graph::NodeId;
use leptos::prelude::*;
use web_sys::HtmlCanvasElement;

use super::canvas_2d::Canvas2d;
use super::colour::{Colour, GREY, grey};
use super::controller::Controller;
use super::gpu_wait::page_is_painted;
use super::renderer::{Frame, Renderer};
use super::webgl::WebGl;
use crate::browser::{TaskSlot, next_frame, on_window, sleep};

const EDGES_PER_FRAME: usize = 40_000;
/// While the graph is dragged, the next move usually comes within this time and makes the remaining edges needless.
const DRAG_PAUSE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Backend {
    WebGl,
    Canvas2d,
}

/// A canvas's renderer, with what was last sent to it.
struct Painter {
    canvas: HtmlCanvasElement,
    backend: Backend,
    renderer: Box<dyn Renderer>,
    graph: Option<Arc<DatasetView>>,
    colours: Option<Arc<Vec<Colour>>>,
}

fn is_same<T>(sent: &Option<Arc<T>>, value: &Arc<T>) -> bool {
    sent.as_ref().is_some_and(|sent| Arc::ptr_eq(sent, value))
}

impl Painter {
    async fn new(canvas: HtmlCanvasElement, backend: Backend) -> Option<Self> {
        let renderer = match backend {
            Backend::WebGl => WebGl::on(&canvas).await?,
            Backend::Canvas2d => Canvas2d::on(&canvas)?,
        };
        Some(Self { canvas, backend, renderer, graph: None, colours: None })
    }

    /// Sends the renderer only what has changed.
    fn send(&mut self, graph: &Arc<DatasetView>, mut colours: Arc<Vec<Colour>>) {
        if !is_same(&self.graph, graph) {
            self.renderer.set_graph(graph.clone());
            self.graph = Some(graph.clone());
            self.colours = None;
        }
        if !is_same(&self.colours, &colours) {
            self.colours = Some(colours.clone());
            // Colours may lag behind a change of the graph.
            if colours.len() != graph.layout.len() {
                Arc::make_mut(&mut colours).resize(graph.layout.len(), GREY);
            }
            self.renderer.set_colours(colours);
        }
    }

    /// `data-drawn` tells tests and benchmarks that the picture is whole, and what drew it.
    fn mark_as_drawn(&self) {
        let backend = match self.backend {
            Backend::WebGl => "webgl",
            Backend::Canvas2d => "canvas",
        };
        if !self.canvas.has_attribute("data-drawn") {
            let _ = self.canvas.set_attribute("data-drawn", backend);
        }
    }

    fn text_colour(&self) -> Option<Colour> {
        let rgb = window().get_computed_style(&self.canvas).ok()??.get_property_value("color").ok()?;
        let mut channels = rgb.split(|letter: char| !letter.is_ascii_digit()).filter_map(|number| number.parse().ok());
        Some([channels.next()?, channels.next()?, channels.next()?, 255])
    }
}

/// `size` is in CSS pixels.
fn resize(canvas: &HtmlCanvasElement, size: [f32; 2]) {
    let [width, height] = size.map(|side| (side * window().device_pixel_ratio() as f32) as u32);
    if [canvas.width(), canvas.height()] != [width, height] {
        canvas.set_width(width);
        canvas.set_height(height);
    }
}

/// Sets `backend` to the 2D context if WebGL2 cannot be had. The caller must then make a new canvas element.
pub fn keep_painted(controller: Controller, backend: RwSignal<Backend>) {
    let painter = RwSignal::new_local(None);
    let set_up = TaskSlot::default();
    Effect::new(move || {
        let Some(canvas) = controller.canvas.get() else { return };
        let wanted = backend.get_untracked();
        set_up.run(async move {
            page_is_painted().await;
            // Resizing is free only while the canvas has no context.
            resize(&canvas, controller.size());
            let made = Painter::new(canvas, wanted).await;
            if made.is_none() && wanted == Backend::WebGl {
                backend.set(Backend::Canvas2d);
            }
            painter.set(made);
        });
    });
    let focus_edges = Memo::new(move |_| edges_at(&controller.marks.read().focus, &controller.graph.get()));
    let task = TaskSlot::default();
    Effect::new(move || {
        painter.track();
        controller.camera.track();
        // These may be memos, which must be read, and the marks may be derived from the colours.
        let _ = controller.graph.get();
        let _ = controller.colours.get();
        let _ = controller.marks.get();
        task.run(async move {
            next_frame().await;
            paint(painter, controller, &focus_edges.get_untracked()).await;
        });
    });
    on_window(leptos::ev::resize, move |_| controller.camera.notify());
}

fn edges_at(nodes: &[NodeId], graph: &DatasetView) -> Vec<[NodeId; 2]> {
    if nodes.is_empty() {
        return Vec::new();
    }
    graph.dataset.edges.iter().filter(|[u, v]| nodes.contains(u) || nodes.contains(v)).copied().collect()
}

async fn paint(
    painter: RwSignal<Option<Painter>, LocalStorage>,
    controller: Controller,
    focus_edges: &[[NodeId; 2]],
) -> Option<()> {
    let graph = controller.graph.get_untracked();
    let colours = controller.colours.get_untracked();
    let marks = controller.marks.get_untracked();
    let camera = controller.camera.get_untracked();
    let size = controller.size();
    let edge_count = graph.dataset.edges.len();
    // The more edges there are to a pixel, the fainter each is.
    let edge_opacity = (6000.0 * camera.zoom / (edge_count as f32).sqrt()).clamp(4.0, 64.0);
    let frame = Frame {
        camera,
        size,
        pixel_ratio: window().device_pixel_ratio() as f32,
        node_radius: (camera.scale(size) / (graph.layout.len() as f32).sqrt() * 0.24).clamp(0.8, 5.0),
        mark_colour: painter.read_untracked().as_ref()?.text_colour().unwrap_or(GREY),
        edge_colour: grey(edge_opacity as u8),
        marks: &marks,
        focus_edges,
    };
    if let Some(painter) = painter.write_untracked().as_mut() {
        painter.send(&graph, colours);
        resize(&painter.canvas, size);
        if edge_count > EDGES_PER_FRAME {
            let _ = painter.canvas.remove_attribute("data-drawn");
        }
        painter.renderer.draw_nodes(&frame);
    }
    for start in (0..edge_count).step_by(EDGES_PER_FRAME) {
        if start == EDGES_PER_FRAME && controller.press.get_value().is_some() {
            sleep(DRAG_PAUSE).await;
        }
        if start > 0 {
            next_frame().await;
        }
        let edges = start..edge_count.min(start + EDGES_PER_FRAME);
        painter.read_untracked().as_ref()?.renderer.draw_edges(&frame, edges);
        reveal(painter).await?;
    }
    reveal(painter).await?;
    painter.read_untracked().as_ref()?.mark_as_drawn();
    Some(())
}

/// The first frame makes the driver compile its shaders. A visible canvas would block the page for that long, so the
/// style sheet hides the canvas until it has `data-ready`.
async fn reveal(painter: RwSignal<Option<Painter>, LocalStorage>) -> Option<()> {
    let canvas = painter.read_untracked().as_ref()?.canvas.clone();
    if !canvas.has_attribute("data-ready") {
        let finished = painter.read_untracked().as_ref()?.renderer.finish();
        finished.await;
        let _ = canvas.set_attribute("data-ready", "");
    }
    Some(())
}
