//! Badges, error messages, and what stands in for data that is loading.

use std::fmt::Display;

use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Good,
    Bad,
    Accent,
}

pub fn badge(text: impl Into<String>, tone: Tone) -> AnyView {
    let class = match tone {
        Tone::Plain => "badge",
        Tone::Good => "badge good",
        Tone::Bad => "badge bad",
        Tone::Accent => "badge live",
    };
    view! { <span class=class>{text.into()}</span> }.into_any()
}

pub fn error_message(error: impl Display) -> AnyView {
    view! {
        <p class="problem" role="alert">
            {error.to_string()}
        </p>
    }
    .into_any()
}

#[component]
pub fn ErrorMessage(#[prop(into)] message: Signal<Option<String>>) -> impl IntoView {
    move || message.get().map(error_message)
}

/// The message of the last error in one part of a page.
#[derive(Clone, Copy, Default)]
pub struct ErrorSlot(RwSignal<Option<String>>);

impl ErrorSlot {
    pub fn show(self, error: impl Display) {
        // A request may end after its page was left.
        self.0.try_set(Some(error.to_string()));
    }

    pub fn clear(self) {
        self.0.try_set(None);
    }

    /// Shows the error, or clears the last one and returns the value.
    pub fn report<T>(self, result: Result<T, impl Display>) -> Option<T> {
        match &result {
            Ok(_) => self.clear(),
            Err(error) => self.show(error),
        }
        result.ok()
    }

    pub fn message(self) -> Option<String> {
        self.0.get()
    }

    pub fn view(self) -> AnyView {
        view! { <ErrorMessage message=self.0 /> }.into_any()
    }
}

pub fn loading(text: &'static str) -> AnyView {
    view! {
        <p class="empty" role="status">
            {text}
        </p>
    }
    .into_any()
}

pub fn shown_or_error<T, V: IntoView + 'static>(result: Result<T, impl Display>, view: impl FnOnce(T) -> V) -> AnyView {
    match result {
        Ok(value) => view(value).into_any(),
        Err(error) => error_message(error),
    }
}

/// The view of what was fetched, or its error, or "Loading…" while there is neither.
pub fn loaded<T, V: IntoView + 'static>(
    fetched: Option<Result<T, impl Display>>,
    view: impl FnOnce(T) -> V,
) -> AnyView {
    match fetched {
        Some(result) => shown_or_error(result, view),
        None => loading("Loading…"),
    }
}
