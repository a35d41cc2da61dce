//! The run's scores, and its list of the cases in doubt.

use graphmoot_core::dataset::{CaseId, Target};
use graphmoot_core::gmagent::{Agent, Change, Report};
use graphmoot_core::wording::{counted, percent};
use leptos::prelude::*;

use super::findings::figure;
use super::page::Page;
use crate::components::{Table, badge, button};

/// Links can conflict in their thousands.
const LISTED_AT_ONCE: usize = 30;

#[component]
pub(super) fn Scores(page: Page) -> impl IntoView {
    let progress = Memo::new(move |_| {
        page.state.with(|state| (state.gnns.agents.len(), state.training.values().map(Vec::len).sum::<usize>()))
    });
    let training = move || {
        let _ = progress.get();
        let state = page.state.read_untracked();
        let agents = page.spec.read_value().settings.agents.clone();
        let line = |&agent: &Agent| {
            let trained =
                state.gnns.agents.iter().find(|trained| trained.agent == agent).map(|trained| &trained.record);
            let (stage, score) = match (trained, state.training.get(&agent).and_then(|epochs| epochs.last())) {
                (Some(record), _) => {
                    (if record.was_reused { "reused" } else { "done" }.to_owned(), record.validation_score)
                }
                (None, Some(epoch)) => (epoch.epoch.to_string(), epoch.validation_score),
                (None, None) => ("waiting".to_owned(), None),
            };
            vec![agent.title(), stage, score.map_or("–".to_owned(), percent)]
        };
        let score = if state.question.target == Target::Link { "Validation AUC" } else { "Validation Micro-F1" };
        let header = ["Training", "Epoch", score].map(str::to_owned).to_vec();
        view! {
            <Table rows=[header].into_iter().chain(agents.iter().map(line)).collect() />
            {agents.iter().rev().find_map(|&agent| state.training_plot(agent)).map(figure)}
        }
    };
    let scores = move |report: Report| {
        view! { <Table rows=report.table(&page.spec.read_value().settings) /> }
    };
    view! {
        <section class="card" id="scores">
            {move || page.report.get().map_or_else(|| training.into_any(), |report| scores(report).into_any())}
        </section>
    }
}

pub(super) fn change_badge(change: Change) -> AnyView {
    match change {
        Change::Fixed => badge("✓ fixed", "good"),
        Change::Broken => badge("✗ broken", "bad"),
        Change::StillRight => badge("still right", ""),
        Change::StillWrong => badge("still wrong", ""),
    }
}

#[component]
pub(super) fn Conflicts(page: Page) -> impl IntoView {
    let cases = page.cases;
    let listed = RwSignal::new(LISTED_AT_ONCE);
    let entry = move |case: CaseId| {
        let state = page.state.read_untracked();
        let mut opinions: Vec<String> =
            state.gnns.opinions(case).iter().map(|(_, opinion)| state.question.words(&opinion.answer)).collect();
        opinions.sort();
        opinions.dedup();
        let stage = Memo::new(move |_| {
            page.state.with(|state| state.debates.get(&case).map(|debate| debate.decision.is_some()))
        });
        let is_trial = state.question.is_for_validation(case);
        let outcome = move || match (stage.get(), page.state.read_untracked().change(&page.key.read(), case)) {
            (_, Some(change)) => change_badge(change),
            (Some(true), None) => badge(if is_trial { "tried" } else { "decided" }, ""),
            (Some(false), None) if page.is_active.get() => badge("debating", "live"),
            _ => badge(if is_trial { "trial" } else { "GNN vote" }, ""),
        };
        view! {
            <li>
                <button
                    aria-pressed=move || (page.shown.get() == Some(case)).to_string()
                    on:click=move |_| page.go_to(case)
                >
                    <strong>{state.question.title(&page.data.read_value().dataset, case)}</strong>
                    <span class="muted small">{opinions.join(" / ")}</span>
                    {outcome}
                </button>
            </li>
        }
    };
    let more = move || {
        let has_more = cases.read().as_ref().is_some_and(|cases| cases.len() > listed.get());
        has_more.then(|| view! { <li>{button("List more", move || *listed.write() += 5 * LISTED_AT_ONCE)}</li> })
    };
    let list = move || {
        match cases.get() {
            None => page.once_trained(|| ().into_any()),
            Some(cases) if cases.is_empty() => {
                view! { <p class="empty">"The GNNs agree on everything that is to be predicted."</p> }.into_any()
            }
            Some(mut cases) => {
                // Once it is over, the trial is the least of what there is to read.
                let state = page.state.read_untracked();
                let trial = cases.iter().take_while(|&&case| state.question.is_for_validation(case)).count();
                cases.rotate_left(if state.check.is_some() { trial } else { 0 });
                view! {
                    <ul class="conflicts">
                        <For
                            each=move || Vec::from_iter(cases.iter().copied().take(listed.get()))
                            key=|case| *case
                            children=entry
                        />
                        {more}
                    </ul>
                }
                .into_any()
            }
        }
    };
    let title = move || {
        let settings = &page.spec.read_value().settings;
        let cases = cases.read();
        let state = page.state.read_untracked();
        let Some(cases) = cases.as_ref() else { return "Cases in doubt".to_owned() };
        match cases.iter().take_while(|&&case| state.question.is_for_validation(case)).count() {
            _ if !settings.routes_by_risk => {
                counted(cases.len(), if settings.single_llm { "case" } else { "conflict" })
            }
            0 => format!("{} in doubt", counted(cases.len(), "case")),
            trial => format!("{} in doubt, and a trial of {trial}", counted(cases.len() - trial, "case")),
        }
    };
    view! {
        <section class="card">
            <h2>{title}</h2>
            {list}
        </section>
    }
}
