//! Ollama's native chat. Its OpenAI-style route cannot set the context size, and cuts a long prompt without saying so.

use graphmoot_core::chat::{ChatRequest, FinishReason, Usage, worst_case};
use serde_json::{Value, json};

use crate::wire::{Gathered, Quirks};

/// Ollama reloads a model when its context size changes, so sizes come in few steps.
const MIN_CONTEXT: u64 = 8192;

pub(crate) fn body(model: &str, request: &ChatRequest, quirks: Quirks) -> Value {
    let prompt: String = request.messages.iter().map(|message| message.content.as_str()).collect();
    let context = worst_case(&prompt, request.max_tokens).tokens().next_power_of_two().max(MIN_CONTEXT);
    let mut body = json!({
        "model": model,
        "messages": request.messages,
        "stream": true,
        "truncate": false,
        "shift": false,
        // Some models come with a repetition penalty, and a matrix is repetition.
        "options": {"temperature": 0, "repeat_penalty": 1, "num_predict": request.max_tokens, "num_ctx": context},
    });
    if let Some(schema) = quirks.schema_for(request) {
        body["format"] = schema;
    }
    body
}

pub(crate) fn gather(piece: &Value, reply: &mut Gathered) {
    reply.text.extend(piece["message"]["content"].as_str());
    if piece["done"] == true {
        reply.finish_reason = Some(FinishReason::from_service(piece["done_reason"].as_str().unwrap_or("stop")));
        let counts = piece["prompt_eval_count"].as_u64().zip(piece["eval_count"].as_u64());
        reply.usage = counts.map(|(input_tokens, output_tokens)| Usage::of(input_tokens, output_tokens));
    }
}
