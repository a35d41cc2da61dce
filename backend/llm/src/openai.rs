//! OpenAI's chat completions, which llama-server, vLLM and many others also speak.

use graphmoot_core::chat::{ChatRequest, FinishReason, Usage};
use serde_json::{Value, json};

use crate::wire::{Gathered, Quirks};

pub(crate) fn body(model: &str, request: &ChatRequest, quirks: Quirks) -> Value {
    let mut body = json!({"model": model, "messages": request.messages});
    body[if quirks.wants_max_completion_tokens { "max_completion_tokens" } else { "max_tokens" }] =
        request.max_tokens.into();
    if !quirks.rejects_temperature {
        body["temperature"] = 0.into();
    }
    if let Some(schema) = quirks.schema_for(request) {
        let json_schema = json!({"name": "reply", "strict": true, "schema": schema});
        body["response_format"] = json!({"type": "json_schema", "json_schema": json_schema});
    }
    if !quirks.rejects_streaming {
        body["stream"] = true.into();
        if !quirks.rejects_stream_options {
            body["stream_options"] = json!({"include_usage": true});
        }
    }
    body
}

/// Takes in a streamed chunk, or a whole reply.
pub(crate) fn gather(piece: &Value, reply: &mut Gathered) {
    let choice = &piece["choices"][0];
    let is_whole = choice["message"].is_object();
    let message = &choice[if is_whole { "message" } else { "delta" }];
    let parts = message["content"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|part| part["type"] == "text")
        .map(|part| &part["text"]);
    reply.text.extend(parts.chain([&message["content"]]).filter_map(Value::as_str));
    if let Some(refusal) = message["refusal"].as_str().filter(|refusal| !refusal.is_empty()) {
        reply.text += refusal;
        reply.finish_reason = Some(FinishReason::Refusal);
    }
    let reason = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()).or(is_whole.then_some("stop"));
    reply.finish_reason = reply.finish_reason.or(reason.map(FinishReason::from_service));
    if let [Some(input_tokens), Some(output_tokens)] =
        ["prompt_tokens", "completion_tokens"].map(|key| piece["usage"][key].as_u64())
    {
        let cached_tokens = piece["usage"]["prompt_tokens_details"]["cached_tokens"].as_u64().unwrap_or(0);
        reply.usage = Some(Usage { input_tokens, output_tokens, cached_tokens });
    }
}
