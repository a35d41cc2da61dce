//! A study's heading, its status and its tabs.

use graphmoot_core::names::Named;
use graphmoot_core::study::{Action, Dashboard, Study, StudyStatus};
use leptos::prelude::*;

use super::client::StudyClient;
use super::exports::exports_tab;
use super::guidelines::guidelines_tab;
use super::items::{disputes_tab, items_tab};
use super::overview::overview_tab;
use super::workers::workers_tab;
use crate::annotation::{preview, preview_banner};
use crate::browser::Route;
use crate::components::{Tone, badge, button, loaded, tab_bar, titled_tables, toggle_button};
use crate::io::server;

const ABOUT_ALPHA: &str = "Krippendorff's alpha is 1 where all workers agree, and 0 where they agree only as often as \
    by chance. It is undefined until an item has two labels, and where only one answer was ever given.";
const STATUS_BUTTONS: [(&str, StudyStatus); 3] =
    [("Open", StudyStatus::Open), ("Pause", StudyStatus::Paused), ("Close", StudyStatus::Closed)];

#[derive(Clone, Copy, PartialEq, strum::Display)]
enum Tab {
    Overview,
    Agreement,
    Disputes,
    Items,
    Workers,
    Guidelines,
    Export,
    Preview,
}

/// The preview has a button of its own, and a link does not open it.
const LISTED_TABS: [Tab; 7] =
    [Tab::Overview, Tab::Agreement, Tab::Disputes, Tab::Items, Tab::Workers, Tab::Guidelines, Tab::Export];

/// `path` is the study's id, and after a slash its tab.
pub fn page(path: &str) -> AnyView {
    let (id, tab_name) = path.split_once('/').unwrap_or((path, ""));
    let is_named = |tab: &Tab| tab.to_string().eq_ignore_ascii_case(tab_name);
    let tab = LISTED_TABS.into_iter().find(is_named).unwrap_or(Tab::Overview);
    let dashboard = server::resource::<Dashboard>(format!("api/studies/{id}"));
    (move || loaded(dashboard.get(), |dashboard| untrack(|| study_view(dashboard, tab)))).into_any()
}

fn study_view(dashboard: Dashboard, first_tab: Tab) -> AnyView {
    let title = dashboard.plan.heading();
    let id = dashboard.id.clone();
    let client = StudyClient::start(dashboard);
    let shown_tab = RwSignal::new(first_tab);
    Effect::new(move || {
        let route = Route::Study(format!("{id}/{}", shown_tab.get().to_string().to_lowercase()));
        Route::replace_soon(move || route);
    });
    let tab_button =
        |tab: Tab| toggle_button("", tab.to_string(), move || shown_tab.get() == tab, move || shown_tab.set(tab));
    let preview_button = button("Preview as a worker", move || shown_tab.set(Tab::Preview));
    let content = move || {
        let tab = shown_tab.get();
        untrack(|| match tab {
            Tab::Overview => overview_tab(client),
            Tab::Agreement => agreement_tab(client),
            Tab::Disputes => disputes_tab(client),
            Tab::Items => items_tab(client),
            Tab::Workers => workers_tab(client),
            Tab::Guidelines => guidelines_tab(client),
            Tab::Export => exports_tab(client),
            Tab::Preview => preview_tab(client, shown_tab),
        })
    };
    view! {
        <div class="row spread">
            <h1>{title}</h1>
            <div class="row status">{status_controls(client)} {preview_button}</div>
        </div>
        <div class="row">{tab_bar("Views", LISTED_TABS.map(tab_button).into())}</div>
        {content}
        <div class="alerts">{client.error.view()}</div>
    }
    .into_any()
}

fn status_controls(client: StudyClient) -> impl IntoView {
    let status = Memo::new(move |_| client.dashboard.read().status);
    move || {
        let current = status.get();
        let tone = if current == StudyStatus::Open { Tone::Accent } else { Tone::Plain };
        let mut controls = vec![badge(current.name(), tone)];
        for (text, status) in STATUS_BUTTONS {
            if status != current {
                controls.push(button(text, move || client.act(Action::SetStatus { status })));
            }
        }
        controls
    }
}

fn agreement_tab(client: StudyClient) -> AnyView {
    let tables = Memo::new(move |_| client.dashboard.read().agreement_tables());
    view! {
        <p class="muted prose">{ABOUT_ALPHA}</p>
        {move || titled_tables(tables.get())}
    }
    .into_any()
}

fn preview_tab(client: StudyClient, shown_tab: RwSignal<Tab>) -> AnyView {
    let study = server::resource::<Study>(client.api_path("/items"));
    let with_latest_guidelines = move |mut study: Study| {
        study.plan.guidelines = client.dashboard.read_untracked().guidelines.last().cloned().unwrap_or_default();
        untrack(|| preview(study))
    };
    view! {
        {preview_banner(move || shown_tab.set(Tab::Overview))}
        {move || loaded(study.get(), with_latest_guidelines)}
    }
    .into_any()
}
