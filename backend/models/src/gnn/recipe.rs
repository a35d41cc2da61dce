//! The settings that each kind of agent is trained with. They were chosen on validation cases.

use graphmoot_core::dataset::Target;
use graphmoot_core::gmagent::{FeatureSource, GnnKind};

use super::adam::Adam;
use super::job::TrainingJob;

const LINEAR_LEARNING_RATE: f32 = 0.05;
/// The penalty on a linear agent's squared weights, against its loss summed over the labels.
const LINEAR_PENALTY: f32 = 2.0;
/// On a few labels, a linear agent has converged by then.
const LINEAR_EPOCHS_ON_FEW_LABELS: usize = 30;

/// More examples need less weight decay.
pub(super) fn optimiser_for(job: &TrainingJob) -> Adam {
    let supervision = &job.graph.supervision;
    let target = supervision.question.target;
    let examples = supervision.train.len().max(supervision.training_links.len());
    if job.agent.kind.is_linear() && target != Target::Link {
        return Adam::new(LINEAR_LEARNING_RATE, LINEAR_PENALTY / examples.max(1) as f32);
    }
    let learning_rate = match (job.agent.kind, target) {
        (GnnKind::Hgt | GnnKind::Hinormer | GnnKind::RevGnn, Target::Link) => 0.005,
        (GnnKind::Hgt | GnnKind::Hinormer, _) => 0.0015,
        (GnnKind::Sehgnn, _) => 0.005,
        _ => 0.01,
    };
    // Self-training would memorise its own mistakes, so it gets the strong decay that its few labels call for.
    let min_examples = if job.self_trains { 40 } else { 1000 };
    let weight_decay = 0.5 / examples.max(min_examples) as f32;
    Adam::new(learning_rate, weight_decay)
}

/// How much of each class's mean logit is taken off after training, from 0 to 1.
///
/// Any node shares common words with all others, and a class's name does not. So a class with one label would take
/// most nodes from the classes that have only their names. Sentence embeddings do not suffer from this.
pub(super) fn centring_for(job: &TrainingJob) -> f64 {
    let supervision = &job.graph.supervision;
    let is_prone = job.agent.kind.is_linear() && job.feature_source != FeatureSource::MiniLm;
    if !is_prone || supervision.question.target != Target::OneLabel {
        return 0.0;
    }
    let has_label = job.graph.classes_with_labels(&supervision.train);
    if !has_label.contains(&true) {
        return 0.0;
    }
    let without_labels = has_label.iter().filter(|&&has_label| !has_label).count();
    (2.0 * without_labels as f64 / has_label.len() as f64).min(1.0)
}

/// The job's own limit, or less where more epochs would change nothing.
pub(super) fn max_epochs_for(job: &TrainingJob) -> usize {
    let supervision = &job.graph.supervision;
    let has_few_labels = !supervision.folds.is_empty() || supervision.validation.is_empty();
    match job.agent.kind {
        GnnKind::Lp => 1,
        kind if kind.is_linear() && has_few_labels => job.max_epochs.min(LINEAR_EPOCHS_ON_FEW_LABELS),
        _ => job.max_epochs,
    }
}
