//! Interleaves the models' work a step at a time, so that a person's question never waits for a whole job.
//!
//! A send fails only where the caller has stopped listening, so such failures are ignored.

use std::collections::VecDeque;
use std::sync::mpsc;

use graphmoot_core::chat::ChatRequest;
use tokio::sync::mpsc::UnboundedSender;

use super::command::{Command, TrainingUpdate};
use crate::decoder::Decoder;
use crate::device::selected_device;
use crate::encoder::Encoder;
use crate::error::ModelError;
use crate::files::ModelFiles;
use crate::generation::{Generation, GenerationOptions, Priority};
use crate::gnn::{AgentTraining, TrainingJob, TrainingStep, start_training};
use crate::panics::catch_panic;

/// Room for the experts' model and the summary agent's.
const MAX_IDLE_DECODERS: usize = 2;

struct Loaded<Model> {
    files: ModelFiles,
    model: Model,
}

#[derive(Default)]
pub(super) struct Scheduler {
    /// They take turns, an epoch each.
    trainers: VecDeque<(Box<dyn AgentTraining>, UnboundedSender<TrainingUpdate>)>,
    /// The least recently used comes first.
    decoders: Vec<Loaded<Decoder>>,
    encoder: Option<Loaded<Encoder>>,
}

impl Scheduler {
    /// Returns once it is idle and every handle has been dropped.
    pub fn run(mut self, inbox: &mpsc::Receiver<Command>) {
        loop {
            let most_urgent = self.decoders.iter().filter_map(|decoder| decoder.model.priority()).min();
            match most_urgent {
                Some(Priority::Interactive) => self.step_decoders(Priority::Interactive),
                Some(Priority::Background) => {
                    self.step_decoders(Priority::Background);
                    self.step_trainer();
                }
                None if !self.trainers.is_empty() => self.step_trainer(),
                None => {
                    let Ok(command) = inbox.recv() else { return };
                    self.handle(command);
                }
            }
            for command in inbox.try_iter() {
                self.handle(command);
            }
        }
    }

    fn handle(&mut self, command: Command) {
        match command {
            Command::Train { job, updates } => self.start_training(job, updates),
            Command::Embed { files, texts, responder } => {
                let embeddings = catch_panic(|| self.encoder(files)?.embed(&texts));
                let _ = responder.send(embeddings);
            }
            Command::Load { files, responder } => {
                let loaded = self.decoder(files).map(|_| ());
                let _ = responder.send(loaded);
            }
            Command::Generate { files, request, options, updates } => {
                if let Err(error) = self.start_generating(files, &request, options, updates.clone()) {
                    let _ = updates.send(Generation::Done(Err(error)));
                }
            }
        }
    }

    fn start_training(&mut self, job: TrainingJob, updates: UnboundedSender<TrainingUpdate>) {
        match catch_panic(|| start_training(job)) {
            Ok(trainer) => self.trainers.push_back((trainer, updates)),
            Err(error) => {
                let _ = updates.send(TrainingUpdate::Done(Err(error)));
            }
        }
    }

    fn start_generating(
        &mut self,
        files: ModelFiles,
        request: &ChatRequest,
        options: GenerationOptions,
        updates: UnboundedSender<Generation>,
    ) -> Result<(), ModelError> {
        let decoder = self.decoder(files)?;
        catch_panic(|| decoder.add_request(request, options, updates))
    }

    /// Loads the encoder, unless it is loaded already.
    fn encoder(&mut self, files: ModelFiles) -> Result<&Encoder, ModelError> {
        let loaded = match self.encoder.take().filter(|loaded| loaded.files == files) {
            Some(loaded) => loaded,
            None => Loaded { model: Encoder::load(&files, selected_device()?)?, files },
        };
        Ok(&self.encoder.insert(loaded).model)
    }

    /// Loads the decoder, unless it is loaded already, and makes it the most recently used.
    fn decoder(&mut self, files: ModelFiles) -> Result<&mut Decoder, ModelError> {
        let loaded = match self.decoders.iter().position(|loaded| loaded.files == files) {
            Some(position) => self.decoders.remove(position),
            None => {
                self.make_room_for_a_decoder();
                let model = catch_panic(|| Decoder::load(&files, selected_device()?))?;
                Loaded { files, model }
            }
        };
        Ok(&mut self.decoders.push_mut(loaded).model)
    }

    fn make_room_for_a_decoder(&mut self) {
        if self.decoders.len() >= MAX_IDLE_DECODERS
            && let Some(idle) = self.decoders.iter().position(|decoder| decoder.model.priority().is_none())
        {
            self.decoders.remove(idle);
        }
    }

    fn step_decoders(&mut self, priority: Priority) {
        for Loaded { model: decoder, .. } in &mut self.decoders {
            if decoder.priority() != Some(priority) {
                continue;
            }
            if let Err(error) = catch_panic(|| decoder.step()) {
                decoder.fail_all(&error);
            }
        }
    }

    fn step_trainer(&mut self) {
        let Some((mut trainer, updates)) = self.trainers.pop_front() else { return };
        let update = match catch_panic(|| trainer.step()) {
            Ok(Some(TrainingStep::Epoch(epoch))) => TrainingUpdate::Epoch(epoch),
            Ok(Some(TrainingStep::Predicting { done, total })) => TrainingUpdate::Predicting { done, total },
            Ok(None) => TrainingUpdate::Done(catch_panic(|| trainer.finish())),
            Err(error) => TrainingUpdate::Done(Err(error)),
        };
        let is_done = matches!(update, TrainingUpdate::Done(_));
        let is_cancelled = updates.send(update).is_err();
        if !is_done && !is_cancelled {
            self.trainers.push_back((trainer, updates));
        }
    }
}
