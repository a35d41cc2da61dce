//! Trains the agents that a run still lacks, or takes their weights from an earlier run.

use std::sync::Arc;

use graphmoot_core::api::{AnalysisSpec, Progress};
use graphmoot_core::dataset::{Dataset, Supervision, Target};
use graphmoot_core::gmagent::{Agent, Event, Explanation, GnnKind};

use super::features::{FeatureMaker, embed};
use super::{Log, explaining};
use crate::app::fingerprint;
use crate::models::torch::TRAINING_VERSION;
use crate::models::{Learnt, Lesson};
use crate::store::Blob;

const EPOCHS_AN_EVENT: usize = 5;

pub(super) fn weights_key(spec: &AnalysisSpec, agent: Agent, explanations: &[Explanation]) -> anyhow::Result<String> {
    let settings = &spec.settings;
    let layers = (agent.kind == GnnKind::RevGnn).then_some(settings.revgnn_layers);
    let recipe = (agent.kind, settings.features_of(agent), settings.max_epochs, layers, explanations);
    let key = fingerprint(&(TRAINING_VERSION, &spec.dataset_id, settings.task, settings.seed, settings.fold, recipe))?;
    if settings.cross_validates {
        fingerprint(&(key, settings.labels_per_class, settings.adds_training_examples()))
    } else {
        Ok(key)
    }
}

pub(super) async fn train(
    log: &mut Log<'_>,
    dataset: &Arc<Dataset>,
    supervision: &Supervision,
    spec: &AnalysisSpec,
) -> anyhow::Result<()> {
    let work = log.work;
    let settings = &spec.settings;
    let mut maker = FeatureMaker::new(work.app, &work.report, dataset, &spec.dataset_id);
    for &agent in settings.agents.iter().skip(log.state.gnns.agents.len()) {
        let source = settings.features_of(agent);
        let mut features = vec![maker.get(source).await?];
        let mut explanations = Vec::new();
        if agent.kind == GnnKind::Tape {
            explanations = explaining::explain(log, dataset, spec).await?;
            features.push(Arc::new(
                embed(
                    work.app,
                    &work.report,
                    &explanations.iter().map(|explanation| explanation.text.as_str()).collect::<Vec<_>>(),
                )
                .await?,
            ));
            if supervision.question.target != Target::Link {
                features
                    .push(Arc::new(Explanation::ranking_features(&explanations, supervision.question.classes.len())));
            }
        }
        let class_examples = if settings.adds_training_examples() && agent.kind != GnnKind::Tape {
            maker.of_classes(source, &supervision.question).await?
        } else {
            None
        };
        let key = weights_key(spec, agent, &explanations)?;
        let saved = work.app.store.blob(Blob::Weights, &key).await?;
        let mut learning = work.app.models.torch.train(Lesson {
            agent,
            dataset,
            supervision,
            settings,
            features,
            class_examples,
            saved,
            frozen: None,
        })?;
        loop {
            match learning.next().await? {
                Learnt::Epoch(training) => {
                    (work.report)(Progress::of(
                        format!("Training {}", agent.title()),
                        training.epoch as u64,
                        training.max_epochs as u64,
                    ));
                    if training.epoch % EPOCHS_AN_EVENT == 0 || training.epoch == 1 {
                        log.record(vec![Event::Epoch { agent, training }]).await?;
                    }
                }
                Learnt::All(trained, weights) => {
                    if !trained.record.was_reused {
                        work.app.store.add_blobs(Blob::Weights, &[(&key, &weights)]).await?;
                    }
                    break log.record(vec![Event::Trained { agent: trained }]).await?;
                }
            }
        }
    }
    Ok(())
}
