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

    fn models_path(&self, base_path: &str) -> String {
        format!("{base_path}/models")
    }

    fn request_body(&self, model: &str, request: &ChatRequest, quirks: Quirks) -> Value {
        let mut body = json!({"model": model, "messages": request.messages});
        let limit_key = if quirks.wants_max_completion_tokens { "max_completion_tokens" } else { "max_tokens" };
        body[limit_key] = request.max_tokens.into();
        if let Some(temperature) = quirks.temperature_for(request) {
            body["temperature"] = temperature;
        }
        if let Some(seed) = request.sampling.seed {
            body["seed"] = seed.into();
        }
        if let Some(effort) = request.sampling.reasoning_effort {
            body["reasoning_effort"] = json!(effort);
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
        let text = text_of(&message["content"]);
        let reasoning = reasoning_of(message);
        if !text.is_empty() || !reasoning.is_empty() {
            // Some services send a running count, which is now out of date.
            reply.usage = None;
        }
        reply.text += &text;
        reply.reasoning += &reasoning;
        if let Some(refusal) = non_empty(&message["refusal"]) {
            reply.text += refusal;
            reply.finish_reason = Some(Ok(FinishReason::Refusal));
        }
        if reply.finish_reason.is_none() {
            reply.finish_reason = match non_empty(&choice["finish_reason"]) {
                Some(reason) => Some(FinishReason::from_service(reason)),
                None if is_whole => Some(Ok(FinishReason::Stop)),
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

/// Most services have a field for it, and Mistral a type of part.
fn reasoning_of(message: &Value) -> String {
    if let Some(reasoning) = non_empty(&message["reasoning_content"]).or(non_empty(&message["reasoning"])) {
        return reasoning.to_owned();
    }
    let parts = message["content"].as_array().into_iter().flatten();
    parts.map(|part| text_of(&part["thinking"])).collect()
}

/// Gemini and xAI leave reasoning out of `completion_tokens`, and bill it as output. The largest count is taken.
fn read_usage(counts: &Value) -> Option<Usage> {
    let input_tokens = counts["prompt_tokens"].as_u64()?;
    let completion_tokens = counts["completion_tokens"].as_u64();
    let rest_of_total = counts["total_tokens"].as_u64().map(|total| total.saturating_sub(input_tokens));
    let detail = &counts["completion_tokens_details"]["reasoning_tokens"];
    let stated_reasoning = detail.as_u64().or(counts["reasoning_tokens"].as_u64()).unwrap_or(0);

    let mut output_tokens = completion_tokens.max(rest_of_total)?;
    let completion_tokens = completion_tokens.unwrap_or(0);
    if stated_reasoning > completion_tokens {
        // The reasoning cannot be a part of a smaller count.
        output_tokens = output_tokens.max(completion_tokens.saturating_add(stated_reasoning));
    }
    let separate_tokens = output_tokens - completion_tokens;
    Some(Usage {
        input_tokens,
        output_tokens,
        cached_tokens: counts["prompt_tokens_details"]["cached_tokens"].as_u64().unwrap_or(0),
        reasoning_tokens: stated_reasoning.max(separate_tokens),
        separate_tokens,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_is_output_wherever_a_service_counts_it() {
        let read = |completion: Option<u64>, total: Option<u64>, reasoning: Option<u64>| {
            let counts = json!({
                "prompt_tokens": 100,
                "completion_tokens": completion,
                "total_tokens": total,
                "completion_tokens_details": {"reasoning_tokens": reasoning},
            });
            read_usage(&counts).map(|usage| [usage.output_tokens, usage.reasoning_tokens, usage.separate_tokens])
        };
        assert_eq!(read(Some(510), Some(610), Some(500)), Some([510, 500, 0]), "OpenAI");
        assert_eq!(read(Some(10), Some(610), Some(500)), Some([510, 500, 500]), "xAI");
        assert_eq!(read(Some(10), Some(610), None), Some([510, 500, 500]), "Gemini");
        assert_eq!(read(None, Some(600), None), Some([500, 500, 500]), "Gemini, cut while thinking");
        assert_eq!(read(Some(10), None, Some(500)), Some([510, 500, 500]));
        assert_eq!(read(Some(10), Some(0), None), Some([10, 0, 0]));
        assert_eq!(read(None, None, None), None);
    }
}
