//! The words of GraphGPT's two prompts, and the nodes whose graph tokens they hold.
//!
//! An instruction comes first and is the same for all nodes, so the model reads it once. About 20 tokens follow it.

use std::collections::{HashMap, HashSet};

use graphmoot_core::random::{Purpose, Stream};
use graphmoot_core::wording::clipped;

use crate::decoder::FrozenDecoder;
use crate::error::{ModelError, TrainingError};
use crate::gnn::graph::TrainingGraph;

pub(super) const MATCHING_INSTRUCTION: &str = "Each graph token stands for a node. Write the text of the last node.";
pub(super) const BEFORE_GRAPH_TOKENS: &str = "Nodes:";
pub(super) const BEFORE_TEXT: &str = "\nText:";
pub(super) const BEFORE_ANSWER: &str = "\nCategory:";
/// How much of a node's text a prompt holds.
pub(super) const TEXT_TOKENS: usize = 12;
const NEIGHBOURS: usize = 3;
const MAX_CLASS_LIST_CHARACTERS: usize = 1000;

fn as_words(class: &str) -> String {
    class.replace('_', " ")
}

pub(super) fn task_instruction(classes: &[String]) -> String {
    let names: Vec<String> = classes.iter().map(|class| as_words(class)).collect();
    let list = clipped(&names.join(", "), MAX_CLASS_LIST_CHARACTERS);
    format!("The graph tokens stand for a node and its neighbours. Which category is the node in: {list}?")
}

/// The token that stands for each class in an answer.
pub(super) fn class_tokens(decoder: &FrozenDecoder, classes: &[String]) -> Result<Vec<u32>, ModelError> {
    let tokens_of = |class: &String| decoder.tokens(&format!(" {}", as_words(class)));
    let names: Vec<Vec<u32>> = classes.iter().map(tokens_of).collect::<Result<_, _>>()?;
    let tokens = decoder.vocabulary_size();
    Ok(distinct_tokens(&names, tokens).ok_or(TrainingError::TooManyClasses { classes: classes.len(), tokens })?)
}

/// For each name, its first token that occurs in no other. Failing that it gets any token that is still free.
fn distinct_tokens(names: &[Vec<u32>], vocabulary_size: usize) -> Option<Vec<u32>> {
    let mut name_counts: HashMap<u32, usize> = HashMap::new();
    for token in names.iter().flat_map(HashSet::<&u32>::from_iter) {
        *name_counts.entry(*token).or_default() += 1;
    }
    let mut taken = HashSet::new();
    let mut chosen = Vec::new();
    for name in names {
        let own = name.iter().copied().filter(|token| name_counts[token] == 1);
        let in_no_name = (0..vocabulary_size as u32).rev().filter(|token| !name_counts.contains_key(token));
        let token = own.chain(name.iter().copied()).chain(in_no_name).find(|token| !taken.contains(token))?;
        taken.insert(token);
        chosen.push(token);
    }
    Some(chosen)
}

/// For each node, a few of its neighbours at random, and then the node itself.
pub(super) fn neighbourhoods(graph: &TrainingGraph, seed: u64) -> Vec<Vec<i64>> {
    let mut lists = vec![Vec::new(); graph.node_count];
    for arc in graph.arcs() {
        lists[arc.target as usize].push(i64::from(arc.source));
    }
    for (node, list) in lists.iter_mut().enumerate() {
        // A stream for each node, so that a change elsewhere in the graph leaves its sample as it is.
        Stream::new(seed, Purpose::Walks, [node as u64, u64::MAX]).shuffle(list);
        list.truncate(NEIGHBOURS);
        list.push(node as i64);
    }
    lists
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_whose_names_start_alike_or_have_the_same_tokens_get_different_ones() {
        assert_eq!(distinct_tokens(&[vec![1, 2], vec![1, 3], vec![1]], 9), Some(vec![2, 3, 1]));
        assert_eq!(distinct_tokens(&[vec![1, 2], vec![2, 1], vec![1, 1], vec![]], 9), Some(vec![1, 2, 8, 7]));
        assert_eq!(distinct_tokens(&[vec![0], vec![1], vec![1]], 2), None);
    }
}
