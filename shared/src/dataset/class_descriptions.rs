//! What a data set's labels mean.

use std::collections::{BTreeMap, BTreeSet};

use super::Dataset;
use crate::wording::{clipped, counted};

/// A label without its letter case and what separates its words. Other marks stay, since "C++" is not "C".
pub fn plain_label(label: &str) -> String {
    let is_separator = |letter: char| letter.is_whitespace() || "_-.,/".contains(letter);
    label.replace(is_separator, "").to_lowercase()
}

impl Dataset {
    pub fn labels(&self) -> BTreeSet<&String> {
        self.nodes.iter().flat_map(|node| &node.labels).collect()
    }

    /// Takes descriptions whose labels may be spelt with other letter case or separators than the nodes'.
    pub(super) fn describe_classes(&mut self, descriptions: BTreeMap<String, String>) -> Result<(), String> {
        let labels = self.labels();
        let mut spellings: BTreeMap<String, Vec<&String>> = BTreeMap::new();
        for &label in &labels {
            spellings.entry(plain_label(label)).or_default().push(label);
        }
        let mut described = BTreeMap::new();
        for (written, description) in descriptions {
            let label = match spellings.get(&plain_label(&written)).map(Vec::as_slice) {
                Some(&[only]) => only.clone(),
                _ => written,
            };
            if described.get(&label).is_some_and(|earlier| *earlier != description) {
                let label = clipped(&label, 60);
                return Err(format!("{label:?} has two different descriptions, under two spellings"));
            }
            described.insert(label, description);
        }
        self.class_descriptions = described;
        Ok(())
    }

    /// Says which descriptions fit no node's label.
    pub(super) fn note_on_unused_descriptions(&self) -> Option<String> {
        self.class_descriptions.keys().next()?;
        let labels = self.labels();
        let unused: Vec<&String> = self.class_descriptions.keys().filter(|label| !labels.contains(label)).collect();
        let example = clipped(unused.first()?, 40);
        Some(format!("Found descriptions of {} that no node has, such as {example:?}.", counted(unused.len(), "label")))
    }

    /// One for each class, which is empty where it has none. If no class has one, there are none.
    pub(super) fn descriptions_of(&self, classes: &[String]) -> Vec<String> {
        if !classes.iter().any(|class| self.class_descriptions.contains_key(class)) {
            return Vec::new();
        }
        classes.iter().map(|class| self.class_descriptions.get(class).cloned().unwrap_or_default()).collect()
    }
}
