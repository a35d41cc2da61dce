//! Reads items and responses from JSON Lines.

use serde_json::Value;

use super::grade::grade;
use super::problem::Problem;
use super::problem_error::ProblemError;
use super::verdict::{Response, Verdict};
use crate::chat::FinishReason;

/// Why a line cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error("not valid JSON at column {}: {}", .0.column(), without_position(.0))]
    NotJson(serde_json::Error),
    #[error("not a JSON object")]
    NotAnObject,
    /// Names the field that is wrong.
    #[error(transparent)]
    Field(#[from] serde_path_to_error::Error<serde_json::Error>),
    #[error("missing field `response`")]
    NoResponse,
    #[error("`response` must be a string")]
    ResponseNotText,
    #[error(transparent)]
    Problem(#[from] ProblemError),
}

/// serde_json would say "at line 1", which is not the line's number in its file.
fn without_position(error: &serde_json::Error) -> String {
    error.to_string().split(" at line").next().unwrap_or("").to_owned()
}

/// One line as a JSON object.
pub fn parse_line(line: &str) -> Result<Value, LineError> {
    let value: Value = serde_json::from_str(line).map_err(LineError::NotJson)?;
    if !value.is_object() {
        return Err(LineError::NotAnObject);
    }
    Ok(value)
}

/// Grades one line of JSON: an item with its `response`. Returns the line's `id` with the verdict.
pub fn grade_line(line: &str) -> Result<(Value, Verdict), LineError> {
    let mut line = parse_line(line)?;
    let problem = Problem::from_line(&line)?;
    let response = Response::from_line(&line)?;
    let verdict = grade(&problem, &response)?;
    Ok((line["id"].take(), verdict))
}

impl Problem {
    pub fn from_line(line: &Value) -> Result<Self, LineError> {
        Ok(serde_path_to_error::deserialize(line)?)
    }
}

impl Response {
    /// Reads `response`, `reasoning`, `finish_reason` and `error` from a line, as services and scripts write them.
    pub fn from_line(line: &Value) -> Result<Self, LineError> {
        let mut error = match &line["error"] {
            Value::Null | Value::Bool(false) => None,
            Value::String(message) if message.is_empty() => None,
            Value::String(message) => Some(message.clone()),
            other => Some(other["message"].as_str().map_or_else(|| other.to_string(), str::to_owned)),
        };
        let mut finish_reason = None;
        if let Some(reason) = line["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            match FinishReason::from_service(reason) {
                Ok(known) => finish_reason = Some(known),
                Err(unknown) => error = error.or(Some(unknown.to_string())),
            }
        }
        let text = match line.get("response") {
            Some(Value::String(text)) => text.clone(),
            Some(Value::Null) => String::new(),
            None if error.is_some() || finish_reason.is_some() => String::new(),
            None => return Err(LineError::NoResponse),
            Some(_) => return Err(LineError::ResponseNotText),
        };
        let reasoning = line["reasoning"].as_str().unwrap_or_default().to_owned();
        Ok(Self { text, reasoning, finish_reason, error })
    }
}
