//! Each experiment's graded items.

use std::collections::BTreeMap;

use graphmoot_core::api::RunStatus;
use graphmoot_core::modqa::report::RunRows;
use strum::VariantArray;

use super::experiment::Experiment;
use super::plan::PlannedRun;
use crate::context::App;
use crate::runs::benchmark::results::rows_of;

pub struct Results(BTreeMap<Experiment, Vec<RunRows>>);

impl Results {
    /// An experiment has its finished repeats or, if there is none, as much of its first as has been answered.
    pub async fn of(app: &App, runs: &[PlannedRun]) -> anyhow::Result<Self> {
        let mut results = BTreeMap::new();
        for &experiment in Experiment::VARIANTS {
            let ids = runs.iter().filter(|run| run.experiment == experiment).map(|run| run.request.run.as_str());
            let ids: Vec<&str> = ids.collect();
            let mut used = Vec::new();
            for &id in &ids {
                if app.store.run(id).await?.status == RunStatus::Finished {
                    used.push(id);
                }
            }
            if used.is_empty() {
                used.extend(ids.first());
            }
            results.insert(experiment, rows_of(app, &used).await?);
        }
        Ok(Self(results))
    }

    pub(super) fn repeats(&self, experiment: Experiment) -> &[RunRows] {
        self.0.get(&experiment).map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.0.values().flatten().all(|run| run.rows.is_empty())
    }
}
