//! Splits a line into what matters to a matrix: digits, brackets and breaks, in plain text, code, Markdown or LaTeX.

use super::sentence::is_one_of;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lexeme<'a> {
    /// Digits, kept as text since "0110" may be four cells. In a weighted graph, with any sign and fraction.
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

pub(super) struct Token<'a> {
    pub lexeme: Lexeme<'a>,
    /// In bytes of the response.
    pub span: [usize; 2],
}

/// What starts a text, if it matters, and its length in bytes.
type Lexed<'a> = (Option<Lexeme<'a>>, usize);

/// `offset` is where the line starts in the response.
pub(super) fn lex(line: &str, offset: usize, weighted: bool) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut at = 0;
    while at < line.len() {
        let previous = tokens.last().map(|token| token.lexeme);
        let (lexeme, length) =
            weighted.then(|| weight(&line[at..])).flatten().unwrap_or_else(|| lexeme_at(&line[at..], previous));
        if let Some(lexeme) = lexeme {
            tokens.push(Token { lexeme, span: [offset + at, offset + at + length] });
        }
        at += length;
    }
    tokens
}

fn run_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !belongs(letter)).unwrap_or(text.len())
}

/// The length up to and with the first `closer`. The search is bounded, so that a line of openers stays linear.
fn length_through(text: &str, closer: u8, reach: usize) -> Option<usize> {
    let at = text.bytes().take(reach).position(|byte| byte == closer)?;
    Some(at + 1)
}

fn lexeme_at<'a>(rest: &'a str, previous: Option<Lexeme>) -> Lexed<'a> {
    let first = rest.chars().next().unwrap_or(' ');
    let follows_row = matches!(previous, Some(Lexeme::Digits(_) | Lexeme::Close | Lexeme::RowBreak));
    let lexeme = match first {
        '0'..='9' => return number(rest),
        '.' if rest.starts_with("...") => return (Some(Lexeme::Ellipsis), run_length(rest, |letter| letter == '.')),
        '\\' => return latex_command(rest),
        '<' if rest.starts_with("<-") => Some(Lexeme::Comment),
        // An HTML tag.
        '<' => return (None, length_through(rest, b'>', 40).unwrap_or(1)),
        '#' | '%' | '←' if follows_row => Some(Lexeme::Comment),
        '/' if rest.starts_with("//") => Some(Lexeme::Comment),
        '…' | '⋮' | '⋯' | '⋱' => Some(Lexeme::Ellipsis),
        '(' if rest[1..].starts_with(char::is_alphabetic) => {
            // A remark, as in "Row 3 (was node 4): …".
            let length = length_through(rest, b')', 120).unwrap_or(1);
            if matches!(previous, Some(Lexeme::Digits(_))) && is_former_label(&rest[..length]) {
                return (None, length);
            }
            let ends_line = follows_row && rest[length..].trim_start().is_empty();
            return (Some(if ends_line { Lexeme::Comment } else { Lexeme::Word }), length);
        }
        '[' | '(' => Some(Lexeme::Open),
        ']' | ')' => Some(Lexeme::Close),
        ';' => Some(Lexeme::RowBreak),
        ':' | '→' => Some(Lexeme::Colon),
        '=' => Some(Lexeme::Equals),
        _ if first.is_alphanumeric() => return (Some(Lexeme::Word), run_length(rest, char::is_alphanumeric)),
        _ => None,
    };
    (lexeme, first.len_utf8())
}

/// Whether a remark only says what a heading used to be, as in "2 (was 3)", and so does not end its row.
fn is_former_label(remark: &str) -> bool {
    let first_word = remark[1..].split(|letter: char| !letter.is_alphabetic()).next().unwrap_or("");
    is_one_of(first_word, "was old former formerly orig original originally prev previously added merged")
        || remark == "(new)"
}

/// "1", "1." and "1.00" are the same digits, and "1st" is a word.
fn number(rest: &str) -> Lexed<'_> {
    let digits = run_length(rest, |letter| letter.is_ascii_digit());
    let has_point = rest[digits..].starts_with('.') && !rest[digits..].starts_with("...");
    let length = if has_point { digits + 1 + run_length(&rest[digits + 1..], |letter| letter == '0') } else { digits };
    match run_length(&rest[length..], char::is_alphanumeric) {
        0 => (Some(Lexeme::Digits(&rest[..digits])), length),
        more => (Some(Lexeme::Word), length + more),
    }
}

/// A number with a sign or a fraction, such as "-2", "2.5" or ".5".
fn weight(rest: &str) -> Option<Lexed<'_>> {
    let digits = |text: &str| run_length(text, |letter| letter.is_ascii_digit());
    let unsigned = rest.strip_prefix(['-', '−']).unwrap_or(rest);
    let whole = digits(unsigned);
    let fraction = unsigned[whole..].strip_prefix('.').map_or(0, digits);
    let is_signed = unsigned.len() < rest.len() && whole > 0;
    let length = rest.len() - unsigned.len() + whole + if fraction > 0 { 1 + fraction } else { 0 };
    (is_signed || fraction > 0).then(|| (Some(Lexeme::Digits(&rest[..length])), length))
}

fn latex_command(rest: &str) -> Lexed<'_> {
    let name_end = 1 + rest[1..].bytes().take_while(u8::is_ascii_alphabetic).count();
    let after_argument = |from: usize| {
        if rest[from..].starts_with('{') { from + length_through(&rest[from..], b'}', 120).unwrap_or(0) } else { from }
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
