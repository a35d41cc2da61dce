//! Makes an error message fit to show on its own.

use std::fmt::Display;

/// Adds a capital and a full stop, since the server's and the core's errors are written to follow "error: ".
pub fn as_sentence(error: impl Display) -> String {
    let mut sentence = error.to_string().trim_end_matches('.').to_owned();
    let first_word = sentence.split(' ').next().unwrap_or_default();
    // A file name or an id keeps its case.
    if first_word.bytes().all(|letter| letter.is_ascii_lowercase())
        && let Some(first_letter) = sentence.get_mut(..1)
    {
        first_letter.make_ascii_uppercase();
    }
    sentence + "."
}
