//! Chooses, among the values that a response states, the one that it ends with.

use super::prose::Prose;
use super::sentence::Sentence;
use super::value::Read;

/// How clearly a value is given as the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    /// Could be the answer if nothing better is said: a value from before the edits, or with no clear subject.
    Weak,
    /// Says something of the very thing that was asked.
    Stated,
    /// Boxed, announced as the answer, or standing alone.
    Marked,
}

const CONCLUSION: &str = "therefore thus hence so finally final conclusion overall";
const CORRECTION: &str = "wait actually correction corrected mistake apologize apologies sorry oops recount recounting";

/// Where the announced answer starts, in a sentence such as "The final answer is 5".
pub(super) fn after_answer_cue(sentence: &Sentence) -> Option<usize> {
    let is_cue = |&at: &usize| sentence.word_is(at, "answer") && !sentence.word_is(at.wrapping_sub(1), "to can");
    let is_joint = |at| sentence.word_is(at, "is would be should will remains still") || sentence.mark_is(at, ":={");
    let cue = (0..sentence.len()).rev().find(is_cue)?;
    (cue + 1..).find(|&at| !is_joint(at))
}

/// Runs `candidate` over the sentences. A later value replaces an earlier one unless that was stronger; a conclusion
/// or a correction replaces even a marked one.
///
/// `candidate` is told whether the sentence is announced as the answer.
pub(super) fn last_stated(
    prose: &Prose,
    mut candidate: impl FnMut(&Sentence, bool) -> Option<(Read, Strength)>,
) -> Option<Read> {
    let mut best: Option<(Read, Strength)> = None;
    let mut follows_answer_heading = false;
    for sentence in prose.sentences() {
        if sentence.ends_with_mark("?") {
            continue;
        }
        if let Some((_, strength)) = &mut best
            && sentence.contains_word(CORRECTION)
        {
            *strength = Strength::Weak;
        }
        let cue = after_answer_cue(&sentence);
        let is_announced = sentence.is_boxed || cue.is_some() || follows_answer_heading;
        follows_answer_heading = cue == Some(sentence.len());
        let Some((read, mut strength)) = candidate(&sentence, is_announced) else { continue };
        if sentence.is_boxed || is_announced && strength > Strength::Weak {
            strength = Strength::Marked;
        }
        let concludes = strength == Strength::Stated && sentence.contains_word(CONCLUSION);
        let replaces = |(earlier, earlier_strength): &(Read, Strength)| {
            // A list that grows line by line starts where it did before.
            let is_same_list = earlier.span[0] == read.span[0];
            concludes || strength >= *earlier_strength || is_same_list
        };
        if best.as_ref().is_none_or(replaces) {
            best = Some((read, strength));
        }
    }
    best.map(|(read, _)| read)
}
