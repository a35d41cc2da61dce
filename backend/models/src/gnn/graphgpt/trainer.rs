//! Takes GraphGPT through its plan a step at a time, and collects its predictions.

use std::time::Instant;

use graphmoot_core::dataset::Split;
use graphmoot_core::gmagent::{TrainedAgent, Training, TrainingRecord};
use tch::Tensor;

use super::ablation::{Ablation, rows_of};
use super::learning::GraphGpt;
use super::plan::{LearningStep, Plan, PredictionStep};
use crate::device::{device_name, selected_device};
use crate::error::{ModelError, TrainingError};
use crate::gnn::agent_training::{AgentTraining, TrainingStep};
use crate::gnn::job::TrainingJob;
use crate::gnn::kept_epoch::{KeptEpoch, take_saved_epoch};
use crate::gnn::label_threshold::LabelThreshold;
use crate::gnn::objective::scaled;
use crate::gnn::trainer::seed_libtorch;

pub(in crate::gnn) struct GraphGptTrainer {
    job: TrainingJob,
    graphgpt: GraphGpt,
    /// Empty where saved weights are used.
    learning_steps: Vec<LearningStep>,
    prediction_steps: Vec<PredictionStep>,
    steps_done: usize,
    /// By case, with its own graph tokens and with another's.
    logits: Tensor,
    shuffled_logits: Tensor,
    ablation: Ablation,
    record: TrainingRecord,
}

fn set_rows(matrix: &Tensor, nodes: &[[usize; 2]], rows: &Tensor) {
    for ([node, _], row) in nodes.iter().zip(rows.unbind(0)) {
        matrix.get(*node as i64).copy_(&row);
    }
}

impl GraphGptTrainer {
    pub fn new(mut job: TrainingJob) -> Result<Self, ModelError> {
        // Its prompt names the classes, so it needs no examples of them.
        job.class_examples = None;
        seed_libtorch(&job);
        let mut graphgpt = GraphGpt::new(&mut job, selected_device()?)?;
        let saved = take_saved_epoch(&mut job, &graphgpt.weights)?;
        if let Some(saved) = &saved {
            graphgpt.weights.restore(&saved.snapshot)?;
            graphgpt.model.embeddings = graphgpt.encoder.embeddings();
        }
        let plan = Plan::new(&job, graphgpt.model.nodes_with_text());
        let learning_steps = if saved.is_some() { Vec::new() } else { plan.learning() };
        let prediction_steps = plan.prediction();
        let record = TrainingRecord {
            best_epoch: saved.as_ref().map_or(learning_steps.len(), |saved| saved.epoch),
            was_reused: saved.is_some(),
            device: device_name().to_owned(),
            ..TrainingRecord::default()
        };
        let question = &job.graph.supervision.question;
        let logits = Tensor::zeros([question.splits.len() as i64, question.classes.len() as i64], tch::kind::FLOAT_CPU);
        Ok(Self {
            shuffled_logits: logits.zeros_like(),
            ablation: Ablation::default(),
            steps_done: 0,
            job,
            graphgpt,
            learning_steps,
            prediction_steps,
            logits,
            record,
        })
    }

    /// Goes on to the next step that has a loss. `None` once there is none.
    fn learn(&mut self) -> Result<Option<Training>, ModelError> {
        while let Some(step) = self.learning_steps.get(self.steps_done) {
            let started = Instant::now();
            let loss = self.graphgpt.learn(&self.job, step)?;
            self.record.training_seconds += started.elapsed().as_secs_f64();
            self.steps_done += 1;
            let Some(loss) = loss else { continue };
            let epoch = self.steps_done;
            if !loss.is_finite() {
                return Err(TrainingError::Diverged { agent: self.job.agent, loss, epoch }.into());
            }
            return Ok(Some(Training { epoch, max_epochs: self.learning_steps.len(), loss, validation_score: None }));
        }
        Ok(None)
    }

    fn predict(&mut self) -> Result<Option<TrainingStep>, ModelError> {
        let done = self.steps_done - self.learning_steps.len();
        let Some(step) = self.prediction_steps.get(done) else { return Ok(None) };
        match step {
            PredictionStep::Predict { fit, nodes } => {
                let started = Instant::now();
                let nodes: Vec<[usize; 2]> = nodes.iter().map(|&node| [node; 2]).collect();
                set_rows(&self.logits, &nodes, &self.graphgpt.logits(*fit, &nodes)?);
                self.record.inference_seconds += started.elapsed().as_secs_f64();
            }
            PredictionStep::PredictShuffled { fit, nodes } => {
                set_rows(&self.shuffled_logits, nodes, &self.graphgpt.logits(*fit, nodes)?);
                self.ablation.shuffled_nodes.extend(nodes.iter().map(|[node, _]| node));
            }
            PredictionStep::TestMatching(pairs) => {
                self.ablation.matching_margins.extend(self.graphgpt.matching_margins(pairs)?);
            }
        }
        self.steps_done += 1;
        Ok(Some(TrainingStep::Predicting { done: done + 1, total: self.prediction_steps.len() }))
    }
}

impl AgentTraining for GraphGptTrainer {
    fn step(&mut self) -> Result<Option<TrainingStep>, ModelError> {
        match self.learn()? {
            Some(training) => Ok(Some(TrainingStep::Epoch(training))),
            None => self.predict(),
        }
    }

    fn finish(&mut self) -> Result<(TrainedAgent, Vec<u8>), ModelError> {
        let Self { job, graphgpt, .. } = &*self;
        let supervision = &job.graph.supervision;
        let validation = &supervision.validation;
        let mut record = self.record.clone();
        record.scaling = job.frozen.as_ref().and_then(|frozen| frozen.scaling);
        if LabelThreshold::applies_to(job) {
            let fitted = LabelThreshold::fit(&rows_of(&self.logits, validation), validation)?;
            record.scaling = Some(fitted.scaling);
            record.threshold = Some(fitted.threshold);
        }
        let are_context: Vec<bool> = supervision.question.splits.iter().map(|split| *split == Split::Context).collect();
        let logits =
            scaled(&self.logits, record.scaling).masked_fill(&Tensor::from_slice(&are_context).unsqueeze(1), 0.0);
        let shuffled_logits = scaled(&self.shuffled_logits, record.scaling);

        let objective = &graphgpt.fits[0].objective;
        let probabilities = objective.probability_rows(&logits)?;
        let probabilities = probabilities.ok_or(TrainingError::PredictionsNotFinite { agent: job.agent })?;
        record.validation_score = objective.score(&rows_of(&logits, validation), validation)?;
        let ablation =
            self.ablation.record(objective, validation, [&logits, &shuffled_logits], graphgpt.model.revision())?;
        record.graphgpt = Some(Box::new(ablation));

        let kept = KeptEpoch { epoch: record.best_epoch, snapshot: graphgpt.weights.snapshot() };
        let trained = TrainedAgent { agent: job.agent.into(), probabilities, attention: Vec::new(), record };
        Ok((trained, kept.to_safetensors(&graphgpt.weights, job)?))
    }
}
