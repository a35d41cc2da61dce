//! Asks the models what a debate's state machine wants asked, and stores their words as they come.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use graphmoot_core::chat::{ChatRequest, Delta};
use graphmoot_core::dataset::CaseId;
use graphmoot_core::panel::{Event, Settings, Speaker, Step};
use graphmoot_llm::ChatModel;

use super::Log;

/// Words are stored in pieces this far apart, and not a token at a time.
const PIECE_INTERVAL: Duration = Duration::from_millis(200);

pub(super) struct Panel<'a> {
    pub experts: Arc<dyn ChatModel>,
    pub summary: Arc<dyn ChatModel>,
    pub settings: &'a Settings,
}

impl Panel<'_> {
    pub async fn debate(&self, log: &mut Log<'_>, case: CaseId) -> anyhow::Result<()> {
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
        let ask = |(speaker, request): (Speaker, ChatRequest)| {
            let (sender, model) =
                (sender.clone(), if speaker == Speaker::Summary { &self.summary } else { &self.experts });
            async move { (speaker, model.chat(&request, &|delta| drop(sender.send((speaker, delta)))).await) }
        };
        let mut replies: FuturesUnordered<_> = requests.into_iter().map(ask).collect();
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
