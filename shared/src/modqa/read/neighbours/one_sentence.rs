//! What one sentence gives as a node's neighbours.

use super::finder::{Asked, Finder, Said};
use crate::modqa::read::sentence::Sentence;

/// `is_marked` says that a list alone would be marked as the answer.
pub(super) fn said_in(sentence: &Sentence, asked: Asked, is_marked: bool) -> Said {
    let finder = Finder::new(sentence, asked);
    let said =
        finder.bare(is_marked).or_else(|| finder.all_others().map(Said::List)).unwrap_or_else(|| finder.in_words());
    match said {
        Said::List(list) | Said::Entry(list) if finder.is_indirect(&list) => Said::Nothing,
        Said::List(list) => finder.with_what_follows(list, Said::List),
        Said::Entry(list) => finder.with_what_follows(list, Said::Entry),
        other => other,
    }
}
