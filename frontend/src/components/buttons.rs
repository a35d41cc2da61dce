//! Buttons, and links that look like them.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use crate::browser::sleep;

const COPIED_NOTE_TIME: Duration = Duration::from_secs(2);

/// Most buttons go through here, which keeps one copy of their code in the wasm.
fn any_button(class: &'static str, text: &'static str, is_disabled: Signal<bool>, action: Callback<()>) -> AnyView {
    // The `disabled` attribute would drop the keyboard's focus.
    let aria_disabled = move || is_disabled.get().then_some("true");
    let press = move |_| {
        if !is_disabled.get() {
            action.run(());
        }
    };
    view! {
        <button type="button" class=class aria-disabled=aria_disabled on:click=press>
            {text}
        </button>
    }
    .into_any()
}

pub fn button(text: &'static str, action: impl Fn() + Send + Sync + 'static) -> AnyView {
    any_button("", text, false.into(), Callback::new(move |()| action()))
}

pub fn primary_button(text: &'static str, action: impl Fn() + Send + Sync + 'static) -> AnyView {
    any_button("primary", text, false.into(), Callback::new(move |()| action()))
}

pub fn button_if(
    text: &'static str,
    is_enabled: impl Fn() -> bool + Send + Sync + 'static,
    action: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    any_button("", text, Signal::derive(move || !is_enabled()), Callback::new(move |()| action()))
}

/// A button that stays pressed, such as a tab or a chip.
pub fn toggle_button(
    class: &'static str,
    text: impl Into<String>,
    is_pressed: impl Fn() -> bool + Send + Sync + 'static,
    action: impl Fn() + 'static,
) -> AnyView {
    view! {
        <button type="button" class=class aria-pressed=move || is_pressed().to_string() on:click=move |_| action()>
            {text.into()}
        </button>
    }
    .into_any()
}

fn any_link(class: &'static str, text: &'static str, href: String) -> AnyView {
    view! {
        <a class=class href=href>
            {text}
        </a>
    }
    .into_any()
}

pub fn link_button(text: &'static str, href: impl Into<String>) -> AnyView {
    any_link("button", text, href.into())
}

pub fn primary_link_button(text: &'static str, href: impl Into<String>) -> AnyView {
    any_link("button primary", text, href.into())
}

#[derive(Clone, Copy)]
enum CopyOutcome {
    Copied,
    Failed,
}

/// Where the browser offers no clipboard, as on a page without HTTPS, the text is shown for copying by hand.
pub fn copy_button(label: &'static str, text: Signal<String>) -> AnyView {
    let outcome = RwSignal::new(None);
    let copy = move || {
        if !window().is_secure_context() {
            outcome.set(Some(CopyOutcome::Failed));
            return;
        }
        let writing = window().navigator().clipboard().write_text(&text.read());
        spawn_local(async move {
            if JsFuture::from(writing).await.is_err() {
                outcome.try_set(Some(CopyOutcome::Failed));
                return;
            }
            outcome.try_set(Some(CopyOutcome::Copied));
            sleep(COPIED_NOTE_TIME).await;
            outcome.try_set(None);
        });
    };
    let outcome_view = move |outcome| match outcome {
        CopyOutcome::Copied => "Copied.".into_any(),
        CopyOutcome::Failed => {
            view! { <textarea aria-label=label rows="2" readonly prop:value=text.get() /> }.into_any()
        }
    };
    let status = view! {
        <span class="muted small copied" role="status">
            {move || outcome.get().map(outcome_view)}
        </span>
    };
    view! { <span class="row">{button(label, copy)} {status}</span> }.into_any()
}
