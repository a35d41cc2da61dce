//! Trains an agent at several widths and depths side by side, and keeps the one that does best on validation.

use graphmoot_core::gmagent::{NetworkSize, TrainedAgent, TriedSize};

use super::agent_training::{AgentTraining, TrainingStep};
use super::design::Design;
use super::job::TrainingJob;
use super::trainer::Trainer;
use crate::error::{ModelError, TrainingError};

/// A size that is behind another is given up after this many epochs without improving.
const PATIENCE_WHEN_BEHIND: usize = 10;

pub(super) struct SizeSearch {
    /// One for each of [`NetworkSize::CANDIDATES`].
    trainers: Vec<Trainer>,
}

impl SizeSearch {
    pub fn new(job: &TrainingJob) -> Result<Self, ModelError> {
        let of_size = |size| Trainer::new(TrainingJob { design: Design { size, ..job.design.clone() }, ..job.clone() });
        Ok(Self { trainers: NetworkSize::CANDIDATES.into_iter().map(of_size).collect::<Result<_, _>>()? })
    }

    fn criteria(&self) -> impl DoubleEndedIterator<Item = f64> + ExactSizeIterator {
        self.trainers.iter().map(|trainer| trainer.best_criterion().unwrap_or(0.0))
    }

    /// The position of the best so far, or of the first among equals.
    fn leader(&self) -> usize {
        let best = self.criteria().enumerate().rev().max_by(|(_, a), (_, b)| a.total_cmp(b));
        best.map_or(0, |(position, _)| position)
    }
}

impl AgentTraining for SizeSearch {
    /// An epoch of each size that is still training. It reports the leader's, or else another's.
    fn step(&mut self) -> Result<Option<TrainingStep>, ModelError> {
        let leader = self.leader();
        let mut reported = None;
        for (position, trainer) in self.trainers.iter_mut().enumerate() {
            if position != leader && trainer.epochs_without_improving() >= PATIENCE_WHEN_BEHIND {
                continue;
            }
            let epoch = trainer.step()?;
            reported = if position == leader { epoch.or(reported) } else { reported.or(epoch) };
        }
        Ok(reported.map(TrainingStep::Epoch))
    }

    fn finish(&mut self) -> Result<(TrainedAgent, Vec<u8>), ModelError> {
        let sizes = NetworkSize::CANDIDATES.into_iter().zip(self.criteria());
        let sizes_tried = sizes.map(|(size, criterion)| TriedSize { size, criterion }).collect();
        let seconds = self.trainers.iter().map(Trainer::training_seconds).sum();
        let leader = self.leader();
        let winner = self.trainers.get_mut(leader).ok_or(TrainingError::NoEpoch)?;
        winner.record_sizes_tried(sizes_tried);
        let (mut trained, weights) = winner.finish()?;
        trained.record.training_seconds = seconds;
        Ok((trained, weights))
    }
}
