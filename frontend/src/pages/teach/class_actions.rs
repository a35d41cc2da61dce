//! Adds to the teacher's class and removes from it, and says what each action did.

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{ExerciseSet, HandIn, find_sets, is_class_file};
use graphmoot_core::wording::counted;
use leptos::prelude::*;
use web_sys::File;

use super::class_store::ClassStore;
use crate::browser::scoped_spawner;
use crate::components::{button, error_message, on_dropped_files};
use crate::io::text_of;

#[derive(Clone, Copy)]
pub struct ClassActions {
    pub store: ClassStore,
    pub error_messages: RwSignal<Vec<String>>,
    /// What the last action did.
    note: RwSignal<String>,
    last_removed: RwSignal<Vec<HandIn>>,
}

/// What some files, or a pasted text, hold.
#[derive(Default)]
struct Found {
    sets: Vec<ExerciseSet>,
    hand_ins: Vec<HandIn>,
    /// The codes of those that are in a class file.
    saved: Vec<String>,
    errors: Vec<String>,
}

impl Found {
    fn read(&mut self, name: &str, text: &str) {
        let sets = find_sets(text);
        let hand_ins = HandIn::find_all(text);
        if sets.is_empty() && hand_ins.is_empty() {
            self.errors.push(format!("There is no student's code in {name}. One starts with “graphmoot:”."));
        }
        if is_class_file(text) {
            self.saved.extend(sets.iter().flatten().map(ExerciseSet::to_code));
            self.saved.extend(hand_ins.iter().flatten().map(HandIn::to_text));
        }
        for (number, set) in (1..).zip(sets) {
            match set {
                Ok(set) => self.sets.push(set),
                Err(cause) => self.errors.push(format!("Set {number} in {name} {cause}")),
            }
        }
        for (number, hand_in) in (1..).zip(hand_ins) {
            match hand_in {
                Ok(hand_in) => self.hand_ins.push(hand_in),
                Err(cause) => self.errors.push(format!("Code {number} in {name} {cause}")),
            }
        }
    }
}

impl ClassActions {
    pub fn new(store: ClassStore) -> Self {
        Self {
            store,
            error_messages: RwSignal::default(),
            note: RwSignal::default(),
            last_removed: RwSignal::default(),
        }
    }

    /// Takes the files that are dropped on the page. A file field takes the callback.
    pub fn accept_files(self) -> Callback<Vec<File>> {
        let spawn = scoped_spawner();
        let on_files = Callback::new(move |files| spawn(Box::pin(self.add_files(files))));
        on_dropped_files(on_files);
        on_files
    }

    async fn add_files(self, files: Vec<File>) {
        let mut found = Found::default();
        for file in files {
            match text_of(&file).await {
                Ok(text) => found.read(&file.name(), &text),
                Err(error) => found.errors.push(error.to_string()),
            }
        }
        self.add(found);
    }

    pub fn add_pasted(self, text: &str) {
        let mut found = Found::default();
        found.read("the pasted text", text);
        self.add(found);
    }

    fn add(self, Found { sets, hand_ins, saved, errors }: Found) {
        let offered = sets.len() + hand_ins.len();
        let new_sets = sets.iter().filter(|set| self.store.add_set(set)).count();
        let new_hand_ins = self.store.add_hand_ins(hand_ins);
        self.store.mark_saved(&saved);
        let results = counted(new_hand_ins, "result");
        let mut note = if sets.is_empty() {
            format!("Added {results}.")
        } else {
            format!("Added {} and {results}.", counted(new_sets, "set"))
        };
        let repeated = offered - new_sets - new_hand_ins;
        if repeated > 0 {
            note += &format!(" {repeated} already here.");
        }
        self.note.set(note);
        self.error_messages.set(errors);
    }

    pub fn remove(self, removed: Vec<HandIn>) {
        self.store.remove_hand_ins(&removed);
        self.note.set(format!("Removed {}.", counted(removed.len(), "result")));
        self.last_removed.set(removed);
    }

    fn put_back(self) {
        let hand_ins = std::mem::take(&mut *self.last_removed.write());
        self.add(Found { hand_ins, ..Found::default() });
    }

    /// What the last action did, and what went wrong.
    pub fn outcome(self) -> AnyView {
        let can_put_back = move || !self.last_removed.read().is_empty();
        view! {
            <div class="row class-outcome">
                <span class="muted" role="status">
                    {self.note}
                </span>
                {move || can_put_back().then(|| button("Put back", move || self.put_back()))}
            </div>
            {move || self.error_messages.get().into_iter().map(error_message).collect_view()}
        }
        .into_any()
    }
}
