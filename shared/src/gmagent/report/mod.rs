//! Scores, tables and drawings of an analysis. No folder that it imports reads test labels.

mod analysis;
mod breakdown;
mod change;
mod colouring;
mod cost;
mod diagnostics;
mod effect;
mod ego;
mod experiment;
mod forecast;
mod plots;
mod predictions;
mod scores;
mod sentences;
mod suspects;
mod tables;
mod vote_tables;
mod what_if_scores;

pub use analysis::Report;
pub use breakdown::VoteBreakdown;
pub(super) use breakdown::{Count, deciding_trust};
pub use change::Change;
pub use colouring::{Colouring, NodeGrouper};
pub use diagnostics::Diagnostics;
pub use effect::Effect;
pub use ego::{Ego, EgoNode};
pub use experiment::Experiment;
pub use forecast::DebateForecast;
pub use plots::training_plot;
pub use predictions::{differing_predictions, predictions_csv};
pub use scores::ScoredOn;
pub use suspects::{Suspect, find_suspects, suspects_csv};
pub use tables::{agent_agreement_table, confusion_table, expert_agreement_table};
pub(super) use vote_tables::tally_arithmetic;
pub use what_if_scores::WhatIfScores;
