//! Labelled form fields.

use std::fmt::Display;
use std::str::FromStr;

use leptos::prelude::*;

use super::binding::Binding;
use super::buttons::toggle_button;
use super::lists::toggle;

pub fn checkbox(label: impl Into<String>, value: Binding<bool>) -> AnyView {
    let change = move |event| value.set(event_target_checked(&event));
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=move || value.get() on:change=change />
            {label.into()}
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
        let press = move || {
            let is_only_choice = *chosen.read() == [option];
            if !is_only_choice {
                toggle(&mut chosen.write(), option);
            }
        };
        toggle_button("chip", option.to_string(), move || chosen.read().contains(&option), press)
    };
    view! {
        <fieldset>
            <legend>{label}</legend>
            <div class="row">{all.iter().map(chip).collect_view()}</div>
        </fieldset>
    }
}

/// A short text that is set with every key.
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

/// A line of text that is set when the user leaves the field.
pub fn text_line(label: &'static str, value: Binding<String>) -> AnyView {
    let text = Memo::new(move |_| value.get());
    let change = move |event| value.set(event_target_value(&event));
    view! {
        <label class="field">
            <span>{label}</span>
            <input class="wide" prop:value=move || text.get() on:change=change />
        </label>
    }
    .into_any()
}

/// Several lines of text that are set when the user leaves the field.
pub fn text_area(label: &'static str, rows: usize, value: Binding<String>) -> AnyView {
    let text = Memo::new(move |_| value.get());
    let change = move |event| value.set(event_target_value(&event));
    view! {
        <label class="field">
            <span>{label}</span>
            <textarea rows=rows prop:value=move || text.get() on:change=change />
        </label>
    }
    .into_any()
}

/// A number that is clamped to its range. Text that is no number is replaced by the last value.
#[component]
pub fn Number<T>(
    label: &'static str,
    #[prop(into)] value: Binding<T>,
    min: T,
    max: T,
    #[prop(default = "1")] step: &'static str,
) -> impl IntoView
where
    T: Copy + PartialOrd + Display + FromStr + Send + Sync + 'static,
{
    let text = move || value.get().to_string();
    let change = move |event| {
        let number = match event_target_value(&event).parse::<T>() {
            Ok(typed) if typed > max => max,
            Ok(typed) if typed >= min => typed,
            Ok(_) => min,
            Err(_) => value.get(),
        };
        value.set(number);
        event_target::<web_sys::HtmlInputElement>(&event).set_value(&text());
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <input type="number" min=min.to_string() max=max.to_string() step=step prop:value=text on:change=change />
        </label>
    }
}
