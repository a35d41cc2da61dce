//! GMAgent: GNN agents label a graph, and a panel of LLM experts debates the nodes on which they conflict.

mod debate;
mod description;
mod events;
mod gnn_agents;
mod prompts;
mod reading;
mod report;
mod settings;
mod vote;

pub use debate::{Attempt, Case, Debate, Decision, Round, Speaker, Step, StopReason, Turn};
pub use description::{Describer, Evidence};
pub use events::{AnalysisState, Event, Training};
pub use gnn_agents::{GnnKind, GnnOpinion, GnnOutputs, TrainedAgent};
pub use reading::Reading;
pub use report::{Change, DecidedBy, Prediction, Report};
pub use settings::{Expert, Preset, Settings};
pub use vote::{Ballot, Tally, VoteRule, entropy, tally};
