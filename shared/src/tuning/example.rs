//! One prompt, with the response that a model is to learn.

use crate::chat::{Author, Message};

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Example {
    pub prompt: Vec<Message>,
    /// The loss is taken on this alone.
    pub response: String,
}

impl Example {
    pub(super) fn of(prompt: impl Into<String>, response: impl Into<String>) -> Self {
        Self { prompt: vec![Message::new(Author::User, prompt)], response: response.into() }
    }
}
