//! One sentence, with what is needed to find a node's neighbours in it.

use std::collections::BTreeSet;

use crate::graph::NodeNumber;
use crate::modqa::read::candidates::Candidate;
use crate::modqa::read::choice::Strength;
use crate::modqa::read::clauses::{INDIRECT, past_positions};
use crate::modqa::read::cues::after_answer_cue;
use crate::modqa::read::mentions::{Mention, NodeList, node_lists};
use crate::modqa::read::sentence::Sentence;

pub(super) type List = Candidate<BTreeSet<Mention>>;

#[derive(Clone, Copy)]
pub(super) struct Asked<'a> {
    pub node: NodeNumber,
    /// All of the final graph's.
    pub nodes: &'a [NodeNumber],
}

pub(super) enum Said {
    List(List),
    /// One member of a list that may go on in the next sentence.
    Entry(List),
    /// A line of a checklist, for a node that is no neighbour.
    RejectedEntry,
    /// Two lists, with an "or" between them.
    Either([List; 2]),
    /// Nodes that are no longer neighbours.
    Lost(List),
    /// An edge between two other nodes.
    OtherEdge,
    Nothing,
}

pub(super) struct Finder<'a> {
    pub sentence: &'a Sentence<'a>,
    pub asked: Asked<'a>,
    /// Where an answer would start.
    pub start: usize,
    pub lists: Vec<NodeList>,
    pub is_past: Vec<bool>,
}

impl<'a> Finder<'a> {
    pub fn new(sentence: &'a Sentence<'a>, asked: Asked<'a>) -> Self {
        let start = after_answer_cue(sentence).unwrap_or(if sentence.echoes_prompt { 2 } else { 0 });
        Self { sentence, asked, start, lists: node_lists(sentence), is_past: past_positions(sentence) }
    }

    pub fn strength_at(&self, position: usize) -> Strength {
        if self.is_past[position] { Strength::Aside } else { Strength::Stated }
    }

    pub fn candidate(&self, list: &NodeList) -> List {
        Candidate::new(list.members.iter().cloned().collect(), list.first, list.last, self.strength_at(list.last))
    }

    /// "Indirectly connected to 3", or "connected to 3 through node 2".
    pub fn is_indirect(&self, list: &List) -> bool {
        let sentence = self.sentence;
        let has_go_between = sentence.word_is(list.last + 1, "through via")
            && (sentence.word_is(list.last + 2, "node nodes") || sentence.is_node(list.last + 2));
        let lead = list.first.saturating_sub(4)..list.last + 2;
        let is_direct = sentence.has_word(lead.clone(), "directly direct");
        let ends_so = sentence.word_is(sentence.last(), "indirectly")
            && self.lists.last().is_some_and(|last| last.last == list.last);
        has_go_between || (sentence.has_word(lead, INDIRECT) || ends_so) && !is_direct
    }
}
