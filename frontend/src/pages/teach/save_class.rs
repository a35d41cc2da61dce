//! Saves the teacher's sets and hand-ins as one file, and says when some are in no file yet.

use graphmoot_core::wording::{counted, listed};
use leptos::prelude::*;

use super::class_store::ClassStore;
use crate::browser::{on_window, today};
use crate::components::{ErrorSlot, Tone, badge, button_if, error_message};
use crate::io::save;

const NOT_KEPT: &str = "This browser does not keep your work, so save the class file before you leave this page.";

fn status(store: ClassStore) -> Option<AnyView> {
    if store.is_empty() {
        return None;
    }
    let counts = store.unsaved().into_iter().zip(["set", "result"]);
    let unsaved: Vec<String> =
        counts.filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun)).collect();
    if unsaved.is_empty() {
        return Some(badge("✓ All saved in a class file", Tone::Good));
    }
    Some(badge(format!("Unsaved: {}", listed(&unsaved)), Tone::Bad))
}

/// The page's heading, with the state of the teacher's work and a link to their other page.
pub fn heading_with_save(title: &'static str, store: ClassStore, link: AnyView) -> AnyView {
    let error = ErrorSlot::default();
    let save_file = move || {
        let name = format!("graphmoot-class-{}.txt", today());
        if error.report(save(&name, "text/plain", &store.file_text())).is_some() {
            store.mark_all_saved();
        }
    };
    let would_lose_work = move || !store.is_kept() && store.unsaved() != [0, 0];
    on_window(leptos::ev::beforeunload, move |event| {
        if would_lose_work() {
            event.prevent_default();
        }
    });
    view! {
        <div class="row spread">
            <h1>{title}</h1>
            <div class="row aside">
                <span id="unsaved">{move || status(store)}</span>
                {button_if("Save the class file", move || !store.is_empty(), save_file)}
                {link}
            </div>
        </div>
        {error.view()}
        {move || would_lose_work().then(|| error_message(NOT_KEPT))}
    }
    .into_any()
}
