//! The browser's local storage, which may be full or turned off.

use leptos::prelude::window;
use web_sys::Storage;

/// The number is the version of the keys and of what they hold.
const PREFIX: &str = "graphmoot.1.";

fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn stored(key: &str) -> Option<String> {
    local_storage()?.get_item(&format!("{PREFIX}{key}")).ok()?
}

/// Returns whether the value was stored.
pub fn store(key: &str, value: &str) -> bool {
    local_storage().is_some_and(|storage| storage.set_item(&format!("{PREFIX}{key}"), value).is_ok())
}
