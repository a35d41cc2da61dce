//! The graph-file readers, as a wasm module of their own, so that a page loads them only when a file is opened.

use std::fmt::Display;

use graphmoot_core::import::{File, read_graph_file};
use graphmoot_core::learn::open_graph;
use graphmoot_core::modqa::GraphSpec;
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;

/// Returns JSON for `io::open_graph` or `io::import_graph`: what was read, or the reader's error message.
#[wasm_bindgen]
pub fn read_graph(name: &str, bytes: &[u8], is_for_playground: bool) -> String {
    let file = File { name, bytes };
    if is_for_playground {
        as_json(open_graph(file))
    } else {
        as_json(read_graph_file(file).map(|imported| GraphSpec::of(&imported.graph())))
    }
}

fn as_json(outcome: Result<impl Serialize, impl Display>) -> String {
    serde_json::to_string(&outcome.map_err(|error| error.to_string())).unwrap_or_default()
}

fn main() {}
