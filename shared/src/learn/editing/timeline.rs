//! Inserts, deletes and moves a scene's changes.

use std::ops::Range;

use strum::VariantArray;

use super::change::Change;
use super::replay::Replay;
use super::scene::Scene;
use super::scene_error::{MAX_CHANGES, SceneError};
use crate::graph::EditKind;
use crate::graph::generate::random_edit;
use crate::random::{Purpose, Stream};
use crate::wording::{counted, listed};

impl Scene {
    /// A few words for each change, in the labels that hold at its step.
    pub fn titles(&self) -> Vec<String> {
        let mut replay = self.replay(0);
        let title = |&change: &Change| {
            let title = replay.title(change);
            let _ = replay.apply(change);
            title
        };
        self.changes.iter().map(title).collect()
    }

    /// Makes the changes after the step shown. Returns a note that names any later ones that they made impossible.
    pub fn insert(&mut self, changes: &[Change]) -> Result<Option<String>, SceneError> {
        if self.changes.len() + changes.len() > MAX_CHANGES {
            return Err(SceneError::TooManyChanges);
        }
        let mut replay = self.replay(self.step);
        for &change in changes {
            replay.apply(change).map_err(SceneError::ImpossibleChange)?;
        }
        let note = self.splice(self.step..self.step, changes, replay);
        self.step += changes.len();
        Ok(note)
    }

    /// Takes out the change that led to the step shown. The note is as for [`Self::insert`].
    pub fn delete(&mut self) -> Option<String> {
        self.step = self.step.checked_sub(1)?;
        self.splice(self.step..self.step + 1, &[], self.replay(self.step))
    }

    /// `replay` has already played the timeline up to the end of `with`.
    fn splice(&mut self, replaced: Range<usize>, with: &[Change], mut replay: Replay) -> Option<String> {
        let titles = if replaced.end < self.changes.len() { self.titles() } else { Vec::new() };
        let later = self.changes.split_off(replaced.end);
        self.changes.truncate(replaced.start);
        self.changes.extend(with);
        let mut dropped = Vec::new();
        for (change, title) in later.into_iter().zip(titles.into_iter().skip(replaced.end)) {
            match replay.apply(change) {
                Ok(()) => self.changes.push(change),
                Err(_) => dropped.push(title),
            }
        }
        self.forget_unused_names();
        dropped_note(&dropped, "later operation")
    }

    /// Swaps the change that led to the step shown with the one at step `to`, and follows it there.
    pub fn swap(&mut self, to: usize) -> Result<(), SceneError> {
        if self.step == 0 || !(1..=self.changes.len()).contains(&to) {
            return Err(SceneError::NothingToSwap);
        }
        let mut swapped = self.clone();
        swapped.changes.swap(self.step - 1, to - 1);
        swapped.check()?;
        *self = Self { step: to, ..swapped };
        Ok(())
    }

    pub fn random_change(&self, seed: u64) -> Option<Change> {
        let replay = self.replay(self.step);
        let edit = random_edit(&replay.state, EditKind::VARIANTS, &mut Stream::new(seed, Purpose::Edits, [0, 0]))?;
        replay.change(edit, self.fresh_key())
    }
}

pub(super) fn dropped_note(titles: &[String], noun: &str) -> Option<String> {
    if titles.is_empty() {
        return None;
    }
    let quoted: Vec<String> = titles.iter().map(|title| format!("“{title}”")).collect();
    Some(format!("Dropped {} that this made impossible: {}.", counted(titles.len(), noun), listed(&quoted)))
}
