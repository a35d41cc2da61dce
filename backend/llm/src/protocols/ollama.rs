//! Ollama's native chat. Its OpenAI-style route cannot set the context size, and cuts a long prompt without saying so.

use graphmoot_core::chat::{ChatRequest, FinishReason, ReasoningEffort, Usage};
use serde_json::{Value, json};

use super::quirks::Quirks;
use super::wire_format::{PartialReply, WireFormat};

const MIN_CONTEXT: u64 = 8192;

pub(super) struct Ollama;

impl WireFormat for Ollama {
    fn chat_path(&self, base_path: &str) -> String {
        format!("{}/api/chat", base_path.trim_end_matches("/v1"))
    }

    fn models_path(&self, base_path: &str) -> String {
        format!("{}/api/tags", base_path.trim_end_matches("/v1"))
    }

    fn request_body(&self, model: &str, request: &ChatRequest, quirks: Quirks) -> Value {
        let mut options = json!({
            // Some models come with a repetition penalty, and a matrix is repetition.
            "repeat_penalty": 1,
            "num_predict": request.max_tokens,
            "num_ctx": context_size(request),
        });
        if let Some(temperature) = quirks.temperature_for(request) {
            options["temperature"] = temperature;
        }
        if let Some(seed) = request.sampling.seed {
            options["seed"] = seed.into();
        }
        let mut body = json!({
            "model": model,
            "messages": request.messages,
            "stream": true,
            "truncate": false,
            "shift": false,
            "options": options,
        });
        if let Some(schema) = quirks.schema_for(request) {
            body["format"] = schema;
        }
        match request.sampling.reasoning_effort {
            None => {}
            Some(ReasoningEffort::Off) => body["think"] = false.into(),
            Some(_) if quirks.rejects_think_levels => body["think"] = true.into(),
            Some(effort) => body["think"] = json!(effort),
        }
        body
    }

    fn read_piece(&self, piece: &Value, reply: &mut PartialReply) {
        reply.text += piece["message"]["content"].as_str().unwrap_or_default();
        reply.reasoning += piece["message"]["thinking"].as_str().unwrap_or_default();
        if piece["done"] == true {
            let reason = piece["done_reason"].as_str().unwrap_or("stop");
            reply.finish_reason = Some(FinishReason::from_service(reason));
            reply.usage = read_usage(piece);
        }
    }

    fn default_port(&self) -> Option<u16> {
        Some(11434)
    }

    fn streams_json_lines(&self) -> bool {
        true
    }
}

/// Room for the prompt and the reply. Ollama reloads a model when its context size changes, so sizes come in few steps.
fn context_size(request: &ChatRequest) -> u64 {
    request.worst_case().tokens().next_power_of_two().max(MIN_CONTEXT)
}

fn read_usage(piece: &Value) -> Option<Usage> {
    let input_tokens = piece["prompt_eval_count"].as_u64()?;
    let output_tokens = piece["eval_count"].as_u64()?;
    Some(Usage::of(input_tokens, output_tokens))
}
