//! What a data set's labels mean.

use std::collections::{BTreeMap, BTreeSet};

use super::Dataset;
use crate::import::normalised;
use crate::wording::{clipped, counted};

impl Dataset {
    pub fn labels(&self) -> BTreeSet<&String> {
        self.nodes.iter().flat_map(|node| &node.labels).collect()
    }

    /// Takes descriptions whose labels may be spelt with other letter case, spaces or punctuation than the nodes'.
    pub fn describe_classes(&mut self, descriptions: BTreeMap<String, String>) {
        if descriptions.is_empty() {
            return;
        }
        let labels = self.labels();
        let as_nodes_spell_it = |written: &String| {
            let mut alike = labels.iter().filter(|label| normalised(label) == normalised(written));
            match (alike.next(), alike.next()) {
                // "C" and "C++" are alike too, so a label with a row of its own takes no other.
                (Some(&only), None) if !descriptions.contains_key(only) => only.clone(),
                _ => written.clone(),
            }
        };
        self.class_descriptions =
            descriptions.iter().map(|(label, description)| (as_nodes_spell_it(label), description.clone())).collect();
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
