//! A debate, with the experts as columns and the rounds as rows. It can be stepped through.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::Speaker;
use leptos::prelude::*;

use super::page::Page;
use super::turn::TurnCard;
use super::verdict;
use crate::components::button_if;

/// A round is shown in two steps: its experts, and its summary. The vote is the last step.
pub fn step_of(round: usize, speaker: Speaker) -> usize {
    2 * round + 1 + usize::from(speaker == Speaker::Summary)
}

pub fn is_reached(page: Page, step: usize) -> bool {
    page.place.step.get().is_none_or(|shown| shown >= step)
}

fn stepper(page: Page, last: Memo<usize>) -> impl IntoView {
    let step = page.place.step;
    let now = move || step.get().map_or(last.get(), |step| step.min(last.get()));
    let go = move |to: usize| step.set(Some(to).filter(|&to| to < last.get()));
    view! {
        <div class="row tight" role="group" aria-label="Step through the debate">
            {button_if("From the start", move || now() > 1, move || go(1))}
            {button_if("Back", move || now() > 1, move || go(now() - 1))}
            {button_if("Forward", move || now() < last.get(), move || go(now() + 1))}
            <span class="muted small" role="status">
                {move || format!("Step {} of {}", now(), last.get())}
            </span>
        </div>
    }
}

pub fn view(page: Page, case: CaseId) -> AnyView {
    let rounds = Memo::new(move |_| page.state.read().debates.get(&case).map(|debate| debate.rounds.len()));
    let is_decided = Memo::new(move |_| page.state.read().decision(case).is_some());
    let last = Memo::new(move |_| step_of(rounds.get().unwrap_or(0), Speaker::Expert(0)));
    let has_summary = !page.spec.read_value().settings.single_llm;
    let undebated = move || {
        let state = page.state.read_untracked();
        let _ = page.milestones.get();
        let is_due = || state.trial().contains(&case) || state.agenda(&page.spec.read_value().settings).contains(&case);
        let lead = if page.is_active.get() && is_due() {
            "This case awaits its turn. Until then"
        } else {
            "This case was not debated, so"
        };
        view! {
            <p class="empty">
                {format!("{lead} the GNN vote stands: {}.", state.question.words(&state.gnns.vote(case).answer))}
            </p>
        }
    };
    let shown_rounds = move || {
        (0..rounds.get().unwrap_or(0))
            .filter(|&round| is_reached(page, step_of(round, Speaker::Expert(0))))
            .collect::<Vec<_>>()
    };
    view! {
        <section class="card" id="discussion">
            <div class="row spread">
                <h2 id="discussion-title" tabindex="-1">
                    "The discussion"
                </h2>
                {move || is_decided.get().then(|| stepper(page, last))}
            </div>
            {move || rounds.get().is_none().then(undebated)}
            <Show when=move || rounds.get().is_some() && has_summary>
                <p class="muted small">
                    "After each round, the summary agent gives each expert a confidence from 1 to 5."
                </p>
            </Show>
            <For each=shown_rounds key=|round| *round let:round>
                <RoundRow page case round />
            </For>
            <Show when=move || {
                is_decided.get() && is_reached(page, last.get())
            }>{move || untrack(|| verdict::view(page, case))}</Show>
        </section>
    }
    .into_any()
}

#[component]
fn RoundRow(page: Page, case: CaseId, round: usize) -> impl IntoView {
    let experts = page.spec.read_value().settings.experts.len();
    let speakers = (0..experts).map(Speaker::Expert).chain([Speaker::Summary]);
    view! {
        <h3>{if round == 0 { "First opinions".to_owned() } else { format!("Reflection {round}") }}</h3>
        <div class="round" style=("--experts", experts.to_string())>
            {speakers.map(|speaker| view! { <TurnCard page case round speaker /> }).collect_view()}
        </div>
    }
}
