//! Makes a run of responses from elsewhere: OpenAI Batch results, or anyone's JSON Lines.

use std::collections::HashSet;

use graphmoot_core::api::{Progress, RunSpec, RunStatus};
use graphmoot_core::modqa::generate::{Item, Modification};
use graphmoot_core::modqa::run::Answered;
use graphmoot_core::modqa::{GraphSpec, Problem, Prompting, Response, parse_line};
use graphmoot_core::names::Named;
use graphmoot_llm::batch;
use jiff::Timestamp;
use serde_json::Value;

use crate::app::{App, fingerprint};
use crate::store::Grade;

const ANSWERS_A_TRANSACTION: usize = 500;

/// An answer, and what its line says of where it came from.
pub struct Imported {
    pub answered: Answered,
    pub model: Option<String>,
    pub date: Option<Timestamp>,
}

/// A line holds its whole problem, or else the id of an item that can be made again.
pub fn read_line(text: &str, fallback_id: &str, own_graph: Option<&GraphSpec>) -> Result<Imported, String> {
    let line = parse_line(text)?;
    let generated = |id: &str| {
        let hint = if id.starts_with("own-") { ": give its graph with --graph" } else { "" };
        Item::with_id(id, own_graph)
            .ok_or_else(|| format!("the line has no `graph`, and {id:?} is not the id of a generated item{hint}"))
    };
    let (item, response, usage, model) = match batch::read_result(&line) {
        Some(result) => (generated(&result.id)?, result.response, result.usage, result.model),
        None => {
            let id = text_of(&line["id"]).or_else(|| text_of(&line["custom_id"]));
            let item = match (line.get("graph"), id) {
                (None, Some(id)) => generated(&id)?,
                (_, id) => described_item(&line, id.unwrap_or_else(|| fallback_id.to_owned()))?,
            };
            (
                item,
                Response::from_line(&line)?,
                serde_json::from_value(line["usage"].clone()).ok(),
                text_of(&line["model"]),
            )
        }
    };
    let date = line["date"].as_str().and_then(|date| format!("{date}T00:00:00Z").parse().ok());
    let answered =
        Answered { item, response, usage, cached: line["cached"] == true, settings: line["settings"].clone() };
    Ok(Imported { answered, model, date })
}

fn text_of(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| value.is_number().then(|| value.to_string()))
}

fn described_item(line: &Value, id: String) -> Result<Item, String> {
    let problem = Problem::from_line(line)?;
    let answer = problem.solve().map_err(|error| error.to_string())?.answer;
    let graph_id =
        text_of(&line["graph_id"]).map_or_else(|| fingerprint(&problem.graph).map(|hash| hash[..12].to_owned()), Ok);
    Ok(Item {
        id,
        graph_id: graph_id.map_err(|error| error.to_string())?,
        modification: line["modification"]
            .as_str()
            .and_then(|name| Modification::from_name(name).ok())
            .or(Modification::of(&problem.operations)),
        prompting: line["prompting"]
            .as_str()
            .map_or(Ok(Prompting::ZeroShot), Prompting::from_name)
            .map_err(|cause| format!("prompting: {cause}"))?,
        // What the model was asked is not guessed at.
        prompt: text_of(&line["prompt"]).unwrap_or_default(),
        problem,
        answer,
    })
}

/// A run that is being filled with imported answers.
pub struct Importer<'a> {
    app: &'a App,
    pub run: String,
    spec: RunSpec,
    pending: Vec<(Answered, Grade)>,
    answered_ids: HashSet<String>,
    all_ids: HashSet<String>,
}

impl<'a> Importer<'a> {
    pub async fn start(app: &'a App, id: Option<&str>, spec: RunSpec, date: Option<Timestamp>) -> anyhow::Result<Self> {
        let run = id.map_or_else(|| super::new_id('i'), str::to_owned);
        app.store.add_run(&run, &spec, date.unwrap_or_else(Timestamp::now)).await?;
        Ok(Self { app, run, spec, pending: Vec::new(), answered_ids: HashSet::new(), all_ids: HashSet::new() })
    }

    /// Whether it was taken. A second answer to an item is not, unless the first was a service error.
    pub async fn add(&mut self, answered: Answered) -> anyhow::Result<bool> {
        if self.answered_ids.contains(&answered.item.id) {
            return Ok(false);
        }
        self.all_ids.insert(answered.item.id.clone());
        self.answered_ids.extend(answered.response.error.is_none().then(|| answered.item.id.clone()));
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
        store.claim_run(&self.run, "importer", &self.spec).await?;
        store
            .write_ending(
                &self.run,
                "importer",
                RunStatus::Finished,
                None,
                &Progress::of("Imported", count as u64, count as u64),
            )
            .await?;
        Ok(count)
    }
}
