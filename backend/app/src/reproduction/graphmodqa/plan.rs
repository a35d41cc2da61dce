//! Which benchmark runs reproduce the paper, and what they are expected to take.

use graphmoot_core::api::BenchmarkSpec;
use graphmoot_core::chat::{Limits, SamplingParams};
use graphmoot_core::modqa::generate::Slice;
use graphmoot_core::modqa::run::Forecast;
use graphmoot_core::wording::counted;
use strum::VariantArray;

use super::experiment::Experiment;
use crate::context::App;
use crate::runs::benchmark;
use crate::store::RunRequest;

/// What the user chose.
pub struct Choices {
    pub model: String,
    pub is_quick: bool,
    /// In place of each experiment's own number.
    pub graphs: Option<u32>,
    pub repeats: u32,
    pub max_tokens: u32,
    pub sampling: SamplingParams,
    /// For all the runs together.
    pub limits: Limits,
}

pub struct Plan {
    pub choices: Choices,
    /// For the first repeat.
    pub(super) specs: Vec<(Experiment, BenchmarkSpec)>,
}

pub struct PlannedRun {
    pub experiment: Experiment,
    pub repeat: u32,
    pub request: RunRequest,
}

impl Plan {
    /// Checks the model and the limits, and fills in the model's price.
    pub fn new(app: &App, mut choices: Choices) -> anyhow::Result<Self> {
        app.models.identity(&choices.model)?;
        let mut specs = Vec::new();
        for &experiment in Experiment::VARIANTS {
            let slice = if choices.is_quick { experiment.quick_slice() } else { experiment.slice() };
            let spec = BenchmarkSpec {
                model: choices.model.clone(),
                slice: Slice { graphs: choices.graphs.or(slice.graphs), ..slice },
                max_tokens: choices.max_tokens,
                sampling: choices.sampling,
                repeat: 0,
                limits: choices.limits.clone(),
            };
            let spec = benchmark::complete(app, spec)?;
            choices.limits.price = spec.limits.price;
            specs.push((experiment, spec));
        }
        Ok(Self { choices, specs })
    }

    pub async fn estimate(&self, app: &App) -> anyhow::Result<Vec<String>> {
        let repeats = u64::from(self.choices.repeats);
        let mut sentences = Vec::new();
        let mut total = Forecast::default();
        for (experiment, spec) in &self.specs {
            let forecast = benchmark::quote(app, spec).await?.forecast;
            sentences.push(format!(
                "{}: {}.",
                experiment.title(),
                counted((forecast.items * repeats) as usize, "item")
            ));
            total.items += forecast.items * repeats;
            total.skipped += forecast.skipped * repeats;
            total.expected += forecast.expected.times(repeats);
            total.at_most += forecast.at_most.times(repeats);
        }
        sentences.push(format!("In all, {}", total.sentence(self.choices.limits.price)));
        Ok(sentences)
    }

    /// Stores the runs that are new. One repeat's come before the next's, so a cap leaves whole tables.
    pub async fn runs(&self, app: &App) -> anyhow::Result<Vec<PlannedRun>> {
        let mut runs = Vec::new();
        for repeat in 0..self.choices.repeats {
            for (experiment, first) in &self.specs {
                let retry_failed = true;
                let spec = BenchmarkSpec { repeat, ..first.clone() };
                let request = benchmark::find_or_create(app, spec, retry_failed).await?;
                runs.push(PlannedRun { experiment: *experiment, repeat, request });
            }
        }
        Ok(runs)
    }
}
