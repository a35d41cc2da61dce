//! The protocols that a service can speak.

use serde::Deserialize;

use super::anthropic::Anthropic;
use super::ollama::Ollama;
use super::openai::OpenAi;
use super::wire_format::WireFormat;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    OpenAi,
    Anthropic,
    Ollama,
}

impl Protocol {
    pub(crate) fn wire_format(self) -> &'static dyn WireFormat {
        match self {
            Self::OpenAi => &OpenAi,
            Self::Anthropic => &Anthropic,
            Self::Ollama => &Ollama,
        }
    }
}
