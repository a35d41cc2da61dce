//! Takes edges' weights out of a sentence, so that no reader mistakes one for a node or a count.
//!
//! Each weight is kept on the token of the node that it stands by.

use std::ops::Range;

use super::edge_statements::is_edge_sign;
use super::numbers::decimal_at;
use super::sentence::{Kind, Sentence, Token, is_one_of};
use crate::graph::Weight;
use crate::modqa::question::QuestionKind;

/// The tokens that give a weight.
struct Note {
    positions: Range<usize>,
    weight: Weight,
    /// The node inside it, as in "(2, 0.5)", which stays.
    kept: Option<usize>,
}

pub(super) fn detach_weights(sentence: &mut Sentence) {
    let finder = NoteFinder::of(sentence);
    let mut tokens: Vec<Token> = Vec::with_capacity(sentence.len());
    let mut last_node: Option<usize> = None;
    let mut for_next_node = None;
    let mut at = 0;
    while at < sentence.len() {
        let Some(Note { positions, weight, kept }) = finder.note_at(at) else {
            let mut token = sentence.tokens[at];
            if sentence.is_node(at) {
                token.weight = for_next_node.take();
                last_node = Some(tokens.len());
            }
            tokens.push(token);
            at += 1;
            continue;
        };
        at = positions.end;
        let is_on_arrow = is_edge_sign(sentence, at) && is_edge_sign(sentence, positions.start.wrapping_sub(1));
        let precedes_ends =
            sentence.word_is(at, "between from to") && !sentence.is_node(positions.start.wrapping_sub(1));
        match (kept, last_node) {
            (Some(kept), _) => tokens.push(Token { weight: Some(weight), ..sentence.tokens[kept] }),
            (None, Some(node)) if !is_on_arrow && !precedes_ends => tokens[node].weight = Some(weight),
            (None, _) => for_next_node = Some(weight),
        }
        // What was read takes in the weight, and a list goes on after it.
        if let Some(last) = tokens.last_mut() {
            last.span[1] = sentence.tokens[at - 1].span[1];
        }
    }
    if !tokens.is_empty() {
        sentence.tokens = tokens;
    }
}

struct NoteFinder<'a> {
    sentence: &'a Sentence<'a>,
    /// Where a weight or a length is asked for, "the weight is 3" may be the answer, and has to stay.
    asks_for_weight: bool,
    /// Whether three numbers in brackets are an edge, and not three nodes.
    lists_edges: bool,
    /// The position of the first colon or arrow after a node, which a list of its neighbours follows.
    list_start: Option<usize>,
}

impl<'a> NoteFinder<'a> {
    fn of(sentence: &'a Sentence<'a>) -> Self {
        let question = sentence.task.question;
        let starts_list =
            |&at: &usize| sentence.is_node(at - 1) && (sentence.mark_is(at, ":=") || sentence.is_arrow(at));
        Self {
            sentence,
            asks_for_weight: matches!(question, QuestionKind::EdgeWeight | QuestionKind::ShortestPath),
            lists_edges: question == QuestionKind::PrintGraph || sentence.contains_word("edge edges"),
            list_start: (1..sentence.len()).find(starts_list),
        }
    }

    fn note_at(&self, at: usize) -> Option<Note> {
        self.in_brackets(at)
            .or_else(|| self.third_of_triple(at))
            .or_else(|| self.beside_neighbour(at))
            .or_else(|| if self.asks_for_weight { None } else { self.in_words(at).or_else(|| self.after_edge(at)) })
    }

    /// The note from `start` to the number at `value_at`.
    fn ending_in_number(&self, start: usize, value_at: usize) -> Option<Note> {
        let (weight, last) = decimal_at(self.sentence, value_at)?;
        Some(Note { positions: start..last + 1, weight, kept: None })
    }

    /// The position after "weight", "weight of" or "w =".
    fn after_keyword(&self, at: usize) -> Option<usize> {
        let sentence = self.sentence;
        let word = sentence.tokens.get(at)?.text;
        let is_keyword = is_one_of(word, "weight weighted cost") || word == "w" && sentence.mark_is(at + 1, "=");
        is_keyword.then(|| sentence.skip_mark(sentence.skip_word(at + 1, "of"), ":="))
    }

    /// "(weight 2.5)", or "(2.5)" after a node, a word or a dash.
    fn in_brackets(&self, at: usize) -> Option<Note> {
        let sentence = self.sentence;
        if !sentence.mark_is(at, "([") {
            return None;
        }
        let before = at.wrapping_sub(1);
        let follows_edge = sentence.is_node(before)
            || sentence.word_is(before, "friends together connected")
            || sentence.mark_is(before, "-)")
            || sentence.tokens.get(before).is_some_and(|token| token.text == "--");
        let value_at = self.after_keyword(at + 1).or(follows_edge.then_some(at + 1))?;
        let note = self.ending_in_number(at, value_at)?;
        sentence.mark_is(note.positions.end, ")]").then_some(Note { positions: at..note.positions.end + 1, ..note })
    }

    /// The ", 2.5" of "(0, 1, 2.5)", or the last cell of "| 0 | 1 | 2.5 |".
    fn third_of_triple(&self, at: usize) -> Option<Note> {
        let sentence = self.sentence;
        let [second, separator, first, opener, outside] = [1, 2, 3, 4, 5].map(|distance| at.wrapping_sub(distance));
        let follows_pair = sentence.is_node(first) && sentence.mark_is(separator, ",|") && sentence.is_node(second);
        if !self.lists_edges || !follows_pair || !sentence.mark_is(at, ",|") {
            return None;
        }
        let note = self.ending_in_number(at, at + 1)?;
        let end = note.positions.end;
        let is_in_list = sentence.mark_is(opener, "[") && (opener == 0 || sentence.mark_is(outside, "[,"));
        let is_bracketed = (sentence.mark_is(opener, "(") || is_in_list) && sentence.mark_is(end, ")]");
        let is_table_row = sentence.mark_is(at, "|") && first <= 1 && sentence.skip_mark(end, "|") == sentence.len();
        (is_bracketed || is_table_row).then_some(note)
    }

    /// In a node's list of neighbours, "(1, 2.5)", or the ": 2.5" of "{1: 2.5}".
    fn beside_neighbour(&self, at: usize) -> Option<Note> {
        let sentence = self.sentence;
        let list_start = self.list_start.filter(|&start| start < at)?;
        if sentence.mark_is(at, "(") && sentence.is_node(at + 1) && sentence.mark_is(at + 2, ",") {
            let Note { positions, weight, .. } = self.ending_in_number(at, at + 3)?;
            let note = Note { positions: at..positions.end + 1, weight, kept: Some(at + 1) };
            return sentence.mark_is(positions.end, ")").then_some(note);
        }
        let is_entry = sentence.mark_is(list_start + 1, "{") && sentence.is_node(at - 1) && sentence.mark_is(at, ":");
        self.ending_in_number(at, at + 1).filter(|_| is_entry)
    }

    /// "with weight 2.5", or ", weight: 2.5".
    fn in_words(&self, at: usize) -> Option<Note> {
        let sentence = self.sentence;
        let after_comma = sentence.skip_mark(at, ",");
        let keyword = sentence.skip_word(sentence.skip_word(after_comma, "with of has"), "a the");
        self.ending_in_number(at, self.after_keyword(keyword)?)
    }

    /// The ": 2.5" of "(0, 1): 2.5" or "0 -> 1: 2.5", or the 2.5 of "0 -2.5-> 1".
    fn after_edge(&self, at: usize) -> Option<Note> {
        let sentence = self.sentence;
        let back = |distance: usize| at.wrapping_sub(distance);
        let follows_pair =
            sentence.mark_is(back(1), ")") && sentence.mark_is(back(3), ",") && sentence.is_node(back(2));
        let follows_link = sentence.is_node(back(1)) && is_edge_sign(sentence, back(2)) && sentence.is_node(back(3));
        if sentence.mark_is(at, ":=") && (follows_pair || follows_link) {
            return self.ending_in_number(at, at + 1);
        }
        let follows_dash = sentence.is_node(back(2)) && is_one_of(sentence.tokens[back(1)].text, "- --");
        let note = self.ending_in_number(at, at).filter(|_| follows_dash)?;
        let head = sentence.tokens.get(note.positions.end)?;
        (head.kind == Kind::Arrow && head.text.ends_with('>')).then_some(note)
    }
}
