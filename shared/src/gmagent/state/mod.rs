//! An analysis as a list of [`Event`]s, and the [`AnalysisState`] that they add up to.

mod agenda;
mod check;
mod events;
mod fold;
mod predictions;
mod trial;
mod what_if;

pub(super) use agenda::{DEFAULT_BUDGET_PERCENT, default_budget};
pub use check::Check;
pub use events::{Event, ExplanationCost, Routing};
pub use fold::AnalysisState;
pub use predictions::{DecidedBy, Prediction};
pub use what_if::WhatIf;
