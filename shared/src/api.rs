//! What the browser and the server say to each other.

use serde::{Deserialize, Serialize};

use crate::chat::{Limits, Price, Reply};
use crate::dataset::{Answer, CaseId, Dataset, Revision, Summary};
use crate::gmagent::{self, Agent, DebateForecast, Options, Settings};
use crate::import::{Columns, Sample};
use crate::modqa::generate::Slice;
use crate::modqa::run::{Forecast, GradedItem};
use crate::modqa::{Problem, Prompting};

/// The body of every reply that is not a success.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ErrorBody {
    pub error: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Health {
    pub status: String,
    pub version: String,
}

/// What this server offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Catalogue {
    /// The default comes first.
    pub models: Vec<ModelOffer>,
    pub datasets: Vec<String>,
    /// `None` in a build without libtorch.
    pub device: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ModelOffer {
    pub spec: String,
    /// What it costs in time or download, where that is known.
    pub note: String,
    /// On 2 CPU cores, where that was measured.
    pub seconds_per_debate: Option<u32>,
    pub price: Option<Price>,
}

impl ModelOffer {
    pub fn note_for_debates(&self) -> String {
        match self.seconds_per_debate {
            Some(seconds) => format!("{}. A debate takes about {seconds} s on 2 CPU cores", self.note),
            None => self.note.clone(),
        }
    }
}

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
pub enum RunStatus {
    Queued,
    Running,
    /// By the user, by its cap or by the end of its process. It can be resumed, as can a failed one.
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct AnalysisSpec {
    pub dataset_id: String,
    pub dataset_name: String,
    /// `None` leaves every conflict to the GNN vote.
    pub model: Option<String>,
    pub summary_model: Option<String>,
    /// `None` unless TAPE is among the agents.
    pub tape_model: Option<String>,
    pub settings: Settings,
    pub limits: Limits,
    /// The run whose agents predicted this changed graph, if it is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision_of: Option<String>,
}

impl AnalysisSpec {
    pub fn models(&self) -> impl Iterator<Item = &str> {
        [&self.model, &self.summary_model, &self.tape_model].into_iter().filter_map(Option::as_deref)
    }
}

pub const DEFAULT_MAX_TOKENS: u32 = 4096;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct BenchmarkSpec {
    pub model: String,
    #[serde(default)]
    pub slice: Slice,
    #[serde(default = "default_max_tokens")]
    pub max_tokens: u32,
    /// Another index asks the same items again, past the cache.
    #[serde(default)]
    pub repeat: u32,
    #[serde(default)]
    pub limits: Limits,
}

fn default_max_tokens() -> u32 {
    DEFAULT_MAX_TOKENS
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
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

    pub fn price(&self) -> Option<Price> {
        match self {
            Self::Analysis(spec) => spec.limits.price,
            Self::Benchmark(spec) => spec.limits.price,
            Self::Imported { price, .. } => *price,
        }
    }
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Run {
    pub id: String,
    /// RFC 3339, in UTC.
    pub created: String,
    pub spec: RunSpec,
    pub status: RunStatus,
    /// Why it stopped or failed.
    pub reason: Option<String>,
    pub progress: Progress,
    /// Whether visitors may read it.
    #[serde(default)]
    pub is_published: bool,
}

impl Run {
    pub fn date(&self) -> &str {
        self.created.get(..10).unwrap_or(&self.created)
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
pub struct StartAnalysis {
    /// One of the catalogue's names, where there is no `upload`.
    pub dataset: String,
    pub upload: Option<Upload>,
    /// A study whose settled corrections change the labels first.
    pub corrections: Option<String>,
    /// Left out, the server's default; `none` for the GNNs alone.
    pub model: Option<String>,
    /// Left out, the experts' model.
    pub summary_model: Option<String>,
    /// Left out, the experts' model.
    pub tape_model: Option<String>,
    pub options: Options,
    pub limits: Limits,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct AnalysisQuote {
    /// Of a named data set.
    pub summary: Option<Summary>,
    pub agents: Vec<Agent>,
    pub task: crate::dataset::Task,
    /// `None` with no model.
    pub forecast: Option<DebateForecast>,
    pub price: Option<Price>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Revise {
    /// In order, from the run's own graph.
    pub revisions: Vec<Revision>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct DebateAgain {
    pub revisions: Vec<Revision>,
    pub case: CaseId,
}

/// A case that was added or touched, or whose GNN vote or conflict is not as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct RevisedCase {
    pub case: CaseId,
    /// `None` for an added node.
    pub before: Option<Standpoint>,
    pub after: Standpoint,
}

/// Where the GNNs stand on a case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Standpoint {
    pub vote: Answer,
    /// Their mean probability of it.
    pub confidence: f64,
    pub is_conflict: bool,
}

pub const MAX_UPLOAD_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct UploadId {
    pub id: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct UploadedFile {
    /// Tells what the file is. It is never used as a path.
    pub name: String,
    pub id: String,
}

/// The files of one graph, and how to read them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Upload {
    pub files: Vec<UploadedFile>,
    pub columns: Columns,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Preview {
    pub nodes: Option<Sample>,
    /// Only tables have one.
    pub edges: Option<Sample>,
    /// There is this or a `problem`.
    pub summary: Option<Summary>,
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Resume {
    /// In place of those that the run had.
    pub limits: Option<Limits>,
    /// Ask again the items that ended in a service error.
    pub retry_failed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct DatasetView {
    pub dataset: Dataset,
    /// Each node's place in the unit square.
    pub layout: Vec<[f32; 2]>,
}

/// The server writes the prompt itself, so that it is no proxy for other text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct AskItem {
    pub model: String,
    pub problem: Problem,
    pub prompting: Prompting,
}

/// One server-sent message about a reply that is being written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ReplyUpdate {
    Progress(Progress),
    Text(String),
    /// The text so far is void.
    Restart,
    Done(Reply),
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Quote {
    pub forecast: Forecast,
    pub price: Option<Price>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ItemPage {
    /// How many items pass the filter.
    pub total: usize,
    pub items: Vec<GradedItem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Access {
    pub has_password: bool,
    pub is_signed_in: bool,
    /// Signed in, or on the server's own machine while there is no password.
    pub is_owner: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Password {
    pub password: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Session {
    pub token: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct StudyListing {
    pub id: String,
    pub created: String,
    pub title: String,
    pub runs: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Draft {
    pub study: crate::study::Study,
    /// What was sampled and what it takes, and anything that fell short.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Publish {
    pub is_published: bool,
}
