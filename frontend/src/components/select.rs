//! Drop-down lists.

use std::fmt::Display;

use graphmoot_core::wording::spaced;
use leptos::prelude::*;

use super::binding::Binding;
use crate::browser::{VirtualElement, render_children_then};

/// The markup of every list. It is not generic, so that the wasm holds it once.
fn select(label: &'static str, texts: Signal<Vec<String>>, index: Binding<usize>) -> AnyView {
    let list = NodeRef::<leptos::html::Select>::new();
    let selected = Memo::new(move |_| index.get());
    let options = move || texts.get().into_iter().map(|text| VirtualElement::new("option").text(text)).collect();
    let show_selected = move || {
        if let Some(list) = list.get() {
            list.set_selected_index(selected.get() as i32);
        }
    };
    render_children_then(Box::new(move || list.get().map(Into::into)), Box::new(options), Box::new(show_selected));
    let choose = move |_| {
        if let Some(list) = list.get()
            && let Ok(chosen) = list.selected_index().try_into()
        {
            index.set(chosen);
        }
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
    #[prop(into)] value: Binding<T>,
    #[prop(into)] options: Signal<Vec<(T, String)>>,
) -> impl IntoView {
    let texts = Signal::derive(move || options.get().into_iter().map(|(_, text)| text).collect());
    let index = move || {
        let value = value.get();
        options.read().iter().position(|(option, _)| *option == value).unwrap_or(0)
    };
    let choose = move |index: usize| {
        if let Some((option, _)) = options.get().into_iter().nth(index) {
            value.set(option);
        }
    };
    select(label, texts, Binding::new(index, choose))
}

/// One of an enum's values.
#[component]
pub fn Choice<T: Copy + PartialEq + Display + Send + Sync + 'static>(
    label: &'static str,
    #[prop(into)] value: Binding<T>,
    all: &'static [T],
) -> impl IntoView {
    let texts: Vec<String> = all.iter().map(spaced).collect();
    let index = move || all.iter().position(|&option| option == value.get()).unwrap_or(0);
    let choose = move |index: usize| {
        if let Some(&option) = all.get(index) {
            value.set(option);
        }
    };
    select(label, texts.into(), Binding::new(index, choose))
}
