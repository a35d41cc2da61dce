//! How each kind of agent is trained.

use graphmoot_core::gmagent::{GnnKind, NetworkSize};

use super::agent_training::AgentTraining;
use super::graphgpt::GraphGptTrainer;
use super::job::TrainingJob;
use super::size_search::SizeSearch;
use super::trainer::Trainer;
use crate::error::ModelError;

pub(crate) fn start_training(mut job: TrainingJob) -> Result<Box<dyn AgentTraining>, ModelError> {
    if job.agent.kind == GnnKind::GraphGpt {
        return Ok(Box::new(GraphGptTrainer::new(job)?));
    }
    let can_choose = NetworkSize::is_chosen_on(job.graph.node_count, &job.graph.supervision);
    if !NetworkSize::varies_for(job.agent.kind) || !can_choose || job.frozen.is_some() {
        return Ok(Box::new(Trainer::new(job)?));
    }
    if let Some(saved) = job.saved.take() {
        let trainer = Trainer::new(TrainingJob { saved: Some(saved), ..job.clone() })?;
        if trainer.was_reused() {
            return Ok(Box::new(trainer));
        }
    }
    Ok(Box::new(SizeSearch::new(&job)?))
}
