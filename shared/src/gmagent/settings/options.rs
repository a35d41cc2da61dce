//! What a user may choose for an analysis, and the defaults for the rest.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::agents::{Agent, FeatureSource, GnnKind};
use super::error::SettingsError;
use super::experts::Expert;
use super::preset::Preset;
use super::resolved::{DEFAULT_REPLY_TOKENS, ReflectionPart, Settings};
use super::vote_rule::VoteRule;
use crate::chat::SamplingParams;
use crate::dataset::{Corrections, Dataset, Task};

const DEFAULT_EXPERTS: usize = 4;
const DEFAULT_EPOCHS: usize = 200;
const MAX_EPOCHS: usize = 10_000;
const DEFAULT_REVGNN_LAYERS: usize = 3;
const MAX_REVGNN_LAYERS: usize = 1001;
/// On a larger graph, embedding the texts would take far longer than training all the agents.
const MAX_NODES_EMBEDDED_FOR_LINKS: usize = 20_000;
/// On a larger graph, SeHGNN would need several times the memory of the other default agents.
const MAX_NODES_FOR_SEHGNN: usize = 100_000;
const DEFAULT_TRIAL_CASES: usize = 40;
const DEFAULT_DESCRIPTION_TOKENS: usize = 600;

/// A user's choices. Whatever is left out takes the preset's default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub preset: Option<Preset>,
    pub seed: u64,
    pub task: Option<Task>,
    /// The run sees this many labels of each class, and is tested on all other labelled nodes.
    pub labels_per_class: Option<usize>,
    /// Labels to train on, in place of what the data says of those nodes.
    #[serde(skip_serializing_if = "Corrections::is_empty")]
    pub corrections: Corrections,
    pub agents: Vec<Agent>,
    pub features: Option<FeatureSource>,
    pub epochs: Option<usize>,
    pub revgnn_layers: Option<usize>,
    /// It may be a path, so no request can give it.
    #[serde(skip)]
    pub graphgpt_model: Option<String>,
    /// How many of the built-in experts to use.
    pub experts: Option<usize>,
    /// Experts to use in place of the built-in ones.
    pub roles: Vec<Expert>,
    pub reflect_without: Vec<ReflectionPart>,
    pub vote_rule: Option<VoteRule>,
    pub single_llm: bool,
    pub max_conflicts: Option<usize>,
    /// Samples the cases to debate at random among the uncertain ones, in place of taking the first.
    pub at_random: bool,
    /// No debate starts once the debates have taken this long.
    pub max_minutes: Option<f64>,
    /// How many validation cases the panel is tried on; with 0 the paper's vote decides, unchecked.
    pub trial: Option<usize>,
    pub description_tokens: Option<usize>,
    /// Without one, a model that thinks is given more room than others.
    pub max_tokens: Option<u32>,
    pub sampling: SamplingParams,
}

impl Options {
    /// Fills in the defaults for this data set, and checks the result.
    pub fn settings(&self, dataset: &Dataset) -> Result<Settings, SettingsError> {
        let preset = self.preset.unwrap_or(Preset::Default);
        let task = self.task.unwrap_or(dataset.usual_task());
        let experts = self.chosen_experts(preset, task)?;
        let default_features = if dataset.features.is_some() { FeatureSource::Data } else { FeatureSource::TfIdf };
        let features = self.features.unwrap_or(default_features);
        let routes_by_risk = preset != Preset::Paper && !self.single_llm;
        let has_few_labels = task == Task::Node && preset != Preset::Paper && dataset.has_few_labels();
        let cross_validates = has_few_labels || self.labels_per_class.is_some();
        let refits = task == Task::Node && preset != Preset::Paper && !cross_validates && dataset.has_nodes_to_label();
        let reads_paths = task == Task::Link && preset != Preset::Paper;
        let agents = if !self.agents.is_empty() {
            self.agents.clone()
        } else if reads_paths {
            let is_small = dataset.nodes.len() <= MAX_NODES_EMBEDDED_FOR_LINKS;
            Agent::for_links(is_small && dataset.has_text() && features != FeatureSource::MiniLm)
        } else if cross_validates && preset != Preset::Paper {
            Agent::for_few_labels(dataset.has_text() && self.features.is_none())
        } else {
            usual_agents(preset, dataset, features)
        };
        let reflect_without: BTreeSet<ReflectionPart> = self.reflect_without.iter().copied().collect();
        let revgnn_layers = self.revgnn_layers.unwrap_or(DEFAULT_REVGNN_LAYERS);
        let settings = Settings {
            preset,
            seed: self.seed,
            task,
            labels_per_class: self.labels_per_class,
            cross_validates,
            refits,
            reads_paths,
            agents,
            outside_agents: Vec::new(),
            features,
            max_epochs: in_range("the epochs", self.epochs.unwrap_or(DEFAULT_EPOCHS), MAX_EPOCHS)?,
            revgnn_layers: in_range("RevGNN's layers", revgnn_layers, MAX_REVGNN_LAYERS)?,
            graphgpt_model: self.graphgpt_model.clone(),
            experts,
            max_reflections: self.max_reflections(preset),
            reflect_without: reflect_without.into_iter().collect(),
            stops_when_settled: preset != Preset::Paper,
            vote_rule: self.vote_rule.unwrap_or(VoteRule::FrequencyTimesConfidence),
            single_llm: self.single_llm,
            description_tokens: self.description_tokens.unwrap_or(DEFAULT_DESCRIPTION_TOKENS),
            max_tokens: self.max_tokens.unwrap_or(DEFAULT_REPLY_TOKENS),
            keeps_default_max_tokens: self.max_tokens == Some(DEFAULT_REPLY_TOKENS),
            sampling: self.sampling,
            max_conflicts: self.max_conflicts,
            at_random: self.at_random || self.single_llm,
            max_minutes: self.max_minutes,
            routes_by_risk,
            trial_cases: self.trial.unwrap_or(self.default_trial_cases(routes_by_risk)),
            fold: None,
            corrections: Corrections::default().with(&self.corrections),
        };
        settings.check(dataset)?;
        Ok(settings)
    }

    fn chosen_experts(&self, preset: Preset, task: Task) -> Result<Vec<Expert>, SettingsError> {
        let count = in_range("the number of experts", self.experts.unwrap_or(DEFAULT_EXPERTS), Expert::MAX_BUILT_IN)?;
        if self.single_llm {
            Ok(vec![Expert::generalist()])
        } else if self.roles.is_empty() {
            Ok(Expert::built_in(preset, task, count))
        } else {
            Ok(self.roles.clone())
        }
    }

    fn max_reflections(&self, preset: Preset) -> usize {
        if self.single_llm {
            return 0;
        }
        match preset {
            Preset::Default => 1,
            Preset::Paper => 3,
        }
    }

    fn default_trial_cases(&self, routes_by_risk: bool) -> usize {
        // A user who chooses a vote rule wants it to decide, and after a trial the checked vote would.
        if !routes_by_risk || self.vote_rule.is_some() {
            return 0;
        }
        match self.max_conflicts {
            Some(budget) if budget > 0 => budget.min(DEFAULT_TRIAL_CASES),
            _ => DEFAULT_TRIAL_CASES,
        }
    }
}

/// The preset's agents. The default adds SeHGNN and SGC where the nodes are of several types.
fn usual_agents(preset: Preset, dataset: &Dataset, features: FeatureSource) -> Vec<Agent> {
    let mut agents = Agent::usual(preset, dataset.has_text(), features);
    let suits_sehgnn = dataset.node_types.count() > 1 && dataset.nodes.len() <= MAX_NODES_FOR_SEHGNN;
    if preset == Preset::Default && suits_sehgnn {
        agents.extend([GnnKind::Sehgnn, GnnKind::Sgc].map(Agent::plain));
    }
    agents
}

fn in_range(option: &'static str, value: usize, max: usize) -> Result<usize, SettingsError> {
    if (1..=max).contains(&value) { Ok(value) } else { Err(SettingsError::OutOfRange { option, max }) }
}
