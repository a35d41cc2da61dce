//! Recognises a double tap. A touch on a node is kept from scrolling the page, so the browser reports no double click.

use web_sys::PointerEvent;

const MAX_PAUSE_MS: f64 = 450.0;
const MAX_PIXELS_APART: i32 = 24;

#[derive(Clone, Copy)]
struct Tap {
    time_ms: f64,
    point: [i32; 2],
}

#[derive(Default)]
pub struct Taps {
    first: Option<Tap>,
    was_touch: bool,
}

impl Taps {
    /// Takes each lifting of a pointer, and says whether it ends a double tap.
    pub fn is_second(&mut self, event: &PointerEvent, was_drag: bool) -> bool {
        self.was_touch = event.pointer_type() != "mouse";
        let first = self.first.take();
        // The second finger of a pinch is not the primary pointer.
        if !self.was_touch || was_drag || !event.is_primary() {
            return false;
        }
        let tap = Tap { time_ms: event.time_stamp(), point: [event.client_x(), event.client_y()] };
        let is_second = first.is_some_and(|first| {
            let is_near = |axis: usize| (tap.point[axis] - first.point[axis]).abs() <= MAX_PIXELS_APART;
            tap.time_ms - first.time_ms <= MAX_PAUSE_MS && is_near(0) && is_near(1)
        });
        self.first = (!is_second).then_some(tap);
        is_second
    }

    /// Whether the last pointer was a finger or a pen.
    pub fn was_touch(&self) -> bool {
        self.was_touch
    }
}
