//! An agent's networks with the labels that they learn from. Cross-validation has one more of these for each fold.

use std::collections::HashSet;

use graphmoot_core::dataset::{Answer, CaseId};
use graphmoot_core::random::{Purpose, Stream};
use tch::{Kind, Tensor};

use super::autograd::{Pass, Value};
use super::inputs::Features;
use super::networks::{self, Network};
use super::objective::{Objective, nodes_of};
use super::weights::Weights;
use super::{TrainingJob, self_training};
use crate::ModelError;

pub(super) struct Member {
    pub network: Box<dyn Network>,
    head: Option<[Value; 2]>,
    pub features: Features,
}

pub(super) struct Fit {
    pub members: Vec<Member>,
    pub objective: Objective,
    labelled: Vec<(CaseId, Answer)>,
    /// The cases that it is judged on, whose answers it never sees.
    pub held_out: Vec<(CaseId, Answer)>,
    held_out_nodes: Tensor,
}

impl Fit {
    pub fn new(job: &TrainingJob, features: &[Features], held_out: &[(CaseId, Answer)], weights: &mut Weights) -> Self {
        let hidden: HashSet<CaseId> = held_out.iter().map(|(case, _)| *case).collect();
        let mut labelled = job.graph.supervision.train.clone();
        labelled.retain(|(case, _)| !hidden.contains(case));
        let objective = Objective::new(&job.graph, &labelled, weights.device);
        let member = |features: &Features| {
            let network = networks::build(job, weights, features, objective.output_width());
            Member { network, head: objective.head(weights), features: features.clone() }
        };
        Self {
            members: features.iter().map(member).collect(),
            held_out_nodes: nodes_of(&job.graph, held_out.iter().map(|(case, _)| *case)).to(weights.device),
            held_out: held_out.to_vec(),
            objective,
            labelled,
        }
    }

    /// Puts the gradients of one epoch on the weights, and returns the loss. `number` tells the agent's fits apart.
    pub fn backward(
        &self,
        job: &TrainingJob,
        [epoch, number]: [u64; 2],
        uses_kernels: bool,
    ) -> Result<f64, ModelError> {
        let mut total = 0.0;
        for (index, Member { network, head, features }) in (0..).zip(&self.members) {
            let place = [epoch, number << 16 | index << 8 | job.agent.kind as u64];
            let mut stream = Stream::new(job.seed, Purpose::Training, place);
            let batch = self.objective.batch(&job.graph, network.batch_size(), &mut stream)?;
            let pass = Pass::recording(uses_kernels, Some(stream));
            let encoded = network.encode(&pass, &pass.thinned(features));
            total += self.objective.backward(pass, (&**network, head), encoded, &batch);
        }
        Ok(total / self.members.len() as f64)
    }

    fn logits(&self, nodes: &Tensor, uses_kernels: bool) -> Tensor {
        let pass = Pass::inference(uses_kernels);
        let of_member = |Member { network, head, features }: &Member| {
            self.objective.infer(&pass, (&**network, head), &network.encode(&pass, features), nodes)
        };
        Tensor::stack(&self.members.iter().map(of_member).collect::<Vec<_>>(), 0).mean_dim(0, false, Kind::Float)
    }

    pub fn held_out_logits(&self, uses_kernels: bool) -> Tensor {
        self.logits(&self.held_out_nodes, uses_kernels)
    }

    /// A row for each of the question's cases.
    pub fn all_logits(&self, job: &TrainingJob, uses_kernels: bool) -> Tensor {
        let nodes = nodes_of(&job.graph, job.graph.supervision.question.cases());
        self.logits(&nodes.to(self.held_out_nodes.device()), uses_kernels)
    }

    /// From now on it learns from its labels and from what it now predicts most confidently.
    pub fn renew_pseudo_labels(&mut self, job: &TrainingJob, uses_kernels: bool) -> Result<(), ModelError> {
        let logits = self.all_logits(job, uses_kernels);
        let guessed = self_training::pseudo_labels(&job.graph.supervision.question, &self.labelled, &logits)?;
        self.objective = Objective::new(&job.graph, &[self.labelled.clone(), guessed].concat(), logits.device());
        Ok(())
    }
}
