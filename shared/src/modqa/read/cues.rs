//! The words by which a response relates one statement to another: as a later state, a correction or a supposition.

use std::ops::Range;

use super::clauses::starts_clause;
use super::sentence::Sentence;

pub(super) const CORRECTION: &str = "wait actually correction corrected correcting mistake error wrong incorrect \
    apologize apologise apologies sorry oops recount recounting miscounted missed forgot overlooked scratch";
/// An edit, a later time, or further work on a value.
pub(super) const PROGRESS: &str = "add adds added adding addition remove removes removed removing removal delete \
    deletes deleted deleting deletion insert inserts inserted inserting connecting joining linking dropping \
    subtract subtracting apply applied applying perform performing operation operations edit edits modification \
    change changes step after afterwards following now then next new becomes became remain remains remaining leaves \
    leaving left more fewer extra additional including excluding without renumber renumbered renumbering increases \
    increased decreases decreased drops rises raises reduces reduced loses gains plus minus but however again check \
    verify recheck twice half divide dividing divided duplicates unique distinct means";
const CONCLUSION: &str = "therefore thus hence so consequently finally conclusion summary result overall total \
    altogether";
const EDITS: &str = "operations edits changes modifications steps";
/// A value's own words are looked for within so many tokens, which keeps reading linear.
const REACH: usize = 14;

/// What has been said since some earlier statement.
#[derive(Clone, Copy, Default)]
pub(super) struct Cues {
    pub moves_on: bool,
    pub corrects: bool,
    /// "That is wrong", which takes the statement back even if no other follows.
    pub retracts: bool,
}

impl Cues {
    pub fn of(sentence: &Sentence, positions: Range<usize>) -> Self {
        let mut cues = Self::default();
        for at in positions {
            cues.moves_on = cues.moves_on || moves_on(sentence, at);
            cues.retracts = cues.retracts || retracts(sentence, at);
            cues.corrects = cues.corrects || cues.retracts || corrects(sentence, at);
        }
        cues
    }

    pub fn add(&mut self, other: Self) {
        self.moves_on |= other.moves_on;
        self.corrects |= other.corrects;
        self.retracts |= other.retracts;
    }
}

fn moves_on(sentence: &Sentence, at: usize) -> bool {
    let ends_a_sum = sentence.mark_is(at, "=") && sentence.has_mark(at.saturating_sub(5)..at, "+-−×/÷}");
    ends_a_sum || sentence.mark_is(at, "?") || sentence.word_is(at, PROGRESS) && !is_in_name_of_the_end(sentence, at)
}

fn corrects(sentence: &Sentence, at: usize) -> bool {
    sentence.word_is(at, CORRECTION) && !sentence.word_is(at.wrapping_sub(1), "common no any")
        || sentence.word_is(at, "i") && sentence.word_is(at + 1, "mean meant")
        || sentence.word_is(at, "or") && sentence.word_is(at + 1, "rather")
        || sentence.word_is(at, "second") && sentence.word_is(at + 1, "thought thoughts")
}

fn retracts(sentence: &Sentence, at: usize) -> bool {
    if !sentence.word_is(at, "that this") {
        return false;
    }
    let verdict = sentence.skip_word(at + 1, "is s was");
    sentence.word_is(verdict, "wrong incorrect")
        || sentence.word_is(verdict, "not") && sentence.has_word(verdict + 1..verdict + 3, "right correct")
}

/// "Final graph" or "after all the operations", but not "final step".
fn names_the_end(sentence: &Sentence, at: usize) -> bool {
    sentence.word_is(at, "final") && !sentence.word_is(at + 1, "step operation edit")
        || sentence.word_is(at, "the") && sentence.word_is(at + 1, "end")
        || sentence.word_is(at, "after") && sentence.has_word(at + 1..at + 4, EDITS)
}

fn is_in_name_of_the_end(sentence: &Sentence, at: usize) -> bool {
    let ends_name = sentence.word_is(at, EDITS) && sentence.has_word(at.saturating_sub(3)..at, "after");
    ends_name || names_the_end(sentence, at)
}

/// Where the announced answer starts, in a sentence such as "The final answer is 5".
pub(super) fn after_answer_cue(sentence: &Sentence) -> Option<usize> {
    let is_cue = |&at: &usize| sentence.word_is(at, "answer") && !sentence.word_is(at.wrapping_sub(1), "to can not");
    let is_joint = |at| sentence.word_is(at, "is would be should will remains still") || sentence.mark_is(at, ":={|");
    let cue = (0..sentence.len()).rev().find(is_cue)?;
    (cue + 1..).find(|&at| !is_joint(at))
}

/// The position of the sentence's first "therefore" or the like.
pub(super) fn conclusion_at(sentence: &Sentence) -> Option<usize> {
    (0..sentence.len()).find(|&at| sentence.word_is(at, CONCLUSION) && !sentence.word_is(at + 1, "far on"))
}

/// The positions after `last` that are in its clause and before `limit`.
pub(super) fn rest_of_clause(sentence: &Sentence, last: usize, limit: usize) -> Range<usize> {
    let limit = limit.min(last + REACH).max(last + 1);
    last + 1..(last + 1..limit).find(|&at| starts_clause(sentence, at)).unwrap_or(limit)
}

/// Whether the value between these positions is said to be that of the final graph.
pub(super) fn is_about_the_end(sentence: &Sentence, positions: Range<usize>) -> bool {
    // "To find the final count, start with 5."
    let states_a_purpose = sentence.word_is(0, "to");
    !states_a_purpose && (positions.start.saturating_sub(REACH)..positions.end).any(|at| names_the_end(sentence, at))
}

/// Whether the value between these positions is said to be that of an edited graph.
pub(super) fn is_about_a_result(sentence: &Sentence, positions: Range<usize>) -> bool {
    sentence.has_word(positions.start.saturating_sub(REACH)..positions.end, "resulting modified updated edited results")
}

/// Whether a supposition starts here. "If we add the edge" is none, since that is the task, and nor is "check if".
pub(super) fn starts_supposition(sentence: &Sentence, at: usize) -> bool {
    let before = at.wrapping_sub(1);
    let is_inverted = at == 0 && sentence.word_is(0, "had were") || sentence.word_is(at, "otherwise");
    let is_condition = sentence.word_is(at, "if unless suppose supposing")
        && !sentence.word_is(before, "check checking see determine verify even")
        && !sentence.has_word(at + 1..at + 4, "add remove delete apply perform");
    is_inverted || is_condition
}

/// For each position, whether it follows a supposition that the sentence has not left.
pub(super) fn supposed_positions(sentence: &Sentence) -> Vec<bool> {
    let mut is_supposed = false;
    let note = |at: usize| {
        let ends_remark = sentence.mark_is(at, ")") && !sentence.is_node(at.wrapping_sub(1));
        let leaves = ends_remark || sentence.word_is(at, "but so therefore however") || sentence.mark_is(at, ";");
        is_supposed = is_supposed && !leaves || starts_supposition(sentence, at);
        is_supposed
    };
    (0..sentence.len()).map(note).collect()
}
