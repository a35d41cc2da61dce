//! A sentence as tokens. The readers' rules ask what stands at a position, which is an index into its tokens.

use std::ops::Range;

use crate::graph::{GraphKind, NodeNumber, Weight};
use crate::modqa::question::QuestionKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number(u32),
    Name(NodeNumber),
    Arrow,
    Ellipsis,
    Mark(char),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: [usize; 2],
    /// For a node: the weight that was written with its edge.
    pub weight: Option<Weight>,
}

impl<'a> Token<'a> {
    pub fn new(kind: Kind, text: &'a str, span: [usize; 2]) -> Self {
        Self { kind, text, span, weight: None }
    }
}

/// What was asked, and about what kind of graph. It decides what some words mean.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub graph: GraphKind,
    pub question: QuestionKind,
    /// Whether the prompt gives the graph as lines such as "0: 1 2".
    pub has_adjacency_list: bool,
}

impl Default for Task {
    fn default() -> Self {
        Self { graph: GraphKind::PLAIN, question: QuestionKind::PrintGraph, has_adjacency_list: false }
    }
}

#[derive(Default)]
pub(super) struct Sentence<'a> {
    pub tokens: Vec<Token<'a>>,
    pub task: Task,
    /// Inside `\boxed{}` or answer tags.
    pub is_boxed: bool,
    /// Whether nodes go by names here, so that numbers are never nodes.
    pub has_names: bool,
    /// How far its line is indented. A bullet counts as indentation.
    pub depth: usize,
    /// Whether its line starts with a bullet or a list's number.
    pub is_list_item: bool,
    /// Whether it is the first on its line.
    pub starts_line: bool,
    /// Whether its line has had text struck out.
    pub has_struck_text: bool,
    /// Whether it starts a numbered item.
    pub is_numbered: bool,
    /// Whether it starts with the prompt's "A:", which may be so even where A is a node.
    pub echoes_prompt: bool,
}

/// Whether `word` is among the space-separated, lower-case `words`.
pub(super) fn is_one_of(word: &str, words: &str) -> bool {
    words.as_bytes().split(|&byte| byte == b' ').any(|candidate| candidate.eq_ignore_ascii_case(word.as_bytes()))
}

impl Sentence<'_> {
    /// Positions before the start or past the end hold nothing, so callers may use `wrapping_sub`.
    pub fn kind(&self, position: usize) -> Option<Kind> {
        self.tokens.get(position).map(|token| token.kind)
    }

    pub fn word_is(&self, position: usize, words: &str) -> bool {
        self.tokens.get(position).is_some_and(|token| token.kind == Kind::Word && is_one_of(token.text, words))
    }

    pub fn mark_is(&self, position: usize, marks: &str) -> bool {
        matches!(self.kind(position), Some(Kind::Mark(mark)) if marks.contains(mark))
    }

    pub fn is_word(&self, position: usize) -> bool {
        self.kind(position) == Some(Kind::Word)
    }

    pub fn is_number(&self, position: usize) -> bool {
        matches!(self.kind(position), Some(Kind::Number(_)))
    }

    pub fn is_node(&self, position: usize) -> bool {
        matches!(self.kind(position), Some(Kind::Name(_))) || self.is_number(position) && !self.has_names
    }

    /// Whether it is a node's line, such as "0: 1 2" or "3:", where the prompt's graph is written so.
    pub fn is_line_of_adjacency_list(&self) -> bool {
        let is_listed = |at| self.is_node(at) || self.mark_is(at, ",");
        self.task.has_adjacency_list && self.is_node(0) && self.mark_is(1, ":") && (2..self.len()).all(is_listed)
    }

    /// Whether it is the dash of "1-3", with a number touching it on either side.
    pub fn is_dash(&self, position: usize) -> bool {
        let Some([left, dash, right]) = self.tokens.get(position.wrapping_sub(1)..position.wrapping_add(2)) else {
            return false;
        };
        let is_tight = left.span[1] == dash.span[0] && dash.span[1] == right.span[0];
        matches!(dash.text, "-" | "–") && is_tight && self.is_number(position - 1) && self.is_number(position + 1)
    }

    pub fn is_mark(&self, position: usize) -> bool {
        matches!(self.kind(position), Some(Kind::Mark(_)))
    }

    pub fn is_arrow(&self, position: usize) -> bool {
        self.kind(position) == Some(Kind::Arrow)
    }

    pub fn has_word(&self, mut range: Range<usize>, words: &str) -> bool {
        range.any(|position| self.word_is(position, words))
    }

    pub fn has_mark(&self, mut range: Range<usize>, marks: &str) -> bool {
        range.any(|position| self.mark_is(position, marks))
    }

    pub fn contains_word(&self, words: &str) -> bool {
        self.has_word(0..self.len(), words)
    }

    pub fn ends_with_mark(&self, marks: &str) -> bool {
        self.mark_is(self.last(), marks)
    }

    /// The next position if one of the words stands at this one, and otherwise this one.
    pub fn skip_word(&self, position: usize, words: &str) -> usize {
        if self.word_is(position, words) { position + 1 } else { position }
    }

    /// As [`Self::skip_word`], for a mark.
    pub fn skip_mark(&self, position: usize, marks: &str) -> usize {
        if self.mark_is(position, marks) { position + 1 } else { position }
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// The position of the last token. No sentence is empty.
    pub fn last(&self) -> usize {
        self.len() - 1
    }

    /// From one token to another, in bytes of the response.
    pub fn span(&self, first: usize, last: usize) -> [usize; 2] {
        [self.tokens[first].span[0], self.tokens[last].span[1]]
    }
}
