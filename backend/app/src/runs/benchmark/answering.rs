//! Gets an answer to each item of a benchmark run, from the cache or the model, and grades it.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{bail, ensure};
use graphmoot_core::api::{BenchmarkSpec, Progress, StopCause};
use graphmoot_core::chat::{ChatRequest, Reply};
use graphmoot_core::modqa::generate::Item;
use graphmoot_core::modqa::run::Answered;
use graphmoot_core::modqa::{Outcome, Response};
use graphmoot_llm::{ChatError, ChatErrorKind};
use tokio::sync::mpsc;

use super::item_source::ItemSource;
use super::revision::pinned_model;
use crate::asking::{DEFAULT_CONCURRENCY, Request, Spending, Workload, ask};
use crate::blocking::blocking;
use crate::ids::fingerprint;
use crate::models::{ChatOptions, ConnectedModel, is_of_revision, revision_of};
use crate::runs::context::RunContext;
use crate::runs::service_addresses::check_as_recorded;
use crate::store::Grade;

/// So many service errors in a row mean that the service is down, and not that the items are at fault.
const MAX_FAILURES_IN_A_ROW: usize = 25;

pub async fn execute(context: &RunContext<'_>, spec: &BenchmarkSpec, retry_failed: bool) -> anyhow::Result<()> {
    let store = &context.app.store;
    let source = ItemSource::load(store, &spec.slice).await?;
    let (source, total) = blocking(move || source.count().map(|counts| (source, counts.items))).await??;
    let mut rows = store.rows(context.run).await?;
    let has_unasked_items = (rows.len() as u64) < total;
    let failed_rows = rows.iter().filter(|row| has_unasked_items && row.outcome == Outcome::ServiceError);
    let failed_before = failed_rows.map(|row| row.item.clone()).collect();
    // Such a run has nothing else left to do, so resuming it can only mean this.
    if retry_failed || has_every_request_failed(context, total).await? {
        rows.retain(|row| row.outcome != Outcome::ServiceError);
    }
    let answered_ids: HashSet<String> = rows.into_iter().map(|row| row.item).collect();
    let pinned_model = pinned_model(store, context.run, &spec.model).await?;
    let mut items = OpenItems {
        context,
        spec,
        model_identity: context.app.models.identity(&spec.model)?,
        revision: revision_of(&pinned_model).await,
        pinned_model,
        connection: None,
        progress: Progress::of("Asking", answered_ids.len() as u64, total),
        unanswered: generate_except(source, answered_ids),
        failures_in_a_row: 0,
        failed_before,
        last_failure: String::new(),
    };
    check_as_recorded(context, &spec.model).await?;
    let mut spending = Spending::of_run(store, context.run, &spec.limits).await?;
    let concurrency = spec.limits.concurrency.unwrap_or(DEFAULT_CONCURRENCY);
    ask(&mut items, &mut spending, concurrency, &context.stop).await?;
    items.report_progress();
    if has_every_request_failed(context, total).await? {
        bail!("every request failed, the last with {}", items.last_failure);
    }
    Ok(())
}

async fn has_every_request_failed(context: &RunContext<'_>, total: u64) -> anyhow::Result<bool> {
    let failed = context.app.store.run(context.run).await?.failed_requests;
    Ok(failed > 0 && failed >= total)
}

/// Generates the items on a thread of its own, a few ahead of their use.
fn generate_except(source: ItemSource, skipped_ids: HashSet<String>) -> mpsc::Receiver<anyhow::Result<Item>> {
    let (sender, receiver) = mpsc::channel(16);
    std::thread::spawn(move || {
        let generated = source.try_for_each(|item| {
            if !skipped_ids.contains(&item.id) {
                sender.blocking_send(Ok(item))?;
            }
            Ok(())
        });
        if let Err(error) = generated {
            // This fails only where the run has ended, and wants no more.
            let _ = sender.blocking_send(Err(error));
        }
    });
    receiver
}

struct OpenItems<'a> {
    context: &'a RunContext<'a>,
    spec: &'a BenchmarkSpec,
    model_identity: String,
    pinned_model: String,
    /// A local model's, which a cached reply must match.
    revision: Option<String>,
    /// Made only once an item needs it, so that a finished or fully cached run needs no model.
    connection: Option<Connection>,
    unanswered: mpsc::Receiver<anyhow::Result<Item>>,
    progress: Progress,
    failures_in_a_row: usize,
    /// These items do not count as failures in a row, or a stretch that always fails would keep the rest from being asked.
    failed_before: HashSet<String>,
    last_failure: String,
}

struct Connection {
    model: Arc<ConnectedModel>,
    since: Instant,
    replies: u32,
}

impl Workload for OpenItems<'_> {
    type Key = Arc<Item>;

    /// Answers items from the cache until it comes to one that needs the model.
    async fn next_batch(&mut self) -> anyhow::Result<Option<Vec<Request<Arc<Item>>>>> {
        while let Some(item) = self.unanswered.recv().await.transpose()? {
            ensure!(!self.context.stop.is_cancelled(), StopCause::Request);
            let cached = self.context.app.store.cached_reply(&self.request_hash(&item)?).await?;
            let Some(reply) = cached.filter(|reply| is_of_revision(reply, self.revision.as_deref())) else {
                let chat = self.request(&item);
                return Ok(Some(vec![Request { key: Arc::new(item), model: self.model().await?, chat }]));
            };
            self.save(Answered { cached: true, ..answered_by(item, reply) }, None).await?;
        }
        Ok(None)
    }

    async fn on_reply(&mut self, item: Arc<Item>, result: Result<Reply, ChatError>) -> anyhow::Result<()> {
        let item = Arc::unwrap_or_clone(item);
        if let Some(connection) = &mut self.connection {
            connection.replies += 1;
        }
        match result {
            Ok(reply) => {
                self.failures_in_a_row = 0;
                self.save(answered_by(item, reply.clone()), Some(&reply)).await
            }
            Err(error) if error.kind == ChatErrorKind::Unusable => bail!(error),
            Err(ChatError { message: cause, .. }) => {
                if !self.failed_before.contains(&item.id) {
                    self.failures_in_a_row += 1;
                }
                self.last_failure.clone_from(&cause);
                self.save(failed_with(item, cause.clone()), None).await?;
                ensure!(
                    self.failures_in_a_row < MAX_FAILURES_IN_A_ROW,
                    "{MAX_FAILURES_IN_A_ROW} requests in a row failed, the last with {cause}"
                );
                Ok(())
            }
        }
    }
}

impl OpenItems<'_> {
    fn request(&self, item: &Item) -> ChatRequest {
        ChatRequest { sampling: self.spec.sampling, ..ChatRequest::free_text(&item.prompt, self.spec.max_tokens) }
    }

    fn request_hash(&self, item: &Item) -> anyhow::Result<String> {
        fingerprint(&(&self.model_identity, self.request(item), self.spec.repeat))
    }

    async fn model(&mut self) -> anyhow::Result<Arc<ConnectedModel>> {
        if let Some(connection) = &self.connection {
            return Ok(connection.model.clone());
        }
        let RunContext { app, on_progress, stop, .. } = self.context;
        let options = ChatOptions::within(&self.spec.limits);
        let connecting = app.models.connect(&self.pinned_model, options, on_progress.clone());
        let model = stop.run_until_cancelled(connecting).await.ok_or(StopCause::Request)??;
        check_as_recorded(self.context, &self.spec.model).await?;
        self.connection = Some(Connection { model: model.clone(), since: Instant::now(), replies: 0 });
        self.report_progress();
        Ok(model)
    }

    /// Grades and stores the answer. `new_reply` goes into the cache.
    async fn save(&mut self, answered: Answered, new_reply: Option<&Reply>) -> anyhow::Result<()> {
        let request_hash = self.request_hash(&answered.item)?;
        let graded = blocking(move || Grade::of(&answered).map(|grade| (answered, grade))).await??;
        let to_cache = new_reply.map(|reply| (request_hash.as_str(), reply));
        self.context.app.store.add_answers(self.context.run, vec![graded], to_cache).await?;
        self.progress.done += 1;
        self.report_progress();
        Ok(())
    }

    fn report_progress(&self) {
        let items_left = self.progress.total.saturating_sub(self.progress.done) as f64;
        let timed = self.connection.as_ref().filter(|connection| connection.replies > 0);
        let seconds_each = timed.map(|timed| timed.since.elapsed().as_secs_f64() / f64::from(timed.replies));
        let seconds_left = seconds_each.map(|seconds| seconds * items_left);
        (self.context.on_progress)(Progress { seconds_left, ..self.progress.clone() });
    }
}

fn answered_by(item: Item, Reply { text, reasoning, finish_reason, usage, settings, .. }: Reply) -> Answered {
    let response = Response { text, reasoning, finish_reason: Some(finish_reason), error: None };
    Answered { item, response, usage, cached: false, settings, restated: None }
}

fn failed_with(item: Item, error: String) -> Answered {
    let response = Response { error: Some(error), ..Response::default() };
    Answered { item, response, usage: None, cached: false, settings: serde_json::Value::Null, restated: None }
}
