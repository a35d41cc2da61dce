//! Finds the nodes' labels in a text. A name may have spaces and punctuation in it, and may start as another does.

use std::collections::BTreeMap;

use crate::graph::NodeNumber;

#[derive(Clone, Default)]
pub(super) struct KnownLabels {
    exact: BTreeMap<String, NodeNumber>,
    by_lower_case: BTreeMap<String, NodeNumber>,
    /// In bytes.
    longest: usize,
}

/// Whether a word ends where `rest` starts, after the letter `last`. The point of 2.5 ends none.
pub(super) fn is_word_end(last: char, rest: &str) -> bool {
    let mut letters = rest.chars();
    match letters.next() {
        Some('.') if last.is_ascii_digit() => !letters.next().is_some_and(|next| next.is_ascii_digit()),
        Some(next) => !(next.is_alphanumeric() && last.is_alphanumeric()),
        None => true,
    }
}

impl KnownLabels {
    pub fn of(labels: impl IntoIterator<Item = (NodeNumber, String)>) -> Self {
        let mut known = Self::default();
        for (number, label) in labels {
            known.add(number, label);
        }
        known
    }

    pub fn add(&mut self, number: NodeNumber, label: String) {
        self.longest = self.longest.max(label.len());
        self.by_lower_case.entry(label.to_lowercase()).or_insert(number);
        self.exact.insert(label, number);
    }

    /// Whether no label is a number, so that a number in a sentence can only be a weight.
    pub fn are_words(&self) -> bool {
        self.exact.range("0".to_owned()..":".to_owned()).next().is_none()
    }

    pub fn find(&self, label: &str) -> Option<NodeNumber> {
        self.exact.get(label).or_else(|| self.by_lower_case.get(&label.to_lowercase())).copied()
    }

    /// The node of the longest label that starts the text and that `may_end` before the rest, and the label's length.
    pub fn starting(&self, text: &str, may_end: impl Fn(&str) -> bool) -> Option<(NodeNumber, usize)> {
        let mut found = None;
        for (offset, letter) in text.char_indices().take_while(|&(offset, _)| offset < self.longest) {
            let (label, rest) = text.split_at(offset + letter.len_utf8());
            if is_word_end(letter, rest) && may_end(rest) {
                found = self.find(label).map(|number| (number, label.len())).or(found);
            }
        }
        found
    }
}
