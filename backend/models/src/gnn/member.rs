//! One network with the features that it reads. An agent averages its members' logits; only TAPE has more than one.

use graphmoot_core::dataset::{Answer, CaseId, Target};
use tch::Tensor;

use super::autograd::{Pass, Value};
use super::features::Features;
use super::job::TrainingJob;
use super::networks::{HIDDEN_UNITS, Network, build_network};
use super::weights::{Linear, Scope};

const CASES_AT_ONCE: usize = 1 << 16;

pub(super) struct Member {
    pub network: Box<dyn Network>,
    /// Scores a pair from the product of its two nodes' outputs. `None` where the cases are nodes.
    link_head: Option<Linear>,
    pub features: Features,
}

fn link_head(mut weights: Scope) -> Linear {
    Linear { weight: weights.filled("weight", &[HIDDEN_UNITS, 1], 1.0), bias: weights.filled("bias", &[1], 0.0) }
}

impl Member {
    pub fn new(
        job: &TrainingJob,
        labelled: &[(CaseId, Answer)],
        features: &Features,
        outputs: i64,
        mut weights: Scope,
    ) -> Self {
        let network = build_network(job, labelled, &mut weights, features, outputs);
        let predicts_links = job.graph.supervision.question.target == Target::Link;
        let link_head = predicts_links.then(|| link_head(weights.scope("link_head")));
        Self { network, link_head, features: features.clone() }
    }

    /// The logits of some cases, from what the network has encoded. `nodes` has a row for each case.
    pub fn logits(&self, pass: &Pass, encoded: &Value, nodes: &Tensor) -> Value {
        let outputs = self.network.read_out(pass, encoded, &nodes.reshape([-1]));
        let Some(head) = &self.link_head else { return outputs };
        pass.libtorch([&outputs, &head.weight, &head.bias], |[outputs, weight, bias]| {
            let ends = outputs.view([-1, 2, HIDDEN_UNITS]).unbind(1);
            bias.addmm(&(&ends[0] * &ends[1]), weight) / (HIDDEN_UNITS as f64).sqrt()
        })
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
