//! The graph, in the forms that networks read.

use graphmoot_core::dataset::{Answer, CaseId, Supervision, Target, Types};
use tch::{Device, Tensor};

use crate::sparse::SparseMatrix;

/// All that an agent sees of the graph: the edges that are not held out, and training and validation labels.
#[derive(Clone)]
pub struct TrainingGraph {
    pub node_count: usize,
    pub node_types: Types,
    pub supervision: Supervision,
}

/// One direction of an edge. A message goes from the source to the target.
#[derive(Clone, Copy)]
pub(super) struct DirectedEdge {
    pub target: u32,
    pub source: u32,
    /// The edge's position in [`Supervision::edges`].
    pub edge: usize,
}

impl TrainingGraph {
    /// For each class, whether one of the `labelled` nodes has it. The examples made of class names do not count.
    pub(super) fn classes_with_labels(&self, labelled: &[(CaseId, Answer)]) -> Vec<bool> {
        let question = &self.supervision.question;
        let mut has_label = vec![false; question.classes.len()];
        for (_, answer) in labelled.iter().filter(|(case, _)| case.index() < question.splits.len()) {
            for &class in answer.classes() {
                has_label[class] = true;
            }
        }
        has_label
    }

    pub(super) fn predicts_links(&self) -> bool {
        self.supervision.question.target == Target::Link
    }

    /// Each edge in both directions.
    pub(super) fn arcs(&self) -> impl Iterator<Item = DirectedEdge> + Clone {
        self.supervision.edges.iter().enumerate().flat_map(|(edge, [u, v])| {
            [DirectedEdge { target: u.0, source: v.0, edge }, DirectedEdge { target: v.0, source: u.0, edge }]
        })
    }

    pub(super) fn degrees(&self) -> Vec<f32> {
        let mut degrees = vec![0.0; self.node_count];
        for arc in self.arcs() {
            degrees[arc.target as usize] += 1.0;
        }
        degrees
    }

    /// With a loop at each node, and 1 / sqrt(degree of source × degree of target) on each edge.
    pub(super) fn normalised_adjacency(&self, device: Device) -> SparseMatrix {
        let scales: Vec<f32> = self.degrees().into_iter().map(|degree| (degree + 1.0).sqrt().recip()).collect();
        let loops = (0..self.node_count as u32).map(|node| (node, node));
        let pairs = loops.chain(self.arcs().map(|arc| (arc.target, arc.source)));
        let entries = pairs.map(|(u, v)| (u, v, scales[u as usize] * scales[v as usize]));
        SparseMatrix::symmetric(self.node_count, entries, device)
    }

    /// The matrix that takes the mean of each node's neighbours.
    pub(super) fn neighbour_mean(&self, device: Device) -> SparseMatrix {
        let degrees = self.degrees();
        let entries = self.arcs().map(|arc| (arc.target, arc.source, degrees[arc.target as usize].recip()));
        SparseMatrix::new([self.node_count; 2], entries, device)
    }

    /// The nodes of each type, in rising order.
    pub(super) fn nodes_by_type(&self) -> Vec<Vec<i64>> {
        let mut nodes = vec![Vec::new(); self.node_types.count()];
        for node in 0..self.node_count {
            nodes[self.node_types.index(node)].push(node as i64);
        }
        nodes
    }

    pub(super) fn type_by_node(&self, device: Device) -> Tensor {
        let types: Vec<i64> = (0..self.node_count).map(|node| self.node_types.index(node) as i64).collect();
        Tensor::from_slice(&types).to(device)
    }

    /// A row for each case, with its node or its two nodes.
    pub(super) fn nodes_of(&self, cases: impl Iterator<Item = CaseId>) -> Tensor {
        let question = &self.supervision.question;
        let nodes: Vec<i64> = cases.flat_map(|case| question.nodes(case)).map(|node| node.0.into()).collect();
        let nodes_per_case = if question.target == Target::Link { 2 } else { 1 };
        Tensor::from_slice(&nodes).view([-1, nodes_per_case])
    }
}
