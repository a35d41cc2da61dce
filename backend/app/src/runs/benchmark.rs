//! Asks a model a slice of GraphModQA: several items at a time, from the cache where it can, and within the cap.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use graphmoot_core::api::{BenchmarkSpec, Progress, Quote, RunSpec};
use graphmoot_core::chat::{ChatRequest, Reply, Usage, worst_case};
use graphmoot_core::modqa::generate::{Item, Slice};
use graphmoot_core::modqa::run::{Answered, Forecast};
use graphmoot_core::modqa::{Outcome, Response};
use graphmoot_core::wording::thousands;
use graphmoot_llm::{Budget, ChatError, ChatModel};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::{ASKED_TO_STOP, DEFAULT_CONCURRENCY, Ending, Order, Work};
use crate::app::{App, Refusal, blocking, fingerprint};
use crate::models::Asking;
use crate::store::Grade;

/// Twenty times the paper's whole set.
const MAX_ITEMS: u64 = 10_000_000;
/// Replies in flight are paid for, so a run that stops waits this long for them.
const GRACE: Duration = Duration::from_secs(5);
/// So many service errors in a row mean that the service is down, and not that the items are at fault.
const MAX_FAILURES_IN_A_ROW: usize = 25;

/// The spec with its defaults and its model's price filled in, if it makes sense.
pub fn complete(app: &App, mut spec: BenchmarkSpec) -> Result<BenchmarkSpec, Refusal> {
    spec.limits.price = spec.limits.price.or_else(|| app.models.price(&spec.model));
    spec.slice.check().and_then(|()| spec.limits.check()).map_err(Refusal::Invalid)?;
    match spec.slice.most_items() {
        _ if spec.max_tokens == 0 => Err("a reply needs at least one token".to_owned()),
        0 => Err("the slice holds no items".to_owned()),
        count if count > MAX_ITEMS => {
            Err(format!("the slice holds {} items, and the limit is {}", thousands(count), thousands(MAX_ITEMS)))
        }
        _ => Ok(BenchmarkSpec { slice: spec.slice.resolved(), ..spec }),
    }
    .map_err(Refusal::Invalid)
}

pub async fn quote(spec: &BenchmarkSpec) -> anyhow::Result<Quote> {
    let slice = spec.slice.clone();
    let max_tokens = spec.max_tokens;
    Ok(Quote { forecast: blocking(move || Forecast::of(&slice, max_tokens)).await?, price: spec.limits.price })
}

/// The same questions to the same model are the same run, so asking again resumes it.
pub async fn find_or_create(app: &App, mut spec: BenchmarkSpec, retry_failed: bool) -> anyhow::Result<Order> {
    let identity = (app.models.identity(&spec.model)?, &spec.slice, spec.max_tokens, spec.repeat);
    let run = format!("b-{}", &fingerprint(&identity)?[..10]);
    // A price is a fact about the model, so a run keeps it when it is resumed without one.
    spec.limits.price = spec.limits.price.or(app.store.find_run(&run).await?.and_then(|earlier| earlier.spec.price()));
    let spec = RunSpec::Benchmark(spec);
    app.store.add_run(&run, &spec, jiff::Timestamp::now()).await?;
    Ok(Order { run, spec, retry_failed })
}

/// Makes the items that are not among `settled`, a few ahead of their use.
fn open_items(slice: Slice, settled: HashSet<String>) -> mpsc::Receiver<Item> {
    let (sender, receiver) = mpsc::channel(16);
    std::thread::spawn(move || {
        slice.for_each_item(|item| {
            if settled.contains(&item.id) || sender.blocking_send(item).is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })
    });
    receiver
}

struct Runner<'a> {
    work: &'a Work<'a>,
    spec: &'a BenchmarkSpec,
    identity: String,
    /// Connected only once an item needs it, so that a finished or fully cached run needs no model.
    model: Option<Arc<dyn ChatModel>>,
    budget: Budget,
    in_flight: JoinSet<(Item, Result<Reply, ChatError>)>,
    progress: Progress,
    /// Since when the model has been asked, and how many replies it has given.
    pace: (Instant, u32),
    failures_in_a_row: usize,
}

pub(super) async fn work_on(work: &Work<'_>, spec: &BenchmarkSpec, retry_failed: bool) -> anyhow::Result<Ending> {
    let rows = work.app.store.rows(work.run).await?.into_iter();
    let settled: HashSet<String> =
        rows.filter(|row| !retry_failed || row.outcome != Outcome::ServiceError).map(|row| row.item).collect();
    let slice = spec.slice.clone();
    let total = blocking(move || slice.write_lines(&mut std::io::sink())).await??.items;
    let mut runner = Runner {
        work,
        spec,
        identity: work.app.models.identity(&spec.model)?,
        model: None,
        budget: Budget::new(spec.limits.clone(), work.app.store.committed(work.run).await?),
        in_flight: JoinSet::new(),
        progress: Progress::of("Asking", settled.len() as u64, total),
        pace: (Instant::now(), 0),
        failures_in_a_row: 0,
    };
    let ending = runner.ask_all(open_items(spec.slice.clone(), settled)).await;
    let deadline = tokio::time::Instant::now() + GRACE;
    while let Ok(Some(ended)) = tokio::time::timeout_at(deadline, runner.in_flight.join_next()).await {
        // The run already has its reason for ending.
        let _ = runner.take_reply(ended?).await;
    }
    if ending.is_ok() || runner.model.is_some() {
        (work.report)(runner.progress.clone());
    }
    work.app.store.set_committed(work.run, runner.budget.committed()).await?;
    ending
}

impl Runner<'_> {
    async fn ask_all(&mut self, mut items: mpsc::Receiver<Item>) -> anyhow::Result<Ending> {
        let concurrency = self.spec.limits.concurrency.unwrap_or(DEFAULT_CONCURRENCY);
        let mut next = items.recv().await;
        while !self.work.stop.is_cancelled() {
            if let Some(ended) = self.in_flight.try_join_next() {
                self.take_reply(ended?).await?;
            } else if let Some(item) = next.as_ref().filter(|_| self.in_flight.len() < concurrency)
                && self.try_start(item).await?
            {
                next = items.recv().await;
            } else {
                match (self.work.stop.run_until_cancelled(self.in_flight.join_next()).await, &next) {
                    (Some(Some(ended)), _) => self.take_reply(ended?).await?,
                    (Some(None), None) => return Ok(Ending::Finished),
                    (Some(None), Some(_)) => {
                        return Ok(Ending::Stopped("one more request could pass its cap".to_owned()));
                    }
                    (None, _) => {}
                }
            }
        }
        Ok(Ending::Stopped(ASKED_TO_STOP.to_owned()))
    }

    fn request(&self, item: &Item) -> ChatRequest {
        ChatRequest::free_text(&item.prompt, self.spec.max_tokens)
    }

    fn request_hash(&self, item: &Item) -> anyhow::Result<String> {
        fingerprint(&(&self.identity, self.request(item), self.spec.repeat))
    }

    /// Whether the item is dealt with or on its way: not if the cap holds it back.
    async fn try_start(&mut self, item: &Item) -> anyhow::Result<bool> {
        let Work { app, run, report, stop, .. } = self.work;
        if let Some(reply) = app.store.cached_reply(&self.request_hash(item)?).await? {
            return self.store(item.clone(), Ok(reply), true).await.map(|()| true);
        }
        let model = match &self.model {
            Some(model) => model.clone(),
            None => {
                let asking = Asking { requests_per_minute: self.spec.limits.requests_per_minute, ..Asking::default() };
                let connecting = app.models.connect(&self.spec.model, asking, report.clone());
                let Some(model) = stop.run_until_cancelled(connecting).await.transpose()? else { return Ok(false) };
                self.pace.0 = Instant::now();
                report(self.progress.clone());
                self.model.insert(model).clone()
            }
        };
        if !self.budget.try_reserve(&item.id, worst_case(&item.prompt, self.spec.max_tokens)) {
            return Ok(false);
        }
        // Before the request leaves, so that it counts even if this process is killed.
        app.store.set_committed(run, self.budget.committed()).await?;
        let (item, request) = (item.clone(), self.request(item));
        self.in_flight.spawn(async move { (item, model.chat(&request, &|_| ()).await) });
        Ok(true)
    }

    async fn take_reply(&mut self, (item, result): (Item, Result<Reply, ChatError>)) -> anyhow::Result<()> {
        self.budget.settle(&item.id, result.as_ref().map_or(Some(Usage::default()), |reply| reply.usage));
        self.pace.1 += 1;
        self.failures_in_a_row = if result.is_ok() { 0 } else { self.failures_in_a_row + 1 };
        match result {
            Ok(reply) => self.store(item, Ok(reply), false).await,
            Err(ChatError::Unusable(cause)) => anyhow::bail!(cause),
            Err(ChatError::Failed(cause)) => {
                self.store(item, Err(cause.clone()), false).await?;
                anyhow::ensure!(
                    self.failures_in_a_row < MAX_FAILURES_IN_A_ROW,
                    "{MAX_FAILURES_IN_A_ROW} requests in a row failed, the last with {cause}"
                );
                Ok(())
            }
        }
    }

    async fn store(&mut self, item: Item, result: Result<Reply, String>, cached: bool) -> anyhow::Result<()> {
        let request_hash = self.request_hash(&item)?;
        let answered = match result.clone() {
            Ok(Reply { text, finish_reason, usage, settings }) => Answered {
                item,
                response: Response { text, finish_reason: Some(finish_reason), error: None },
                usage,
                cached,
                settings,
            },
            Err(error) => Answered {
                item,
                response: Response { error: Some(error), ..Response::default() },
                usage: None,
                cached,
                settings: ().into(),
            },
        };
        let graded = blocking(move || Grade::of(&answered).map(|grade| (answered, grade))).await??;
        let to_cache = result.as_ref().ok().filter(|_| !cached).map(|reply| (request_hash.as_str(), reply));
        self.work.app.store.add_answers(self.work.run, vec![graded], to_cache).await?;
        self.progress.done += 1;
        let (since, replies) = self.pace;
        let left = self.progress.total.saturating_sub(self.progress.done) as f64;
        self.progress.seconds_left = (replies > 0).then(|| since.elapsed().as_secs_f64() / f64::from(replies) * left);
        (self.work.report)(self.progress.clone());
        Ok(())
    }
}
