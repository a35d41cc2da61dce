//! Holds an analysis's debates. The core says what each debate asks next; this sends it and stores the replies.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, ensure};
use graphmoot_core::api::{Progress, StopCause};
use graphmoot_core::chat::{Delta, Reply};
use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{Describer, Event, Settings, Speaker, Step};
use graphmoot_llm::ChatError;

use super::log::Log;
use crate::asking::{Request, Spending, Workload, ask};
use crate::models::ConnectedModel;

pub(super) struct PanelModels {
    pub experts: Arc<ConnectedModel>,
    pub summary: Arc<ConnectedModel>,
}

pub(super) struct DebateRunner<'a, 'run> {
    pub models: PanelModels,
    pub settings: &'a Settings,
    pub describer: Describer,
    pub log: &'a mut Log<'run>,
    pub spending: &'a mut Spending<'run>,
}

#[derive(Clone, Copy)]
enum Stage {
    /// On cases with known answers, to check the panel.
    Trial,
    /// On the cases that are to be predicted.
    Agenda,
}

impl DebateRunner<'_, '_> {
    pub async fn run(mut self) -> anyhow::Result<()> {
        if self.log.state.is_checked() && self.log.state.check.is_none() {
            let trial = self.log.state.trial();
            self.debate_each(Stage::Trial, &trial).await?;
            if !trial.is_empty() && self.log.state.decided().count() == 0 {
                // The trial had no budget at all. The check is left open, so that a larger budget can still make it.
                ensure!(!self.spending.is_past_half(), StopCause::Cap);
                return Ok(());
            }
            let check = self.log.state.checked(self.settings.experts.len());
            self.log.record(Event::Checked { check }).await?;
        }
        let agenda = self.log.state.agenda(self.settings);
        self.debate_each(Stage::Agenda, &agenda).await
    }

    async fn debate_each(&mut self, stage: Stage, cases: &[CaseId]) -> anyhow::Result<()> {
        for (done, &case) in cases.iter().enumerate() {
            self.report_progress(stage, done, cases.len());
            if !self.log.state.debates.contains_key(&case) {
                if self.is_out_of_budget(stage) {
                    return Ok(());
                }
                self.log.record(Event::Opened { case, evidence: self.describer.describe(case) }).await?;
            }
            self.debate(case).await?;
        }
        self.report_progress(stage, cases.len(), cases.len());
        Ok(())
    }

    /// The trial leaves half of the time and half of the cap to the agenda.
    fn is_out_of_budget(&self, stage: Stage) -> bool {
        match stage {
            Stage::Trial => self.log.state.is_trial_out_of_time(self.settings) || self.spending.is_past_half(),
            Stage::Agenda => self.log.state.is_out_of_time(self.settings),
        }
    }

    fn report_progress(&self, stage: Stage, done: usize, total: usize) {
        let activity = match stage {
            Stage::Trial => "Trying the panel on cases with known answers",
            Stage::Agenda if self.settings.single_llm => "Asking the model alone",
            Stage::Agenda => "Debating",
        };
        let seconds_each = self.log.state.debate_seconds() / self.log.state.decided().count() as f64;
        (self.log.context.on_progress)(Progress::timed(activity, done, total, seconds_each));
    }

    async fn debate(&mut self, case: CaseId) -> anyhow::Result<()> {
        let stop = &self.log.context.stop;
        let Self { models, settings, log, spending, .. } = self;
        let mut debate = OpenDebate { models, settings, log, case, round: 0, started: Instant::now() };
        // Each step needs all the replies of the one before, so nothing is sent while a request is in flight.
        ask(&mut debate, spending, 1, stop).await
    }
}

struct OpenDebate<'a, 'run> {
    models: &'a PanelModels,
    settings: &'a Settings,
    log: &'a mut Log<'run>,
    case: CaseId,
    round: usize,
    started: Instant,
}

impl Workload for OpenDebate<'_, '_> {
    type Key = Speaker;

    /// All the experts of a round are one batch, so that a cap never stops a run in the middle of their turns.
    async fn next_batch(&mut self) -> anyhow::Result<Option<Vec<Request<Speaker>>>> {
        let case = self.case;
        let undecided = self.log.state.debates.get(&case).filter(|debate| debate.decision.is_none());
        let Some(debate) = undecided else { return Ok(None) };
        match self.log.state.case(case, self.settings).next_step(debate) {
            Step::Ask { round, requests } => {
                self.round = round;
                let addressed = |(speaker, chat)| Request { key: speaker, model: self.models.of(speaker), chat };
                Ok(Some(requests.into_iter().map(addressed).collect()))
            }
            Step::Close(decision) => {
                let seconds = self.started.elapsed().as_secs_f64();
                self.log.record(Event::Decided { case, decision, seconds }).await?;
                Ok(None)
            }
        }
    }

    async fn on_sending(&mut self, batch: &[Request<Speaker>]) -> anyhow::Result<()> {
        let Self { case, round, .. } = *self;
        let asked = batch.iter().map(|request| Event::Asked {
            case,
            round,
            speaker: request.key,
            request: request.chat.clone(),
        });
        self.log.record_all(asked.collect()).await
    }

    async fn on_text(&mut self, deltas: Vec<(Speaker, Delta)>) -> anyhow::Result<()> {
        let Self { case, round, .. } = *self;
        let mut pieces: BTreeMap<Speaker, Piece> = BTreeMap::new();
        for (speaker, delta) in deltas {
            match delta {
                Delta::Text(text) => pieces.entry(speaker).or_default().text += &text,
                // It is stored once, with the whole reply.
                Delta::Reasoning(_) => {}
                Delta::Restart => {
                    pieces.insert(speaker, Piece { text: String::new(), restart: true });
                }
            }
        }
        if pieces.is_empty() {
            return Ok(());
        }
        let spoke = |(speaker, Piece { text, restart })| Event::Spoke { case, round, speaker, text, restart };
        self.log.record_all(pieces.into_iter().map(spoke).collect()).await
    }

    async fn on_reply(&mut self, speaker: Speaker, result: Result<Reply, ChatError>) -> anyhow::Result<()> {
        let Self { case, round, .. } = *self;
        let reply = result.context("the debate cannot go on")?;
        let reading = self.log.state.case(case, self.settings).read(speaker, reply.readable_text());
        self.log.record(Event::Replied { case, round, speaker, reply, reading }).await
    }
}

#[derive(Default)]
struct Piece {
    text: String,
    /// The speaker's earlier text is void, as after a retry.
    restart: bool,
}

impl PanelModels {
    fn of(&self, speaker: Speaker) -> Arc<ConnectedModel> {
        match speaker {
            Speaker::Expert(_) => self.experts.clone(),
            Speaker::Summary => self.summary.clone(),
        }
    }
}
