//! Joins a list of neighbours, which may be spread over several sentences.

use std::collections::BTreeSet;

use super::finder::{Asked, Said};
use super::one_sentence::said_in;
use crate::graph::NodeNumber;
use crate::modqa::question::Answer;
use crate::modqa::read::candidates::{Candidate, Readings};
use crate::modqa::read::choice::Strength;
use crate::modqa::read::clauses::REMOVING;
use crate::modqa::read::cues::{Cues, conclusion_at, starts_supposition};
use crate::modqa::read::mentions::{Mention, resolve};
use crate::modqa::read::prose::Prose;
use crate::modqa::read::sentence::Sentence;
use crate::modqa::read::value::{Read, ReadValue, Unreadable};

type Members = BTreeSet<Mention>;

const ADDING_TO_A_LIST: &str = "also additionally addition too furthermore moreover another besides";
const ADDING_AN_EDGE: &str = "add adds added adding newly";

/// `nodes` are those of the final graph, for an answer such as "all the others".
pub fn read(prose: &Prose, asked: NodeNumber, nodes: &[NodeNumber]) -> Result<Read, Unreadable> {
    let mut reader = NeighbourReader {
        asked: Asked { node: asked, nodes },
        readings: Readings::new(),
        previous: Previous::Nothing,
        follows_removal: false,
        entry_depth: 0,
    };
    for sentence in prose.sentences() {
        reader.read_sentence(&sentence);
    }
    reader.readings.choose(|given| {
        let (numbers, unknown_names) = resolve(&given.value, &prose.names);
        Read { span: given.span, value: ReadValue::Answer(Answer::Nodes(numbers)), unknown_names }
    })
}

/// What the sentence before was.
#[derive(Clone, Copy, PartialEq)]
enum Previous {
    Nothing,
    /// A list alone, with nothing but such lists before it.
    OpeningList,
    List,
    Entry(Strength),
    /// An edge between two other nodes, or one of the asked node's among such edges.
    WholeGraph,
    Other,
}

struct NeighbourReader<'a> {
    asked: Asked<'a>,
    readings: Readings<Members>,
    previous: Previous,
    /// Whether something has been removed since the latest list, which is then out of date.
    follows_removal: bool,
    /// How far the latest entry is indented.
    entry_depth: usize,
}

impl NeighbourReader<'_> {
    fn read_sentence(&mut self, sentence: &Sentence) {
        let is_announced = self.readings.is_announced(sentence);
        let is_opening = matches!(self.previous, Previous::Nothing | Previous::OpeningList) && !sentence.is_list_item;
        let is_marked = is_announced || is_opening || self.previous == Previous::Nothing;
        let said = if sentence.ends_with_mark("?") { Said::Nothing } else { said_in(sentence, self.asked, is_marked) };
        self.follows_removal |= sentence.contains_word(REMOVING);
        let mut candidates = Vec::new();
        let is_supposed = (0..sentence.len()).any(|at| starts_supposition(sentence, at));
        self.previous = match said {
            _ if self.is_note_in_list(sentence, &said) => match self.previous {
                Previous::Entry(_) => self.previous,
                _ => Previous::Other,
            },
            // What would be so changes no list.
            Said::List(list) | Said::Entry(list) if is_supposed => {
                candidates.push(list);
                Previous::Other
            }
            Said::Lost(_) if is_supposed => Previous::Other,
            Said::Nothing => Previous::Other,
            Said::RejectedEntry if matches!(self.previous, Previous::Entry(_)) => self.previous,
            Said::RejectedEntry => Previous::Other,
            Said::OtherEdge => Previous::WholeGraph,
            Said::Entry(entry) if entry.strength == Strength::Vague && self.previous == Previous::WholeGraph => {
                Previous::WholeGraph
            }
            Said::Lost(lost) => {
                self.take_out(sentence, &lost);
                Previous::Other
            }
            Said::Entry(entry) => {
                let strength = entry.strength;
                self.entry_depth = sentence.depth;
                candidates.extend(self.extend_latest(sentence, entry, true));
                Previous::Entry(strength)
            }
            Said::List(list) => {
                let is_bare = is_opening && !is_announced && list.strength == Strength::Marked;
                candidates.extend(self.extend_latest(sentence, list, false));
                if is_bare { Previous::OpeningList } else { Previous::List }
            }
            Said::Either(lists) => {
                candidates.extend(lists);
                Previous::Other
            }
        };
        self.follows_removal &= candidates.is_empty();
        self.readings.add(sentence, candidates);
    }

    /// Whether the sentence is what is left of a struck-out entry, or a comment on the entry before. The list goes on.
    fn is_note_in_list(&self, sentence: &Sentence, said: &Said) -> bool {
        let follows_entry = matches!(self.previous, Previous::Entry(_));
        if sentence.has_struck_text && (sentence.is_list_item || follows_entry) {
            let gives_nodes = match said {
                Said::List(list) | Said::Entry(list) => !list.value.is_empty() || sentence.contains_word("none"),
                Said::Either(_) => true,
                _ => false,
            };
            return !gives_nodes;
        }
        let is_under_entry = sentence.is_list_item && (!sentence.starts_line || sentence.depth > self.entry_depth);
        let starts_afresh = sentence.ends_with_mark(":")
            || sentence.contains_word(REMOVING)
            || Cues::of(sentence, 0..sentence.len()).corrects;
        follows_entry && is_under_entry && matches!(said, Said::Nothing) && !starts_afresh
    }

    /// Adds the members to the latest list if they continue it. Otherwise they come back, as a list of their own.
    fn extend_latest(
        &mut self,
        sentence: &Sentence,
        list: Candidate<Members>,
        is_entry: bool,
    ) -> Option<Candidate<Members>> {
        let cues = Cues::of(sentence, 0..sentence.len());
        let starts_afresh = cues.corrects
            || conclusion_at(sentence).is_some()
            || self.readings.is_announced(sentence)
            || sentence.contains_word("only final");
        let follows_entry = is_entry && matches!(self.previous, Previous::Entry(strength) if list.strength <= strength);
        let follows_list = matches!(self.previous, Previous::List | Previous::Entry(_)) && !sentence.is_list_item;
        let Some(latest) = self.readings.latest_mut() else { return Some(list) };
        let is_next_entry = follows_entry && !cues.corrects;
        let is_stated = list.strength == Strength::Stated && !list.value.is_empty();
        let is_new = list.value.is_disjoint(&latest.given.value) && !latest.given.value.is_empty();
        let goes_on = follows_list && is_stated && is_new && latest.strength >= Strength::Stated && !cues.moves_on;
        let is_added = tells_of_a_new_edge(sentence) && (is_new || list.value.len() == 1);
        let says_as_well = sentence.word_is(list.last + 1, "as") && sentence.word_is(list.last + 2, "well");
        let is_addition = (sentence.contains_word(ADDING_TO_A_LIST) || says_as_well) && list.strength > Strength::Aside;
        let adds = (goes_on || is_added && is_stated) && !starts_afresh || is_addition && !sentence.is_boxed;
        if !is_next_entry && (!adds || self.follows_removal) {
            // What is added to a list that is out of date is no whole list.
            return (!is_addition).then_some(list);
        }
        latest.given.value.extend(list.value);
        latest.given.span[1] = sentence.span(list.first, list.last)[1];
        if !is_next_entry {
            latest.strength = latest.strength.max(list.strength);
        }
        None
    }

    /// "It is no longer connected to 3" changes the latest list.
    fn take_out(&mut self, sentence: &Sentence, lost: &Candidate<Members>) {
        let Some(latest) = self.readings.latest_mut() else { return };
        if lost.value.is_subset(&latest.given.value) {
            for member in &lost.value {
                latest.given.value.remove(member);
            }
            latest.given.span[1] = sentence.span(lost.first, lost.last)[1];
            self.follows_removal = false;
        }
    }
}

fn tells_of_a_new_edge(sentence: &Sentence) -> bool {
    let is_new_edge = |at| sentence.word_is(at, "new") && !sentence.word_is(at + 1, "graph matrix numbering node");
    sentence.contains_word(ADDING_AN_EDGE) || (0..sentence.len()).any(is_new_edge)
}
