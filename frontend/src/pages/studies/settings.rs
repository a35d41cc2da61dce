//! The numbers of a study's plan.

use graphmoot_core::modqa::generate::Modification;
use graphmoot_core::names::Named;
use graphmoot_core::study::{Plan, ReadyScheme};
use leptos::prelude::*;
use strum::VariantArray;

use super::editors::{part, text_line};
use crate::components::{Bound, Number, checkbox};

fn count(label: &'static str, value: Bound<usize>, min: usize, max: usize) -> AnyView {
    view! { <Number label value min max /> }.into_any()
}

/// None chosen stands for all.
fn some_of(label: &'static str, chosen: Bound<Vec<String>>, all: Vec<&'static str>) -> AnyView {
    let chip = move |name: &'static str| {
        let has = move || chosen.get().iter().any(|own| own == name);
        let toggle = move |_| {
            chosen.set(
                chosen.get().into_iter().filter(|own| own != name).chain((!has()).then(|| name.to_owned())).collect(),
            )
        };
        view! {
            <button type="button" class="chip" aria-pressed=move || has().to_string() on:click=toggle>
                {name.replace('_', " ")}
            </button>
        }
    };
    view! {
        <fieldset>
            <legend>{label}</legend>
            <div class="row tight">{all.into_iter().map(chip).collect_view()}</div>
        </fieldset>
    }
    .into_any()
}

fn code(label: &'static str, value: Bound<Option<String>>) -> AnyView {
    let set = move |text: String| value.set(Some(text.trim().to_owned()).filter(|text| !text.is_empty()));
    text_line(label, Bound::new(move || value.get().unwrap_or_default(), set))
}

pub fn sample(plan: RwSignal<Plan>) -> AnyView {
    let has_debates = Memo::new(move |_| plan.read().scheme == Some(ReadyScheme::Debate));
    let filters = move || {
        let outcomes =
            |all: &[&'static str]| some_of("Of the wrong ones, only", part!(plan.sample.outcomes), all.to_vec());
        if has_debates.get() {
            return outcomes(&["broken", "still_wrong"]);
        }
        let matrices = Bound::new(
            move || plan.read().sample.matrices_only == Some(true),
            move |only| plan.write().sample.matrices_only = Some(only),
        );
        view! {
            {some_of(
                "Only the operations",
                part!(plan.sample.operations),
                Modification::VARIANTS.iter().map(|it| it.name()).collect(),
            )}
            {outcomes(&["wrong", "unreadable", "truncated", "refused"])}
            {checkbox("Only answers that are matrices", matrices)}
        }
        .into_any()
    };
    view! {
        <div class="row fields">
            {count("Items", part!(plan.sample.items), 1, 5000)}
            {count("Labels an item", part!(plan.labels_per_item), 1, 100)}
            <Number label="Share graded correct" value=part!(plan.sample.correct_share) min=0.0 max=1.0 step="0.05" />
            <Number label="Seed" value=part!(plan.sample.seed) min=0 max=999_999 />
        </div>
        <div class="row fields">{filters}</div>
    }
    .into_any()
}

pub fn workers(plan: RwSignal<Plan>) -> AnyView {
    let places = Bound::new(
        move || plan.read().max_workers.unwrap_or(0),
        move |most| plan.write().max_workers = (most > 0).then_some(most),
    );
    view! {
        <details>
            <summary>"Practice, qualification and gold"</summary>
            <div class="stack">
                <div class="row fields">
                    {count("Practice items", part!(plan.practice_items), 0, 50)}
                    {count("Qualification items", part!(plan.qualification_items), 0, 50)}
                    {count("Right to pass", part!(plan.qualification_to_pass), 0, 50)}
                    {count("Attempts", part!(plan.qualification_attempts), 1, 10)}
                    {count("Gold items", part!(plan.gold_items), 0, 500)}
                    {count("One gold in", part!(plan.gold_every), 2, 1000)}
                </div>
            </div>
        </details>
        <details>
            <summary>"Workers, pay and Prolific"</summary>
            <div class="stack">
                <div class="row fields">
                    {count("Items a worker", part!(plan.quota), 1, 100_000)}
                    {count("Places (0 for any)", places, 0, 100_000)}
                    <Number label="Lease, minutes" value=part!(plan.lease_minutes) min=0.01 max=10_080.0 step="any" />
                    <Number label="Pay a label" value=part!(plan.pay_per_label) min=0.0 max=1e6 step="any" />
                </div>
                <div class="row fields">
                    {code("Completion code", part!(plan.completion_code))}
                    {code("Screened-out code", part!(plan.screened_out_code))}
                </div>
                {checkbox("Only workers from Prolific", part!(plan.prolific_only))}
                {checkbox("The workers are simulated, and every table should say so", part!(plan.simulated))}
            </div>
        </details>
    }
    .into_any()
}
