//! One network with the features that it reads. An agent averages its members' logits; only TAPE has more than one.

use graphmoot_core::dataset::{Answer, CaseId, Target};
use tch::{Device, Tensor};

use super::autograd::{Pass, Value};
use super::features::Features;
use super::job::TrainingJob;
use super::links::LinkDecoder;
use super::networks::{HIDDEN_UNITS, Network, build_network, prepare_features};
use super::weights::{Scope, Weights};

const CASES_AT_ONCE: usize = 1 << 16;

pub(super) struct Member {
    pub network: Box<dyn Network>,
    /// `None` where the cases are nodes.
    pub link_decoder: Option<LinkDecoder>,
    pub features: Features,
    /// Its position among the agent's members.
    number: usize,
    /// In the order in which it made them.
    weights: Vec<Value>,
}

impl Member {
    pub fn new(
        job: &TrainingJob,
        number: usize,
        labelled: &[(CaseId, Answer)],
        features: &Features,
        outputs: i64,
        mut weights: Scope,
    ) -> Self {
        let earlier_weights = weights.all().len();
        let prepared = job.reads_paths.then(|| prepare_features(job.agent.kind, &job.graph, features.clone()));
        let network = build_network(job, labelled, &mut weights, prepared.as_ref().unwrap_or(features), outputs);
        let predicts_links = job.graph.supervision.question.target == Target::Link;
        let link_decoder = predicts_links.then(|| LinkDecoder::new(job, number, weights.scope("link_head")));
        let weights = weights.all()[earlier_weights..].to_vec();
        Self { network, link_decoder, features: features.clone(), number, weights }
    }

    /// A member for links on the graph of `job`. It shares this one's weights, so training it trains this one.
    pub fn on_graph_of(&self, job: &TrainingJob, device: Device) -> Self {
        let mut weights = Weights::sharing(&self.weights, device);
        Self::new(job, self.number, &[], &self.features, HIDDEN_UNITS, weights.scope(""))
    }

    /// The logits of some cases, from what the network has encoded. `nodes` has a row for each case.
    pub fn logits(&self, pass: &Pass, encoded: &Value, nodes: &Tensor) -> Value {
        let outputs = self.network.read_out(pass, encoded, &nodes.reshape([-1]));
        match &self.link_decoder {
            Some(decoder) => decoder.logits(pass, &outputs, nodes),
            None => outputs,
        }
    }

    /// The logits of any number of cases, with no dropout and no gradients.
    pub fn infer(&self, nodes: &Tensor, uses_kernels: bool) -> Tensor {
        let pass = Pass::inference(uses_kernels);
        let encoded = self.network.encode(&pass, &self.features);
        let batch_size = self.network.batch_size().unwrap_or(CASES_AT_ONCE);
        let batches = nodes.split(batch_size as i64, 0);
        let parts: Vec<Tensor> = batches.iter().map(|batch| self.logits(&pass, &encoded, batch).tensor).collect();
        Tensor::cat(&parts, 0)
    }
}
