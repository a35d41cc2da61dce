//! Turns two nodes' outputs into the logit of a link between them.

use graphmoot_core::gmagent::GnnKind;
use graphmoot_core::graph::Neighbours;
use tch::Tensor;

use super::pair_features::{PAIR_FEATURES, PairFeatures};
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::job::TrainingJob;
use crate::gnn::networks::HIDDEN_UNITS;
use crate::gnn::weights::{Linear, Scope};

const CORRECTION_UNITS: i64 = 32;

pub(in crate::gnn) struct LinkDecoder {
    /// Weighs the product of the two nodes' outputs.
    product: Linear,
    /// `None` in the plain decoder.
    correction: Option<Correction>,
}

/// A perceptron that corrects the product's logit by the pair's features.
struct Correction {
    features: PairFeatures,
    hidden: Linear,
    output: Linear,
}

impl Correction {
    fn new(job: &TrainingJob, member: usize, weights: &mut Scope) -> Self {
        let ignores_edges = matches!(job.agent.kind, GnnKind::Mlp | GnnKind::Logreg);
        let edges = if ignores_edges { &[] } else { job.graph.supervision.edges.as_slice() };
        Self {
            features: PairFeatures::new(Neighbours::new(job.graph.node_count, edges), job.features[member].clone()),
            hidden: weights.linear("hidden", 1 + PAIR_FEATURES as i64, CORRECTION_UNITS),
            output: weights.linear("output", CORRECTION_UNITS, 1),
        }
    }

    fn apply(&self, pass: &Pass, logits: &Value, nodes: &Tensor) -> Value {
        let features = self.features.of(nodes);
        let inputs = [logits, &self.hidden.weight, &self.hidden.bias, &self.output.weight, &self.output.bias];
        pass.libtorch(inputs, |[logits, hidden_weight, hidden_bias, output_weight, output_bias]| {
            let hidden = hidden_bias.addmm(&Tensor::cat(&[logits, &features], 1), hidden_weight).relu();
            logits + output_bias.addmm(&hidden, output_weight)
        })
    }
}

impl LinkDecoder {
    /// `member` is the position among the job's features of those that the network reads.
    pub fn new(job: &TrainingJob, member: usize, mut weights: Scope) -> Self {
        let weight = weights.filled("weight", &[HIDDEN_UNITS, 1], 1.0);
        let product = Linear { weight, bias: weights.filled("bias", &[1], 0.0) };
        Self { product, correction: job.reads_paths.then(|| Correction::new(job, member, &mut weights)) }
    }

    /// `nodes` has a row for each pair, and `outputs` a row for each of those nodes.
    pub fn logits(&self, pass: &Pass, outputs: &Value, nodes: &Tensor) -> Value {
        let logits = pass.libtorch([outputs, &self.product.weight, &self.product.bias], |[outputs, weight, bias]| {
            let ends = outputs.view([-1, 2, HIDDEN_UNITS]).unbind(1);
            bias.addmm(&(&ends[0] * &ends[1]), weight) / (HIDDEN_UNITS as f64).sqrt()
        });
        match &self.correction {
            Some(correction) => correction.apply(pass, &logits, nodes),
            None => logits,
        }
    }
}
