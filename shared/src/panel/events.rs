//! An analysis is its list of events. The server, the browser and the exports all fold that list with the same code.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    Agent, Attempt, Case, Debate, Decision, Evidence, GnnOutputs, Reading, Settings, Speaker, TrainedAgent, Turn,
};
use crate::chat::{ChatRequest, Reply, Usage};
use crate::dataset::{CaseId, Question, Split};
use crate::random::{Purpose, Stream};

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
        /// What will be put to the LLMs, in that order.
        queue: Vec<CaseId>,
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
    /// Each agent's latest epoch.
    pub training: BTreeMap<Agent, Training>,
    pub gnns: GnnOutputs,
    /// `None` until all agents are trained.
    pub conflicts: Option<Vec<CaseId>>,
    queue: Vec<CaseId>,
    pub debates: BTreeMap<CaseId, Debate>,
}

impl AnalysisState {
    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Posed { question } => (self.gnns.target, self.question) = (question.target, question),
            Event::Explained { explaining } => self.explaining = Some(explaining),
            Event::Epoch { agent, training } => drop(self.training.insert(agent, training)),
            Event::Trained { agent } => self.gnns.agents.push(agent),
            Event::Conflicts { cases, queue } => (self.conflicts, self.queue) = (Some(cases), queue),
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

    /// The event that follows the training of the last agent.
    pub fn find_conflicts(&self, settings: &Settings) -> Event {
        let cases = self.gnns.conflicts(&self.question);
        let tested = || self.question.cases().filter(|case| self.question.splits[case.index()] == Split::Test);
        let mut queue = if settings.single_llm { tested().collect() } else { cases.clone() };
        if settings.at_random {
            Stream::new(settings.seed, Purpose::Sample, [0, 0]).shuffle(&mut queue);
        }
        Event::Conflicts { cases, queue }
    }

    pub fn case<'a>(&'a self, id: CaseId, settings: &'a Settings) -> Case<'a> {
        Case { id, question: &self.question, gnns: &self.gnns, settings }
    }

    pub fn decision(&self, case: CaseId) -> Option<&Decision> {
        self.debates.get(&case)?.decision.as_ref()
    }

    /// The cases that the run sets out to debate.
    pub fn agenda(&self, settings: &Settings) -> &[CaseId] {
        &self.queue[..self.queue.len().min(settings.max_conflicts.unwrap_or(usize::MAX))]
    }

    /// The agenda, then the conflicts that are not on it.
    pub fn listed_cases(&self, settings: &Settings) -> Vec<CaseId> {
        if settings.single_llm { self.agenda(settings).to_vec() } else { self.queue.clone() }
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
