//! What a network is trained for: the loss on a batch of nodes or pairs, and the probabilities of cases.

use graphmoot_core::dataset::{Answer, CaseId, Target};
use graphmoot_core::random::Stream;
use graphmoot_core::stats::{auc, f1_scores};
use tch::{Device, Kind, Reduction, Tensor};

use super::autograd::{Pass, Value};
use super::graph::TrainingGraph;
use super::member::Member;
use super::networks::HIDDEN_UNITS;
use crate::cpu::{LANES, cross_entropy};
use crate::error::ModelError;

/// More training links than this are sampled anew in each epoch.
const MAX_LINKS_PER_EPOCH: usize = 50_000;

/// Cases with their answers, as tensors with a row for each case.
pub(super) struct Cases {
    /// The case's node, or its two nodes.
    pub nodes: Tensor,
    /// The class, or for several labels and for links a 0 or 1 for each output.
    pub answers: Tensor,
}

impl Cases {
    fn of_links(graph: &TrainingGraph) -> Self {
        let links = &graph.supervision.training_links;
        let ends: Vec<i64> = links.iter().flatten().map(|node| node.0.into()).collect();
        Self {
            nodes: Tensor::from_slice(&ends).view([-1, 2]),
            answers: Tensor::ones([links.len() as i64, 1], tch::kind::FLOAT_CPU),
        }
    }

    fn with_one_label(graph: &TrainingGraph, labelled: &[(CaseId, Answer)]) -> Self {
        let classes: Vec<i64> = labelled.iter().map(|(_, answer)| answer.first() as i64).collect();
        Self { nodes: graph.nodes_of(labelled.iter().map(|(case, _)| *case)), answers: Tensor::from_slice(&classes) }
    }

    fn with_several_labels(graph: &TrainingGraph, labelled: &[(CaseId, Answer)]) -> Self {
        let class_count = graph.supervision.question.classes.len();
        let mut marks = Vec::new();
        for (_, answer) in labelled {
            marks.extend((0..class_count).map(|class| f32::from(answer.has(class))));
        }
        Self {
            nodes: graph.nodes_of(labelled.iter().map(|(case, _)| *case)),
            answers: Tensor::from_slice(&marks).view([-1, class_count as i64]),
        }
    }

    fn to(self, device: Device) -> Self {
        Self { nodes: self.nodes.to(device), answers: self.answers.to(device) }
    }

    /// All the cases, or `limit` of them drawn with replacement if there are more.
    fn sample(&self, limit: usize, stream: &mut Stream) -> Self {
        let count = self.nodes.size()[0] as usize;
        if count <= limit {
            return Self { nodes: self.nodes.shallow_clone(), answers: self.answers.shallow_clone() };
        }
        let rows: Vec<i64> = (0..limit).map(|_| stream.below(count) as i64).collect();
        let rows = Tensor::from_slice(&rows).to(self.nodes.device());
        Self { nodes: self.nodes.index_select(0, &rows), answers: self.answers.index_select(0, &rows) }
    }
}

pub(super) struct Objective {
    target: Target,
    /// One for each class, or one for a link.
    logit_count: i64,
    /// For links, only the links, and on the CPU: the unlinked pairs are drawn for each batch.
    training: Cases,
    /// Where there is one label: each training node's class, and -1 for the other nodes.
    class_by_node: Option<Tensor>,
    nodes_by_type: Vec<Vec<i64>>,
    device: Device,
}

fn class_by_node(graph: &TrainingGraph, labelled: &[(CaseId, Answer)]) -> Tensor {
    let mut classes = vec![-1; graph.node_count];
    for (case, answer) in labelled {
        classes[case.index()] = answer.first() as i32;
    }
    Tensor::from_slice(&classes)
}

fn to_doubles(tensor: &Tensor) -> Result<Vec<f64>, ModelError> {
    Ok(Vec::try_from(tensor.to_kind(Kind::Double).to(Device::Cpu).reshape([-1]))?)
}

/// Applies a slope and an intercept, if there are any.
pub(super) fn scaled(logits: &Tensor, scaling: Option<[f64; 2]>) -> Tensor {
    scaling.map_or_else(|| logits.shallow_clone(), |[slope, intercept]| logits * slope + intercept)
}

impl Objective {
    /// `labelled` are the nodes to learn from. Links are learnt from the graph's training links.
    pub fn new(graph: &TrainingGraph, labelled: &[(CaseId, Answer)], device: Device) -> Self {
        let question = &graph.supervision.question;
        let target = question.target;
        let logit_count = if target == Target::Link { 1 } else { question.classes.len() as i64 };
        let training = match target {
            Target::Link => Cases::of_links(graph),
            Target::OneLabel => Cases::with_one_label(graph, labelled).to(device),
            Target::SeveralLabels => Cases::with_several_labels(graph, labelled).to(device),
        };
        let class_by_node = (target == Target::OneLabel).then(|| class_by_node(graph, labelled));
        Self { target, logit_count, training, class_by_node, nodes_by_type: graph.nodes_by_type(), device }
    }

    /// How wide a network's output must be. The kernels need whole lanes, so the classes are padded.
    pub fn output_width(&self) -> i64 {
        if self.target == Target::Link {
            HIDDEN_UNITS
        } else {
            (self.logit_count as usize).next_multiple_of(LANES) as i64
        }
    }

    pub fn without_padding(&self, logits: &Tensor) -> Tensor {
        logits.narrow(1, 0, self.logit_count)
    }

    /// All training cases, or a sample of them that has at most `max_nodes` nodes. Links get as many unlinked pairs.
    pub fn batch(
        &self,
        graph: &TrainingGraph,
        max_nodes: Option<usize>,
        stream: &mut Stream,
    ) -> Result<Cases, ModelError> {
        if self.target != Target::Link {
            return Ok(self.training.sample(max_nodes.unwrap_or(usize::MAX), stream));
        }
        let max_links = max_nodes.map_or(MAX_LINKS_PER_EPOCH, |nodes| nodes / 2);
        let links = self.training.sample(max_links, stream);
        let negatives = self.draw_negatives(graph, &links.nodes, stream)?;
        let batch = Cases {
            nodes: Tensor::cat(&[&links.nodes, &negatives], 0),
            answers: Tensor::cat(&[&links.answers, &links.answers.zeros_like()], 0),
        };
        Ok(batch.to(self.device))
    }

    /// For each link, a random pair with the same node types. It may be a link by chance: avoiding the held-out links
    /// would leak them.
    fn draw_negatives(&self, graph: &TrainingGraph, links: &Tensor, stream: &mut Stream) -> Result<Tensor, ModelError> {
        let mut ends = Vec::<i64>::try_from(links.view(-1))?;
        for end in &mut ends {
            let of_same_type = &self.nodes_by_type[graph.node_types.index(*end as usize)];
            *end = stream.choose(of_same_type).unwrap_or(*end);
        }
        Ok(Tensor::from_slice(&ends).view([-1, 2]))
    }

    /// Puts the loss's gradients on the weights, and returns the loss.
    pub fn backward(&self, pass: Pass, member: &Member, encoded: Value, batch: &Cases) -> f64 {
        let encodes_logits = member.network.batch_size().is_none();
        if pass.uses_kernels
            && encodes_logits
            && let Some(classes) = &self.class_by_node
        {
            let (loss, gradient) = cross_entropy(&encoded.tensor, classes, self.logit_count as usize);
            pass.backward(encoded, gradient);
            return loss;
        }
        let logits = member.logits(&pass, &encoded, &batch.nodes);
        let loss = pass.libtorch([&logits], |[logits]| self.loss(logits, &batch.answers));
        // The backward pass frees each value once it is done with it, unless it is still held here.
        drop(logits);
        drop(encoded);
        pass.backward_from_loss(loss)
    }

    pub fn loss(&self, logits: &Tensor, answers: &Tensor) -> Tensor {
        let logits = self.without_padding(logits);
        if self.target == Target::OneLabel {
            return logits.cross_entropy_for_logits(answers);
        }
        let mean = logits.binary_cross_entropy_with_logits::<Tensor>(answers, None, None, Reduction::Mean);
        // Summed over a case's labels, so that weight decay weighs the same against it however many there are.
        mean * self.logit_count
    }

    /// A column for each class.
    pub fn probabilities(&self, logits: &Tensor) -> Tensor {
        match self.target {
            Target::OneLabel => logits.softmax(1, Kind::Float),
            Target::SeveralLabels => logits.sigmoid(),
            Target::Link => Tensor::cat(&[(-logits).sigmoid(), logits.sigmoid()], 1),
        }
    }

    /// [`Self::probabilities`] as they are stored, by case. `None` if any is not a number.
    pub fn probability_rows(&self, logits: &Tensor) -> Result<Option<Vec<Vec<f32>>>, ModelError> {
        // Five decimals halve what is stored and sent, and are finer than training can resolve.
        let rounded = self.probabilities(logits).round_decimals(5);
        let class_count = rounded.size()[1] as usize;
        let flat = Vec::<f32>::try_from(rounded.reshape([-1]))?;
        let are_finite = flat.iter().all(|probability| probability.is_finite());
        Ok(are_finite.then(|| flat.chunks(class_count).map(<[f32]>::to_vec).collect()))
    }

    /// Micro-F1, or for links AUC.
    pub fn score(&self, logits: &Tensor, cases: &[(CaseId, Answer)]) -> Result<Option<f64>, ModelError> {
        let truths = cases.iter().map(|(_, truth)| truth);
        if self.target == Target::Link {
            let are_links = truths.map(|truth| truth.is_link());
            return Ok(auc(to_doubles(logits)?.into_iter().zip(are_links)));
        }
        let probabilities = to_doubles(&self.probabilities(logits))?;
        let rows = probabilities.chunks(self.logit_count as usize);
        let answers: Vec<Answer> = rows.map(|row| self.target.answer(row)).collect();
        let pairs = truths.zip(&answers).map(|(truth, answer)| (truth.classes(), answer.classes()));
        Ok(f1_scores(pairs).map(|[micro, _]| micro))
    }
}
