//! GMAgent: GNN agents label a graph's nodes or pairs, and a panel of LLM experts debates the uncertain cases.
//!
//! Each folder imports only those above it in this list:
//!
//! | folder | holds |
//! |---|---|
//! | `settings` | what an analysis is configured with |
//! | `gnn` | the trained agents' predictions, their vote and its calibration |
//! | `debate` | one debate: evidence, prompts, reading replies, and the vote |
//! | `state` | an analysis as a list of events, and what follows from them |
//! | `report` | scores, tables and drawings; only these and `stage` read test labels |
//! | `stage` | one debate a step at a time, and the tour of the debates |
//! | `transfer` | an analysis carried over to another graph |

mod debate;
mod gnn;
mod report;
mod settings;
mod stage;
mod state;
mod transfer;

pub(crate) use debate::prompts;
pub use debate::{
    Attempt, Ballot, Case, Debate, Decision, Describer, Evidence, EvidenceParts, ExpertVote, Explanation, Reading,
    Round, Speaker, Step, StopReason, Tally, Turn, WeightedAnswer, entropy, tally,
};
pub use gnn::{
    Calibration, EXAMPLES_A_CLASS_NAME, GnnOutputs, GraphGptRecord, MissingLink, MissingLinks, NetworkSize, Opinion,
    TrainedAgent, Training, TrainingRecord, TriedSize, VoteWeights, label_queue,
};
pub use report::{
    Accuracy, Change, Colouring, ComparedAnalysis, Comparison, DebateForecast, Diagnostics, Effect, Ego, EgoNode,
    Experiment, FinalLabel, LabelChange, LabelSource, LabelledGraph, NodeGrouper, NotComparable, Report, ScoredOn,
    Suspect, UserLabels, VoteBreakdown, WhatIfScores, agent_agreement_table, cases_to_label, confusion_table,
    expert_agreement_table, find_suspects, label_changes, predictions_csv, suspects_csv, training_plot,
};
pub use report::{AskedPair, LinkTest, OutsideRecord, link_probability, link_tables, link_verdict};
pub use report::{FINAL, GNN_VOTE, SINGLE_LLM, missing_links_csv};
pub(crate) use settings::MAX_EXPERTS;
pub use settings::{
    Agent, AnalysisSpec, Expert, FeatureSource, Focus, GnnKind, Options, Preset, ReflectionPart, Settings,
    SettingsError, UpdateOf, VoteRule,
};
pub use settings::{AgentNameError, AnyAgent, OutsideAgent};
pub use stage::{
    DebateOutcome, DrawnNode, Neighbourhood, PromptContents, Seat, Stage, StageStep, Standing, StandingRow, Tour,
    TourKind, TourStop, earlier_answer,
};
pub use state::{
    AnalysisState, Check, CheckFailure, DebatePlan, DecidedBy, Event, ExplanationCost, ModelLabel, NotDebated,
    Prediction, Routing, Screening, Teaching, TrialLimit, WhatIf, check_sentence,
};
pub use transfer::{Aligned, NewGraph, Original, TransferError};
