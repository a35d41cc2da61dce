//! A response may give its answer first, and then explain it with values that are only steps on the way.

use std::ops::Range;

use super::clauses::{NEGATION, REMOVING};
use super::cues::{Cues, is_about_a_result, is_about_the_end};
use super::sentence::Sentence;

const ADDING: &str = "add adds added adding drop drops dropped dropping";
const STARTING_WORK: &str = "let find determine need calculate compute from";

/// What the one value in a response's first sentence is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opening {
    /// "7 edges", or "3 nodes remain".
    Answer,
    /// "The graph has 5 edges", which may be the answer or the start of the working.
    Statement,
}

impl Opening {
    /// `positions` are those of the value and of the rest of its clause.
    pub fn of(sentence: &Sentence, positions: Range<usize>) -> Self {
        let has = |words| sentence.has_word(0..positions.end, words);
        let is_outcome = is_about_a_result(sentence, positions.clone())
            || sentence.has_word(1..positions.end, "remain remains remaining left ends still");
        let is_one_step = has(ADDING) || has(REMOVING) || has("step operation after first");
        let is_answer = is_about_the_end(sentence, positions.clone()) || is_outcome && !is_one_step;
        if is_answer && !has(STARTING_WORK) { Self::Answer } else { Self::Statement }
    }
}

/// What a response says after its last clear value. If the working goes on, that value was only a step.
#[derive(Clone, Copy, Default)]
pub(super) struct Sequel {
    /// Where the value ends, in bytes of the response.
    pub start: usize,
    /// Whether it tells of any later step.
    pub moves_on: bool,
    /// Whether it tells of a change to the value itself, as "and then one is added back" does.
    pub changes_value: bool,
}

impl Sequel {
    pub fn from(start: usize) -> Self {
        Self { start, ..Self::default() }
    }

    pub fn note(&mut self, sentence: &Sentence) {
        let first = sentence.tokens.partition_point(|token| token.span[0] < self.start);
        let is_joint = |at: usize| {
            let follows_pause = at <= first + 1 || sentence.mark_is(at - 1, ",;(");
            follows_pause && sentence.word_is(at, "and but then plus minus")
        };
        let joint = (first..sentence.len()).find(|&at| is_joint(at));
        // Without a joint, the rest of the value's sentence only describes it: "6 edges after adding one".
        let Some(from) = (first == 0).then_some(0).or(joint) else { return };
        // "I can also add another" is no step.
        if sentence.has_word(from..sentence.len(), "you me can could would") {
            return;
        }
        self.moves_on |= Cues::of(sentence, from..sentence.len()).moves_on;
        self.changes_value |= changes_value(sentence, from, joint);
    }
}

/// `joint` is the position of an "and", a "then" or the like that starts a clause.
fn changes_value(sentence: &Sentence, from: usize, joint: Option<usize>) -> bool {
    let has = |words| sentence.has_word(from..sentence.len(), words);
    let is_further_edit = joint.is_some() && (has(ADDING) || has(REMOVING)) && has("one two three another also back");
    let is_further_term = joint.is_some_and(|joint| sentence.word_is(joint, "plus minus"));
    // "And its edges are also removed" and "and one was added" tell of the edit before.
    let is_same_edit = has("its their edges connections links was were");
    let changes_nothing = has(NEGATION) || has("nothing unchanged same");
    (is_further_edit || is_further_term || has("restores")) && !is_same_edit && !changes_nothing
}
