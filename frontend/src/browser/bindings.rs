//! What the pages call in JavaScript.

use js_sys::{Date, Promise, Uint8Array};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./start.js")]
extern "C" {
    #[wasm_bindgen(js_name = hasServer)]
    pub fn has_server() -> bool;
    #[wasm_bindgen(js_name = isEmbedded)]
    pub fn is_embedded() -> bool;
    #[wasm_bindgen(js_name = currentEntry)]
    pub fn current_entry() -> String;
    #[wasm_bindgen(js_name = randomId)]
    pub fn random_id() -> String;
    #[wasm_bindgen(js_name = scrollIntoView)]
    pub fn scroll_into_view(element: &web_sys::Element);
    #[wasm_bindgen(js_name = fetchAsset)]
    pub fn fetch_asset(name: &str) -> Promise;
    #[wasm_bindgen(js_name = readGraph)]
    pub fn read_graph(name: &str, bytes: Uint8Array, is_for_playground: bool) -> Promise;
}

/// In UTC, as the server dates its runs.
pub fn today() -> String {
    let mut timestamp = String::from(Date::new_0().to_iso_string());
    timestamp.truncate("2000-01-01".len());
    timestamp
}
