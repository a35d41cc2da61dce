//! A study's links, progress and results, and its files.

use graphmoot_core::api::StudyListing;
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use super::Lead;
use crate::components::{copy_button, local_address_warning, sure_button, titled_tables};
use crate::route::Route;
use crate::server;

const PROLIFIC_QUERY: &str = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}";
const FILES: [(&str, &str); 7] = [
    ("labels.csv", "Every label, with its worker, time, comment and guideline version."),
    ("labels.jsonl", "The same as JSON Lines."),
    ("final.csv", "Each item's settled, majority, Dawid-Skene and machine labels."),
    ("final.jsonl", "The same as JSON Lines."),
    ("tables.csv", "The settled shares by model, and the agreement."),
    ("payments.csv", "What each worker did and is owed. It has their Prolific IDs."),
    ("study.jsonl", "The whole study, to restore elsewhere. It has those IDs, the invitation and the gold answers."),
];

pub fn view(lead: Lead) -> AnyView {
    let board = lead.board;
    let link = Route::Work(board.read_untracked().invitation.clone()).url();
    let figure = |(name, value): (&'static str, String)| {
        view! {
            <div>
                <dt>{name}</dt>
                <dd>{value}</dd>
            </div>
        }
    };
    let settled = Memo::new(move |_| board.read().settled.clone());
    let corrections = move || {
        let (count, id) = board.with(|board| (board.corrections, board.id.clone()));
        (count > 0).then(|| {
            view! {
                <p class="note" id="corrections">
                    {counted(count, "settled correction")}
                    " to node labels can feed the next run: choose this study on the Debates page, or give "
                    <code>{format!("--corrections {id}")}</code>
                    "."
                </p>
            }
        })
    };
    view! {
        <section class="card" id="progress">
            <progress
                class="full"
                aria-label="Labels"
                max=move || board.with(|it| it.items.len() * it.plan.labels_per_item)
                value=move || board.read().counted_labels
            />
            <dl class="tiles">{move || board.read().figures().into_iter().map(figure).collect_view()}</dl>
        </section>
        <section class="card">
            <h2>"The workers' link"</h2>
            <p>
                <code id="invitation">{link.clone()}</code>
            </p>
            <div class="row">
                {copy_button("Copy the link", link.clone().into())}
                {copy_button("Copy it for Prolific", link.replacen('#', &format!("{PROLIFIC_QUERY}#"), 1).into())}
            </div>
            {local_address_warning("serve with --host or behind a proxy with HTTPS")}
        </section>
        {corrections}
        {move || match settled.get() {
            tables if tables.is_empty() => {
                view! { <p class="empty">"The results appear here as items are settled."</p> }.into_any()
            }
            tables => titled_tables(tables),
        }}
    }
    .into_any()
}

pub fn exports(lead: Lead) -> AnyView {
    let file = |(name, text): (&'static str, &'static str)| {
        view! {
            <dt>
                <a href=lead.api(&format!("/files/{name}")) download=name>
                    {name}
                </a>
            </dt>
            <dd>{text}</dd>
        }
    };
    let delete = move || {
        let path = lead.api("");
        leptos::task::spawn_local(async move {
            lead.trouble.try_set(server::delete::<Vec<StudyListing>>(&path).await.map(|_| Route::Studies.open()).err());
        });
    };
    view! {
        <section class="card">
            <dl class="facts">{FILES.map(file)}</dl>
        </section>
        <div class="row">{sure_button("Delete the study", "Delete it and all its labels for good", delete)}</div>
    }
    .into_any()
}
