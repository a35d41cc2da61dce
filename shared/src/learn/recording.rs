//! Models' replies, live or recorded, as the playground shows them.

use serde::{Deserialize, Serialize};

use crate::chat::FinishReason;
use crate::modqa::{LineError, Problem, Prompting, Response, parse_line};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelReply {
    pub model: String,
    pub date: String,
    pub prompting: Prompting,
    pub response: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    pub finish_reason: Option<FinishReason>,
}

impl ModelReply {
    pub fn to_response(&self) -> Response {
        let reasoning = self.reasoning.clone();
        Response { text: self.response.clone(), reasoning, finish_reason: self.finish_reason, error: None }
    }

    /// The model's name without its provider and owner.
    pub fn model_name(&self) -> &str {
        self.model.rsplit('/').next().unwrap_or(&self.model)
    }
}

/// A line of a recorded run.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    pub id: String,
    pub problem: Problem,
    pub reply: ModelReply,
}

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error(transparent)]
    Item(#[from] LineError),
    #[error(transparent)]
    Reply(#[from] serde_json::Error),
}

impl Recording {
    pub fn read_all(json_lines: &str) -> Result<Vec<Self>, RecordingError> {
        json_lines.lines().filter(|line| !line.trim().is_empty()).map(Self::read).collect()
    }

    fn read(line: &str) -> Result<Self, RecordingError> {
        let line = parse_line(line)?;
        let reply = ModelReply::deserialize(&line)?;
        let problem = Problem::from_line(&line)?;
        Ok(Self { id: line["id"].as_str().unwrap_or("").to_owned(), problem, reply })
    }
}
