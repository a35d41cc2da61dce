//! Finds the arrows and dashes between names, and the commas between edges.

use std::ops::Range;

use super::literal::{closing_bracket, closing_quote};

const DASHES: &str = "-–—−";
const RIGHT_HEADS: &str = ">→⟶⇒➔➜↔⟷⇔";
const LEFT_HEADS: &str = "<←⟵⇐↔⟷⇔";

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Undirected,
    Forward,
    Backward,
}

/// The letters that are outside all brackets and quotes, each with its offset.
fn open_letters(text: &str) -> Vec<(usize, char)> {
    let mut letters = Vec::new();
    let mut awaited = Vec::new();
    let mut previous = ' ';
    for (offset, letter) in text.char_indices() {
        // The apostrophe in O'Brien opens nothing.
        let quote = closing_quote(letter).filter(|_| !previous.is_alphanumeric());
        let is_quoted = awaited.last().is_some_and(|closing| !")]}".contains(*closing));
        if awaited.last() == Some(&letter) {
            awaited.pop();
        } else if let Some(closing) = quote.or(closing_bracket(letter)).filter(|_| !is_quoted) {
            awaited.push(closing);
        } else if awaited.is_empty() {
            letters.push((offset, letter));
        }
        previous = letter;
    }
    letters
}

/// Splits at the marks that are outside all brackets and quotes.
pub fn split_at_marks<'a>(text: &'a str, marks: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (offset, mark) in open_letters(text).into_iter().filter(|&(_, letter)| marks.contains(letter)) {
        parts.push(&text[start..offset]);
        start = offset + mark.len_utf8();
    }
    parts.push(&text[start..]);
    parts
}

/// The links and where they stand. A hyphen between two letters is one only if `takes_hyphens`: Jean-Luc is one node.
pub fn links_in(text: &str, takes_hyphens: bool) -> Vec<(Range<usize>, Link)> {
    let is_in_link =
        |letter: char| letter == '=' || [DASHES, RIGHT_HEADS, LEFT_HEADS].iter().any(|marks| marks.contains(letter));
    let mut letters = open_letters(text);
    letters.retain(|&(_, letter)| is_in_link(letter));
    let runs = letters.chunk_by(|(offset, letter), (next, _)| offset + letter.len_utf8() == *next);
    let ranges = runs.map(|run| run[0].0..run[0].0 + run.iter().map(|(_, letter)| letter.len_utf8()).sum::<usize>());
    ranges.filter_map(|range| Some((range.clone(), link_at(text, range, takes_hyphens)?))).collect()
}

pub fn has_link(text: &str) -> bool {
    !links_in(text, false).is_empty()
}

fn link_at(text: &str, range: Range<usize>, takes_hyphens: bool) -> Option<Link> {
    let mark = &text[range.clone()];
    let after = &text[range.end..];
    let sides = [text[..range.start].chars().next_back()?, after.chars().next().unwrap_or(' ')];
    let is_spaced = sides.iter().all(|side| side.is_whitespace());
    let is_tight = sides.iter().all(|side| side.is_alphanumeric() || "\"'".contains(*side));
    let is_lopsided = sides[0] == ' ' && sides[1].is_alphabetic()
        || sides[0].is_alphabetic() && sides[1] == ' ' && !after.trim().is_empty();
    let has = |heads: &str| mark.contains(|letter| heads.contains(letter));
    let link = match (has(LEFT_HEADS), has(RIGHT_HEADS)) {
        (false, false) if mark.contains('=') => return None,
        (false, true) => Link::Forward,
        (true, false) => Link::Backward,
        _ => Link::Undirected,
    };
    let is_one_sign = mark.chars().count() == 1 && (has(DASHES) || mark.is_ascii());
    // The first dash of `A -5-> B`.
    let opens_weight = sides[0] == ' '
        && !sides[1].is_alphabetic()
        && after.chars().take(20).take_while(|&letter| letter != ' ').any(|letter| letter == '>');
    (!is_one_sign || is_spaced || is_tight && takes_hyphens || (opens_weight || is_lopsided) && has(DASHES))
        .then_some(link)
}
