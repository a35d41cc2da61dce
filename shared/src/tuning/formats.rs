//! Reads and writes examples in the formats of OpenAI's fine-tuning and of LLaMA-Factory.

use serde_json::{Value, json};

use super::example::Example;
use crate::chat::{Author, Message};
use crate::modqa::Problem;

const LLAMA_FACTORY_FILE: &str = "llama_factory.json";

/// Why a line of a corpus is not an example.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("messages{0}")]
    InvalidMessages(serde_path_to_error::Error<serde_json::Error>),
    #[error("the messages must end with the assistant's response to a prompt")]
    NoResponse,
    #[error("it has an instruction, and no output")]
    NoOutput,
    /// A GraphModQA item that cannot be read or solved.
    #[error(transparent)]
    InvalidItem(Box<dyn std::error::Error + Send + Sync>),
    #[error("expected `messages`, an `instruction` with its `output`, or a GraphModQA item with its `prompt`")]
    UnknownFormat,
}

/// The field's text, unless it is blank.
fn text<'a>(record: &'a Value, field: &str) -> Option<&'a str> {
    record[field].as_str().filter(|text| !text.trim().is_empty())
}

impl Example {
    pub const FILE: &str = "openai.jsonl";

    /// From `messages`, from Alpaca's `instruction`, `input` and `output`, or from a GraphModQA item.
    pub fn from_record(record: &Value) -> Result<Self, RecordError> {
        if !record["messages"].is_null() {
            return Self::from_messages(&record["messages"]);
        }
        if let Some(instruction) = text(record, "instruction") {
            return Self::from_alpaca(record, instruction);
        }
        match text(record, "prompt") {
            Some(prompt) if !record["graph"].is_null() => Self::from_item(record, prompt),
            _ => Err(RecordError::UnknownFormat),
        }
    }

    fn from_messages(messages: &Value) -> Result<Self, RecordError> {
        let mut prompt: Vec<Message> =
            serde_path_to_error::deserialize(messages).map_err(RecordError::InvalidMessages)?;
        let last = prompt.pop().ok_or(RecordError::NoResponse)?;
        if prompt.is_empty() || last.role != Author::Assistant || last.content.trim().is_empty() {
            return Err(RecordError::NoResponse);
        }
        Ok(Self { prompt, response: last.content })
    }

    fn from_alpaca(record: &Value, instruction: &str) -> Result<Self, RecordError> {
        let output = text(record, "output").ok_or(RecordError::NoOutput)?;
        let mut example = match text(record, "input") {
            Some(input) => Self::of(format!("{instruction}\n{input}"), output),
            None => Self::of(instruction, output),
        };
        if let Some(system) = text(record, "system") {
            example.prompt.insert(0, Message::new(Author::System, system));
        }
        Ok(example)
    }

    fn from_item(record: &Value, prompt: &str) -> Result<Self, RecordError> {
        let problem = Problem::from_line(record).map_err(|error| RecordError::InvalidItem(error.into()))?;
        let trace = problem.solve().map_err(|error| RecordError::InvalidItem(error.into()))?;
        Ok(Self::of(prompt, problem.worked_answer(&trace)))
    }

    /// The prompt, then the response.
    fn messages(&self) -> Vec<Message> {
        let mut messages = self.prompt.clone();
        messages.push(Message::new(Author::Assistant, &self.response));
        messages
    }

    fn as_sharegpt(&self) -> Value {
        let turn = |message: Message| {
            let from = match message.role {
                Author::System => "system",
                Author::User => "human",
                Author::Assistant => "gpt",
            };
            json!({"from": from, "value": message.content})
        };
        let turns: Vec<Value> = self.messages().into_iter().map(turn).collect();
        json!({"conversations": turns})
    }
}

/// The name and text of each file of a corpus.
pub fn corpus_files(examples: &[Example]) -> [(&'static str, String); 3] {
    let openai = examples.iter().map(|example| format!("{}\n", json!({"messages": example.messages()}))).collect();
    let llama_factory = Value::from_iter(examples.iter().map(Example::as_sharegpt));
    let info = json!({"graphmoot": {
        "file_name": LLAMA_FACTORY_FILE,
        "formatting": "sharegpt",
        "columns": {"messages": "conversations"},
    }});
    [
        (Example::FILE, openai),
        (LLAMA_FACTORY_FILE, format!("{llama_factory:#}\n")),
        ("dataset_info.json", format!("{info:#}\n")),
    ]
}
