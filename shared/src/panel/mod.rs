//! GMAgent: GNN agents label a graph's nodes or pairs, and a panel of LLM experts debates those on which they conflict.

mod agents;
mod debate;
mod description;
mod events;
mod experiment;
mod experts;
mod explanation;
mod gnn_outputs;
mod predictions;
mod prompts;
mod reading;
mod report;
mod settings;
mod vote;

pub use agents::{Agent, FeatureSource, GnnKind};
pub use debate::{Attempt, Case, Debate, Decision, Round, Speaker, Step, StopReason, Turn};
pub use description::{Describer, Evidence};
pub use events::{AnalysisState, Event, Explaining, Training};
pub use experiment::Experiment;
pub use experts::Expert;
pub use explanation::Explanation;
pub use gnn_outputs::{GnnOutputs, Opinion, TrainedAgent, TrainingRecord};
pub use predictions::{DecidedBy, Prediction};
pub use reading::Reading;
pub use report::{Change, Report};
pub use settings::{Options, Preset, Recollection, Settings};
pub use vote::{Ballot, Tally, VoteRule, entropy, tally};
