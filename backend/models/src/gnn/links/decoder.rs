//! Turns two nodes' outputs into the logit of a link between them.

use graphmoot_core::gmagent::GnnKind;
use graphmoot_core::graph::Neighbours;
use tch::Tensor;

use super::pair_features::{PAIR_FEATURES, PairFeatures};
use crate::gnn::adam::Adam;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::job::TrainingJob;
use crate::gnn::link_practice::Exercise;
use crate::gnn::networks::HIDDEN_UNITS;
use crate::gnn::weights::{Linear, Scope};

const CORRECTION_UNITS: i64 = 32;
const WARM_UP_EXERCISES: usize = 6;
const WARM_UP_STEPS: usize = 300;
const WARM_UP_LEARNING_RATE: f32 = 0.02;
const WARM_UP_WEIGHT_DECAY: f32 = 1e-4;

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

fn pair_features(job: &TrainingJob, member: usize) -> PairFeatures {
    let ignores_edges = matches!(job.agent.kind, GnnKind::Mlp | GnnKind::Logreg);
    let edges = if ignores_edges { &[] } else { job.graph.supervision.edges.as_slice() };
    PairFeatures::new(Neighbours::new(job.graph.node_count, edges), job.features[member].clone())
}

impl Correction {
    fn new(job: &TrainingJob, member: usize, weights: &mut Scope) -> Self {
        Self {
            features: pair_features(job, member),
            hidden: weights.linear("hidden", 1 + PAIR_FEATURES as i64, CORRECTION_UNITS),
            output: weights.linear("output", CORRECTION_UNITS, 1),
        }
    }

    fn apply(&self, pass: &Pass, logits: &Value, features: &Tensor) -> Value {
        let inputs = [logits, &self.hidden.weight, &self.hidden.bias, &self.output.weight, &self.output.bias];
        pass.libtorch(inputs, |[logits, hidden_weight, hidden_bias, output_weight, output_bias]| {
            let hidden = hidden_bias.addmm(&Tensor::cat(&[logits, features], 1), hidden_weight).relu();
            logits + output_bias.addmm(&hidden, output_weight)
        })
    }

    /// Each batch has its pairs' features, and their answers.
    fn train_alone(&self, batches: &[(Tensor, Tensor)], uses_kernels: bool) {
        let mut weights =
            [&self.hidden.weight, &self.hidden.bias, &self.output.weight, &self.output.bias].map(Value::clone);
        let mut optimiser = Adam::new(WARM_UP_LEARNING_RATE, WARM_UP_WEIGHT_DECAY);
        for (features, answers) in batches.iter().cycle().take(WARM_UP_STEPS) {
            let pass = Pass::recording(uses_kernels, None);
            let logits = self.apply(&pass, &Value::constant(answers.zeros_like()), features);
            // That of the mean cross-entropy.
            let gradient = (logits.tensor.sigmoid() - answers) / answers.numel().max(1) as f64;
            pass.backward(logits, gradient);
            optimiser.step(&mut weights, uses_kernels);
        }
    }
}

impl LinkDecoder {
    /// `member` is the position among the job's features of those that the network reads.
    pub fn new(job: &TrainingJob, member: usize, mut weights: Scope) -> Self {
        let weight = weights.filled("weight", &[HIDDEN_UNITS, 1], 1.0);
        let product = Linear { weight, bias: weights.filled("bias", &[1], 0.0) };
        Self { product, correction: job.reads_paths.then(|| Correction::new(job, member, &mut weights)) }
    }

    /// Trains the correction alone, which costs little. Otherwise a network would start to overfit, and training
    /// would stop, long before the correction had learnt what the paths mean.
    pub fn warm_up(&self, member: usize, exercises: impl Iterator<Item = Exercise>, uses_kernels: bool) {
        let Some(correction) = &self.correction else { return };
        let batch = |exercise: Exercise| {
            let (nodes, answers) = exercise.tensors(self.product.bias.tensor.device());
            (pair_features(&exercise.job, member).of(&nodes), answers)
        };
        let batches: Vec<_> = exercises.take(WARM_UP_EXERCISES).map(batch).collect();
        correction.train_alone(&batches, uses_kernels);
    }

    /// `nodes` has a row for each pair, and `outputs` a row for each of those nodes.
    pub fn logits(&self, pass: &Pass, outputs: &Value, nodes: &Tensor) -> Value {
        let logits = pass.libtorch([outputs, &self.product.weight, &self.product.bias], |[outputs, weight, bias]| {
            let ends = outputs.view([-1, 2, HIDDEN_UNITS]).unbind(1);
            bias.addmm(&(&ends[0] * &ends[1]), weight) / (HIDDEN_UNITS as f64).sqrt()
        });
        match &self.correction {
            Some(correction) => correction.apply(pass, &logits, &correction.features.of(nodes)),
            None => logits,
        }
    }
}
