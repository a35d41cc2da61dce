//! The key under which trained weights are cached, and the one-time conversion of weights that were stored nameless.

use graphmoot_core::api::RunSpec;
use graphmoot_core::dataset::{Answer, CaseId};
use graphmoot_core::gmagent::{Agent, AnalysisSpec, Explanation, GnnKind};

use crate::ids::fingerprint;
use crate::models::{TrainingInput, torch};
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
    let mut key =
        fingerprint(&(training_version, &spec.dataset_id, settings.task, settings.seed, settings.fold, recipe))?;
    if !settings.corrections.is_empty() {
        key = fingerprint(&(key, &settings.corrections))?;
    }
    if settings.refits {
        return fingerprint(&(key, "refitted"));
    }
    if settings.reads_paths {
        return fingerprint(&(key, "paths"));
    }
    if !settings.cross_validates {
        return Ok(key);
    }
    fingerprint(&(key, settings.labels_per_class, settings.adds_training_examples()))
}

/// The key of GraphGPT's training through this revision of its language model.
pub fn key_with_decoder(key: String, revision: Option<&str>) -> anyhow::Result<String> {
    match revision {
        Some(revision) => fingerprint(&(key, revision)),
        None => Ok(key),
    }
}

/// The key of the same training with the `model_labels` as further labels.
pub fn taught_key(key: String, model_labels: &[(CaseId, Answer)]) -> anyhow::Result<String> {
    if model_labels.is_empty() { Ok(key) } else { fingerprint(&(key, model_labels)) }
}

/// Converts nameless weights to safetensors, and records the runs that used them. It is safe to interrupt and repeat.
///
/// A build without libtorch cannot name them, and leaves them to one that has it.
pub async fn migrate(store: &Store) -> anyhow::Result<()> {
    let nameless_ids = store.nameless_weight_ids().await?;
    if !cfg!(feature = "torch") || nameless_ids.is_empty() {
        return Ok(());
    }
    // Runs may share a blob. All are recorded before any is converted, or an interruption would leave some unrecorded.
    let mut conversions = Vec::new();
    for run in store.runs().await? {
        let RunSpec::Analysis(spec) = run.spec else { continue };
        let mut keys = Vec::new();
        for &agent in &spec.settings.agents {
            let key = cache_key(NAMELESS_TRAINING_VERSION, &spec, agent, &[])?;
            if nameless_ids.contains(&key) {
                store.set_run_weights(&run.id, agent, &key).await?;
                keys.push((agent, key));
            }
        }
        if !keys.is_empty() {
            conversions.push((run.id, spec, keys));
        }
    }
    for (run, spec, keys) in conversions {
        if let Err(error) = convert_run(store, &run, &spec, &keys).await {
            tracing::warn!(run, "the run's stored weights cannot be converted: {error:#}");
        }
    }
    // TAPE's are always left, since their key and their shapes depend on a model's explanations.
    store.defer_nameless_weights().await
}

async fn convert_run(store: &Store, run: &str, spec: &AnalysisSpec, keys: &[(Agent, String)]) -> anyhow::Result<()> {
    let (dataset, supervision) = store.supervised_dataset(spec).await?;
    for (agent, key) in keys {
        let Some(nameless) = store.nameless_weights(key).await? else { continue };
        match torch::convert_nameless_weights(*agent, &dataset, &supervision, &spec.settings, &[], &nameless) {
            Ok(named) => store.add_blobs(Blob::Weights, &[(key, &named)]).await?,
            Err(error) => tracing::warn!(run, %agent, "the agent's stored weights cannot be converted: {error:#}"),
        }
    }
    Ok(())
}

/// The weights that an earlier analysis trained on the same input, if there are any.
pub async fn cached(store: &Store, key: &str, input: &TrainingInput<'_>) -> anyhow::Result<Option<Vec<u8>>> {
    if let Some(weights) = store.blob(Blob::Weights, key).await? {
        return Ok(Some(weights));
    }
    let Some(nameless) = store.deferred_weights(key).await? else { return Ok(None) };
    let further_inputs: Vec<usize> = input.features.iter().skip(1).map(|rows| rows.width()).collect();
    let TrainingInput { agent, dataset, supervision, settings, .. } = *input;
    // Damaged weights are trained again.
    let Ok(named) = torch::convert_nameless_weights(agent, dataset, supervision, settings, &further_inputs, &nameless)
    else {
        return Ok(None);
    };
    store.add_blobs(Blob::Weights, &[(key, &named)]).await?;
    Ok(Some(named))
}
