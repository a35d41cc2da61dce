//! Labelled form fields.

use std::fmt::Display;
use std::str::FromStr;

use graphmoot_core::api::ModelOffer;
use leptos::prelude::*;

use crate::patch::{Piece, keep_filled_then};

/// A value that a field shows and sets: a signal, or a part of something larger.
pub struct Bound<T: Send + Sync + 'static>(Callback<(), T>, Callback<T>);

impl<T: Send + Sync> Clone for Bound<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Bound<T> {}

impl<T: Send + Sync> Bound<T> {
    pub fn new(get: impl Fn() -> T + Send + Sync + 'static, set: impl Fn(T) + Send + Sync + 'static) -> Self {
        Self(Callback::new(move |()| get()), Callback::new(set))
    }

    pub fn get(self) -> T {
        self.0.run(())
    }

    pub fn set(self, value: T) {
        self.1.run(value);
    }
}

impl<T: Clone + Send + Sync> From<RwSignal<T>> for Bound<T> {
    fn from(signal: RwSignal<T>) -> Self {
        Self::new(move || signal.get(), move |value| signal.set(value))
    }
}

/// The markup of every list, which knows no type of value so that the wasm holds it once.
fn select(label: &'static str, texts: Signal<Vec<String>>, index: Bound<usize>) -> AnyView {
    let list = NodeRef::<leptos::html::Select>::new();
    let chosen = Memo::new(move |_| index.get());
    let options = move || texts.get().into_iter().map(|text| Piece::new("option").text(text)).collect();
    let show_chosen = move || list.get().into_iter().for_each(|list| list.set_selected_index(chosen.get() as i32));
    keep_filled_then(Box::new(move || list.get().map(Into::into)), Box::new(options), Box::new(show_chosen));
    let choose = move |_| {
        list.get().and_then(|list| list.selected_index().try_into().ok()).into_iter().for_each(|own| index.set(own))
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <select node_ref=list on:change=choose></select>
        </label>
    }
    .into_any()
}

/// One of `options`, each a value with its text.
#[component]
pub fn Select<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    #[prop(into)] value: Bound<T>,
    #[prop(into)] options: Signal<Vec<(T, String)>>,
) -> impl IntoView {
    let index = move || {
        let value = value.get();
        options.read().iter().position(|(own, _)| *own == value).unwrap_or(0)
    };
    let choose =
        move |index: usize| options.get().into_iter().nth(index).into_iter().for_each(|(own, _)| value.set(own));
    select(
        label,
        Signal::derive(move || options.get().into_iter().map(|(_, text)| text).collect()),
        Bound::new(index, choose),
    )
}

/// One of an enum's values.
#[component]
pub fn Choice<T: Copy + PartialEq + Display + Send + Sync + 'static>(
    label: &'static str,
    #[prop(into)] value: Bound<T>,
    all: &'static [T],
) -> impl IntoView {
    let texts: Vec<String> = all.iter().map(|option| option.to_string().replace('_', " ")).collect();
    let index = move || all.iter().position(|&own| own == value.get()).unwrap_or(0);
    select(
        label,
        texts.into(),
        Bound::new(index, move |index: usize| all.get(index).into_iter().for_each(|&own| value.set(own))),
    )
}

pub fn checkbox(label: &'static str, value: Bound<bool>) -> AnyView {
    view! {
        <label class="check">
            <input
                type="checkbox"
                prop:checked=move || value.get()
                on:change=move |event| value.set(event_target_checked(&event))
            />
            {label}
        </label>
    }
    .into_any()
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
        view! {
            <button type="button" class="chip" aria-pressed=is_chosen on:click=toggle>
                {option.to_string()}
            </button>
        }
    };
    view! {
        <fieldset>
            <legend>{label}</legend>
            <div class="row">{all.iter().map(chip).collect_view()}</div>
        </fieldset>
    }
}

#[component]
pub fn Text(
    label: &'static str,
    value: RwSignal<String>,
    #[prop(optional)] placeholder: &'static str,
) -> impl IntoView {
    view! {
        <label class="field">
            <span>{label}</span>
            <input bind:value=value placeholder=placeholder />
        </label>
    }
}

/// A number that is always within its range: anything else that is typed is put back.
#[component]
pub fn Number<T>(
    label: &'static str,
    #[prop(into)] value: Bound<T>,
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
            <input
                type="number"
                min=min.to_string()
                max=max.to_string()
                step=step
                prop:value=move || value.get().to_string()
                on:change=take
            />
        </label>
    }
}

/// One of the server's models, or any other model of a service that it has a key for.
#[component]
pub fn ModelField(
    value: RwSignal<String>,
    offers: Vec<ModelOffer>,
    #[prop(optional)] is_for_debates: bool,
) -> impl IntoView {
    let chosen = RwSignal::new(offers.first().map(|offer| offer.spec.clone()));
    Effect::new(move || value.set(chosen.get().unwrap_or_default()));
    let offered = offers.iter().map(|offer| (Some(offer.spec.clone()), offer.spec.clone()));
    let options: Vec<(Option<String>, String)> = offered.chain([(None, "Another model…".to_owned())]).collect();
    let note = move || {
        let offer = offers.iter().find(|offer| offer.spec == *value.read())?;
        Some(if is_for_debates { offer.note_for_debates() } else { offer.note.clone() })
    };
    view! {
        <div class="field">
            <Select label="Model" value=chosen options />
            <Show when=move || chosen.read().is_none()>
                <input
                    class="wide"
                    aria-label="Provider and model"
                    placeholder="openai/…, anthropic/… or ollama/…"
                    bind:value=value
                />
            </Show>
            <span>{note}</span>
        </div>
    }
}
