//! The numbers and filters of a study's plan.

use graphmoot_core::modqa::generate::Modification;
use graphmoot_core::names::Named;
use graphmoot_core::study::{Plan, ReadyScheme};
use leptos::prelude::*;
use strum::VariantArray;

use crate::components::{Binding, Number, bind_field, checkbox, spaced, text_line, toggle, toggle_button};

const OUTCOME_FILTER: &str = "Of the wrong answers, only these outcomes";
const MINUTES_IN_A_WEEK: f64 = 10_080.0;

fn count_field(label: &'static str, value: Binding<usize>, min: usize, max: usize) -> AnyView {
    view! { <Number label value min max /> }.into_any()
}

/// Choosing none stands for all.
fn filter_chips(label: &'static str, chosen: Binding<Vec<String>>, names: &[&'static str]) -> AnyView {
    let chip = |&name: &&'static str| {
        let is_chosen = move || chosen.get().iter().any(|other| other == name);
        toggle_button("chip", spaced(name), is_chosen, move || chosen.update(|chosen| toggle(chosen, name.to_owned())))
    };
    view! {
        <fieldset>
            <legend>{label}</legend>
            <div class="row tight">{names.iter().map(chip).collect_view()}</div>
        </fieldset>
    }
    .into_any()
}

fn optional_text(label: &'static str, value: Binding<Option<String>>) -> AnyView {
    let set = move |text: String| {
        let text = text.trim();
        value.set((!text.is_empty()).then(|| text.to_owned()));
    };
    text_line(label, Binding::new(move || value.get().unwrap_or_default(), set))
}

pub fn sample_fields(plan: RwSignal<Plan>) -> AnyView {
    let is_of_debates = Memo::new(move |_| plan.read().scheme == Some(ReadyScheme::Debate));
    let filters = move || if is_of_debates.get() { debate_filters(plan) } else { response_filters(plan) };
    let correct_share = bind_field!(plan.sample.correct_share);
    view! {
        <div class="row fields">
            {count_field("Items", bind_field!(plan.sample.items), 1, 5000)}
            {count_field("Labels per item", bind_field!(plan.labels_per_item), 1, 100)}
            <Number label="Share graded correct" value=correct_share min=0.0 max=1.0 step="0.05" />
            <Number label="Seed" value=bind_field!(plan.sample.seed) min=0 max=999_999 />
        </div>
        <div class="row fields">{filters}</div>
    }
    .into_any()
}

fn debate_filters(plan: RwSignal<Plan>) -> AnyView {
    filter_chips(OUTCOME_FILTER, bind_field!(plan.sample.outcomes), &["broken", "still_wrong"])
}

fn response_filters(plan: RwSignal<Plan>) -> AnyView {
    let operations: Vec<&str> = Modification::VARIANTS.iter().map(|modification| modification.name()).collect();
    let outcomes = ["wrong", "unreadable", "truncated", "refused"];
    let matrices_only = Binding::new(
        move || plan.read().sample.matrices_only == Some(true),
        move |is_on| plan.write().sample.matrices_only = Some(is_on),
    );
    view! {
        {filter_chips("Only these operations", bind_field!(plan.sample.operations), &operations)}
        {filter_chips(OUTCOME_FILTER, bind_field!(plan.sample.outcomes), &outcomes)}
        {checkbox("Only answers that are matrices", matrices_only)}
    }
    .into_any()
}

pub fn qualification_fields(plan: RwSignal<Plan>) -> AnyView {
    let fields = [
        count_field("Practice items", bind_field!(plan.practice_items), 0, 50),
        count_field("Qualification items", bind_field!(plan.qualification_items), 0, 50),
        count_field("Right answers to pass", bind_field!(plan.qualification_to_pass), 0, 50),
        count_field("Attempts", bind_field!(plan.qualification_attempts), 1, 10),
        count_field("Gold items", bind_field!(plan.gold_items), 0, 500),
        count_field("One gold item in every", bind_field!(plan.gold_every), 2, 1000),
    ];
    view! {
        <div class="stack">
            <div class="row fields">{fields}</div>
        </div>
    }
    .into_any()
}

pub fn worker_fields(plan: RwSignal<Plan>) -> AnyView {
    let max_workers = Binding::new(
        move || plan.read().max_workers.unwrap_or(0),
        move |count| plan.write().max_workers = (count > 0).then_some(count),
    );
    let lease = bind_field!(plan.lease_minutes);
    view! {
        <div class="stack">
            <div class="row fields">
                {count_field("Items per worker", bind_field!(plan.quota), 1, 100_000)}
                {count_field("Workers, at most (0 for no limit)", max_workers, 0, 100_000)}
                <Number label="Minutes an item stays reserved" value=lease min=0.01 max=MINUTES_IN_A_WEEK step="any" />
                <Number label="Pay per label" value=bind_field!(plan.pay_per_label) min=0.0 max=1e6 step="any" />
            </div>
            <div class="row fields">
                {optional_text("Completion code", bind_field!(plan.completion_code))}
                {optional_text("Screened-out code", bind_field!(plan.screened_out_code))}
            </div>
            {checkbox("Only workers from Prolific", bind_field!(plan.prolific_only))}
            {checkbox("The workers are simulated, and every table should say so", bind_field!(plan.simulated))}
        </div>
    }
    .into_any()
}
