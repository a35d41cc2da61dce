//! Opens an exercise set from its link.

use graphmoot_core::learn::ExerciseSet;
use graphmoot_core::learn::code::Coded;
use leptos::prelude::*;

use crate::components::error_message;

/// The set's page, or why the link's code is no set.
pub fn with_set(code: &str, page: impl FnOnce(ExerciseSet) -> AnyView) -> AnyView {
    match ExerciseSet::from_code(code) {
        Ok(set) => page(set),
        Err(cause) => broken_link(format!("This link {cause}")),
    }
}

fn broken_link(message: String) -> AnyView {
    view! {
        <h1>"These exercises cannot be opened"</h1>
        {error_message(message)}
        <p>
            "Ask for the link again. Meanwhile, the " <a href="#/lessons">"lessons"</a> " and the "
            <a href="#/playground">"playground"</a> " are open."
        </p>
    }
    .into_any()
}

pub fn title_of(set: &ExerciseSet) -> String {
    if set.title.trim().is_empty() { "Exercises".to_owned() } else { set.title.clone() }
}
