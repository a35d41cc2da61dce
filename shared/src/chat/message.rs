//! What is sent to a chat model and what comes back, whoever provides it.

use serde::{Deserialize, Serialize};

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
}

fn is_zero<T: Default + PartialEq>(count: &T) -> bool {
    *count == T::default()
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
        Self { messages: vec![Message::new(Author::User, prompt)], max_tokens, form: Vec::new(), shared_bytes: 0 }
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

impl FinishReason {
    /// Reads any service's word for why a reply ended.
    pub fn from_service(word: &str) -> Self {
        match word {
            "length" | "max_tokens" | "model_context_window_exceeded" => Self::Length,
            "refusal" => Self::Refusal,
            "content_filter" => Self::ContentFilter,
            _ => Self::Stop,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// Those of the input that were read from a cache. Caps and costs count them in full.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cached_tokens: u64,
}

impl Usage {
    pub fn of(input_tokens: u64, output_tokens: u64) -> Self {
        Self { input_tokens, output_tokens, cached_tokens: 0 }
    }

    pub fn tokens(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), |mut sum, usage| {
            sum += usage;
            sum
        })
    }
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
        self.cached_tokens = self.cached_tokens.saturating_add(other.cached_tokens);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Reply {
    pub text: String,
    pub finish_reason: FinishReason,
    /// Absent where the service does not report it.
    pub usage: Option<Usage>,
    /// Everything but the messages in the request that was really sent, which differs by endpoint.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub settings: serde_json::Value,
}

/// What happens to a request before its reply is whole.
#[derive(Clone, Debug, PartialEq)]
pub enum Delta {
    Text(String),
    /// The text so far is void: the request is being sent again.
    Restart,
}
