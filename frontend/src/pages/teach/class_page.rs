//! The page that gathers students' files and codes.

use graphmoot_core::learn::Class;
use leptos::prelude::*;

use super::class_actions::ClassActions;
use super::class_store::ClassStore;
use super::class_table::class_card;
use super::save_class::heading_with_save;
use crate::browser::Route;
use crate::components::{button, empty_state, file_field, link_button};

const FILES_LABEL: &str = "Drop students' files, saved e-mails or a class file anywhere on this page, or choose them";

pub fn class_results() -> AnyView {
    let store = ClassStore::open();
    let actions = ClassActions::new(store);
    let tables = move || {
        let mut classes = Class::group(&store.hand_ins());
        if classes.is_empty() {
            return empty_state("The class table appears here. It is kept in this browser, and sent nowhere.");
        }
        let sets = store.sets();
        for class in &mut classes {
            class.take_words_from(&sets);
        }
        classes.iter().map(|class| class_card(class, actions)).collect_view().into_any()
    };
    let back = link_button("Back to the set", Route::Teach(None).href());
    (heading_with_save("Class results", store, back), import_card(actions), tables).into_any()
}

fn import_card(actions: ClassActions) -> AnyView {
    let pasted = RwSignal::new(String::new());
    view! {
        <section class="card aside" aria-label="Add results">
            {file_field(FILES_LABEL, true, actions.accept_files())}
            <label class="field">
                <span>"Or paste their codes, with any text around them"</span>
                <textarea rows="3" spellcheck="false" bind:value=pasted />
            </label>
            <div class="row">{button("Add the codes", move || actions.add_pasted(&pasted.get()))}</div>
            {actions.outcome()}
        </section>
    }
    .into_any()
}
