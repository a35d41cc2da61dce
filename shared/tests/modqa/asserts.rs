//! Assertions on text that show the text when they fail.

use std::fmt::Display;

#[track_caller]
pub fn assert_contains(text: impl Display, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{text:?} does not contain {part:?}");
}

#[track_caller]
pub fn assert_starts_with(text: impl Display, part: &str) {
    let text = text.to_string();
    assert!(text.starts_with(part), "{text:?} does not start with {part:?}");
}

#[track_caller]
pub fn assert_ends_with(text: impl Display, part: &str) {
    let text = text.to_string();
    assert!(text.ends_with(part), "{text:?} does not end with {part:?}");
}
