//! Reads a corpus, and keeps track of whose labels a corpus and an adapter have seen.

use std::path::Path;

use anyhow::{Context, anyhow, bail};
use graphmoot_core::dataset::{Dataset, Question, Task};
use graphmoot_core::gmagent::Settings;
use graphmoot_core::tuning::{Example, Recipe};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::files::read_file;
use crate::ids::fingerprint;
use crate::json_lines::{self, Line, NotUtf8};
use crate::models::LocalSpec;
use crate::refusal::Refusal;

pub const FORMAT: u32 = 1;
pub const CORPUS_RECORD: &str = "corpus.json";
pub const TUNING_RECORD: &str = "tuning.json";

/// The graph and the split that a corpus was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    data: String,
    task: Task,
    seed: u64,
    /// Hashes: of the nodes' ids and texts, and of the cases with their splits.
    nodes: String,
    split: String,
}

/// What a checkpoint is of.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct TuningRecord {
    pub format: u32,
    pub base: String,
    pub recipe: Recipe,
    /// A hash of the examples.
    pub corpus: String,
    pub origin: Option<Origin>,
}

/// `None` where there is no such file.
pub fn read_record<T: DeserializeOwned>(path: &Path) -> anyhow::Result<Option<T>> {
    if !path.is_file() {
        return Ok(None);
    }
    let named = || path.display().to_string();
    let record: Value = serde_json::from_slice(&read_file(path)?).with_context(named)?;
    if record["format"] != FORMAT {
        bail!("{} has format {}, and this Graphmoot reads {FORMAT}", named(), record["format"]);
    }
    serde_json::from_value(record).with_context(named)
}

fn hash_of_nodes(dataset: &Dataset) -> anyhow::Result<String> {
    fingerprint(&dataset.nodes.iter().map(|node| (&node.id, &node.text)).collect::<Vec<_>>())
}

fn hash_of_split(question: &Question) -> anyhow::Result<String> {
    fingerprint(&(&question.splits, &question.pairs))
}

impl Origin {
    pub fn of(dataset: &Dataset, question: &Question, settings: &Settings) -> anyhow::Result<Self> {
        let nodes = hash_of_nodes(dataset)?;
        let split = hash_of_split(question)?;
        Ok(Self { data: dataset.name.clone(), task: settings.task, seed: settings.seed, nodes, split })
    }

    fn in_record(path: &Path) -> anyhow::Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Record {
            origin: Option<Origin>,
        }
        Ok(read_record(path)?.and_then(|Record { origin }| origin))
    }

    /// The folder and the origin of each adapter among `models` that was tuned on this graph.
    fn of_adapters<'a>(
        models: impl Iterator<Item = &'a str>,
        dataset: &Dataset,
    ) -> anyhow::Result<Vec<(&'a str, Self)>> {
        let mut adapters = Vec::new();
        for LocalSpec { name: folder, .. } in models.filter_map(LocalSpec::of) {
            let Some(origin) = Self::in_record(&Path::new(folder).join(TUNING_RECORD))? else { continue };
            if origin.nodes == hash_of_nodes(dataset)? {
                adapters.push((folder, origin));
            }
        }
        Ok(adapters)
    }

    pub fn any_is_tuned_on<'a>(models: impl Iterator<Item = &'a str>, dataset: &Dataset) -> anyhow::Result<bool> {
        Ok(!Self::of_adapters(models, dataset)?.is_empty())
    }

    /// Refuses an adapter that was tuned on another split of this graph, and so on cases that this run holds out.
    pub fn check_models<'a>(
        models: impl Iterator<Item = &'a str>,
        dataset: &Dataset,
        question: &Question,
    ) -> anyhow::Result<()> {
        for (folder, Self { task, seed, split, .. }) in Self::of_adapters(models, dataset)? {
            if split != hash_of_split(question)? || question.is_cross_validated {
                bail!(Refusal::Invalid(format!(
                    "{folder} was tuned on another split of this graph (--task {task} --seed {seed}), and has seen answers \
                     that this run holds out"
                )));
            }
        }
        Ok(())
    }
}

/// `path` is a corpus's folder, or a file of JSON Lines.
pub fn read_corpus(path: &Path) -> anyhow::Result<(Vec<Example>, Option<Origin>)> {
    let file = if path.is_dir() { path.join(Example::FILE) } else { path.to_owned() };
    let mut examples = Vec::new();
    for line in json_lines::read(&file)? {
        let Line { number, text } = line?;
        examples.push(read_example(text).with_context(|| format!("{}, line {number}", file.display()))?);
    }
    if examples.is_empty() {
        bail!("{} has no examples", file.display());
    }
    let origin =
        if file.ends_with(Example::FILE) { Origin::in_record(&file.with_file_name(CORPUS_RECORD))? } else { None };
    Ok((examples, origin))
}

fn read_example(text: Result<String, NotUtf8>) -> anyhow::Result<Example> {
    let record = serde_json::from_str(&text?).map_err(|_| anyhow!("expected one JSON object on each line"))?;
    Ok(Example::from_record(&record)?)
}
