//! Finds the rows of numbers in one line of a response.

use std::ops::Range;

use super::matrix_lexer::{Lexeme, Token, lex};
use crate::graph::{NodeId, Weight};

#[derive(Debug, PartialEq)]
pub(super) enum Part {
    Row(Row),
    /// `[[` or `\begin{…}`, at this offset.
    MatrixStart(usize),
    /// `]]` or `\end{…}`, ending at this offset.
    MatrixEnd(usize),
    Words,
}

impl Part {
    pub fn is_row(&self) -> bool {
        matches!(self, Self::Row(_))
    }
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Row {
    pub cells: Vec<Weight>,
    pub span: [usize; 2],
    pub has_ellipsis: bool,
    /// The number before a colon or a bracket, as in "Row 3: …".
    pub label: Option<u32>,
    /// The node whose name heads it.
    pub node: Option<NodeId>,
    pub has_words_before: bool,
    /// The row goes on from the line before, as numpy wraps long ones.
    pub is_continuation: bool,
}

/// Carries bracket depth from line to line.
#[derive(Clone)]
pub(super) struct RowScanner {
    weighted: bool,
    depth: usize,
    ends_inside_row: bool,
}

impl RowScanner {
    pub fn new(weighted: bool) -> Self {
        Self { weighted, depth: 0, ends_inside_row: false }
    }

    pub fn forget_brackets(&mut self) {
        *self = Self::new(self.weighted);
    }

    /// `offset` is where the line starts in the response.
    pub fn parts(&mut self, line: &str, offset: usize) -> Vec<Part> {
        let tokens = lex(line, offset, self.weighted);
        let continues_row = std::mem::take(&mut self.ends_inside_row);
        Line { scanner: self, tokens: &tokens, continues_row, parts: Vec::new(), words: 0, label: None }.scan()
    }
}

/// One line, while it is scanned.
struct Line<'a> {
    scanner: &'a mut RowScanner,
    tokens: &'a [Token<'a>],
    continues_row: bool,
    parts: Vec<Part>,
    /// How many have been seen so far.
    words: usize,
    /// For the next row.
    label: Option<u32>,
}

impl Line<'_> {
    fn lexeme(&self, index: usize) -> Option<Lexeme<'_>> {
        self.tokens.get(index).map(|token| token.lexeme)
    }

    fn scan(mut self) -> Vec<Part> {
        let mut index = 0;
        while let Some(token) = self.tokens.get(index) {
            let mut next = index + 1;
            match token.lexeme {
                Lexeme::Comment => break,
                Lexeme::Begin => self.parts.push(Part::MatrixStart(token.span[0])),
                Lexeme::End => self.parts.push(Part::MatrixEnd(token.span[1])),
                Lexeme::Open => self.open_bracket(index),
                Lexeme::Close => self.close_bracket(index),
                Lexeme::Word => self.word(index),
                Lexeme::RowBreak | Lexeme::Colon | Lexeme::Equals => {}
                Lexeme::Digits(_) | Lexeme::Ellipsis => {
                    while matches!(self.lexeme(next), Some(Lexeme::Digits(_) | Lexeme::Ellipsis)) {
                        next += 1;
                    }
                    self.numbers(index..next);
                }
            }
            index = next;
        }
        self.finish()
    }

    fn open_bracket(&mut self, index: usize) {
        let opens_matrix = match self.lexeme(index + 1) {
            None => true,
            Some(Lexeme::Open) => self.lexeme(index + 2) != Some(Lexeme::Open),
            Some(_) => false,
        };
        if opens_matrix {
            self.parts.push(Part::MatrixStart(self.tokens[index].span[0]));
            self.scanner.depth = 0;
        }
        self.scanner.depth += 1;
    }

    fn close_bracket(&mut self, index: usize) {
        let follows_closed_row = index == 0 || self.lexeme(index - 1) == Some(Lexeme::Close);
        if self.scanner.depth == 1 && follows_closed_row {
            self.parts.push(Part::MatrixEnd(self.tokens[index].span[1]));
        }
        self.scanner.depth = self.scanner.depth.saturating_sub(1);
    }

    /// Two words may be a row's label. A third is prose, and so is one between two rows, as in "[0 1] becomes [1 1]".
    fn word(&mut self, index: usize) {
        self.words += 1;
        let is_between_rows = self.parts.last().is_some_and(Part::is_row)
            && (index + 1..index + 9).any(|at| self.lexeme(at) == Some(Lexeme::Open));
        if self.words == 3 || is_between_rows {
            self.parts.push(Part::Words);
        }
    }

    /// A run of numbers is a row, or else may be the label of the next one.
    fn numbers(&mut self, run: Range<usize>) {
        let mut row = cells_of(&self.tokens[run.clone()], self.scanner.weighted);
        // The "1000" of "Row 1000:" is not four cells.
        let is_label = run.len() == 1 && matches!(self.lexeme(run.end), Some(Lexeme::Colon | Lexeme::Open));
        if is_label || !self.starts_like_row(&row, &run) || !self.ends_like_row(&row, &run) {
            if let Some(Lexeme::Digits(digits)) = self.lexeme(run.start) {
                self.label = self.label.or(digits.parse().ok());
            }
            return;
        }
        if self.lexeme(run.start.wrapping_sub(1)) == Some(Lexeme::Open) {
            row.span[0] = self.tokens[run.start - 1].span[0];
        }
        if self.lexeme(run.end) == Some(Lexeme::Close) {
            row.span[1] = self.tokens[run.end].span[1];
        }
        row.is_continuation = self.continues_row && run.start == 0;
        row.label = self.label.take();
        row.has_words_before = self.words > 0;
        self.scanner.ends_inside_row = run.end == self.tokens.len() && self.scanner.depth >= 2;
        self.parts.push(Part::Row(row));
    }

    fn starts_like_row(&self, row: &Row, run: &Range<usize>) -> bool {
        match self.lexeme(run.start.wrapping_sub(1)) {
            None | Some(Lexeme::Open | Lexeme::RowBreak | Lexeme::Begin) => true,
            Some(Lexeme::Word) => self.words <= 2 && row.cells.len() > 2,
            _ => row.cells.len() > 1,
        }
    }

    fn ends_like_row(&self, row: &Row, run: &Range<usize>) -> bool {
        let is_long = row.cells.len() >= 4 || row.has_ellipsis && row.cells.len() >= 2;
        let is_leading_ellipsis = row.cells.is_empty() && run.start == 0;
        match self.lexeme(run.end) {
            None | Some(Lexeme::RowBreak | Lexeme::End | Lexeme::Comment) => true,
            // "[0, 1] = 1" names a cell.
            Some(Lexeme::Close) => {
                is_long || !matches!(self.lexeme(run.end + 1), Some(Lexeme::Word | Lexeme::Equals | Lexeme::Colon))
            }
            _ => is_long || is_leading_ellipsis,
        }
    }

    fn finish(mut self) -> Vec<Part> {
        if self.parts.iter().any(Part::is_row) {
            // After an opening such as "Row 3", all words before the row are its label, however many.
            let opens_with_label =
                self.lexeme(0) == Some(Lexeme::Word) && matches!(self.lexeme(1), Some(Lexeme::Digits(_)));
            if opens_with_label && self.parts.first() == Some(&Part::Words) {
                self.parts.remove(0);
            }
        } else if self.words > 0 && !self.parts.contains(&Part::Words) {
            self.parts.insert(0, Part::Words);
        }
        self.parts
    }
}

/// `tokens` are digits and ellipses, at least one.
fn cells_of(tokens: &[Token], weighted: bool) -> Row {
    // In "100 0110…" the first is the row's index.
    let has_index = matches!(tokens, [first, row] if row.span[1] - row.span[0] > 10 * (first.span[1] - first.span[0]));
    let all_unspaced = !has_index && tokens.iter().all(|token| is_unspaced(token, 3));
    // "01" alone, or "3 0110" with its label.
    let ends_unspaced = match tokens {
        [only] => is_unspaced(only, 2),
        [_, second] => is_unspaced(second, 3),
        _ => false,
    };
    let last = tokens.len() - 1;
    let mut row = Row { span: [tokens[0].span[0], tokens[last].span[1]], ..Row::default() };
    for (index, token) in tokens.iter().enumerate() {
        match token.lexeme {
            Lexeme::Digits(digits) if !weighted && (all_unspaced || ends_unspaced && index == last) => {
                row.cells.extend(digits.bytes().map(|byte| Weight::from(u32::from(byte - b'0'))));
            }
            Lexeme::Digits(digits) => row.cells.push(cell_of(digits)),
            _ => row.has_ellipsis = true,
        }
    }
    row
}

/// Rounds to a weight's six decimal places, as for 0.30000000000000004. A number too large for a weight is still a
/// wrong cell.
fn cell_of(digits: &str) -> Weight {
    let rounded = || Weight::nearest(digits.replace('−', "-").parse().ok()?);
    digits.parse().ok().or_else(rounded).unwrap_or(u32::MAX.into())
}

/// Whether it could be at least so many cells with no spaces between them.
fn is_unspaced(token: &Token, min_cells: usize) -> bool {
    let Lexeme::Digits(digits) = token.lexeme else { return false };
    digits.len() >= min_cells && digits.bytes().all(|byte| byte == b'0' || byte == b'1')
}
