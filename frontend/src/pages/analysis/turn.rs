//! What one speaker says in one round, word by word as it comes.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{AnalysisState, Reading, Round, Speaker, Turn};
use leptos::prelude::*;

use super::discussion::{is_reached, step_of};
use super::page::Page;
use crate::components::badge;

fn round_of(state: &AnalysisState, case: CaseId, round: usize) -> Option<&Round> {
    state.debates.get(&case)?.rounds.get(round)
}

fn turn_of(round: &Round, speaker: Speaker) -> Option<&Turn> {
    match speaker {
        Speaker::Expert(expert) => round.experts.get(expert),
        Speaker::Summary => Some(&round.summary),
    }
}

/// The badges over an expert's words, each a text and a tone.
fn remarks(page: Page, case: CaseId, round: usize, expert: usize) -> Option<Vec<(String, &'static str)>> {
    let state = &*page.state.read();
    let held = round_of(state, case, round)?;
    let turn = held.experts.get(expert)?;
    let before = round_of(state, case, round.wrapping_sub(1)).and_then(|earlier| earlier.experts.get(expert)?.answer());
    let is_scored = turn.answer().is_some()
        && held.summary.reading().is_some()
        && is_reached(page, step_of(round, Speaker::Summary));
    let remarks = [
        turn.answer().map(|answer| (state.question.words(answer), "live")),
        before
            .filter(|&before| turn.answer().is_some_and(|now| now != before))
            .map(|before| (format!("changed from {}", state.question.words(before)), "bad")),
        is_scored.then(|| (format!("confidence {}", held.confidence(expert)), "")),
        (turn.attempts.len() > 1).then(|| (if turn.abstains() { "abstains" } else { "asked twice" }.to_owned(), "bad")),
    ];
    Some(remarks.into_iter().flatten().collect())
}

#[component]
pub(super) fn TurnCard(page: Page, case: CaseId, round: usize, speaker: Speaker) -> impl IntoView {
    let of_attempt = move |text: fn(&graphmoot_core::gmagent::Attempt) -> String| {
        Memo::new(move |_| {
            page.state.with(|state| turn_of(round_of(state, case, round)?, speaker)?.attempts.last().map(text))
        })
    };
    let prompt = of_attempt(|attempt| {
        attempt.request.messages.iter().map(|message| message.content.as_str()).collect::<Vec<_>>().join("\n\n———\n\n")
    });
    let raw_reply = of_attempt(|attempt| attempt.reply.as_ref().map(|reply| reply.text.clone()).unwrap_or_default());
    let words = of_attempt(|attempt| match &attempt.reading {
        Some(Reading::Opinion { analysis, .. }) => analysis.clone(),
        Some(Reading::Summary { insights, summary, .. }) if insights.is_empty() && !summary.is_empty() => {
            summary.clone()
        }
        Some(Reading::Summary { insights, summary, .. }) if !insights.is_empty() => {
            format!("Key insights: {insights}\nGlobal summary: {summary}")
        }
        _ => attempt.text.clone(),
    });
    let is_writing = Memo::new(move |_| {
        let is_open =
            |state: &AnalysisState| Some(turn_of(round_of(state, case, round)?, speaker)?.reading().is_none());
        page.is_active.get() && is_open(&page.state.read()) == Some(true)
    });
    let (name, expert) = match speaker {
        Speaker::Expert(expert) => (page.spec.read_value().settings.experts[expert].name.clone(), Some(expert)),
        Speaker::Summary => ("Summary agent".to_owned(), None),
    };
    let remarks = Memo::new(move |_| remarks(page, case, round, expert?));
    view! {
        <Show when=move || prompt.read().is_some() && is_reached(page, step_of(round, speaker))>
            <article class="turn" class:summary=expert.is_none()>
                <h3>{name.clone()}</h3>
                {move || {
                    remarks
                        .get()
                        .map(|remarks| {
                            view! {
                                <div class="row">
                                    {remarks.into_iter().map(|(text, tone)| badge(text, tone)).collect_view()}
                                </div>
                            }
                        })
                }}
                <p class="words small" class:writing=is_writing>
                    {words}
                </p>
                <details>
                    <summary>"Exact prompt and reply"</summary>
                    <div class="stack">
                        <pre>{prompt}</pre>
                        <pre>{raw_reply}</pre>
                    </div>
                </details>
            </article>
        </Show>
    }
}
