//! Chooses the runs that a study samples its items from.

use graphmoot_core::api::{Run, RunSpec};
use graphmoot_core::study::{Plan, ReadyScheme};
use leptos::prelude::*;

pub fn is_analysis(run: &Run) -> bool {
    matches!(run.spec, RunSpec::Analysis(_))
}

pub fn run_choice(plan: RwSignal<Plan>, runs: StoredValue<Vec<Run>>) -> impl IntoView {
    let is_of_debates = Memo::new(move |_| plan.read().scheme == Some(ReadyScheme::Debate));
    move || {
        let is_of_debates = is_of_debates.get();
        let runs = runs.read_value();
        let fitting = runs.iter().filter(|run| is_analysis(run) == is_of_debates && run.spec.model().is_some());
        view! {
            <fieldset id="runs">
                <legend>"Runs to sample from"</legend>
                {fitting.map(|run| run_checkbox(plan, run)).collect_view()}
                {if is_of_debates { analyses_hint() } else { benchmarks_hint() }}
            </fieldset>
        }
    }
}

fn analyses_hint() -> AnyView {
    view! { <p class="muted small">"Analyses with experts are listed here. " <a href="#/analyses">"Start one."</a></p> }
        .into_any()
}

fn benchmarks_hint() -> AnyView {
    view! {
        <p class="muted small">
            "To list responses from elsewhere here, run " <code>"graphmoot modqa import FILE"</code> "."
        </p>
    }
    .into_any()
}

fn run_checkbox(plan: RwSignal<Plan>, run: &Run) -> AnyView {
    let id = StoredValue::new(run.id.clone());
    let is_chosen = move || plan.read().runs.contains(&id.get_value());
    let change = move |event| {
        let chosen = &mut plan.write().runs;
        chosen.retain(|other| *other != id.get_value());
        if event_target_checked(&event) {
            chosen.push(id.get_value());
        }
    };
    let text = run.named(format!("{} · {} · {}", run.spec.model().unwrap_or_default(), run.date(), run.id));
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=is_chosen on:change=change />
            <span class="breaks">{text}</span>
        </label>
    }
    .into_any()
}
