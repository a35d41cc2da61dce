//! An analysis's complete settings, and the checks that they must pass.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::agents::{Agent, FeatureSource, GnnKind};
use super::error::{GraphGptUnusable, SettingsError};
use super::experts::Expert;
use super::outside::{AnyAgent, OutsideAgent};
use super::preset::Preset;
use super::vote_rule::VoteRule;
use crate::chat::SamplingParams;
use crate::dataset::{Corrections, Dataset, LabelUse, Negatives, Supervision, SupervisionError, Task};
use crate::names::normalised_words;

pub(crate) const MAX_EXPERTS: usize = 16;
pub(super) const DEFAULT_REPLY_TOKENS: u32 = 1024;
const DEFAULT_GRAPHGPT_MODEL: &str = "local/HuggingFaceTB/SmolLM2-135M-Instruct";
const DESCRIPTION_TOKENS: RangeInclusive<usize> = 200..=20_000;

/// A part of the previous round that a reflection is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Recollection))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ReflectionPart {
    /// The summary agent's report, with its confidences.
    Report,
    /// The other experts' analyses, and in the paper's recipe the GNNs' opinions.
    Others,
    /// The expert's own analysis.
    Own,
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
    /// Whether the unlabelled nodes are predicted by further networks, which also learn the labels that were held out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refits: bool,
    /// Whether links are learnt while they are hidden, and scored also by the paths between their ends. Otherwise a
    /// link's score is a plain product, as in the paper.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reads_paths: bool,
    pub agents: Vec<Agent>,
    /// They follow the GNNs in an analysis's list of agents.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside_agents: Vec<OutsideAgent>,
    /// The features of the agents that name none of their own.
    pub features: FeatureSource,
    pub max_epochs: usize,
    pub revgnn_layers: usize,
    /// The local model that reads GraphGPT's tokens, unless it is the default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graphgpt_model: Option<String>,
    pub experts: Vec<Expert>,
    pub max_reflections: usize,
    pub reflect_without: Vec<ReflectionPart>,
    pub stops_when_settled: bool,
    pub vote_rule: VoteRule,
    /// One expert answers test cases alone, whether the GNNs conflict or not.
    pub single_llm: bool,
    pub description_tokens: usize,
    /// The most that a reply may hold, reasoning included. The default is raised for a model that thinks.
    pub max_tokens: u32,
    /// The user asked for the very number that is the default, so it is not raised.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_default_max_tokens: bool,
    #[serde(default, skip_serializing_if = "SamplingParams::is_default")]
    pub sampling: SamplingParams,
    pub max_conflicts: Option<usize>,
    pub at_random: bool,
    pub max_minutes: Option<f64>,
    /// Whether the confidence is calibrated and the riskiest cases are debated, in place of the conflicts.
    pub routes_by_risk: bool,
    /// 0 where the vote is not checked.
    pub trial_cases: usize,
    /// In a search for suspect labels, which fold is tested, and of how many.
    pub fold: Option<[usize; 2]>,
    /// The nodes that are trained on with these labels, whatever the data says of them.
    #[serde(default, skip_serializing_if = "Corrections::is_empty")]
    pub corrections: Corrections,
}

impl Settings {
    /// Splits the data, and returns the part that the agents may see.
    pub fn supervision(&self, dataset: &Dataset) -> Result<Supervision, SupervisionError> {
        let supervision = self.uncorrected_supervision(dataset)?;
        if self.corrections.is_empty() {
            return Ok(supervision);
        }
        let label_use = if self.cross_validates { LabelUse::All } else { LabelUse::HoldOut };
        supervision.corrected(dataset, &self.corrections, label_use, self.seed)
    }

    fn uncorrected_supervision(&self, dataset: &Dataset) -> Result<Supervision, SupervisionError> {
        match self.labels_per_class {
            Some(count) => Supervision::of_nodes(dataset, LabelUse::PerClass(count), self.seed),
            None if self.cross_validates => Supervision::of_nodes(dataset, LabelUse::All, self.seed),
            None if self.refits => Supervision::of_nodes(dataset, LabelUse::HoldOutAndRefit, self.seed),
            None if self.task == Task::Link && !self.reads_paths => {
                Supervision::of_links(dataset, Negatives::Random, self.seed)
            }
            None => Supervision::of(dataset, self.task, self.seed),
        }
    }

    /// Whether the agents also learn from the classes' names and from their own confident predictions.
    pub fn adds_training_examples(&self) -> bool {
        self.cross_validates && self.preset != Preset::Paper
    }

    /// Whether the agents are trained again on the panel's answers.
    pub fn panel_teaches(&self) -> bool {
        self.routes_by_risk && self.task == Task::Node
    }

    /// The features that `agent` is trained on. TAPE defaults to sentence embeddings, because its paper encodes a
    /// node's text and its explanation with the same language model. GraphGPT reads nothing else.
    pub fn features_of(&self, agent: Agent) -> FeatureSource {
        let reads_embeddings = matches!(agent.kind, GnnKind::Tape | GnnKind::GraphGpt);
        let default = if reads_embeddings { FeatureSource::MiniLm } else { self.features };
        agent.features.unwrap_or(default)
    }

    /// The spec of the language model inside GraphGPT.
    pub fn graphgpt_decoder(&self) -> &str {
        self.graphgpt_model.as_deref().unwrap_or(DEFAULT_GRAPHGPT_MODEL)
    }

    /// A limit that the user chose is kept, however much the model thinks.
    pub fn gives_room_to_think(&self) -> bool {
        self.max_tokens == DEFAULT_REPLY_TOKENS && !self.keeps_default_max_tokens
    }

    /// The GNNs, and then the outside agents.
    pub fn all_agents(&self) -> Vec<AnyAgent> {
        let gnns = self.agents.iter().copied().map(AnyAgent::from);
        gnns.chain(self.outside_agents.iter().map(OutsideAgent::agent)).collect()
    }

    pub fn has_tape(&self) -> bool {
        self.agents.iter().any(|agent| agent.kind == GnnKind::Tape)
    }

    pub fn asks_a_model(&self) -> bool {
        self.has_tape() || self.max_conflicts != Some(0)
    }

    pub fn reflection_shows(&self, part: ReflectionPart) -> bool {
        !self.reflect_without.contains(&part)
    }

    pub(super) fn check(&self, dataset: &Dataset) -> Result<(), SettingsError> {
        self.check_graphgpt(dataset)?;
        self.check_agents(dataset)?;
        self.check_labels_per_class(dataset)?;
        if self.task == Task::Link && !self.corrections.is_empty() {
            return Err(SettingsError::CorrectionsForLinks);
        }
        self.check_start_without_labels(dataset).map_err(SettingsError::NoLabels)?;
        self.check_panel()?;
        self.check_amounts()
    }

    fn check_agents(&self, dataset: &Dataset) -> Result<(), SettingsError> {
        let mut seen = BTreeSet::new();
        for &agent in &self.agents {
            if !seen.insert((agent.kind, self.features_of(agent))) {
                return Err(SettingsError::RepeatedAgent(agent));
            }
        }
        if self.task == Task::Link && self.agents.iter().any(|agent| agent.kind == GnnKind::Lp) {
            return Err(SettingsError::LabelPropagationForLinks);
        }
        let needs_data_features = self.agents.iter().any(|&agent| self.features_of(agent) == FeatureSource::Data);
        if needs_data_features && dataset.features.is_none() {
            return Err(SettingsError::NoDataFeatures);
        }
        Ok(())
    }

    fn check_graphgpt(&self, dataset: &Dataset) -> Result<(), GraphGptUnusable> {
        for &agent in self.agents.iter().filter(|agent| agent.kind == GnnKind::GraphGpt) {
            if self.task == Task::Link {
                return Err(GraphGptUnusable::Links);
            }
            if !dataset.has_text() {
                return Err(GraphGptUnusable::NoText);
            }
            if self.features_of(agent) != FeatureSource::MiniLm {
                return Err(GraphGptUnusable::OtherFeatures);
            }
            if !self.graphgpt_decoder().starts_with("local/") {
                return Err(GraphGptUnusable::NotLocal(self.graphgpt_decoder().to_owned()));
            }
        }
        Ok(())
    }

    fn check_labels_per_class(&self, dataset: &Dataset) -> Result<(), SettingsError> {
        let Some(requested) = self.labels_per_class else { return Ok(()) };
        if requested == 0 {
            return Err(SettingsError::ZeroLabelsPerClass);
        }
        if self.task == Task::Link {
            return Err(SettingsError::LabelsPerClassForLinks);
        }
        let largest_class = dataset.label_counts().into_values().max().unwrap_or(0);
        if requested > largest_class {
            return Err(SettingsError::TooManyLabelsPerClass { requested, largest_class });
        }
        Ok(())
    }

    fn check_panel(&self) -> Result<(), SettingsError> {
        if self.experts.len() > MAX_EXPERTS {
            return Err(SettingsError::TooManyExperts { max: MAX_EXPERTS });
        }
        // The summary agent's scores are matched to experts by these names.
        let names: BTreeSet<String> = self.experts.iter().map(|expert| normalised_words(&expert.name)).collect();
        if names.len() < self.experts.len() || names.contains("") {
            return Err(SettingsError::ExpertNameNotUnique);
        }
        if self.trial_cases > 0 && !self.routes_by_risk {
            return Err(SettingsError::TrialNotSupported);
        }
        Ok(())
    }

    /// Checks the limits on tokens and time, which do not depend on the data.
    pub fn check_amounts(&self) -> Result<(), SettingsError> {
        if !DESCRIPTION_TOKENS.contains(&self.description_tokens) {
            let (min, max) = DESCRIPTION_TOKENS.into_inner();
            return Err(SettingsError::DescriptionLength { min, max });
        }
        if self.max_minutes.is_some_and(|minutes| !minutes.is_finite() || minutes < 0.0) {
            return Err(SettingsError::InvalidMinutes);
        }
        if self.max_tokens == 0 {
            return Err(SettingsError::ZeroReplyTokens);
        }
        Ok(self.sampling.check()?)
    }
}
