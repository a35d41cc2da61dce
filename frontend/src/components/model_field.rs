//! Chooses a language model.

use graphmoot_core::api::ModelOffer;
use leptos::prelude::*;

use super::select::Select;
use crate::browser::Route;

const PLACEHOLDER: &str = "openai/…, anthropic/… or ollama/…";

/// The offer that the form already names, or the first if it names no model.
fn first_choice(spec: &str, offers: &[ModelOffer]) -> Option<String> {
    offers.iter().find(|offer| spec.is_empty() || offer.spec == spec).map(|offer| offer.spec.clone())
}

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
    let chosen = RwSignal::new(first_choice(&value.get_untracked(), &offers));
    if let Some(spec) = chosen.get_untracked() {
        value.set(spec);
    }
    Effect::watch(move || chosen.get(), move |chosen, _, _| value.set(chosen.clone().unwrap_or_default()), false);
    let mut options: Vec<_> = offers.iter().map(|offer| (Some(offer.spec.clone()), offer.spec.clone())).collect();
    options.push((None, "Another model…".to_owned()));
    let is_all_local = offers.iter().all(|offer| offer.spec.starts_with("local/"));
    let models_link = is_all_local.then(|| {
        view! {
            <a class="small" href=Route::Models.href()>
                "Add a hosted model"
            </a>
        }
    });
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
            {models_link}
        </div>
    }
}
