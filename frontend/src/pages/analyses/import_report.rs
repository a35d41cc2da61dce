//! What the server found in a data set, and what it left out or assumed.

use graphmoot_core::import::Summary;
use leptos::prelude::*;

use crate::components::{hint, joined};

/// What the parts of a total count.
fn breakdown_title(total: &str) -> String {
    match total {
        "distinct labels" => "Number of nodes with each label".to_owned(),
        _ => format!("Number of {total} of each type"),
    }
}

pub fn import_report(summary: &Summary) -> AnyView {
    // After its header, the table has a name and a count in each row. Indented rows break the last total down.
    let table = summary.table();
    let is_indented = |row: &Vec<String>| row[0].starts_with(' ');
    let in_words = |row: &Vec<String>| format!("{}: {}", row[0].trim(), row[1]);
    let mut totals = Vec::new();
    let mut breakdowns = Vec::new();
    for group in table[1..].chunk_by(|_, next| is_indented(next)) {
        let [total, parts @ ..] = group else { continue };
        totals.push(in_words(total));
        if !parts.is_empty() {
            let counts = joined(parts.iter().map(in_words), " · ");
            breakdowns.push(hint(format!("{} – {counts}", breakdown_title(&total[0]))));
        }
    }
    view! {
        <div id="import-report" class="note stack">
            <p>
                <strong>{totals.join(" · ")}</strong>
            </p>
            {breakdowns}
            {summary.remarks().into_iter().map(|remark| view! { <p>{remark}</p> }).collect_view()}
        </div>
    }
    .into_any()
}
