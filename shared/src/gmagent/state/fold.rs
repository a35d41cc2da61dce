//! Folds an analysis's events into its state. The server, the browser and the exports all use this code.

use std::collections::BTreeMap;

use super::check::Check;
use super::events::{Event, ExplanationCost, ModelLabel, Routing, Screening};
use crate::dataset::{Answer, CaseId, Question, Split};
use crate::gmagent::debate::{Attempt, Case, Debate, Decision, ExpertVote, Speaker, Turn};
use crate::gmagent::gnn::{GnnOutputs, MissingLinks, Training};
use crate::gmagent::settings::{Agent, Settings};

/// Everything that has happened in an analysis so far.
///
/// ```
/// use graphmoot_core::dataset::{CaseId, Question, Split};
/// use graphmoot_core::gmagent::{Agent, AnalysisState, DecidedBy, Event, GnnKind, TrainedAgent};
///
/// let classes = vec!["cat".to_owned(), "dog".to_owned()];
/// let question = Question { classes, splits: vec![Split::Unlabelled], ..Question::default() };
/// let agent = TrainedAgent {
///     agent: Agent::plain(GnnKind::Gcn).into(),
///     probabilities: vec![vec![0.2, 0.8]],
///     attention: Vec::new(),
///     record: Default::default(),
/// };
///
/// let mut state = AnalysisState::default();
/// state.apply(Event::Posed { question });
/// state.apply(Event::Trained { agent });
///
/// let prediction = state.prediction(CaseId(0));
/// assert_eq!(state.question.words(&prediction.opinion.answer), "dog");
/// assert_eq!(prediction.decided_by, DecidedBy::Agreement);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnalysisState {
    pub question: Question,
    pub explaining: Option<ExplanationCost>,
    /// Each agent's epochs so far.
    pub training: BTreeMap<Agent, Vec<Training>>,
    pub gnns: GnnOutputs,
    /// `None` until all agents are trained.
    pub conflicts: Option<Vec<CaseId>>,
    pub(super) queue: Vec<CaseId>,
    pub routing: Option<Routing>,
    pub missing_links: MissingLinks,
    pub check: Option<Check>,
    pub debates: BTreeMap<CaseId, Debate>,
    pub screening: Option<Screening>,
    pub(super) inherited: BTreeMap<CaseId, ModelLabel>,
    /// A teaching that has begun and not ended.
    pub teaching: Option<Teaching>,
    /// The last teaching that ended.
    pub taught: Option<Teaching>,
}

/// The agents after they have learnt from the panel, or as many of them as have.
#[derive(Clone, Debug, PartialEq)]
pub struct Teaching {
    /// The model labels that they learn from, beside the user's own.
    pub labels: Vec<(CaseId, Answer)>,
    pub gnns: GnnOutputs,
}

impl AnalysisState {
    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Inherited { labels } => self.inherited.extend(labels.into_iter().map(|label| (label.case, label))),
            Event::Posed { question } => {
                self.gnns = GnnOutputs::for_question(&question);
                self.question = question;
            }
            Event::Explained { explaining } => self.explaining = Some(explaining),
            Event::Epoch { agent, training } => {
                let epochs = self.training.entry(agent).or_default();
                // A resumed run trains an unfinished agent from its start.
                epochs.retain(|earlier| earlier.epoch < training.epoch);
                epochs.push(training);
            }
            Event::Trained { agent } => {
                self.gnns.clear_cache();
                self.gnns.agents.push(agent);
            }
            Event::Conflicts { cases, queue, routing } => {
                self.gnns.clear_cache();
                self.gnns.calibration = routing.as_ref().map(|routing| routing.calibration.clone());
                self.conflicts = Some(cases);
                self.queue = queue;
                self.routing = routing;
            }
            Event::Suggested { links } => self.missing_links.extend(links),
            Event::Checked { check } => self.check = Some(check),
            Event::Opened { case, evidence } => {
                self.debates.insert(case, Debate { evidence, rounds: Vec::new(), decision: None, seconds: 0.0 });
            }
            Event::Asked { case, round, speaker, request } => {
                let Some(turn) = self.turn_mut(case, round, speaker) else { return };
                turn.attempts.retain(|attempt| attempt.reply.is_some());
                turn.attempts.push(Attempt { request, text: String::new(), reply: None, reading: None });
            }
            Event::Spoke { case, round, speaker, text, restart } => {
                let Some(attempt) = self.last_attempt_mut(case, round, speaker) else { return };
                if restart {
                    attempt.text.clear();
                }
                attempt.text += &text;
            }
            Event::Replied { case, round, speaker, reply, reading } => {
                let Some(attempt) = self.last_attempt_mut(case, round, speaker) else { return };
                attempt.text.clone_from(&reply.text);
                attempt.reply = Some(reply);
                attempt.reading = Some(reading);
            }
            Event::Decided { case, decision, seconds } => {
                let Some(debate) = self.debates.get_mut(&case) else { return };
                debate.decision = Some(decision);
                debate.seconds = seconds;
            }
            Event::Screened { screening } => self.screening = Some(screening),
            Event::Teaching { labels } => self.begin_teaching(labels),
            Event::Retrained { agent } => self.add_retrained(agent),
        }
    }

    /// Adds the round and the turn if they are new. `None` if the debate has not been opened.
    fn turn_mut(&mut self, case: CaseId, round: usize, speaker: Speaker) -> Option<&mut Turn> {
        let debate = self.debates.get_mut(&case)?;
        let round = get_or_grow(&mut debate.rounds, round);
        Some(match speaker {
            Speaker::Expert(expert) => get_or_grow(&mut round.experts, expert),
            Speaker::Summary => &mut round.summary,
        })
    }

    fn last_attempt_mut(&mut self, case: CaseId, round: usize, speaker: Speaker) -> Option<&mut Attempt> {
        self.turn_mut(case, round, speaker)?.attempts.last_mut()
    }

    pub fn case<'a>(&'a self, id: CaseId, settings: &'a Settings) -> Case<'a> {
        let gnns_vote = self.gnns_cast_ballots(settings);
        Case { id, question: &self.question, gnns: &self.gnns, gnns_vote, trust: self.trust(), settings }
    }

    pub fn gnns_cast_ballots(&self, settings: &Settings) -> bool {
        !settings.single_llm && !self.starts_from_names()
    }

    pub fn split(&self, case: CaseId) -> Split {
        self.question.splits.get(case.index()).copied().unwrap_or(Split::Context)
    }

    /// Whether the panel's answers count only if it passes its check.
    pub fn is_checked(&self) -> bool {
        self.routing.as_ref().is_some_and(|routing| routing.is_checked)
    }

    /// Each expert's weight in the checked vote, once the panel has passed its check.
    pub fn trust(&self) -> Option<&[f64]> {
        self.check.as_ref().filter(|check| check.passed).map(|check| check.trust.as_slice())
    }

    pub fn decision(&self, case: CaseId) -> Option<&Decision> {
        self.debates.get(&case)?.decision.as_ref()
    }

    /// Each expert's vote in the last round. `None` until the debate has ended.
    pub fn last_votes(&self, case: CaseId) -> Option<Vec<Option<ExpertVote>>> {
        let debate = self.debates.get(&case).filter(|debate| debate.decision.is_some())?;
        Some(debate.rounds.last()?.votes())
    }

    /// The debates that have ended, including the trial's.
    pub fn decided(&self) -> impl Iterator<Item = &Debate> {
        self.debates.values().filter(|debate| debate.decision.is_some())
    }

    pub fn debate_seconds(&self) -> f64 {
        self.decided().fold(0.0, |sum, debate| sum + debate.seconds)
    }
}

fn get_or_grow<T: Default>(values: &mut Vec<T>, index: usize) -> &mut T {
    values.resize_with(values.len().max(index + 1), T::default);
    &mut values[index]
}
