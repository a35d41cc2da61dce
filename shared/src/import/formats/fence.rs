//! Markdown's code fences, in which chats and course pages put a graph.

use std::borrow::Cow;

/// The contents of the text's first code block, or else the whole text, and whether other text was left out.
/// Empty lines stand in for those above the block, so that errors give the lines that the user sees.
pub fn unfenced(text: &str) -> (Cow<'_, str>, bool) {
    let is_fence = |line: &&str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    let is_data = text.trim_start().starts_with(['<', '{']);
    let lines: Vec<&str> = text.lines().collect();
    let Some(opening) = lines.iter().position(is_fence).filter(|_| !is_data) else { return (text.into(), false) };
    if lines.len() == 1 {
        return (text.trim().trim_matches('`').into(), false);
    }
    let below = &lines[opening + 1..];
    let (inside, after) = below.split_at(below.iter().position(is_fence).unwrap_or(below.len()));
    let has_other_text = lines[..opening].iter().chain(after.iter().skip(1)).any(|line| !line.trim().is_empty());
    (("\n".repeat(opening + 1) + &inside.join("\n")).into(), has_other_text)
}
