//! Turns a run's updates back into events, and checks each before it is applied.

use super::error::ReplayError;
use crate::api::runs::{Run, RunUpdate};
use crate::dataset::{CaseId, Question, Target, Task};
use crate::gmagent::{AnalysisState, Event, Settings, Speaker};
use crate::graph::NodeId;

const MAX_CLASSES: usize = 1000;

/// Holds the pieces of a trained agent until its event arrives.
#[derive(Default)]
pub struct Assembler {
    pub last_event: u64,
    probabilities: Vec<Vec<f32>>,
    attention: Vec<[f32; 2]>,
}

impl Assembler {
    /// For a stream that broke off and starts again after `last_event`.
    pub fn forget_pieces(&mut self) {
        *self = Self { last_event: self.last_event, ..Self::default() };
    }

    /// Applies the update to `state`. An update of the run's status is handed back instead.
    pub fn take(
        &mut self,
        update: RunUpdate,
        state: &mut AnalysisState,
        settings: &Settings,
        node_count: usize,
    ) -> Result<Option<Run>, ReplayError> {
        match update {
            RunUpdate::Run(run) => return Ok(Some(*run)),
            RunUpdate::Probabilities(rows) => self.probabilities.extend(rows),
            RunUpdate::Attention(shares) => self.attention.extend(shares),
            RunUpdate::Event { sequence, mut event } => {
                if let Event::Trained { agent } | Event::Retrained { agent } = &mut *event {
                    agent.probabilities.append(&mut self.probabilities);
                    agent.attention.append(&mut self.attention);
                }
                if !fits(&event, state, settings, node_count) {
                    return Err(ReplayError::InconsistentEvent { sequence });
                }
                state.apply(*event);
                self.last_event = self.last_event.max(sequence);
            }
        }
        Ok(None)
    }
}

/// Whether every node, case, class, round and expert that the event refers to exists in the run.
fn fits(event: &Event, state: &AnalysisState, settings: &Settings, node_count: usize) -> bool {
    let class_count = state.question.classes.len();
    let case_count = state.question.splits.len();
    let is_posed = class_count > 0;
    let is_case = |case: &CaseId| case.index() < case_count;
    let is_node = |node: &NodeId| node.index() < node_count;
    match event {
        Event::Posed { question } => !is_posed && question_fits(question, settings, node_count),
        Event::Explained { .. } | Event::Epoch { .. } | Event::Checked { .. } | Event::Screened { .. } => true,
        Event::Inherited { labels } => labels.iter().all(|label| label.case.index() < node_count),
        Event::Teaching { labels } => state.conflicts.is_some() && labels.iter().all(|(case, _)| is_case(case)),
        Event::Trained { agent } | Event::Retrained { agent } => {
            let is_row =
                |row: &Vec<f32>| row.len() == class_count && row.iter().all(|share| (0.0..=1.0).contains(share));
            is_posed && agent.probabilities.len() == case_count && agent.probabilities.iter().all(is_row)
        }
        Event::Conflicts { cases, queue, routing } => {
            let trial = routing.iter().flat_map(|routing| &routing.trial).map(|(case, _)| case);
            !state.gnns.agents.is_empty() && cases.iter().chain(queue).chain(trial).all(is_case)
        }
        Event::Suggested { links } => {
            let is_in_order =
                state.missing_links.all().last().into_iter().chain(links).is_sorted_by_key(|link| link.source);
            is_in_order && links.iter().all(|link| is_node(&link.source) && is_node(&link.target))
        }
        Event::Opened { case, evidence } => {
            let mut nodes = evidence.walks.iter().flatten().chain(&evidence.neighbours);
            state.conflicts.is_some() && is_case(case) && nodes.all(is_node)
        }
        Event::Asked { round, speaker, .. }
        | Event::Spoke { round, speaker, .. }
        | Event::Replied { round, speaker, .. } => {
            let is_speaker = match speaker {
                Speaker::Expert(expert) => *expert < settings.experts.len(),
                Speaker::Summary => true,
            };
            is_speaker && *round <= settings.max_reflections
        }
        Event::Decided { case, .. } => is_case(case),
    }
}

fn question_fits(question: &Question, settings: &Settings, node_count: usize) -> bool {
    let cases_fit = if question.target == Target::Link {
        let are_nodes = question.pairs.iter().flatten().all(|node| node.index() < node_count);
        settings.task == Task::Link && question.pairs.len() == question.splits.len() && are_nodes
    } else {
        settings.task == Task::Node && question.splits.len() == node_count && question.pairs.is_empty()
    };
    cases_fit && (2..=MAX_CLASSES).contains(&question.classes.len())
}
