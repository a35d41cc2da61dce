//! Buttons, and taking files from the user.

use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList, HtmlInputElement};

/// Most buttons go through here, which keeps one copy of their code in the wasm.
fn any_button(class: &'static str, text: &'static str, is_off: Signal<bool>, action: Callback<()>) -> AnyView {
    // A disabled button would drop the keyboard's focus.
    let press = move |_| {
        if !is_off.get() {
            action.run(());
        }
    };
    view! {
        <button type="button" class=class aria-disabled=move || is_off.get().then_some("true") on:click=press>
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
    is_on: impl Fn() -> bool + Send + Sync + 'static,
    action: impl Fn() + Send + Sync + 'static,
) -> AnyView {
    any_button("", text, Signal::derive(move || !is_on()), Callback::new(move |()| action()))
}

/// For what cannot be undone: it must be pressed twice.
pub fn sure_button(text: &'static str, sure_text: &'static str, action: impl Fn() + 'static) -> AnyView {
    let is_sure = RwSignal::new(false);
    view! {
        <button
            type="button"
            on:click=move |_| if is_sure.get() { action() } else { is_sure.set(true) }
            on:blur=move |_| _ = is_sure.try_set(false)
        >
            {move || if is_sure.get() { sure_text } else { text }}
        </button>
    }
    .into_any()
}

/// Where the browser offers no clipboard, as on a page without HTTPS, the text is shown for copying by hand.
pub fn copy_button(label: &'static str, text: Signal<String>) -> AnyView {
    let outcome = RwSignal::new(None::<bool>);
    let copy = move || {
        let writing = window().is_secure_context().then(|| window().navigator().clipboard().write_text(&text.read()));
        leptos::task::spawn_local(async move {
            let is_copied = match writing {
                Some(writing) => JsFuture::from(writing).await.is_ok(),
                None => false,
            };
            outcome.try_set(Some(is_copied));
            if is_copied {
                set_timeout(move || _ = outcome.try_set(None), std::time::Duration::from_secs(2));
            }
        });
    };
    let said = move || {
        if outcome.get()? {
            Some("Copied.".into_any())
        } else {
            Some(view! { <textarea aria-label=label rows="2" readonly prop:value=text.get() /> }.into_any())
        }
    };
    view! {
        <span class="row">
            {button(label, copy)}<span class="muted small copied" role="status">
                {said}
            </span>
        </span>
    }
    .into_any()
}

fn each(files: Option<FileList>) -> Vec<File> {
    files.map(|files| (0..files.length()).filter_map(|index| files.get(index)).collect()).unwrap_or_default()
}

pub fn file_field(label: &'static str, multiple: bool, on_files: Callback<Vec<File>>) -> AnyView {
    let choose = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        on_files.run(each(input.files()));
        // Or the same file could not be chosen again after it was mended.
        input.set_value("");
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <input type="file" multiple=multiple on:change=choose />
        </label>
    }
    .into_any()
}

/// Takes files that are dropped anywhere on the page, for as long as the caller is shown.
pub fn take_dropped_files(on_files: Callback<Vec<File>>) {
    let has_files = |event: &web_sys::DragEvent| {
        event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
    };
    let hovering = window_event_listener(leptos::ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
        }
    });
    let dropping = window_event_listener(leptos::ev::drop, move |event| {
        if has_files(&event) {
            event.prevent_default();
            on_files.run(each(event.data_transfer().and_then(|data| data.files())));
        }
    });
    on_cleanup(move || [hovering, dropping].into_iter().for_each(WindowListenerHandle::remove));
}
