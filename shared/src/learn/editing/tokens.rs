//! Splits a line of a graph's text into nodes, weights and the encodings' own words.

use std::ops::Range;

use super::labels::{KnownLabels, is_word_end};
use crate::graph::{EditError, NodeNumber, Weight, WeightError};
use crate::wording::clipped;

/// The words of the encodings' sentences. A phrase stands before any that starts it, and counts for more than a node
/// called "a".
#[rustfmt::skip]
const PROSE: &[&str] = &[
    "wrote a paper together", "has an edge to", "has edges to", "is connected to", "are connected", "are friends",
    "and", "cites", "likes", "follows", "nodes", "node", "a", "an", "are", "connected", "edge", "edges", "friends", "has",
    "is", "paper", "to", "together", "with", "wrote",
];

/// Why a line cannot be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SentenceError {
    #[error("“{}” is not a node. To add it, name it among the nodes, or give it a line of the adjacency list", clipped(.0, 30))]
    UnknownWord(String),
    #[error("it names no node")]
    NoNode,
    #[error("an edge needs two nodes")]
    OneNode,
    #[error("a node cannot be joined to itself")]
    SelfLoop,
    #[error("an edge has two weights")]
    TwoWeights,
    #[error("an arrow must point to the right, as in “A -> B”")]
    BackwardArrow,
    #[error("the weight {0}")]
    NotAWeight(#[from] WeightError),
    #[error(transparent)]
    ImpossibleWeight(#[from] EditError),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Node(NodeNumber),
    Weight(Weight),
    /// Of a sentence.
    End,
    Other,
}

pub(super) struct Tokens<'a> {
    rest: &'a str,
    /// Of `rest` in the whole text.
    offset: usize,
    /// Whether the sentence is a pair, whose third item is its weight.
    is_in_pair: bool,
    follows_node: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(line: &'a str, offset: usize) -> Self {
        Self { rest: line, offset, is_in_pair: false, follows_node: false }
    }

    /// The next token and its place, in a sentence that has named `node_count` nodes so far.
    pub fn next(
        &mut self,
        labels: &KnownLabels,
        node_count: usize,
    ) -> Result<Option<(Token, Range<usize>)>, SentenceError> {
        self.advance(self.rest.len() - self.rest.trim_start().len());
        let Some(first) = self.rest.chars().next() else { return Ok(None) };
        let (token, length) = self.token(first, labels, node_count)?;
        self.follows_node = matches!(token, Token::Node(_));
        self.is_in_pair =
            token != Token::End && (self.is_in_pair || first == '(' && token == Token::Other && node_count == 0);
        self.advance(length);
        Ok(Some((token, self.offset - length..self.offset)))
    }

    fn advance(&mut self, length: usize) {
        self.rest = &self.rest[length..];
        self.offset += length;
    }

    fn token(&self, first: char, labels: &KnownLabels, node_count: usize) -> Result<(Token, usize), SentenceError> {
        let rest = self.rest;
        let label = labels.starting(rest, |_| true);
        let is_third_in_pair = self.is_in_pair && node_count == 2;
        if node_count > 1
            && let Some((number, length)) = weight_at(rest, is_third_in_pair || label.is_none() && labels.are_words())
        {
            return Ok((Token::Weight(number.replace(',', ".").parse::<Weight>()?.for_edge()?), length));
        }
        let is_at_start = |words: &&&str| {
            rest.split_at_checked(words.len())
                .is_some_and(|(start, after)| start.eq_ignore_ascii_case(words) && is_word_end('a', after))
        };
        let prose_length = PROSE.iter().find(is_at_start).map_or(0, |words| words.len());
        // A node may be called "and", but that word after the first node joins it to the second.
        let prefers_prose = self.follows_node && node_count == 1;
        match label {
            Some((node, length)) if length > prose_length || length == prose_length && !prefers_prose => {
                Ok((Token::Node(node), length))
            }
            _ if prose_length > 0 => Ok((Token::Other, prose_length)),
            _ if first == '.' || first == ';' || first == ')' && self.is_in_pair => Ok((Token::End, 1)),
            _ if first == ',' && node_count == 0 => Ok((Token::End, 1)),
            _ if first == '<' || first == '←' => Err(SentenceError::BackwardArrow),
            _ if !first.is_alphanumeric() => Ok((Token::Other, first.len_utf8())),
            _ => {
                let mut ends =
                    rest.char_indices().map(|(offset, letter)| (letter, rest.split_at(offset + letter.len_utf8())));
                let word = ends.find(|(letter, (_, after))| letter.is_alphanumeric() && is_word_end(*letter, after));
                Err(SentenceError::UnknownWord(word.map_or(rest, |(_, (word, _))| word).to_owned()))
            }
        }
    }
}

/// The number in `(2.5)`, `(weight 2.5)` or `weight 2.5`, and the length of all that. It `may_be_bare` too.
fn weight_at(text: &str, may_be_bare: bool) -> Option<(&str, usize)> {
    if let Some((inside, _)) = text.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        let number = inside.trim().trim_start_matches("weight").trim_start();
        return (!number.starts_with(char::is_alphabetic) || number != inside.trim())
            .then_some((number, inside.len() + 2));
    }
    let rest = text.strip_prefix("weight ").or(may_be_bare.then_some(text))?;
    let length = rest.find(|letter: char| !letter.is_ascii_digit() && !"-−.".contains(letter)).unwrap_or(rest.len());
    let number = rest[..length].trim_end_matches('.');
    number.contains(|letter: char| letter.is_ascii_digit()).then_some((number, text.len() - rest.len() + number.len()))
}
