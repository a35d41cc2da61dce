//! A two-layer perceptron. It sees no edge, so its mistakes are not those of the GNNs.

use super::network::{HIDDEN_UNITS, Network, Widths};
use crate::cpu::Activation;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::weights::{Linear, Scope};

pub(super) struct Mlp {
    layer1: Linear,
    layer2: Linear,
}

impl Mlp {
    pub fn new(weights: &mut Scope, widths: Widths) -> Self {
        Self {
            layer1: weights.linear("layer1", widths.inputs, HIDDEN_UNITS),
            layer2: weights.linear("layer2", HIDDEN_UNITS, widths.outputs),
        }
    }
}

impl Network for Mlp {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let mut hidden = pass.feature_linear(features, &self.layer1);
        hidden = pass.activate_with_dropout(hidden, Activation::Relu);
        pass.linear(&hidden, &self.layer2)
    }
}
