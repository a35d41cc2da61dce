//! The page that gathers students' files and codes.

use graphmoot_core::learn::Class;
use leptos::prelude::*;
use web_sys::File;

use super::class_results::{ClassResults, CodeSource};
use super::class_table::class_card;
use crate::browser::{Route, scoped_spawner};
use crate::components::{button, empty_state, error_message, file_field, link_button, on_dropped_files};
use crate::io::text_of;

pub fn class_results() -> AnyView {
    let results = ClassResults::from_storage();
    let tables = move || {
        let classes = Class::group(&results.hand_ins.read());
        if classes.is_empty() {
            return empty_state("The class table appears here. It is kept in this browser, and sent nowhere.");
        }
        classes.iter().map(|class| class_card(class, results)).collect_view().into_any()
    };
    view! {
        <div class="row spread">
            <h1>"Class results"</h1>
            {link_button("Back to the set", Route::Teach(None).href())}
        </div>
        {import_card(results)}
        {tables}
    }
    .into_any()
}

async fn import_files(results: ClassResults, files: Vec<File>) {
    let mut sources = Vec::new();
    for file in files {
        sources.push(CodeSource { name: file.name(), text: text_of(&file).await });
    }
    results.import(sources);
}

fn import_card(results: ClassResults) -> AnyView {
    let spawn = scoped_spawner();
    let on_files = Callback::new(move |files| spawn(Box::pin(import_files(results, files))));
    on_dropped_files(on_files);
    let pasted = RwSignal::new(String::new());
    let import_pasted =
        move || results.import(vec![CodeSource { name: "the pasted text".to_owned(), text: Ok(pasted.get()) }]);
    let put_back = move || results.can_put_back().then(|| button("Put back", move || results.put_back()));
    let note = view! {
        <span class="muted" role="status">
            {results.note}
        </span>
    };
    view! {
        <section class="card aside" aria-label="Add results">
            {file_field("Drop the students' files anywhere on this page, or choose them", true, on_files)}
            <label class="field">
                <span>"Or paste their codes, with any text around them"</span>
                <textarea rows="3" spellcheck="false" bind:value=pasted />
            </label>
            <div class="row">{button("Add the codes", import_pasted)} {note} {put_back}</div>
            {move || results.error_messages.get().into_iter().map(error_message).collect_view()}
        </section>
    }
    .into_any()
}
