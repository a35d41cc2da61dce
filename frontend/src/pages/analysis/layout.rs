//! The explorer's page: its heading, its controls and its tabs.

use graphmoot_core::api::{Run, StopCause};
use graphmoot_core::wording::counted;
use leptos::prelude::*;
use strum::VariantArray;

use super::cases_table::cases_tab;
use super::comparison::compare_tab;
use super::corrections::Corrector;
use super::downloads::downloads;
use super::explorer::Explorer;
use super::feed::Feed;
use super::findings::headline;
use super::graph::graph_tab;
use super::label::label_tab;
use super::loading::Opened;
use super::modify::modify_tab;
use super::results::results_tab;
use super::stage::{stage_heading, stage_tab};
use super::view_state::{Tab, ViewState};
use crate::browser::Route;
use crate::components::{
    LimitFields, LimitsForm, RunControls, Tone, badge, hint, primary_button, run_heading, tab_bar, toggle_button,
};
use crate::io::{ServerError, server};

pub fn explorer_page(
    opened: Opened,
    view_state: RwSignal<ViewState>,
    is_on_server: bool,
    introduction: Option<&'static str>,
) -> AnyView {
    let feed = Feed::start(opened, is_on_server);
    let explorer = Explorer::new(feed, view_state, is_on_server);
    let status = if is_on_server { controls(feed) } else { replay_notice(explorer) };
    let is_on_stage = explorer.select(|view_state| view_state.tab == Tab::Stage);
    view! {
        <div class="stack" hidden=move || is_on_stage.get()>
            <div class="row spread">
                <div>{heading(explorer)} {hint(facts(explorer).join(" · "))}</div>
                {downloads(explorer)}
            </div>
            {link_to_original(explorer)}
            {introduction.map(|text| view! { <p>{text}</p> })}
            {status}
            {update_reminder(explorer)}
            {headline(explorer)}
            {invitation_to_label(explorer)}
        </div>
        {feed.error.view()}
        {explorer.corrector.map(Corrector::failure_notice)}
        {tabs(explorer)}
    }
    .into_any()
}

fn heading(explorer: Explorer) -> AnyView {
    let run = explorer.run.read_untracked();
    run_heading(&run, run.description(), explorer.is_on_server)
}

fn facts(explorer: Explorer) -> Vec<String> {
    let spec = explorer.spec.read_value();
    let dataset = &explorer.data.read_value().dataset;
    let mut facts = vec![counted(dataset.nodes.len(), "node"), counted(dataset.edges.len(), "edge")];
    match &spec.model {
        Some(model) => facts.push(format!("experts {model}")),
        None => facts.push("GNNs only".to_owned()),
    }
    if let Some(model) = &spec.summary_model
        && spec.summary_model != spec.model
    {
        facts.push(format!("summary agent {model}"));
    }
    if let Some(count) = spec.settings.labels_per_class {
        facts.push(format!("{} per class", counted(count, "label")));
    }
    facts.push(format!("{} preset", spec.settings.preset));
    facts.push(format!("seed {}", spec.settings.seed));
    facts.push(explorer.run.read_untracked().date().to_owned());
    facts
}

fn link_to_original(explorer: Explorer) -> Option<impl IntoView> {
    let original = explorer.spec.read_value().revision_of.clone().filter(|_| explorer.is_on_server)?;
    let found = server::resource::<Run>(format!("api/runs/{original}"));
    let link = move || match found.get()? {
        Ok(run) => {
            Some(view! { <a href=Route::of(&run).href()>"Go to the analysis that it came from."</a> }.into_any())
        }
        Err(ServerError::Refused(_)) => Some("The analysis that it came from is no longer here.".into_any()),
        Err(_) => None,
    };
    Some(view! { <p class="note">"This is one debate on a changed graph. " {link}</p> })
}

/// The Label tab says this itself.
fn update_reminder(explorer: Explorer) -> impl IntoView {
    let is_labelling = explorer.select(|view_state| view_state.tab == Tab::Label);
    let is_shown = move || explorer.unlearnt_changes() > 0 && !is_labelling.get();
    view! {
        <Show when=is_shown>
            <p class="note" id="update-reminder">
                "These predictions are from before your latest corrections. "
                <button class="link" on:click=move |_| explorer.view_state.write().tab = Tab::Label>
                    "Go to the Update."
                </button>
            </p>
        </Show>
    }
}

/// With no labels and no panel, labelling is the next step.
fn invitation_to_label(explorer: Explorer) -> Option<impl IntoView> {
    let corrector = explorer.corrector.filter(|_| explorer.spec.read_value().model.is_none())?;
    let is_labelling = explorer.select(|view_state| view_state.tab == Tab::Label);
    let has_no_labels = move || explorer.is_trained.get() && explorer.state.read_untracked().question.has_no_labels();
    let is_shown = move || !is_labelling.get() && corrector.corrections.read().is_empty() && has_no_labels();
    let start = move || explorer.view_state.write().tab = Tab::Label;
    Some(view! {
        <Show when=is_shown>
            <div class="row">{primary_button("Start labelling", start)}</div>
        </Show>
    })
}

fn controls(feed: Feed) -> AnyView {
    let run = feed.run();
    let limits = LimitsForm::new(&feed.spec.read_value().limits);
    let has_reached_cap = move || run.read().stop_cause == Some(StopCause::Cap);
    let on_changed = Callback::new(move |()| feed.follow_again());
    view! {
        <RunControls run=run.into() limits=Some(limits) on_changed />
        <Show when=has_reached_cap>
            <div class="row fields">
                <LimitFields form=limits />
            </div>
        </Show>
    }
    .into_any()
}

fn replay_notice(explorer: Explorer) -> AnyView {
    let text = format!("A replay of an analysis from {}. No model is asked.", explorer.run.read_untracked().date());
    view! { <p class="row status">{badge("recorded", Tone::Plain)} <span class="muted small">{text}</span></p> }
        .into_any()
}

fn tabs(explorer: Explorer) -> impl IntoView {
    let shown_tab = explorer.select(|view_state| view_state.tab);
    let tab_button = |&tab: &Tab| {
        toggle_button("", tab.title(), move || shown_tab.get() == tab, move || explorer.view_state.write().tab = tab)
    };
    let is_offered = |tab: &&Tab| **tab != Tab::Label || explorer.corrector.is_some();
    let is_debating = move || explorer.is_active.get() && !explorer.state.read().debates.is_empty();
    let content = move || {
        let build = match shown_tab.get() {
            Tab::Stage => stage_tab,
            Tab::Graph => graph_tab,
            Tab::Label => label_tab,
            Tab::Cases => cases_tab,
            Tab::Results => results_tab,
            Tab::Compare => compare_tab,
            Tab::Modify => modify_tab,
        };
        untrack(|| build(explorer))
    };
    view! {
        <div class="row">
            {tab_bar("Views", Tab::VARIANTS.iter().filter(is_offered).map(tab_button).collect())}
            <Show when=is_debating>{primary_button("Watch the debate", move || explorer.go_to_debate())}</Show>
            <Show when=move || shown_tab.get() == Tab::Stage>{stage_heading(explorer)}</Show>
        </div>
        {content}
    }
}
