//! The work that students have handed in, which the teacher's browser keeps.

use graphmoot_core::learn::HandIn;
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use crate::browser::{store, stored};
use crate::io::FileError;

const STORAGE_KEY: &str = "class";

/// A file, or the pasted text, that may hold students' codes.
pub struct CodeSource {
    pub name: String,
    pub text: Result<String, FileError>,
}

#[derive(Clone, Copy)]
pub struct ClassResults {
    pub hand_ins: RwSignal<Vec<HandIn>>,
    /// What the last action did.
    pub note: RwSignal<String>,
    pub error_messages: RwSignal<Vec<String>>,
    last_removed: RwSignal<Vec<HandIn>>,
}

impl ClassResults {
    pub fn from_storage() -> Self {
        let text = stored(STORAGE_KEY).unwrap_or_default();
        Self {
            hand_ins: RwSignal::new(HandIn::find_all(&text).into_iter().flatten().collect()),
            note: RwSignal::default(),
            error_messages: RwSignal::default(),
            last_removed: RwSignal::default(),
        }
    }

    pub fn import(self, sources: Vec<CodeSource>) {
        let mut hand_ins = Vec::new();
        let mut errors = Vec::new();
        for CodeSource { name, text } in sources {
            let codes = match text {
                Ok(text) => HandIn::find_all(&text),
                Err(error) => {
                    errors.push(error.to_string());
                    continue;
                }
            };
            if codes.is_empty() {
                errors.push(format!("There is no student's code in {name}. One starts with “graphmoot:”."));
            }
            for (index, code) in codes.into_iter().enumerate() {
                match code {
                    Ok(hand_in) => hand_ins.push(hand_in),
                    Err(cause) => errors.push(format!("Code {} in {name} {cause}", index + 1)),
                }
            }
        }
        self.error_messages.set(errors);
        self.add(hand_ins);
    }

    pub fn remove(self, removed: Vec<HandIn>) {
        self.hand_ins.write().retain(|hand_in| !removed.contains(hand_in));
        self.save_in_browser();
        self.note.set(format!("Removed {}.", counted(removed.len(), "result")));
        self.last_removed.set(removed);
    }

    pub fn can_put_back(self) -> bool {
        !self.last_removed.read().is_empty()
    }

    pub fn put_back(self) {
        let removed = std::mem::take(&mut *self.last_removed.write());
        self.add(removed);
    }

    fn add(self, offered: Vec<HandIn>) {
        let mut added = 0;
        let mut repeated = 0;
        for hand_in in offered {
            if self.hand_ins.read_untracked().contains(&hand_in) {
                repeated += 1;
            } else {
                self.hand_ins.write().push(hand_in);
                added += 1;
            }
        }
        self.save_in_browser();
        let mut note = format!("Added {}.", counted(added, "result"));
        if repeated > 0 {
            note += &format!(" {repeated} already here.");
        }
        self.note.set(note);
    }

    fn save_in_browser(self) {
        let text: String = self.hand_ins.read_untracked().iter().map(HandIn::to_text).collect();
        if !store(STORAGE_KEY, &text) {
            let warning = "This browser does not keep the table, so save the CSV before you leave.";
            self.error_messages.write().push(warning.to_owned());
        }
    }
}
