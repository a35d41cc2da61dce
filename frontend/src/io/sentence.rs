//! Makes an error message fit to show on its own.

use std::fmt::Display;

/// Adds a capital and a full stop, since the server's and the core's errors are written to follow "error: ".
pub fn as_sentence(error: impl Display) -> String {
    let mut sentence = error.to_string().trim_end_matches('.').to_owned();
    let (first_word, rest) = sentence.split_once(' ').unwrap_or((&sentence, ""));
    // A file name or an id keeps its case. A browser calls a second download "nodes (1).csv".
    let is_name = rest.starts_with('(') || !first_word.bytes().all(|letter| letter.is_ascii_lowercase());
    if !is_name && let Some(first_letter) = sentence.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    sentence + "."
}
