//! Anthropic's messages.

use graphmoot_core::chat::{Author, ChatRequest, FinishReason, Message, ReasoningEffort, Usage};
use serde_json::{Value, json};

use super::quirks::Quirks;
use super::wire_format::{PartialReply, WireFormat};

pub(super) struct Anthropic;

impl WireFormat for Anthropic {
    fn chat_path(&self, base_path: &str) -> String {
        format!("{}/v1/messages", base_path.trim_end_matches("/v1"))
    }

    fn models_path(&self, base_path: &str) -> String {
        format!("{}/v1/models", base_path.trim_end_matches("/v1"))
    }

    fn models_query(&self) -> &'static [(&'static str, &'static str)] {
        &[("limit", "1000")]
    }

    fn request_body(&self, model: &str, request: &ChatRequest, quirks: Quirks) -> Value {
        let (system, turns): (Vec<&Message>, Vec<&Message>) =
            request.messages.iter().partition(|message| message.role == Author::System);
        let mut body = json!({
            "model": model,
            "messages": turns,
            "max_tokens": request.max_tokens,
            "stream": !quirks.rejects_streaming,
        });
        if !system.is_empty() {
            let texts: Vec<&str> = system.iter().map(|message| message.content.as_str()).collect();
            body["system"] = texts.join("\n\n").into();
        } else if let Some((shared, own)) = request.cacheable_parts() {
            body["messages"][0]["content"] = json!([
                {"type": "text", "text": shared, "cache_control": {"type": "ephemeral"}},
                {"type": "text", "text": own},
            ]);
        }
        // Anthropic's schemas have no `maxLength`.
        let mut quirks = Quirks { rejects_schema_lengths: true, ..quirks };
        if let Some(schema) = quirks.schema_for(request) {
            body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}});
        }
        match request.sampling.reasoning_effort {
            None => {}
            Some(ReasoningEffort::Off) => body["thinking"] = json!({"type": "disabled"}),
            Some(effort) => {
                // The newer models leave their trace out unless it is asked for.
                body["thinking"] = json!({"type": "adaptive", "display": "summarized"});
                body["output_config"]["effort"] = json!(effort);
                quirks.rejects_temperature = true;
            }
        }
        if let Some(temperature) = quirks.temperature_for(request) {
            body["temperature"] = temperature;
        }
        body
    }

    fn read_piece(&self, piece: &Value, reply: &mut PartialReply) {
        let whole_blocks = piece["content"].as_array().into_iter().flatten();
        let streamed_blocks = [&piece["content_block"], &piece["delta"]];
        for block in whole_blocks.chain(streamed_blocks) {
            reply.text += block["text"].as_str().unwrap_or_default();
            reply.reasoning += block["thinking"].as_str().unwrap_or_default();
        }
        if let Some(reason) = piece["stop_reason"].as_str().or(piece["delta"]["stop_reason"].as_str()) {
            reply.finish_reason = Some(FinishReason::from_service(reason));
        }
        for counts in [&piece["message"]["usage"], &piece["usage"]] {
            if counts.is_object() {
                update_usage(reply.usage.get_or_insert_default(), counts);
            }
        }
    }

    fn takes_seed(&self) -> bool {
        false
    }

    fn key_header(&self, key: &str) -> (&'static str, String) {
        ("x-api-key", key.to_owned())
    }

    fn fixed_headers(&self) -> &'static [(&'static str, &'static str)] {
        &[("anthropic-version", "2023-06-01")]
    }
}

/// Counts are running totals, and an event may leave some out.
fn update_usage(usage: &mut Usage, counts: &Value) {
    let count = |key: &str| counts[key].as_u64().unwrap_or(0);
    let cached = count("cache_read_input_tokens");
    let uncached = count("input_tokens").saturating_add(count("cache_creation_input_tokens"));
    usage.input_tokens = usage.input_tokens.max(uncached.saturating_add(cached));
    usage.output_tokens = usage.output_tokens.max(count("output_tokens"));
    usage.cached_tokens = usage.cached_tokens.max(cached);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_start_is_marked_for_the_cache_once_it_is_long_enough() {
        let content = |shared_bytes: usize| {
            let request = ChatRequest { shared_bytes, ..ChatRequest::free_text("a".repeat(shared_bytes) + "role", 9) };
            Anthropic.request_body("m", &request, Quirks::default())["messages"][0]["content"].take()
        };
        assert_eq!(content(2), "aarole");
        let blocks = content(5000);
        assert_eq!(blocks[0]["cache_control"]["type"], "ephemeral");
        assert_eq!(blocks[1], json!({"type": "text", "text": "role"}));
    }
}
