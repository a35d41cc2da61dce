//! What the rest of a sentence does to the list of neighbours that it has given.

use std::ops::Range;

use super::finder::{Finder, List, Said};
use crate::modqa::read::candidates::Candidate;
use crate::modqa::read::clauses::{NEGATION, REMOVING};
use crate::modqa::read::mentions::NodeList;
use crate::modqa::read::sentence::Kind;

const ALTERNATIVE: &str = "or maybe possibly perhaps";

/// How a later list in the sentence stands to the neighbours so far.
enum Relation {
    /// "1 and 2 from the start, and now also to 4".
    Continues,
    /// "1 and 2, or 1 and 3".
    Competes,
    /// "{0, 1, 3} - {0} = {1, 3}".
    Replaces,
    /// The sentence has turned to something else.
    Ends,
    Unrelated,
}

impl Finder<'_> {
    /// `kind` makes a list or an entry of the result.
    pub fn with_what_follows(&self, mut list: List, kind: fn(List) -> Said) -> Said {
        let sentence = self.sentence;
        let end_of_first = list.last;
        let mut previous_last = list.last;
        for later in self.lists.iter().filter(|later| later.first > end_of_first) {
            let next = self.candidate(later);
            match self.relation(previous_last + 1..later.first, later) {
                Relation::Continues if !list.value.is_empty() => {
                    list.strength = list.strength.max(next.strength);
                    list.value.extend(next.value);
                    list.last = next.last;
                }
                Relation::Competes => return Said::Either([list, next]),
                Relation::Replaces => list = Candidate { strength: list.strength, ..next },
                Relation::Ends => break,
                Relation::Continues | Relation::Unrelated => {}
            }
            previous_last = later.last;
        }
        let after = sentence.skip_word(sentence.skip_mark(list.last + 1, ","), "and");
        let is_abbreviated =
            sentence.kind(after) == Some(Kind::Ellipsis) || sentence.word_is(after, "etc among others");
        if is_abbreviated { Said::Nothing } else { kind(list) }
    }

    /// `between` holds the positions since the list before.
    fn relation(&self, between: Range<usize>, later: &NodeList) -> Relation {
        let sentence = self.sentence;
        let has = |words| sentence.has_word(between.clone(), words);
        let before = later.first - 1;
        let is_bracketed = sentence.mark_is(before, "[{");
        if is_bracketed && sentence.mark_is(before.wrapping_sub(1), "=") && between.len() <= 3 {
            return Relation::Replaces;
        }
        let is_subject = sentence.word_is(later.last + 1, "is are was were has have s");
        if is_subject || has(NEGATION) || has(REMOVING) {
            return Relation::Ends;
        }
        let ends_sentence = later.last == sentence.last()
            && !sentence.word_is(before, "is be has equals")
            && !sentence.mark_is(before, "=:");
        let is_object = is_bracketed
            || ends_sentence
            || sentence.word_is(before, "to with node nodes and also plus")
            || sentence.word_is(before, ALTERNATIVE);
        let names_an_edge = has("between of from") && !has("to with");
        let may_be_neighbours =
            later.has_known_node() && !later.is_only(self.asked.node) && !self.is_indirect(&self.candidate(later));
        if !is_object || names_an_edge || !may_be_neighbours {
            Relation::Unrelated
        } else if between.len() <= 5 && has(ALTERNATIVE) {
            Relation::Competes
        } else if has("and also plus") {
            Relation::Continues
        } else {
            Relation::Unrelated
        }
    }
}
