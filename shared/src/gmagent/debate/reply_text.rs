//! Finds headings, class names and a yes or no in the free text that a model wrote.

use serde_json::Value;

use crate::chat::without_reasoning;
use crate::names::normalised_words;

const ANSWER_HEADINGS: [&str; 5] = ["answer", "final answer", "category", "categories", "revised answer"];
const ANALYSIS_HEADINGS: [&str; 4] = ["analysis", "reasoning", "reason", "explanation"];
/// A reply without headings is taken for an answer if its first line has at most this many words.
const MAX_BARE_ANSWER_WORDS: usize = 8;

pub(super) struct Section {
    /// As [`normalised_words`] gives it. It is empty for the text before the first heading.
    pub heading: String,
    pub text: String,
}

/// Splits a reply at the given headings. A reply that is a JSON object gives a section for each field.
pub(super) fn sections(reply: &str, headings: &[&str]) -> Vec<Section> {
    let visible = without_reasoning(reply).unwrap_or_default();
    let json = visible.trim().trim_start_matches("```json").trim_matches('`');
    if let Ok(Value::Object(fields)) = serde_json::from_str(json) {
        let section =
            |(key, value): (String, Value)| Section { heading: normalised_words(&key), text: json_text(value) };
        return fields.into_iter().map(section).collect();
    }
    let mut sections = vec![Section { heading: String::new(), text: String::new() }];
    for line in visible.lines().map(|line| line.replace("**", "")) {
        let (head, rest) = line.split_once(':').unwrap_or((&line, ""));
        let heading = normalised_words(head.trim_start_matches(|letter: char| !letter.is_alphabetic()));
        if headings.contains(&heading.as_str()) {
            sections.push(Section { heading, text: rest.to_owned() });
        } else if let Some(section) = sections.last_mut() {
            section.text += &format!("\n{line}");
        }
    }
    for section in &mut sections {
        section.text = section.text.trim().to_owned();
    }
    sections
}

fn json_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Bool(true) => "yes".to_owned(),
        Value::Bool(false) => "no".to_owned(),
        other => other.to_string(),
    }
}

/// The text of the last section with one of these headings.
pub(super) fn last_section(sections: &[Section], headings: &[&str]) -> Option<String> {
    let section = sections.iter().rfind(|section| headings.contains(&section.heading.as_str()))?;
    Some(section.text.clone())
}

/// The text that gives the answer, if any does, and the reasons for it.
pub(super) fn answer_and_analysis(reply: &str) -> (Option<String>, String) {
    let sections = sections(reply, &[&ANSWER_HEADINGS[..], &ANALYSIS_HEADINGS].concat());
    let preamble = last_section(&sections, &[""]).unwrap_or_default();
    let answer = last_section(&sections, &ANSWER_HEADINGS).or_else(|| answer_without_heading(&preamble));
    let below_answer =
        answer.as_ref().and_then(|answer| answer.split_once('\n')).map(|(_, rest)| rest.trim().to_owned());
    let analysis = last_section(&sections, &ANALYSIS_HEADINGS).or(below_answer).unwrap_or(preamble);
    (answer, analysis)
}

fn answer_without_heading(text: &str) -> Option<String> {
    if let Some((_, answer)) = text.to_lowercase().rsplit_once("answer is") {
        return Some(answer.to_owned());
    }
    let is_short = text.lines().next()?.split_whitespace().count() <= MAX_BARE_ANSWER_WORDS;
    is_short.then(|| text.to_owned())
}

/// The first line, without any reasons that follow the answer on it.
fn without_reasons(text: &str) -> &str {
    let line = text.lines().next().unwrap_or_default();
    ["(", ". ", " because"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line))
}

/// The classes that occur in the text, in its order. "Machine learning" does not also name "learning".
fn classes_in(text: &str, classes: &[String]) -> Vec<usize> {
    let mut text = format!(" {} ", normalised_words(text));
    let mut longest_first: Vec<(usize, String)> =
        classes.iter().map(|class| normalised_words(class)).enumerate().collect();
    longest_first.sort_by_key(|(_, name)| std::cmp::Reverse(name.len()));
    let mut found = Vec::new();
    for (class, name) in longest_first.into_iter().filter(|(_, name)| !name.is_empty()) {
        let padded = format!(" {name} ");
        if let Some(position) = text.find(&padded) {
            found.push((position, class));
            // Blanked out at the same length, so that shorter names are not found inside it and positions still hold.
            text = text.replace(&padded, &format!(" {} ", "_".repeat(name.len())));
        }
    }
    // A "not" could apply to any of the classes.
    if text.contains(" not ") {
        return Vec::new();
    }
    found.sort_unstable();
    found.into_iter().map(|(_, class)| class).collect()
}

/// The class that is spelt exactly so. [`classes_in`] cannot tell apart two that differ only in case or punctuation.
fn exact_class(text: &str, classes: &[String]) -> Option<usize> {
    let exact = |text: &str| classes.iter().position(|class| class.split_whitespace().eq(text.split_whitespace()));
    exact(text).or_else(|| exact(text.trim().trim_matches(['"', '\'', '`', '.', '[', ']'])))
}

/// The one class that the text names. `None` if it names none, or several.
pub(super) fn class_named(text: &str, classes: &[String]) -> Option<usize> {
    let only_class = |text: &str| match classes_in(text, classes)[..] {
        [class] => Some(class),
        _ => None,
    };
    let line = text.lines().next()?.trim();
    let first_clause = without_reasons(line).split(';').next()?;
    exact_class(line, classes).or_else(|| only_class(line)).or_else(|| only_class(first_clause))
}

/// The classes of a list, on one line or as bullets, in its order. Entries that are not classes are skipped.
pub(super) fn classes_named(text: &str, classes: &[String]) -> Vec<usize> {
    let is_bullet =
        |line: &&str| line.trim_start().starts_with(|mark: char| "-*•".contains(mark) || mark.is_ascii_digit());
    let mut lines = text.lines();
    let mut named = classes_on_line(lines.next().unwrap_or_default(), classes);
    for bullet in lines.take_while(is_bullet) {
        named.extend(classes_on_line(bullet, classes));
    }
    named
}

fn classes_on_line(line: &str, classes: &[String]) -> Vec<usize> {
    let exact: Option<Vec<usize>> = line.split([',', '|']).map(|entry| exact_class(entry, classes)).collect();
    let unnumbered = line.trim_start().trim_start_matches(|mark: char| mark.is_ascii_digit()).strip_prefix(". ");
    exact.unwrap_or_else(|| classes_in(without_reasons(unnumbered.unwrap_or(line)), classes))
}

pub(super) fn yes_or_no(text: &str) -> Option<bool> {
    let text = normalised_words(without_reasons(text));
    let words: Vec<&str> = text.split(' ').collect();
    match words[..] {
        ["yes", "or", "no", ..] | ["yes", "no"] => None,
        ["yes" | "true" | "linked", ..] => Some(true),
        ["no" | "false" | "unlinked", ..] | ["not", "linked", ..] => Some(false),
        _ => None,
    }
}
