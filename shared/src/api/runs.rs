//! A run of either method: its specification, status and progress.

use serde::{Deserialize, Serialize};

use crate::chat::{Limits, Price, SamplingParams, Usage};
use crate::gmagent::{self, AnalysisSpec};
use crate::modqa::generate::Slice;
use crate::wording::{counted, thousands};

pub const DEFAULT_MAX_TOKENS: u32 = 4096;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Run {
    pub id: String,
    /// What the owner calls it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// RFC 3339, in UTC.
    pub created: String,
    pub spec: RunSpec,
    pub status: RunStatus,
    /// Why it stopped or failed.
    pub reason: Option<String>,
    /// Of a stopped run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stop_cause: Option<StopCause>,
    pub progress: Progress,
    /// How many of a benchmark run's items ended in a service error.
    #[serde(default)]
    pub failed_requests: u64,
    /// The tokens that count against its cap: those that the service reported, and the most that each other request
    /// can have used.
    #[serde(default)]
    pub committed: Usage,
    /// Whether the owner has published it.
    #[serde(default)]
    pub is_published: bool,
}

impl Run {
    pub fn date(&self) -> &str {
        self.created.get(..10).unwrap_or(&self.created)
    }

    /// Whether it came with Graphmoot.
    pub fn is_recording(&self) -> bool {
        matches!(self.spec, RunSpec::Imported { is_recording: true, .. })
    }

    /// "GMAgent on Cora", "GraphModQA, 40 items".
    pub fn description(&self) -> String {
        match (&self.spec, self.progress.total) {
            (RunSpec::Analysis(spec), _) => match spec.settings.corrections.len() {
                0 => format!("GMAgent on {}", spec.dataset_name),
                count => format!("GMAgent on {}, with {}", spec.dataset_name, counted(count, "correction")),
            },
            (_, 0) => "GraphModQA".to_owned(),
            (_, items) => format!("GraphModQA, {}", counted(items as usize, "item")),
        }
    }

    /// Its name, or else its description.
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.description())
    }

    /// For a list to choose from: the `details` that tell it from the others, after its name if it has one.
    pub fn named(&self, details: String) -> String {
        match &self.name {
            Some(name) => format!("{name}: {details}"),
            None => details,
        }
    }

    /// "Asking: 3 of 40", or "Asked: 3 of 40" once it is no longer at work. `None` if it is finished, or has no count yet.
    pub fn unfinished_progress(&self) -> Option<String> {
        let Progress { activity, done, total, .. } = &self.progress;
        let activity = if activity == "Asking" && !self.status.is_active() { "Asked" } else { activity.as_str() };
        let is_under_way = self.status != RunStatus::Finished && *total > 0;
        is_under_way.then(|| format!("{activity}: {} of {}", thousands(*done), thousands(*total)))
    }

    /// "3 requests failed". `None` if none did.
    pub fn failures_in_words(&self) -> Option<String> {
        (self.failed_requests > 0).then(|| format!("{} failed", counted(self.failed_requests as usize, "request")))
    }

    /// "at most 0.0123 for 4,400 tokens", or with no price "at most 4,400 tokens". `None` if it has used nothing.
    ///
    /// It is a bound, since a request with no reported usage counts at its worst case.
    pub fn cost_in_words(&self) -> Option<String> {
        if self.committed.tokens() == 0 {
            return None;
        }
        let tokens = format!("{} tokens", thousands(self.committed.tokens()));
        Some(match self.spec.price() {
            Some(price) => format!("at most {:.4} for {tokens}", price.of(self.committed)),
            None => format!("at most {tokens}"),
        })
    }

    /// The run as a visitor may see it, or `None` if they may not.
    ///
    /// The errors and the progress of a run that is at work again could name the server's addresses and paths. A
    /// benchmark run is shown without them. An analysis has them in its file too, and so waits until it has finished.
    pub fn for_visitor(mut self) -> Option<Self> {
        let is_finished = self.status == RunStatus::Finished;
        let is_analysis = matches!(self.spec, RunSpec::Analysis(_));
        if !self.is_published || (is_analysis && !is_finished) {
            return None;
        }
        if !is_finished {
            self.reason = None;
            self.progress.activity = "Asking".to_owned();
        }
        Some(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RunStatus {
    Queued,
    Running,
    /// Stopped by the user, by its cap, by a service's limit or by the end of its process. It can be resumed, as can a failed run.
    Stopped,
    Failed,
    Finished,
    /// Stopped for good. What it had stored stays.
    Cancelled,
}

impl RunStatus {
    pub fn is_active(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }
}

/// Why a run stopped before it was finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[derive(strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StopCause {
    #[error("it was asked to stop")]
    Request,
    #[error("one more request could pass its cap")]
    Cap,
    #[error("the service's own limit on spending or requests was reached")]
    ServiceLimit,
    #[error("its process ended")]
    ProcessEnded,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "a process holds few specs at a time")]
pub enum RunSpec {
    Analysis(AnalysisSpec),
    Benchmark(BenchmarkSpec),
    /// Responses that were made elsewhere.
    Imported {
        model: String,
        /// Whether they came with Graphmoot.
        is_recording: bool,
        price: Option<Price>,
    },
}

impl RunSpec {
    pub fn model(&self) -> Option<&str> {
        match self {
            Self::Analysis(spec) => spec.model.as_deref(),
            Self::Benchmark(BenchmarkSpec { model, .. }) | Self::Imported { model, .. } => Some(model),
        }
    }

    /// The model with the settings that the run gives it, so that two runs of one model can be told apart.
    pub fn model_title(&self) -> Option<String> {
        let model = self.model()?;
        let settings = match self {
            Self::Analysis(spec) => spec.settings.sampling.in_words(),
            Self::Benchmark(spec) => [spec.sampling.in_words(), spec.slice.files_in_words()].concat(),
            Self::Imported { .. } => Vec::new(),
        };
        Some(if settings.is_empty() { model.to_owned() } else { format!("{model} ({})", settings.join(", ")) })
    }

    pub fn price(&self) -> Option<Price> {
        match self {
            Self::Analysis(spec) => spec.limits.price,
            Self::Benchmark(spec) => spec.limits.price,
            Self::Imported { price, .. } => *price,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct BenchmarkSpec {
    /// Such as `openai/gpt-4o`.
    pub model: String,
    #[serde(default)]
    pub slice: Slice,
    /// The most tokens in one reply.
    #[serde(default = "default_max_tokens")]
    #[cfg_attr(feature = "schema", schema(default = default_max_tokens, minimum = 1))]
    pub max_tokens: u32,
    #[serde(default, skip_serializing_if = "SamplingParams::is_default")]
    pub sampling: SamplingParams,
    /// Another index asks the same items again, past the cache.
    #[serde(default)]
    pub repeat: u32,
    #[serde(default)]
    pub limits: Limits,
}

fn default_max_tokens() -> u32 {
    DEFAULT_MAX_TOKENS
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Progress {
    pub activity: String,
    pub done: u64,
    /// 0 where it is not known.
    pub total: u64,
    pub seconds_left: Option<f64>,
}

impl Progress {
    pub fn of(activity: impl Into<String>, done: u64, total: u64) -> Self {
        Self { activity: activity.into(), done, total, seconds_left: None }
    }

    /// `seconds_each` is not a number until something has been timed.
    pub fn timed(activity: &str, done: usize, total: usize, seconds_each: f64) -> Self {
        let seconds_left = Some(seconds_each * total.saturating_sub(done) as f64).filter(|seconds| seconds.is_finite());
        Self { seconds_left, ..Self::of(activity, done as u64, total as u64) }
    }
}

/// One server-sent message about an analysis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum RunUpdate {
    Event {
        sequence: u64,
        event: Box<gmagent::Event>,
    },
    /// Sent after the events that came before it. The stream ends with a run that is no longer active.
    Run(Box<Run>),
    /// Only where pieces were asked for: more of the numbers of the next trained agent.
    Probabilities(Vec<Vec<f32>>),
    Attention(Vec<[f32; 2]>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Resume {
    /// Replaces the run's limits.
    pub limits: Option<Limits>,
    /// Ask again the items that ended in a service error.
    pub retry_failed: bool,
}
