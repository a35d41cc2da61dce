//! Chooses a language model.

use graphmoot_core::api::ModelOffer;
use leptos::prelude::*;

use super::select::Select;

const PLACEHOLDER: &str = "openai/…, anthropic/… or ollama/…";

/// One of the server's models, or any other model of a service that it has a key for.
#[component]
pub fn ModelField(
    value: RwSignal<String>,
    offers: Vec<ModelOffer>,
    /// Whether the model's note says how long a debate takes.
    #[prop(optional)]
    is_for_debates: bool,
) -> impl IntoView {
    // `None` stands for a model that the user types in.
    let chosen = RwSignal::new(offers.first().map(|offer| offer.spec.clone()));
    Effect::new(move || value.set(chosen.get().unwrap_or_default()));
    let mut options: Vec<_> = offers.iter().map(|offer| (Some(offer.spec.clone()), offer.spec.clone())).collect();
    options.push((None, "Another model…".to_owned()));
    let note = move || {
        let offer = offers.iter().find(|offer| offer.spec == *value.read())?;
        Some(if is_for_debates { offer.note_for_debates() } else { offer.note.clone() })
    };
    view! {
        <div class="field">
            <Select label="Model" value=chosen options />
            <Show when=move || chosen.read().is_none()>
                <input class="wide" aria-label="Provider and model" placeholder=PLACEHOLDER bind:value=value />
            </Show>
            <span>{note}</span>
        </div>
    }
}
