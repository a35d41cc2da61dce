//! A run's status and progress in words.

use graphmoot_core::api::{Progress, Run, RunStatus};
use graphmoot_core::wording::{duration, thousands};
use leptos::prelude::*;

use super::status::{Tone, badge};

pub fn progress_text(progress: &Progress) -> String {
    let activity = if progress.activity.is_empty() { "Starting" } else { &progress.activity };
    let mut text = match progress.total {
        0 => format!("{activity}…"),
        total => format!("{activity}: {} of {}", thousands(progress.done), thousands(total)),
    };
    if let Some(seconds) = progress.seconds_left {
        text += &format!(", about {} left", duration(seconds));
    }
    text
}

pub(super) fn progress_bar(run: Signal<Run>) -> impl IntoView {
    let total = move || run.read().progress.total;
    // A bar with no value shows that the total is not known yet.
    let done = move || (total() > 0).then(|| run.read().progress.done);
    view! { <progress aria-label="Progress" max=move || total().max(1) value=done /> }
}

/// The status, and how many requests failed. Only a run in which none did gets the colour of success.
pub(super) fn status_badges(run: &Run) -> AnyView {
    if run.is_recording() {
        return badge("recorded", Tone::Plain);
    }
    let tone = match run.status {
        RunStatus::Finished if run.failed_requests == 0 => Tone::Good,
        RunStatus::Failed => Tone::Bad,
        status if status.is_active() => Tone::Accent,
        _ => Tone::Plain,
    };
    let failures = run.failures_in_words().map(|text| badge(text, Tone::Bad));
    (badge(run.status.to_string(), tone), failures).into_any()
}
