//! Pans and zooms the camera, and finds the node under the pointer.

use std::sync::Arc;

use graphmoot_core::api::DatasetView;
use graphmoot_core::graph::NodeId;
use leptos::html::Canvas;
use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::camera::Camera;
use super::colour::{Colour, is_opaque};
use super::renderer::Marks;

// In CSS pixels.
const PICKING_RADIUS: f32 = 12.0;
const DRAG_THRESHOLD: f32 = 4.0;
const ARROW_STEP: f32 = 60.0;
/// Below this zoom nodes are crowded, and a ringed one near the pointer is the one that was meant.
const CROWDED_ZOOM: f32 = 3.0;

/// Where a press began, and the camera at that time.
#[derive(Clone, Copy)]
pub struct Press {
    pixel: [f32; 2],
    camera: Camera,
}

#[derive(Clone, Copy)]
pub struct Controller {
    pub canvas: NodeRef<Canvas>,
    pub graph: Signal<Arc<DatasetView>>,
    pub colours: Signal<Arc<Vec<Colour>>>,
    pub marks: Signal<Marks>,
    pub camera: RwSignal<Camera>,
    pub press: StoredValue<Option<Press>>,
    pub hovered: RwSignal<Option<NodeId>>,
    pub on_pick: Callback<NodeId>,
}

fn pixel_of(event: &MouseEvent) -> [f32; 2] {
    [event.offset_x() as f32, event.offset_y() as f32]
}

fn offset(from: [f32; 2], to: [f32; 2]) -> [f32; 2] {
    [to[0] - from[0], to[1] - from[1]]
}

fn squared_distance(from: [f32; 2], to: [f32; 2]) -> f32 {
    let [x, y] = offset(from, to);
    x * x + y * y
}

impl Controller {
    /// In CSS pixels.
    pub fn size(self) -> [f32; 2] {
        let Some(canvas) = self.canvas.get_untracked() else { return [1.0; 2] };
        [canvas.client_width().max(1) as f32, canvas.client_height().max(1) as f32]
    }

    fn nearest(self, pixel: [f32; 2], nodes: impl Iterator<Item = NodeId>) -> Option<NodeId> {
        let graph = self.graph.get();
        let camera = self.camera.get();
        let size = self.size();
        let with_distance = |node: NodeId| {
            let distance = squared_distance(camera.to_screen(*graph.layout.get(node.index())?, size), pixel);
            (distance < PICKING_RADIUS.powi(2)).then_some((distance, node))
        };
        nodes.filter_map(with_distance).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, node)| node)
    }

    /// A faded node cannot be picked.
    fn node_at(self, pixel: [f32; 2]) -> Option<NodeId> {
        if self.camera.get().zoom < CROWDED_ZOOM
            && let Some(ringed) = self.nearest(pixel, self.marks.get().rings.into_iter())
        {
            return Some(ringed);
        }
        let colours = self.colours.get();
        let in_colour = (0..colours.len() as u32).map(NodeId).filter(|node| is_opaque(colours[node.index()]));
        self.nearest(pixel, in_colour)
    }

    pub fn on_pointer_down(self, event: PointerEvent) {
        self.press.set_value(Some(Press { pixel: pixel_of(&event), camera: self.camera.get() }));
    }

    pub fn on_pointer_move(self, event: PointerEvent) {
        let pixel = pixel_of(&event);
        match self.press.get_value() {
            Some(press) if event.buttons() != 0 => {
                self.camera.set(press.camera.panned(offset(press.pixel, pixel), self.size()));
            }
            _ => self.hovered.set(self.node_at(pixel)),
        }
    }

    /// The browser has taken a finger's move for scrolling the page, so the graph goes back to where it was.
    pub fn on_pointer_cancel(self) {
        let press = self.press.write_value().take();
        if let Some(press) = press {
            self.camera.set(press.camera);
        }
    }

    pub fn on_click(self, event: MouseEvent) {
        let pixel = pixel_of(&event);
        let press = self.press.write_value().take();
        let was_drag = press.is_some_and(|press| squared_distance(press.pixel, pixel) > DRAG_THRESHOLD.powi(2));
        if !was_drag && let Some(node) = self.node_at(pixel) {
            self.on_pick.run(node);
        }
    }

    pub fn on_wheel(self, event: WheelEvent) {
        // A plain wheel scrolls the page; a pinch on a touchpad arrives as the wheel with Ctrl.
        if event.ctrl_key() {
            event.prevent_default();
            let factor = (-event.delta_y().clamp(-50.0, 50.0) as f32 / 100.0).exp();
            self.camera.set(self.camera.get().zoomed(factor, pixel_of(&event), self.size()));
        }
    }

    pub fn on_key(self, event: KeyboardEvent) {
        let shift = match event.key().as_str() {
            "ArrowLeft" => [ARROW_STEP, 0.0],
            "ArrowRight" => [-ARROW_STEP, 0.0],
            "ArrowUp" => [0.0, ARROW_STEP],
            "ArrowDown" => [0.0, -ARROW_STEP],
            _ => return,
        };
        event.prevent_default();
        self.camera.set(self.camera.get().panned(shift, self.size()));
    }

    pub fn zoom(self, factor: f32) {
        let size = self.size();
        let middle = size.map(|side| side / 2.0);
        self.camera.set(self.camera.get().zoomed(factor, middle, size));
    }

    pub fn zoom_to_focus(self) {
        let graph = self.graph.get();
        let Some(node) = self.marks.get().focus.pop() else { return };
        let Some(&centre) = graph.layout.get(node.index()) else { return };
        // This leaves about 64 nodes in view.
        let zoom = ((graph.layout.len() as f32).sqrt() / 8.0).max(1.0);
        self.camera.set(Camera { centre, zoom });
    }
}
