//! What a run has at hand while this process works on it.

use graphmoot_core::api::{Progress, TrainingEstimate};
use graphmoot_core::chat::Price;
use graphmoot_core::gmagent::{AnalysisState, DebateForecast, Event};
use tokio_util::sync::CancellationToken;

use crate::context::App;
use crate::progress::OnProgress;

pub struct RunContext<'a> {
    pub app: &'a App,
    pub run: &'a str,
    pub stop: CancellationToken,
    pub on_progress: OnProgress,
    pub observer: &'a dyn Observer,
}

/// Watches a run from inside its process, as the command line does. Other processes read the store.
pub trait Observer: Send + Sync {
    /// Called once an analysis has reached its models.
    fn started(&self) {}

    /// Called before an analysis trains its agents.
    fn estimate(&self, _estimate: &TrainingEstimate) {}

    /// Called before an analysis holds its first debate.
    fn forecast(&self, _forecast: &DebateForecast, _price: Option<Price>) {}

    fn progress(&self, _progress: &Progress) {}

    /// Called once the event is stored and applied.
    fn event(&self, _event: &Event, _state: &AnalysisState) {}
}

pub struct Unobserved;

impl Observer for Unobserved {}
