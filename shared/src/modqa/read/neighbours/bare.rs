//! A list that is all that its sentence says: "[1, 2]", "Node 4: added in step 1" or "Node 3 ❌".

use super::finder::{Finder, Said};
use crate::modqa::read::candidates::Candidate;
use crate::modqa::read::choice::Strength;
use crate::modqa::read::clauses::{NEGATION, REMOVING};
use crate::modqa::read::cues::after_answer_cue;
use crate::modqa::read::edge_statements::ISOLATION;
use crate::modqa::read::mentions::{NodeList, skip_remark};

const TICKS: &str = "✅✓✔☑";
const CROSSES: &str = "❌✗✘✖×";
const OPENERS: &str = "node nodes only just a and also plus either so x";
/// As in "Final: 1, 2" or "Therefore, 1 and 2".
const LABELS: &str = "final finally result conclusion therefore thus hence";
const CLOSERS: &str = "and only too as well";
const APPROVING: &str = "since because from via added as connected directly through due edge yes true original new \
    existing";

impl Finder<'_> {
    pub fn bare(&self, is_marked: bool) -> Option<Said> {
        let sentence = self.sentence;
        let index = self.lists.iter().position(|list| list.first >= self.start)?;
        let list = &self.lists[index];
        let is_labelled = sentence.word_is(self.start, LABELS);
        let is_opener = |at| {
            let is_in_label = is_labelled && (sentence.word_is(at, LABELS) || sentence.word_is(at, "list set"));
            is_in_label || sentence.is_mark(at) || sentence.word_is(at, OPENERS)
        };
        let opens_sentence = (self.start..list.first).all(is_opener);
        let is_heading = list.is_only(self.asked.node) && sentence.len() > 1;
        if !opens_sentence || is_heading || list.is_matrix_row() || self.is_edge(list, is_marked) {
            return None;
        }
        let is_about_it = |node| node == self.asked.node || list.is_only(node);
        let names_no_other = self.lists[index + 1..].iter().all(|later| later.numbers().all(is_about_it));
        let is_one_node = list.members.len() == 1 && list.has_known_node() && names_no_other;
        if is_one_node && self.is_crossed_out(list) {
            return Some(Said::RejectedEntry);
        }
        let is_answer = if self.stands_alone(list) {
            list.has_known_node() || is_marked
        } else {
            is_one_node && !is_labelled && self.is_approved(list)
        };
        let strength = if is_marked { Strength::Marked } else { Strength::Stated };
        let candidate = Candidate { strength, ..self.candidate(list) };
        let is_entry = list.members.len() == 1
            && !is_labelled
            && after_answer_cue(sentence).is_none()
            && (!sentence.is_boxed || sentence.is_list_item);
        is_answer.then_some(if is_entry { Said::Entry(candidate) } else { Said::List(candidate) })
    }

    /// "(1, 2)" is two neighbours only where it is the whole answer.
    fn is_edge(&self, list: &NodeList, is_marked: bool) -> bool {
        let is_pair = self.sentence.mark_is(0, "(") && list.members.len() == 2;
        is_pair && (self.sentence.is_list_item || !is_marked || list.numbers().any(|node| node == self.asked.node))
    }

    /// Whether nothing follows the list, except perhaps an alternative to it.
    fn stands_alone(&self, list: &NodeList) -> bool {
        let sentence = self.sentence;
        let mut rest = skip_remark(sentence, list.last + 1)..sentence.len();
        let next = rest.find(|&at| !sentence.mark_is(at, ")]},") && !sentence.word_is(at, CLOSERS));
        next.is_none_or(|at| sentence.word_is(at, "or maybe possibly"))
    }

    fn has_comment(&self, list: &NodeList) -> bool {
        self.sentence.is_mark(list.last + 1) || self.sentence.is_arrow(list.last + 1)
    }

    fn is_crossed_out(&self, list: &NodeList) -> bool {
        let sentence = self.sentence;
        let is_unticked = sentence.mark_is(0, "[") && sentence.mark_is(1, "]");
        let is_denied =
            sentence.is_list_item && sentence.word_is(list.last + 1, "is") && sentence.word_is(list.last + 2, "not");
        is_unticked
            || is_denied
            || sentence.has_mark(0..sentence.len(), CROSSES)
            || self.has_comment(list) && sentence.has_word(list.last + 1..list.last + 4, "no not false removed deleted")
    }

    fn is_approved(&self, list: &NodeList) -> bool {
        let sentence = self.sentence;
        let first_word = skip_remark(sentence, list.last + 1) + 1;
        let says = |words| sentence.has_word(list.last + 1..sentence.len(), words);
        let is_described = sentence.is_list_item
            && sentence.is_word(first_word)
            && !says(NEGATION)
            && !says(REMOVING)
            && !says(ISOLATION);
        let is_affirmed = sentence.is_list_item
            && sentence.len() == list.last + 3
            && sentence.word_is(sentence.last(), "connected adjacent");
        is_affirmed
            || sentence.has_mark(0..sentence.len(), TICKS)
            || self.has_comment(list) && (is_described || sentence.word_is(first_word, APPROVING))
    }
}
