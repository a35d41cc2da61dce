//! A whole graph on a canvas that pans and zooms: in WebGL2, or without it in two dimensions.

mod camera;
mod flat;
mod webgl;

use std::ops::Range;
use std::sync::Arc;

use graphmoot_core::api::DatasetView;
use graphmoot_core::graph::NodeId;
use leptos::prelude::*;
use web_sys::{HtmlCanvasElement, MouseEvent};

use crate::browser::{TaskSlot, next_frame, sleep};
use camera::Camera;

/// More edges than this are drawn over several frames, so that no frame is long.
const EDGES_A_FRAME: usize = 40_000;
const PICKING_RADIUS: f32 = 12.0;

/// Red, green, blue and opacity.
pub type Colour = [u8; 4];

/// What is drawn in ink, over the graph.
#[derive(Clone, Default, PartialEq)]
pub struct Marks {
    pub rings: Vec<NodeId>,
    /// These get a larger ring, and their edges.
    pub focus: Vec<NodeId>,
}

struct Frame<'a> {
    camera: Camera,
    /// In CSS pixels.
    size: [f32; 2],
    density: f32,
    node_radius: f32,
    ink: Colour,
    edge_colour: Colour,
    marks: &'a Marks,
    focus_edges: &'a [[NodeId; 2]],
}

impl Frame<'_> {
    /// Each kind of ring: its nodes, its outer radius and its width.
    fn rings(&self) -> [(&[NodeId], f32, f32); 2] {
        [(&self.marks.focus, self.node_radius + 9.0, 3.0), (&self.marks.rings, self.node_radius + 3.5, 1.3)]
    }
}

/// Everything is drawn behind what is there already, so edges can be added later.
trait Surface {
    fn set_graph(&mut self, graph: Arc<DatasetView>);
    fn set_colours(&mut self, colours: Arc<Vec<Colour>>);
    /// Starts anew, with the marks and the nodes.
    fn draw_nodes(&self, frame: &Frame);
    fn draw_edges(&self, frame: &Frame, edges: Range<usize>);
}

fn size_of(canvas: &HtmlCanvasElement) -> [f32; 2] {
    [canvas.client_width(), canvas.client_height()].map(|side| side.max(1) as f32)
}

fn pixel_of(event: &MouseEvent) -> [f32; 2] {
    [event.offset_x(), event.offset_y()].map(|offset| offset as f32)
}

fn ink_of(canvas: &HtmlCanvasElement) -> Option<Colour> {
    let text = window().get_computed_style(canvas).ok()??.get_property_value("color").ok()?;
    let mut channels = text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|number| number.parse().ok());
    Some([channels.next()?, channels.next()?, channels.next()?, 255])
}

#[component]
pub fn GraphCanvas(
    graph: Signal<Arc<DatasetView>>,
    /// One for each node.
    colours: Signal<Arc<Vec<Colour>>>,
    marks: Signal<Marks>,
    hovered: RwSignal<Option<NodeId>>,
    on_pick: Callback<NodeId>,
) -> impl IntoView {
    let canvas = NodeRef::<leptos::html::Canvas>::new();
    let camera = RwSignal::new(Camera::WHOLE_GRAPH);
    let surface = RwSignal::new_local(None::<Box<dyn Surface>>);
    let is_flat = RwSignal::new(false);
    let painting = TaskSlot::default();
    let drag = StoredValue::new(None::<([f32; 2], Camera)>);
    let focus_edges = Memo::new(move |_| {
        let focus = marks.read().focus.clone();
        let edges = &graph.read().dataset.edges;
        if focus.is_empty() {
            Vec::new()
        } else {
            edges.iter().filter(|[u, v]| focus.contains(u) || focus.contains(v)).copied().collect()
        }
    });
    let paint = async move |canvas: HtmlCanvasElement| {
        let size = size_of(&canvas);
        let density = window().device_pixel_ratio() as f32;
        let camera = camera.get_untracked();
        let graph = graph.get_untracked();
        let [width, height] = size.map(|side| (side * density) as u32);
        if [canvas.width(), canvas.height()] != [width, height] {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        let marks = marks.get_untracked();
        let focus_edges = focus_edges.get_untracked();
        let edges = graph.dataset.edges.len();
        let frame = Frame {
            node_radius: (camera.scale(size) / (graph.layout.len() as f32).sqrt() * 0.24).clamp(0.8, 5.0),
            // The more edges there are to a pixel, the fainter each is.
            edge_colour: [0x8a, 0x93, 0xa3, (6000.0 * camera.zoom / (edges as f32).sqrt()).clamp(4.0, 64.0) as u8],
            ink: ink_of(&canvas).unwrap_or([128, 128, 128, 255]),
            marks: &marks,
            focus_edges: &focus_edges,
            camera,
            size,
            density,
        };
        if edges > EDGES_A_FRAME {
            let _ = canvas.remove_attribute("data-drawn");
        }
        surface.read_untracked().as_ref()?.draw_nodes(&frame);
        for start in (0..edges).step_by(EDGES_A_FRAME) {
            // While the graph is dragged, the next move makes the rest needless.
            if start == EDGES_A_FRAME && drag.get_value().is_some() {
                sleep(std::time::Duration::from_millis(200)).await;
            }
            if start > 0 {
                next_frame().await;
            }
            surface.read_untracked().as_ref()?.draw_edges(&frame, start..edges.min(start + EDGES_A_FRAME));
        }
        let kind = if is_flat.get_untracked() { "canvas" } else { "webgl" };
        (!canvas.has_attribute("data-drawn")).then(|| canvas.set_attribute("data-drawn", kind).ok())?
    };
    Effect::new(move || {
        let Some(canvas) = canvas.get() else { return };
        let made = if is_flat.get_untracked() { flat::Flat::on(&canvas) } else { webgl::WebGl::on(&canvas) };
        // A canvas keeps the kind of context that it was first asked for, so the fallback gets a new one.
        if made.is_none() && !is_flat.get_untracked() {
            is_flat.set(true);
        }
        surface.set(made);
    });
    let has_graph = Memo::new(move |before: Option<&u32>| {
        surface.track();
        surface.write_untracked().iter_mut().for_each(|surface| surface.set_graph(graph.get()));
        before.map_or(0, |turn| turn + 1)
    });
    let has_colours = Memo::new(move |before: Option<&u32>| {
        let _ = has_graph.get();
        // Colours may lag behind a change of the graph.
        let mut colours = colours.get();
        let count = graph.read_untracked().layout.len();
        if colours.len() != count {
            Arc::make_mut(&mut colours).resize(count, [0x8a, 0x93, 0xa3, 255]);
        }
        surface.write_untracked().iter_mut().for_each(|surface| surface.set_colours(colours.clone()));
        before.map_or(0, |turn| turn + 1)
    });
    Effect::new(move || {
        let _ = (has_colours.get(), camera.get(), marks.read());
        if let Some(canvas) = canvas.get_untracked() {
            painting.run(async move {
                next_frame().await;
                paint(canvas).await;
            });
        }
    });
    let on_resize = window_event_listener(leptos::ev::resize, move |_| camera.notify());
    on_cleanup(move || on_resize.remove());

    let size = move || canvas.get_untracked().map_or([1.0; 2], |canvas| size_of(&canvas));
    let nearest = move |pixel: [f32; 2], among: &mut dyn Iterator<Item = NodeId>| {
        let graph = graph.get();
        let camera = camera.get();
        let size = size();
        let gap = |node: NodeId| {
            let [x, y] = camera.to_screen(*graph.layout.get(node.index())?, size);
            Some(((x - pixel[0]).powi(2) + (y - pixel[1]).powi(2), node))
                .filter(|(gap, _)| *gap < PICKING_RADIUS.powi(2))
        };
        among.filter_map(gap).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, node)| node)
    };
    // In a crowd, a ringed node is the one that was meant.
    let node_at = move |pixel: [f32; 2]| {
        let colours = colours.get();
        let mut lit = (0..colours.len() as u32).map(NodeId).filter(|node| colours[node.index()][3] == 255);
        nearest(pixel, &mut marks.get().rings.into_iter())
            .filter(|_| camera.get().zoom < 3.0)
            .or_else(|| nearest(pixel, &mut lit))
    };
    let on_move = move |event: web_sys::PointerEvent| match drag.get_value().filter(|_| event.buttons() != 0) {
        Some((from, start)) => camera.set(start.panned([0, 1].map(|axis| pixel_of(&event)[axis] - from[axis]), size())),
        None => hovered.set(node_at(pixel_of(&event))),
    };
    let on_click = move |event: MouseEvent| {
        let [x, y] = pixel_of(&event);
        let was_dragged = drag.get_value().is_some_and(|(from, _)| (from[0] - x).hypot(from[1] - y) > 4.0);
        drag.set_value(None);
        (!was_dragged).then(|| node_at([x, y])).flatten().into_iter().for_each(|node| on_pick.run(node));
    };
    let on_wheel = move |event: web_sys::WheelEvent| {
        // A plain wheel scrolls the page; a pinch on a touchpad arrives as the wheel with Ctrl.
        if event.ctrl_key() {
            event.prevent_default();
            camera.set(camera.get().zoomed(
                (-event.delta_y().clamp(-50.0, 50.0) as f32 / 100.0).exp(),
                pixel_of(&event),
                size(),
            ));
        }
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        let arrows = [
            ("ArrowLeft", [60.0, 0.0]),
            ("ArrowRight", [-60.0, 0.0]),
            ("ArrowUp", [0.0, 60.0]),
            ("ArrowDown", [0.0, -60.0]),
        ];
        if let Some((_, shift)) = arrows.into_iter().find(|(key, _)| *key == event.key()) {
            event.prevent_default();
            camera.set(camera.get().panned(shift, size()));
        }
    };
    let zoom = move |factor| camera.set(camera.get().zoomed(factor, size().map(|side| side / 2.0), size()));
    let focus = move |_| {
        if let Some(&centre) =
            marks.read().focus.last().and_then(|node| graph.get().layout.get(node.index()).copied()).as_ref()
        {
            camera.set(Camera { centre, zoom: ((graph.read().layout.len() as f32).sqrt() / 8.0).max(1.0) });
        }
    };
    let element = move || {
        view! {
            <canvas
                node_ref=canvas
                role="img"
                tabindex="0"
                aria-label="The graph. The arrow keys pan it, and the lists on this page hold what it shows."
                on:pointerdown=move |event| drag.set_value(Some((pixel_of(&event), camera.get())))
                on:pointermove=on_move
                on:pointerleave=move |_| hovered.set(None)
                on:click=on_click
                on:wheel=on_wheel
                on:keydown=on_key
                on:webglcontextlost=move |_: web_sys::Event| is_flat.set(true)
            />
        }
    };
    view! {
        <div class="map">
            <For each=move || [is_flat.get()] key=|is_flat| *is_flat children=move |_| element() />
            <div class="row">
                <button aria-label="Zoom in" on:click=move |_| zoom(1.6)>
                    "+"
                </button>
                <button aria-label="Zoom out" on:click=move |_| zoom(1.0 / 1.6)>
                    "−"
                </button>
                <button disabled=move || marks.read().focus.is_empty() on:click=focus>
                    "To the case"
                </button>
                <button on:click=move |_| camera.set(Camera::WHOLE_GRAPH)>"All"</button>
            </div>
        </div>
    }
}
