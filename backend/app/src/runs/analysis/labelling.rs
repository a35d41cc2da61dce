//! The loop of labelling: which nodes to offer, the Update that learns from their labels, and what it changed.

use graphmoot_core::api::{BeforeUpdate, LabellingProgress, QueuedNode, RunSpec, RunStatus};
use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{
    Accuracy, AnalysisState, Settings, UserLabels, cases_to_label, label_changes, label_queue,
};

use super::corrections::{self, find_correctable};
use super::log::replay;
use super::outcome::Outcome;
use super::setup::{create, resumable_run_id};
use crate::blocking::blocking;
use crate::context::App;
use crate::refusal::Refusal;
use crate::store::RunRequest;

/// Up to `count` nodes without a label of the user's, with the most helpful first.
pub async fn queue(app: &App, id: &str, count: usize) -> anyhow::Result<Vec<QueuedNode>> {
    find_correctable(app, id).await?;
    let Outcome { state, dataset, spec, user_labels, .. } = Outcome::of(app, id).await?;
    let rank = move || {
        let question = &state.question;
        let is_unlabelled = |case: &CaseId| user_labels.label(question, &dataset, *case).is_none();
        // Nodes that were labelled since the training are ranked too, so that the queue does not go on with their likes.
        let is_candidate = |case: &CaseId| is_unlabelled(case) || question.correction(*case).is_none();
        let candidates: Vec<CaseId> = cases_to_label(question, &spec.settings).filter(is_candidate).collect();
        let labelled_since = candidates.iter().filter(|case| !is_unlabelled(case)).count();
        let queued_node = |case: CaseId| {
            let label = user_labels.final_label(&state, &dataset, case);
            let id = dataset.nodes[case.index()].id.clone();
            QueuedNode { case, id, suggestion: label.labels, confidence: label.confidence }
        };
        let cases = label_queue(state.final_gnns(), question, &dataset.edges, &candidates, count + labelled_since);
        cases.into_iter().filter(is_unlabelled).take(count).map(queued_node).collect()
    };
    blocking(rank).await
}

/// The analysis that follows this one with the corrections as they are now. The same corrections give the same run, so
/// that two tabs, or a request that is sent again, start only one.
pub async fn update(app: &App, id: &str) -> anyhow::Result<RunRequest> {
    let spec = find_correctable(app, id).await?;
    let updated = spec.updated(id, corrections::current(app, id, &spec).await?);
    let dataset = app.store.dataset(&spec.dataset_id).await?;
    updated.settings.supervision(&dataset).map_err(Refusal::invalid)?;
    let update_id = resumable_run_id(app, &updated, 0).await?;
    create(app, updated, &dataset, Some(update_id)).await
}

pub async fn progress(app: &App, id: &str) -> anyhow::Result<LabellingProgress> {
    find_correctable(app, id).await?;
    let Outcome { state, dataset, spec, .. } = Outcome::of(app, id).await?;
    let later_update = later_update(app, id, spec.first_run(id)).await?;
    let previous = match &spec.update_of {
        Some(update_of) => trained_analysis(app, &update_of.run).await?,
        None => None,
    };
    let measure = move || {
        let question = &state.question;
        let user_labels = UserLabels::of(question, &spec.settings);
        let predicted = question.open_cases().filter(|&case| user_labels.label(question, &dataset, case).is_none());
        let before = previous.map(|(settings, before)| BeforeUpdate {
            accuracy: Accuracy::of(&before, &dataset, &settings),
            changes: label_changes(&before, &state, predicted),
        });
        LabellingProgress { accuracy: Accuracy::of(&state, &dataset, &spec.settings), before, later_update }
    };
    blocking(measure).await
}

/// `None` if the run has been deleted, or has no predictions.
async fn trained_analysis(app: &App, id: &str) -> anyhow::Result<Option<(Settings, AnalysisState)>> {
    let Some(RunSpec::Analysis(spec)) = app.store.find_run(id).await?.map(|run| run.spec) else { return Ok(None) };
    let state = replay(&app.store, id).await?;
    Ok(state.conflicts.is_some().then_some((spec.settings, state)))
}

async fn later_update(app: &App, id: &str, first_run: &str) -> anyhow::Result<Option<String>> {
    let mut later = app.store.runs().await?.into_iter().take_while(|run| run.id != id);
    let is_usable = |status: RunStatus| status == RunStatus::Finished || status.is_active();
    let newest = later.find(|run| is_usable(run.status) && run.first_of_updates() == Some(first_run));
    Ok(newest.map(|run| run.id))
}
