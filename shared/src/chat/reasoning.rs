//! Separates a model's reasoning from its answer, where both come in one text.

use std::ops::Range;

/// The marks that open and close reasoning: DeepSeek's and Qwen's, a prompted form, Mistral's, gpt-oss's and Gemma's.
const BLOCKS: [(&str, &str); 5] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel|>analysis<|message|>", MESSAGE_END),
    ("<|channel>thought", "<channel|>"),
];
/// gpt-oss starts its answer with one of these. The second is what is left when a server drops the special tokens.
const ANSWER_STARTS: [&str; 2] = ["<|channel|>final<|message|>", "assistantfinal"];
/// What is then left of the mark that opens its reasoning.
const BARE_OPENING: &str = "analysis";
const MESSAGE_END: &str = "<|end|>";
/// gpt-oss writes these around its answer too.
const FRAMING: [&str; 3] = [MESSAGE_END, "<|start|>assistant", "<|return|>"];

/// A reply in its two parts, without the marks between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SplitReply {
    pub reasoning: String,
    pub answer: String,
}

/// Reasoning that never closes, as in a reply that is still being written, runs to the end.
///
/// ```
/// let split = graphmoot_core::chat::split_reasoning("[THINK]5, and one more.[/THINK]6");
/// assert_eq!((split.reasoning.as_str(), split.answer.as_str()), ("5, and one more.", "6"));
/// ```
pub fn split_reasoning(reply: &str) -> SplitReply {
    let parts = Parts::of(reply);
    let joined = |mut ranges: Vec<Range<usize>>| {
        ranges.sort_by_key(|range| range.start);
        let pieces = ranges.into_iter().map(|range| reply[range].trim()).filter(|piece| !piece.is_empty());
        pieces.collect::<Vec<_>>().join("\n\n")
    };
    SplitReply { reasoning: joined(parts.reasoning), answer: joined(parts.answer) }
}

/// The reply with its reasoning replaced by as many bytes of line breaks, so that offsets still hold.
///
/// `None` means that the reasoning never closes.
pub fn without_reasoning(reply: &str) -> Option<String> {
    let parts = Parts::of(reply);
    if parts.awaited_mark.is_some() {
        return None;
    }
    let mut visible = String::with_capacity(reply.len());
    for range in parts.answer {
        visible.extend(std::iter::repeat_n('\n', range.start - visible.len()));
        visible.push_str(&reply[range]);
    }
    Some(visible)
}

/// The stretches of a reply between its marks.
#[derive(Default)]
struct Parts {
    reasoning: Vec<Range<usize>>,
    answer: Vec<Range<usize>>,
    /// What would close the reasoning that is open.
    awaited_mark: Option<&'static str>,
}

impl Parts {
    fn of(reply: &str) -> Self {
        let mut parts = Self::default();
        let mut start = 0;
        if let Some(rest) = reply.trim_start().strip_prefix(BARE_OPENING)
            && (rest.starts_with(char::is_uppercase) || rest.contains(ANSWER_STARTS[1]))
        {
            start = reply.len() - rest.len();
            parts.awaited_mark = Some(ANSWER_STARTS[1]);
        }
        for (at, _) in reply.match_indices(['<', '[', 'a']) {
            if at >= start
                && let Some(mark) = parts.mark_starting(&reply[at..])
            {
                parts.add(start..at);
                parts.pass(mark);
                start = at + mark.len();
            }
        }
        parts.add(start..reply.len());
        parts
    }

    /// Inside reasoning, only what ends it is a mark.
    fn mark_starting(&self, text: &str) -> Option<&'static str> {
        let starts_text = |mark: &&str| text.starts_with(mark);
        let answer_start = ANSWER_STARTS.into_iter().find(starts_text);
        match self.awaited_mark {
            Some(awaited) => answer_start.or(Some(awaited).filter(starts_text)),
            None => answer_start.or(BLOCKS.into_iter().flat_map(<[_; 2]>::from).chain(FRAMING).find(starts_text)),
        }
    }

    fn add(&mut self, range: Range<usize>) {
        if self.awaited_mark.is_some() {
            self.reasoning.push(range);
        } else {
            self.answer.push(range);
        }
    }

    fn pass(&mut self, mark: &str) {
        let closes_reasoning = self.awaited_mark.take().is_some();
        if closes_reasoning || FRAMING.contains(&mark) {
            return;
        }
        self.awaited_mark = BLOCKS.into_iter().find_map(|(opening, closing)| (opening == mark).then_some(closing));
        if self.awaited_mark.is_none() {
            // A closing mark stands alone where the prompt's template wrote the opening one.
            self.reasoning.append(&mut self.answer);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_is_blanked_and_offsets_hold() {
        let reply = "a<think>é</think>b";
        let visible = without_reasoning(reply).unwrap();
        assert_eq!((visible.len(), visible.replace('\n', "").as_str()), (reply.len(), "ab"));
        assert_eq!(without_reasoning("x<think>y</think>z</think>answer").unwrap().trim(), "answer");
    }

    #[test]
    fn each_familys_marks_are_known() {
        for reply in [
            "<think>Maybe 5.</think>\n6",
            "Maybe 5.\n</think>\n6",
            "<thinking>Maybe 5.</thinking>6",
            "[THINK]Maybe 5.[/THINK]6",
            "<|channel|>analysis<|message|>Maybe 5.<|end|><|start|>assistant<|channel|>final<|message|>6<|return|>",
            "<|channel|>analysis<|message|>Maybe 5.<|end|>6",
            "Maybe 5.<|end|><|start|>assistant<|channel|>final<|message|>6<|end|>",
            "analysisMaybe 5.assistantfinal6",
            "<|channel>thought\nMaybe 5.<channel|>6",
        ] {
            let expected = SplitReply { reasoning: "Maybe 5.".into(), answer: "6".into() };
            assert_eq!(split_reasoning(reply), expected, "{reply}");
            assert_eq!(without_reasoning(reply).unwrap().trim(), "6", "{reply}");
        }
    }

    #[test]
    fn reasoning_that_never_closes_leaves_no_answer() {
        for reply in
            ["<think>Maybe 5.", "[THINK]Maybe 5.", "<|channel|>analysis<|message|>Maybe 5.", "analysisMaybe 5."]
        {
            assert_eq!(without_reasoning(reply), None, "{reply}");
            assert_eq!(split_reasoning(reply), SplitReply { reasoning: "Maybe 5.".into(), answer: String::new() });
        }
        assert_eq!(without_reasoning("analysis: 6 edges").as_deref(), Some("analysis: 6 edges"));
    }
}
