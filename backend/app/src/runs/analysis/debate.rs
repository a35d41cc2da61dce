//! Asks the models what a debate's state machine wants asked, and stores their words as they come.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use graphmoot_core::api::Progress;
use graphmoot_core::chat::{ChatRequest, Delta};
use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{Describer, Event, Settings, Speaker, Step};
use graphmoot_llm::ChatModel;
use tokio_util::sync::CancellationToken;

use super::Log;
use crate::runs::spending::CapReached;

/// Words are stored in pieces this far apart, and not a token at a time.
const PIECE_INTERVAL: Duration = Duration::from_millis(200);

pub(super) struct Panel<'a> {
    pub experts: Arc<dyn ChatModel>,
    pub summary: Arc<dyn ChatModel>,
    pub settings: &'a Settings,
}

impl Panel<'_> {
    /// The trial and its check, then the agenda.
    pub async fn sit(&self, log: &mut Log<'_>, describer: &Describer) -> anyhow::Result<()> {
        let seconds = self.settings.max_minutes.map_or(f64::INFINITY, |minutes| 60.0 * minutes);
        if log.state.is_checked() && log.state.check.is_none() {
            // The trial leaves half of any budget to the cases that are to be predicted.
            let is_spent = |log: &Log| log.spending.is_past_half() || 2.0 * log.state.debate_seconds() >= seconds;
            self.debate_each(
                log,
                describer,
                ("Trying the panel on cases with known answers", log.state.trial()),
                is_spent,
            )
            .await?;
            if log.state.decided().count() == 0 && !log.state.trial().is_empty() {
                // Nothing is decided on a trial that had no budget at all, so that a larger one can still hold it.
                return if log.spending.is_past_half() { Err(CapReached.into()) } else { Ok(()) };
            }
            log.record(vec![Event::Checked { check: log.state.checked(self.settings.experts.len()) }]).await?;
        }
        let activity = if self.settings.single_llm { "Asking the model alone" } else { "Debating" };
        let is_spent = |log: &Log| log.state.debate_seconds() >= seconds;
        self.debate_each(log, describer, (activity, log.state.agenda(self.settings)), is_spent).await
    }

    async fn debate_each(
        &self,
        log: &mut Log<'_>,
        describer: &Describer,
        (activity, cases): (&str, Vec<CaseId>),
        is_spent: impl Fn(&Log) -> bool,
    ) -> anyhow::Result<()> {
        let report = |log: &Log, done: usize| {
            let seconds_each = log.state.debate_seconds() / log.state.decided().count() as f64;
            (log.work.report)(Progress::timed(activity, done, cases.len(), seconds_each));
        };
        for (done, &case) in cases.iter().enumerate() {
            report(log, done);
            if !log.state.debates.contains_key(&case) {
                if is_spent(log) {
                    return Ok(());
                }
                log.record(vec![Event::Opened { case, evidence: describer.describe(case) }]).await?;
            }
            self.debate(log, case).await?;
        }
        report(log, cases.len());
        Ok(())
    }

    async fn debate(&self, log: &mut Log<'_>, case: CaseId) -> anyhow::Result<()> {
        let started = Instant::now();
        while let Some(debate) = log.state.debates.get(&case).filter(|debate| debate.decision.is_none()) {
            match log.state.case(case, self.settings).next_step(debate) {
                Step::Ask { round, requests } => self.ask(log, case, round, requests).await?,
                Step::Close(decision) => {
                    log.record(vec![Event::Decided { case, decision, seconds: started.elapsed().as_secs_f64() }])
                        .await?;
                }
            }
        }
        Ok(())
    }

    async fn ask(
        &self,
        log: &mut Log<'_>,
        case: CaseId,
        round: usize,
        requests: Vec<(Speaker, ChatRequest)>,
    ) -> anyhow::Result<()> {
        // The whole round or none of it, so that a capped run stops between rounds.
        let key = |speaker: Speaker| format!("{speaker:?}");
        log.spending.reserve(requests.iter().map(|(speaker, request)| (key(*speaker), request)).collect()).await?;
        let asked = requests.iter().map(|(speaker, request)| Event::Asked {
            case,
            round,
            speaker: *speaker,
            request: request.clone(),
        });
        log.record(asked.collect()).await?;
        let (sender, mut deltas) = tokio::sync::mpsc::unbounded_channel();
        // A service's cache holds a prompt's start only once it has begun to answer, so the others wait for that.
        let first_has_begun = &CancellationToken::new();
        let ask = |(position, (speaker, request)): (usize, (Speaker, ChatRequest))| {
            let sender = sender.clone();
            let model = if speaker == Speaker::Summary { &self.summary } else { &self.experts };
            async move {
                if position > 0 && request.cacheable_parts().is_some() {
                    first_has_begun.cancelled().await;
                }
                let on_delta = |delta| {
                    first_has_begun.cancel();
                    let _ = sender.send((speaker, delta));
                };
                let result = model.chat(&request, &on_delta).await;
                first_has_begun.cancel();
                (speaker, result)
            }
        };
        let mut replies: FuturesUnordered<_> = requests.into_iter().enumerate().map(ask).collect();
        let mut first_error = None;
        while !replies.is_empty() {
            let ended = tokio::time::timeout(PIECE_INTERVAL, replies.next()).await.ok().flatten();
            let mut pieces: BTreeMap<Speaker, (String, bool)> = BTreeMap::new();
            while let Ok((speaker, delta)) = deltas.try_recv() {
                match delta {
                    Delta::Text(text) => pieces.entry(speaker).or_default().0 += &text,
                    Delta::Restart => drop(pieces.insert(speaker, (String::new(), true))),
                }
            }
            let spoke = |(speaker, (text, restart))| Event::Spoke { case, round, speaker, text, restart };
            let mut events: Vec<Event> = pieces.into_iter().map(spoke).collect();
            if let Some((speaker, result)) = &ended {
                log.spending.settle(&key(*speaker), result).await?;
            }
            match ended {
                Some((speaker, Ok(reply))) => {
                    let reading = log.state.case(case, self.settings).read(speaker, &reply.text);
                    events.push(Event::Replied { case, round, speaker, reply, reading });
                }
                // The others' replies are paid for, so they are still awaited and stored.
                Some((_, Err(error))) => first_error = first_error.or(Some(error)),
                None => {}
            }
            if !events.is_empty() {
                log.record(events).await?;
            }
        }
        first_error.map_or(Ok(()), Err).context("the debate cannot go on")
    }
}
