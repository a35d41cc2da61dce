//! A debate, with the experts as columns and the rounds as rows.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::Speaker;
use leptos::prelude::*;

use super::steps::{first_step_of, is_reached, stepper};
use super::turn::turn_card;
use super::verdict::verdict_view;
use crate::components::{empty_state, hint};
use crate::pages::analysis::explorer::Explorer;

const ABOUT_CONFIDENCES: &str = "After each round, the summary agent gives each expert a confidence from 1 to 5.";

pub fn debate_card(explorer: Explorer, case: CaseId) -> AnyView {
    // `None` until the debate begins.
    let round_count = Memo::new(move |_| explorer.state.read().debates.get(&case).map(|debate| debate.rounds.len()));
    let is_decided = Memo::new(move |_| explorer.state.read().decision(case).is_some());
    let vote_step = Memo::new(move |_| first_step_of(round_count.get().unwrap_or(0)));
    let has_summary_agent = !explorer.spec.read_value().settings.single_llm;
    let shows_confidences = move || has_summary_agent && round_count.get().is_some();
    let shown_rounds = move || {
        let rounds = 0..round_count.get().unwrap_or(0);
        rounds.filter(|&round| is_reached(explorer, first_step_of(round))).collect::<Vec<_>>()
    };
    let shows_vote = move || is_decided.get() && is_reached(explorer, vote_step.get());
    view! {
        <section class="card" id="discussion">
            <div class="row spread">
                <h2 id="discussion-title" tabindex="-1">
                    "The debate"
                </h2>
                {move || is_decided.get().then(|| stepper(explorer, vote_step))}
            </div>
            {move || round_count.get().is_none().then(|| no_debate_notice(explorer, case))}
            <Show when=shows_confidences>{hint(ABOUT_CONFIDENCES)}</Show>
            <For each=shown_rounds key=|round| *round children=move |round| round_view(explorer, case, round) />
            <Show when=shows_vote>{move || untrack(|| verdict_view(explorer, case))}</Show>
        </section>
    }
    .into_any()
}

fn no_debate_notice(explorer: Explorer, case: CaseId) -> AnyView {
    explorer.track_predictions();
    let is_active = explorer.is_active.get();
    let state = explorer.state.read_untracked();
    let settings = &explorer.spec.read_value().settings;
    let vote = state.question.words(&state.gnns.vote(case).answer);
    let is_queued = is_active && (state.trial().contains(&case) || state.agenda(settings).contains(&case));
    if is_queued {
        empty_state(format!("This case is waiting to be debated. Until then the GNN vote stands: {vote}."))
    } else {
        empty_state(format!("This case was not debated, so the GNN vote stands: {vote}."))
    }
}

fn round_view(explorer: Explorer, case: CaseId, round: usize) -> impl IntoView {
    let expert_count = explorer.spec.read_value().settings.experts.len();
    let speakers = (0..expert_count).map(Speaker::Expert).chain([Speaker::Summary]);
    let title = if round == 0 { "First opinions".to_owned() } else { format!("Reflection {round}") };
    view! {
        <h3>{title}</h3>
        <div class="round" style=("--experts", expert_count.to_string())>
            {speakers.map(|speaker| turn_card(explorer, case, round, speaker)).collect_view()}
        </div>
    }
}
