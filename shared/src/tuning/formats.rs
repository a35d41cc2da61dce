//! Examples as OpenAI's fine-tuning and LLaMA-Factory hold them, and as GraphModQA's items imply them.

use serde_json::{Value, json};

use super::Example;
use crate::chat::{Author, Message};
use crate::modqa::Problem;

impl Example {
    pub const FILE: &str = "openai.jsonl";

    /// From `messages`, from Alpaca's `instruction`, `input` and `output`, or from a GraphModQA item.
    pub fn from_record(record: &Value) -> Result<Self, String> {
        let text = |key: &str| record[key].as_str().filter(|text| !text.trim().is_empty());
        if !record["messages"].is_null() {
            let mut prompt: Vec<Message> =
                serde_path_to_error::deserialize(&record["messages"]).map_err(|error| format!("messages{error}"))?;
            match prompt.pop().filter(|last| last.role == Author::Assistant && !last.content.trim().is_empty()) {
                Some(last) if !prompt.is_empty() => Ok(Self { prompt, response: last.content }),
                _ => Err("the messages must end with the assistant's response to a prompt".to_owned()),
            }
        } else if let Some(instruction) = text("instruction") {
            let asked = [instruction].into_iter().chain(text("input")).collect::<Vec<_>>().join("\n");
            let mut example = Self::of(asked, text("output").ok_or("it has an instruction, and no output")?);
            example.prompt.splice(..0, text("system").map(|system| Message::new(Author::System, system)));
            Ok(example)
        } else if let Some(prompt) = text("prompt").filter(|_| !record["graph"].is_null()) {
            let problem = Problem::from_line(record).map_err(|error| error.to_string())?;
            Ok(Self::of(prompt, problem.worked_answer(&problem.solve().map_err(|error| error.to_string())?)))
        } else {
            Err("expected `messages`, an `instruction` with its `output`, or a GraphModQA item with its `prompt`"
                .to_owned())
        }
    }
}

/// Each file's name and text.
pub fn corpus_files(examples: &[Example]) -> [(&'static str, String); 3] {
    const FOR_LLAMA_FACTORY: &str = "llama_factory.json";
    let turns =
        |example: &Example| [&example.prompt[..], &[Message::new(Author::Assistant, &example.response)]].concat();
    let lines = examples.iter().map(|example| format!("{}\n", json!({"messages": turns(example)})));
    let as_sharegpt = |example: &Example| {
        let turn = |message: Message| {
            let from = match message.role {
                Author::System => "system",
                Author::User => "human",
                Author::Assistant => "gpt",
            };
            json!({"from": from, "value": message.content})
        };
        json!({"conversations": turns(example).into_iter().map(turn).collect::<Vec<_>>()})
    };
    let info = json!({"graphmoot": {"file_name": FOR_LLAMA_FACTORY, "formatting": "sharegpt", "columns": {"messages": "conversations"}}});
    [
        (Example::FILE, lines.collect()),
        (FOR_LLAMA_FACTORY, format!("{:#}\n", Value::from_iter(examples.iter().map(as_sharegpt)))),
        ("dataset_info.json", format!("{info:#}\n")),
    ]
}
