//! The tab with a study's workers, whom the lead can exclude or delete.

use graphmoot_core::study::{Action, Dashboard, WorkerRow};
use leptos::prelude::*;

use super::client::StudyClient;
use crate::components::{button, cells, column_headings, confirm_button, empty_state, muted, spaced, text_row};

const COLUMNS: [&str; 7] = ["Worker", "Prolific ID", "Status", "Labels", "Gold accuracy", "Median time", "Actions"];
const EXPLANATION: &str = "An excluded worker's labels are kept but not counted, and their items go to others. \
    Deleting a worker's data also takes them off the payment list.";

pub fn workers_tab(client: StudyClient) -> AnyView {
    let has_workers = move || !client.dashboard.read().workers.is_empty();
    let workers = move || client.dashboard.read().workers.clone();
    view! {
        <section class="card" id="workers">
            {muted(EXPLANATION)}
            <Show when=has_workers fallback=|| empty_state("Nobody has joined yet.")>
                <div class="scrolls" tabindex="0">
                    <table class="data unwrapped">
                        <thead>
                            <tr>{column_headings(text_row(COLUMNS))}</tr>
                        </thead>
                        <tbody>
                            <For each=workers key=|worker| worker.id.clone() children=move |first| row(client, first) />
                        </tbody>
                    </table>
                </div>
            </Show>
        </section>
    }
    .into_any()
}

fn texts(worker: WorkerRow) -> Vec<String> {
    vec![
        worker.id,
        worker.prolific_pid.unwrap_or_default(),
        spaced(worker.status),
        worker.labels.to_string(),
        Dashboard::share_in_words(worker.gold),
        Dashboard::seconds_in_words(worker.median_seconds),
    ]
}

/// The row stays in place while its figures change, so that a button is not taken from under the pointer.
fn row(client: StudyClient, first: WorkerRow) -> impl IntoView {
    let id = StoredValue::new(first.id.clone());
    let worker = Memo::new(move |_| {
        let dashboard = client.dashboard.read();
        dashboard.workers.iter().find(|worker| worker.id == first.id).unwrap_or(&first).clone()
    });
    let is_excluded = Memo::new(move |_| worker.read().is_excluded);
    let toggle =
        move || client.act(Action::Exclude { worker: id.get_value(), is_excluded: !is_excluded.get_untracked() });
    let delete = move || client.delete_worker(&id.get_value());
    let actions = view! {
        <div class="row tight">
            {move || button(if is_excluded.get() { "Include again" } else { "Exclude" }, toggle)}
            {confirm_button("Delete their data", "Delete it for good", delete)}
        </div>
    };
    view! { <tr>{move || cells(texts(worker.get()))} <td>{actions}</td></tr> }
}
