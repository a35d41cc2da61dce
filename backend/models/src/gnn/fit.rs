//! An agent's networks with the labels that they learn from. Cross-validation has one more of these for each fold.

use std::collections::HashSet;

use graphmoot_core::dataset::{Answer, CaseId};
use graphmoot_core::random::{Purpose, Stream};
use tch::{Device, Kind, Tensor};

use super::autograd::Pass;
use super::features::Features;
use super::job::TrainingJob;
use super::link_practice::LinkPractice;
use super::member::Member;
use super::objective::{Cases, Objective};
use super::self_training;
use super::weights::Scope;
use crate::error::ModelError;

pub(super) struct Fit {
    pub members: Vec<Member>,
    pub objective: Objective,
    /// `None` unless links are learnt while they are hidden.
    link_practice: Option<LinkPractice>,
    labelled: Vec<(CaseId, Answer)>,
    /// The cases that it is validated on, whose answers it never learns from.
    pub held_out: Vec<(CaseId, Answer)>,
    held_out_nodes: Tensor,
    device: Device,
}

impl Fit {
    /// Learns from the training labels that are not `held_out`.
    pub fn validated(job: &TrainingJob, features: &[Features], held_out: &[(CaseId, Answer)], weights: Scope) -> Self {
        let hidden: HashSet<CaseId> = held_out.iter().map(|(case, _)| *case).collect();
        let mut labelled = job.graph.supervision.train.clone();
        labelled.retain(|(case, _)| !hidden.contains(case));
        Self::new(job, features, labelled, held_out, weights)
    }

    /// Learns from the held-out labels too, so it may predict only nodes that are not scored.
    pub fn refitted(job: &TrainingJob, features: &[Features], weights: Scope) -> Self {
        let supervision = &job.graph.supervision;
        // A test node may be in training with a model label, which its own label replaces.
        let known: HashSet<CaseId> = supervision.for_refitting.iter().map(|(case, _)| *case).collect();
        let others = supervision.train.iter().filter(|(case, _)| !known.contains(case));
        let labelled = others.chain(&supervision.for_refitting).cloned().collect();
        Self::new(job, features, labelled, &[], weights)
    }

    fn new(
        job: &TrainingJob,
        features: &[Features],
        labelled: Vec<(CaseId, Answer)>,
        held_out: &[(CaseId, Answer)],
        mut weights: Scope,
    ) -> Self {
        let device = weights.device();
        let held_out_cases = held_out.iter().map(|(case, _)| *case);
        let objective = Objective::new(&job.graph, &labelled, device);
        let mut members = Vec::new();
        for (number, features) in features.iter().enumerate() {
            let weights = weights.scope(&format!("member{number}"));
            members.push(Member::new(job, number, &labelled, features, objective.output_width(), weights));
        }
        let held_out_nodes = job.graph.nodes_of(held_out_cases).to(device);
        let link_practice = (job.reads_paths && job.frozen.is_none()).then(|| LinkPractice::new(job));
        Self { members, objective, link_practice, labelled, held_out: held_out.to_vec(), held_out_nodes, device }
    }

    /// Puts the gradients of one epoch on the weights, and returns the loss. `number` tells the agent's fits apart.
    pub fn backward(
        &self,
        job: &TrainingJob,
        epoch: usize,
        number: usize,
        uses_kernels: bool,
    ) -> Result<f64, ModelError> {
        let mut total = 0.0;
        if self.labelled.is_empty() && !job.graph.predicts_links() {
            return Ok(total);
        }
        for (member_number, member) in self.members.iter().enumerate() {
            // Each network has a stream of its own in each epoch, so no other job changes its samples and masks.
            let network_id = number << 16 | member_number << 8 | job.agent.kind as usize;
            let mut stream = Stream::new(job.seed, Purpose::Training, [epoch as u64, network_id as u64]);
            if let (1, Some(practice), Some(decoder)) = (epoch, &self.link_practice, &member.link_decoder) {
                let exercises = std::iter::repeat_with(|| practice.exercise(job, None, &mut stream));
                decoder.warm_up(member_number, exercises, uses_kernels);
            }
            let (stand_in, batch) = self.lesson(job, member, &mut stream)?;
            let member = stand_in.as_ref().unwrap_or(member);
            let dropout_noise = (!job.agent.kind.is_linear()).then_some(stream);
            let pass = Pass::recording(uses_kernels, dropout_noise);
            let encoded = member.network.encode(&pass, &pass.feature_dropout(&member.features));
            total += self.objective.backward(pass, member, encoded, &batch);
        }
        Ok(total / self.members.len() as f64)
    }

    /// One epoch's cases. Where they are hidden links, also the member as it is on the graph without them.
    fn lesson(
        &self,
        job: &TrainingJob,
        member: &Member,
        stream: &mut Stream,
    ) -> Result<(Option<Member>, Cases), ModelError> {
        let max_nodes = member.network.batch_size();
        let Some(practice) = &self.link_practice else {
            return Ok((None, self.objective.batch(&job.graph, max_nodes, stream)?));
        };
        let exercise = practice.exercise(job, max_nodes, stream);
        let (nodes, answers) = exercise.tensors(self.device);
        // SGC draws from libtorch's generator when it is made.
        tch::manual_seed(stream.below(1 << 31) as i64);
        Ok((Some(member.on_graph_of(&exercise.job, self.device)), Cases { nodes, answers }))
    }

    pub fn held_out_logits(&self, uses_kernels: bool) -> Tensor {
        self.mean_logits(&self.held_out_nodes, uses_kernels)
    }

    /// A row for each of the question's cases.
    pub fn all_logits(&self, job: &TrainingJob, uses_kernels: bool) -> Tensor {
        let nodes = job.graph.nodes_of(job.graph.supervision.question.cases());
        self.mean_logits(&nodes.to(self.device), uses_kernels)
    }

    fn mean_logits(&self, nodes: &Tensor, uses_kernels: bool) -> Tensor {
        let logits_of = |member: &Member| self.objective.without_padding(&member.infer(nodes, uses_kernels));
        let by_member: Vec<Tensor> = self.members.iter().map(logits_of).collect();
        Tensor::stack(&by_member, 0).mean_dim(0, false, Kind::Float)
    }

    /// Takes `share` of each class's mean logit off the bias, which is saved with the other weights.
    pub fn centre_logits(&self, job: &TrainingJob, share: f64, uses_kernels: bool) -> Result<(), ModelError> {
        let means = self.all_logits(job, uses_kernels).mean_dim(0, false, Kind::Float);
        for bias in self.members.iter().filter_map(|member| member.network.output_bias()) {
            let mut of_classes = bias.tensor.narrow(0, 0, means.size()[0]);
            let centred = &of_classes - &means * share;
            of_classes.f_copy_(&centred)?;
        }
        Ok(())
    }

    /// From now on it learns from its labels and from what it now predicts most confidently.
    pub fn renew_pseudo_labels(&mut self, job: &TrainingJob, uses_kernels: bool) -> Result<(), ModelError> {
        let logits = self.all_logits(job, uses_kernels);
        let pseudo_labels = self_training::pseudo_labels(&job.graph.supervision.question, &self.labelled, &logits)?;
        let labels = [self.labelled.clone(), pseudo_labels].concat();
        self.objective = Objective::new(&job.graph, &labels, self.device);
        Ok(())
    }
}
