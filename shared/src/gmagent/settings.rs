//! How an analysis is run: what a user may choose, and the settings that those choices add up to.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Agent, Expert, FeatureSource, GnnKind, VoteRule};
use crate::dataset::{Dataset, LabelUse, Supervision, Task};

const MAX_EPOCHS: usize = 10_000;
const MAX_REVGNN_LAYERS: usize = 1001;
pub(super) const MAX_EXPERTS: usize = 16;
const USUAL_TRIAL_CASES: usize = 40;
const DESCRIPTION_TOKENS: RangeInclusive<usize> = 200..=20_000;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Preset {
    /// Agents that fail differently, the riskiest cases first, shorter debates, and a vote that is checked.
    Default,
    Paper,
}

/// A part of the previous round that a reflection is shown.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Recollection {
    /// The summary agent's, with its confidences.
    Report,
    /// The other experts' analyses, and in the paper's recipe the GNNs' opinions.
    Others,
    Own,
}

/// Whatever is left out is as the preset has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub preset: Option<Preset>,
    pub seed: u64,
    pub task: Option<Task>,
    /// The run sees this many labels of each class, and is tested on all other labelled nodes.
    pub labels_per_class: Option<usize>,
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
    /// Takes `max_conflicts` at random among the cases in doubt, and not the first.
    pub at_random: bool,
    /// No debate starts once the debates have taken this long.
    pub max_minutes: Option<f64>,
    /// How many validation cases the panel is tried on; with 0 the paper's vote decides, unchecked.
    pub trial: Option<usize>,
    pub description_tokens: Option<usize>,
    pub max_tokens: Option<u32>,
}

/// A run stores these in full, so that it keeps its meaning if a preset changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Settings {
    pub preset: Preset,
    pub seed: u64,
    pub task: Task,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub labels_per_class: Option<usize>,
    /// Whether every label that the run sees is trained on, with cross-validation in place of validation nodes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cross_validates: bool,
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
    #[serde(default)]
    pub max_minutes: Option<f64>,
    /// Whether the confidence is calibrated and the riskiest cases are debated, in place of the conflicts.
    #[serde(default)]
    pub routes_by_risk: bool,
    /// 0 where the vote is not checked.
    #[serde(default)]
    pub trial_cases: usize,
    /// In a search for suspect labels, which fold is tested, and of how many.
    #[serde(default)]
    pub fold: Option<[usize; 2]>,
}

impl Options {
    pub fn settings(&self, dataset: &Dataset) -> Result<Settings, String> {
        let preset = self.preset.unwrap_or(Preset::Default);
        let task = self.task.unwrap_or(dataset.usual_task());
        let within = |value: Option<usize>, usual, most, what: &str| match value.unwrap_or(usual) {
            value if (1..=most).contains(&value) => Ok(value),
            _ => Err(format!("{what} must be from 1 to {most}")),
        };
        let expert_count = within(self.experts, 4, Expert::MAX_BUILT_IN, "the number of experts")?;
        let features = self.features.unwrap_or(if dataset.features.is_some() {
            FeatureSource::Data
        } else {
            FeatureSource::TfIdf
        });
        let routes_by_risk = preset != Preset::Paper && !self.single_llm;
        let usual_trial = match self.max_conflicts {
            // A rule of the paper's is asked for in order to decide.
            _ if !routes_by_risk || self.vote_rule.is_some() => 0,
            Some(budget @ 1..) => budget.min(USUAL_TRIAL_CASES),
            _ => USUAL_TRIAL_CASES,
        };
        let has_few_labels = task == Task::Node && preset != Preset::Paper && dataset.has_few_labels();
        let cross_validates = has_few_labels || self.labels_per_class.is_some();
        let agents = match self.agents.is_empty() {
            true if cross_validates && preset != Preset::Paper => {
                Agent::for_few_labels(dataset.has_text() && self.features.is_none())
            }
            true => Agent::usual(preset, dataset.has_text(), features),
            false => self.agents.clone(),
        };
        let settings = Settings {
            preset,
            seed: self.seed,
            task,
            labels_per_class: self.labels_per_class,
            cross_validates,
            agents,
            features,
            max_epochs: within(self.epochs, 200, MAX_EPOCHS, "the epochs")?,
            revgnn_layers: within(self.revgnn_layers, 3, MAX_REVGNN_LAYERS, "RevGNN's layers")?,
            experts: match self.roles.is_empty() {
                _ if self.single_llm => vec![Expert::generalist()],
                true => Expert::built_in(preset, task, expert_count),
                false => self.roles.clone(),
            },
            max_reflections: match preset {
                _ if self.single_llm => 0,
                Preset::Default => 1,
                Preset::Paper => 3,
            },
            reflect_without: Vec::from_iter(BTreeSet::from_iter(self.reflect_without.iter().copied())),
            stops_when_settled: preset != Preset::Paper,
            vote_rule: self.vote_rule.unwrap_or(VoteRule::FrequencyTimesConfidence),
            single_llm: self.single_llm,
            description_tokens: self.description_tokens.unwrap_or(600),
            max_tokens: self.max_tokens.unwrap_or(1024),
            max_conflicts: self.max_conflicts,
            at_random: self.at_random || self.single_llm,
            max_minutes: self.max_minutes,
            routes_by_risk,
            trial_cases: self.trial.unwrap_or(usual_trial),
            fold: None,
        };
        settings.check(dataset).map(|()| settings)
    }
}

impl Settings {
    /// What the agents of a run with these settings may know of the data.
    pub fn supervision(&self, dataset: &Dataset) -> Result<Supervision, String> {
        match self.labels_per_class {
            Some(count) => Supervision::of_nodes(dataset, LabelUse::PerClass(count), self.seed),
            None if self.cross_validates => Supervision::of_nodes(dataset, LabelUse::All, self.seed),
            None => Supervision::of(dataset, self.task, self.seed),
        }
    }

    /// Whether the agents also learn from the classes' names and from their own confident predictions.
    pub fn adds_training_examples(&self) -> bool {
        self.cross_validates && self.preset != Preset::Paper
    }

    /// TAPE's paper encodes a node's own text with the language model that encodes the explanations.
    pub fn features_of(&self, agent: Agent) -> FeatureSource {
        agent.features.unwrap_or(if agent.kind == GnnKind::Tape { FeatureSource::MiniLm } else { self.features })
    }

    pub fn has_tape(&self) -> bool {
        self.agents.iter().any(|agent| agent.kind == GnnKind::Tape)
    }

    pub fn asks_a_model(&self) -> bool {
        self.has_tape() || self.max_conflicts != Some(0)
    }

    pub fn recalls(&self, part: Recollection) -> bool {
        !self.reflect_without.contains(&part)
    }

    fn check(&self, dataset: &Dataset) -> Result<(), String> {
        let mut seen = BTreeSet::new();
        let repeated = self.agents.iter().find(|&&agent| !seen.insert((agent.kind, self.features_of(agent))));
        let names: BTreeSet<String> = self.experts.iter().map(|expert| super::reading::words(&expert.name)).collect();
        let largest_class = dataset.label_counts().into_values().max().unwrap_or(0);
        if let Some(agent) = repeated {
            Err(format!("{} is among the agents twice", agent.title()))
        } else if dataset.features.is_none() && seen.iter().any(|(_, features)| *features == FeatureSource::Data) {
            Err("the data has no features of its own: use tfidf or minilm".to_owned())
        } else if self.labels_per_class == Some(0) {
            Err("a run needs at least 1 label per class".to_owned())
        } else if self.labels_per_class.is_some() && self.task == Task::Link {
            Err("labels per class apply only where nodes are classified, and this run predicts links".to_owned())
        } else if let Some(count) = self.labels_per_class.filter(|&count| count > largest_class) {
            Err(format!("the run cannot see {count} labels per class, because no class has more than {largest_class}"))
        } else if self.experts.len() > MAX_EXPERTS {
            Err(format!("a panel may have at most {MAX_EXPERTS} experts"))
        } else if names.len() < self.experts.len() || names.contains("") {
            Err("each expert needs a name of its own".to_owned())
        } else if self.trial_cases > 0 && !self.routes_by_risk {
            Err("neither the paper's preset nor the single LLM has a trial".to_owned())
        } else {
            self.check_amounts()
        }
    }

    pub fn check_amounts(&self) -> Result<(), String> {
        if !DESCRIPTION_TOKENS.contains(&self.description_tokens) {
            Err(format!(
                "a description must have from {} to {} tokens",
                DESCRIPTION_TOKENS.start(),
                DESCRIPTION_TOKENS.end()
            ))
        } else if self.max_minutes.is_some_and(|minutes| !(minutes.is_finite() && minutes >= 0.0)) {
            Err("the minutes must be a number of 0 or more".to_owned())
        } else if self.max_tokens == 0 {
            Err("a reply needs at least one token".to_owned())
        } else {
            Ok(())
        }
    }
}
