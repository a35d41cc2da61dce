//! The teacher's own words above an exercise.

use graphmoot_core::learn::Exercise;
use leptos::prelude::*;

pub fn teachers_text(exercise: &Exercise) -> Option<AnyView> {
    let text = exercise.text.trim().to_owned();
    (!text.is_empty()).then(|| view! { <p class="teachers-text">{text}</p> }.into_any())
}
