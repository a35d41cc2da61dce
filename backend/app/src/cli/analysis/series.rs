//! Several runs of one command. Each has an id that follows from its settings, so the same command resumes them.

use std::sync::Arc;

use graphmoot_core::api::{Run, RunStatus};
use graphmoot_core::dataset::Dataset;
use graphmoot_core::gmagent::{AnalysisSpec, Settings};
use tokio_util::sync::CancellationToken;

use super::watcher::Watcher;
use crate::cli::exit::with_recovery;
use crate::cli::runs::{RECOVERY, note_dropped_caps};
use crate::context::App;
use crate::runs::analysis::{self, Outcome};
use crate::runs::shared_cap::SharedCap;
use crate::worker::execute_in_foreground;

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
        let cap = SharedCap { app: self.app, limits: &self.spec.limits, runs: ids };
        for ((number, id), (name, settings)) in (1..).zip(&cap.runs).zip(&runs) {
            if self.app.store.find_run(id).await?.is_none_or(|run| run.status != RunStatus::Finished) {
                let name = format!("{name} ({number} of {})", runs.len());
                let spec = AnalysisSpec { limits: cap.limits_for(id).await?, ..spec_of(settings) };
                let run = work_on(self.app, id, &name, spec, &self.dataset, self.stop).await?;
                if run.status != RunStatus::Finished {
                    return Ok(Some(run));
                }
            }
            let outcome = Outcome::of(self.app, id).await;
            outcome.and_then(|outcome| on_finished(id, outcome)).map_err(|error| with_recovery(error, RECOVERY))?;
        }
        Ok(None)
    }
}

/// Starts or resumes one run of several, and shows it on the terminal under its `name`.
pub async fn work_on(
    app: &App,
    id: &str,
    name: &str,
    spec: AnalysisSpec,
    dataset: &Arc<Dataset>,
    stop: &CancellationToken,
) -> anyhow::Result<Run> {
    let watcher = Watcher::new(&spec.settings, dataset.clone(), format!("{name} is run {id}."));
    let request = analysis::create(app, spec, dataset, Some(id.to_owned())).await?;
    note_dropped_caps(app, &request).await?;
    execute_in_foreground(app, request, stop, watcher).await
}
