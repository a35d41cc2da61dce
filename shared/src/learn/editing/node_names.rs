//! The names of a scene's nodes.

use std::collections::{BTreeMap, BTreeSet};

use super::change::Key;
use super::scene::Scene;
use super::scene_error::{MAX_NAME_CHARS, SceneError};
use crate::graph::Numbering;
use crate::modqa::Encoding;

/// How names are made for the nodes that have none, so that they fit in with the others.
#[derive(Clone, Copy)]
enum NameStyle {
    LabelsOf(Encoding),
    /// "New1", "New2" and so on.
    New,
}

impl NameStyle {
    fn of(scene: &Scene) -> Self {
        let all_names_are = |test: fn(&str) -> bool| scene.names.values().all(|name| test(name));
        if (0..scene.graph.nodes).any(|key| !scene.names.contains_key(&key)) {
            Self::LabelsOf(scene.encoding)
        } else if all_names_are(|name| name.bytes().all(|byte| byte.is_ascii_digit())) {
            Self::LabelsOf(Encoding::AdjacencyMatrix)
        } else if all_names_are(|name| matches!(name.as_bytes(), [b'A'..=b'Z'])) {
            Self::LabelsOf(Encoding::Expert)
        } else {
            Self::New
        }
    }

    fn first_free(self, id: u32, taken: &BTreeSet<String>) -> String {
        let name = |attempt: u32| match self {
            Self::LabelsOf(encoding) => encoding.label(id + attempt),
            Self::New => format!("New{}", attempt + 1),
        };
        (0..).map(name).find(|name| !taken.contains(name)).unwrap_or_default()
    }
}

impl Scene {
    /// A name for every node that there ever is, or none at all if no node has been given one.
    pub fn all_names(&self) -> BTreeMap<Key, String> {
        let mut names = self.names.clone();
        if names.is_empty() {
            return names;
        }
        let style = NameStyle::of(self);
        let mut taken: BTreeSet<String> = names.values().cloned().collect();
        for (id, key) in (0..).zip(self.all_keys()).filter(|(_, key)| !self.names.contains_key(key)) {
            let name = style.first_free(id, &taken);
            taken.insert(name.clone());
            names.insert(key, name);
        }
        names
    }

    /// Names a node at every step. An empty name takes away the one that it had. Returns a note for the first name.
    pub fn rename(&mut self, key: Key, name: &str) -> Result<Option<String>, SceneError> {
        let name = name.trim();
        if name.is_empty() {
            self.names.remove(&key);
            return Ok(None);
        }
        check_name(name)?;
        let label = |id, other| self.names.get(&other).cloned().unwrap_or_else(|| self.encoding.label(id));
        if (0..).zip(self.all_keys()).any(|(id, other)| other != key && label(id, other) == name) {
            return Err(SceneError::NameTaken(name.to_owned()));
        }
        let ends_renumbering = self.names.is_empty() && self.encoding.numbering() == Numbering::Contiguous;
        self.names.insert(key, name.to_owned());
        let note = "The nodes now go by names, so removing one no longer renumbers the others.";
        Ok(ends_renumbering.then(|| note.to_owned()))
    }

    /// A key is used again once its node is gone, and the next node must not inherit the name.
    pub(super) fn forget_unused_names(&mut self) {
        let keys: BTreeSet<Key> = self.all_keys().filter(|key| self.names.contains_key(key)).collect();
        self.names.retain(|key, _| keys.contains(key));
    }

    pub(super) fn check_names(&self) -> Result<(), SceneError> {
        let mut seen = BTreeSet::new();
        for (&key, name) in &self.names {
            if key >= self.key_bound() {
                return Err(SceneError::BadTimeline);
            }
            check_name(name)?;
            if !seen.insert(name) {
                return Err(SceneError::NameTaken(name.clone()));
            }
        }
        Ok(())
    }
}

fn check_name(name: &str) -> Result<(), SceneError> {
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        return Err(SceneError::BadName(name.to_owned()));
    }
    Ok(())
}
