//! An analysis is its list of events. The server, the browser and the exports all fold that list with the same code.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Attempt, Case, Debate, Decision, Evidence, GnnKind, GnnOutputs, Reading, Settings, Speaker, TrainedAgent, Turn,
};
use crate::chat::{ChatRequest, Reply};
use crate::dataset::Split;
use crate::graph::NodeId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = AnalysisEvent))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Split {
        classes: Vec<String>,
        splits: Vec<Split>,
    },
    Epoch {
        agent: GnnKind,
        training: Training,
    },
    Trained {
        agent: TrainedAgent,
    },
    /// In the order in which they will be debated.
    Conflicts {
        nodes: Vec<NodeId>,
    },
    Opened {
        node: NodeId,
        evidence: Evidence,
    },
    /// Voids any unfinished attempt of the same speaker.
    Asked {
        node: NodeId,
        round: usize,
        speaker: Speaker,
        request: ChatRequest,
    },
    /// More of a reply, or with `restart` all of it so far.
    Spoke {
        node: NodeId,
        round: usize,
        speaker: Speaker,
        text: String,
        restart: bool,
    },
    Replied {
        node: NodeId,
        round: usize,
        speaker: Speaker,
        reply: Reply,
        reading: Reading,
    },
    Decided {
        node: NodeId,
        decision: Decision,
        seconds: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Training {
    pub epoch: usize,
    pub epochs: usize,
    pub loss: f64,
    pub validation_accuracy: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnalysisState {
    pub classes: Vec<String>,
    pub splits: Vec<Split>,
    /// Each agent's latest epoch.
    pub training: BTreeMap<GnnKind, Training>,
    pub gnns: GnnOutputs,
    /// `None` until all agents are trained.
    pub conflicts: Option<Vec<NodeId>>,
    pub debates: BTreeMap<NodeId, Debate>,
}

impl AnalysisState {
    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Split { classes, splits } => (self.classes, self.splits) = (classes, splits),
            Event::Epoch { agent, training } => drop(self.training.insert(agent, training)),
            Event::Trained { agent } => self.gnns.agents.push(agent),
            Event::Conflicts { nodes } => self.conflicts = Some(nodes),
            Event::Opened { node, evidence } => {
                self.debates.insert(node, Debate { evidence, rounds: Vec::new(), decision: None, seconds: 0.0 });
            }
            Event::Asked { node, round, speaker, request } => {
                if let Some(turn) = self.turn(node, round, speaker) {
                    turn.attempts.retain(|attempt| attempt.reply.is_some());
                    turn.attempts.push(Attempt { request, text: String::new(), reply: None, reading: None });
                }
            }
            Event::Spoke { node, round, speaker, text, restart } => {
                if let Some(attempt) = self.turn(node, round, speaker).and_then(|turn| turn.attempts.last_mut()) {
                    attempt.text = if restart { text } else { std::mem::take(&mut attempt.text) + &text };
                }
            }
            Event::Replied { node, round, speaker, reply, reading } => {
                if let Some(attempt) = self.turn(node, round, speaker).and_then(|turn| turn.attempts.last_mut()) {
                    (attempt.text, attempt.reply, attempt.reading) = (reply.text.clone(), Some(reply), Some(reading));
                }
            }
            Event::Decided { node, decision, seconds } => {
                if let Some(debate) = self.debates.get_mut(&node) {
                    (debate.decision, debate.seconds) = (Some(decision), seconds);
                }
            }
        }
    }

    fn turn(&mut self, node: NodeId, round: usize, speaker: Speaker) -> Option<&mut Turn> {
        let round = grown_to(&mut self.debates.get_mut(&node)?.rounds, round);
        Some(match speaker {
            Speaker::Expert(expert) => grown_to(&mut round.experts, expert),
            Speaker::Summary => &mut round.summary,
        })
    }

    pub fn case<'a>(&'a self, node: NodeId, settings: &'a Settings) -> Case<'a> {
        Case { node, classes: &self.classes, gnns: &self.gnns, settings }
    }

    pub fn decision(&self, node: NodeId) -> Option<&Decision> {
        self.debates.get(&node)?.decision.as_ref()
    }

    /// The conflicts that the run sets out to debate.
    pub fn agenda(&self, settings: &Settings) -> &[NodeId] {
        let conflicts = self.conflicts.as_deref().unwrap_or_default();
        &conflicts[..conflicts.len().min(settings.max_conflicts.unwrap_or(usize::MAX))]
    }

    pub fn class_name(&self, class: usize) -> &str {
        self.classes.get(class).map_or("", String::as_str)
    }

    pub fn decided(&self) -> impl Iterator<Item = &Debate> {
        self.debates.values().filter(|debate| debate.decision.is_some())
    }

    /// From the debates so far; `None` before the first has ended.
    pub fn seconds_left(&self, settings: &Settings) -> Option<f64> {
        let decided = self.decided().count();
        let mean = self.decided().map(|debate| debate.seconds).sum::<f64>() / decided as f64;
        (decided > 0).then(|| mean * self.agenda(settings).len().saturating_sub(decided) as f64)
    }
}

fn grown_to<T: Default>(values: &mut Vec<T>, index: usize) -> &mut T {
    values.resize_with(values.len().max(index + 1), T::default);
    &mut values[index]
}
