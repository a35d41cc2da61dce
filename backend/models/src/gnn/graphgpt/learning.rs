//! GraphGPT's weights, and what each step of learning does to them.

use graphmoot_core::random::{Purpose, Stream};
use tch::{Device, Kind, Tensor};

use super::graph_encoder::GraphEncoder;
use super::model::{GraphLanguageModel, Prompt};
use super::plan::{BATCH_PROMPTS, LearningStep, Place, labels_by_fit};
use super::projector::Projector;
use crate::error::{ModelError, TrainingError};
use crate::gnn::adam::Adam;
use crate::gnn::autograd::Pass;
use crate::gnn::job::TrainingJob;
use crate::gnn::objective::Objective;
use crate::gnn::weights::{Linear, Weights};

/// Each stage's rate falls from this to zero.
const ALIGNMENT_RATE: f32 = 0.02;
const MATCHING_RATE: f32 = 0.003;
const TASK_RATE: f32 = 0.015;

/// A projector, with the labels that it is tuned on.
pub(super) struct Fit {
    pub projector: Projector,
    pub objective: Objective,
}

pub(super) struct GraphGpt {
    pub weights: Weights,
    pub encoder: GraphEncoder,
    pub model: GraphLanguageModel,
    /// The projector as graph matching leaves it.
    pub matcher: Projector,
    pub fits: Vec<Fit>,
    optimiser: Adam,
    device: Device,
}

impl GraphGpt {
    /// Takes the job's features.
    pub fn new(job: &mut TrainingJob, device: Device) -> Result<Self, ModelError> {
        let features = job.take_features(device).pop().ok_or(TrainingError::NoLanguageInput)?;
        let mut weights = Weights::new(device);
        let encoder = GraphEncoder::new(job, features, weights.scope("encoder"));
        let model = GraphLanguageModel::load(job, encoder.embeddings(), device)?;
        let supervision = &job.graph.supervision;
        let mut projector =
            |name: &str| Projector::new(weights.scope(name), model.token_width(), supervision.question.classes.len());
        let matcher = projector("matching");
        let mut fits = Vec::new();
        for (number, labels) in labels_by_fit(supervision).iter().enumerate() {
            let objective = Objective::new(&job.graph, labels, device);
            fits.push(Fit { projector: projector(&format!("fit{number}")), objective });
        }
        Ok(Self { weights, encoder, model, matcher, fits, optimiser: Adam::new(0.0, 0.0), device })
    }

    /// Returns the loss, if the step has one.
    pub fn learn(&mut self, job: &TrainingJob, step: &LearningStep) -> Result<Option<f64>, ModelError> {
        let stream = |stage: u64, place: &Place| Stream::new(job.seed, Purpose::Tuning, [stage, place.number as u64]);
        let (loss, place, peak_rate) = match step {
            LearningStep::Align(place) => (self.encoder.backward(stream(3, place)), place, ALIGNMENT_RATE),
            LearningStep::StartProjector(nodes) => return self.start_projector(nodes).map(|()| None),
            LearningStep::Match(place, pairs) => (self.matching_backward(pairs)?, place, MATCHING_RATE),
            LearningStep::EndMatching => {
                for fit in &mut self.fits {
                    fit.projector.start_from(&self.matcher.layer);
                }
                return Ok(None);
            }
            LearningStep::Tune { fit, place } => {
                (self.task_backward(job, *fit, place.number == 0, stream(4, place))?, place, TASK_RATE)
            }
        };
        if place.number == 0 {
            self.optimiser = Adam::new(peak_rate, 0.0);
        }
        self.optimiser.learning_rate = peak_rate * (1.0 - place.number as f32 / place.count as f32);
        self.optimiser.step(&mut self.weights.all, self.device == Device::Cpu);
        Ok(Some(loss))
    }

    fn start_projector(&mut self, nodes: &[usize]) -> Result<(), ModelError> {
        self.encoder.fit_centre();
        self.model.embeddings = self.encoder.embeddings();
        if nodes.is_empty() {
            return Ok(());
        }
        let words: Vec<Tensor> = nodes.iter().map(|&node| self.model.mean_word(node)).collect::<Result<_, _>>()?;
        let embeddings: Vec<Tensor> = nodes.iter().map(|&node| self.model.embeddings.get(node as i64)).collect();
        self.matcher.start_from_words(&Tensor::stack(&embeddings, 0), &Tensor::stack(&words, 0));
        Ok(())
    }

    /// The loss is the cross-entropy of each pair's right order against the swapped one.
    fn matching_backward(&self, pairs: &[[usize; 2]]) -> Result<f64, ModelError> {
        let prompts = self.model.matching_prompts(pairs)?;
        let Linear { weight, bias } = &self.matcher.layer;
        let pass = Pass::recording(false, None);
        let loss = pass.libtorch([weight, bias], |projection| {
            -self.model.matching_margins(projection, &prompts).log_sigmoid().mean(Kind::Float)
        });
        let loss = pass.backward_from_loss(loss);
        self.matcher.normalise_gradient();
        Ok(loss)
    }

    /// The first step also sets the classes' bias, so that they start equally likely.
    fn task_backward(
        &mut self,
        job: &TrainingJob,
        fit: usize,
        is_first: bool,
        mut stream: Stream,
    ) -> Result<f64, ModelError> {
        let Fit { projector, objective } = &mut self.fits[fit];
        let batch = objective.batch(&job.graph, Some(BATCH_PROMPTS), &mut stream)?;
        let nodes = Vec::<i64>::try_from(batch.nodes.view(-1).to(Device::Cpu))?;
        let prompt_of = |&node: &i64| self.model.prompt(node as usize, node as usize);
        let prompts: Vec<Prompt> = nodes.iter().map(prompt_of).collect::<Result<_, _>>()?;
        let Linear { weight, bias } = &projector.layer;
        if is_first {
            let logits = self.model.class_logits([&weight.tensor, &bias.tensor], &prompts);
            projector.class_bias.tensor.copy_(&-logits.mean_dim(0, false, Kind::Float));
        }
        let pass = Pass::recording(false, None);
        let loss = pass.libtorch([weight, bias, &projector.class_bias], |[weight, bias, class_bias]| {
            objective.loss(&(self.model.class_logits([weight, bias], &prompts) + class_bias), &batch.answers)
        });
        let loss = pass.backward_from_loss(loss);
        projector.normalise_gradient();
        Ok(loss)
    }

    /// A row for each of `nodes`, which is the node to predict and the node whose graph tokens it gets.
    pub fn logits(&self, fit: usize, nodes: &[[usize; 2]]) -> Result<Tensor, ModelError> {
        let prompt_of = |&[node, graph_node]: &[usize; 2]| self.model.prompt(graph_node, node);
        let prompts: Vec<Prompt> = nodes.iter().map(prompt_of).collect::<Result<_, _>>()?;
        let Projector { layer, class_bias } = &self.fits[fit].projector;
        let logits = self.model.class_logits([&layer.weight.tensor, &layer.bias.tensor], &prompts);
        Ok((logits + &class_bias.tensor).to(Device::Cpu))
    }

    pub fn matching_margins(&self, pairs: &[[usize; 2]]) -> Result<Vec<f32>, ModelError> {
        let prompts = self.model.matching_prompts(pairs)?;
        let Linear { weight, bias } = &self.matcher.layer;
        Ok(Vec::try_from(self.model.matching_margins([&weight.tensor, &bias.tensor], &prompts).to(Device::Cpu))?)
    }
}
