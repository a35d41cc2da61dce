//! Labelled form fields.

use std::fmt::Display;
use std::str::FromStr;

use graphmoot_core::api::ModelOffer;
use leptos::prelude::*;

/// One of `options`, each a value with its text.
#[component]
pub fn Select<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    value: RwSignal<T>,
    #[prop(into)] options: Signal<Vec<(T, String)>>,
) -> impl IntoView {
    let choose = move |event| {
        let index: Option<usize> = event_target_value(&event).parse().ok();
        if let Some((chosen, _)) = index.and_then(|index| options.get().into_iter().nth(index)) {
            value.set(chosen);
        }
    };
    let option = move |(index, (own, text)): (usize, (T, String))| {
        view! { <option value=index prop:selected=move || *value.read() == own>{text}</option> }
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <select on:change=choose>{move || options.get().into_iter().enumerate().map(option).collect_view()}</select>
        </label>
    }
}

/// One of an enum's values.
#[component]
pub fn Choice<T: Copy + PartialEq + Display + Send + Sync + 'static>(
    label: &'static str,
    value: RwSignal<T>,
    all: &'static [T],
) -> impl IntoView {
    let options: Vec<(T, String)> = all.iter().map(|&option| (option, option.to_string())).collect();
    view! { <Select label value options /> }
}

/// Some of an enum's values, and never none.
#[component]
pub fn Chips<T: Copy + PartialEq + Display + Send + Sync + 'static>(
    label: &'static str,
    chosen: RwSignal<Vec<T>>,
    all: &'static [T],
) -> impl IntoView {
    let chip = move |&option: &T| {
        let toggle = move |_| {
            chosen.update(|chosen| match chosen.contains(&option) {
                true if chosen.len() > 1 => chosen.retain(|&other| other != option),
                true => {}
                false => chosen.push(option),
            });
        };
        let is_chosen = move || chosen.read().contains(&option).to_string();
        view! { <button type="button" class="chip" aria-pressed=is_chosen on:click=toggle>{option.to_string()}</button> }
    };
    view! { <fieldset><legend>{label}</legend><div class="row">{all.iter().map(chip).collect_view()}</div></fieldset> }
}

#[component]
pub fn Text(
    label: &'static str,
    value: RwSignal<String>,
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    view! { <label class="field"><span>{label}</span><input bind:value=value placeholder=placeholder /></label> }
}

/// A number that is always within its range: anything else that is typed is put back.
#[component]
pub fn Number<T>(
    label: &'static str,
    value: RwSignal<T>,
    min: T,
    max: T,
    #[prop(default = "1")] step: &'static str,
) -> impl IntoView
where
    T: Copy + PartialOrd + Display + FromStr + Send + Sync + 'static,
{
    let take = move |event| {
        let typed = event_target_value(&event).parse::<T>().ok();
        value.set(match typed {
            Some(typed) if typed > max => max,
            Some(typed) if typed >= min => typed,
            Some(_) => min,
            None => value.get(),
        });
        event_target::<web_sys::HtmlInputElement>(&event).set_value(&value.get().to_string());
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <input type="number" min=min.to_string() max=max.to_string() step=step prop:value=move || value.get().to_string() on:change=take />
        </label>
    }
}

/// One of the server's models, or any other model of a service that it has a key for.
#[component]
pub fn ModelField(value: RwSignal<String>, offers: Vec<ModelOffer>) -> impl IntoView {
    let chosen = RwSignal::new(offers.first().map(|offer| offer.spec.clone()));
    Effect::new(move || value.set(chosen.get().unwrap_or_default()));
    let offered = offers.iter().map(|offer| (Some(offer.spec.clone()), offer.spec.clone()));
    let options: Vec<(Option<String>, String)> = offered.chain([(None, "Another model…".to_owned())]).collect();
    let note = move || offers.iter().find(|offer| offer.spec == *value.read()).map(|offer| offer.note.clone());
    view! {
        <div class="field">
            <Select label="Model" value=chosen options />
            <Show when=move || chosen.read().is_none()>
                <input class="wide" aria-label="Provider and model" placeholder="openai/…, anthropic/… or ollama/…" bind:value=value />
            </Show>
            <span>{note}</span>
        </div>
    }
}
