//! GNN agents that classify nodes.

mod edges;
mod features;
mod gat;
mod gcn;
mod trainer;

use graphmoot_core::dataset::{Dataset, Supervision};
use graphmoot_core::graph::NodeId;
use tch::Tensor;

pub(crate) use trainer::Trainer;

use edges::Edges;
use features::{FeatureTensors, SparseFeatures};

const DROPOUT: f64 = 0.5;
const HIDDEN_UNITS: i64 = 64;

/// All that an agent sees: features, edges, and the labels of training and validation nodes.
pub struct TrainingData {
    features: SparseFeatures,
    edges: Vec<[NodeId; 2]>,
    supervision: Supervision,
}

impl TrainingData {
    pub fn new(dataset: &Dataset, supervision: Supervision) -> Self {
        let texts: Vec<&str> = dataset.nodes.iter().map(|node| node.text.as_str()).collect();
        Self { features: SparseFeatures::tf_idf(&texts), edges: dataset.edges.clone(), supervision }
    }
}

/// The graph as tensors on the device.
struct Inputs {
    features: FeatureTensors,
    edges: Edges,
}

trait Agent {
    /// One row for each node. Dropout applies only while training.
    fn logits(&self, inputs: &Inputs, is_training: bool) -> Tensor;

    /// Puts the gradients of `loss_of` the logits on the weights, and returns that loss.
    ///
    /// tch has no custom autograd functions, so an agent that needs its own backward pass replaces this.
    fn backward(&self, inputs: &Inputs, loss_of: &dyn Fn(&Tensor) -> Tensor) -> f64 {
        let loss = loss_of(&self.logits(inputs, true));
        loss.backward();
        loss.double_value(&[])
    }
}

fn glorot(path: &tch::nn::Path, name: &str, shape: [i64; 2]) -> Tensor {
    let bound = (6.0 / (shape[0] + shape[1]) as f64).sqrt();
    path.uniform(name, &shape, -bound, bound)
}
