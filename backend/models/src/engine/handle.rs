//! How other threads give work to the model thread.

use std::sync::mpsc;

use graphmoot_core::chat::ChatRequest;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::sync::oneshot;

use super::command::{Command, Responder, TrainingUpdate};
use super::scheduler::Scheduler;
use crate::error::ModelError;
use crate::files::ModelFiles;
use crate::generation::{Generation, GenerationOptions};
use crate::gnn::TrainingJob;

/// A handle to the model thread. Dropping a receiver that it gave out cancels that piece of work.
#[derive(Clone)]
pub struct Engine {
    commands: mpsc::Sender<Command>,
}

impl Engine {
    pub fn start() -> Self {
        let (commands, inbox) = mpsc::channel();
        std::thread::spawn(move || Scheduler::default().run(&inbox));
        Self { commands }
    }

    pub fn train(&self, job: TrainingJob) -> UnboundedReceiver<TrainingUpdate> {
        let (updates, receiver) = unbounded_channel();
        self.send(Command::Train { job, updates });
        receiver
    }

    /// Loads a language model ahead of its first request.
    pub async fn load(&self, files: ModelFiles) -> Result<(), ModelError> {
        self.call(|responder| Command::Load { files, responder }).await
    }

    /// Other work waits until all the texts are embedded, so they should be few.
    pub async fn embed(&self, files: ModelFiles, texts: Vec<String>) -> Result<Vec<Vec<f32>>, ModelError> {
        self.call(|responder| Command::Embed { files, texts, responder }).await
    }

    /// Requests to one model that overlap in time run as a batch, and read a common start of their prompts once.
    pub fn generate(
        &self,
        files: ModelFiles,
        request: ChatRequest,
        options: GenerationOptions,
    ) -> UnboundedReceiver<Generation> {
        let (updates, receiver) = unbounded_channel();
        self.send(Command::Generate { files, request, options, updates });
        receiver
    }

    async fn call<T>(&self, command: impl FnOnce(Responder<T>) -> Command) -> Result<T, ModelError> {
        let (responder, response) = oneshot::channel();
        self.send(command(responder));
        response.await.unwrap_or(Err(ModelError::EngineStopped))
    }

    /// If the thread has ended, the command is dropped, and the caller finds its channel closed.
    fn send(&self, command: Command) {
        let _ = self.commands.send(command);
    }
}
