//! What the three protocols have in common.

use graphmoot_core::chat::{ChatRequest, FinishReason, Usage};
use serde_json::Value;

use crate::form;

/// How a model's requests must differ from the usual. No single body works everywhere, so these are learnt from refusals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Quirks {
    pub wants_max_completion_tokens: bool,
    pub rejects_temperature: bool,
    pub rejects_stream_options: bool,
    pub rejects_streaming: bool,
    pub rejects_schema_lengths: bool,
    pub rejects_schemas: bool,
}

impl Quirks {
    pub const ALL: Self = Self {
        wants_max_completion_tokens: true,
        rejects_temperature: true,
        rejects_stream_options: true,
        rejects_streaming: true,
        rejects_schema_lengths: true,
        rejects_schemas: true,
    };

    /// The quirks with the one that this refusal reveals, if it reveals a new one.
    pub fn adapted_to(self, parameter: &str, message: &str) -> Option<Self> {
        let names = |name: &str| parameter == name || message.contains(name);
        let is_about_length = ["too large", "context", "exceed"].iter().any(|words| message.contains(words));
        let adapted = Self {
            wants_max_completion_tokens: self.wants_max_completion_tokens
                || (parameter == "max_tokens" || names("max_completion_tokens")) && !is_about_length,
            rejects_temperature: self.rejects_temperature || names("temperature"),
            rejects_stream_options: self.rejects_stream_options || names("stream_options"),
            rejects_streaming: self.rejects_streaming || parameter == "stream",
            rejects_schema_lengths: self.rejects_schema_lengths || names("maxLength"),
            ..self
        };
        // Services refuse a schema in many different words, so any other refusal is tried once without it.
        let without_schemas = Self { rejects_schemas: self.rejects_schemas || !is_about_length, ..self };
        [adapted, without_schemas].into_iter().find(|quirks| *quirks != self)
    }

    /// The JSON schema that holds the reply to the request's form.
    pub fn schema_for(self, request: &ChatRequest) -> Option<Value> {
        form::schema(&request.form, !self.rejects_schema_lengths).filter(|_| !self.rejects_schemas)
    }
}

/// A reply, as far as its pieces have come. Reasoning that a service sends apart from the text is not kept.
#[derive(Default)]
pub(crate) struct Gathered {
    pub text: String,
    /// Without one, the reply broke off.
    pub finish_reason: Option<FinishReason>,
    pub usage: Option<Usage>,
}
