//! The lines of OpenAI's Batch files.

use graphmoot_core::chat::{ChatRequest, Usage};
use graphmoot_core::modqa::Response;
use serde_json::{Value, json};

use super::openai::OpenAi;
use super::quirks::Quirks;
use super::wire_format::{PartialReply, WireFormat};

pub const MAX_REQUESTS_A_FILE: usize = 50_000;
pub const MAX_BYTES_A_FILE: usize = 200_000_000;

/// A batch cannot adapt to a refusal, so the caller says whether the model reasons and takes no temperature.
pub fn request_line(id: &str, model: &str, request: &ChatRequest, is_reasoning_model: bool) -> String {
    let quirks = Quirks {
        wants_max_completion_tokens: is_reasoning_model,
        rejects_temperature: is_reasoning_model,
        ..Quirks::ALL
    };
    let body = OpenAi.request_body(model, request, quirks);
    json!({"custom_id": id, "method": "POST", "url": "/v1/chat/completions", "body": body}).to_string()
}

pub struct BatchResult {
    pub id: String,
    pub model: Option<String>,
    pub response: Response,
    pub usage: Option<Usage>,
}

/// `None` for a line that is not from a Batch results file.
pub fn read_result(line: &Value) -> Option<BatchResult> {
    let id = line["custom_id"].as_str()?;
    if !line["response"].is_object() && !line["error"].is_object() {
        return None;
    }
    let body = &line["response"]["body"];
    let mut reply = PartialReply::default();
    OpenAi.read_piece(body, &mut reply);
    let stated_error = error_message(&line["error"]).or_else(|| error_message(&body["error"]));
    let (finish_reason, error) = match reply.finish_reason {
        Some(Ok(reason)) => (Some(reason), stated_error),
        Some(Err(unknown)) => (None, stated_error.or(Some(unknown.to_string()))),
        None => (None, stated_error.or(Some("the result holds no reply".to_owned()))),
    };
    Some(BatchResult {
        id: id.to_owned(),
        model: body["model"].as_str().map(str::to_owned),
        response: Response { text: reply.text, reasoning: reply.reasoning, finish_reason, error },
        usage: reply.usage,
    })
}

fn error_message(error: &Value) -> Option<String> {
    if error.is_null() {
        return None;
    }
    Some(error["message"].as_str().map_or_else(|| error.to_string(), str::to_owned))
}
