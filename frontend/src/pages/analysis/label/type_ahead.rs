//! Keeps a search that is begun while an Update's page loads. Without it, the next Enter would confirm the suggestion.

use std::cell::RefCell;

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::browser::{Route, has_modifier};

thread_local! {
    // Both outlive the page that is left.
    static LISTENER: RefCell<Option<WindowListenerHandle>> = const { RefCell::new(None) };
    static TYPED: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Collects what is typed for as long as the address is `page`.
pub fn start(page: Route) {
    finish();
    let listener = window_event_listener(leptos::ev::keydown, move |event| {
        if Route::current() == page {
            TYPED.with_borrow_mut(|typed| add_key(typed, &event));
        }
    });
    LISTENER.set(Some(listener));
}

/// Returns what was typed since the start.
pub fn finish() -> String {
    if let Some(listener) = LISTENER.take() {
        listener.remove();
    }
    TYPED.take()
}

/// As in the tab, only a letter begins a search.
fn add_key(typed: &mut String, event: &KeyboardEvent) {
    let key = event.key();
    match key.parse::<char>() {
        _ if has_modifier(event) => {}
        Ok(letter) if letter.is_alphabetic() || !typed.is_empty() => typed.push(letter),
        _ if key == "Backspace" => _ = typed.pop(),
        _ => {}
    }
}
