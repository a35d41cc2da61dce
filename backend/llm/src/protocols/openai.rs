//! OpenAI's chat completions, which llama-server, vLLM and many others also speak.

use graphmoot_core::chat::{ChatRequest, FinishReason, Usage};
use serde_json::{Value, json};

use super::quirks::Quirks;
use super::wire_format::{PartialReply, WireFormat};

pub(super) struct OpenAi;

impl WireFormat for OpenAi {
    fn chat_path(&self, base_path: &str) -> String {
        format!("{base_path}/chat/completions")
    }

    fn request_body(&self, model: &str, request: &ChatRequest, quirks: Quirks) -> Value {
        let mut body = json!({"model": model, "messages": request.messages});
        let limit_key = if quirks.wants_max_completion_tokens { "max_completion_tokens" } else { "max_tokens" };
        body[limit_key] = request.max_tokens.into();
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

    fn read_piece(&self, piece: &Value, reply: &mut PartialReply) {
        let choice = &piece["choices"][0];
        let is_whole = choice["message"].is_object();
        let message = if is_whole { &choice["message"] } else { &choice["delta"] };
        reply.text += &text_of(&message["content"]);
        if let Some(refusal) = non_empty(&message["refusal"]) {
            reply.text += refusal;
            reply.finish_reason = Some(FinishReason::Refusal);
        }
        if reply.finish_reason.is_none() {
            reply.finish_reason = match non_empty(&choice["finish_reason"]) {
                Some(reason) => Some(FinishReason::from_service(reason)),
                None if is_whole => Some(FinishReason::Stop),
                None => None,
            };
        }
        if let Some(usage) = read_usage(&piece["usage"]) {
            reply.usage = Some(usage);
        }
    }
}

fn non_empty(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// A message's content is a string, or a list of typed parts.
fn text_of(content: &Value) -> String {
    let Some(parts) = content.as_array() else { return content.as_str().unwrap_or_default().to_owned() };
    parts.iter().filter(|part| part["type"] == "text").filter_map(|part| part["text"].as_str()).collect()
}

fn read_usage(counts: &Value) -> Option<Usage> {
    Some(Usage {
        input_tokens: counts["prompt_tokens"].as_u64()?,
        output_tokens: counts["completion_tokens"].as_u64()?,
        cached_tokens: counts["prompt_tokens_details"]["cached_tokens"].as_u64().unwrap_or(0),
    })
}
