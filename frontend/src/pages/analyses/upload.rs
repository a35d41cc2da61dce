//! The part of the form that takes the user's own graph.

use leptos::prelude::*;

use super::columns::column_fields;
use super::file_list::file_list;
use super::import_report::import_report;
use super::own_data::OwnData;
use crate::components::{file_field, hint};

const FILE_LABEL: &str =
    "Drop or choose a table of nodes and one of edges (CSV, TSV, xlsx, JSON Lines), a graph file, or a zip";

pub fn upload_fields(own_data: OwnData) -> AnyView {
    // The fields are drawn anew only for other tables, so that a choice does not take the focus away.
    let samples = Memo::new(move |_| {
        let preview = own_data.preview.get()?;
        Some((preview.nodes?, preview.edges))
    });
    let report = move || Some(import_report(&own_data.preview.get()?.summary?));
    view! {
        <div class="upload stack">
            <div class="row fields">
                {file_field(FILE_LABEL, true, Callback::new(move |files| own_data.add_files(files)))}
                <span class="muted small" role="status">
                    {move || own_data.activity.get().or_else(|| own_data.replacement.get())}
                </span>
            </div>
            {hint("If no node has a label yet, add a labels.csv that lists the classes, one on each line.")}
            {own_data.upload_error.view()}
            {file_list(own_data)}
            {move || samples.get().map(|(nodes, edges)| column_fields(own_data, &nodes, edges.as_ref()))}
            {own_data.error.view()}
            {report}
        </div>
    }
    .into_any()
}
