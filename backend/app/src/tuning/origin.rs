//! The data that a corpus was made from, and the guard that keeps its adapter from being scored on that data.

use std::path::Path;

use anyhow::bail;
use graphmoot_core::dataset::{CaseId, Dataset, Question, Split, Supervision, Task};
use graphmoot_core::gmagent::Settings;
use graphmoot_core::tuning::{Recipe, TrainingCase};
use graphmoot_core::wording::counted;
use serde::{Deserialize, Serialize};

use super::records::{TUNING_RECORD, read_record};
use super::seen::SeenAnswers;
use crate::ids::fingerprint;
use crate::models::LocalSpec;
use crate::refusal::Refusal;

const REMEDY: &str = "Run `graphmoot corpus` on this data, with this run's --task and --seed, and tune again";

/// The graph and the split that a corpus was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    data: String,
    task: Task,
    seed: u64,
    /// Hashes: of the nodes' ids and texts, and of the cases with their splits.
    nodes: String,
    split: String,
    /// `None` in a corpus of release 0.1.0, and in its adapters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seen: Option<SeenAnswers>,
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

fn hash_of_nodes(dataset: &Dataset) -> anyhow::Result<String> {
    fingerprint(&dataset.nodes.iter().map(|node| (&node.id, &node.text)).collect::<Vec<_>>())
}

fn hash_of_split(question: &Question) -> anyhow::Result<String> {
    fingerprint(&(&question.splits, &question.pairs))
}

/// The test cases, and those that decide how far the panel is trusted.
fn scored_cases(question: &Question) -> Vec<CaseId> {
    let is_scored = |case: &CaseId| question.splits[case.index()] == Split::Test || question.is_for_validation(*case);
    question.cases().filter(is_scored).collect()
}

impl Origin {
    pub fn of(
        dataset: &Dataset,
        supervision: &Supervision,
        settings: &Settings,
        cases: &[TrainingCase],
    ) -> anyhow::Result<Self> {
        Ok(Self {
            data: dataset.name.clone(),
            task: settings.task,
            seed: settings.seed,
            nodes: hash_of_nodes(dataset)?,
            split: hash_of_split(&supervision.question)?,
            seen: Some(SeenAnswers::in_corpus(dataset, supervision, cases)),
        })
    }

    pub(super) fn in_record(path: &Path) -> anyhow::Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Record {
            origin: Option<Origin>,
        }
        Ok(read_record(path)?.and_then(|Record { origin }| origin))
    }

    /// The folder and the origin of each adapter among `models` that was tuned on a graph.
    fn of_adapters<'a>(models: impl Iterator<Item = &'a str>) -> anyhow::Result<Vec<(&'a str, Self)>> {
        let mut adapters = Vec::new();
        for LocalSpec { name: folder, .. } in models.filter_map(LocalSpec::of) {
            let origin = Self::in_record(&Path::new(folder).join(TUNING_RECORD))?;
            adapters.extend(origin.map(|origin| (folder, origin)));
        }
        Ok(adapters)
    }

    /// Whether an adapter among `models` was tuned on this graph, or has seen any of its labels.
    pub fn any_is_tuned_on<'a>(models: impl Iterator<Item = &'a str>, dataset: &Dataset) -> anyhow::Result<bool> {
        for (_, origin) in Self::of_adapters(models)? {
            let has_seen_a_label = origin.seen.is_some_and(|seen| seen.has_a_label_of(dataset));
            if has_seen_a_label || origin.nodes == hash_of_nodes(dataset)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Refuses an adapter that has seen, or may have seen, the answer to a case that this run scores.
    pub fn check_models<'a>(
        models: impl Iterator<Item = &'a str>,
        dataset: &Dataset,
        question: &Question,
    ) -> anyhow::Result<()> {
        for (folder, origin) in Self::of_adapters(models)? {
            if let Some(fault) = origin.fault_for(dataset, question)? {
                bail!(Refusal::Invalid(format!("{folder} {fault}. {REMEDY}")));
            }
        }
        Ok(())
    }

    /// Why its adapter must not be scored on the question, if it must not.
    fn fault_for(&self, dataset: &Dataset, question: &Question) -> anyhow::Result<Option<String>> {
        let is_own_split = self.nodes == hash_of_nodes(dataset)? && self.split == hash_of_split(question)?;
        if is_own_split && !question.is_cross_validated {
            return Ok(None);
        }
        let Self { data, task, seed, .. } = self;
        let tuned_on = format!("was tuned on another split ({data} --task {task} --seed {seed})");
        let Some(seen) = &self.seen else {
            return Ok(Some(format!(
                "{tuned_on}, and may have seen answers that this run scores: its corpus is too old to say which it saw"
            )));
        };
        let scored = scored_cases(question);
        let leaked = seen.among(&scored, dataset, question);
        Ok(leaked.first().map(|&first| {
            format!(
                "{tuned_on}, and has seen the answers to {} of the {} that this run scores, such as {:?}",
                leaked.len(),
                counted(scored.len(), "case"),
                question.title(dataset, first)
            )
        }))
    }
}
