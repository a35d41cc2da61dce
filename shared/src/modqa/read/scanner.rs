//! Splits a response into sentences of tokens, with Markdown and LaTeX decoration dropped.

use super::clauses::REMOVING;
use super::names::{Names, word_length};
use super::notation::in_plain_words;
use super::sentence::{Kind, Sentence, Task, Token, is_one_of};
use super::weights::detach_weights;

const ARROWS: [&str; 7] = ["<-->", "<->", "-->", "->", "--", "=>", "<=>"];

fn digit_count(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

pub(super) struct Scanner<'n, 'a> {
    text: &'a str,
    names: &'n Names,
    task: Task,
    /// Whether lines start with "B:" and the like, so that "A:" is one of them.
    has_lettered_lines: bool,
    at: usize,
    box_depth: usize,
    /// Of the braces of `\text{}` and the like, outside a box.
    font_depth: usize,
    /// A box has closed, and the next one continues its list.
    awaits_next_box: bool,
    in_answer_tag: bool,
    line: Line,
}

/// How the current line started.
#[derive(Default)]
struct Line {
    has_tokens: bool,
    depth: usize,
    is_list_item: bool,
    is_numbered: bool,
    has_struck_text: bool,
}

enum Piece<'a> {
    Token(Kind, &'a str),
    Nothing,
    SentenceEnd,
}

impl<'n, 'a> Scanner<'n, 'a> {
    pub fn new(text: &'a str, names: &'n Names, task: Task) -> Self {
        let is_lettered = |line: &str| matches!(line.replace('*', "").as_bytes(), [b'B'..=b'P', b':', ..]);
        Self {
            text,
            names,
            task,
            has_lettered_lines: names.are_all_words() && text.lines().any(is_lettered),
            at: 0,
            box_depth: 0,
            font_depth: 0,
            awaits_next_box: false,
            in_answer_tag: false,
            line: Line::default(),
        }
    }

    pub fn next_sentence(&mut self) -> Option<Sentence<'a>> {
        let mut sentence = Sentence { has_names: self.names.are_all_words(), task: self.task, ..Sentence::default() };
        while self.at < self.text.len() {
            let start = self.at;
            let is_boxed = self.box_depth > 0 || self.in_answer_tag;
            let (piece, length) = self.piece(&self.text[start..]);
            self.at += length;
            match piece {
                Piece::Token(kind, text) => {
                    sentence.starts_line |= !self.line.has_tokens;
                    sentence.has_struck_text = self.line.has_struck_text;
                    self.line.has_tokens = true;
                    sentence.depth = self.line.depth;
                    sentence.is_list_item = self.line.is_list_item;
                    sentence.is_numbered |= std::mem::take(&mut self.line.is_numbered);
                    sentence.is_boxed = is_boxed;
                    sentence.tokens.push(Token::new(kind, text, [start, self.at]));
                    if kind == Kind::Mark('?') {
                        break;
                    }
                }
                Piece::SentenceEnd if !sentence.tokens.is_empty() => break,
                Piece::SentenceEnd | Piece::Nothing => {}
            }
        }
        let opens_with_a = sentence.mark_is(1, ":") && sentence.tokens[0].text == "A";
        sentence.echoes_prompt = opens_with_a && !sentence.is_list_item && !self.has_lettered_lines;
        in_plain_words(&mut sentence);
        unmark_letters_used_as_words(&mut sentence);
        if self.task.graph.weighted {
            detach_weights(&mut sentence);
        }
        (!sentence.tokens.is_empty()).then_some(sentence)
    }

    /// What `rest` starts with, and its length in bytes.
    fn piece(&mut self, rest: &'a str) -> (Piece<'a>, usize) {
        let Some(first) = rest.chars().next() else { return (Piece::Nothing, 0) };
        let token = |kind, length: usize| (Piece::Token(kind, &rest[..length]), length);
        if !self.line.has_tokens {
            if let Some(length) = list_marker(rest) {
                self.line.depth += 1;
                self.line.is_list_item = true;
                self.line.is_numbered = first.is_ascii_digit();
                return (Piece::Nothing, length);
            }
            let is_indentation = matches!(first, ' ' | '\t') && !self.line.is_list_item;
            self.line.depth += usize::from(is_indentation);
        }
        if let Some((key, length)) = self.names.key_at(rest)
            && !is_possessive_ending(self.text, self.at)
        {
            return token(Kind::Name(key), length);
        }
        if let Some(arrow) = ARROWS.iter().find(|arrow| rest.starts_with(**arrow)) {
            return token(Kind::Arrow, arrow.len());
        }
        match first {
            '\n' => {
                self.line = Line::default();
                self.font_depth = 0;
                (Piece::SentenceEnd, 1)
            }
            '0'..='9' => number(rest),
            'v' if digit_count(rest.strip_prefix("v_").unwrap_or(&rest[1..])) > 0 => {
                (Piece::Token(Kind::Word, "node"), 1)
            }
            '\\' => self.latex_command(rest),
            '<' => self.tag(rest),
            '{' if self.box_depth > 0 => {
                self.box_depth += 1;
                (Piece::Nothing, 1)
            }
            '}' if self.box_depth > 0 => {
                self.box_depth -= 1;
                self.awaits_next_box = self.box_depth == 0 && leads_to_box(&rest[1..]);
                (if self.box_depth == 0 && !self.awaits_next_box { Piece::SentenceEnd } else { Piece::Nothing }, 1)
            }
            '}' if self.font_depth > 0 => {
                self.font_depth -= 1;
                (Piece::Nothing, 1)
            }
            '~' if rest.starts_with("~~") => {
                self.line.has_struck_text = true;
                (Piece::Nothing, struck_out_length(rest))
            }
            '.' if rest.starts_with("...") => token(Kind::Ellipsis, 3),
            '.' if starts_decimal(self.text, self.at) => token(Kind::Word, 1 + digit_count(&rest[1..])),
            '…' | '⋮' => token(Kind::Ellipsis, first.len_utf8()),
            '.' | '!' | '。' => (Piece::SentenceEnd, first.len_utf8()),
            '→' | '↔' | '⟷' | '⇒' | '—' | '–' | '─' => token(Kind::Arrow, first.len_utf8()),
            '∅' => (Piece::Token(Kind::Word, "none"), first.len_utf8()),
            '*' if is_times_sign(self.text, self.at) => token(Kind::Mark('×'), 1),
            '*' | '_' | '`' | '$' | '"' | '\'' | '’' | '“' | '”' | '#' | '\u{fe0f}' => {
                (Piece::Nothing, first.len_utf8())
            }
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
                (
                    if std::mem::take(&mut self.awaits_next_box) { Piece::Nothing } else { Piece::SentenceEnd },
                    length + 1,
                )
            }
            "text" | "textbf" | "mathbf" | "mathrm" | "mathcal" | "operatorname"
                if self.box_depth == 0 && rest[length..].starts_with('{') =>
            {
                self.font_depth += 1;
                (Piece::Nothing, length + 1)
            }
            "deg" => token(Kind::Word, "deg"),
            "Gamma" => token(Kind::Word, "Γ"),
            "lvert" | "rvert" | "vert" => token(Kind::Mark('|'), "|"),
            "lbrace" => token(Kind::Mark('{'), "{"),
            "rbrace" => token(Kind::Mark('}'), "}"),
            "cup" => token(Kind::Word, "and"),
            "checkmark" => token(Kind::Mark('✓'), "✓"),
            "emptyset" | "varnothing" => token(Kind::Word, "none"),
            "to" | "rightarrow" | "longrightarrow" => token(Kind::Arrow, "->"),
            "leftrightarrow" => token(Kind::Arrow, "<->"),
            "infty" => token(Kind::Mark('∞'), "∞"),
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

/// Whether only a comma, "and" or "or" comes before the next box. The search is bounded, to stay linear.
fn leads_to_box(rest: &str) -> bool {
    let reach = &rest.as_bytes()[..rest.len().min(40)];
    let Some(at) = reach.windows(7).position(|window| window == b"\\boxed{") else { return false };
    let between = &rest[..at];
    let mut words = between.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    !between.contains(['\n', '.']) && words.all(|word| is_one_of(word, "and or text quad node"))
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

/// Whether it is the "s" of "the node's", where a node is called s.
fn is_possessive_ending(text: &str, at: usize) -> bool {
    let before_apostrophe = text[..at].strip_suffix(['\'', '’']);
    text[at..].starts_with('s') && before_apostrophe.is_some_and(|before| before.ends_with(char::is_alphanumeric))
}

/// Whether it is the point of ".5".
fn starts_decimal(text: &str, at: usize) -> bool {
    digit_count(&text[at + 1..]) > 0 && (at == 0 || text[..at].ends_with([' ', '-', '(']))
}

fn is_times_sign(text: &str, at: usize) -> bool {
    text[..at].ends_with(' ') && text[at + 1..].starts_with(' ')
}

/// Text between `~~` marks is taken back, with the "(removed)" and the comma that go with it. The search is bounded,
/// to stay linear.
fn struck_out_length(rest: &str) -> usize {
    let within_reach = &rest.as_bytes()[2..rest.len().min(200)];
    let Some(close) = within_reach.windows(2).position(|pair| pair == b"~~") else { return 2 };
    let after = without_note_of_removal(&rest[close + 4..]);
    rest.len() - after.strip_prefix(',').unwrap_or(after).len()
}

fn without_note_of_removal(text: &str) -> &str {
    let Some(inside) = text.trim_start_matches([' ', '*', '_']).strip_prefix('(') else { return text };
    let Some((note, _)) = inside[..inside.floor_char_boundary(80)].split_once(')') else { return text };
    let mut words = note.split(|letter: char| !letter.is_alphabetic());
    let tells_of_removal = words.any(|word| is_one_of(word, REMOVING) || is_one_of(word, "longer gone"));
    if tells_of_removal && !note.contains(['(', '\n']) { &inside[note.len() + 1..] } else { text }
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

/// Where nodes are letters, "A" or "a", "I" and "G" are also an article, a pronoun and the graph.
fn unmark_letters_used_as_words(sentence: &mut Sentence) {
    const AFTER_A_NODE: &str =
        "and or is are was were has had in to with now after connects remains does s likes cites follows wrote";
    for position in 0..sentence.len() {
        let before = position.wrapping_sub(1);
        let after = position + 1;
        let precedes_other_word = sentence.is_word(after) && !sentence.word_is(after, AFTER_A_NODE);
        let is_word = match sentence.tokens[position].text {
            "A" => position == 0 && precedes_other_word,
            "a" | "I" => precedes_other_word,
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
