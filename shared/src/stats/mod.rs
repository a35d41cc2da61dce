//! Metrics, intervals and tests.

pub(crate) mod choice;
mod interval;
mod metrics;
mod score_intervals;
mod stratified;
mod wilcoxon;

pub(crate) use interval::wilson;
pub use interval::{Estimate, Share, clustered_difference, clustered_share, paired_difference};
pub use metrics::{Metric, auc, f1_scores, mean_and_deviation};
pub use score_intervals::{auc_estimate, f1_estimates};
pub use stratified::{WeightedTrial, stratified_share};
pub use wilcoxon::signed_rank_p_value;
