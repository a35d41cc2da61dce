//! Has trained agents score pairs on the whole graph: those that the user asked about, and the likeliest missing links.

use std::sync::Arc;

use anyhow::bail;
use graphmoot_core::api::Progress;
use graphmoot_core::dataset::{CaseId, Dataset, LinkCandidates, Split, Supervision};
use graphmoot_core::gmagent::{AnalysisSpec, Event, GnnKind, GnnOutputs, MissingLink, MissingLinks, TrainedAgent};

use super::features::FeatureMaker;
use super::log::Log;
use crate::blocking::blocking;
use crate::context::App;
use crate::models::{TrainingInput, TrainingProgress};

/// An event is one line of a run's file.
const LINKS_AN_EVENT: usize = 5000;

/// `input` has the agent's weights, and is frozen.
async fn predict(app: &App, input: &TrainingInput<'_>, supervision: &Supervision) -> anyhow::Result<TrainedAgent> {
    let mut updates = app.models.torch.train(TrainingInput { supervision, ..input.clone() })?;
    match updates.next().await? {
        TrainingProgress::Done { agent, .. } => Ok(agent),
        TrainingProgress::Epoch(_) | TrainingProgress::Predicting { .. } => {
            bail!("{} has no weights to score pairs with", input.agent.title())
        }
    }
}

/// Scores the pairs that the user asked about again, now with the held-out links visible. `input` is what gave
/// `trained`, and `weights` came with it.
pub(super) async fn rescore_asked_pairs(
    app: &App,
    input: &TrainingInput<'_>,
    weights: &[u8],
    trained: &mut TrainedAgent,
) -> anyhow::Result<()> {
    let question = &input.supervision.question;
    let asked: Vec<CaseId> =
        question.cases().filter(|case| question.splits[case.index()] == Split::Unlabelled).collect();
    let has_held_out_links = asked.len() < question.splits.len();
    // A frozen agent has one kind of features, and TAPE has two.
    if !input.settings.reads_paths || asked.is_empty() || !has_held_out_links || input.agent.kind == GnnKind::Tape {
        return Ok(());
    }
    let pairs = asked.iter().map(|case| question.pairs[case.index()]).collect();
    let whole = input.supervision.on_whole_graph(input.dataset, pairs);
    let frozen = input.frozen.clone().unwrap_or((input.features[0].clone(), &trained.record));
    let input = TrainingInput { saved: Some(weights.to_vec()), frozen: Some(frozen), ..input.clone() };
    let rescored = predict(app, &input, &whole).await?;
    for (case, row) in asked.into_iter().zip(rescored.probabilities) {
        trained.probabilities[case.index()] = row;
    }
    Ok(())
}

/// Each node's likeliest missing links, by the vote of `gnns`. `inputs` are frozen, and have their agents' weights. An
/// agent without one abstains.
pub(super) async fn rank_missing_links(
    app: &App,
    dataset: &Arc<Dataset>,
    inputs: &[TrainingInput<'_>],
    gnns: &GnnOutputs,
) -> anyhow::Result<Vec<MissingLink>> {
    let Some(first) = inputs.first() else { return Ok(Vec::new()) };
    let own_dataset = dataset.clone();
    let candidates = blocking(move || LinkCandidates::of(&own_dataset)).await?;
    if candidates.pairs.is_empty() {
        return Ok(Vec::new());
    }
    let whole = first.supervision.on_whole_graph(dataset, candidates.pairs.clone());
    let mut votes = GnnOutputs::default();
    votes.target = gnns.target;
    votes.calibration.clone_from(&gnns.calibration);
    for trained in &gnns.agents {
        let probabilities = match inputs.iter().find(|input| trained.agent == input.agent) {
            Some(input) => predict(app, input, &whole).await?.probabilities,
            None => vec![vec![0.5; 2]; candidates.pairs.len()],
        };
        let record = trained.record.clone();
        votes.agents.push(TrainedAgent { agent: trained.agent.clone(), probabilities, attention: Vec::new(), record });
    }
    blocking(move || MissingLinks::rank(&candidates, &votes)).await
}

/// Ranks a run's missing links with its stored weights, and stores them.
pub(super) async fn suggest_links(
    log: &mut Log<'_>,
    dataset: &Arc<Dataset>,
    supervision: &Supervision,
    spec: &AnalysisSpec,
) -> anyhow::Result<()> {
    let context = log.context;
    let settings = &spec.settings;
    (context.on_progress)(Progress::of("Ranking missing links", 0, 0));
    let mut maker = FeatureMaker::new(context.app, &context.on_progress, dataset, &spec.dataset_id);
    let mut inputs = Vec::new();
    for (trained, &agent) in log.state.gnns.agents.iter().zip(&settings.agents) {
        let saved = context.app.store.run_weights(context.run, agent).await?;
        if saved.is_none() || agent.kind == GnnKind::Tape {
            continue;
        }
        let rows = maker.get(settings.features_of(agent)).await?;
        let frozen = Some((rows.clone(), &trained.record));
        let features = vec![rows];
        inputs.push(TrainingInput {
            agent,
            dataset,
            supervision,
            settings,
            features,
            class_examples: None,
            decoder: None,
            saved,
            frozen,
        });
    }
    let links = rank_missing_links(context.app, dataset, &inputs, &log.state.gnns).await?;
    let events = links.chunks(LINKS_AN_EVENT).map(|links| Event::Suggested { links: links.to_vec() });
    log.record_all(events.collect()).await
}
