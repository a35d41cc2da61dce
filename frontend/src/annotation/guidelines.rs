//! A study's guidelines, with their examples.

use graphmoot_core::study::{Example, Guidelines};
use leptos::prelude::*;

pub fn guidelines_view(Guidelines { text, examples }: Guidelines) -> AnyView {
    let example = |Example { case, label }| {
        view! {
            <p class="note words">
                <strong>"Example. "</strong>
                {format!("{case} → {label}")}
            </p>
        }
    };
    view! {
        <div class="stack prose">
            <p class="words">{text}</p>
            {examples.into_iter().map(example).collect_view()}
        </div>
    }
    .into_any()
}
