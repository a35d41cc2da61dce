//! The messages to and from the model thread.

use graphmoot_core::chat::ChatRequest;
use graphmoot_core::gmagent::{TrainedAgent, Training};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;

use crate::error::ModelError;
use crate::files::ModelFiles;
use crate::generation::{Generation, GenerationOptions};
use crate::gnn::TrainingJob;

#[derive(Debug)]
pub enum TrainingUpdate {
    Epoch(Training),
    /// GraphGPT takes many steps to predict.
    Predicting {
        done: usize,
        total: usize,
    },
    /// The predictions, and the weights as safetensors, for [`TrainingJob::saved`].
    Done(Result<(TrainedAgent, Vec<u8>), ModelError>),
}

pub(super) type Responder<T> = oneshot::Sender<Result<T, ModelError>>;

pub(super) enum Command {
    Train {
        job: TrainingJob,
        updates: UnboundedSender<TrainingUpdate>,
    },
    Embed {
        files: ModelFiles,
        texts: Vec<String>,
        responder: Responder<Vec<Vec<f32>>>,
    },
    Load {
        files: ModelFiles,
        responder: Responder<()>,
    },
    Generate {
        files: ModelFiles,
        request: ChatRequest,
        options: GenerationOptions,
        updates: UnboundedSender<Generation>,
    },
}
