//! The list of the trial's cases and the cases in doubt.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{Change, LabelSource};
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use crate::components::{Tone, badge, button, empty_state};
use crate::pages::analysis::explorer::Explorer;
use crate::pages::analysis::widgets::{change_badge, pair_role};

/// Thousands of links can be in doubt.
const LISTED_AT_ONCE: usize = 30;
const CAPTION_CHARS: usize = 70;

#[derive(Clone, Copy, PartialEq)]
enum DebateStage {
    NotBegun,
    Begun,
    Decided,
}

pub fn case_list(explorer: Explorer) -> impl IntoView {
    let listed = RwSignal::new(LISTED_AT_ONCE);
    let content = move || match explorer.cases.get() {
        None => explorer.not_trained_notice(),
        Some(cases) if cases.is_empty() => empty_state("The GNNs agree on everything that is to be predicted."),
        Some(cases) => list(explorer, cases, listed),
    };
    view! {
        <section class="card">
            <h2>{move || title(explorer)}</h2>
            {content}
        </section>
    }
}

/// The trial's cases come first.
fn trial_size(explorer: Explorer, cases: &[CaseId]) -> usize {
    let state = explorer.state.read_untracked();
    cases.iter().take_while(|&&case| state.question.is_for_validation(case)).count()
}

fn title(explorer: Explorer) -> String {
    let cases = explorer.cases.read();
    let Some(cases) = cases.as_ref() else { return "Cases in doubt".to_owned() };
    let settings = &explorer.spec.read_value().settings;
    if settings.single_llm {
        return counted(cases.len(), "case");
    }
    match trial_size(explorer, cases) {
        0 => format!("{} in doubt", counted(cases.len(), "case")),
        trial => {
            let in_doubt = counted(cases.len() - trial, "case");
            format!("{in_doubt} in doubt, and {trial} more to test the panel on")
        }
    }
}

fn list(explorer: Explorer, mut cases: Vec<CaseId>, listed: RwSignal<usize>) -> AnyView {
    // Once the trial is over, its cases are the least interesting, and go last.
    if explorer.state.read_untracked().check.is_some() {
        let trial = trial_size(explorer, &cases);
        cases.rotate_left(trial);
    }
    let count = cases.len();
    let listed_cases = move || cases[..listed.get().min(count)].to_vec();
    let has_more = move || count > listed.get();
    view! {
        <ul class="conflicts">
            <For each=listed_cases key=|case| *case children=move |case| entry(explorer, case) />
            <Show when=has_more>
                <li>{button("List more", move || *listed.write() += 5 * LISTED_AT_ONCE)}</li>
            </Show>
        </ul>
    }
    .into_any()
}

fn entry(explorer: Explorer, case: CaseId) -> AnyView {
    let state = explorer.state.read_untracked();
    let opinions = state.gnns.opinions(case);
    let mut answers: Vec<String> = opinions.iter().map(|(_, opinion)| state.question.phrase(&opinion.answer)).collect();
    answers.sort();
    answers.dedup();
    let description = match state.question.pairs.get(case.index()) {
        Some(ends) => {
            let [first, second] = ends.map(|end| explorer.data.read_value().dataset.caption(end, CAPTION_CHARS));
            let opinion = match answers.as_slice() {
                [answer] => format!("the GNNs say {answer}"),
                _ => "the GNNs disagree".to_owned(),
            };
            view! {
                <span class="text">
                    {first} <br /> {second} <br />
                    <span class="muted small">{pair_role(&state, case)} " · " {opinion}</span>
                </span>
            }
            .into_any()
        }
        None => view! {
            <strong>{explorer.title(case)}</strong>
            <span class="muted small">{answers.join(" / ")}</span>
        }
        .into_any(),
    };
    let stage = Memo::new(move |_| match explorer.state.read().debates.get(&case) {
        None => DebateStage::NotBegun,
        Some(debate) if debate.decision.is_none() => DebateStage::Begun,
        Some(_) => DebateStage::Decided,
    });
    let is_shown = move || explorer.shown_case.get() == Some(case);
    view! {
        <li>
            <button aria-pressed=move || is_shown().to_string() on:click=move |_| explorer.go_to(case)>
                {description}
                {move || outcome_badge(explorer, case, stage.get())}
            </button>
        </li>
    }
    .into_any()
}

fn outcome_badge(explorer: Explorer, case: CaseId, stage: DebateStage) -> AnyView {
    explorer.track_predictions();
    let source = explorer.final_label(case).source;
    if source == LabelSource::Corrected {
        return badge(source.words(), Tone::Good);
    }
    let key = explorer.key.get();
    let state = explorer.state.read_untracked();
    if let Some(change) = Change::of_case(&state, &key, case) {
        return change_badge(change);
    }
    let is_in_trial = state.question.is_for_validation(case);
    match stage {
        DebateStage::Decided if is_in_trial => badge("trial done", Tone::Plain),
        DebateStage::Decided if state.is_model_labelled(case) => badge("model-labelled", Tone::Plain),
        DebateStage::Decided => badge("decided", Tone::Plain),
        DebateStage::Begun if explorer.is_active.get() => badge("debating", Tone::Accent),
        _ if is_in_trial => badge("trial", Tone::Plain),
        _ => badge("GNN vote", Tone::Plain),
    }
}
