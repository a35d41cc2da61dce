//! Makes a double click count once wherever its first click sends a request or asks for confirmation.
//!
//! The whole page is guarded, and not each button, because by the second click another button may be under the pointer:
//! Pause where Resume was, or the next row's Delete. Buttons that only change the page can be clicked as fast as one likes.

use std::cell::Cell;
use std::time::Duration;

use leptos::prelude::{set_timeout, window};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::MouseEvent;

thread_local! {
    /// True while a click's handlers run, and the tasks that they have just started.
    static IS_HANDLING_CLICK: Cell<bool> = const { Cell::new(false) };
    static IGNORES_REPEATS: Cell<bool> = const { Cell::new(false) };
}

/// Each entry calls this once.
pub fn guard_against_double_clicks() {
    let listener = Closure::<dyn Fn(MouseEvent)>::new(before_each_click).into_js_value();
    let is_capturing = true;
    let _ = window().add_event_listener_with_callback_and_bool("click", listener.unchecked_ref(), is_capturing);
}

fn before_each_click(event: MouseEvent) {
    // The browser counts quick clicks on one spot, by the user's own setting for a double click.
    let is_repeat = event.detail() > 1;
    if is_repeat && IGNORES_REPEATS.get() {
        event.prevent_default();
        event.stop_immediate_propagation();
        return;
    }
    IGNORES_REPEATS.set(false);
    IS_HANDLING_CLICK.set(true);
    set_timeout(|| IS_HANDLING_CLICK.set(false), Duration::ZERO);
}

/// Does nothing unless a click has led straight to the call.
pub fn ignore_rest_of_double_click() {
    if IS_HANDLING_CLICK.get() {
        IGNORES_REPEATS.set(true);
    }
}
