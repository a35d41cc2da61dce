//! A run's status and progress in words.

use graphmoot_core::api::{Progress, Run, RunSpec, RunStatus};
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

pub fn status_badge(run: &Run) -> AnyView {
    if matches!(run.spec, RunSpec::Imported { is_recording: true, .. }) {
        return badge("recorded", Tone::Plain);
    }
    let tone = match run.status {
        RunStatus::Finished => Tone::Good,
        RunStatus::Failed => Tone::Bad,
        status if status.is_active() => Tone::Accent,
        _ => Tone::Plain,
    };
    badge(run.status.to_string(), tone)
}
