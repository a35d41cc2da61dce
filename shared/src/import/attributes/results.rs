//! Leaves out the predictions in a graph that Graphmoot wrote, so that they pass neither for labels nor for text.

use super::node_table::NodeTable;
use crate::import::columns::{Columns, normalised};
use crate::import::format::Format;
use crate::import::notes::quoted_list;

/// A graph that has all of these is taken for Graphmoot's.
const RESULTS: [&str; 4] = ["prediction", "confidence", "labelsource", "runsplit"];

/// A column that the user has `chosen` stays. Returns a note if any was left out.
pub fn leave_out_results(table: &mut NodeTable, chosen: &Columns, format: Format) -> Option<String> {
    if !RESULTS.iter().all(|name| table.with_normalised_name(name).is_some()) {
        return None;
    }
    let single_choices = [&chosen.label, &chosen.split, &chosen.node_type, &chosen.features].into_iter().flatten();
    let choices: Vec<String> = single_choices.chain(chosen.text.iter().flatten()).map(|it| normalised(it)).collect();
    let mut left_out = Vec::new();
    table.columns.retain(|column| {
        let name = normalised(column.name);
        if choices.contains(&name) {
            return true;
        }
        if RESULTS.contains(&name.as_str()) {
            left_out.push(column.name);
            return false;
        }
        // GEXF's `label` is the name that is drawn, for which Graphmoot repeats the id.
        format != Format::Gexf || column.name != "label"
    });
    (!left_out.is_empty())
        .then(|| format!("Left out the nodes' {}, which are an earlier analysis's results.", quoted_list(left_out)))
}
