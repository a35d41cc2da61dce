//! What a cell's text stands for: a number, a date, a missing value or a name.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// What R, pandas, Python, databases, spreadsheets and people write where there is no value, in any letter case.
const MISSING: &[&str] = &[
    "n/a", "n.a.", "<na>", "nan", "null", "\\n", "?", "-", "–", "—", "#n/a", "#na", "#nv", "#null!", "#ref!",
    "#value!", "#name?", "#num!", "#div/0!",
];
/// In other letter cases these are ordinary words: Na is sodium.
const MISSING_AS_WRITTEN: &[&str] = &["NA", "na", "NaT", "None"];
/// A larger whole number may not survive as an `f64`.
const MAX_EXACT: f64 = 9e15;

/// The text in Unicode's composed form (NFC), so that "é" is the same whether it is one code point or two.
pub(super) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

pub(super) fn is_any_of(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub(super) fn is_missing_mark(cell: &str) -> bool {
    MISSING_AS_WRITTEN.contains(&cell) || is_any_of(cell, MISSING)
}

/// A finite number, with a decimal point or a decimal comma.
pub(super) fn number_in(cell: &str) -> Option<f64> {
    let number = if cell.contains(',') { cell.replace(',', ".").parse() } else { cell.parse::<f64>() };
    number.ok().filter(|number| number.is_finite())
}

pub(super) fn is_number(cell: &str) -> bool {
    number_in(cell).is_some()
}

pub(super) fn is_digits(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// A whole number that is not negative, also as NumPy, pandas and R write it: `7`, `7.0` or `7e+00`.
pub(super) fn whole_number_in(cell: &str) -> Option<u64> {
    // Without a point or a sign, `12e3` is more likely a hexadecimal id.
    if !is_digits(cell) && !cell.contains(['.', '+']) || !cell.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let number: f64 = cell.parse().ok()?;
    (number.fract() == 0.0 && number < MAX_EXACT).then_some(number as u64)
}

/// Whether the cells count up by one, from 0 or from 1, as a row index does.
pub(super) fn is_counter<'a>(cells: impl IntoIterator<Item = &'a str>) -> bool {
    let mut numbers = cells.into_iter().map(whole_number_in);
    let Some(Some(first @ (0 | 1))) = numbers.next() else { return false };
    numbers.zip(first + 1..).all(|(number, expected)| number == Some(expected))
}

/// Such as `2024-03-01`, `1.3.2024`, `3/1/24 09:30` or `1 Mar 2024`.
pub(super) fn is_date(cell: &str) -> bool {
    const MONTHS: &[&str] = &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let is_month = |part: &str| part.get(..3).is_some_and(|start| is_any_of(start, MONTHS));
    let parts: Vec<&str> = cell.split(['-', '/', '.', ':', ' ', ',', 'T']).filter(|part| !part.is_empty()).collect();
    let is_address = parts.len() == 4 && cell.matches('.').count() == 3;
    let is_part = |part: &&str| is_digits(part) && part.len() <= 4 || is_month(part);
    parts.len() >= 3 && !is_address && parts[..3].iter().all(is_part)
}

/// Whether the cell says something about an edge, as a weight, a time or a flag does, and so is not a name.
pub(super) fn is_value(cell: &str) -> bool {
    let is_in_amount = |letter: char| letter.is_ascii_digit() || "+-:%$€£., ".contains(letter);
    let is_amount = cell.chars().all(is_in_amount) && cell.matches('.').count() < 3;
    is_amount || is_number(cell) || is_missing_mark(cell) || is_date(cell) || is_any_of(cell, &["true", "false", "inf"])
}

/// The cell without the single or double quotes around it.
pub(super) fn unquoted(cell: &str) -> &str {
    ['\'', '"'].into_iter().find_map(|quote| cell.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(cell)
}
