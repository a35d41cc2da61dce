//! The teacher's sets and hand-ins, which their browser keeps, and which of them are not yet in a class file.

use std::hash::{DefaultHasher, Hash, Hasher};

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{ExerciseSet, HandIn, class_file};

use super::stored_codes::StoredCodes;

#[derive(Clone, Copy)]
pub struct ClassStore {
    /// The set that is open on the Teach page. There is none until the teacher changes something.
    draft: StoredCodes,
    other_sets: StoredCodes,
    hand_ins: StoredCodes,
    /// A hash of each code that is in a class file.
    saved: StoredCodes,
}

fn hash_of(code: &String) -> String {
    let mut hasher = DefaultHasher::new();
    code.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

fn read_hand_in(code: &str) -> Option<HandIn> {
    HandIn::find_all(code).pop()?.ok()
}

fn read_sets(codes: &[String]) -> Vec<ExerciseSet> {
    codes.iter().filter_map(|code| ExerciseSet::from_code(code).ok()).collect()
}

impl ClassStore {
    pub fn open() -> Self {
        Self {
            draft: StoredCodes::open("draft"),
            other_sets: StoredCodes::open("sets"),
            hand_ins: StoredCodes::open("class"),
            saved: StoredCodes::open("saved"),
        }
    }

    /// False if the browser has refused to store something.
    pub fn is_kept(self) -> bool {
        self.draft.is_kept() && self.other_sets.is_kept() && self.hand_ins.is_kept()
    }

    pub fn draft(self) -> Option<ExerciseSet> {
        read_sets(&self.draft.get()).pop()
    }

    pub fn set_draft(self, code: String) {
        self.draft.update(|draft| *draft = vec![code]);
    }

    pub fn other_sets(self) -> Vec<ExerciseSet> {
        read_sets(&self.other_sets.get())
    }

    /// The draft comes first.
    pub fn sets(self) -> Vec<ExerciseSet> {
        read_sets(&self.set_codes())
    }

    fn set_codes(self) -> Vec<String> {
        [self.draft.get(), self.other_sets.get()].concat()
    }

    /// Makes the set the draft, and keeps the former draft among the other sets.
    pub fn open_set(self, set: &ExerciseSet) {
        let former = self.draft.latest();
        self.other_sets.update(|others| *others = [former, others.clone()].concat());
        self.remove_other_set(set);
        self.set_draft(set.to_code());
    }

    pub fn remove_other_set(self, set: &ExerciseSet) {
        let is_another = |code: &String| ExerciseSet::from_code(code).ok().as_ref() != Some(set);
        self.other_sets.update(|others| others.retain(is_another));
    }

    /// Returns whether the set is new here.
    pub fn add_set(self, set: &ExerciseSet) -> bool {
        let codes = [self.draft.latest(), self.other_sets.latest()].concat();
        let code = set.to_code();
        if codes.contains(&code) {
            return false;
        }
        let list = if codes.is_empty() { self.draft } else { self.other_sets };
        list.update(|codes| codes.push(code));
        true
    }

    pub fn hand_ins(self) -> Vec<HandIn> {
        self.hand_ins.get().iter().filter_map(|code| read_hand_in(code)).collect()
    }

    /// Returns how many of them are new here.
    pub fn add_hand_ins(self, offered: Vec<HandIn>) -> usize {
        let mut added = 0;
        self.hand_ins.update(|codes| {
            let mut known: Vec<HandIn> = codes.iter().filter_map(|code| read_hand_in(code)).collect();
            for hand_in in offered {
                if !known.contains(&hand_in) {
                    codes.push(hand_in.to_text());
                    known.push(hand_in);
                    added += 1;
                }
            }
        });
        added
    }

    pub fn remove_hand_ins(self, removed: &[HandIn]) {
        let stays = |code: &String| read_hand_in(code).is_none_or(|hand_in| !removed.contains(&hand_in));
        self.hand_ins.update(|codes| codes.retain(stays));
    }

    pub fn is_empty(self) -> bool {
        self.set_codes().is_empty() && self.hand_ins.get().is_empty()
    }

    pub fn file_text(self) -> String {
        class_file(&self.set_codes(), &self.hand_ins.get())
    }

    /// How many sets, and how many hand-ins, are in no class file.
    pub fn unsaved(self) -> [usize; 2] {
        let saved = self.saved.get();
        let count = |codes: Vec<String>| codes.iter().filter(|code| !saved.contains(&hash_of(code))).count();
        [count(self.set_codes()), count(self.hand_ins.get())]
    }

    pub fn mark_all_saved(self) {
        let codes = [self.set_codes(), self.hand_ins.get()].concat();
        self.saved.update(|saved| *saved = codes.iter().map(hash_of).collect());
    }

    /// For what came from a class file.
    pub fn mark_saved(self, codes: &[String]) {
        self.saved.update(|saved| saved.extend(codes.iter().map(hash_of)));
    }
}
