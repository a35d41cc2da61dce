//! The list of a section's runs.

use graphmoot_core::api::{Run, RunSpec};
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use super::layout::{card, empty_state};
use super::run_status::status_badge;
use super::status::loaded;
use super::tables::{column_headings, text_row};
use crate::browser::Route;
use crate::io::server;

#[component]
pub fn RunList(section: Route) -> impl IntoView {
    let runs = server::resource::<Vec<Run>>("api/runs");
    let title = if section == Route::Analyses { "All analyses" } else { "All benchmark runs" };
    let section_table = move |mut runs: Vec<Run>| {
        runs.retain(|run| Route::of(run).section() == section.section());
        table(&runs)
    };
    card(title, move || loaded(runs.get(), &section_table))
}

fn table(runs: &[Run]) -> AnyView {
    if runs.is_empty() {
        return empty_state("There are none yet.");
    }
    view! {
        <div class="scrolls">
            <table class="data">
                <thead>
                    <tr>{column_headings(text_row(["Name", "Model", "Date", "Status"]))}</tr>
                </thead>
                <tbody>{runs.iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn row(run: &Run) -> AnyView {
    let name = match &run.spec {
        RunSpec::Analysis(spec) => format!("GMAgent on {}", spec.dataset_name),
        _ => format!("GraphModQA, {}", counted(run.progress.total as usize, "item")),
    };
    view! {
        <tr>
            <td>
                <a href=Route::of(run).href()>{name}</a>
            </td>
            <td>{run.spec.model_title().unwrap_or_else(|| "GNNs only".to_owned())}</td>
            <td>{run.date().to_owned()}</td>
            <td>{status_badge(run)}</td>
        </tr>
    }
    .into_any()
}
