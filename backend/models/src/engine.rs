//! The thread on which models live. Work goes a step at a time, so a person's question never waits for a whole job.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use graphmoot_core::chat::{ChatRequest, Reply};
use graphmoot_core::gmagent::{TrainedAgent, Training};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

use crate::decoder::Decoder;
use crate::encoder::Encoder;
use crate::gnn::{Trainer, TrainingJob};
use crate::{ModelError, ModelFiles, device};

/// An experts' model and a summary model.
const MAX_IDLE_DECODERS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Someone is watching.
    Interactive,
    Background,
}

/// How a request is to be answered.
#[derive(Clone, Copy, Debug)]
pub struct Manner {
    pub priority: Priority,
    /// Whether the model uses its thinking mode.
    pub thinks: bool,
}

impl Manner {
    pub const BACKGROUND: Self = Self { priority: Priority::Background, thinks: false };
}

#[derive(Debug)]
pub enum TrainingUpdate {
    Epoch(Training),
    /// With the weights, for [`TrainingJob::saved`].
    Done(Result<(TrainedAgent, Vec<u8>), ModelError>),
}

#[derive(Debug)]
pub enum Generation {
    Text(String),
    Done(Result<Reply, ModelError>),
}

enum Order {
    Train(TrainingJob, UnboundedSender<TrainingUpdate>),
    Embed(ModelFiles, Vec<String>, oneshot::Sender<Result<Vec<Vec<f32>>, ModelError>>),
    Load(ModelFiles, oneshot::Sender<Result<(), ModelError>>),
    Generate(ModelFiles, ChatRequest, Manner, UnboundedSender<Generation>),
}

/// A handle to the thread. Dropping a receiver that it gave out cancels that piece of work.
#[derive(Clone)]
pub struct Engine {
    orders: mpsc::Sender<Order>,
}

impl Engine {
    pub fn start() -> Self {
        let (orders, inbox) = mpsc::channel();
        std::thread::spawn(move || Workshop::default().run(&inbox));
        Self { orders }
    }

    pub fn train(&self, job: TrainingJob) -> UnboundedReceiver<TrainingUpdate> {
        let (updates, receiver) = unbounded_channel();
        let _ = self.orders.send(Order::Train(job, updates));
        receiver
    }

    async fn ask<T>(
        &self,
        order: impl FnOnce(oneshot::Sender<Result<T, ModelError>>) -> Order,
    ) -> Result<T, ModelError> {
        let (done, receiver) = oneshot::channel();
        let _ = self.orders.send(order(done));
        receiver.await.unwrap_or_else(|_| Err(ModelError::Unusable("the model thread has ended".to_owned())))
    }

    pub async fn load(&self, files: ModelFiles) -> Result<(), ModelError> {
        self.ask(|done| Order::Load(files, done)).await
    }

    /// The texts are one step, so they should be few.
    pub async fn embed(&self, files: ModelFiles, texts: Vec<String>) -> Result<Vec<Vec<f32>>, ModelError> {
        self.ask(|done| Order::Embed(files, texts, done)).await
    }

    /// Requests to one model that overlap in time are run as a batch, and share what their prompts share.
    pub fn generate(&self, files: ModelFiles, request: ChatRequest, manner: Manner) -> UnboundedReceiver<Generation> {
        let (updates, receiver) = unbounded_channel();
        let _ = self.orders.send(Order::Generate(files, request, manner, updates));
        receiver
    }
}

#[derive(Default)]
struct Workshop {
    trainers: VecDeque<(Trainer, UnboundedSender<TrainingUpdate>)>,
    /// The one used longest ago comes first.
    decoders: Vec<(ModelFiles, Decoder)>,
    encoder: Option<(ModelFiles, Encoder)>,
}

impl Workshop {
    fn run(mut self, inbox: &mpsc::Receiver<Order>) {
        loop {
            let priority = self.decoders.iter().filter_map(|(_, decoder)| decoder.priority()).min();
            if priority.is_none() && self.trainers.is_empty() {
                let Ok(order) = inbox.recv() else { return };
                self.take(order);
            } else {
                self.step_decoders(priority);
                if priority != Some(Priority::Interactive) {
                    self.step_trainer();
                }
            }
            inbox.try_iter().for_each(|order| self.take(order));
        }
    }

    fn take(&mut self, order: Order) {
        match order {
            Order::Train(job, updates) => match guarded(|| Ok(Trainer::new(job))) {
                Ok(trainer) => self.trainers.push_back((trainer, updates)),
                Err(error) => drop(updates.send(TrainingUpdate::Done(Err(error)))),
            },
            Order::Embed(files, texts, done) => drop(done.send(guarded(|| self.embed(files, &texts)))),
            Order::Load(files, done) => drop(done.send(self.decoder(files).map(drop))),
            Order::Generate(files, request, manner, updates) => {
                let admitted = self
                    .decoder(files)
                    .and_then(|decoder| guarded(|| decoder.admit(&request, manner, updates.clone())));
                if let Err(error) = admitted {
                    let _ = updates.send(Generation::Done(Err(error)));
                }
            }
        }
    }

    fn embed(&mut self, files: ModelFiles, texts: &[String]) -> Result<Vec<Vec<f32>>, ModelError> {
        let encoder = match self.encoder.take().filter(|(loaded, _)| *loaded == files) {
            Some((_, encoder)) => encoder,
            None => Encoder::load(&files, device())?,
        };
        self.encoder.insert((files, encoder)).1.embed(texts)
    }

    fn decoder(&mut self, files: ModelFiles) -> Result<&mut Decoder, ModelError> {
        let decoder = match self.decoders.iter().position(|(loaded, _)| *loaded == files) {
            Some(position) => self.decoders.remove(position).1,
            None => {
                let idle = self.decoders.iter().position(|(_, decoder)| decoder.priority().is_none());
                if let Some(idle) = idle.filter(|_| self.decoders.len() >= MAX_IDLE_DECODERS) {
                    self.decoders.remove(idle);
                }
                guarded(|| Decoder::load(&files, device()))?
            }
        };
        Ok(&mut self.decoders.push_mut((files, decoder)).1)
    }

    fn step_decoders(&mut self, priority: Option<Priority>) {
        for (_, decoder) in
            self.decoders.iter_mut().filter(|(_, decoder)| priority.is_some() && decoder.priority() == priority)
        {
            if let Err(error) = guarded(|| decoder.step()) {
                decoder.fail_all(&error);
            }
        }
    }

    fn step_trainer(&mut self) {
        let Some((mut trainer, updates)) = self.trainers.pop_front() else { return };
        let update = match guarded(|| trainer.step()) {
            Ok(Some(epoch)) => TrainingUpdate::Epoch(epoch),
            Ok(None) => TrainingUpdate::Done(guarded(|| trainer.finish())),
            Err(error) => TrainingUpdate::Done(Err(error)),
        };
        let goes_on = matches!(update, TrainingUpdate::Epoch(_));
        if updates.send(update).is_ok() && goes_on {
            self.trainers.push_back((trainer, updates));
        }
    }
}

/// tch's operators panic where libtorch fails, as when memory runs out. That fails one job, and not the thread.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, ModelError>) -> Result<T, ModelError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map_or("no message", String::as_str);
        let cause = message.split_once("Torch(\"").map_or(message, |(_, cause)| cause);
        Err(ModelError::Unusable(format!("libtorch failed: {}", cause.split("\\n").next().unwrap_or(cause))))
    })
}
