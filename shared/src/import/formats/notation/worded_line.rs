//! Rewrites a line of edges in words, such as `York to Leeds, 24`, with arrows and dashes.

use super::end::End;
use super::marks::{has_link, split_at_marks};
use crate::import::cells::is_any_of;

const MAX_WORDS_IN_NAME: usize = 4;

pub fn is_worded_edge(line: &str) -> bool {
    as_links(line).is_some()
}

/// The line with an arrow or a dash in place of each edge's words.
pub fn as_links(line: &str) -> Option<String> {
    let line = with_colon_before_weight(line.strip_suffix('.').unwrap_or(line));
    if has_link(&line) {
        return None;
    }
    let parts = split_at_marks(&line, ",;");
    let mut links = vec![as_link(parts[0])?];
    for part in &parts[1..] {
        links.push(as_link(part).or_else(|| starts_with_number(part).then(|| (*part).to_owned()))?);
    }
    Some(links.join(","))
}

/// In `York to Leeds - 24` and `York to Leeds is 24`, the number is a weight.
pub fn with_colon_before_weight(line: &str) -> String {
    let split = |mark: &str| line.rsplit_once(mark).filter(|(_, weight)| starts_with_number(weight));
    match [" - ", " – ", " — ", " is "].into_iter().find_map(split) {
        Some((edge, weight)) => format!("{edge}: {weight}"),
        None => line.to_owned(),
    }
}

fn starts_with_number(text: &str) -> bool {
    text.trim_start().trim_start_matches(['-', '−']).starts_with(|letter: char| letter.is_ascii_digit())
}

/// "from" or "between", and what follows it.
pub fn opening_of(text: &str) -> Option<(&str, &str)> {
    text.split_once(' ').filter(|(word, _)| is_any_of(word, &["from", "between"]))
}

fn as_link(text: &str) -> Option<String> {
    let text = text.trim();
    let (opening, ends) = opening_of(text).unwrap_or(("", text));
    let (joint, link) = if opening.eq_ignore_ascii_case("between") { (" and ", "--") } else { (" to ", "->") };
    let (source, target) = ends.split_once(joint)?;
    (is_name(source) && is_name(End::of(target, true).name)).then(|| format!("{source} {link} {target}"))
}

/// "york" and "Newcastle upon Tyne" are names, and "I went" is the start of a sentence.
fn is_name(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_capitalised = |word: &&str| !word.starts_with(char::is_lowercase);
    let is_phrase = words.len() > 1 && !words.last().is_some_and(is_capitalised);
    let has_joint = words.iter().any(|word| ["from", "to"].contains(word));
    (1..=MAX_WORDS_IN_NAME).contains(&words.len()) && !is_phrase && !has_joint && !text.contains([':', '\t', '|'])
}
