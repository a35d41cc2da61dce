//! Makes a run of responses from elsewhere: OpenAI Batch results, or anyone's JSON Lines.

use std::collections::HashSet;

use anyhow::Context;
use graphmoot_core::api::{Progress, RunSpec};
use graphmoot_core::modqa::generate::{Item, Modification};
use graphmoot_core::modqa::run::Answered;
use graphmoot_core::modqa::{Problem, Prompting, Response, parse_line};
use graphmoot_core::names::Named;
use graphmoot_llm::batch;
use jiff::Timestamp;
use serde_json::Value;

use crate::context::App;
use crate::ids::{fingerprint, short_id};
use crate::lifecycle::{Ending, Holder, HolderKind};
use crate::store::Grade;

const ANSWERS_A_TRANSACTION: usize = 500;

/// An answer, and what its line says of where it came from.
pub struct ImportedLine {
    pub answered: Answered,
    pub model: Option<String>,
    pub date: Option<Timestamp>,
}

/// A line holds its whole problem, or else the id of an item that `item_with_id` finds.
pub fn read_line(
    text: &str,
    fallback_id: &str,
    item_with_id: impl FnOnce(&str) -> anyhow::Result<Item>,
) -> anyhow::Result<ImportedLine> {
    let line = parse_line(text)?;
    let date = line["date"].as_str().and_then(|date| format!("{date}T00:00:00Z").parse().ok());
    let cached = line["cached"] == true;
    let settings = line["settings"].clone();
    if let Some(result) = batch::read_result(&line) {
        let item = item_with_id(&result.id)?;
        let answered =
            Answered { item, response: result.response, usage: result.usage, cached, settings, restated: None };
        return Ok(ImportedLine { answered, model: result.model, date });
    }
    let id = text_of(&line["id"]).or_else(|| text_of(&line["custom_id"]));
    let item = match id {
        Some(id) if line.get("graph").is_none() => item_with_id(&id)?,
        id => described_item(&line, id.unwrap_or_else(|| fallback_id.to_owned()))?,
    };
    let usage = serde_json::from_value(line["usage"].clone()).ok();
    let restated =
        serde_json::from_value(line["restated"].clone()).context("`restated` needs a `model` and a `text`")?;
    let answered = Answered { item, response: Response::from_line(&line)?, usage, cached, settings, restated };
    Ok(ImportedLine { answered, model: text_of(&line["model"]), date })
}

fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn described_item(line: &Value, id: String) -> anyhow::Result<Item> {
    let problem = Problem::from_line(line)?;
    let answer = problem.solve()?.answer;
    let graph_id = match text_of(&line["graph_id"]) {
        Some(graph_id) => graph_id,
        None => fingerprint(&problem.graph)?[..12].to_owned(),
    };
    let named_modification = line["modification"].as_str().and_then(|name| Modification::from_name(name).ok());
    let modification = named_modification.or(Modification::of(&problem.operations));
    let prompting = match line["prompting"].as_str() {
        Some(name) => Prompting::from_name(name).context("prompting")?,
        None => Prompting::ZeroShot,
    };
    // What the model was asked is not guessed at.
    let prompt = text_of(&line["prompt"]).unwrap_or_default();
    Ok(Item { id, graph_id, modification, prompting, prompt, problem, answer })
}

/// A run that is being filled with imported answers.
pub struct Importer<'a> {
    app: &'a App,
    pub run: String,
    pending: Vec<(Answered, Grade)>,
    answered_ids: HashSet<String>,
    all_ids: HashSet<String>,
}

impl<'a> Importer<'a> {
    pub async fn start(app: &'a App, id: Option<&str>, spec: RunSpec, date: Option<Timestamp>) -> anyhow::Result<Self> {
        let run = id.map_or_else(|| short_id('i'), str::to_owned);
        app.store.add_run(&run, &spec, date.unwrap_or_else(Timestamp::now)).await?;
        Ok(Self { app, run, pending: Vec::new(), answered_ids: HashSet::new(), all_ids: HashSet::new() })
    }

    /// Returns false for a second answer to an item, unless the first was a service error.
    pub async fn add(&mut self, answered: Answered) -> anyhow::Result<bool> {
        let id = &answered.item.id;
        if self.answered_ids.contains(id) {
            return Ok(false);
        }
        self.all_ids.insert(id.clone());
        if answered.response.error.is_none() {
            self.answered_ids.insert(id.clone());
        }
        let grade = Grade::of(&answered)?;
        self.pending.push((answered, grade));
        if self.pending.len() >= ANSWERS_A_TRANSACTION {
            self.app.store.add_answers(&self.run, std::mem::take(&mut self.pending), None).await?;
        }
        Ok(true)
    }

    /// Returns the number of items. Until this, the run shows as stopped.
    pub async fn finish(self) -> anyhow::Result<usize> {
        let store = &self.app.store;
        let count = self.all_ids.len();
        store.add_answers(&self.run, self.pending, None).await?;
        let holder = Holder::new(HolderKind::Command);
        // Two servers that start together both install the recordings, and one of them finishes each.
        if store.claim_run(&self.run, &holder, None).await?.is_some() {
            let progress = Progress::of("Imported", count as u64, count as u64);
            store.save_ending(&self.run, &holder, Ending::Finished, &progress).await?;
        }
        Ok(count)
    }
}
