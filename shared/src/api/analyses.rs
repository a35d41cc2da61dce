//! Starting an analysis, viewing its graph, and predicting again on a changed graph.

use serde::{Deserialize, Serialize};

use super::uploads::Upload;
use crate::chat::{Limits, Price};
use crate::dataset::{Answer, CaseId, Dataset, Revision, Task};
use crate::gmagent::{Agent, DebateForecast, Options};
use crate::import::Summary;
use crate::wording::{duration, gigabytes};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct StartAnalysis {
    /// One of the catalogue's names, where there is no `upload`.
    pub dataset: String,
    /// Your own graph, whose files have been sent to `/api/uploads`.
    pub upload: Option<Upload>,
    /// A study whose settled corrections change the labels first.
    pub corrections: Option<String>,
    /// Defaults to the server's model. `none` runs the GNNs alone.
    pub model: Option<String>,
    /// Defaults to the experts' model.
    pub summary_model: Option<String>,
    /// Defaults to the experts' model.
    pub tape_model: Option<String>,
    pub options: Options,
    pub limits: Limits,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct AnalysisQuote {
    /// Only for a named data set.
    pub summary: Option<Summary>,
    pub agents: Vec<Agent>,
    pub task: Task,
    /// `None` with no model.
    pub forecast: Option<DebateForecast>,
    pub price: Option<Price>,
    pub training: TrainingEstimate,
}

/// What training an analysis's agents will take.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct TrainingEstimate {
    /// The process's peak, with its local language model. A GPU's memory is not part of it.
    pub memory_bytes: u64,
    /// The part of `memory_bytes` that local language models take.
    #[serde(default)]
    pub model_bytes: u64,
    /// If no agent stops early, and without any request to a language model. `None` on a GPU.
    pub seconds: Option<f64>,
}

impl TrainingEstimate {
    pub fn sentence(&self) -> String {
        let memory = gigabytes(self.memory_bytes.saturating_sub(self.model_bytes));
        let training = match self.seconds {
            Some(seconds) => {
                format!("Training needs about {memory} of memory, and up to about {}.", duration(seconds.max(1.0)))
            }
            None => format!("Training needs about {memory} of memory, beside the GPU's own."),
        };
        if self.model_bytes == 0 {
            return training;
        }
        format!("{training} The local language model needs another {}.", gigabytes(self.model_bytes))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct DatasetView {
    pub dataset: Dataset,
    /// Each node's place in the unit square.
    pub layout: Vec<[f32; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Revise {
    /// The changes to the run's own graph, in order.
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
    pub before: Option<GnnVote>,
    pub after: GnnVote,
}

/// The GNN vote on a case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct GnnVote {
    pub vote: Answer,
    /// As in `predictions.csv`: how likely that answer is to be right.
    pub confidence: f64,
    pub is_conflict: bool,
}
