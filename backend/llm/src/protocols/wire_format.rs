//! All that the client needs to know of a protocol.

use graphmoot_core::chat::{ChatRequest, FinishReason, UnknownFinishReason, Usage};
use serde_json::Value;

use super::quirks::Quirks;

/// A reply, as far as its pieces have come.
#[derive(Default)]
pub(crate) struct PartialReply {
    pub text: String,
    pub reasoning: String,
    /// Without one, the reply broke off.
    pub finish_reason: Option<Result<FinishReason, UnknownFinishReason>>,
    pub usage: Option<Usage>,
}

pub(crate) trait WireFormat: Sync {
    /// The path that chat requests go to. `base_path` is that of the user's address, with no slash at its end.
    fn chat_path(&self, base_path: &str) -> String;

    /// The path that lists the service's models.
    fn models_path(&self, base_path: &str) -> String;

    /// The query that asks for the whole list, where it would otherwise come in pages.
    fn models_query(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn request_body(&self, model: &str, request: &ChatRequest, quirks: Quirks) -> Value;

    /// Adds a streamed piece, or a whole reply, to `reply`.
    fn read_piece(&self, piece: &Value, reply: &mut PartialReply);

    fn takes_seed(&self) -> bool {
        true
    }

    /// The name and the value of the header that carries the API key.
    fn key_header(&self, key: &str) -> (&'static str, String) {
        ("authorization", format!("Bearer {key}"))
    }

    /// Headers that every request needs.
    fn fixed_headers(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The port of an address that is given as a host alone.
    fn default_port(&self) -> Option<u16> {
        None
    }

    /// Whether a reply that is not server-sent events has a piece on each line.
    fn streams_json_lines(&self) -> bool {
        false
    }
}
