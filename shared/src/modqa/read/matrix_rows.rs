//! Finds the rows of numbers in one line of a response, whatever they are dressed in.

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lexeme<'a> {
    /// Digits, kept as text since "0110" may be four cells.
    Digits(&'a str),
    Ellipsis,
    Word,
    Open,
    Close,
    /// A semicolon, or LaTeX's `\\`.
    RowBreak,
    Begin,
    End,
    Colon,
    Equals,
    /// The rest of the line is a comment.
    Comment,
}

#[derive(Debug, PartialEq)]
pub(super) enum Part {
    Row(Row),
    /// `[[` or `\begin{…}`, at this offset.
    MatrixStart(usize),
    /// `]]` or `\end{…}`, ending at this offset.
    MatrixEnd(usize),
    Words,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Row {
    pub cells: Vec<u32>,
    pub span: [usize; 2],
    pub has_ellipsis: bool,
    /// The number before a colon or a bracket, as in "Row 3: …".
    pub label: Option<u32>,
    pub has_words_before: bool,
    /// The row goes on from the line before, as numpy wraps long ones.
    pub is_continuation: bool,
}

/// Carries bracket depth from line to line.
#[derive(Default)]
pub(super) struct RowScanner {
    depth: usize,
    ends_inside_row: bool,
}

impl RowScanner {
    pub fn forget_brackets(&mut self) {
        *self = Self::default();
    }

    pub fn parts(&mut self, line: &str, offset: usize) -> Vec<Part> {
        let lexemes = lex(line, offset);
        let kind = |index: usize| lexemes.get(index).map(|(lexeme, _)| *lexeme);
        let is_cell = |index: usize| matches!(kind(index), Some(Lexeme::Digits(_) | Lexeme::Ellipsis));
        let continues_row = std::mem::take(&mut self.ends_inside_row);
        let mut parts = Vec::new();
        let mut words_before = 0;
        let mut label = None;
        let mut index = 0;
        while let Some(&(lexeme, span)) = lexemes.get(index) {
            let mut next = index + 1;
            match lexeme {
                Lexeme::Comment => break,
                Lexeme::Begin => parts.push(Part::MatrixStart(span[0])),
                Lexeme::End => parts.push(Part::MatrixEnd(span[1])),
                Lexeme::Open => {
                    let opens_rows = kind(next) == Some(Lexeme::Open) && !matches!(kind(next + 1), Some(Lexeme::Open))
                        || kind(next).is_none();
                    if opens_rows {
                        parts.push(Part::MatrixStart(span[0]));
                        self.depth = 0;
                    }
                    self.depth += 1;
                }
                Lexeme::Close => {
                    if self.depth == 1 && (index == 0 || kind(index - 1) == Some(Lexeme::Close)) {
                        parts.push(Part::MatrixEnd(span[1]));
                    }
                    self.depth = self.depth.saturating_sub(1);
                }
                Lexeme::Word => {
                    words_before += 1;
                    if words_before == 3
                        || matches!(parts.last(), Some(Part::Row(_)))
                            && (next..lexemes.len().min(next + 8)).any(|at| kind(at) == Some(Lexeme::Open))
                    {
                        parts.push(Part::Words);
                    }
                }
                Lexeme::RowBreak | Lexeme::Colon | Lexeme::Equals => {}
                Lexeme::Digits(_) | Lexeme::Ellipsis => {
                    next = (index..).find(|&at| !is_cell(at)).unwrap_or(next);
                    let mut row = cells_of(&lexemes[index..next]);
                    let before = kind(index.wrapping_sub(1));
                    let after = kind(next);
                    let is_long = row.cells.len() >= 4 || row.has_ellipsis && row.cells.len() >= 2;
                    let starts_well = match before {
                        None | Some(Lexeme::Open | Lexeme::RowBreak | Lexeme::Begin) => true,
                        Some(Lexeme::Word) => words_before <= 2 && row.cells.len() > 2,
                        _ => row.cells.len() > 1,
                    };
                    let ends_well = match after {
                        None | Some(Lexeme::RowBreak | Lexeme::End | Lexeme::Comment) => true,
                        Some(Lexeme::Close) => {
                            is_long || !matches!(kind(next + 1), Some(Lexeme::Word | Lexeme::Equals | Lexeme::Colon))
                        }
                        _ => is_long || row.cells.is_empty() && index == 0,
                    };
                    if starts_well && ends_well {
                        if before == Some(Lexeme::Open) {
                            row.span[0] = lexemes[index - 1].1[0];
                        }
                        if after == Some(Lexeme::Close) {
                            row.span[1] = lexemes[next].1[1];
                        }
                        row.is_continuation = continues_row && index == 0;
                        self.ends_inside_row = after.is_none() && self.depth >= 2;
                        (row.label, row.has_words_before) = (label.take(), words_before > 0);
                        parts.push(Part::Row(row));
                    } else {
                        label = label.or(row.cells.first().copied());
                    }
                }
            }
            index = next;
        }
        // Words before a row are its label, however many.
        let has_row = parts.iter().any(|part| matches!(part, Part::Row(_)));
        if has_row && label_is_short(&lexemes) && parts.first() == Some(&Part::Words) {
            parts.remove(0);
        } else if !has_row && words_before > 0 && !parts.contains(&Part::Words) {
            parts.insert(0, Part::Words);
        }
        parts
    }
}

fn label_is_short(lexemes: &[(Lexeme, [usize; 2])]) -> bool {
    matches!(lexemes, [(Lexeme::Word, _), (Lexeme::Digits(_), _), ..])
}

fn cells_of(lexemes: &[(Lexeme, [usize; 2])]) -> Row {
    let is_unspaced = |digits: &str| digits.len() > 1 && digits.bytes().all(|byte| byte == b'0' || byte == b'1');
    let all_unspaced = lexemes
        .iter()
        .all(|(lexeme, _)| matches!(lexeme, Lexeme::Digits(digits) if digits.len() > 2 && is_unspaced(digits)));
    let mut row = Row { span: [lexemes[0].1[0], lexemes[lexemes.len() - 1].1[1]], ..Row::default() };
    for (index, (lexeme, _)) in lexemes.iter().enumerate() {
        let stands_last = lexemes.len() <= 2 && index + 1 == lexemes.len();
        match lexeme {
            Lexeme::Digits(digits)
                if is_unspaced(digits) && (all_unspaced || stands_last && digits.len() > index + 1) =>
            {
                row.cells.extend(digits.bytes().map(|byte| u32::from(byte - b'0')));
            }
            Lexeme::Digits(digits) => row.cells.push(digits.parse().unwrap_or(u32::MAX)),
            _ => row.has_ellipsis = true,
        }
    }
    row
}

fn lex(line: &str, offset: usize) -> Vec<(Lexeme<'_>, [usize; 2])> {
    let mut lexemes = Vec::new();
    let mut at = 0;
    while at < line.len() {
        let (lexeme, length) = lexeme_at(&line[at..], lexemes.last().map(|(lexeme, _)| *lexeme));
        lexemes.extend(lexeme.map(|lexeme| (lexeme, [offset + at, offset + at + length])));
        at += length;
    }
    lexemes
}

fn lexeme_at<'a>(rest: &'a str, previous: Option<Lexeme>) -> (Option<Lexeme<'a>>, usize) {
    let first = rest.chars().next().unwrap_or(' ');
    let run = |text: &str, belongs: fn(char) -> bool| text.find(|letter| !belongs(letter)).unwrap_or(text.len());
    let follows_row = matches!(previous, Some(Lexeme::Digits(_) | Lexeme::Close | Lexeme::RowBreak));
    let lexeme = match first {
        '0'..='9' => {
            let digits = run(rest, |letter| letter.is_ascii_digit());
            let has_point = rest[digits..].starts_with('.') && !rest[digits..].starts_with("...");
            let length = if has_point { digits + 1 + run(&rest[digits + 1..], |letter| letter == '0') } else { digits };
            return match run(&rest[length..], char::is_alphanumeric) {
                0 => (Some(Lexeme::Digits(&rest[..digits])), length),
                more => (Some(Lexeme::Word), length + more),
            };
        }
        '.' if rest.starts_with("...") => return (Some(Lexeme::Ellipsis), run(rest, |letter| letter == '.')),
        '\\' => return latex_command(rest),
        '<' if rest.starts_with("<-") => Some(Lexeme::Comment),
        '<' => return (None, rest.bytes().take(40).position(|byte| byte == b'>').map_or(1, |close| close + 1)),
        '#' | '%' | '←' if follows_row => Some(Lexeme::Comment),
        '/' if rest.starts_with("//") => Some(Lexeme::Comment),
        '…' | '⋮' | '⋯' | '⋱' => Some(Lexeme::Ellipsis),
        '(' if rest[1..].starts_with(char::is_alphabetic) => {
            // A remark, as in "Row 3 (was node 4): …". The search is bounded, to stay linear.
            let length = rest.bytes().take(120).position(|byte| byte == b')').map_or(1, |close| close + 1);
            let ends_line = follows_row && rest[length..].trim_start().is_empty();
            return (Some(if ends_line { Lexeme::Comment } else { Lexeme::Word }), length);
        }
        '[' | '(' => Some(Lexeme::Open),
        ']' | ')' => Some(Lexeme::Close),
        ';' => Some(Lexeme::RowBreak),
        ':' | '→' => Some(Lexeme::Colon),
        '=' => Some(Lexeme::Equals),
        _ if first.is_alphanumeric() => return (Some(Lexeme::Word), run(rest, char::is_alphanumeric)),
        _ => None,
    };
    (lexeme, first.len_utf8())
}

fn latex_command(rest: &str) -> (Option<Lexeme<'_>>, usize) {
    let name_end = 1 + rest[1..].bytes().take_while(u8::is_ascii_alphabetic).count();
    let after_argument = |from: usize| {
        if rest[from..].starts_with('{') {
            rest[from..].bytes().take(120).position(|byte| byte == b'}').map_or(from, |close| from + close + 1)
        } else {
            from
        }
    };
    match &rest[1..name_end] {
        "begin" if rest[name_end..].starts_with("{array}") || rest[name_end..].starts_with("{tabular}") => {
            (Some(Lexeme::Begin), after_argument(after_argument(name_end)))
        }
        "begin" => (Some(Lexeme::Begin), after_argument(name_end)),
        "end" => (Some(Lexeme::End), after_argument(name_end)),
        "color" | "textcolor" | "cellcolor" => (None, after_argument(name_end)),
        "dots" | "ldots" | "cdots" | "vdots" | "ddots" => (Some(Lexeme::Ellipsis), name_end),
        "cr" => (Some(Lexeme::RowBreak), name_end),
        "left" | "right" if rest[name_end..].starts_with(['[', ']', '(', ')']) => (None, name_end + 1),
        "" if rest[1..].starts_with('\\') => (Some(Lexeme::RowBreak), 2),
        "" if rest[1..].starts_with(['[', ']', '(', ')', ';', ':']) => (None, 2),
        _ => (None, name_end),
    }
}
