//! Several runs of one command. Each has an id that follows from its settings, so the same command resumes them.

use std::sync::Arc;

use graphmoot_core::api::{Run, RunStatus};
use graphmoot_core::chat::Usage;
use graphmoot_core::dataset::Dataset;
use graphmoot_core::gmagent::{AnalysisSpec, Settings};
use tokio_util::sync::CancellationToken;

use super::watcher::Watcher;
use crate::cli::exit::with_recovery;
use crate::cli::runs::note_dropped_caps;
use crate::context::App;
use crate::runs::analysis::{self, Outcome};
use crate::worker::execute_in_foreground;

/// For an error in writing the results.
pub const RECOVERY: &str = "The finished runs are stored, so the same command, with any --out, does not repeat them.";

pub struct Series<'a> {
    pub app: &'a App,
    pub dataset: Arc<Dataset>,
    /// What the runs have in common. Its caps are for them all together.
    pub spec: &'a AnalysisSpec,
    pub stop: &'a CancellationToken,
}

impl Series<'_> {
    /// Each run has a name and its settings. Returns the first that did not finish, after which none is started.
    pub async fn work(
        &self,
        runs: Vec<(String, Settings)>,
        mut on_finished: impl FnMut(&str, Outcome) -> anyhow::Result<()>,
    ) -> anyhow::Result<Option<Run>> {
        let spec_of = |settings: &Settings| AnalysisSpec { settings: settings.clone(), ..self.spec.clone() };
        let mut ids = Vec::new();
        for (_, settings) in &runs {
            ids.push(analysis::resumable_run_id(self.app, &spec_of(settings), 0).await?);
        }
        for ((number, id), (name, settings)) in (1..).zip(&ids).zip(&runs) {
            if self.app.store.find_run(id).await?.is_none_or(|run| run.status != RunStatus::Finished) {
                let opening = format!("{name} ({number} of {}) is run {id}.", runs.len());
                let limits = self.spec.limits.left_after(self.spent_by_others(&ids, id).await?);
                let spec = AnalysisSpec { limits, ..spec_of(settings) };
                let request = analysis::create(self.app, spec, &self.dataset, Some(id.clone())).await?;
                note_dropped_caps(self.app, &request).await?;
                let watcher = Watcher::new(settings, self.dataset.clone(), opening);
                let run = execute_in_foreground(self.app, request, self.stop, watcher).await?;
                if run.status != RunStatus::Finished {
                    return Ok(Some(run));
                }
            }
            let outcome = Outcome::of(self.app, id).await;
            outcome.and_then(|outcome| on_finished(id, outcome)).map_err(|error| with_recovery(error, RECOVERY))?;
        }
        Ok(None)
    }

    async fn spent_by_others(&self, ids: &[String], own: &str) -> anyhow::Result<Usage> {
        let mut spent = Usage::default();
        for id in ids.iter().filter(|id| *id != own) {
            if self.app.store.find_run(id).await?.is_some() {
                spent += self.app.store.committed(id).await?;
            }
        }
        Ok(spent)
    }
}
