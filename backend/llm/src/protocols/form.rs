//! Holds a reply to its form with a JSON schema, and turns the JSON that comes back into the form's lines.

use graphmoot_core::chat::{Delta, FormLine};
use serde_json::{Map, Value, json};

/// About twice the usual, so that the limit stops only a model that would never reach its answer.
const MAX_CHARS_PER_TOKEN: u32 = 8;
/// The longest escape is a surrogate pair.
const MAX_ESCAPE_BYTES: usize = 12;

/// "Summary" for the lead "Summary: The experts".
fn heading(line: &FormLine) -> &str {
    match line {
        FormLine::Text { lead, .. } => lead.split(':').next().unwrap_or(lead),
        FormLine::Choice { lead, .. } | FormLine::Choices { lead, .. } => lead.trim_end_matches(':'),
    }
}

/// A model writes the keys in the order in which they are sent, which is sorted. The number keeps reasons first.
fn key(position: usize, line: &FormLine) -> String {
    let name = heading(line).to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    format!("{:02}_{name}", position + 1)
}

/// `None` for free text.
pub(super) fn schema(form: &[FormLine], with_lengths: bool) -> Option<Value> {
    if form.is_empty() {
        return None;
    }
    let one_of = |options: &[String]| json!({"type": "string", "enum": options});
    let value = |line: &FormLine| match line {
        FormLine::Text { max_tokens, .. } if with_lengths => {
            json!({"type": "string", "maxLength": max_tokens.saturating_mul(MAX_CHARS_PER_TOKEN)})
        }
        FormLine::Text { .. } => json!({"type": "string"}),
        FormLine::Choice { options, .. } => one_of(options),
        FormLine::Choices { options, .. } => json!({"type": "array", "items": one_of(options), "minItems": 1}),
    };
    let properties: Map<String, Value> =
        form.iter().enumerate().map(|(position, line)| (key(position, line), value(line))).collect();
    let required: Vec<&String> = properties.keys().collect();
    Some(json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false}))
}

fn heading_of_key<'a>(form: &'a [FormLine], name: &str) -> Option<&'a str> {
    let (_, line) = form.iter().enumerate().find(|(position, line)| key(*position, line) == name)?;
    Some(heading(line))
}

/// The reply as lines of "Heading: value". The JSON may be unfinished, and the lines then only grow as it does.
///
/// A reply that is not the form's object, as from a service that ignores schemas, is returned as it is.
pub(crate) fn as_lines(form: &[FormLine], reply: &str) -> String {
    if form.is_empty() {
        return reply.to_owned();
    }
    object_as_lines(form, reply).unwrap_or_else(|| reply.to_owned())
}

/// Goes from string to string, and tells keys from values by the punctuation between them.
fn object_as_lines(form: &[FormLine], reply: &str) -> Option<String> {
    let mut rest = reply.trim_start().strip_prefix('{')?;
    let mut lines = String::new();
    let mut is_in_list = false;
    while let Some(quote) = rest.find('"') {
        let (punctuation, from_quote) = rest.split_at(quote);
        let (text, after) = leading_string(from_quote);
        is_in_list = (is_in_list || punctuation.contains('[')) && !punctuation.contains(']');
        let follows_key = punctuation.contains(':') && !punctuation.contains(',');
        let is_complete = after.is_some();
        if follows_key || is_in_list {
            lines += if follows_key { " " } else { ", " };
            lines += &text.replace(['\n', '\r'], " ");
        } else if is_complete {
            if !lines.is_empty() {
                lines.push('\n');
            }
            lines += heading_of_key(form, &text)?;
            lines.push(':');
        }
        rest = after.unwrap_or_default();
    }
    Some(lines)
}

/// Turns the pieces of a streamed reply into pieces of its lines.
pub(crate) struct LineStream<'a> {
    form: &'a [FormLine],
    reply: String,
    shown: String,
}

impl<'a> LineStream<'a> {
    pub fn new(form: &'a [FormLine]) -> Self {
        Self { form, reply: String::new(), shown: String::new() }
    }

    /// Takes a change to the JSON, and returns the changes to the lines.
    pub fn push(&mut self, delta: Delta) -> Vec<Delta> {
        match delta {
            Delta::Text(text) => self.reply += &text,
            Delta::Reasoning(_) => return vec![delta],
            Delta::Restart => self.reply.clear(),
        }
        let lines = as_lines(self.form, &self.reply);
        let mut deltas = Vec::new();
        if !lines.starts_with(&self.shown) {
            deltas.push(Delta::Restart);
            self.shown.clear();
        }
        let new = &lines[self.shown.len()..];
        if !new.is_empty() {
            deltas.push(Delta::Text(new.to_owned()));
        }
        self.shown = lines;
        deltas
    }
}

/// The JSON string that `json` starts with, and what follows it. Without an end, as much as has come.
fn leading_string(json: &str) -> (String, Option<&str>) {
    let mut strings = serde_json::Deserializer::from_str(json).into_iter::<String>();
    if let Some(Ok(text)) = strings.next() {
        return (text, Some(&json[strings.byte_offset()..]));
    }
    // The text may stop within an escape, so the closing quote is tried at each of the last few bytes.
    let closed_at = |end: usize| serde_json::from_str(&format!("{}\"", json.get(..end)?)).ok();
    let text = (0..=json.len()).rev().take(MAX_ESCAPE_BYTES + 1).find_map(closed_at);
    (text.unwrap_or_default(), None)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form() -> Vec<FormLine> {
        let options = vec!["net".to_owned(), "mail".to_owned()];
        vec![
            FormLine::Text { lead: "Summary: The experts".to_owned(), max_tokens: 10 },
            FormLine::Choices { lead: "Answer:".to_owned(), options: options.clone() },
            FormLine::Choice { lead: "One-hop Expert confidence:".to_owned(), options },
        ]
    }

    #[test]
    fn the_schema_keeps_the_order_of_the_lines() {
        let schema = schema(&form(), true).unwrap();
        assert_eq!(schema["required"], json!(["01_summary", "02_answer", "03_one_hop_expert_confidence"]));
        assert_eq!(schema["properties"]["01_summary"]["maxLength"], 80);
        assert_eq!(super::schema(&[], true), None);
    }

    #[test]
    fn the_lines_only_grow_while_the_json_streams() {
        let reply = r#" { "01_summary": "It says \"a, b\":\né \ud83d\ude00", "02_answer": ["net", "mail"],
            "03_one_hop_expert_confidence": "net" }"#;
        let lines = as_lines(&form(), reply);
        assert_eq!(lines, "Summary: It says \"a, b\": é 😀\nAnswer: net, mail\nOne-hop Expert confidence: net");
        for start in (2..reply.len()).filter_map(|end| reply.get(..end)) {
            assert!(lines.starts_with(&as_lines(&form(), start)), "{start}");
        }
    }

    #[test]
    fn any_other_reply_is_left_as_it_is() {
        for reply in ["Answer: net", r#"{"answer": "net"}"#] {
            assert_eq!(as_lines(&form(), reply), reply);
        }
    }
}
