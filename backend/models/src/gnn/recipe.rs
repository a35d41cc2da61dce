//! The settings that each kind of agent is trained with. They were chosen on validation cases.

use graphmoot_core::dataset::Target;
use graphmoot_core::gmagent::GnnKind;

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
        _ => 0.01,
    };
    // Self-training would memorise its own mistakes, so it gets the strong decay that its few labels call for.
    let min_examples = if job.self_trains { 40 } else { 1000 };
    let weight_decay = 0.5 / examples.max(min_examples) as f32;
    Adam::new(learning_rate, weight_decay)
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
