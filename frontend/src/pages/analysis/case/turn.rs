//! What one speaker says in one round, word by word as it comes.

use graphmoot_core::chat::{FinishReason, reasoning_trace};
use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{AnalysisState, Attempt, Round, Speaker, Turn, earlier_answer};
use leptos::prelude::*;

use crate::components::speakers::{speaker_class, speaker_mark};
use crate::components::{Tone, badge, joined, reasoning_view};
use crate::pages::analysis::explorer::Explorer;

fn round_of(state: &AnalysisState, case: CaseId, round: usize) -> Option<&Round> {
    state.debates.get(&case)?.rounds.get(round)
}

fn turn_of(state: &AnalysisState, case: CaseId, round: usize, speaker: Speaker) -> Option<&Turn> {
    let round = round_of(state, case, round)?;
    match speaker {
        Speaker::Expert(expert) => round.experts.get(expert),
        Speaker::Summary => Some(&round.summary),
    }
}

fn prompt_text(attempt: &Attempt) -> String {
    joined(attempt.request.messages.iter().map(|message| &message.content), "\n\n———\n\n")
}

fn reply_text(attempt: &Attempt) -> String {
    attempt.reply.as_ref().map(|reply| reply.text.clone()).unwrap_or_default()
}

fn trace_text(attempt: &Attempt) -> String {
    reasoning_trace(attempt.reply.as_ref().map_or("", |reply| &reply.reasoning), &attempt.text)
}

/// Why the reply ended early. It is empty if the reply did not.
pub fn ending_text(attempt: &Attempt) -> String {
    let text = match attempt.reply.as_ref().map(|reply| reply.finish_reason) {
        Some(FinishReason::Length) => "The reply was cut off at its limit on tokens.",
        Some(FinishReason::Refusal | FinishReason::ContentFilter) => "The model or its provider refused to answer.",
        Some(FinishReason::Stop) | None => "",
    };
    text.to_owned()
}

/// The badges over an expert's words.
fn badges(explorer: Explorer, case: CaseId, round: usize, speaker: Speaker) -> Option<Vec<(String, Tone)>> {
    let Speaker::Expert(expert) = speaker else { return None };
    let state = explorer.state.read();
    let this_round = round_of(&state, case, round)?;
    let turn = this_round.experts.get(expert)?;
    let mut badges = Vec::new();
    if let Some(answer) = turn.answer() {
        badges.push((state.question.phrase(answer), Tone::Accent));
        if let Some(earlier_answer) = earlier_answer(&state.debates.get(&case)?.rounds, round, expert) {
            badges.push((format!("changed from {}", state.question.phrase(earlier_answer)), Tone::Bad));
        }
        if this_round.summary.reading().is_some() {
            badges.push((format!("confidence {}", this_round.confidence(expert)), Tone::Plain));
        }
    }
    if turn.attempts.len() > 1 {
        let text = if turn.abstains() { "abstains" } else { "asked twice" };
        badges.push((text.to_owned(), Tone::Bad));
    }
    Some(badges)
}

fn badge_row(badges: Vec<(String, Tone)>) -> impl IntoView {
    view! { <div class="row">{badges.into_iter().map(|(text, tone)| badge(text, tone)).collect_view()}</div> }
}

pub fn turn_card(explorer: Explorer, case: CaseId, round: usize, speaker: Speaker) -> AnyView {
    let of_last_attempt = move |text: fn(&Attempt) -> String| {
        Memo::new(move |_| turn_of(&explorer.state.read(), case, round, speaker)?.attempts.last().map(text))
    };
    let prompt = of_last_attempt(prompt_text);
    let reply = of_last_attempt(reply_text);
    let spoken = of_last_attempt(Attempt::spoken_text);
    let trace = of_last_attempt(trace_text);
    let ending = of_last_attempt(ending_text);
    let ending_note =
        move || ending.get().filter(|text| !text.is_empty()).map(|text| view! { <p class="note">{text}</p> });
    let is_writing = Memo::new(move |_| {
        let state = explorer.state.read();
        let is_unfinished = turn_of(&state, case, round, speaker).is_some_and(|turn| turn.reading().is_none());
        explorer.is_active.get() && is_unfinished
    });
    let badges = Memo::new(move |_| badges(explorer, case, round, speaker));
    let name = explorer.spec.read_value().settings.speaker_name(speaker);
    let is_shown = move || prompt.read().is_some();
    view! {
        <Show when=is_shown>
            <article class=format!("turn {}", speaker_class(speaker))>
                <h3>{speaker_mark(speaker)} {name.clone()}</h3>
                {move || badges.get().map(badge_row)}
                <p class="words small" class:writing=is_writing>
                    {spoken}
                </p>
                {ending_note}
                {move || trace.get().and_then(reasoning_view)}
                <details>
                    <summary>"Exact prompt and reply"</summary>
                    <div class="stack">
                        <pre>{prompt}</pre>
                        <pre>{reply}</pre>
                    </div>
                </details>
            </article>
        </Show>
    }
    .into_any()
}
