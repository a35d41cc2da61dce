//! Parts that more than one page uses.

mod actions;
mod fields;
mod matrix;
mod runs;
mod verdict;

use graphmoot_core::study::TitledTable;
use leptos::prelude::*;

pub use actions::{button, button_if, copy_button, file_field, primary_button, sure_button, take_dropped_files};
pub use fields::{Bound, Chips, Choice, ModelField, Number, Select, Text, checkbox};
pub use matrix::MatrixTable;
pub use runs::{RunControls, RunList, Starter, progress_text};
pub use verdict::{VerdictView, verdict_details, verdict_headline};

use crate::server::Fetched;

#[component]
pub fn Trouble(#[prop(into)] message: Signal<Option<String>>) -> impl IntoView {
    move || {
        message.get().map(|message| {
            view! {
                <p class="problem" role="alert">
                    {message}
                </p>
            }
        })
    }
}

/// The view of what was fetched, or that it is on its way, or why it is not.
pub fn loaded<T, V: IntoView + 'static>(fetched: Option<Fetched<T>>, view: impl FnOnce(T) -> V) -> AnyView {
    match fetched {
        None => view! {
            <p class="empty" role="status">
                "Loading…"
            </p>
        }
        .into_any(),
        Some(Err(message)) => view! { <Trouble message=Some(message) /> }.into_any(),
        Some(Ok(value)) => view(value).into_any(),
    }
}

/// The first row is the header.
#[component]
pub fn Table(rows: Vec<Vec<String>>) -> impl IntoView {
    let mut rows = rows.into_iter();
    let header =
        rows.next().unwrap_or_default().into_iter().map(|cell| view! { <th scope="col">{cell}</th> }).collect_view();
    let line = |cells: Vec<String>| view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> };
    view! {
        <div class="scrolls" tabindex="0">
            <table class="data">
                <thead>
                    <tr>{header}</tr>
                </thead>
                <tbody>{rows.map(line).collect_view()}</tbody>
            </table>
        </div>
    }
}

pub fn titled_tables(tables: Vec<TitledTable>) -> AnyView {
    let card = |TitledTable { title, rows }| {
        view! {
            <section class="card">
                <h3>{title}</h3>
                {(rows.len() > 1).then(|| view! { <Table rows /> })}
            </section>
        }
    };
    view! { <div class="columns settled">{tables.into_iter().map(card).collect_view()}</div> }.into_any()
}

/// For under a link that is to be sent to others.
pub fn local_address_warning(remedy: &'static str) -> Option<AnyView> {
    let is_local = |host: String| ["localhost", "127.0.0.1", "[::1]"].contains(&host.as_str());
    (window().location().hostname().is_ok_and(is_local)).then(|| {
        view! {
            <p class="note">
                "This address works only on this machine. For others, " {remedy} ", and open this page there."
            </p>
        }
        .into_any()
    })
}

/// `tone` is "good", "bad", "live" or nothing.
pub fn badge(text: impl Into<String>, tone: &'static str) -> AnyView {
    view! { <span class=format!("badge {tone}")>{text.into()}</span> }.into_any()
}
