//! Divides a sentence into clauses, and lists the words that qualify a whole clause.

use std::ops::Range;

use super::sentence::Sentence;

pub(super) const PAST: &str = "had was were original originally initial initially before previously started starts";
pub(super) const NEGATION: &str = "no not never neither nor without cannot none";
pub(super) const HYPOTHESIS: &str = "if whether check checking determine need see look looking find suppose unless";

/// Whether a new clause starts at this position.
pub(super) fn starts_clause(sentence: &Sentence, position: usize) -> bool {
    let next_is_plain_word = sentence.is_word(position + 1) && !sentence.word_is(position + 1, "and or");
    sentence.word_is(position, "so but therefore thus hence now because since while whereas although however")
        || sentence.mark_is(position, ";")
        || sentence.mark_is(position, ",") && next_is_plain_word
}

/// The sentence's clauses, as ranges of positions.
pub(super) fn clauses(sentence: &Sentence) -> Vec<Range<usize>> {
    let starts = (0..sentence.len()).filter(|&position| position == 0 || starts_clause(sentence, position));
    let bounds: Vec<usize> = starts.chain([sentence.len()]).collect();
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
