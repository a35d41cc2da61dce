//! A small SeHGNN (Yang et al., 2023). It averages features and known labels along metapaths, with no attention over
//! neighbours, and fuses the averages with a perceptron.
//!
//! A metapath is told apart by the type of its first step, so the weights depend only on the number of node types.
//! Features are projected before they are averaged, since sparse ones would otherwise become dense.

use graphmoot_core::dataset::{Answer, CaseId};
use tch::{Device, Kind, Tensor};

use super::network::{HIDDEN_UNITS, Network, Widths};
use crate::cpu::Activation;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::graph::{DirectedEdge, TrainingGraph};
use crate::gnn::weights::{Linear, Scope};
use crate::sparse::SparseMatrix;

/// Any further types share the last one's metapaths.
const MAX_TYPES: usize = 8;
/// Averaged labels are small beside the projected features, and would otherwise be learnt too slowly.
const LABEL_SCALE: f64 = 3.0;

/// The first step of some metapaths: to a node's neighbours of one type.
struct FirstStep {
    /// Takes the mean of those neighbours.
    mean: SparseMatrix,
    /// For each node, its own share in the mean of those neighbours' neighbours.
    own_shares: Tensor,
}

impl FirstStep {
    fn to_type(node_type: usize, graph: &TrainingGraph, device: Device) -> Self {
        let is_of_type =
            move |arc: &DirectedEdge| graph.node_types.index(arc.source as usize).min(MAX_TYPES - 1) == node_type;
        let arcs = graph.arcs().filter(is_of_type);
        let mut counts = vec![0.0_f32; graph.node_count];
        for arc in arcs.clone() {
            counts[arc.target as usize] += 1.0;
        }
        let entries = arcs.map(|arc| (arc.target, arc.source, counts[arc.target as usize].recip()));
        let degrees = graph.degrees();
        let mut own_shares = vec![0.0; graph.node_count];
        for (node, neighbour, share) in entries.clone() {
            own_shares[node as usize] += share / degrees[neighbour as usize];
        }
        Self {
            mean: SparseMatrix::new([graph.node_count; 2], entries, device),
            own_shares: Tensor::from_slice(&own_shares).unsqueeze(1).to(device),
        }
    }
}

/// A row for each node: its labels less the labelled nodes' mean, or zeros if it has none.
fn centred_labels(graph: &TrainingGraph, labelled: &[(CaseId, Answer)], device: Device) -> Tensor {
    let class_count = graph.supervision.question.classes.len();
    let mut marks = vec![0.0_f32; graph.node_count * class_count];
    let mut are_labelled = vec![0.0_f32; graph.node_count];
    for (case, answer) in labelled {
        are_labelled[case.index()] = 1.0;
        for class in answer.classes() {
            marks[case.index() * class_count + class] = 1.0;
        }
    }
    let marks = Tensor::from_slice(&marks).view([graph.node_count as i64, class_count as i64]);
    let mean = marks.sum_dim_intlist(0, true, Kind::Float) / labelled.len().max(1) as f64;
    (marks - Tensor::from_slice(&are_labelled).unsqueeze(1) * mean).to(device)
}

/// For each first step, the mean of the labels one step away and two steps away. A node's own label is taken out, or
/// the network would learn to copy it.
fn averaged_labels(graph: &TrainingGraph, labels: &Tensor, steps: &[FirstStep]) -> Tensor {
    let of_neighbours = graph.neighbour_mean(labels.device()).rows.times(labels);
    let mut averages = Vec::new();
    for step in steps {
        averages.push(step.mean.rows.times(labels));
        averages.push(step.mean.rows.times(&of_neighbours) - labels * &step.own_shares);
    }
    Tensor::cat(&averages, 1) * LABEL_SCALE
}

pub(super) struct Sehgnn {
    edges: SparseMatrix,
    first_steps: Vec<FirstStep>,
    labels: Value,
    input: Value,
    from_labels: Linear,
    from_own: Value,
    /// One for each of `first_steps`.
    from_metapaths: Vec<Value>,
    output: Linear,
}

impl Sehgnn {
    pub fn new(weights: &mut Scope, graph: &TrainingGraph, labelled: &[(CaseId, Answer)], widths: Widths) -> Self {
        let device = weights.device();
        let types = 0..graph.node_types.count().min(MAX_TYPES);
        let first_steps: Vec<_> = types.clone().map(|node_type| FirstStep::to_type(node_type, graph, device)).collect();
        // The examples made of class names have no edges, so they would only move the labels' mean.
        let is_labelled_node =
            |case: CaseId| !graph.predicts_links() && case.index() < graph.supervision.question.splits.len();
        let known: Vec<_> = labelled.iter().filter(|(case, _)| is_labelled_node(*case)).cloned().collect();
        let labels = averaged_labels(graph, &centred_labels(graph, &known, device), &first_steps);
        // Glorot's bound for one layer on all the averages side by side.
        let bound = (6.0 / (HIDDEN_UNITS * (2 * first_steps.len() as i64 + 2)) as f64).sqrt();
        let mut fusion = |name: &str, inputs| weights.uniform(name, &[inputs, HIDDEN_UNITS], bound);
        Self {
            from_own: fusion("own.weight", HIDDEN_UNITS),
            from_metapaths: types.map(|number| fusion(&format!("type{number}.weight"), 2 * HIDDEN_UNITS)).collect(),
            from_labels: weights.linear("labels", labels.size()[1], HIDDEN_UNITS),
            input: weights.glorot("input.weight", &[widths.inputs, HIDDEN_UNITS]),
            output: weights.linear("output", HIDDEN_UNITS, widths.outputs),
            edges: graph.normalised_adjacency(device),
            labels: Value::constant(labels),
            first_steps,
        }
    }
}

impl Network for Sehgnn {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let propagate = |rows: &Value| pass.aggregate(&self.edges, rows, None, None);
        let own = pass.feature_product(features, &self.input);
        let near = propagate(&own);
        let far = propagate(&propagate(&near));
        // With a first step before them, these make the metapaths of up to two steps and of up to four.
        let mut beyond = pass.libtorch([&near, &far], |parts| Tensor::cat(&parts, 1));
        beyond = pass.activate_with_dropout(beyond, Activation::Identity);

        let from_own = pass.product(&pass.activate_with_dropout(own, Activation::Identity), &self.from_own);
        let from_labels = pass.linear(&self.labels, &self.from_labels);
        let mut hidden = pass.libtorch([&from_own, &from_labels], |[own, labels]| own + labels);
        for (step, weight) in self.first_steps.iter().zip(&self.from_metapaths) {
            hidden = pass.aggregate(&step.mean, &pass.product(&beyond, weight), None, Some(hidden));
        }
        hidden = pass.activate_with_dropout(hidden, Activation::Relu);
        pass.linear(&hidden, &self.output)
    }
}

#[cfg(test)]
mod tests {
    use graphmoot_core::dataset::Task;
    use graphmoot_core::gmagent::GnnKind;

    use super::*;
    use crate::gnn::tests::{communities, job};
    use crate::testing::gap;

    #[test]
    fn a_label_reaches_other_nodes_and_not_its_own() {
        let graph = job(&communities(90, false), Task::Node, GnnKind::Sehgnn).graph;
        let steps = [0, 1].map(|node_type| FirstStep::to_type(node_type, &graph, Device::Cpu));
        let labels = Tensor::zeros([90, 3], tch::kind::FLOAT_CPU);
        drop(labels.get(4).fill_(1.0));
        let averages = averaged_labels(&graph, &labels, &steps);
        assert!(gap(&averages.get(4), &averages.get(4).zeros_like()) < 1e-6);
        assert!(averages.sum(Kind::Float).double_value(&[]) > 1.0);
    }
}
