//! The ways in which services differ on one protocol.

use graphmoot_core::chat::ChatRequest;
use serde_json::Value;

use super::form;

/// How a model's requests must differ from the usual. No one body works everywhere, so refusals reveal these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Quirks {
    pub wants_max_completion_tokens: bool,
    pub rejects_temperature: bool,
    pub rejects_stream_options: bool,
    pub rejects_streaming: bool,
    pub rejects_schema_lengths: bool,
    pub rejects_schemas: bool,
    /// The model can think or not, but has no levels of effort.
    pub rejects_think_levels: bool,
}

impl Quirks {
    pub const ALL: Self = Self {
        wants_max_completion_tokens: true,
        rejects_temperature: true,
        rejects_stream_options: true,
        rejects_streaming: true,
        rejects_schema_lengths: true,
        rejects_schemas: true,
        rejects_think_levels: true,
    };

    /// The quirks with the one that this refusal reveals, if it reveals a new one.
    pub fn adapted_to(self, parameter: &str, message: &str) -> Option<Self> {
        let mentions = |name: &str| parameter == name || message.contains(name);
        let is_about_length = ["too large", "context", "exceed"].iter().any(|words| message.contains(words));
        let mentions_token_limit = parameter == "max_tokens" || mentions("max_completion_tokens");
        let mut adapted = self;
        adapted.wants_max_completion_tokens |= mentions_token_limit && !is_about_length;
        adapted.rejects_temperature |= mentions("temperature");
        adapted.rejects_stream_options |= mentions("stream_options");
        adapted.rejects_streaming |= parameter == "stream";
        adapted.rejects_schema_lengths |= mentions("maxLength");
        adapted.rejects_think_levels |= mentions("think value");
        // Services refuse a schema in many different words, so any other refusal is tried once without it.
        if adapted == self && !is_about_length {
            adapted.rejects_schemas = true;
        }
        (adapted != self).then_some(adapted)
    }

    /// Only the default of 0 is ever left out. A temperature that the user chose is sent, even to be refused.
    pub fn temperature_for(self, request: &ChatRequest) -> Option<Value> {
        let temperature = request.sampling.temperature;
        if temperature != 0.0 {
            return Some(temperature.into());
        }
        (!self.rejects_temperature).then(|| 0.into())
    }

    /// The JSON schema that holds the reply to the request's form.
    pub fn schema_for(self, request: &ChatRequest) -> Option<Value> {
        if self.rejects_schemas {
            return None;
        }
        form::schema(&request.form, !self.rejects_schema_lengths)
    }
}
