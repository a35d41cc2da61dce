//! Reads an expert's answer, or the summary agent's scores, from a reply.

use serde::{Deserialize, Serialize};

use super::reply_text::{answer_and_analysis, class_named, classes_named, last_section, sections, yes_or_no};
use crate::dataset::{Answer, Question, Target};
use crate::gmagent::settings::Expert;
use crate::names::normalised_words;

const INSIGHT_HEADINGS: [&str; 3] = ["key insights", "key insight", "insights"];
const SUMMARY_HEADINGS: [&str; 2] = ["global summary", "summary"];
/// These may stand between an expert's name and its score.
const FILLER_WORDS: [&str; 5] = ["", "confidence", "score", "is", "of"];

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

impl Reading {
    pub(crate) fn of_expert(reply: &str, question: &Question) -> Self {
        let (Some(text), analysis) = answer_and_analysis(reply) else { return Self::Unreadable };
        let answer = match question.target {
            Target::OneLabel => Answer::of(class_named(&text, &question.classes)),
            Target::SeveralLabels => Answer::of(classes_named(&text, &question.classes)),
            Target::Link => yes_or_no(&text).map(Answer::for_link).unwrap_or_default(),
        };
        if answer.classes().is_empty() { Self::Unreadable } else { Self::Opinion { answer, analysis } }
    }

    pub(super) fn of_summary(reply: &str, experts: &[Expert]) -> Self {
        // Each score's line counts as a heading, so that it ends the text above it.
        let score_headings: Vec<String> =
            experts.iter().map(|expert| normalised_words(&format!("{} confidence", expert.name))).collect();
        let mut headings = [&INSIGHT_HEADINGS[..], &SUMMARY_HEADINGS].concat();
        headings.extend(score_headings.iter().map(String::as_str));
        let sections = sections(reply, &headings);

        let mut lines = Vec::new();
        for section in &sections {
            lines.extend(section.text.lines().map(|line| normalised_words(&format!("{} {line}", section.heading))));
        }
        let confidence = |expert: &Expert| {
            let name = normalised_words(&expert.name);
            lines.iter().find_map(|line| score_after(&name, line))
        };
        Self::Summary {
            confidences: experts.iter().map(confidence).collect(),
            insights: last_section(&sections, &INSIGHT_HEADINGS).unwrap_or_default(),
            summary: last_section(&sections, &SUMMARY_HEADINGS).unwrap_or_default(),
        }
    }
}

/// The score from 1 to 5 that follows an expert's name on a line.
fn score_after(name: &str, line: &str) -> Option<u8> {
    let (_, rest) = line.split_once(name)?;
    let mut words = rest.split(' ').filter(|word| !FILLER_WORDS.contains(word));
    let score = words.next()?.parse().ok()?;
    // "1 to 5" only repeats the instruction.
    let is_range = words.next() == Some("to");
    ((1..=5).contains(&score) && !is_range).then_some(score)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dataset::Task;
    use crate::gmagent::settings::Preset;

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
        assert_eq!(Reading::of_summary(reply, &Expert::built_in(Preset::Paper, Task::Node, 4)), expected);
    }
}
