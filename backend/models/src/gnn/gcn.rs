//! The graph convolutional network of Kipf and Welling (2017), in two layers.

use tch::{Tensor, nn};

use super::{Agent, DROPOUT, HIDDEN_UNITS, Inputs, glorot};

pub(super) struct Gcn {
    weights: [Tensor; 2],
    biases: [Tensor; 2],
}

impl Gcn {
    pub fn new(path: &nn::Path, feature_count: i64, class_count: i64) -> Self {
        Self {
            weights: [
                glorot(path, "weight1", [feature_count, HIDDEN_UNITS]),
                glorot(path, "weight2", [HIDDEN_UNITS, class_count]),
            ],
            biases: [path.zeros("bias1", &[HIDDEN_UNITS]), path.zeros("bias2", &[class_count])],
        }
    }
}

impl Agent for Gcn {
    fn logits(&self, Inputs { features, edges }: &Inputs, is_training: bool) -> Tensor {
        let edge_weights = edges.symmetric_weights();
        let hidden = edges.aggregate(&features.times(&self.weights[0], is_training), &edge_weights) + &self.biases[0];
        let hidden = hidden.relu().dropout(DROPOUT, is_training);
        edges.aggregate(&hidden.matmul(&self.weights[1]), &edge_weights) + &self.biases[1]
    }
}
