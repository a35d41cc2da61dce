//! Finds nodes' names in text.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::graph::NodeNumber;
use crate::modqa::problem::Problem;

/// By the lower-case first word; of names that share it, the longest comes first.
pub(super) struct Names(BTreeMap<String, Vec<(String, NodeNumber)>>);

impl Names {
    pub fn of(problem: &Problem) -> Self {
        let mut names: BTreeMap<String, Vec<(String, NodeNumber)>> = BTreeMap::new();
        if problem.has_names() {
            for (name, number) in problem.final_labels().all(0..problem.nodes_ever()).into_iter().zip(0..) {
                let first_word = name[..word_length(&name)].to_lowercase();
                names.entry(first_word).or_default().push((name, number));
            }
            for sharing in names.values_mut() {
                sharing.sort_by_key(|(name, _)| Reverse(name.len()));
            }
        }
        Self(names)
    }

    /// Whether the nodes go by their numbers.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The node whose name starts `rest`, and that name's length.
    pub fn name_at(&self, rest: &str) -> Option<(NodeNumber, usize)> {
        if self.is_empty() {
            return None;
        }
        let sharing = self.0.get(&rest[..word_length(rest)].to_lowercase())?;
        let fits = |name: &str, ignore_case: bool| {
            let Some((start, after)) = rest.split_at_checked(name.len()) else { return false };
            let is_same = if ignore_case { start.eq_ignore_ascii_case(name) } else { start == name };
            is_same && word_length(after) == 0
        };
        let exact = sharing.iter().find(|(name, _)| fits(name, false));
        // In lower case, names of a letter or two are words: "a", "an", "at".
        let (name, number) = exact.or_else(|| sharing.iter().find(|(name, _)| fits(name, name.len() > 2)))?;
        Some((*number, name.len()))
    }
}

pub(super) fn word_length(text: &str) -> usize {
    text.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(text.len())
}
