//! What a network is trained for: the loss on a batch of nodes or pairs, and the probabilities of cases.

use graphmoot_core::dataset::{Answer, CaseId, Target};
use graphmoot_core::random::Stream;
use graphmoot_core::stats::{auc, f1_scores};
use tch::{Device, Kind, Reduction, Tensor};

use super::TrainingGraph;
use super::autograd::{Pass, Value};
use super::kernels::{LANES, cross_entropy};
use super::networks::{HIDDEN_UNITS, Network};
use super::weights::Weights;
use crate::ModelError;

/// More training links than this are sampled anew in each epoch.
const MAX_LINKS_AN_EPOCH: usize = 50_000;
const CASES_AT_ONCE: usize = 1 << 16;

/// Cases as tensors: a row with the node, or the two, of each.
pub(super) struct Cases {
    nodes: Tensor,
    /// A class for each, or for several labels and for links a 0 or 1 for each output.
    answers: Tensor,
}

pub(super) struct Objective {
    target: Target,
    /// One for each class, or one for a link.
    logit_count: i64,
    /// For links, only the links: the unlinked pairs are drawn for each batch.
    training: Cases,
    /// Where there is one label: each training node's class, and -1 for the others.
    class_by_node: Option<Tensor>,
    nodes_by_type: Vec<Vec<i64>>,
    device: Device,
}

impl Objective {
    /// `labelled` are the nodes to learn from. Links are learnt from the graph's training links.
    pub fn new(graph: &TrainingGraph, labelled: &[(CaseId, Answer)], device: Device) -> Self {
        let supervision = &graph.supervision;
        let target = supervision.question.target;
        let logit_count = if target == Target::Link { 1 } else { supervision.question.classes.len() as i64 };
        let answers = labelled.iter().map(|(_, answer)| answer);
        let training = match target {
            Target::Link => {
                let ends: Vec<i64> = supervision.training_links.iter().flatten().map(|node| node.0.into()).collect();
                let nodes = Tensor::from_slice(&ends).view([-1, 2]);
                Cases { answers: Tensor::ones([nodes.size()[0], 1], tch::kind::FLOAT_CPU), nodes }
            }
            Target::OneLabel | Target::SeveralLabels => Cases {
                nodes: nodes_of(graph, labelled.iter().map(|(case, _)| *case)).to(device),
                answers: match target {
                    Target::OneLabel => {
                        Tensor::from_slice(&answers.map(|answer| answer.first() as i64).collect::<Vec<_>>())
                    }
                    _ => {
                        let marks = answers
                            .flat_map(|answer| (0..logit_count as usize).map(|class| f32::from(answer.has(class))));
                        Tensor::from_slice(&marks.collect::<Vec<_>>()).view([-1, logit_count])
                    }
                }
                .to(device),
            },
        };
        let class_by_node = (target == Target::OneLabel).then(|| {
            let mut classes = vec![-1; graph.node_count];
            labelled.iter().for_each(|(case, answer)| classes[case.index()] = answer.first() as i32);
            Tensor::from_slice(&classes)
        });
        Self { target, logit_count, training, class_by_node, nodes_by_type: graph.nodes_by_type(), device }
    }

    /// How wide a network's output must be. Columns past the classes are never read.
    pub fn output_width(&self) -> i64 {
        if self.target == Target::Link {
            HIDDEN_UNITS
        } else {
            (self.logit_count as usize).next_multiple_of(LANES) as i64
        }
    }

    /// For links, the weight and the bias that score the product of two nodes' outputs.
    pub fn head(&self, weights: &mut Weights) -> Option<[Value; 2]> {
        (self.target == Target::Link).then(|| [weights.filled(&[HIDDEN_UNITS, 1], 1.0), weights.filled(&[1], 0.0)])
    }

    /// All training cases, or a sample of them that has at most `max_nodes` nodes.
    pub fn batch(
        &self,
        graph: &TrainingGraph,
        max_nodes: Option<usize>,
        stream: &mut Stream,
    ) -> Result<Cases, ModelError> {
        let Cases { nodes, answers } = &self.training;
        let count = nodes.size()[0] as usize;
        let most = match self.target {
            Target::Link => max_nodes.map_or(MAX_LINKS_AN_EPOCH, |nodes| nodes / 2),
            Target::OneLabel | Target::SeveralLabels => max_nodes.unwrap_or(count),
        };
        let sample = (count > most).then(|| {
            let rows: Vec<i64> = (0..most).map(|_| stream.below(count) as i64).collect();
            Tensor::from_slice(&rows).to(nodes.device())
        });
        let [nodes, answers] =
            [nodes, answers].map(|all| sample.as_ref().map_or(all.shallow_clone(), |rows| all.index_select(0, rows)));
        if self.target != Target::Link {
            return Ok(Cases { nodes, answers });
        }
        // A drawn pair may be a link by chance. To avoid those that are held out would be to know them.
        let of_same_type =
            |end: i64| stream.choose(&self.nodes_by_type[graph.node_types.index(end as usize)]).unwrap_or(end);
        let drawn: Vec<i64> = Vec::<i64>::try_from(nodes.view(-1))?.into_iter().map(of_same_type).collect();
        Ok(Cases {
            nodes: Tensor::cat(&[nodes, Tensor::from_slice(&drawn).view([-1, 2])], 0).to(self.device),
            answers: Tensor::cat(&[&answers, &answers.zeros_like()], 0).to(self.device),
        })
    }

    fn logits(
        &self,
        pass: &Pass,
        member: (&dyn Network, &Option<[Value; 2]>),
        encoded: &Value,
        nodes: &Tensor,
    ) -> Value {
        let outputs = member.0.read_out(pass, encoded, &nodes.reshape([-1]));
        let Some([weight, bias]) = member.1 else { return outputs };
        pass.libtorch([&outputs, weight, bias], |[outputs, weight, bias]| {
            let ends = outputs.view([-1, 2, HIDDEN_UNITS]).unbind(1);
            bias.addmm(&(&ends[0] * &ends[1]), weight) / (HIDDEN_UNITS as f64).sqrt()
        })
    }

    /// Puts the loss's gradients on the weights, and returns the loss.
    pub fn backward(
        &self,
        pass: Pass,
        member: (&dyn Network, &Option<[Value; 2]>),
        encoded: Value,
        batch: &Cases,
    ) -> f64 {
        if let Some(classes) =
            self.class_by_node.as_ref().filter(|_| pass.uses_kernels && member.0.batch_size().is_none())
        {
            let (loss, gradient) = cross_entropy(&encoded.tensor, classes, self.logit_count as usize);
            pass.backward(encoded, gradient);
            return loss;
        }
        let loss = pass.libtorch([&self.logits(&pass, member, &encoded, &batch.nodes)], |[logits]| {
            let logits = logits.narrow(1, 0, self.logit_count);
            match self.target {
                Target::OneLabel => logits.cross_entropy_for_logits(&batch.answers),
                // Summed over a case's labels, so that weight decay weighs the same against it however many there are.
                _ => {
                    logits.binary_cross_entropy_with_logits::<Tensor>(&batch.answers, None, None, Reduction::Mean)
                        * self.logit_count
                }
            }
        });
        drop(encoded);
        let value = loss.tensor.double_value(&[]);
        let one = loss.tensor.ones_like();
        pass.backward(loss, one);
        value
    }

    /// The logits of cases, from what a network has encoded.
    pub fn infer(
        &self,
        pass: &Pass,
        member: (&dyn Network, &Option<[Value; 2]>),
        encoded: &Value,
        nodes: &Tensor,
    ) -> Tensor {
        let at_once = member.0.batch_size().unwrap_or(CASES_AT_ONCE) as i64;
        let parts = nodes.split(at_once, 0).into_iter().map(|nodes| self.logits(pass, member, encoded, &nodes).tensor);
        Tensor::cat(&parts.collect::<Vec<_>>(), 0).narrow(1, 0, self.logit_count)
    }

    /// A column for each class.
    pub fn probabilities(&self, logits: &Tensor) -> Tensor {
        match self.target {
            Target::OneLabel => logits.softmax(1, Kind::Float),
            Target::SeveralLabels => logits.sigmoid(),
            Target::Link => Tensor::cat(&[(-logits).sigmoid(), logits.sigmoid()], 1),
        }
    }

    /// Micro-F1, or for links AUC.
    pub fn score(&self, logits: &Tensor, truths: &[(CaseId, Answer)]) -> Result<Option<f64>, ModelError> {
        let flat = |tensor: &Tensor| Vec::<f64>::try_from(tensor.to_kind(Kind::Double).to(Device::Cpu).reshape([-1]));
        if self.target == Target::Link {
            return Ok(auc(flat(logits)?.into_iter().zip(truths.iter().map(|(_, truth)| truth.is_link()))));
        }
        let rows = flat(&self.probabilities(logits))?;
        let answers: Vec<Answer> = rows.chunks(self.logit_count as usize).map(|row| self.target.answer(row)).collect();
        Ok(f1_scores(truths.iter().zip(&answers).map(|((_, truth), answer)| (truth.classes(), answer.classes())))
            .map(|[micro, _]| micro))
    }
}

/// A row for each case.
pub(super) fn nodes_of(graph: &TrainingGraph, cases: impl Iterator<Item = CaseId>) -> Tensor {
    let question = &graph.supervision.question;
    let nodes: Vec<i64> = cases.flat_map(|case| question.nodes(case)).map(|node| node.0.into()).collect();
    Tensor::from_slice(&nodes).view([-1, if question.target == Target::Link { 2 } else { 1 }])
}
