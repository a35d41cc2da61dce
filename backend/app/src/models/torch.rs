//! All that the app asks of libtorch. `without_torch.rs` takes this file's place in a build without it.

use std::sync::{Arc, OnceLock};

use anyhow::Context;
use graphmoot_core::api::Progress;
use graphmoot_core::chat::{ChatRequest, Delta, Reply};
use graphmoot_core::dataset::{Dataset, Supervision};
use graphmoot_core::panel::{Event, GnnKind};
use graphmoot_llm::{ChatError, ChatModel, OnDelta};
use graphmoot_models::{Engine, Generation, ModelError, ModelFiles, Priority, TrainingData, TrainingUpdate};

use super::OnProgress;

const ENGINE_GONE: &str = "the model thread has ended";

pub fn device() -> Option<&'static str> {
    Some(graphmoot_models::device_name())
}

pub fn self_check() -> anyhow::Result<String> {
    Ok(graphmoot_models::self_check()?)
}

/// The default first. docs/measurements.md gives the measurements behind the order and the notes.
pub fn built_in_models() -> Vec<(&'static str, &'static str)> {
    let for_gpus = [("local/Qwen/Qwen2.5-1.5B-Instruct", "3.1 GB to download once")];
    let anywhere = [
        ("local/HuggingFaceTB/SmolLM2-135M-Instruct", "0.3 GB to download once; about 10 s a debate on 2 CPU cores"),
        ("local/HuggingFaceTB/SmolLM2-360M-Instruct", "0.7 GB to download once; about 25 s a debate on 2 CPU cores"),
        ("local/HuggingFaceTB/SmolLM2-1.7B-Instruct", "3.4 GB to download once; very slow without a GPU"),
    ];
    for_gpus.into_iter().filter(|_| device() == Some("cuda")).chain(anywhere).collect()
}

pub async fn is_downloaded(name: &str) -> bool {
    ModelFiles::cached(name).await.is_some()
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
        name: &str,
        is_interactive: bool,
        on_progress: OnProgress,
    ) -> anyhow::Result<Arc<dyn ChatModel>> {
        let (activity, report) = (format!("Downloading {name} (MB)"), on_progress.clone());
        let on_bytes =
            move |done: u64, total: u64| report(Progress::of(&activity, done / 1_000_000, total / 1_000_000));
        let files = match ModelFiles::cached(name).await {
            Some(files) => files,
            None => {
                let _turn = self.downloading.lock().await;
                ModelFiles::fetch(name, Arc::new(on_bytes)).await?
            }
        };
        on_progress(Progress::of(format!("Loading {name}"), 0, 0));
        self.engine().load(files.clone()).await?;
        let priority = if is_interactive { Priority::Interactive } else { Priority::Background };
        Ok(Arc::new(LocalModel { engine: self.engine().clone(), files, priority }))
    }

    /// Trains the agents in turn. The events are their epochs and, for each, `Trained`.
    pub async fn train(
        &self,
        dataset: Arc<Dataset>,
        supervision: Supervision,
        agents: Vec<GnnKind>,
        seed: u64,
        events: tokio::sync::mpsc::UnboundedSender<Event>,
    ) -> anyhow::Result<()> {
        let data = Arc::new(crate::app::blocking(move || TrainingData::new(&dataset, supervision)).await?);
        for agent in agents {
            let mut updates = self.engine().train(agent, data.clone(), seed);
            loop {
                match updates.recv().await.context(ENGINE_GONE)? {
                    TrainingUpdate::Epoch(training) => events.send(Event::Epoch { agent, training })?,
                    TrainingUpdate::Done(trained) => break events.send(Event::Trained { agent: trained? })?,
                }
            }
        }
        Ok(())
    }
}

struct LocalModel {
    engine: Engine,
    files: ModelFiles,
    priority: Priority,
}

#[async_trait::async_trait]
impl ChatModel for LocalModel {
    async fn chat(&self, request: &ChatRequest, on_delta: OnDelta<'_>) -> Result<Reply, ChatError> {
        let mut updates = self.engine.generate(self.files.clone(), request.clone(), self.priority);
        loop {
            match updates.recv().await.ok_or_else(|| ChatError::Unusable(ENGINE_GONE.to_owned()))? {
                Generation::Text(text) => on_delta(Delta::Text(text)),
                Generation::Done(Ok(reply)) => return Ok(reply),
                Generation::Done(Err(ModelError::Rejected(cause))) => return Err(ChatError::Failed(cause)),
                Generation::Done(Err(ModelError::Unusable(cause))) => return Err(ChatError::Unusable(cause)),
            }
        }
    }
}
