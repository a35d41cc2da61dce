//! All that the app asks of libtorch. `without_torch.rs` takes this file's place in a build without it.

use std::sync::{Arc, OnceLock};

use anyhow::Context;
use graphmoot_core::api::Progress;
use graphmoot_core::chat::{ChatRequest, Delta, Reply};
use graphmoot_core::tuning::TuningState;
use graphmoot_llm::{ChatError, ChatErrorKind, ChatModel, OnDelta};
use graphmoot_models::{
    Design, DownloadProgress, Engine, Frozen, Generation, GenerationOptions, LanguageInput, ModelError, ModelFiles,
    Priority, TrainingGraph, TrainingJob, TrainingUpdate, TuningJob, fetch_decoder, fetch_encoder,
};
pub use graphmoot_models::{SENTENCE_ENCODER, TRAINING_VERSION, adapter_version, convert_nameless_weights, is_offline};

use super::built_in::Memory;
use super::inputs::{AdapterJob, Decoder, TrainingInput, TrainingProgress};
use super::revision::REVISION_SETTING;
use super::spec::LocalSpec;
use crate::progress::OnProgress;

pub fn device() -> Option<&'static str> {
    Some(graphmoot_models::device_name())
}

/// Takes the value of `--device`.
pub fn choose_device(name: &str) -> anyhow::Result<()> {
    Ok(graphmoot_models::choose_device(name)?)
}

pub fn check_device() -> anyhow::Result<()> {
    Ok(graphmoot_models::check_device()?)
}

pub fn describe_device() -> anyhow::Result<String> {
    Ok(graphmoot_models::describe_device()?)
}

pub fn self_check() -> anyhow::Result<String> {
    Ok(graphmoot_models::self_check()?)
}

pub fn memory() -> Option<Memory> {
    Some(Memory { bytes: graphmoot_models::memory_for_models(), is_on_gpu: device() == Some("cuda") })
}

pub async fn is_downloaded(name: &str) -> bool {
    ModelFiles::cached(name).await.is_some()
}

/// `None` if the model has yet to be downloaded.
pub async fn revision(name: &str) -> Option<String> {
    Some(ModelFiles::cached(name).await?.revision().to_owned())
}

#[derive(Default)]
pub struct Torch {
    engine: OnceLock<Engine>,
    /// A second download of the same file would time out on the first one's lock.
    downloading: tokio::sync::Mutex<()>,
}

impl Torch {
    fn engine(&self) -> &Engine {
        self.engine.get_or_init(Engine::start)
    }

    pub async fn load(
        &self,
        LocalSpec { name, thinks }: LocalSpec<'_>,
        is_interactive: bool,
        on_progress: OnProgress,
    ) -> anyhow::Result<Arc<dyn ChatModel>> {
        let files = self.files(name, &on_progress, |on_bytes| fetch_decoder(name, on_bytes)).await?;
        on_progress(Progress::of(format!("Loading {name}"), 0, 0));
        self.engine().load(files.clone()).await?;
        let priority = if is_interactive { Priority::Interactive } else { Priority::Background };
        Ok(Arc::new(LocalModel {
            engine: self.engine().clone(),
            files,
            options: GenerationOptions { priority, thinks },
        }))
    }

    async fn files<Fetching: Future<Output = Result<ModelFiles, ModelError>>>(
        &self,
        name: &str,
        on_progress: &OnProgress,
        fetch: impl FnOnce(DownloadProgress) -> Fetching,
    ) -> Result<ModelFiles, ModelError> {
        if let Some(files) = ModelFiles::cached(name).await {
            return Ok(files);
        }
        let activity = format!("Downloading {name} (MB)");
        let report = on_progress.clone();
        let _turn = self.downloading.lock().await;
        fetch(Arc::new(move |done, total| report(Progress::of(&activity, done / 1_000_000, total / 1_000_000)))).await
    }

    /// Finds or downloads the local model that `spec` names, and does not load it.
    pub async fn decoder(&self, spec: &str, on_progress: &OnProgress) -> anyhow::Result<Decoder> {
        let LocalSpec { name, .. } = LocalSpec::of(spec).with_context(|| format!("{spec} is not a local model"))?;
        Ok(self.files(name, on_progress, |on_bytes| fetch_decoder(name, on_bytes)).await?)
    }

    pub async fn encoder(&self, on_progress: OnProgress) -> anyhow::Result<Encoder> {
        let fetch = |on_bytes| fetch_encoder(SENTENCE_ENCODER, on_bytes);
        Ok(Encoder { engine: self.engine().clone(), files: self.files(SENTENCE_ENCODER, &on_progress, fetch).await? })
    }

    /// Has libtorch to itself and does not go through the engine, so it is for a command that does nothing else.
    pub async fn tune(
        &self,
        AdapterJob { base, examples, recipe, folder }: AdapterJob,
        on_progress: OnProgress,
        should_continue: impl FnMut(&TuningState) -> bool + Send + 'static,
    ) -> anyhow::Result<TuningState> {
        let files = self.files(&base, &on_progress, |on_bytes| fetch_decoder(&base, on_bytes)).await?;
        on_progress(Progress::of(format!("Loading {base}"), 0, 0));
        let job = TuningJob { files, base, examples, recipe, folder };
        Ok(crate::blocking::blocking(move || graphmoot_models::tune(job, should_continue)).await??)
    }

    pub fn train(&self, input: TrainingInput) -> anyhow::Result<TrainingUpdates> {
        let TrainingInput { agent, dataset, supervision, settings, features, class_examples, decoder, saved, frozen } =
            input;
        let texts = || dataset.nodes.iter().map(|node| node.text.clone()).collect();
        let node_count = dataset.nodes.len();
        let node_types = dataset.node_types.clone();
        let graph = Arc::new(TrainingGraph { node_count, node_types, supervision: supervision.clone() });
        let seed = settings.seed;
        let max_epochs = settings.max_epochs;
        let revgnn_layers = settings.revgnn_layers;
        Ok(TrainingUpdates(self.engine().train(TrainingJob {
            agent,
            graph,
            feature_source: settings.features_of(agent),
            features,
            class_examples,
            self_trains: settings.adds_training_examples(),
            refits: settings.refits,
            reads_paths: settings.reads_paths,
            seed,
            max_epochs,
            revgnn_layers,
            design: Design::default(),
            language: decoder.map(|decoder| Arc::new(LanguageInput { decoder, texts: texts() })),
            saved,
            frozen: frozen.map(|(features, record)| Frozen { features, scaling: record.scaling }),
        })))
    }
}

pub struct Encoder {
    engine: Engine,
    files: ModelFiles,
}

impl Encoder {
    pub async fn embed(&self, texts: Vec<String>) -> anyhow::Result<Vec<Vec<f32>>> {
        Ok(self.engine.embed(self.files.clone(), texts).await?)
    }
}

/// Dropping it stops the training.
pub struct TrainingUpdates(tokio::sync::mpsc::UnboundedReceiver<TrainingUpdate>);

impl TrainingUpdates {
    pub async fn next(&mut self) -> anyhow::Result<TrainingProgress> {
        Ok(match self.0.recv().await.ok_or(ModelError::EngineStopped)? {
            TrainingUpdate::Epoch(training) => TrainingProgress::Epoch(training),
            TrainingUpdate::Predicting { done, total } => TrainingProgress::Predicting { done, total },
            TrainingUpdate::Done(result) => {
                let (agent, weights) = result?;
                TrainingProgress::Done { agent, weights }
            }
        })
    }
}

struct LocalModel {
    engine: Engine,
    files: ModelFiles,
    options: GenerationOptions,
}

#[async_trait::async_trait]
impl ChatModel for LocalModel {
    async fn chat(&self, request: &ChatRequest, on_delta: OnDelta<'_>) -> Result<Reply, ChatError> {
        let mut updates = self.engine.generate(self.files.clone(), request.clone(), self.options);
        while let Some(update) = updates.recv().await {
            match update {
                Generation::Text(text) => on_delta(Delta::Text(text)),
                Generation::Done(Ok(mut reply)) => {
                    reply.settings[REVISION_SETTING] = self.files.revision().into();
                    return Ok(reply);
                }
                Generation::Done(Err(ModelError::Rejected(cause))) => {
                    return Err(ChatError::unbilled(ChatErrorKind::Failed, cause));
                }
                Generation::Done(Err(error)) => return Err(ChatError::unbilled(ChatErrorKind::Unusable, error)),
            }
        }
        Err(ChatError::unbilled(ChatErrorKind::Unusable, ModelError::EngineStopped))
    }
}
