//! A model's tokenizer and its own chat template.

use std::path::Path;

use graphmoot_core::chat::Message;
use graphmoot_core::tuning::Example;
use minijinja::value::Serde;
use serde_json::{Value, json};
use tokenizers::Tokenizer;

use super::config::Config;
use super::tuner::Text;
use crate::ModelError;
use crate::hub::read_json;

/// What a chat template is told the date is. The real one would change the prompts, and so the replies, every day.
const TEMPLATE_DATE: &str = "01 July 2025";

pub(super) struct Vocabulary {
    tokenizer: Tokenizer,
    template: String,
    settings: Value,
    special_texts: Vec<String>,
    /// The last is the one that the chat template ends a turn with.
    end_tokens: Vec<u32>,
}

impl Vocabulary {
    pub fn load(folder: &Path, config: &Config) -> Result<Self, ModelError> {
        let unusable = |cause: String| ModelError::Unusable(format!("{}: {cause}", folder.display()));
        let mut tokenizer = Tokenizer::from_file(folder.join("tokenizer.json"))
            .map_err(|error| unusable(format!("tokenizer.json: {error}")))?;
        // A prompt is never trimmed.
        tokenizer.with_padding(None).with_truncation(None).map_err(|error| unusable(error.to_string()))?;
        let settings: Value = read_json(&folder.join("tokenizer_config.json"))?;
        let listed = settings["chat_template"]
            .as_array()
            .and_then(|templates| templates.iter().find(|entry| entry["name"] == "default"));
        let inline = listed.map_or(&settings["chat_template"], |entry| &entry["template"]).as_str().map(str::to_owned);
        let template = (std::fs::read_to_string(folder.join("chat_template.jinja")).ok().or(inline))
            .ok_or_else(|| unusable("the model has no chat template; choose its instruct version".to_owned()))?;
        // These tags of transformers' mark the assistant's words for training, and print nothing.
        let template = template.replace(" generation %}", " if true %}").replace(" endgeneration %}", " endif %}");
        let generation: Value = read_json(&folder.join("generation_config.json")).unwrap_or_default();
        let ids = [&config.eos_token_id, &generation["eos_token_id"]]
            .into_iter()
            .flat_map(|ids| ids.as_array().map_or(std::slice::from_ref(ids), Vec::as_slice));
        let end_tokens = ids
            .filter_map(|id| u32::try_from(id.as_u64()?).ok())
            .chain(tokenizer.token_to_id(token_text(&settings["eos_token"])));
        let specials = tokenizer.get_added_tokens_decoder().into_values().filter(|token| token.special);
        Ok(Self {
            end_tokens: end_tokens.collect(),
            special_texts: specials.map(|token| token.content).collect(),
            tokenizer,
            template,
            settings,
        })
    }

    pub fn prompt(&self, messages: &[Message], thinks: bool) -> Result<String, ModelError> {
        if thinks && !self.template.contains("enable_thinking") {
            return Err(ModelError::Unusable("the model has no thinking mode".to_owned()));
        }
        let messages: Vec<Message> =
            messages.iter().map(|message| Message::new(message.role, self.defused(&message.content))).collect();
        let mut environment = minijinja::Environment::new();
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.add_function("raise_exception", |message: String| -> Result<(), minijinja::Error> {
            Err(minijinja::Error::new(minijinja::ErrorKind::InvalidOperation, message))
        });
        environment.add_function("strftime_now", |_format: String| TEMPLATE_DATE);
        let context = json!({
            "messages": messages,
            "add_generation_prompt": true,
            "enable_thinking": thinks,
            "bos_token": token_text(&self.settings["bos_token"]),
            "eos_token": token_text(&self.settings["eos_token"]),
        });
        let failed =
            |error: minijinja::Error| ModelError::Unusable(format!("the model's chat template failed: {error}"));
        // As transformers renders it.
        environment.set_syntax(
            minijinja::syntax::SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build().map_err(failed)?,
        );
        environment.render_str(&self.template, Serde(&context)).map_err(failed)
    }

    /// The example as the model would read and write it.
    pub fn taught(&self, example: &Example) -> Result<Text, ModelError> {
        let end = self
            .end_tokens
            .last()
            .ok_or_else(|| ModelError::Unusable("the model has no token that ends a reply".to_owned()))?;
        let prompt = self.encode(&self.prompt(&example.prompt, false)?)?;
        let response = self.encode(&self.defused(&example.response))?;
        Ok(Text { response_length: response.len() + 1, tokens: [&prompt, &response, &[*end][..]].concat() })
    }

    /// A zero-width space inside any special token's text, so that a user's text cannot end its turn.
    pub fn defused(&self, text: &str) -> String {
        self.special_texts.iter().fold(text.to_owned(), |text, special| {
            let (head, tail) = special.split_at(special.ceil_char_boundary(1));
            text.replace(special, &format!("{head}\u{200b}{tail}"))
        })
    }

    pub fn encode(&self, text: &str) -> Result<Vec<u32>, ModelError> {
        let encoding = self.tokenizer.encode_fast(text, false);
        Ok(encoding
            .map_err(|error| ModelError::Rejected(format!("the text cannot be tokenized: {error}")))?
            .get_ids()
            .to_vec())
    }

    pub fn decode(&self, tokens: &[u32]) -> String {
        self.tokenizer.decode(tokens, true).unwrap_or_default()
    }

    pub fn ends_reply(&self, token: u32) -> bool {
        self.end_tokens.contains(&token)
    }
}

fn token_text(token: &Value) -> &str {
    token.as_str().or(token["content"].as_str()).unwrap_or("")
}
