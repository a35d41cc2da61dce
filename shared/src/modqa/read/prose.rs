//! Splits a response into sentences of tokens, with Markdown and LaTeX decoration dropped.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::sentence::{Kind, Sentence, Token, is_one_of};
use crate::graph::NodeNumber;
use crate::modqa::problem::Problem;

const ARROWS: [&str; 7] = ["<-->", "<->", "-->", "->", "--", "=>", "<=>"];

pub(super) struct Prose<'a> {
    pub text: &'a str,
    /// By the lower-case first word; of names that share it, the longest comes first.
    names: BTreeMap<String, Vec<(String, NodeNumber)>>,
}

impl<'a> Prose<'a> {
    pub fn new(problem: &Problem, text: &'a str) -> Self {
        let mut names: BTreeMap<String, Vec<(String, NodeNumber)>> = BTreeMap::new();
        if problem.encoding.has_names() {
            for (name, number) in problem.labels().all(0..problem.nodes_ever()).into_iter().zip(0..) {
                let first_word = name[..word_length(&name)].to_lowercase();
                names.entry(first_word).or_default().push((name, number));
            }
            for sharing in names.values_mut() {
                sharing.sort_by_key(|(name, _)| Reverse(name.len()));
            }
        }
        Self { text, names }
    }

    pub fn sentences(&self) -> impl Iterator<Item = Sentence<'a>> {
        let mut scanner = Scanner { prose: self, at: 0, box_depth: 0, in_answer_tag: false, at_line_start: true };
        std::iter::from_fn(move || scanner.next_sentence())
    }

    /// The node whose name starts `rest`, and that name's length.
    fn name_at(&self, rest: &str) -> Option<(NodeNumber, usize)> {
        if self.names.is_empty() {
            return None;
        }
        let sharing = self.names.get(&rest[..word_length(rest)].to_lowercase())?;
        let fits = |name: &str, ignore_case: bool| {
            let Some((start, after)) = rest.split_at_checked(name.len()) else { return false };
            let is_same = if ignore_case { start.eq_ignore_ascii_case(name) } else { start == name };
            is_same && word_length(after) == 0
        };
        let exact = sharing.iter().find(|(name, _)| fits(name, false));
        // In lower case, names of a letter or two are words: "a", "an", "at".
        let (name, number) = exact.or_else(|| sharing.iter().find(|(name, _)| fits(name, name.len() > 2)))?;
        Some((*number, name.len()))
    }
}

fn word_length(text: &str) -> usize {
    text.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(text.len())
}

fn digit_count(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

struct Scanner<'p, 'a> {
    prose: &'p Prose<'a>,
    at: usize,
    box_depth: usize,
    in_answer_tag: bool,
    at_line_start: bool,
}

enum Piece<'a> {
    Token(Kind, &'a str),
    Nothing,
    SentenceEnd,
}

impl<'a> Scanner<'_, 'a> {
    fn next_sentence(&mut self) -> Option<Sentence<'a>> {
        let mut sentence = Sentence { has_names: !self.prose.names.is_empty(), ..Sentence::default() };
        while self.at < self.prose.text.len() {
            let start = self.at;
            let is_boxed = self.box_depth > 0 || self.in_answer_tag;
            let (piece, length) = self.piece(&self.prose.text[start..]);
            self.at += length;
            match piece {
                Piece::Token(kind, text) => {
                    self.at_line_start = false;
                    sentence.is_boxed = is_boxed;
                    sentence.tokens.push(Token { kind, text, span: [start, self.at] });
                    if kind == Kind::Mark('?') {
                        break;
                    }
                }
                Piece::SentenceEnd if !sentence.tokens.is_empty() => break,
                Piece::SentenceEnd | Piece::Nothing => {}
            }
        }
        unmark_letters_used_as_words(&mut sentence);
        (!sentence.tokens.is_empty()).then_some(sentence)
    }

    /// What `rest` starts with, and its length in bytes.
    fn piece(&mut self, rest: &'a str) -> (Piece<'a>, usize) {
        let Some(first) = rest.chars().next() else { return (Piece::Nothing, 0) };
        let token = |kind, length: usize| (Piece::Token(kind, &rest[..length]), length);
        if self.at_line_start
            && let Some(length) = list_marker(rest)
        {
            return (Piece::Nothing, length);
        }
        if first.is_alphanumeric()
            && let Some((number, length)) = self.prose.name_at(rest)
        {
            return token(Kind::Name(number), length);
        }
        if let Some(arrow) = ARROWS.iter().find(|arrow| rest.starts_with(**arrow)) {
            return token(Kind::Arrow, arrow.len());
        }
        match first {
            '\n' => {
                self.at_line_start = true;
                (Piece::SentenceEnd, 1)
            }
            '0'..='9' => number(rest),
            '\\' => self.latex_command(rest),
            '<' => self.tag(rest),
            '{' if self.box_depth > 0 => {
                self.box_depth += 1;
                (Piece::Nothing, 1)
            }
            '}' if self.box_depth > 0 => {
                self.box_depth -= 1;
                (if self.box_depth == 0 { Piece::SentenceEnd } else { Piece::Nothing }, 1)
            }
            '~' if rest.starts_with("~~") => (Piece::Nothing, struck_out_length(rest)),
            '.' if rest.starts_with("...") => token(Kind::Ellipsis, 3),
            '…' | '⋮' => token(Kind::Ellipsis, first.len_utf8()),
            '.' | '!' | '。' => (Piece::SentenceEnd, first.len_utf8()),
            '→' | '↔' | '⟷' | '⇒' | '—' | '–' | '─' => token(Kind::Arrow, first.len_utf8()),
            '∅' => (Piece::Token(Kind::Word, "none"), first.len_utf8()),
            '*' if is_times_sign(self.prose.text, self.at) => token(Kind::Mark('×'), 1),
            '*' | '_' | '`' | '$' | '"' | '\'' | '’' | '“' | '”' | '#' => (Piece::Nothing, first.len_utf8()),
            _ if first.is_whitespace() => (Piece::Nothing, first.len_utf8()),
            _ if first.is_alphanumeric() => word(rest),
            _ => token(Kind::Mark(first), first.len_utf8()),
        }
    }

    fn latex_command(&mut self, rest: &'a str) -> (Piece<'a>, usize) {
        let length = 1 + rest[1..].bytes().take_while(u8::is_ascii_alphabetic).count();
        let token = |kind, text| (Piece::Token(kind, text), length);
        match &rest[1..length] {
            "boxed" | "fbox" if rest[length..].starts_with('{') => {
                self.box_depth = 1;
                (Piece::SentenceEnd, length + 1)
            }
            "emptyset" | "varnothing" => token(Kind::Word, "none"),
            "to" | "rightarrow" | "leftrightarrow" | "longrightarrow" => token(Kind::Arrow, "->"),
            "times" | "cdot" => token(Kind::Mark('×'), "×"),
            "dots" | "ldots" | "cdots" | "vdots" => token(Kind::Ellipsis, "..."),
            "" => match rest.as_bytes().get(1) {
                Some(b'{') => (Piece::Token(Kind::Mark('{'), "{"), 2),
                Some(b'}') => (Piece::Token(Kind::Mark('}'), "}"), 2),
                Some(b'\\') => (Piece::SentenceEnd, 2),
                Some(b'(' | b')' | b'[' | b']' | b',' | b';' | b'!') => (Piece::Nothing, 2),
                _ => (Piece::Nothing, 1),
            },
            _ => (Piece::Nothing, length),
        }
    }

    fn tag(&mut self, rest: &'a str) -> (Piece<'a>, usize) {
        let Some(close) = rest.bytes().take(24).position(|byte| byte == b'>') else {
            return (Piece::Token(Kind::Mark('<'), "<"), 1);
        };
        let name = rest[1..close].trim_matches(['/', ' ']);
        if is_one_of(name, "answer final_answer result solution") {
            self.in_answer_tag = !rest[1..].starts_with('/');
            (Piece::SentenceEnd, close + 1)
        } else if is_one_of(name, "br p li") {
            (Piece::SentenceEnd, close + 1)
        } else if is_one_of(name, "b i u em strong code ul ol") {
            (Piece::Nothing, close + 1)
        } else {
            (Piece::Token(Kind::Mark('<'), "<"), 1)
        }
    }
}

/// The length of "- ", "3. " or "3) " at the start of a line that goes on.
fn list_marker(rest: &str) -> Option<usize> {
    if let Some(bullet) = ["- ", "* ", "+ ", "• ", "> "].iter().find(|bullet| rest.starts_with(**bullet)) {
        return Some(bullet.len());
    }
    let digits = digit_count(rest);
    let after = rest[digits..].strip_prefix(['.', ')'])?.strip_prefix(' ')?;
    let content = after.trim_start_matches(' ');
    let line_goes_on = !content.is_empty() && !content.starts_with(['\n', '\r']);
    // "5. The graph had 4 nodes" could open with its answer, but a numbered list is far more common.
    (digits > 0 && line_goes_on).then_some(digits + 2)
}

fn is_times_sign(text: &str, at: usize) -> bool {
    text[..at].ends_with(' ') && text[at + 1..].starts_with(' ')
}

/// Text between `~~` marks is taken back. The search is bounded, to stay linear.
fn struck_out_length(rest: &str) -> usize {
    let within_reach = &rest.as_bytes()[2..rest.len().min(200)];
    within_reach.windows(2).position(|pair| pair == b"~~").map_or(2, |close| close + 4)
}

/// "3" and "3.0" are numbers. "3.5" and "3rd" are words.
fn number(rest: &str) -> (Piece<'_>, usize) {
    let digits = digit_count(rest);
    let decimals = rest[digits..].strip_prefix('.').map_or(0, digit_count);
    let length = if decimals > 0 { digits + 1 + decimals } else { digits };
    let is_whole = rest[digits..length].bytes().all(|byte| byte == b'.' || byte == b'0');
    match rest[..digits].parse() {
        Ok(value) if is_whole && !rest[length..].starts_with(|next: char| next.is_ascii_alphabetic()) => {
            (Piece::Token(Kind::Number(value), &rest[..length]), length)
        }
        _ => {
            let length = length + word_length(&rest[length..]);
            (Piece::Token(Kind::Word, &rest[..length]), length)
        }
    }
}

/// "Isn't" and the like count as "not".
fn word(rest: &str) -> (Piece<'_>, usize) {
    let length = word_length(rest);
    match ["'t", "’t"].iter().find(|ending| rest[length..].starts_with(**ending)) {
        Some(ending) => (Piece::Token(Kind::Word, "not"), length + ending.len()),
        None => (Piece::Token(Kind::Word, &rest[..length]), length),
    }
}

/// Where nodes are letters, "A", "I" and "G" are also an article, a pronoun and the graph.
fn unmark_letters_used_as_words(sentence: &mut Sentence) {
    const AFTER_A_NODE: &str = "and or is are was were has had in to with now after connects remains does s";
    for position in 0..sentence.len() {
        let before = position.wrapping_sub(1);
        let after = position + 1;
        let precedes_other_word = sentence.is_word(after) && !sentence.word_is(after, AFTER_A_NODE);
        let is_word = match sentence.tokens[position].text {
            "A" => position == 0 && precedes_other_word,
            "I" => precedes_other_word,
            "G" => {
                sentence.word_is(before, "graph in")
                    || sentence.word_is(after, "describes contains")
                    || sentence.word_is(after, "has") && sentence.word_is(after + 1, "the")
            }
            _ => false,
        };
        if is_word {
            sentence.tokens[position].kind = Kind::Word;
        }
    }
}
