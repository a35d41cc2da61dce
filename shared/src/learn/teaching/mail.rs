//! Finds codes in a text that mail programs have wrapped, quoted, encoded or "corrected".
//!
//! A code has only letters, digits, `-`, `_` and one dot, so nearly all that a program adds can be dropped. The code's
//! checksum refuses a wrong guess.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

pub(super) const CLOSING: char = ';';
const BASE64_HEADER: &str = "content-transfer-encoding: base64";
/// As in `AB> `, with which some programs quote.
const MAX_INITIALS: usize = 4;

/// What stands between each `opening` and the next [`CLOSING`].
pub(super) fn find_codes(text: &str, opening: &str) -> Vec<String> {
    let mut parts = base64_parts(text);
    parts.insert(0, without_quoted_printable(text));
    let mut codes = Vec::new();
    for part in parts {
        let plain = without_entities(&without_tags(&part));
        let unquoted: String = plain.lines().map(without_quote_marks).collect();
        let letters = code_letters(&unquoted);
        codes.extend(letters.split(opening).skip(1).map(code_at_start));
    }
    codes
}

/// The parts of a saved mail, such as its attachments, that are in Base64.
fn base64_parts(text: &str) -> Vec<String> {
    let is_base64 = |line: &&str| !line.is_empty() && !line.starts_with("--");
    let mut lines = text.lines().map(str::trim);
    let mut parts = Vec::new();
    while lines.any(|line| line.eq_ignore_ascii_case(BASE64_HEADER)) {
        let body = lines.by_ref().skip_while(|line| !line.is_empty()).skip(1);
        let encoded: String = body.take_while(is_base64).collect();
        if let Ok(bytes) = STANDARD.decode(encoded) {
            parts.push(String::from_utf8_lossy(&bytes).into_owned());
        }
    }
    parts
}

/// Joins the lines that end in `=`, and decodes `=3B`, and also the `%3B` of a code that was made into a link.
fn without_quoted_printable(text: &str) -> String {
    let joined = text.replace("=\r\n", "").replace("=\n", "");
    let mut bytes = Vec::new();
    let mut rest = joined.as_bytes();
    while let [first, after @ ..] = rest {
        let escaped = if matches!(first, b'=' | b'%') { hexadecimal_byte(after) } else { None };
        bytes.push(escaped.unwrap_or(*first));
        rest = if escaped.is_some() { &after[2..] } else { after };
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn hexadecimal_byte(bytes: &[u8]) -> Option<u8> {
    let digit = |index: usize| char::from(*bytes.get(index)?).to_digit(16);
    u8::try_from(16 * digit(0)? + digit(1)?).ok()
}

fn without_tags(text: &str) -> String {
    // A code may itself stand in angle brackets, and a lone `<` may come long before a quote mark.
    let is_tag = |inside: &str| !inside.contains("raphmoot:") && !inside.starts_with(char::is_whitespace);
    replace_between(text, ['<', '>'], |inside| is_tag(inside).then_some(' '))
}

fn without_entities(text: &str) -> String {
    replace_between(text, ['&', ';'], |name| {
        let Some(number) = name.strip_prefix('#') else {
            return match name {
                "gt" => Some('>'),
                "mdash" => Some('—'),
                "ndash" => Some('–'),
                "nbsp" | "shy" | "zwnj" | "lt" | "quot" => Some(' '),
                _ => None,
            };
        };
        let value = match number.strip_prefix(['x', 'X']) {
            Some(digits) => u32::from_str_radix(digits, 16),
            None => number.parse(),
        };
        char::from_u32(value.ok()?)
    })
}

/// Replaces each piece from `open` to `close` by what `replacement` gives for its inside, if it gives anything.
fn replace_between(text: &str, [open, close]: [char; 2], replacement: impl Fn(&str) -> Option<char>) -> String {
    let mut pieces = text.split(open);
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let replaced = piece.split_once(close).and_then(|(inside, after)| Some((replacement(inside)?, after)));
        let (letter, after) = replaced.unwrap_or((open, piece));
        result.push(letter);
        result.push_str(after);
    }
    result
}

fn without_quote_marks(mut line: &str) -> &str {
    while let Some((initials, rest)) = line.trim_start().split_once('>')
        && initials.len() <= MAX_INITIALS
        && initials.chars().all(char::is_alphabetic)
    {
        line = rest;
    }
    line
}

/// Undoes what autocorrection does, and drops all that cannot be part of a code.
fn code_letters(text: &str) -> String {
    let mut letters = text.replace('—', "--").replace(['–', '\u{2010}', '\u{2011}'], "-");
    letters.retain(|letter| letter.is_ascii_alphanumeric() || "-_.:;".contains(letter));
    letters.replace("Graphmoot:1.e", "graphmoot:1.e")
}

/// Where the closing mark was lost, some of the mail comes along. It is never read, since zlib knows its own end.
fn code_at_start(letters: &str) -> String {
    let unquoted = letters.split(CLOSING).next().unwrap_or_default().replace(':', "");
    let mut pieces = unquoted.split('.');
    let version = pieces.next().unwrap_or_default();
    let data = pieces.next().unwrap_or_default();
    let zeros = "A".repeat(data.len().next_multiple_of(4) - data.len());
    format!("{version}.{data}{zeros}")
}
