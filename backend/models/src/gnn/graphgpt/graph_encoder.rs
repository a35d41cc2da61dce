//! GraphGPT's graph encoder: a GCN that is trained, with no labels, to agree with the texts' sentence embeddings.

use graphmoot_core::random::Stream;
use tch::{Device, Kind, Tensor};

use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::job::TrainingJob;
use crate::gnn::networks::{HIDDEN_UNITS, Network, build_network};
use crate::gnn::weights::{Linear, Scope};
use crate::sparse::SparseMatrix;

/// Each node must pick its own text from among this many.
const BATCH_NODES: usize = 512;
const TEMPERATURE: f64 = 0.1;

pub(super) struct GraphEncoder {
    network: Box<dyn Network>,
    /// The sentence embeddings, which are both its input and what it is aligned with.
    features: Features,
    edges: SparseMatrix,
    /// Maps its outputs into the sentence embeddings' space.
    to_text: Linear,
    /// Its mean output on the graph that it was trained on.
    centre: Value,
    device: Device,
}

fn unit_rows(rows: &Tensor) -> Tensor {
    rows / rows.norm_scalaropt_dim(2, 1, true).clamp_min(1e-6)
}

/// CLIP's loss: each row of either matrix must pick out the same row of the other.
fn contrastive_loss(nodes: &Tensor, texts: &Tensor) -> Tensor {
    let logits = unit_rows(nodes).matmul(&unit_rows(texts).tr()) / TEMPERATURE;
    let own = Tensor::arange(logits.size()[0], (Kind::Int64, logits.device()));
    (logits.cross_entropy_for_logits(&own) + logits.tr().cross_entropy_for_logits(&own)) / 2
}

impl GraphEncoder {
    pub fn new(job: &TrainingJob, features: Features, mut weights: Scope) -> Self {
        let device = weights.device();
        Self {
            network: build_network(job, &[], &mut weights, &features, HIDDEN_UNITS),
            to_text: weights.linear("to_text", HIDDEN_UNITS, features.width()),
            centre: weights.filled("centre", &[HIDDEN_UNITS], 0.0),
            edges: job.graph.normalised_adjacency(device),
            features,
            device,
        }
    }

    /// Puts one epoch's gradients on the weights, and returns the loss. A node is aligned with its own text, and with
    /// the mean of its neighbourhood's texts.
    pub fn backward(&self, mut stream: Stream) -> f64 {
        let own_texts = self.features.to_dense();
        let mut nodes: Vec<i64> = (0..own_texts.size()[0]).collect();
        stream.shuffle(&mut nodes);
        nodes.truncate(BATCH_NODES);
        let nodes = Tensor::from_slice(&nodes).to(self.device);
        let nearby_texts = self.edges.rows.times(&own_texts).index_select(0, &nodes);
        let own_texts = own_texts.index_select(0, &nodes);

        let pass = Pass::recording(self.device == Device::Cpu, Some(stream));
        let outputs = pass.select_rows(&self.network.encode(&pass, &self.features), &nodes);
        let loss = pass.libtorch([&outputs, &self.to_text.weight, &self.to_text.bias], |[outputs, weight, bias]| {
            let as_texts = outputs.matmul(weight) + bias;
            (contrastive_loss(&as_texts, &own_texts) + contrastive_loss(&as_texts, &nearby_texts)) / 2
        });
        pass.backward_from_loss(loss)
    }

    fn outputs(&self) -> Tensor {
        self.network.encode(&Pass::inference(self.device == Device::Cpu), &self.features).tensor
    }

    pub fn fit_centre(&mut self) {
        let mean = self.outputs().mean_dim(0, false, Kind::Float);
        self.centre.tensor.copy_(&mean);
    }

    /// A row for each node, centred, whose values have a mean square of 1.
    pub fn embeddings(&self) -> Tensor {
        unit_rows(&(self.outputs() - &self.centre.tensor)) * (HIDDEN_UNITS as f64).sqrt()
    }
}
