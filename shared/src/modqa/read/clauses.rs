//! Divides a sentence into clauses, and lists the words that qualify a whole clause.

use std::ops::Range;

use super::sentence::Sentence;

pub(super) const EARLIER: &str = "original originally initial initially before previously start starts started \
    starting begin begins beginning input old former formerly";
pub(super) const NEGATION: &str = "no not never neither nor without cannot none non";
pub(super) const REMOVING: &str = "remove removes removed removing removal delete deleted deleting loses lost";
pub(super) const INDIRECT: &str = "indirect indirectly reachable reach reaches transitively path paths";
const PRESENT: &str = "now after gives get leaves makes becomes plus minus final unchanged same still";

/// Whether a new clause starts at this position.
pub(super) fn starts_clause(sentence: &Sentence, position: usize) -> bool {
    let next_is_plain_word = sentence.is_word(position + 1) && !sentence.word_is(position + 1, "and or");
    let is_inside_verb = sentence.word_is(position.wrapping_sub(1), "is are has have");
    sentence.word_is(position, "so but because since while whereas although however")
        || sentence.word_is(position, "therefore thus hence now") && !is_inside_verb
        || sentence.mark_is(position, ";")
        || sentence.mark_is(position, ",") && next_is_plain_word
}

/// The sentence's clauses, as ranges of positions.
pub(super) fn clauses(sentence: &Sentence) -> Vec<Range<usize>> {
    let starts = (0..sentence.len()).filter(|&position| position == 0 || starts_clause(sentence, position));
    let bounds: Vec<usize> = starts.chain([sentence.len()]).collect();
    bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// For each position, whether it is about the graph before the edits.
pub(super) fn past_positions(sentence: &Sentence) -> Vec<bool> {
    let mut past = vec![false; sentence.len()];
    // "In the original graph, …" holds for the clauses that follow.
    let mut opening_holds = false;
    for clause in clauses(sentence) {
        opening_holds &= !sentence.word_is(clause.start, "but now");
        let mut is_past = opening_holds;
        for at in clause.clone() {
            if sentence.word_is(at, PRESENT) || sentence.mark_is(at, "+−") {
                is_past = false;
                opening_holds = false;
            } else if is_past_word(sentence, at) {
                is_past = true;
                // "5 edges in the original graph", but not "5 edges, as before" or "node 4 from the start".
                let reach = at.saturating_sub(4).max(clause.start)..at;
                if sentence.word_is(at, "original originally initial initially before")
                    && !sentence.has_word(reach.clone(), "as than from")
                    && !sentence.has_word(clause.start.max(at.saturating_sub(12))..at, PRESENT)
                {
                    past[reach].fill(true);
                }
            }
            past[at] = is_past;
        }
        opening_holds |=
            is_past && clause.start == 0 && sentence.word_is(0, "originally initially before previously in at");
    }
    past
}

fn is_past_word(sentence: &Sentence, at: usize) -> bool {
    let before = at.wrapping_sub(1);
    // "(was node 4)" is only a remark, and "was added" tells of an edit.
    let is_verb = sentence.word_is(at, "had was were") && !sentence.has_word(at + 1..at + 3, "added removed deleted");
    let is_comparison = sentence.has_word(at.saturating_sub(2)..at, "as than");
    let is_given_graph = sentence.word_is(at, "given") && sentence.word_is(before, "the");
    (is_verb || is_given_graph || sentence.word_is(at, EARLIER)) && !sentence.mark_is(before, "(") && !is_comparison
}
