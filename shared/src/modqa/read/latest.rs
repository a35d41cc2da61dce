//! Chooses, among the values that a response states, the one that it ends up standing by.

use super::Read;
use super::prose::{Kind, Prose, Sentence};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Force {
    /// Could be the answer if nothing better is said: a value from before the edits, or with no clear subject.
    Weak,
    /// Says something of the very thing that was asked.
    Stated,
    /// Boxed, announced as the answer, or standing alone.
    Marked,
}

pub(super) const PAST: &str = "had was were original originally initial initially before previously started starts";
pub(super) const NEGATION: &str = "no not never neither nor without cannot none";
pub(super) const HYPOTHESIS: &str = "if whether check checking determine need see look looking find suppose unless";
const CONCLUSION: &str = "therefore thus hence so finally final conclusion overall";
const CORRECTION: &str = "wait actually correction corrected mistake apologize apologies sorry oops recount recounting";

/// Where the announced answer starts, in a sentence such as "The final answer is 5".
pub(super) fn after_answer_cue(sentence: &Sentence) -> Option<usize> {
    (0..sentence.len()).rev().find_map(|position| {
        let is_cue = sentence.word_is(position, "answer") && !sentence.word_is(position.wrapping_sub(1), "to can");
        let is_joint =
            |at| sentence.word_is(at, "is would be should will remains still") || sentence.mark_is(at, ":={");
        is_cue.then(|| (position + 1..).find(|&at| !is_joint(at)))?
    })
}

/// Runs `candidate` over the sentences. A later value replaces an earlier one unless that was said with more force;
/// a conclusion or a correction replaces even a marked one.
///
/// `candidate` is told whether the sentence is announced as the answer.
pub(super) fn last_stated(
    prose: &Prose,
    mut candidate: impl FnMut(&Sentence, bool) -> Option<(Read, Force)>,
) -> Option<Read> {
    let mut standing: Option<(Read, Force)> = None;
    let mut follows_answer_heading = false;
    for sentence in prose.sentences() {
        let whole = 0..sentence.len();
        if sentence.kind(sentence.len() - 1) == Some(Kind::Mark('?')) {
            continue;
        }
        if let Some((_, force)) = standing.as_mut().filter(|_| sentence.has_word(whole.clone(), CORRECTION)) {
            *force = Force::Weak;
        }
        let cue = after_answer_cue(&sentence);
        let is_announced = sentence.is_boxed || cue.is_some() || follows_answer_heading;
        follows_answer_heading = cue == Some(sentence.len());
        let Some((read, force)) = candidate(&sentence, is_announced) else { continue };
        let force = if is_announced && force > Force::Weak || sentence.is_boxed { Force::Marked } else { force };
        let concludes = force == Force::Stated && sentence.has_word(whole, CONCLUSION);
        // A list that grows line by line starts where it did before, and so replaces itself.
        let replaces = |(earlier, held): &(Read, Force)| concludes || force >= *held || earlier.span[0] == read.span[0];
        if standing.as_ref().is_none_or(replaces) {
            standing = Some((read, force));
        }
    }
    standing.map(|(read, _)| read)
}

/// Whether a new clause starts at this position.
pub(super) fn starts_clause(sentence: &Sentence, position: usize) -> bool {
    let next_is_plain_word =
        sentence.kind(position + 1) == Some(Kind::Word) && !sentence.word_is(position + 1, "and or");
    sentence.word_is(position, "so but therefore thus hence now because since while whereas although however")
        || sentence.mark_is(position, ";")
        || sentence.mark_is(position, ",") && next_is_plain_word
}

/// The sentence's clauses, as ranges of positions.
pub(super) fn clauses(sentence: &Sentence) -> Vec<std::ops::Range<usize>> {
    let starts = (0..sentence.len()).filter(|&position| position == 0 || starts_clause(sentence, position));
    let bounds: Vec<usize> = starts.chain([sentence.len()]).collect();
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
