//! An analysis is its list of events. The server, the browser and the exports all fold that list with the same code.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Agent, Attempt, Case, Check, Debate, Decision, Evidence, GnnOutputs, Reading, Round, Routing, Settings, Speaker,
    TrainedAgent, Turn, Voice,
};
use crate::chat::{ChatRequest, Reply, Usage};
use crate::dataset::{CaseId, Question};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = AnalysisEvent))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Posed {
        question: Question,
    },
    /// TAPE has an explanation for every node.
    Explained {
        explaining: Explaining,
    },
    Epoch {
        agent: Agent,
        training: Training,
    },
    Trained {
        agent: TrainedAgent,
    },
    Conflicts {
        /// The closest votes first.
        cases: Vec<CaseId>,
        /// What will be put to the LLMs, in that order, as far as the budget goes.
        queue: Vec<CaseId>,
        /// `None` where the queue is the conflicts, as in the paper.
        #[serde(default)]
        routing: Option<Routing>,
    },
    /// The trial is over.
    Checked {
        check: Check,
    },
    Opened {
        case: CaseId,
        evidence: Evidence,
    },
    /// Voids any unfinished attempt of the same speaker.
    Asked {
        case: CaseId,
        round: usize,
        speaker: Speaker,
        request: ChatRequest,
    },
    /// More of a reply, or with `restart` all of it so far.
    Spoke {
        case: CaseId,
        round: usize,
        speaker: Speaker,
        text: String,
        restart: bool,
    },
    Replied {
        case: CaseId,
        round: usize,
        speaker: Speaker,
        reply: Reply,
        reading: Reading,
    },
    Decided {
        case: CaseId,
        decision: Decision,
        seconds: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Training {
    pub epoch: usize,
    /// Early stopping may end it sooner.
    pub max_epochs: usize,
    pub loss: f64,
    /// Micro-F1, or for links AUC.
    pub validation_score: Option<f64>,
}

/// The cost of TAPE's explanations. Those that were cached cost nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Explaining {
    pub llm_calls: usize,
    pub cached: usize,
    /// Replies that named no class.
    pub without_prediction: usize,
    pub usage: Usage,
    pub seconds: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnalysisState {
    pub question: Question,
    pub explaining: Option<Explaining>,
    /// Each agent's epochs so far.
    pub training: BTreeMap<Agent, Vec<Training>>,
    pub gnns: GnnOutputs,
    /// `None` until all agents are trained.
    pub conflicts: Option<Vec<CaseId>>,
    pub(super) queue: Vec<CaseId>,
    pub routing: Option<Routing>,
    pub check: Option<Check>,
    pub debates: BTreeMap<CaseId, Debate>,
}

impl AnalysisState {
    pub fn apply(&mut self, event: Event) {
        if matches!(event, Event::Trained { .. } | Event::Conflicts { .. }) {
            self.gnns.digests.clear();
        }
        match event {
            Event::Posed { question } => (self.gnns.target, self.question) = (question.target, question),
            Event::Explained { explaining } => self.explaining = Some(explaining),
            Event::Epoch { agent, training } => {
                let epochs = self.training.entry(agent).or_default();
                // A resumed run trains an unfinished agent from its start.
                epochs.retain(|earlier| earlier.epoch < training.epoch);
                epochs.push(training);
            }
            Event::Trained { agent } => self.gnns.agents.push(agent),
            Event::Conflicts { cases, queue, routing } => {
                self.gnns.calibration = routing.as_ref().map(|routing| routing.calibration.clone());
                (self.conflicts, self.queue, self.routing) = (Some(cases), queue, routing);
            }
            Event::Checked { check } => self.check = Some(check),
            Event::Opened { case, evidence } => {
                self.debates.insert(case, Debate { evidence, rounds: Vec::new(), decision: None, seconds: 0.0 });
            }
            Event::Asked { case, round, speaker, request } => {
                if let Some(turn) = self.turn(case, round, speaker) {
                    turn.attempts.retain(|attempt| attempt.reply.is_some());
                    turn.attempts.push(Attempt { request, text: String::new(), reply: None, reading: None });
                }
            }
            Event::Spoke { case, round, speaker, text, restart } => {
                if let Some(attempt) = self.turn(case, round, speaker).and_then(|turn| turn.attempts.last_mut()) {
                    attempt.text = if restart { text } else { std::mem::take(&mut attempt.text) + &text };
                }
            }
            Event::Replied { case, round, speaker, reply, reading } => {
                if let Some(attempt) = self.turn(case, round, speaker).and_then(|turn| turn.attempts.last_mut()) {
                    (attempt.text, attempt.reply, attempt.reading) = (reply.text.clone(), Some(reply), Some(reading));
                }
            }
            Event::Decided { case, decision, seconds } => {
                if let Some(debate) = self.debates.get_mut(&case) {
                    (debate.decision, debate.seconds) = (Some(decision), seconds);
                }
            }
        }
    }

    fn turn(&mut self, case: CaseId, round: usize, speaker: Speaker) -> Option<&mut Turn> {
        let round = grown_to(&mut self.debates.get_mut(&case)?.rounds, round);
        Some(match speaker {
            Speaker::Expert(expert) => grown_to(&mut round.experts, expert),
            Speaker::Summary => &mut round.summary,
        })
    }

    pub fn case<'a>(&'a self, id: CaseId, settings: &'a Settings) -> Case<'a> {
        Case { id, question: &self.question, gnns: &self.gnns, trust: self.trust(), settings }
    }

    pub fn decision(&self, case: CaseId) -> Option<&Decision> {
        self.debates.get(&case)?.decision.as_ref()
    }

    /// What each expert said in the concluding round.
    pub fn last_voices(&self, case: CaseId) -> Option<Vec<Option<Voice>>> {
        let debate = self.debates.get(&case)?;
        debate.decision.as_ref().and(debate.rounds.last()).map(Round::voices)
    }
}

fn grown_to<T: Default>(values: &mut Vec<T>, index: usize) -> &mut T {
    values.resize_with(values.len().max(index + 1), T::default);
    &mut values[index]
}
