//! Zoom and pan. The drawing is transformed as a whole, so the pointer still finds things in it by its bounding box.

use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use crate::browser::{current_target, is_presenting};

const MAX_SCALE: f64 = 8.0;
/// What one press of a button or a key does to the scale.
const ZOOM_STEP: f64 = 1.5;
/// How far Ctrl with an arrow pans, as a share of the window's side.
const PAN_STEP: f64 = 0.15;
const ZOOM_PER_WHEEL_PIXEL: f64 = 0.003;
const CENTRE: Point = [0.5; 2];

pub const ZOOM_KEYS: &str = "Plus and minus zoom, Ctrl with an arrow pans, and 0 shows the whole graph.";

/// In shares of the window's side.
type Point = [f64; 2];

#[derive(Clone, Copy, PartialEq)]
struct Viewport {
    scale: f64,
    /// Where the drawing's top left corner is.
    corner: Point,
}

impl Viewport {
    const WHOLE: Self = Self { scale: 1.0, corner: [0.0; 2] };

    /// Zooms by `factor`, and brings what was at `from` to `to`. The drawing always fills the window.
    fn moved(self, factor: f64, from: Point, to: Point) -> Self {
        let scale = (self.scale * factor).clamp(1.0, MAX_SCALE);
        let corner = [0, 1].map(|axis| to[axis] - (from[axis] - self.corner[axis]) * scale / self.scale);
        Self { scale, corner: corner.map(|offset| offset.clamp(1.0 - scale, 0.0)) }
    }
}

#[derive(Clone, Copy)]
struct Zoom {
    viewport: RwSignal<Viewport>,
    /// The fingers, or the mouse, that are down beside the nodes, each by its id.
    pointers: StoredValue<Vec<(i32, Point)>>,
}

fn point_of(event: &MouseEvent) -> Point {
    let Some(window) = current_target(event) else { return CENTRE };
    let bounds = window.get_bounding_client_rect();
    let x = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
    let y = (f64::from(event.client_y()) - bounds.top()) / bounds.height();
    [x, y]
}

/// The middle of the pointers, and the distance between two.
fn grip(pointers: &[(i32, Point)]) -> Option<(Point, f64)> {
    match *pointers {
        [] => None,
        [(_, only)] => Some((only, 1.0)),
        [(_, a), (_, b), ..] => {
            let middle = [0, 1].map(|axis| (a[axis] + b[axis]) / 2.0);
            Some((middle, (a[0] - b[0]).hypot(a[1] - b[1]).max(0.01)))
        }
    }
}

impl Zoom {
    fn shift(self, factor: f64, from: Point, to: Point) {
        self.viewport.update(|viewport| *viewport = viewport.moved(factor, from, to));
    }

    fn is_zoomed(self) -> bool {
        self.viewport.get() != Viewport::WHOLE
    }

    fn on_wheel(self, event: &WheelEvent) {
        // Elsewhere the plain wheel has to scroll the page. A pinch on a touchpad comes as Ctrl with the wheel.
        if event.ctrl_key() || event.meta_key() || is_presenting() {
            event.prevent_default();
            let point = point_of(event);
            self.shift((-event.delta_y() * ZOOM_PER_WHEEL_PIXEL).exp(), point, point);
        }
    }

    fn on_pointer_move(self, event: &PointerEvent) {
        if event.buttons() == 0 {
            return self.release(event);
        }
        let mut pointers = self.pointers.write_value();
        let grip_before = grip(&pointers);
        let Some((_, point)) = pointers.iter_mut().find(|(id, _)| *id == event.pointer_id()) else { return };
        *point = point_of(event);
        if let Some(((from, old_span), (to, new_span))) = grip_before.zip(grip(&pointers)) {
            self.shift(new_span / old_span, from, to);
        }
    }

    fn release(self, event: &PointerEvent) {
        self.pointers.write_value().retain(|(id, _)| *id != event.pointer_id());
    }

    fn on_key(self, event: &KeyboardEvent) {
        let pan = |right: f64, down: f64| self.shift(1.0, [right * PAN_STEP, down * PAN_STEP], [0.0; 2]);
        match (event.ctrl_key() || event.meta_key(), event.key().as_str()) {
            (false, "+" | "=") => self.shift(ZOOM_STEP, CENTRE, CENTRE),
            (false, "-") => self.shift(1.0 / ZOOM_STEP, CENTRE, CENTRE),
            (false, "0") => self.viewport.set(Viewport::WHOLE),
            (true, "ArrowLeft") => pan(-1.0, 0.0),
            (true, "ArrowRight") => pan(1.0, 0.0),
            (true, "ArrowUp") => pan(0.0, -1.0),
            (true, "ArrowDown") => pan(0.0, 1.0),
            _ => return,
        }
        event.prevent_default();
    }
}

/// A square window onto the drawing. A press on a node is left to the drawing, which drags the node.
pub fn zoomable(drawing: AnyView, is_node_pressed: impl Fn() -> bool + 'static) -> AnyView {
    let zoom = Zoom { viewport: RwSignal::new(Viewport::WHOLE), pointers: StoredValue::default() };
    let press = move |event: PointerEvent| {
        if !is_node_pressed() {
            zoom.release(&event);
            zoom.pointers.write_value().push((event.pointer_id(), point_of(&event)));
        }
    };
    let transform = move || {
        let Viewport { scale, corner } = zoom.viewport.get();
        let [x, y] = corner.map(|share| share * 100.0);
        if zoom.is_zoomed() { format!("translate({x:.2}%, {y:.2}%) scale({scale:.3})") } else { "none".to_owned() }
    };
    let button = |text: &'static str, label: &'static str, factor: f64| {
        view! {
            <button type="button" aria-label=label title=label on:click=move |_| zoom.shift(factor, CENTRE, CENTRE)>
                {text}
            </button>
        }
    };
    let buttons = [
        button("Fit", "Fit the whole graph", 1.0 / MAX_SCALE),
        button("−", "Zoom out", 1.0 / ZOOM_STEP),
        button("+", "Zoom in", ZOOM_STEP),
    ];
    view! {
        <div class="zoomable" class:zoomed=move || zoom.is_zoomed() on:keydown=move |event| zoom.on_key(&event)>
            <div
                class="zoom-window"
                on:wheel=move |event| zoom.on_wheel(&event)
                on:pointerdown=press
                on:pointermove=move |event| zoom.on_pointer_move(&event)
                on:pointerup=move |event| zoom.release(&event)
                on:pointercancel=move |event| zoom.release(&event)
            >
                <div style:transform=transform>{drawing}</div>
            </div>
            <div class="zoom-buttons">{buttons}</div>
        </div>
    }
    .into_any()
}
