//! How an analysis is run: what a user may choose, and the settings that those choices add up to.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Agent, Expert, FeatureSource, GnnKind, VoteRule};
use crate::dataset::{Dataset, Task};
use crate::wording::named_enum;

const MAX_EPOCHS: usize = 10_000;
const MAX_REVGNN_LAYERS: usize = 1001;
const MAX_EXPERTS: usize = 16;

named_enum! {
    Preset {
        /// The paper's recipe, which also stops a debate once nothing changes or the experts agree.
        Default = "default",
        Paper = "paper",
    }
}

named_enum! {
    /// A part of the previous round that a reflection is shown.
    Recollection {
        /// The summary agent's, with its confidences.
        Report = "report",
        /// The other experts' analyses and the GNNs' opinions.
        Others = "others",
        Own = "own",
    }
}

/// Whatever is left out is as the preset has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub preset: Option<Preset>,
    pub seed: u64,
    pub task: Option<Task>,
    pub agents: Vec<Agent>,
    pub features: Option<FeatureSource>,
    pub epochs: Option<usize>,
    pub revgnn_layers: Option<usize>,
    /// How many of the built-in roles.
    pub experts: Option<usize>,
    /// In place of the built-in roles.
    pub roles: Vec<Expert>,
    pub reflect_without: Vec<Recollection>,
    pub vote_rule: Option<VoteRule>,
    pub single_llm: bool,
    pub max_conflicts: Option<usize>,
    /// Takes `max_conflicts` at random, and not the closest votes.
    pub at_random: bool,
    pub max_tokens: Option<u32>,
}

/// A run stores these in full, so that it keeps its meaning if a preset changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Settings {
    pub preset: Preset,
    pub seed: u64,
    pub task: Task,
    pub agents: Vec<Agent>,
    /// For the agents that name none of their own.
    pub features: FeatureSource,
    pub max_epochs: usize,
    pub revgnn_layers: usize,
    pub experts: Vec<Expert>,
    pub max_reflections: usize,
    pub reflect_without: Vec<Recollection>,
    pub stops_when_settled: bool,
    pub vote_rule: VoteRule,
    /// One expert answers test cases alone, whether the GNNs conflict or not.
    pub single_llm: bool,
    pub description_tokens: usize,
    /// The most that a reply may hold, reasoning included.
    pub max_tokens: u32,
    pub max_conflicts: Option<usize>,
    pub at_random: bool,
}

impl Options {
    pub fn settings(&self, dataset: &Dataset) -> Result<Settings, String> {
        let (preset, task) = (self.preset.unwrap_or(Preset::Default), self.task.unwrap_or(dataset.usual_task()));
        let within = |value: Option<usize>, usual, most, what: &str| match value.unwrap_or(usual) {
            value if (1..=most).contains(&value) => Ok(value),
            _ => Err(format!("{what} must be from 1 to {most}")),
        };
        let expert_count = within(self.experts, 4, Expert::MAX_BUILT_IN, "the number of experts")?;
        let usual_features = if dataset.features.is_some() { FeatureSource::Data } else { FeatureSource::TfIdf };
        let usual_agents = || [GnnKind::Gcn, GnnKind::Gat].map(Agent::plain).to_vec();
        let settings = Settings {
            preset,
            seed: self.seed,
            task,
            agents: if self.agents.is_empty() { usual_agents() } else { self.agents.clone() },
            features: self.features.unwrap_or(usual_features),
            max_epochs: within(self.epochs, 200, MAX_EPOCHS, "the epochs")?,
            revgnn_layers: within(self.revgnn_layers, 3, MAX_REVGNN_LAYERS, "RevGNN's layers")?,
            experts: match self.roles.is_empty() {
                _ if self.single_llm => vec![Expert::generalist()],
                true => Expert::built_in(task, expert_count),
                false => self.roles.clone(),
            },
            max_reflections: if self.single_llm { 0 } else { 3 },
            reflect_without: Vec::from_iter(BTreeSet::from_iter(self.reflect_without.iter().copied())),
            stops_when_settled: preset != Preset::Paper,
            vote_rule: self.vote_rule.unwrap_or(VoteRule::FrequencyTimesConfidence),
            single_llm: self.single_llm,
            description_tokens: 600,
            max_tokens: self.max_tokens.unwrap_or(1024),
            max_conflicts: self.max_conflicts,
            at_random: self.at_random || self.single_llm,
        };
        settings.check(dataset).map(|()| settings)
    }
}

impl Settings {
    /// TAPE's paper encodes a node's own text with the language model that encodes the explanations.
    pub fn features_of(&self, agent: Agent) -> FeatureSource {
        agent.features.unwrap_or(if agent.kind == GnnKind::Tape { FeatureSource::MiniLm } else { self.features })
    }

    pub fn has_tape(&self) -> bool {
        self.agents.iter().any(|agent| agent.kind == GnnKind::Tape)
    }

    pub fn recalls(&self, part: Recollection) -> bool {
        !self.reflect_without.contains(&part)
    }

    fn check(&self, dataset: &Dataset) -> Result<(), String> {
        let mut seen = BTreeSet::new();
        let repeated = self.agents.iter().find(|&&agent| !seen.insert((agent.kind, self.features_of(agent))));
        let names: BTreeSet<String> = self.experts.iter().map(|expert| super::reading::words(&expert.name)).collect();
        if let Some(agent) = repeated {
            Err(format!("{} is among the agents twice", agent.title()))
        } else if dataset.features.is_none() && seen.iter().any(|(_, features)| *features == FeatureSource::Data) {
            Err("the data has no features of its own: use tfidf or minilm".to_owned())
        } else if self.experts.len() > MAX_EXPERTS {
            Err(format!("a panel may have at most {MAX_EXPERTS} experts"))
        } else if names.len() < self.experts.len() || names.contains("") {
            Err("each expert needs a name of its own".to_owned())
        } else if self.max_tokens == 0 {
            Err("a reply needs at least one token".to_owned())
        } else {
            Ok(())
        }
    }
}
