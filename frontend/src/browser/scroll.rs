//! Remembers how far each history entry was scrolled. The browser's own restoring comes too early, before a page has
//! fetched and built its content.

use std::time::Duration;

use leptos::prelude::window;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use web_sys::Storage;

use super::bindings::random_id;
use super::tasks::{next_frame, sleep};

const RETRY_DELAY: Duration = Duration::from_millis(50);
/// A page gets about ten seconds to grow as long as it was.
const MAX_TRIES: usize = 200;

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}

fn position() -> f64 {
    window().scroll_y().unwrap_or_default()
}

/// The key of the current history entry's position. An entry gets one when it is first scrolled.
fn entry_key() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

fn new_entry_key() -> Option<String> {
    let key = format!("graphmoot.scroll.{}", random_id());
    window().history().ok()?.replace_state(&JsValue::from_str(&key), "").ok()?;
    Some(key)
}

fn remembered_position() -> Option<f64> {
    let text = storage()?.get_item(&entry_key()?).ok()??;
    text.parse::<u32>().ok().map(f64::from)
}

pub fn turn_off_browsers_restoring() {
    if let Ok(history) = window().history() {
        let _ = js_sys::Reflect::set(&history, &"scrollRestoration".into(), &"manual".into());
    }
}

pub fn remember_position() {
    if let Some(storage) = storage()
        && let Some(key) = entry_key().or_else(new_entry_key)
    {
        let _ = storage.set_item(&key, &(position().round() as u32).to_string());
    }
}

/// Scrolls to where the current history entry was left, or to the top if it is new.
pub fn restore_position() {
    match remembered_position() {
        Some(target) => spawn_local(scroll_once_long_enough(target)),
        None => window().scroll_to_with_x_and_y(0.0, 0.0),
    }
}

async fn scroll_once_long_enough(target: f64) {
    let key = entry_key();
    // Until the next frame, the content is still that of the entry which was left.
    next_frame().await;
    for _ in 0..MAX_TRIES {
        if entry_key() != key {
            return;
        }
        window().scroll_to_with_x_and_y(0.0, target);
        let reached = position();
        if reached + 1.0 >= target {
            return;
        }
        sleep(RETRY_DELAY).await;
        let user_has_scrolled = (position() - reached).abs() > 1.0;
        if user_has_scrolled {
            return;
        }
    }
}
