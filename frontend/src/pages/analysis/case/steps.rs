//! Steps through a debate. Steps count from 1. A round has two, its experts and its summary, and the vote is last.

use graphmoot_core::gmagent::Speaker;
use leptos::prelude::*;

use crate::components::button_if;
use crate::pages::analysis::explorer::Explorer;

pub fn first_step_of(round: usize) -> usize {
    2 * round + 1
}

pub fn step_of(round: usize, speaker: Speaker) -> usize {
    match speaker {
        Speaker::Expert(_) => first_step_of(round),
        Speaker::Summary => first_step_of(round) + 1,
    }
}

pub fn is_reached(explorer: Explorer, step: usize) -> bool {
    explorer.view_state.read().step.is_none_or(|shown| shown >= step)
}

pub fn stepper(explorer: Explorer, last_step: Memo<usize>) -> impl IntoView {
    let current = move || {
        let step = explorer.view_state.read().step;
        step.unwrap_or(usize::MAX).min(last_step.get())
    };
    let go_to = move |step: usize| {
        let step = (step < last_step.get()).then_some(step);
        explorer.view_state.write().step = step;
    };
    view! {
        <div class="row tight" role="group" aria-label="Step through the debate">
            {button_if("From the start", move || current() > 1, move || go_to(1))}
            {button_if("Back", move || current() > 1, move || go_to(current() - 1))}
            {button_if("Forward", move || current() < last_step.get(), move || go_to(current() + 1))}
            <span class="muted small" role="status">
                {move || format!("Step {} of {}", current(), last_step.get())}
            </span>
        </div>
    }
}
