//! The key under which trained weights are cached, and the one-time conversion of weights that were stored nameless.

use graphmoot_core::api::RunSpec;
use graphmoot_core::gmagent::{Agent, AnalysisSpec, Explanation, GnnKind};

use crate::ids::fingerprint;
use crate::models::torch;
use crate::store::{Blob, Store};

/// Nameless weights were only ever trained at this version.
const NAMELESS_TRAINING_VERSION: u32 = 1;

/// A hash of everything that decides what training gives, so that a later run with the same key need not train.
pub fn cache_key(
    training_version: u32,
    spec: &AnalysisSpec,
    agent: Agent,
    explanations: &[Explanation],
) -> anyhow::Result<String> {
    let settings = &spec.settings;
    let layers = (agent.kind == GnnKind::RevGnn).then_some(settings.revgnn_layers);
    let recipe = (agent.kind, settings.features_of(agent), settings.max_epochs, layers, explanations);
    let key = fingerprint(&(training_version, &spec.dataset_id, settings.task, settings.seed, settings.fold, recipe))?;
    if !settings.cross_validates {
        return Ok(key);
    }
    fingerprint(&(key, settings.labels_per_class, settings.adds_training_examples()))
}

/// Converts nameless weights to safetensors, and records the runs that used them. It is safe to interrupt and repeat.
///
/// A build without libtorch cannot name them, and leaves them to one that has it.
pub async fn migrate(store: &Store) -> anyhow::Result<()> {
    if !cfg!(feature = "torch") || !store.has_nameless_weights().await? {
        return Ok(());
    }
    for run in store.runs().await? {
        if let RunSpec::Analysis(spec) = &run.spec {
            migrate_run(store, &run.id, spec).await?;
        }
    }
    // What is left is damaged or TAPE's. Those only ever saved training time: TAPE cannot predict a changed graph.
    store.delete_nameless_weights().await
}

async fn migrate_run(store: &Store, run: &str, spec: &AnalysisSpec) -> anyhow::Result<()> {
    for &agent in &spec.settings.agents {
        let key = cache_key(NAMELESS_TRAINING_VERSION, spec, agent, &[])?;
        if let Some(nameless) = store.nameless_weights(&key).await? {
            let (dataset, supervision) = store.supervised_dataset(spec).await?;
            match torch::convert_nameless_weights(agent, &dataset, &supervision, &spec.settings, &nameless) {
                Ok(named) => store.add_blobs(Blob::Weights, &[(&key, &named)]).await?,
                Err(error) => tracing::warn!(run, "{}'s stored weights are damaged: {error:#}", agent.title()),
            }
        }
        // Runs with the same key share a blob, so an earlier one may have converted it.
        if store.blob(Blob::Weights, &key).await?.is_some() {
            store.set_run_weights(run, agent, &key).await?;
        }
    }
    Ok(())
}
