//! Nodes, cases and answers as a reader is shown them. Files and prompts use the plain ids and class names instead.

use super::answer::{Answer, Target};
use super::labelled_graph::Dataset;
use super::question::{CaseId, Question};
use crate::graph::NodeId;
use crate::wording::clipped;

/// How much of each node a pair's caption shows.
const PAIR_CAPTION_CHARS: usize = 36;

impl Dataset {
    /// The node's whole id, and as much of its text as makes about `max_chars`: "20: A study of…".
    pub fn caption(&self, node: NodeId, max_chars: usize) -> String {
        let Some(node) = self.nodes.get(node.index()) else { return String::new() };
        let text = node.text.strip_prefix(&format!("{}: ", node.id)).unwrap_or(&node.text).trim();
        let room = max_chars.saturating_sub(node.id.chars().count()).max(max_chars / 3);
        if text.is_empty() || text == node.id {
            node.id.clone()
        } else {
            format!("{}: {}", node.id, clipped(text, room))
        }
    }
}

impl Answer {
    pub fn link_words(&self) -> &'static str {
        if self.is_link() { "linked" } else { "not linked" }
    }
}

impl Question {
    /// A node's id, or both ids of a pair with the starts of their texts.
    pub fn caption(&self, dataset: &Dataset, case: CaseId) -> String {
        match self.pairs.get(case.index()) {
            Some(ends) => ends.map(|end| dataset.caption(end, PAIR_CAPTION_CHARS)).join(" – "),
            None => self.title(dataset, case),
        }
    }

    /// As [`Self::words`], but a pair is "linked" or "not linked", since "yes" means nothing without its question.
    pub fn phrase(&self, answer: &Answer) -> String {
        if self.target == Target::Link { answer.link_words().to_owned() } else { self.words(answer) }
    }

    pub fn class_phrase(&self, class: usize) -> String {
        self.phrase(&Answer::of([class]))
    }
}
