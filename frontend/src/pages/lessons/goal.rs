//! A task's goal, which is ticked off as soon as the learner reaches it.

use leptos::prelude::*;

use crate::components::{Tone, badge};

pub fn goal_line(goal: String, is_reached: Memo<bool>, on_done: Callback<()>) -> AnyView {
    Effect::new(move || {
        if is_reached.get() {
            on_done.run(());
        }
    });
    let tick = move || is_reached.get().then(|| badge("✓ Done", Tone::Good));
    view! { <p class="question">{goal} " " <span role="status">{tick}</span></p> }.into_any()
}
