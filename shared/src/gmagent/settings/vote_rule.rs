//! The ways to score an answer in a debate's vote.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum VoteRule {
    /// The paper's Eq. 8, read as a sum over the agents who chose the answer.
    FrequencyTimesConfidence,
    Confidence,
    Plurality,
}
