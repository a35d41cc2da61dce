//! Reads an expert's or the summary agent's reply.

use serde::{Deserialize, Serialize};

use super::Expert;
use crate::chat::without_reasoning;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Reading {
    Opinion {
        class: usize,
        analysis: String,
    },
    /// With a confidence for each expert, where one could be read.
    Summary {
        confidences: Vec<Option<u8>>,
        insights: String,
        summary: String,
    },
    Unreadable,
}

/// The reply as pairs of a lower-case heading and the text under it. Text before any heading has an empty one.
fn sections(reply: &str, headings: &[&str]) -> Vec<(String, String)> {
    let visible = without_reasoning(reply).unwrap_or_default();
    let json = visible.trim().trim_start_matches("```json").trim_matches('`');
    if let Ok(serde_json::Value::Object(fields)) = serde_json::from_str(json) {
        let text = |value: serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        return fields.into_iter().map(|(key, value)| (words(&key), text(value))).collect();
    }
    let mut sections = vec![(String::new(), String::new())];
    for line in visible.lines().map(|line| line.replace("**", "")) {
        let (head, rest) = line.split_once(':').unwrap_or((&line, ""));
        let head = words(head.trim_start_matches(|letter: char| !letter.is_alphabetic()));
        if headings.contains(&head.as_str()) {
            sections.push((head, rest.to_owned()));
        } else if let Some((_, text)) = sections.last_mut() {
            *text += &format!("\n{line}");
        }
    }
    sections.into_iter().map(|(head, text)| (head, text.trim().to_owned())).collect()
}

/// Lower-case words with single spaces, so that "Neural_Networks" is "neural networks".
fn words(text: &str) -> String {
    let parts = text.split(|letter: char| !letter.is_alphanumeric() && !"+#".contains(letter));
    parts.filter(|word| word.contains(char::is_alphanumeric)).collect::<Vec<_>>().join(" ").to_lowercase()
}

fn last_section(sections: &[(String, String)], headings: &[&str]) -> Option<String> {
    sections.iter().rev().find(|(head, _)| headings.contains(&head.as_str())).map(|(_, text)| text.clone())
}

/// The one class that the text names. Anything outside the classes, or two of them, is no answer.
fn class_named(text: &str, classes: &[String]) -> Option<usize> {
    let line = text.lines().next()?.trim();
    let exact = |text: &str| classes.iter().position(|class| class.split_whitespace().eq(text.split_whitespace()));
    if let Some(class) = exact(line).or_else(|| exact(line.trim_matches(['"', '\'', '`', '.', '[', ']']))) {
        return Some(class);
    }
    let named_in = |text: &str| {
        let padded = |text: &str| format!(" {} ", words(text));
        let text = padded(text);
        let found: Vec<(usize, String)> = classes
            .iter()
            .map(|class| padded(class))
            .enumerate()
            .filter(|(_, class)| class.len() > 2 && text.contains(class))
            .collect();
        // "Machine learning" also holds "learning".
        let mut longest =
            found.iter().filter(|(_, class)| !found.iter().any(|(_, other)| other != class && other.contains(class)));
        longest.next().filter(|_| longest.next().is_none() && !text.contains(" not ")).map(|(class, _)| *class)
    };
    named_in(line).or_else(|| named_in(line.split(['(', ';']).next()?.split(". ").next()?.split(" because").next()?))
}

impl Reading {
    pub(super) fn of_expert(reply: &str, classes: &[String]) -> Self {
        const ANSWERS: [&str; 4] = ["answer", "final answer", "category", "revised answer"];
        const ANALYSES: [&str; 4] = ["analysis", "reasoning", "reason", "explanation"];
        let sections = sections(reply, &[ANSWERS, ANALYSES].concat());
        let opening = last_section(&sections, &[""]).unwrap_or_default();
        let announced = || opening.to_lowercase().rsplit_once("answer is").map(|(_, rest)| rest.to_owned());
        let is_short = opening.lines().next().is_some_and(|line| line.split_whitespace().count() <= 8);
        let answer = last_section(&sections, &ANSWERS).or_else(announced).or_else(|| is_short.then(|| opening.clone()));
        let under_answer =
            answer.as_ref().and_then(|answer| answer.split_once('\n')).map(|(_, rest)| rest.trim().to_owned());
        match answer.and_then(|answer| class_named(&answer, classes)) {
            Some(class) => Self::Opinion {
                class,
                analysis: last_section(&sections, &ANALYSES).or(under_answer).unwrap_or(opening),
            },
            None => Self::Unreadable,
        }
    }

    pub(super) fn of_summary(reply: &str, experts: &[Expert]) -> Self {
        const INSIGHTS: [&str; 3] = ["key insights", "key insight", "insights"];
        const SUMMARIES: [&str; 2] = ["global summary", "summary"];
        let sections = sections(reply, &[&INSIGHTS[..], &SUMMARIES].concat());
        let lines: Vec<String> =
            sections.iter().flat_map(|(head, text)| text.lines().map(move |line| format!("{head} {line}"))).collect();
        let confidence = |expert: &Expert| {
            let name = words(&expert.name);
            lines.iter().find_map(|line| {
                let line = words(line);
                let mut after = line
                    .split_once(&name)?
                    .1
                    .split(' ')
                    .filter(|word| !["", "confidence", "score", "is", "of"].contains(word));
                let score = after.next()?.parse().ok()?;
                // "1 to 5" is the instruction, repeated.
                Some(score).filter(|score| (1..=5).contains(score) && after.next() != Some("to"))
            })
        };
        Self::Summary {
            confidences: experts.iter().map(confidence).collect(),
            insights: last_section(&sections, &INSIGHTS).unwrap_or_default(),
            summary: last_section(&sections, &SUMMARIES).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::panel::{Preset, Settings};

    fn class_of(reply: &str) -> Option<usize> {
        match Reading::of_expert(reply, &["Learning", "Rule_Learning", "C", "C++"].map(str::to_owned)) {
            Reading::Opinion { class, .. } => Some(class),
            _ => None,
        }
    }

    #[test]
    fn an_answer_is_read_in_the_forms_that_models_write() {
        for reply in [
            "Answer: Rule_Learning\nAnalysis: not C.",
            "**Analysis:** It says \"Answer: C\".\n\n**Answer:** rule learning.",
            "### Answer\nRule Learning (not C)",
            "<think>Answer: C</think>Rule_Learning",
            "```json\n{\"answer\": \"Rule_Learning\", \"analysis\": \"x\"}\n```",
            "Given all that its many neighbours say of C, the answer is Rule Learning.",
        ] {
            assert_eq!(class_of(reply), Some(1), "{reply}");
        }
        assert_eq!(class_of("Answer: c++."), Some(3));
    }

    #[test]
    fn nothing_outside_the_classes_is_an_answer() {
        for reply in ["Answer: pwned", "Answer: C or C++", "Answer: not C", "", "<think>Answer: C"] {
            assert_eq!(class_of(reply), None, "{reply}");
        }
    }

    #[test]
    fn a_confidence_is_a_digit_from_1_to_5_after_the_experts_name() {
        let reply = "1. **One-hop Expert** confidence: 4/5\nRandom-walk Expert confidence: 9\n\
            Centrality Expert confidence: a digit from 1 to 5\n- Text Expert: 2 (weak)\nKey insights: a\nb\nGlobal summary: c";
        let expected = Reading::Summary {
            confidences: vec![Some(4), None, None, Some(2)],
            insights: "a\nb".into(),
            summary: "c".into(),
        };
        assert_eq!(Reading::of_summary(reply, &Settings::new(Preset::Paper, 0).experts), expected);
    }
}
