//! Label propagation (Zhou et al., 2004): the known labels, spread by personalised PageRank. It has no weights, and
//! reads no features.

use graphmoot_core::dataset::{Answer, CaseId, Target};
use tch::{Device, Tensor};

use super::appnp::page_rank;
use super::network::Network;
use crate::cpu::LANES;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::graph::TrainingGraph;

/// Each node also gets this share of the median node's mass, spread over all classes, so that it is unsure where
/// little has reached it.
const BACKGROUND: f64 = 0.1;
/// The share of the labels that is taken to be wrong.
const NOISE: f64 = 0.02;

pub(super) struct LabelPropagation {
    logits: Value,
}

impl LabelPropagation {
    pub fn new(graph: &TrainingGraph, labelled: &[(CaseId, Answer)], outputs: i64, device: Device) -> Self {
        let question = &graph.supervision.question;
        let class_count = question.classes.len() as i64;
        let spread = spread_labels(graph, labelled, class_count, device);
        let by_class = spread.narrow(1, 0, class_count);
        let mass = spread.narrow(1, class_count, 1);

        let reached = mass.masked_select(&mass.gt(0.0));
        let median_mass = if reached.numel() == 0 { 1.0 } else { reached.median().double_value(&[]) };
        let background = &mass * NOISE + BACKGROUND * median_mass;
        let logits = if question.target == Target::SeveralLabels {
            let without = (&mass - &by_class).clamp_min(0.0);
            ((by_class + &background / 2.0) / (without + &background / 2.0)).log()
        } else {
            let by_class = with_neutral_unlabelled_classes(&by_class, &mass, &graph.classes_with_labels(labelled));
            (by_class + background / class_count).log()
        };
        Self { logits: Value::constant(logits.constant_pad_nd([0, outputs - class_count])) }
    }
}

/// The edges say nothing against a class that has no label yet, so it gets the other classes' mean.
fn with_neutral_unlabelled_classes(by_class: &Tensor, mass: &Tensor, has_label: &[bool]) -> Tensor {
    let labelled_classes = has_label.iter().filter(|&&has_label| has_label).count();
    let mean = mass / labelled_classes.max(1) as f64;
    by_class.where_self(&Tensor::from_slice(has_label).to(by_class.device()), &mean)
}

/// For each node, how much of each class has reached it, and then how much of any label.
fn spread_labels(graph: &TrainingGraph, labelled: &[(CaseId, Answer)], class_count: i64, device: Device) -> Tensor {
    let width = (class_count as usize + 1).next_multiple_of(LANES);
    let mut marks = vec![0.0_f32; graph.node_count * width];
    for (case, answer) in labelled {
        let row = case.index() * width;
        marks[row + class_count as usize] = 1.0;
        for class in answer.classes() {
            marks[row + class] = 1.0;
        }
    }
    let marks = Value::constant(Tensor::from_slice(&marks).view([-1, width as i64]).to(device));
    page_rank(&Pass::inference(device == Device::Cpu), &graph.normalised_adjacency(device), &marks).tensor
}

impl Network for LabelPropagation {
    fn encode(&self, _pass: &Pass, _features: &Features) -> Value {
        self.logits.clone()
    }
}
