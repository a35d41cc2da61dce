//! The graph-file readers, as a wasm module of their own, so that a page loads them only when a file is opened.

use graphmoot_core::import::{File, read_graph_file};
use graphmoot_core::modqa::GraphSpec;
use wasm_bindgen::prelude::wasm_bindgen;

/// Returns JSON for `io::import_graph`: the graph with the reader's remarks, or the reader's error message.
#[wasm_bindgen]
pub fn read_graph(name: &str, bytes: &[u8]) -> String {
    let outcome = match read_graph_file(File { name, bytes }) {
        Ok(imported) => Ok((GraphSpec::of(&imported.graph()), imported.report.remarks())),
        Err(error) => Err(error.to_string()),
    };
    serde_json::to_string(&outcome).unwrap_or_default()
}

fn main() {}
