//! The graph-file readers, as a module of their own: their tables of text encodings would outweigh a page.

use graphmoot_core::import::{File, read_graph_file};
use graphmoot_core::modqa::GraphSpec;
use wasm_bindgen::prelude::wasm_bindgen;

/// What `files::import_graph` returns, as JSON.
#[wasm_bindgen]
pub fn read_graph(name: &str, bytes: &[u8]) -> String {
    let read = read_graph_file(File { name, bytes }).map_err(|error| error.to_string());
    serde_json::to_string(&read.map(|imported| (GraphSpec::of(&imported.graph()), imported.report.remarks())))
        .unwrap_or_default()
}

fn main() {}
