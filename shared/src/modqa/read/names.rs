//! Finds nodes' names in text.
//!
//! The readers know a node by its *key*. That is its number, unless the problem gives names: a name such as "10" is
//! read as any number is, and a removed row's name has no number left.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::graph::{NodeId, NodeNumber, Numbering};
use crate::modqa::problem::Problem;

/// Beside names that are numbers, the keys of the other names start here.
const FIRST_WORD_KEY: u32 = 1 << 31;

#[derive(Default)]
pub(super) struct Names {
    /// Each name with its node, by the lower-case first word. Of names that share it, the longest comes first.
    by_first_word: BTreeMap<String, Vec<(String, NodeId)>>,
    /// By node id.
    keys: Vec<u32>,
    /// By key, the node's number in the final graph, or its name if it has none.
    final_nodes: BTreeMap<u32, Result<NodeNumber, String>>,
    /// By number in the final graph.
    final_keys: Vec<u32>,
    has_numbers: bool,
}

impl Names {
    pub fn of(problem: &Problem) -> Self {
        if !problem.has_names() {
            return Self::default();
        }
        let labels = problem.labels().all(0..problem.nodes_ever());
        let mut names = Self { has_numbers: labels.iter().any(|name| as_number(name).is_some()), ..Self::default() };
        for (name, id) in labels.into_iter().zip(0..) {
            let number = as_number(&name);
            let key = number.unwrap_or(if names.has_numbers { FIRST_WORD_KEY + id } else { id });
            names.keys.push(key);
            names.final_nodes.insert(key, Err(name.clone()));
            if number.is_none() {
                let first_word = name[..word_length(&name)].to_lowercase();
                names.by_first_word.entry(first_word).or_default().push((name, NodeId(id)));
            }
        }
        for sharing in names.by_first_word.values_mut() {
            sharing.sort_by_key(|(name, _)| Reverse(name.len()));
        }
        names.final_keys = after_removals(names.keys.clone(), problem);
        names.final_nodes.extend(names.final_keys.iter().copied().zip((0..).map(Ok)));
        names
    }

    /// Whether no number is a node.
    pub fn are_all_words(&self) -> bool {
        !self.by_first_word.is_empty() && !self.has_numbers
    }

    /// The key of the node that has this number in the final graph.
    pub fn key(&self, number: NodeNumber) -> u32 {
        self.final_keys.get(number as usize).copied().unwrap_or(number)
    }

    /// The number that the key's node has in the final graph, or else its name.
    pub fn number(&self, key: u32) -> Result<NodeNumber, String> {
        if self.keys.is_empty() {
            return Ok(key);
        }
        self.final_nodes.get(&key).cloned().unwrap_or_else(|| Err(key.to_string()))
    }

    /// The key of the node whose name starts `rest`, and that name's length.
    pub fn key_at(&self, rest: &str) -> Option<(u32, usize)> {
        self.node_at(rest).map(|(id, length)| (self.keys[id.index()], length))
    }

    /// The node whose name starts `rest`, and that name's length.
    pub fn node_at(&self, rest: &str) -> Option<(NodeId, usize)> {
        if self.by_first_word.is_empty() {
            return None;
        }
        let sharing = self.by_first_word.get(&rest[..word_length(rest)].to_lowercase())?;
        let fits = |name: &str, ignore_case: bool| {
            let Some((start, after)) = rest.split_at_checked(name.len()) else { return false };
            let is_same = start == name || ignore_case && start.to_lowercase() == name.to_lowercase();
            is_same && word_length(after) == 0
        };
        let exact = sharing.iter().find(|(name, _)| fits(name, false));
        // In lower case, names of a letter or two are words: "a", "an", "at".
        let (name, id) = exact.or_else(|| sharing.iter().find(|(name, _)| fits(name, name.len() > 2)))?;
        Some((*id, name.len()))
    }
}

/// The value of a name such as "10", but not of "010".
fn as_number(name: &str) -> Option<u32> {
    name.parse().ok().filter(|&number: &u32| number < FIRST_WORD_KEY && number.to_string() == name)
}

/// The keys by final number, where `keys` are by id.
fn after_removals(mut keys: Vec<u32>, problem: &Problem) -> Vec<u32> {
    if problem.encoding.numbering() == Numbering::Contiguous {
        for row in problem.operations.iter().filter_map(|edit| edit.removed_node()) {
            if (row as usize) < keys.len() {
                keys.remove(row as usize);
            }
        }
    }
    keys
}

pub(super) fn word_length(text: &str) -> usize {
    text.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(text.len())
}
