//! Reads and writes the address's hash. Writing it here builds no page anew.

use std::cell::Cell;
use std::time::Duration;

use leptos::prelude::{set_timeout, window};
use wasm_bindgen::JsValue;

/// Browsers limit how often the address may change.
const REPLACE_DELAY: Duration = Duration::from_millis(120);

pub fn hash() -> String {
    window().location().hash().unwrap_or_default()
}

/// Makes a new history entry.
pub fn push(href: &str) {
    if let Ok(history) = window().history() {
        let _ = history.push_state_with_url(&JsValue::NULL, "", Some(href));
    }
}

/// Rewrites the current history entry, which keeps the id of its scroll position.
pub fn replace(href: &str) {
    if let Ok(history) = window().history() {
        let _ = history.replace_state_with_url(&history.state().unwrap_or(JsValue::NULL), "", Some(href));
    }
}

/// Of several calls in quick succession only the last counts, and only its `href` is run.
pub fn replace_soon(href: impl FnOnce() -> String + 'static) {
    thread_local!(static LATEST_CALL: Cell<u32> = const { Cell::new(0) });
    let call = LATEST_CALL.get().wrapping_add(1);
    LATEST_CALL.set(call);
    let hash_before = hash();
    let replace_if_latest = move || {
        if LATEST_CALL.get() != call {
            return;
        }
        let href = href();
        if hash() == hash_before {
            replace(&href);
        }
    };
    set_timeout(replace_if_latest, REPLACE_DELAY);
}
