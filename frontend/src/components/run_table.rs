//! The table of runs, with the owner's buttons that rename and delete them.

use graphmoot_core::api::Run;
use leptos::prelude::*;

use super::confirm_button::confirm_button;
use super::run_name::Renaming;
use super::run_status::{progress_bar, progress_text, status_badges};
use super::status::{ErrorSlot, Tone, badge};
use super::tables::{column_headings, text_row};
use crate::browser::Route;
use crate::io::server;

/// What a page that offers Rename and Delete is told of them.
#[derive(Clone, Copy)]
pub struct RunActions {
    pub on_renamed: Callback<Run>,
    pub on_deleted: Callback<Run>,
}

pub fn run_table(runs: Memo<Vec<Run>>, actions: Option<RunActions>) -> AnyView {
    let mut columns = text_row(["Run", "Model", "Status", "Cost"]);
    columns.extend(actions.map(|_| "Actions".to_owned()));
    let row = move |first| row(runs, first, actions);
    view! {
        <table class="data runs">
            <thead>
                <tr>{column_headings(columns)}</tr>
            </thead>
            <tbody>
                <For each=move || runs.get() key=|run| run.id.clone() children=row />
            </tbody>
        </table>
    }
    .into_any()
}

/// The row stays in place while its run changes, so that a half-typed name and a confirmation last.
fn row(runs: Memo<Vec<Run>>, first: Run, actions: Option<RunActions>) -> AnyView {
    let href = Route::of(&first).href();
    let run = Memo::new(move |_| runs.read().iter().find(|run| run.id == first.id).unwrap_or(&first).clone());
    let error = ErrorSlot::default();
    let renaming = actions.map(|actions| Renaming::new(run.into(), actions.on_renamed));
    let buttons = actions.zip(renaming).map(|(actions, renaming)| {
        let can_be_deleted = !run.read_untracked().is_recording();
        let delete = can_be_deleted.then(|| delete_button(run, error, actions.on_deleted));
        view! {
            <td class="actions">
                <div class="row tight">{renaming.button()} {delete}</div>
            </td>
        }
    });
    let model = move || run.read().spec.model_title().unwrap_or_else(|| "GNNs only".to_owned());
    view! {
        <tr>
            <td class="title">
                <a href=href>{move || run.read().title()}</a>
                <p class="muted small">{move || details(&run.read())}</p>
                {renaming.map(Renaming::form)}
                {error.view()}
            </td>
            <td class="model">{model}</td>
            <td class="state">{state(run, actions.is_some())}</td>
            <td class="cost">{move || run.read().cost_in_words()}</td>
            {buttons}
        </tr>
    }
    .into_any()
}

fn details(run: &Run) -> String {
    let description = run.name.is_some().then(|| run.description());
    let facts: Vec<String> = description.into_iter().chain([run.date().to_owned(), run.id.clone()]).collect();
    facts.join(" · ")
}

fn state(run: Memo<Run>, shows_publishing: bool) -> impl IntoView {
    let is_active = move || run.read().status.is_active();
    let progress = move || {
        let run = run.read();
        let text = if run.status.is_active() { Some(progress_text(&run.progress)) } else { run.unfinished_progress() };
        text.map(|text| view! { <p class="muted small">{text}</p> })
    };
    let published = move || (shows_publishing && run.read().is_published).then(|| badge("published", Tone::Plain));
    view! {
        <div class="row tight">
            {move || status_badges(&run.read())} {published} <Show when=is_active>{progress_bar(run.into())}</Show>
        </div>
        {progress}
    }
}

fn delete_button(run: Memo<Run>, error: ErrorSlot, on_deleted: Callback<Run>) -> AnyView {
    let path = StoredValue::new(format!("api/runs/{}", run.read_untracked().id));
    // The request outlives the row, which a poll may remove before the reply has come.
    let delete = move || {
        let path = path.get_value();
        leptos::task::spawn_local(async move {
            if let Some(deleted) = error.report(server::delete(&path).await) {
                on_deleted.try_run(deleted);
            }
        });
    };
    confirm_button("Delete", "Delete it for good", delete)
}
