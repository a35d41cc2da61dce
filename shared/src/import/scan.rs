//! Small scanners that several readers share.

use crate::wording::clipped;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{:?} is not a number", clipped(word, 30))]
pub struct NotANumber {
    pub word: String,
}

/// Reads numbers that are separated by commas, semicolons or spaces, in brackets or not.
pub(super) fn numbers_in(text: &str) -> Result<Vec<f32>, NotANumber> {
    let words = text.split([',', ';', ' ', '\t', '\n', '[', ']']).filter(|word| !word.is_empty());
    words.map(finite_number).collect()
}

fn finite_number(word: &str) -> Result<f32, NotANumber> {
    // A fast path: a bag of words may be hundreds of megabytes, and is mostly zeros.
    if matches!(word, "0" | "0.0") {
        return Ok(0.0);
    }
    match word.parse::<f32>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(NotANumber { word: word.to_owned() }),
    }
}

/// The length of the string in double quotes that starts the text, in which a backslash escapes what follows it.
pub(super) fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let close = text.strip_prefix('"')?.find(|letter| {
        let closes = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        closes
    })?;
    Some(close + 2)
}

/// Splits at white space, keeping what is in double quotes together.
pub(super) fn quoted_words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        let (word, after) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        words.push(word);
        rest = after.trim_start();
    }
    words
}

/// The lines that hold something, trimmed and numbered from 1.
pub(super) fn content_lines<'a>(text: &'a str, comment_marks: &'a [&str]) -> impl Iterator<Item = (usize, &'a str)> {
    let is_content =
        move |(_, line): &(usize, &str)| !line.is_empty() && !comment_marks.iter().any(|mark| line.starts_with(mark));
    (1..).zip(text.lines().map(str::trim)).filter(is_content)
}
/// Python writes `NaN` and `Infinity`, which JSON lacks. Outside strings they become null.
pub(super) fn without_non_numbers(mut rest: &str) -> String {
    let mut json = String::with_capacity(rest.len());
    while !rest.is_empty() {
        let (bare, quoted) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        let (string, after) = quoted.split_at(string_length(quoted).unwrap_or(quoted.len()));
        json += &bare.replace("-Infinity", "null").replace("Infinity", "null").replace("NaN", "null");
        json += string;
        rest = after;
    }
    json
}

/// serde_json's message without its position, which a `Fault` gives as its line.
pub(super) fn json_error_cause(error: &serde_json::Error) -> String {
    error.to_string().split(" at line").next().unwrap_or_default().to_owned()
}
