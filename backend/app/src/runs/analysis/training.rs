//! Trains the agents that a run still lacks, or takes their weights from an earlier run. During a teaching they are
//! the agents that have yet to learn from the panel.

use std::sync::Arc;

use anyhow::Context;
use graphmoot_core::api::Progress;
use graphmoot_core::dataset::{Dataset, FeatureRows, Question, Supervision, Target};
use graphmoot_core::gmagent::{AnalysisSpec, Event, Explanation, FeatureSource, GnnKind, TrainedAgent};

use super::explaining::explain;
use super::features::{FeatureMaker, embed};
use super::graph_size::GraphSize;
use super::link_scoring::rescore_asked_pairs;
use super::log::Log;
use super::memory_check::check_fits;
use crate::asking::Spending;
use crate::models::torch::TRAINING_VERSION;
use crate::models::{Decoder, TrainingInput, TrainingProgress};
use crate::runs::context::RunContext;
use crate::store::Blob;
use crate::weights;

const EPOCHS_AN_EVENT: usize = 5;

pub(super) async fn train_agents(
    log: &mut Log<'_>,
    spending: &mut Spending<'_>,
    dataset: &Arc<Dataset>,
    supervision: &Supervision,
    spec: &AnalysisSpec,
) -> anyhow::Result<()> {
    let context = log.context;
    let store = &context.app.store;
    let settings = &spec.settings;
    let mut maker = FeatureMaker::new(context.app, &context.on_progress, dataset, &spec.dataset_id);
    let teaching = log.state.teaching.as_ref();
    let model_labels = teaching.map(|teaching| teaching.labels.clone()).unwrap_or_default();
    let is_teaching = teaching.is_some();
    let already_trained = teaching.map_or(&log.state.gnns, |teaching| &teaching.gnns).agents.len();
    let supervision = &supervision.with_model_labels(&model_labels);
    // The run may have been specified in another process, or before other programs took the memory.
    let reads_data_features = settings.agents.iter().any(|&agent| settings.features_of(agent) == FeatureSource::Data);
    let data_features = if reads_data_features { Some(maker.get(FeatureSource::Data).await?) } else { None };
    let size = GraphSize::of(dataset, data_features.as_deref(), supervision, settings);
    let estimate = check_fits(&size, spec, already_trained)?;
    if !is_teaching {
        context.observer.estimate(&estimate);
    }

    for &agent in settings.agents.iter().skip(already_trained) {
        let source = settings.features_of(agent);
        let mut features = vec![maker.get(source).await?];
        let mut explanations = Vec::new();
        let mut class_examples = None;
        let mut decoder = None;
        if agent.kind == GnnKind::Tape {
            explanations = explain(log, spending, dataset, spec).await?;
            features.extend(tape_features(context, &explanations, &supervision.question).await?);
        } else if agent.kind == GnnKind::GraphGpt {
            let found = context.app.models.torch.decoder(settings.graphgpt_decoder(), &context.on_progress).await;
            decoder = Some(found.context("GraphGPT has no language model")?);
        } else if settings.adds_training_examples() {
            class_examples = maker.of_classes(source, &supervision.question).await?;
        }
        let key = weights::cache_key(TRAINING_VERSION, spec, agent, &explanations)?;
        let key = weights::key_with_decoder(key, decoder.as_ref().map(Decoder::revision))?;
        let key = weights::taught_key(key, &model_labels)?;
        let mut input = TrainingInput {
            agent,
            dataset,
            supervision,
            settings,
            features,
            class_examples,
            decoder,
            saved: None,
            frozen: None,
        };
        input.saved = weights::cached(store, &key, &input).await?;
        let (mut trained, weights) = train(log, input.clone()).await?;
        rescore_asked_pairs(context.app, &input, &weights, &mut trained).await?;
        // The reference goes first, since until then deleting another run can free reused weights.
        store.set_taught_weights(context.run, agent, &model_labels, &key).await?;
        if !trained.record.was_reused || !store.has_blob(Blob::Weights, &key).await? {
            store.add_blobs(Blob::Weights, &[(&key, &weights)]).await?;
        }
        let event = if is_teaching { Event::Retrained { agent: trained } } else { Event::Trained { agent: trained } };
        log.record(event).await?;
    }
    Ok(())
}

/// The explanations' embeddings and, where nodes are classified, the model's ranking of the classes.
async fn tape_features(
    context: &RunContext<'_>,
    explanations: &[Explanation],
    question: &Question,
) -> anyhow::Result<Vec<Arc<FeatureRows>>> {
    let texts: Vec<&str> = explanations.iter().map(|explanation| explanation.text.as_str()).collect();
    let mut features = vec![Arc::new(embed(context.app, &context.on_progress, &texts).await?)];
    if question.target != Target::Link {
        features.push(Arc::new(Explanation::ranking_features(explanations, question.classes.len())));
    }
    Ok(features)
}

/// Returns the agent's predictions and its weights.
async fn train(log: &mut Log<'_>, input: TrainingInput<'_>) -> anyhow::Result<(TrainedAgent, Vec<u8>)> {
    let agent = input.agent;
    let is_teaching = log.state.teaching.is_some();
    let activity = format!("{} {}", if is_teaching { "Teaching" } else { "Training" }, agent.title());
    let mut updates = log.context.app.models.torch.train(input)?;
    loop {
        match updates.next().await? {
            TrainingProgress::Epoch(training) => {
                (log.context.on_progress)(Progress::of(&activity, training.epoch as u64, training.max_epochs as u64));
                // The training curves are those of the first training.
                if !is_teaching && (training.epoch % EPOCHS_AN_EVENT == 0 || training.epoch == 1) {
                    log.record(Event::Epoch { agent, training }).await?;
                }
            }
            TrainingProgress::Predicting { done, total } => {
                let activity = format!("Predicting with {}", agent.title());
                (log.context.on_progress)(Progress::of(activity, done as u64, total as u64));
            }
            TrainingProgress::Done { agent, weights } => return Ok((agent, weights)),
        }
    }
}
