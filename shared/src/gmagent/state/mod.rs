//! An analysis as a list of [`Event`]s, and the [`AnalysisState`] that they add up to.

mod agenda;
mod carried_over;
mod check;
mod check_failure;
mod events;
mod fold;
mod not_debated;
mod predictions;
mod teaching;
mod trial;
mod what_if;
mod without_labels;

pub(super) use agenda::{DEFAULT_BUDGET_PERCENT, default_budget};
pub use check::Check;
pub use check_failure::{CheckFailure, TrialLimit, check_sentence};
pub use events::{Event, ExplanationCost, ModelLabel, Routing, Screening};
pub use fold::{AnalysisState, Teaching};
pub use not_debated::{DebatePlan, NotDebated};
pub use predictions::{DecidedBy, Prediction};
pub use what_if::WhatIf;
pub(super) use without_labels::budget_without_labels;
