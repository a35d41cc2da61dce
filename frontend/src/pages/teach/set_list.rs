//! The teacher's other sets, and the ways to start or open one.

use graphmoot_core::learn::ExerciseSet;
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use super::class_actions::ClassActions;
use super::class_store::ClassStore;
use crate::components::{button, card, confirm_button, file_field, hint};

const STORAGE_HINT: &str = "Your sets and results are kept only in this browser, which may erase them. Safari does so \
    after seven days of use without a visit. “Save the class file” puts them all in one file.";

/// A seed of its own gives the new set other graphs, and its own class table.
fn start_set(store: ClassStore, like: ExerciseSet) {
    let seeds: Vec<u64> = store.sets().iter().map(|set| set.seed).chain([like.seed]).collect();
    let seed = (1..).find(|seed| !seeds.contains(seed)).unwrap_or_default();
    store.open_set(&ExerciseSet { seed, ..like });
}

fn set_row(store: ClassStore, set: ExerciseSet) -> AnyView {
    let summary = format!("{}, seed {}", counted(set.exercises.len(), "exercise"), set.seed);
    let title = set.heading();
    let to_open = set.clone();
    view! {
        <li class="row">
            <strong>{title}</strong>
            <span class="muted small grows">{summary}</span>
            {button("Open", move || store.open_set(&to_open))}
            {confirm_button("Delete", "Delete this set", move || store.remove_other_set(&set))}
        </li>
    }
    .into_any()
}

pub fn set_list(actions: ClassActions) -> AnyView {
    let store = actions.store;
    let rows = move || store.other_sets().into_iter().map(|set| set_row(store, set)).collect_view();
    let body = view! {
        <ul id="other-sets" class="files">
            {rows}
        </ul>
        <div class="row fields">
            {button("Start a new set", move || start_set(store, ExerciseSet::default()))}
            {button("Copy this set with new graphs", move || start_set(store, store.draft().unwrap_or_default()))}
            {file_field("Open a class file", false, actions.accept_files())}
        </div>
        {actions.outcome()}
        {hint(STORAGE_HINT)}
    };
    card("Your other sets", body)
}
