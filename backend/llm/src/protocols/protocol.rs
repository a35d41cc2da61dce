//! The code behind each protocol that a service can speak.

use graphmoot_core::api::Protocol;

use super::anthropic::Anthropic;
use super::ollama::Ollama;
use super::openai::OpenAi;
use super::wire_format::WireFormat;

pub(crate) fn wire_format_of(protocol: Protocol) -> &'static dyn WireFormat {
    match protocol {
        Protocol::OpenAi => &OpenAi,
        Protocol::Anthropic => &Anthropic,
        Protocol::Ollama => &Ollama,
    }
}
