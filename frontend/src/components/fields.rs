//! Labelled form fields.

use std::fmt::Display;
use std::str::FromStr;

use graphmoot_core::wording::spaced;
use leptos::prelude::*;
use web_sys::{Event, HtmlInputElement};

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
        toggle_button("chip", spaced(option), move || chosen.read().contains(&option), press)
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

/// Lets a field set its value with every key, so that leaving the field changes nothing on the page. A change at that
/// moment would take away the button that the user is about to click.
#[derive(Clone, Copy)]
struct Typing {
    is_going_on: RwSignal<bool>,
    /// What to write into the field. It waits while the user types, since "0.0" would be rewritten as "0".
    text: Memo<String>,
}

impl Typing {
    fn new(text_of_value: Signal<String>) -> Self {
        let is_going_on = RwSignal::new(false);
        let text = Memo::new(move |before: Option<&String>| {
            let is_going_on = is_going_on.get();
            before.filter(|_| is_going_on).cloned().unwrap_or_else(|| text_of_value.get())
        });
        Self { is_going_on, text }
    }

    /// Returns what the field now holds.
    fn on_input(self, event: &Event) -> String {
        self.is_going_on.set(true);
        event_target_value(event)
    }

    fn end(self) {
        // A field that is being removed loses the focus after its signal is gone.
        self.is_going_on.try_set(false);
    }
}

pub fn text_line(label: &'static str, value: Binding<String>) -> AnyView {
    let typing = Typing::new(Signal::derive(move || value.get()));
    let input = move |event| value.set(typing.on_input(&event));
    view! {
        <label class="field">
            <span>{label}</span>
            <input class="wide" prop:value=typing.text on:input=input on:blur=move |_| typing.end() />
        </label>
    }
    .into_any()
}

/// A line of text that takes the room left in its row, and is set with every key.
#[component]
pub fn GrowingText(
    #[prop(into)] label: String,
    value: Binding<String>,
    #[prop(optional)] placeholder: &'static str,
    #[prop(optional)] is_search: bool,
) -> impl IntoView {
    let text = Memo::new(move |_| value.get());
    view! {
        <label class="field grows">
            <span>{label}</span>
            <input
                class="full"
                type=if is_search { "search" } else { "text" }
                placeholder=placeholder
                prop:value=text
                on:input=move |event| value.set(event_target_value(&event))
            />
        </label>
    }
}

pub fn text_area(label: &'static str, rows: usize, value: Binding<String>) -> AnyView {
    let typing = Typing::new(Signal::derive(move || value.get()));
    let input = move |event| value.set(typing.on_input(&event));
    view! {
        <label class="field">
            <span>{label}</span>
            <textarea rows=rows prop:value=typing.text on:input=input on:blur=move |_| typing.end() />
        </label>
    }
    .into_any()
}

/// A number that is clamped to its range. Text that is no number is replaced by the last value. The field says so.
#[component]
pub fn Number<T>(
    label: &'static str,
    #[prop(into)] value: Binding<T>,
    min: T,
    max: T,
    #[prop(default = "1")] step: &'static str,
    /// Sets the value only once it is entered, for where the 1 on the way to 12 would do harm.
    #[prop(optional)]
    waits_for_entry: bool,
) -> impl IntoView
where
    T: Copy + PartialOrd + Display + FromStr + Send + Sync + 'static,
{
    let typing = Typing::new(Signal::derive(move || value.get().to_string()));
    let note = RwSignal::new(String::new());
    let set_from = move |text: String| {
        let (number, remark) = match text.parse::<T>() {
            Ok(typed) if typed > max => (max, format!("{label}: the limit is {max}, so {typed} became {max}.")),
            Ok(typed) if typed >= min => (typed, String::new()),
            Ok(typed) => (min, format!("{label}: the least is {min}, so {typed} became {min}.")),
            Err(_) => (value.get(), format!("{label}: that number cannot be used, so it stays {}.", value.get())),
        };
        if number != value.get() {
            value.set(number);
        }
        remark
    };
    let input = move |event| {
        let text = typing.on_input(&event);
        // More digits may still mend a number that is too small, but not one that is too large.
        let is_too_large = text.parse::<T>().is_ok_and(|typed| typed > max);
        if !waits_for_entry {
            let remark = set_from(text);
            note.set(if is_too_large { remark } else { String::new() });
        }
    };
    let change = move |event| {
        note.set(set_from(event_target_value(&event)));
        typing.end();
        event_target::<HtmlInputElement>(&event).set_value(&value.get().to_string());
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <input
                type="number"
                min=min.to_string()
                max=max.to_string()
                step=step
                prop:value=typing.text
                on:input=input
                on:change=change
                on:blur=move |_| typing.end()
            />
        </label>
        <span class="note number-note" role="status">
            {note}
        </span>
    }
}
