//! Trains one agent, an epoch at a time, and keeps the predictions of its best epoch on the validation nodes.

use std::time::Instant;

use graphmoot_core::graph::NodeId;
use graphmoot_core::panel::{GnnKind, TrainedAgent, Training};
use tch::nn::{self, OptimizerConfig};
use tch::{Device, Kind, Tensor};

use super::gat::Gat;
use super::gcn::Gcn;
use super::{Agent, Edges, Inputs, TrainingData};
use crate::ModelError;

const EPOCHS: usize = 100;
const LEARNING_RATE: f64 = 0.01;
const WEIGHT_DECAY: f64 = 5e-4;

struct Labelled {
    nodes: Tensor,
    classes: Tensor,
}

impl Labelled {
    fn new(labels: &[(NodeId, usize)], device: Device) -> Self {
        let (nodes, classes): (Vec<i64>, Vec<i64>) =
            labels.iter().map(|&(node, class)| (i64::from(node.0), class as i64)).unzip();
        Self { nodes: Tensor::from_slice(&nodes).to(device), classes: Tensor::from_slice(&classes).to(device) }
    }

    fn accuracy(&self, logits: &Tensor) -> Option<f64> {
        let hits = || logits.index_select(0, &self.nodes).argmax(1, false).eq_tensor(&self.classes);
        (self.nodes.numel() > 0).then(|| hits().mean(Kind::Double).double_value(&[]))
    }
}

pub(crate) struct Trainer {
    kind: GnnKind,
    seed: u64,
    agent: Box<dyn Agent>,
    optimizer: nn::Optimizer,
    inputs: Inputs,
    train: Labelled,
    validation: Labelled,
    epoch: usize,
    best: Option<(Training, Tensor)>,
    seconds: f64,
}

/// Other jobs draw from libtorch's one generator between this job's steps, so each step seeds it anew.
fn reseed(seed: u64, kind: GnnKind, epoch: usize) {
    let step = (kind as u64) << 16 | epoch as u64;
    // The CPU generator keeps only 32 bits.
    tch::manual_seed(((seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) ^ step) as i64);
}

impl Trainer {
    pub fn new(kind: GnnKind, data: &TrainingData, seed: u64, device: Device) -> Result<Self, ModelError> {
        reseed(seed, kind, 0);
        let weights = nn::VarStore::new(device);
        let (feature_count, class_count) = (data.features.width, data.supervision.classes.len() as i64);
        let agent: Box<dyn Agent> = match kind {
            GnnKind::Gcn => Box::new(Gcn::new(&weights.root(), feature_count, class_count)),
            GnnKind::Gat => Box::new(Gat::new(&weights.root(), feature_count, class_count)),
        };
        Ok(Self {
            kind,
            seed,
            agent,
            optimizer: nn::Adam::default().wd(WEIGHT_DECAY).build(&weights, LEARNING_RATE)?,
            inputs: Inputs {
                features: data.features.to(device),
                edges: Edges::new(data.features.row_count(), &data.edges, device),
            },
            train: Labelled::new(&data.supervision.train, device),
            validation: Labelled::new(&data.supervision.validation, device),
            epoch: 0,
            best: None,
            seconds: 0.0,
        })
    }

    /// `None` once all epochs are done.
    pub fn step(&mut self) -> Result<Option<Training>, ModelError> {
        if self.epoch == EPOCHS {
            return Ok(None);
        }
        let started = Instant::now();
        self.epoch += 1;
        reseed(self.seed, self.kind, self.epoch);
        self.optimizer.zero_grad();
        let Labelled { nodes, classes } = &self.train;
        let loss = self
            .agent
            .backward(&self.inputs, &|logits| logits.index_select(0, nodes).cross_entropy_for_logits(classes));
        if !loss.is_finite() {
            return Err(ModelError::Unusable(format!(
                "{}'s loss is {loss} at epoch {}",
                self.kind.title(),
                self.epoch
            )));
        }
        self.optimizer.step();

        let logits = tch::no_grad(|| self.agent.logits(&self.inputs, false));
        let training = Training {
            epoch: self.epoch,
            epochs: EPOCHS,
            loss,
            validation_accuracy: self.validation.accuracy(&logits),
        };
        // A tie goes to the later epoch, so that with few or no validation nodes training still counts.
        if self.best.as_ref().is_none_or(|(best, _)| training.validation_accuracy >= best.validation_accuracy) {
            self.best = Some((training, logits));
        }
        self.seconds += started.elapsed().as_secs_f64();
        Ok(Some(training))
    }

    pub fn finish(&self) -> Result<TrainedAgent, ModelError> {
        let (best, logits) =
            self.best.as_ref().ok_or_else(|| ModelError::Unusable("no epoch was trained".to_owned()))?;
        // Five decimals halve what is stored and sent, and are finer than training can resolve.
        let probabilities = logits.softmax(1, Kind::Float).round_decimals(5).to(Device::Cpu);
        Ok(TrainedAgent {
            kind: self.kind,
            probabilities: Vec::try_from(&probabilities)?,
            best_epoch: best.epoch,
            device: crate::device_name().to_owned(),
            seconds: self.seconds,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use graphmoot_core::dataset::{Dataset, Node, Supervision};

    use super::*;
    use crate::{Engine, TrainingUpdate};

    /// Two rings, in which only every other node's text tells its class.
    fn rings() -> Dataset {
        let node = |id: usize| {
            let class = ["even", "odd"][id % 2];
            let text = if id % 4 < 2 { format!("an {class} node") } else { "some node".to_owned() };
            Node { id: id.to_string(), text, label: Some(class.to_owned()), split: None }
        };
        Dataset {
            name: "rings".into(),
            nodes: (0..80).map(node).collect(),
            edges: (0..80).map(|id| [id, (id + 2) % 80].map(NodeId)).collect(),
        }
    }

    #[test]
    fn agents_learn_from_their_neighbours_and_a_seed_repeats_them_among_other_jobs() {
        let data = Arc::new(TrainingData::new(&rings(), Supervision::of(&rings(), 0).unwrap()));
        let engine = Engine::start();
        for &kind in GnnKind::ALL {
            let [first, other_seed, again] =
                [1, 2, 1].map(|seed| engine.train(kind, data.clone(), seed)).map(|mut updates| {
                    loop {
                        if let TrainingUpdate::Done(agent) = updates.blocking_recv().unwrap() {
                            break agent.unwrap().probabilities;
                        }
                    }
                });
            assert!(first.iter().enumerate().all(|(node, row)| row[node % 2] > 0.5), "{kind}");
            assert!(first == again && first != other_seed, "{kind}");
        }
    }
}
