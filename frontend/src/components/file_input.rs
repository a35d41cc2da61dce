//! Takes files from the user.

use leptos::prelude::*;
use web_sys::{DragEvent, File, FileList, HtmlInputElement};

use crate::browser::on_window;

fn files_in(list: Option<FileList>) -> Vec<File> {
    let Some(list) = list else { return Vec::new() };
    (0..list.length()).filter_map(|index| list.get(index)).collect()
}

pub fn file_field(label: &'static str, multiple: bool, on_files: Callback<Vec<File>>) -> AnyView {
    let choose = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        on_files.run(files_in(input.files()));
        // Otherwise the same file could not be chosen again after it was corrected.
        input.set_value("");
    };
    view! {
        <label class="field file-field">
            <span>{label}</span>
            <input type="file" multiple=multiple on:change=choose />
            <span class="button" aria-hidden="true">
                {if multiple { "Choose files…" } else { "Choose a file…" }}
            </span>
        </label>
    }
    .into_any()
}

fn carries_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

/// Takes files that are dropped anywhere on the page, for as long as the caller is shown.
pub fn on_dropped_files(on_files: Callback<Vec<File>>) {
    on_window(leptos::ev::dragover, |event| {
        if carries_files(&event) {
            event.prevent_default();
        }
    });
    on_window(leptos::ev::drop, move |event| {
        if carries_files(&event) {
            event.prevent_default();
            on_files.run(files_in(event.data_transfer().and_then(|data| data.files())));
        }
    });
}
