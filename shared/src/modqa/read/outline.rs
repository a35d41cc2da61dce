//! Reads a nested list, in which a node heads the lines that are about it, as one sentence a line.

use std::iter::Peekable;

use super::sentence::{Kind, Sentence, Token};

const ATTRIBUTES: &str = "connected adjacent linked neighbors neighbours friends coauthors connections degree";

/// Yields "James: Robert" for the line "Robert" under the line "James", and leaves the heading itself out.
pub(super) struct Outline<'a, I: Iterator<Item = Sentence<'a>>> {
    sentences: Peekable<I>,
    heading: Option<Sentence<'a>>,
}

impl<'a, I: Iterator<Item = Sentence<'a>>> Outline<'a, I> {
    pub fn of(sentences: I) -> Self {
        Self { sentences: sentences.peekable(), heading: None }
    }
}

impl<'a, I: Iterator<Item = Sentence<'a>>> Iterator for Outline<'a, I> {
    type Item = Sentence<'a>;

    fn next(&mut self) -> Option<Sentence<'a>> {
        let sentence = self.sentences.next()?;
        if let Some(heading) = &self.heading
            && belongs_under(&sentence, heading)
        {
            return Some(joined(heading, sentence));
        }
        self.heading = None;
        let Some(first) = self.sentences.next_if(|next| is_heading(&sentence) && belongs_under(next, &sentence)) else {
            return Some(sentence);
        };
        let first = joined(&sentence, first);
        self.heading = Some(sentence);
        Some(first)
    }
}

/// "James", "Node 3:" or "Node 3 is connected to:".
fn is_heading(sentence: &Sentence) -> bool {
    let node = sentence.skip_word(0, "node vertex");
    let is_joint =
        |at| sentence.word_is(at, "is s to with") || sentence.word_is(at, ATTRIBUTES) || sentence.mark_is(at, ":");
    // A number alone may be an answer, with its reasons below it.
    let is_bare_number = sentence.len() == 1 && sentence.is_number(0) && sentence.depth == 0;
    sentence.is_node(node) && !is_bare_number && sentence.len() < 8 && (node + 1..sentence.len()).all(is_joint)
}

fn belongs_under(line: &Sentence, heading: &Sentence) -> bool {
    let remark = (0..line.len()).find(|&at| line.mark_is(at, "(") && line.is_word(at + 1)).unwrap_or(line.len());
    let is_listed = |at| line.is_node(at) || line.word_is(at, "node nodes and none") || line.mark_is(at, ",");
    let is_list = remark > 0 && (0..remark).all(is_listed) && !line.has_word(remark..line.len(), "removed not no");
    line.depth > heading.depth && (is_list || line.word_is(0, ATTRIBUTES))
}

fn joined<'a>(heading: &Sentence<'a>, mut line: Sentence<'a>) -> Sentence<'a> {
    let mut tokens = heading.tokens.clone();
    if !heading.ends_with_mark(":") {
        tokens.push(Token::new(Kind::Mark(':'), ":", heading.tokens[heading.last()].span));
    }
    tokens.append(&mut line.tokens);
    Sentence { tokens, is_numbered: false, ..line }
}
