//! A study's workers, whom the lead can exclude or forget.

use graphmoot_core::study::{Action, Dashboard, WorkerRow};
use leptos::prelude::*;

use super::Lead;
use crate::components::{button, sure_button};
use crate::server;

const COLUMNS: [&str; 7] = ["Worker", "Prolific ID", "Status", "Labels", "Gold accuracy", "Median time", "Actions"];

fn row(lead: Lead, first: WorkerRow) -> impl IntoView {
    let id = StoredValue::new(first.id.clone());
    // The row stays in place while its figures change, so that a button is not taken from under the pointer.
    let own =
        Memo::new(move |_| lead.board.read().workers.iter().find(|it| it.id == first.id).unwrap_or(&first).clone());
    let is_excluded = Memo::new(move |_| own.read().is_excluded);
    let cells = move || {
        let WorkerRow { id, prolific_pid, status, labels, gold, median_seconds, .. } = own.get();
        let figures =
            [labels.to_string(), Dashboard::share_in_words(gold), Dashboard::seconds_in_words(median_seconds)];
        let texts = [id, prolific_pid.unwrap_or_default(), status.replace('_', " ")].into_iter().chain(figures);
        texts.map(|text| view! { <td>{text}</td> }).collect_view()
    };
    let toggle =
        move || lead.act(Action::Exclude { worker: id.get_value(), is_excluded: !is_excluded.get_untracked() });
    let forget = move || {
        let path = lead.api(&format!("/workers/{}", js_sys::encode_uri_component(&id.get_value())));
        lead.change(async move { server::delete(&path).await });
    };
    view! {
        <tr>
            {cells}<td>
                <div class="row tight">
                    {move || button(if is_excluded.get() { "Include again" } else { "Exclude" }, toggle)}
                    {sure_button("Delete their data", "Delete it for good", forget)}
                </div>
            </td>
        </tr>
    }
}

pub fn view(lead: Lead) -> AnyView {
    view! {
        <section class="card" id="workers">
            <p class="muted">
                "An excluded worker's labels are kept but not counted, and their items go to others. Deleting also takes them off the payment list."
            </p>
            <Show
                when=move || !lead.board.read().workers.is_empty()
                fallback=|| view! { <p class="empty">"Nobody has joined yet."</p> }
            >
                <div class="scrolls" tabindex="0">
                    <table class="data unwrapped">
                        <thead>
                            <tr>{COLUMNS.map(|name| view! { <th scope="col">{name}</th> })}</tr>
                        </thead>
                        <tbody>
                            <For
                                each=move || lead.board.read().workers.clone()
                                key=|worker| worker.id.clone()
                                children=move |worker| row(lead, worker)
                            />
                        </tbody>
                    </table>
                </div>
            </Show>
        </section>
    }
    .into_any()
}
