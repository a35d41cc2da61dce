//! What comes back from a chat model, whoever provides it.

use serde::{Deserialize, Serialize};

use super::reasoning::split_reasoning;
use super::usage::Usage;
use crate::wording::clipped;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FinishReason {
    Stop,
    Length,
    Refusal,
    ContentFilter,
}

/// Such a reply may stop anywhere, so it says nothing about the model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the service ended the reply with the reason {0:?}")]
pub struct UnknownFinishReason(pub String);

impl FinishReason {
    /// Reads any service's word for why a reply ended.
    pub fn from_service(reason: &str) -> Result<Self, UnknownFinishReason> {
        // Gemini adds a detail, as in "content_filter: RECITATION".
        let word = reason.split(':').next().unwrap_or(reason).to_ascii_lowercase();
        Ok(match word.as_str() {
            "stop" | "end_turn" | "stop_sequence" | "eos" | "eos_token" | "complete" | "completed" => Self::Stop,
            "length" | "max_tokens" | "max_output_tokens" | "model_length" | "model_context_window_exceeded" => {
                Self::Length
            }
            "refusal" => Self::Refusal,
            "content_filter" | "content_filtered" | "safety" | "recitation" | "prohibited_content" => {
                Self::ContentFilter
            }
            _ => return Err(UnknownFinishReason(clipped(reason, 60))),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Reply {
    pub text: String,
    /// The reasoning that came apart from the text. Some models write theirs into the text instead, between marks.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    pub finish_reason: FinishReason,
    /// Absent where the service does not report it.
    pub usage: Option<Usage>,
    /// Everything but the messages in the request that was really sent, which differs by endpoint.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub settings: serde_json::Value,
    /// The service's words, where its moderation refused the prompt. They may name the account, so they are not stored.
    #[serde(skip)]
    pub moderation_message: Option<String>,
}

impl Reply {
    /// With no reasoning, usage or settings.
    pub fn of(text: impl Into<String>, finish_reason: FinishReason) -> Self {
        Self {
            text: text.into(),
            reasoning: String::new(),
            finish_reason,
            usage: None,
            settings: ().into(),
            moderation_message: None,
        }
    }

    /// The text that an answer may be read from: none of a refusal, and only the whole lines of a reply that was cut.
    pub fn readable_text(&self) -> &str {
        match self.finish_reason {
            FinishReason::Stop => &self.text,
            FinishReason::Length => self.text.rsplit_once('\n').map_or("", |(whole_lines, _)| whole_lines),
            FinishReason::Refusal | FinishReason::ContentFilter => "",
        }
    }

    /// Whether the reply ran into its limit because the model thought first.
    pub fn was_cut_by_thinking(&self) -> bool {
        if self.finish_reason != FinishReason::Length {
            return false;
        }
        let has_reasoning_tokens = self.usage.is_some_and(|usage| usage.reasoning_tokens > 0);
        // A service may hide both the reasoning and its count.
        let shows_nothing = self.text.trim().is_empty();
        has_reasoning_tokens || shows_nothing || !reasoning_trace(&self.reasoning, &self.text).is_empty()
    }

    /// Where nobody counted the reasoning tokens, gives the trace its share of the output by length.
    pub fn estimate_reasoning_tokens(&mut self) {
        let Some(usage) = self.usage.as_mut().filter(|usage| usage.reasoning_tokens == 0) else { return };
        let trace_bytes = reasoning_trace(&self.reasoning, &self.text).len();
        let share = trace_bytes as f64 / (self.reasoning.len() + self.text.len()).max(1) as f64;
        usage.reasoning_tokens = (share.min(1.0) * usage.output_tokens as f64) as u64;
    }
}

/// All of a reply's reasoning: what came apart from its text, and what is inside it.
pub fn reasoning_trace(reasoning: &str, text: &str) -> String {
    format!("{reasoning}\n\n{}", split_reasoning(text).reasoning).trim().to_owned()
}

/// What happens to a request before its reply is whole.
#[derive(Clone, Debug, PartialEq)]
pub enum Delta {
    Text(String),
    Reasoning(String),
    /// The text so far is void, as when the request is sent again.
    Restart,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_known_reason_ends_a_reply() {
        assert_eq!(FinishReason::from_service("STOP"), Ok(FinishReason::Stop));
        assert_eq!(FinishReason::from_service("content_filter: RECITATION"), Ok(FinishReason::ContentFilter));
        for reason in ["error", "abort", "insufficient_system_resource", "pause_turn"] {
            assert_eq!(FinishReason::from_service(reason), Err(UnknownFinishReason(reason.to_owned())));
        }
    }

    #[test]
    fn a_line_that_was_cut_and_a_refusal_are_not_read() {
        assert_eq!(Reply::of("Analysis: a\nAnswer: C", FinishReason::Length).readable_text(), "Analysis: a");
        assert_eq!(Reply::of("No games.", FinishReason::Refusal).readable_text(), "");
    }

    #[test]
    fn a_cut_is_put_down_to_thinking_only_where_the_model_thought() {
        let cut = |text| Reply::of(text, FinishReason::Length);
        assert!(cut("").was_cut_by_thinking());
        assert!(cut("<think>Well").was_cut_by_thinking());
        assert!(Reply { reasoning: "Well".into(), ..cut("Analysis:") }.was_cut_by_thinking());
        assert!(!cut("0 0 0 0").was_cut_by_thinking());
        assert!(!Reply::of("", FinishReason::Stop).was_cut_by_thinking());
    }
}
