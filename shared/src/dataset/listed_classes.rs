//! The classes that `labels.csv` lists, from whose names a graph can be labelled before any of its nodes is.

use super::labelled_graph::{Dataset, Split};

impl Dataset {
    /// Makes classes of the `names`, unless the graph is fully labelled, or they name none of the labels that it has.
    pub(crate) fn list_classes(&mut self, names: Vec<String>) {
        let labels = self.labels();
        let are_its_classes = labels.is_empty() || names.iter().any(|name| labels.contains(name));
        if are_its_classes && (self.has_nodes_to_label() || !self.has_labels_to_learn_from()) {
            self.listed_classes = names;
        }
    }

    /// The error says what to do where there is no class that a file's labels could name.
    pub(crate) fn check_has_classes(&self) -> Result<(), String> {
        if !self.known_classes().is_empty() {
            return Ok(());
        }
        Err(match &self.class_list_fault {
            Some(fault) => format!("the graph has no classes: no node has a label, and {fault}"),
            None => "the graph has no classes, since no node has a label: list them in a labels.csv".to_owned(),
        })
    }

    pub fn has_labels_to_learn_from(&self) -> bool {
        self.nodes.iter().any(|node| !node.labels.is_empty() && matches!(node.split, None | Some(Split::Train)))
    }

    /// Whether the class's name or its description has a word, and so says something of its nodes' texts.
    pub fn has_words_for(&self, class: &str) -> bool {
        let description = self.class_descriptions.get(class).map_or("", String::as_str);
        class.contains(char::is_alphabetic) || description.contains(char::is_alphabetic)
    }
}
