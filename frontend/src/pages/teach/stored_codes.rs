//! A list of codes in the browser's storage, which several tabs may change.

use leptos::prelude::*;

use crate::browser::{on_window, store, stored};

#[derive(Clone, Copy)]
pub struct StoredCodes {
    key: &'static str,
    codes: RwSignal<Vec<String>>,
    /// False while the browser refuses to store the list, which then lives only in this page.
    is_kept: RwSignal<bool>,
}

fn read(key: &str) -> Vec<String> {
    let text = stored(key).unwrap_or_default();
    // A hand-in's code ends in a semicolon, and need not have a line of its own.
    let codes = text.split_inclusive([';', '\n']).map(str::trim);
    codes.filter(|code| !code.is_empty()).map(str::to_owned).collect()
}

impl StoredCodes {
    /// Follows what other tabs store, for as long as the calling page is shown.
    pub fn open(key: &'static str) -> Self {
        let list = Self { key, codes: RwSignal::new(read(key)), is_kept: RwSignal::new(true) };
        on_window(leptos::ev::storage, move |_| list.show(list.latest()));
        list
    }

    pub fn get(self) -> Vec<String> {
        self.codes.get()
    }

    pub fn is_kept(self) -> bool {
        self.is_kept.get()
    }

    /// Changes the list as it is stored now, so that another tab's change is not undone.
    pub fn update(self, change: impl FnOnce(&mut Vec<String>)) {
        let mut codes = self.latest();
        change(&mut codes);
        self.is_kept.set(store(self.key, &codes.join("\n")));
        self.show(codes);
    }

    pub fn latest(self) -> Vec<String> {
        if self.is_kept.get_untracked() { read(self.key) } else { self.codes.get_untracked() }
    }

    fn show(self, codes: Vec<String>) {
        if codes != *self.codes.read_untracked() {
            self.codes.set(codes);
        }
    }
}
