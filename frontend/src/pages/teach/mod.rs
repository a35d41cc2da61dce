//! Exercise sets: building one, working through it, printing it, and gathering the results.

mod builder;
mod class;
mod exercises;
mod printout;

use graphmoot_core::learn::ExerciseSet;
use graphmoot_core::learn::code::Coded;
use leptos::prelude::*;

pub use builder::{add_to_draft, builder};
pub use class::class;
pub use exercises::exercises;
pub use printout::printout;

use crate::components::Trouble;

fn with_set(code: &str, page: impl FnOnce(ExerciseSet) -> AnyView) -> AnyView {
    ExerciseSet::from_code(code).map_or_else(
        |cause| {
            view! {
                <h1>"These exercises cannot be opened"</h1>
                <Trouble message=Some(format!("This link {cause}")) />
                <p>
                    "Ask for the link again. Meanwhile, the " <a href="#/lessons">"lessons"</a> " and the "
                    <a href="#/playground">"playground"</a> " are open."
                </p>
            }
            .into_any()
        },
        page,
    )
}

fn title_of(set: &ExerciseSet) -> String {
    if set.title.trim().is_empty() { "Exercises".to_owned() } else { set.title.clone() }
}
