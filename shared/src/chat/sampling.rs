//! What a run may set about how a model writes its replies.

use serde::{Deserialize, Serialize};

use super::usage::is_zero;

const MAX_TEMPERATURE: f64 = 2.0;

/// What is left at its default is left out of the JSON, and so out of cache keys and run ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SamplingParams {
    /// At 0, a model that takes no temperature is asked without one.
    #[serde(skip_serializing_if = "is_zero")]
    pub temperature: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    /// Without one, the model thinks as it does by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning_effort: Option<ReasoningEffort>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ReasoningEffort {
    #[serde(rename = "none")]
    #[strum(serialize = "none")]
    Off,
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the temperature must be from 0 to {MAX_TEMPERATURE}")]
pub struct InvalidTemperature;

impl SamplingParams {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Those that are not the default, such as "temperature 0.7".
    pub fn in_words(&self) -> Vec<String> {
        let temperature = (self.temperature != 0.0).then(|| format!("temperature {}", self.temperature));
        let seed = self.seed.map(|seed| format!("seed {seed}"));
        let effort = self.reasoning_effort.map(|effort| format!("reasoning effort {effort}"));
        [temperature, seed, effort].into_iter().flatten().collect()
    }

    pub fn check(&self) -> Result<(), InvalidTemperature> {
        if (0.0..=MAX_TEMPERATURE).contains(&self.temperature) { Ok(()) } else { Err(InvalidTemperature) }
    }
}

/// The reasoning that an estimate reckons with, in tokens for each reply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ExpectedReasoning {
    pub usual_tokens: u64,
    /// What the service may bill on top of a reply's limit.
    pub extra_tokens: u64,
}

impl ReasoningEffort {
    /// A guess at a reply's reasoning, for a model that has not been asked yet.
    pub fn rough_tokens(self) -> u64 {
        match self {
            Self::Off => 0,
            Self::Low => 500,
            Self::Medium => 2000,
            Self::High => 6000,
        }
    }
}
