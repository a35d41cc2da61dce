//! A debate, with the experts as columns and the rounds as rows.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{DebatePlan, NotDebated, Speaker};
use leptos::prelude::*;

use super::turn::turn_card;
use super::verdict::verdict_view;
use crate::components::speakers::round_title;
use crate::components::{empty_state, hint, primary_button};
use crate::pages::analysis::explorer::Explorer;

const ABOUT_CONFIDENCES: &str = "After each round, the summary agent gives each expert a confidence from 1 to 5.";

pub fn debate_card(explorer: Explorer, case: CaseId) -> AnyView {
    // `None` until the debate begins.
    let round_count = Memo::new(move |_| explorer.state.read().debates.get(&case).map(|debate| debate.rounds.len()));
    let is_decided = Memo::new(move |_| explorer.state.read().decision(case).is_some());
    let has_summary_agent = !explorer.spec.read_value().settings.single_llm;
    let has_begun = move || round_count.get().is_some();
    let shows_confidences = move || has_summary_agent && has_begun();
    let rounds = move || 0..round_count.get().unwrap_or(0);
    view! {
        <section class="card" id="discussion">
            <div class="row spread">
                <h2>"The debate"</h2>
                <Show when=has_begun>{primary_button("Play it on the stage", move || explorer.go_to_stage(case))}</Show>
            </div>
            {move || round_count.get().is_none().then(|| no_debate_notice(explorer, case))}
            <Show when=shows_confidences>{hint(ABOUT_CONFIDENCES)}</Show>
            <For each=rounds key=|round| *round children=move |round| round_view(explorer, case, round) />
            <Show when=move || is_decided.get()>{move || untrack(|| verdict_view(explorer, case))}</Show>
        </section>
    }
    .into_any()
}

pub fn no_debate_notice(explorer: Explorer, case: CaseId) -> AnyView {
    explorer.track_predictions();
    let is_active = explorer.is_active.get();
    let state = explorer.state.read_untracked();
    let vote = state.question.phrase(&state.gnns.vote(case).answer);
    let answer = state.question.phrase(&state.prediction(case).opinion.answer);
    let label = explorer.final_label(case);
    let outcome = if label.source.is_users() {
        format!("Your label stands: {}.", label.labels.join(", "))
    } else if state.is_model_labelled(case) {
        format!("That answer stands: {answer}.")
    } else if state.is_changed_by_teaching(case) {
        format!("The GNN vote was {vote}. After learning from the panel's answers on other nodes, it is {answer}.")
    } else {
        format!("The GNN vote stands: {vote}.")
    };
    let reason = DebatePlan::of(&state, &explorer.spec.read_value()).why_not_debated(case);
    match reason.unwrap_or(NotDebated::NotReached) {
        NotDebated::NotReached if is_active => {
            empty_state(format!("This case is waiting to be debated. Until then the GNN vote stands: {vote}."))
        }
        reason => empty_state(format!("This case was not debated, because {}. {outcome}", reason.clause())),
    }
}

fn round_view(explorer: Explorer, case: CaseId, round: usize) -> impl IntoView {
    let expert_count = explorer.spec.read_value().settings.experts.len();
    let speakers = (0..expert_count).map(Speaker::Expert).chain([Speaker::Summary]);
    view! {
        <h3>{round_title(round)}</h3>
        <div class="round" style=("--experts", expert_count.to_string())>
            {speakers.map(|speaker| turn_card(explorer, case, round, speaker)).collect_view()}
        </div>
    }
}
