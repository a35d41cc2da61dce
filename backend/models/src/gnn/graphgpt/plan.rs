//! The steps of training GraphGPT and predicting with it. Each takes about a second, so that other work can come between.

use std::collections::HashSet;

use graphmoot_core::dataset::{Answer, CaseId, Split, Supervision};
use graphmoot_core::random::{Purpose, Stream};

use crate::gnn::job::TrainingJob;

/// The prompts of one step.
pub(super) const BATCH_PROMPTS: usize = 8;
/// A pair takes four prompts.
const BATCH_PAIRS: usize = BATCH_PROMPTS / 4;
const ALIGNMENT_STEPS: usize = 60;
const MATCHING_STEPS: usize = 20;
const TASK_STEPS: usize = 120;
/// Under cross-validation there are six projectors to tune.
const TASK_STEPS_A_FOLD: usize = 30;
/// With few labels, task tuning ends once it has seen each about this often.
const PASSES_OVER_LABELS: usize = 3;
/// The projector's start is fitted on at most this many nodes.
const STARTING_NODES: usize = 2000;
const TESTED_PAIRS: usize = 50;
const ABLATED_NODES: usize = 200;

/// A step's place in its stage.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub number: usize,
    pub count: usize,
}

/// A `fit` is the position of a projector: first the one that learns every label, and then one for each fold.
pub(super) enum LearningStep {
    Align(Place),
    /// Freezes the graph encoder, and fits the projector's start on these nodes.
    StartProjector(Vec<usize>),
    Match(Place, Vec<[usize; 2]>),
    /// Gives each fit the matched projector.
    EndMatching,
    Tune {
        fit: usize,
        place: Place,
    },
}

pub(super) enum PredictionStep {
    Predict {
        fit: usize,
        nodes: Vec<usize>,
    },
    /// Each node comes with the other node whose graph tokens it gets.
    PredictShuffled {
        fit: usize,
        nodes: Vec<[usize; 2]>,
    },
    TestMatching(Vec<[usize; 2]>),
}

/// The labels that each fit learns.
pub(super) fn labels_by_fit(supervision: &Supervision) -> Vec<Vec<(CaseId, Answer)>> {
    let without = |fold: &Vec<(CaseId, Answer)>| {
        let hidden: HashSet<CaseId> = fold.iter().map(|(case, _)| *case).collect();
        supervision.train.iter().filter(|(case, _)| !hidden.contains(case)).cloned().collect()
    };
    std::iter::once(supervision.train.clone()).chain(supervision.folds.iter().map(without)).collect()
}

/// By case, the fit that predicts it. A cross-validated node's is the one that never saw its label.
fn fit_by_case(supervision: &Supervision) -> Vec<usize> {
    let mut fits = vec![0; supervision.question.splits.len()];
    for (fit, fold) in (1..).zip(&supervision.folds) {
        for (case, _) in fold {
            fits[case.index()] = fit;
        }
    }
    fits
}

pub(super) struct Plan<'a> {
    job: &'a TrainingJob,
    /// The nodes with a text that the projector is fitted on, in random order.
    fitted_nodes: Vec<usize>,
    /// The others, on which graph matching is tested.
    tested_nodes: Vec<usize>,
}

impl<'a> Plan<'a> {
    pub fn new(job: &'a TrainingJob, mut nodes_with_text: Vec<usize>) -> Self {
        Stream::new(job.seed, Purpose::Tuning, [2, 0]).shuffle(&mut nodes_with_text);
        let tested_count = (nodes_with_text.len() / 4).min(2 * TESTED_PAIRS);
        let fitted_nodes = nodes_with_text.split_off(tested_count);
        Self { job, fitted_nodes, tested_nodes: nodes_with_text }
    }

    /// The job's limit on epochs holds for each stage.
    fn places(&self, wanted: usize) -> impl Iterator<Item = Place> + use<> {
        let count = wanted.min(self.job.max_epochs);
        (0..count).map(move |number| Place { number, count })
    }

    pub fn learning(&self) -> Vec<LearningStep> {
        let mut steps: Vec<LearningStep> = self.places(ALIGNMENT_STEPS).map(LearningStep::Align).collect();
        steps.push(LearningStep::StartProjector(self.fitted_nodes.iter().copied().take(STARTING_NODES).collect()));
        let batches = self.fitted_nodes.as_chunks().0.chunks(BATCH_PAIRS);
        let matching = self.places(MATCHING_STEPS.min(batches.len())).zip(batches);
        steps.extend(matching.map(|(place, pairs)| LearningStep::Match(place, pairs.to_vec())));
        steps.push(LearningStep::EndMatching);
        let supervision = &self.job.graph.supervision;
        let most = if supervision.folds.is_empty() { TASK_STEPS } else { TASK_STEPS_A_FOLD };
        for (fit, labels) in labels_by_fit(supervision).iter().enumerate() {
            let wanted = (PASSES_OVER_LABELS * labels.len()).div_ceil(BATCH_PROMPTS).min(most);
            steps.extend(self.places(wanted).map(|place| LearningStep::Tune { fit, place }));
        }
        steps
    }

    /// Nodes that are only context are not predicted. On a changed graph there is no ablation.
    pub fn prediction(&self) -> Vec<PredictionStep> {
        let supervision = &self.job.graph.supervision;
        let splits = &supervision.question.splits;
        let fits = fit_by_case(supervision);
        let ablates = self.job.frozen.is_none();
        let ablated = if ablates { self.ablated_nodes() } else { Vec::new() };
        let mut steps = Vec::new();
        for fit in 0..=supervision.folds.len() {
            let is_own = |node: &usize| fits[*node] == fit && splits[*node] != Split::Context;
            let own: Vec<usize> = (0..splits.len()).filter(is_own).collect();
            steps.extend(own.chunks(BATCH_PROMPTS).map(|nodes| PredictionStep::Predict { fit, nodes: nodes.to_vec() }));
            let shuffled: Vec<[usize; 2]> = ablated.iter().copied().filter(|[node, _]| is_own(node)).collect();
            let batches = shuffled.chunks(BATCH_PROMPTS);
            steps.extend(batches.map(|nodes| PredictionStep::PredictShuffled { fit, nodes: nodes.to_vec() }));
        }
        if ablates {
            let batches = self.tested_nodes.as_chunks().0.chunks(BATCH_PAIRS);
            steps.extend(batches.map(|pairs| PredictionStep::TestMatching(pairs.to_vec())));
        }
        steps
    }

    /// A sample of the validation nodes, each with the next one in the sample.
    fn ablated_nodes(&self) -> Vec<[usize; 2]> {
        let mut nodes: Vec<usize> =
            self.job.graph.supervision.validation.iter().map(|(case, _)| case.index()).collect();
        Stream::new(self.job.seed, Purpose::Tuning, [2, 1]).shuffle(&mut nodes);
        nodes.truncate(ABLATED_NODES);
        nodes.iter().zip(nodes.iter().cycle().skip(1)).map(|(&node, &other)| [node, other]).collect()
    }
}
