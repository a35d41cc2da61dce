//! Rewords the descriptions, which come from Rust's doc comments, for a reader who sees only JSON.

use serde_json::{Map, Value};

pub fn reword(object: &mut Map<String, Value>) {
    if let Some(Value::String(description)) = object.get_mut("description") {
        *description = without_rust(description);
    }
}

fn without_rust(comment: &str) -> String {
    let before_example = comment.split("\n\n```").next().unwrap_or(comment);
    let paragraphs: Vec<_> = before_example.split("\n\n").map(|paragraph| paragraph.replace('\n', " ")).collect();
    without_links(&paragraphs.join("\n\n")).replace("`None`", "`null`")
}

/// Keeps the text of each link to a Rust item, which may be followed by the item's path.
fn without_links(text: &str) -> String {
    let Some((before, rest)) = text.split_once("[`") else { return text.to_owned() };
    let Some((name, rest)) = rest.split_once("`]") else { return text.to_owned() };
    let after_path = rest.strip_prefix("(crate::").and_then(|path| path.split_once(')'));
    let rest = after_path.map_or(rest, |(_, after)| after);
    format!("{before}`{name}`{}", without_links(rest))
}
