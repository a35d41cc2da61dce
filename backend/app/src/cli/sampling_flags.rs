//! The flags for how a model writes its replies.

use graphmoot_core::chat::{ReasoningEffort, SamplingParams};

use super::names::one_of;

#[derive(clap::Args)]
#[command(next_help_heading = "How the model replies")]
pub struct SamplingFlags {
    /// The sampling temperature, from 0 to 2 [default: 0, where the model allows it]
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,
    /// The random seed for the model's sampling
    #[arg(long, value_name = "N")]
    model_seed: Option<u32>,
    /// How much a model that thinks should think before it answers [default: the model's own]
    #[arg(long, value_name = "LEVEL", value_parser = one_of::<ReasoningEffort>())]
    reasoning_effort: Option<ReasoningEffort>,
}

impl SamplingFlags {
    pub fn params(&self) -> SamplingParams {
        SamplingParams {
            temperature: self.temperature.unwrap_or(0.0),
            seed: self.model_seed,
            reasoning_effort: self.reasoning_effort,
        }
    }
}
