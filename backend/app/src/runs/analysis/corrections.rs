//! Reads and changes the corrections that an analysis shares with its Updates.

use anyhow::ensure;
use graphmoot_core::dataset::{CorrectionRules, Corrections, InvalidCorrection, MAX_CORRECTIONS};
use graphmoot_core::gmagent::AnalysisSpec;

use super::setup::find;
use crate::context::App;
use crate::refusal::Refusal;

/// Those that the run was trained on, with every change that was made in it or in any other run of its chain.
pub async fn current(app: &App, id: &str, spec: &AnalysisSpec) -> anyhow::Result<Corrections> {
    let changes = app.store.correction_changes(spec.first_run(id)).await?;
    Ok(spec.settings.corrections.clone().with(&changes))
}

/// Stores all of the changes or none, and returns the corrections as they then are.
pub async fn change(app: &App, id: &str, changes: &Corrections) -> anyhow::Result<Corrections> {
    let spec = find_correctable(app, id).await?;
    let dataset = app.store.dataset(&spec.dataset_id).await?;
    let rules = CorrectionRules::of(&dataset);
    for (node, labels) in changes.iter() {
        rules.check(node, labels).map_err(Refusal::invalid)?;
    }
    let count = current(app, id, &spec).await?.with(changes).len();
    ensure!(count <= MAX_CORRECTIONS, Refusal::invalid(InvalidCorrection::TooMany));
    app.store.add_correction_changes(spec.first_run(id), changes).await?;
    current(app, id, &spec).await
}

pub(super) async fn find_correctable(app: &App, id: &str) -> anyhow::Result<AnalysisSpec> {
    let (_, spec) = find(app, id).await?;
    match spec.why_not_correctable() {
        Some(reason) => Err(Refusal::Invalid(format!("the run {id} cannot be corrected, since {reason}")).into()),
        None => Ok(spec),
    }
}
