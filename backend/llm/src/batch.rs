//! The lines of OpenAI's Batch files.

use graphmoot_core::chat::{ChatRequest, Usage};
use graphmoot_core::modqa::Response;
use serde_json::{Value, json};

use crate::openai;
use crate::wire::{Gathered, Quirks};

pub const MAX_REQUESTS_A_FILE: usize = 50_000;
pub const MAX_BYTES_A_FILE: usize = 200_000_000;

/// A batch cannot adapt to a refusal, so the caller says whether the model is one that reasons and takes no temperature.
pub fn request_line(id: &str, model: &str, request: &ChatRequest, is_reasoning_model: bool) -> String {
    let quirks = Quirks {
        wants_max_completion_tokens: is_reasoning_model,
        rejects_temperature: is_reasoning_model,
        ..Quirks::ALL
    };
    json!({"custom_id": id, "method": "POST", "url": "/v1/chat/completions", "body": openai::body(model, request, quirks)}).to_string()
}

pub struct BatchResult {
    pub id: String,
    pub model: Option<String>,
    pub response: Response,
    pub usage: Option<Usage>,
}

/// `None` for a line that is not from a Batch results file.
pub fn read_result(line: &Value) -> Option<BatchResult> {
    let body = &line["response"]["body"];
    let id = line["custom_id"].as_str().filter(|_| line["response"].is_object() || line["error"].is_object())?;
    let mut reply = Gathered::default();
    openai::gather(body, &mut reply);
    let error = [&line["error"], &body["error"]].into_iter().find(|error| !error.is_null());
    let error = error.map(|error| error["message"].as_str().map_or_else(|| error.to_string(), str::to_owned));
    let error = error.or_else(|| reply.finish_reason.is_none().then(|| "the result holds no reply".to_owned()));
    Some(BatchResult {
        id: id.to_owned(),
        model: body["model"].as_str().map(str::to_owned),
        response: Response { text: reply.text, finish_reason: reply.finish_reason, error },
        usage: reply.usage,
    })
}
