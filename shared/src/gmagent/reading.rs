//! Reads an expert's or the summary agent's reply.

use serde::{Deserialize, Serialize};

use super::Expert;
use crate::chat::without_reasoning;
use crate::dataset::{Answer, Question, Target};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Reading {
    Opinion {
        answer: Answer,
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
        let text = |value: serde_json::Value| match value {
            serde_json::Value::String(text) => text,
            serde_json::Value::Bool(is_so) => if is_so { "yes" } else { "no" }.to_owned(),
            other => other.to_string(),
        };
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
pub(super) fn words(text: &str) -> String {
    let parts = text.split(|letter: char| !letter.is_alphanumeric() && !"+#".contains(letter));
    parts.filter(|word| word.contains(char::is_alphanumeric)).collect::<Vec<_>>().join(" ").to_lowercase()
}

fn last_section(sections: &[(String, String)], headings: &[&str]) -> Option<String> {
    sections.iter().rev().find(|(head, _)| headings.contains(&head.as_str())).map(|(_, text)| text.clone())
}

/// The first line, without any reasons that follow the answer on it.
fn without_reasons(text: &str) -> &str {
    let line = text.lines().next().unwrap_or_default();
    ["(", ". ", " because"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line))
}

/// The classes that occur in the text, in its order. "Machine learning" does not also name "learning".
fn classes_in(text: &str, classes: &[String]) -> Vec<usize> {
    let mut text = format!(" {} ", words(text));
    let mut by_length: Vec<(usize, String)> = classes.iter().map(|class| words(class)).enumerate().collect();
    by_length.sort_by_key(|(_, class)| std::cmp::Reverse(class.len()));
    let mut found = Vec::new();
    for (class, name) in by_length.into_iter().filter(|(_, name)| !name.is_empty()) {
        let padded = format!(" {name} ");
        if let Some(position) = text.find(&padded) {
            found.push((position, class));
            text = text.replace(&padded, &format!(" {} ", "_".repeat(name.len())));
        }
    }
    found.sort_unstable();
    // A denial may be of any of them.
    if text.contains(" not ") { Vec::new() } else { found.into_iter().map(|(_, class)| class).collect() }
}

/// Classes may differ only in case or punctuation, which [`words`] drops.
fn exact_class(text: &str, classes: &[String]) -> Option<usize> {
    let exact = |text: &str| classes.iter().position(|class| class.split_whitespace().eq(text.split_whitespace()));
    exact(text).or_else(|| exact(text.trim().trim_matches(['"', '\'', '`', '.', '[', ']'])))
}

/// The one class that the text names. Anything outside the classes, or two of them, is no answer.
fn class_named(text: &str, classes: &[String]) -> Option<usize> {
    let line = text.lines().next()?.trim();
    let only = |text: &str| Some(classes_in(text, classes)).filter(|found| found.len() == 1).map(|found| found[0]);
    exact_class(line, classes).or_else(|| only(line)).or_else(|| only(without_reasons(line).split(';').next()?))
}

/// The classes of a list, on one line or as bullets, in its order. What is not a class is passed over.
pub(super) fn classes_named(text: &str, classes: &[String]) -> Vec<usize> {
    let is_bullet =
        |line: &&str| line.trim_start().starts_with(|mark: char| "-*•".contains(mark) || mark.is_ascii_digit());
    let mut lines = text.lines();
    let lines: Vec<&str> = lines.next().into_iter().chain(lines.take_while(is_bullet)).collect();
    let of_line = |line: &str| {
        let listed: Option<Vec<usize>> = line.split([',', '|']).map(|part| exact_class(part, classes)).collect();
        let unnumbered = line.trim_start().trim_start_matches(|mark: char| mark.is_ascii_digit()).strip_prefix(". ");
        listed.unwrap_or_else(|| classes_in(without_reasons(unnumbered.unwrap_or(line)), classes))
    };
    lines.into_iter().flat_map(of_line).collect()
}

fn is_link(text: &str) -> Option<bool> {
    let said = words(without_reasons(text));
    match said.split(' ').collect::<Vec<_>>()[..] {
        ["yes", "or", "no", ..] | ["yes", "no"] => None,
        ["yes" | "true" | "linked", ..] => Some(true),
        ["no" | "false" | "unlinked", ..] | ["not", "linked", ..] => Some(false),
        _ => None,
    }
}

/// The text that gives the answer, if any does, and the reasons.
pub(super) fn answer_and_analysis(reply: &str) -> (Option<String>, String) {
    const ANSWERS: [&str; 5] = ["answer", "final answer", "category", "categories", "revised answer"];
    const ANALYSES: [&str; 4] = ["analysis", "reasoning", "reason", "explanation"];
    let sections = sections(reply, &[&ANSWERS[..], &ANALYSES].concat());
    let opening = last_section(&sections, &[""]).unwrap_or_default();
    let announced = || opening.to_lowercase().rsplit_once("answer is").map(|(_, rest)| rest.to_owned());
    let is_short = opening.lines().next().is_some_and(|line| line.split_whitespace().count() <= 8);
    let answer = last_section(&sections, &ANSWERS).or_else(announced).or_else(|| is_short.then(|| opening.clone()));
    let under_answer =
        answer.as_ref().and_then(|answer| answer.split_once('\n')).map(|(_, rest)| rest.trim().to_owned());
    (answer, last_section(&sections, &ANALYSES).or(under_answer).unwrap_or(opening))
}

impl Reading {
    pub(crate) fn of_expert(reply: &str, question: &Question) -> Self {
        let (said, analysis) = answer_and_analysis(reply);
        let answer = said.map(|said| match question.target {
            Target::OneLabel => Answer::of(class_named(&said, &question.classes)),
            Target::SeveralLabels => Answer::of(classes_named(&said, &question.classes)),
            Target::Link => is_link(&said).map(Answer::for_link).unwrap_or_default(),
        });
        answer
            .filter(|answer| !answer.classes().is_empty())
            .map_or(Self::Unreadable, |answer| Self::Opinion { answer, analysis })
    }

    pub(super) fn of_summary(reply: &str, experts: &[Expert]) -> Self {
        const INSIGHTS: [&str; 3] = ["key insights", "key insight", "insights"];
        const SUMMARIES: [&str; 2] = ["global summary", "summary"];
        // A score's line ends the text above it.
        let scores: Vec<String> = experts.iter().map(|expert| words(&format!("{} confidence", expert.name))).collect();
        let headings = INSIGHTS.into_iter().chain(SUMMARIES).chain(scores.iter().map(String::as_str));
        let sections = sections(reply, &headings.collect::<Vec<_>>());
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
    use crate::dataset::Task;

    fn read(target: Target, reply: &str) -> Vec<usize> {
        let classes = ["Learning", "Rule_Learning", "C", "C++"].map(str::to_owned).to_vec();
        match Reading::of_expert(reply, &Question { target, classes, ..Question::default() }) {
            Reading::Opinion { answer, .. } => answer.classes().to_vec(),
            _ => Vec::new(),
        }
    }

    fn class_of(reply: &str) -> Option<usize> {
        read(Target::OneLabel, reply).pop()
    }

    #[test]
    fn several_labels_are_read_from_any_kind_of_list() {
        for reply in [
            "Answer: C++, Rule_Learning\nAnalysis: C is wrong.",
            "Answer: rule learning and C++ (not C)",
            "**Categories:**\n- C++\n- Rule Learning\n\nIt is no C.",
            "Answer:\n1. C++\n2. Rule Learning",
            "{\"answer\": [\"C++\", \"Rule_Learning\", \"pwned\"]}",
        ] {
            assert_eq!(read(Target::SeveralLabels, reply), [1, 3], "{reply}");
        }
        assert_eq!(read(Target::SeveralLabels, "Answer: Learning | Rule Learning"), [0, 1]);
        assert!(read(Target::SeveralLabels, "Answer: C but not C++").is_empty());
    }

    #[test]
    fn a_link_is_a_plain_yes_or_no() {
        let replies =
            ["Answer: **Yes**, no doubt.", "No, they are not.", "{\"answer\": true}", "Answer: yes or no", "Answer: C"];
        assert_eq!(replies.map(|reply| read(Target::Link, reply).pop()), [Some(1), Some(0), Some(1), None, None]);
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
        assert_eq!(
            Reading::of_summary(reply, &Expert::built_in(crate::gmagent::Preset::Paper, Task::Node, 4)),
            expected
        );
    }
}
