//! What is sent to a chat model, whoever provides it.

use serde::{Deserialize, Serialize};

use super::limits::worst_case;
use super::sampling::SamplingParams;
use super::usage::{Usage, is_zero};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Author {
    System,
    User,
    Assistant,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Message {
    pub role: Author,
    pub content: String,
}

impl Message {
    pub fn new(role: Author, content: impl Into<String>) -> Self {
        Self { role, content: content.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ChatRequest {
    pub messages: Vec<Message>,
    pub max_tokens: u32,
    /// The lines that the reply should have, or none for free text. The messages ask for the same lines in words,
    /// so a service without JSON schemas ignores this, and one reader serves every provider.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub form: Vec<FormLine>,
    /// How much of the first message other requests start with too, for a service that must be told what to cache.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub shared_bytes: usize,
    #[serde(default, skip_serializing_if = "SamplingParams::is_default")]
    pub sampling: SamplingParams,
}

impl ChatRequest {
    /// Services cache no less than 1,024 tokens.
    const MIN_CACHED_BYTES: usize = 4000;

    /// Splits the first message into its shared prefix and the rest, if the prefix is long enough to be cached.
    pub fn cacheable_parts(&self) -> Option<(&str, &str)> {
        let (shared, own) = self.messages.first()?.content.split_at_checked(self.shared_bytes)?;
        let is_cacheable = shared.len() >= Self::MIN_CACHED_BYTES && !own.is_empty();
        is_cacheable.then_some((shared, own))
    }

    pub fn free_text(prompt: impl Into<String>, max_tokens: u32) -> Self {
        let messages = vec![Message::new(Author::User, prompt)];
        Self { messages, max_tokens, form: Vec::new(), shared_bytes: 0, sampling: SamplingParams::default() }
    }

    /// The most that it can use, at a service that holds reasoning to `max_tokens` too.
    pub fn worst_case(&self) -> Usage {
        let prompts = self.messages.iter().map(|message| worst_case(&message.content, 0));
        prompts.chain([Usage::of(0, self.max_tokens.into())]).sum()
    }
}

/// One line of a reply: `lead`, then what the model fills in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FormLine {
    /// The model writes until its line ends, or its first sentence past a quarter of `max_tokens` does.
    Text { lead: String, max_tokens: u32 },
    /// The likeliest of the options is taken.
    Choice { lead: String, options: Vec<String> },
    /// A service may give several of the options, between commas. A local model takes the likeliest.
    Choices { lead: String, options: Vec<String> },
}
