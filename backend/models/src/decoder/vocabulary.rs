//! A model's tokenizer and its own chat template.

use std::path::Path;
use std::sync::Arc;

use graphmoot_core::chat::Message;
use graphmoot_core::tuning::Example;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use serde_json::{Value, json};
use tokenizers::Tokenizer;

use super::config::Config;
use crate::error::{ModelError, RequestError, VocabularyError};
use crate::files::read_json;

/// What a chat template is told the date is. The real one would change the prompts, and so the replies, every day.
const TEMPLATE_DATE: &str = "01 July 2025";

/// A prompt, its response and the token that ends a reply.
pub(super) struct EncodedExample {
    pub tokens: Vec<u32>,
    /// With the end token.
    pub response_length: usize,
}

pub(super) struct Vocabulary {
    tokenizer: Tokenizer,
    template: String,
    /// `tokenizer_config.json`.
    settings: Value,
    special_texts: Vec<String>,
    /// The last is the one that the chat template ends a turn with.
    end_tokens: Vec<u32>,
}

impl Vocabulary {
    pub fn load(folder: &Path, config: &Config) -> Result<Self, ModelError> {
        let tokenizer = read_tokenizer(folder)
            .map_err(|error| VocabularyError::Tokenizer { folder: folder.to_owned(), cause: error.into() })?;
        let settings: Value = read_json(&folder.join("tokenizer_config.json"))?;
        let template = read_template(folder, &settings)
            .ok_or_else(|| VocabularyError::NoTemplate { folder: folder.to_owned() })?;
        let generation: Value = read_json(&folder.join("generation_config.json")).unwrap_or_default();
        let mut end_tokens = token_ids(&config.eos_token_id);
        end_tokens.extend(token_ids(&generation["eos_token_id"]));
        end_tokens.extend(tokenizer.token_to_id(token_text(&settings["eos_token"])));
        let special_tokens = tokenizer.get_added_tokens_decoder().into_values().filter(|token| token.special);
        let special_texts = special_tokens.map(|token| token.content).collect();
        Ok(Self { tokenizer, template, settings, special_texts, end_tokens })
    }

    /// The messages in the model's chat template, up to where its reply starts.
    pub fn prompt(&self, messages: &[Message], thinks: bool) -> Result<String, VocabularyError> {
        if thinks && !self.template.contains("enable_thinking") {
            return Err(VocabularyError::NoThinkingMode);
        }
        let escape = |message: &Message| Message::new(message.role, self.escape_special_tokens(&message.content));
        let messages: Vec<Message> = messages.iter().map(escape).collect();
        let context = json!({
            "messages": messages,
            "add_generation_prompt": true,
            "enable_thinking": thinks,
            "bos_token": token_text(&self.settings["bos_token"]),
            "eos_token": token_text(&self.settings["eos_token"]),
        });
        render(&self.template, &context).map_err(|error| VocabularyError::Template(Arc::new(error)))
    }

    pub fn encode_prompt(&self, messages: &[Message], thinks: bool) -> Result<Vec<u32>, ModelError> {
        let prompt = self.prompt(messages, thinks)?;
        Ok(self.encode(&prompt)?)
    }

    /// The example as the model would read and write it.
    pub fn encode_example(&self, example: &Example) -> Result<EncodedExample, ModelError> {
        let &end_token = self.end_tokens.last().ok_or(VocabularyError::NoEndToken)?;
        let prompt = self.encode_prompt(&example.prompt, false)?;
        let mut response = self.encode_untrusted(&example.response)?;
        response.push(end_token);
        Ok(EncodedExample { response_length: response.len(), tokens: [prompt, response].concat() })
    }

    /// Encodes text that must not give a special token.
    pub fn encode_untrusted(&self, text: &str) -> Result<Vec<u32>, RequestError> {
        self.encode(&self.escape_special_tokens(text))
    }

    pub fn encode(&self, text: &str) -> Result<Vec<u32>, RequestError> {
        let encoding =
            self.tokenizer.encode_fast(text, false).map_err(|error| RequestError::Tokenizer(error.into()))?;
        Ok(encoding.get_ids().to_vec())
    }

    pub fn decode(&self, tokens: &[u32]) -> String {
        self.tokenizer.decode(tokens, true).unwrap_or_default()
    }

    pub fn ends_reply(&self, token: u32) -> bool {
        self.end_tokens.contains(&token)
    }

    /// Puts a zero-width space inside any special token's text, so that a user's text cannot end its turn.
    fn escape_special_tokens(&self, text: &str) -> String {
        let mut escaped = text.to_owned();
        for special in &self.special_texts {
            let (head, tail) = special.split_at(special.ceil_char_boundary(1));
            escaped = escaped.replace(special, &format!("{head}\u{200b}{tail}"));
        }
        escaped
    }
}

fn read_tokenizer(folder: &Path) -> tokenizers::Result<Tokenizer> {
    let mut tokenizer = Tokenizer::from_file(folder.join("tokenizer.json"))?;
    // A prompt is never trimmed.
    tokenizer.with_padding(None).with_truncation(None)?;
    Ok(tokenizer)
}

fn read_template(folder: &Path, settings: &Value) -> Option<String> {
    let template = match std::fs::read_to_string(folder.join("chat_template.jinja")) {
        Ok(template) => template,
        Err(_) => inline_template(&settings["chat_template"])?.to_owned(),
    };
    // These tags of transformers' mark the assistant's words for training, and print nothing.
    Some(template.replace(" generation %}", " if true %}").replace(" endgeneration %}", " endif %}"))
}

/// The setting is a template, or a list of named ones.
fn inline_template(setting: &Value) -> Option<&str> {
    let Some(named) = setting.as_array() else { return setting.as_str() };
    let default = named.iter().find(|entry| entry["name"] == "default")?;
    default["template"].as_str()
}

/// Renders a chat template as transformers does.
fn render(template: &str, context: &Value) -> Result<String, minijinja::Error> {
    let mut environment = minijinja::Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    environment.add_function("raise_exception", |message: String| -> Result<(), minijinja::Error> {
        Err(minijinja::Error::new(minijinja::ErrorKind::InvalidOperation, message))
    });
    environment.add_function("strftime_now", |_format: String| TEMPLATE_DATE);
    environment.render_str(template, Serde(context))
}

/// The setting is an id, or a list of them.
fn token_ids(setting: &Value) -> Vec<u32> {
    let ids = setting.as_array().map_or(std::slice::from_ref(setting), Vec::as_slice);
    ids.iter().filter_map(|id| u32::try_from(id.as_u64()?).ok()).collect()
}

/// The setting is a token's text, or an object that holds it.
fn token_text(setting: &Value) -> &str {
    setting.as_str().or(setting["content"].as_str()).unwrap_or("")
}
