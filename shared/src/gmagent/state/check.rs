//! The result of the panel's trial.

use serde::{Deserialize, Serialize};

use crate::stats::Share;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Check {
    /// If not, the GNN vote stands on every case.
    pub passed: bool,
    /// For each expert, the logarithm of the factor by which it raises the odds of the answer that it gives.
    pub trust: Vec<f64>,
    /// The logarithm of how much likelier the experts make the trial's true answers, cross-validated.
    pub evidence: f64,
    /// How often the GNN vote is right on the trial's cases.
    pub vote_right: Share,
    pub experts_right: Vec<Share>,
    /// How many of the trial's cases the checked vote fixes, cross-validated.
    pub fixed: usize,
    pub broken: usize,
}
