//! Anthropic's messages.

use graphmoot_core::chat::{Author, ChatRequest, FinishReason, Message};
use serde_json::{Value, json};

use crate::wire::{Gathered, Quirks};

const INPUT_COUNTS: [&str; 3] = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

pub(crate) fn body(model: &str, request: &ChatRequest, quirks: Quirks) -> Value {
    let (system, turns): (Vec<&Message>, Vec<&Message>) =
        request.messages.iter().partition(|message| message.role == Author::System);
    let mut body = json!({"model": model, "messages": turns, "max_tokens": request.max_tokens, "stream": !quirks.rejects_streaming});
    if !system.is_empty() {
        body["system"] = system.iter().map(|message| message.content.as_str()).collect::<Vec<_>>().join("\n\n").into();
    }
    if let Some((shared, own)) = request.cacheable_parts().filter(|_| system.is_empty()) {
        body["messages"][0]["content"] = json!([{"type": "text", "text": shared, "cache_control": {"type": "ephemeral"}}, {"type": "text", "text": own}]);
    }
    // Anthropic's schemas have no `maxLength`.
    if let Some(schema) = (Quirks { rejects_schema_lengths: true, ..quirks }).schema_for(request) {
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}});
    }
    if !quirks.rejects_temperature {
        body["temperature"] = 0.into();
    }
    body
}

/// Takes in a streamed event, or a whole reply.
pub(crate) fn gather(piece: &Value, reply: &mut Gathered) {
    let blocks = piece["content"].as_array().into_iter().flatten().chain([&piece["content_block"], &piece["delta"]]);
    reply.text.extend(blocks.filter_map(|block| block["text"].as_str()));
    let reason = piece["stop_reason"].as_str().or(piece["delta"]["stop_reason"].as_str());
    reply.finish_reason = reason.map(FinishReason::from_service).or(reply.finish_reason);
    for counts in [&piece["message"]["usage"], &piece["usage"]].into_iter().filter(|counts| counts.is_object()) {
        // Counts are running totals, and an event may leave some out.
        let usage = reply.usage.get_or_insert_default();
        usage.input_tokens = usage
            .input_tokens
            .max(INPUT_COUNTS.iter().filter_map(|key| counts[key].as_u64()).fold(0, u64::saturating_add));
        usage.output_tokens = usage.output_tokens.max(counts["output_tokens"].as_u64().unwrap_or(0));
        usage.cached_tokens = usage.cached_tokens.max(counts["cache_read_input_tokens"].as_u64().unwrap_or(0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_start_is_marked_for_the_cache_once_it_is_long_enough() {
        let content = |shared_bytes: usize| {
            let request = ChatRequest { shared_bytes, ..ChatRequest::free_text("a".repeat(shared_bytes) + "role", 9) };
            body("m", &request, Quirks::default())["messages"][0]["content"].take()
        };
        assert_eq!(content(2), "aarole");
        let blocks = content(5000);
        assert_eq!(blocks[0]["cache_control"]["type"], "ephemeral");
        assert_eq!(blocks[1], json!({"type": "text", "text": "role"}));
    }
}
