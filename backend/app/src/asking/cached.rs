//! Puts a list of requests to one model. Replies are cached as they come, so none is paid for twice.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use anyhow::ensure;
use graphmoot_core::api::Progress;
use graphmoot_core::chat::{ChatRequest, Reply, UsageTotal};
use graphmoot_llm::{ChatError, ChatErrorKind};
use tokio_util::sync::CancellationToken;

use super::requests::{DEFAULT_CONCURRENCY, ask};
use super::spending::Spending;
use super::workload::{Request, Workload};
use crate::context::App;
use crate::ids::fingerprint;
use crate::models::{ChatOptions, ConnectedModel, is_of_revision, revision_of};
use crate::progress::OnProgress;
use crate::store::Store;

pub struct Replies {
    /// One for each request.
    pub replies: Vec<Reply>,
    /// `asked` and `cached` count distinct requests.
    pub asked: usize,
    pub cached: usize,
    pub usage: UsageTotal,
}

pub struct Asking<'a> {
    pub model: &'a str,
    /// Names the work in its progress reports.
    pub activity: &'a str,
    /// The work ends when so many requests in a row have failed.
    pub max_failures_in_a_row: usize,
}

/// What came of a list of requests, however the work ended.
pub struct Tried {
    /// One for each request, or `None` if it failed or was not sent.
    pub replies: Vec<Option<Reply>>,
    asked: usize,
    cached: usize,
    pub usage: UsageTotal,
    pub first_failure: Option<String>,
    pub ending: anyhow::Result<()>,
}

/// Fails unless every request gets a reply. `activity` names the work in its progress reports.
pub async fn ask_each(
    app: &App,
    model: &str,
    requests: &[ChatRequest],
    spending: &mut Spending<'_>,
    activity: &str,
    on_progress: &OnProgress,
) -> anyhow::Result<Replies> {
    let asking = Asking { model, activity, max_failures_in_a_row: 1 };
    let Tried { replies, asked, cached, usage, ending, .. } =
        try_each(app, asking, requests, spending, on_progress).await?;
    ending?;
    Ok(Replies { replies: replies.into_iter().flatten().collect(), asked, cached, usage })
}

pub async fn try_each(
    app: &App,
    Asking { model, activity, max_failures_in_a_row }: Asking<'_>,
    requests: &[ChatRequest],
    spending: &mut Spending<'_>,
    on_progress: &OnProgress,
) -> anyhow::Result<Tried> {
    let identity = app.models.identity(model)?;
    let hashes = requests.iter().map(|request| fingerprint(&(&identity, request))).collect::<Result<Vec<_>, _>>()?;
    let revision = revision_of(model).await;
    let mut seen = HashSet::new();
    let mut replies = HashMap::new();
    let mut unasked = Vec::new();
    for (hash, request) in hashes.iter().zip(requests) {
        if !seen.insert(hash) {
            continue;
        }
        let is_usable =
            |reply: &Reply| is_of_revision(reply, revision.as_deref()) && !lacked_room(request, reply, spending);
        if let Some(reply) = app.store.cached_reply(hash).await?.filter(is_usable) {
            replies.insert(hash.clone(), reply);
        } else {
            unasked.push((hash.clone(), request));
        }
    }
    let mut tried = Tried {
        replies: Vec::new(),
        asked: unasked.len(),
        cached: replies.len(),
        usage: UsageTotal::default(),
        first_failure: None,
        ending: Ok(()),
    };
    if !unasked.is_empty() {
        let limits = spending.limits();
        let connected = app.models.connect(model, ChatOptions::within(limits), on_progress.clone()).await?;
        // Or one service's replies would be cached as another's.
        ensure!(connected.profile.identity == identity, "{model} has just been changed: try again");
        let mut list = RequestList {
            store: &app.store,
            model: connected,
            unasked: unasked.clone().into_iter(),
            replies: HashMap::new(),
            total: tried.asked,
            failures_in_a_row: 0,
            max_failures_in_a_row,
            first_failure: None,
            started: Instant::now(),
            activity,
            on_progress,
        };
        let concurrency = limits.concurrency.unwrap_or(DEFAULT_CONCURRENCY);
        // Callers stop this work by dropping it.
        tried.ending = ask(&mut list, spending, concurrency, &CancellationToken::new()).await;
        tried.first_failure = list.first_failure;
        let usage =
            |(hash, request): &(String, &ChatRequest)| Some(UsageTotal::of_reply(request, list.replies.get(hash)?));
        tried.usage = unasked.iter().filter_map(usage).sum();
        replies.extend(list.replies);
    }
    tried.replies = hashes.iter().map(|hash| replies.get(hash).cloned()).collect();
    Ok(tried)
}

/// Whether a cached reply was cut by thinking at the request's own limit, and would be given more room now.
fn lacked_room(request: &ChatRequest, reply: &Reply, spending: &Spending) -> bool {
    let had_more_room = reply.usage.is_none_or(|usage| usage.output_tokens > request.max_tokens.into());
    !had_more_room && spending.room.higher_limit(request, reply).is_some()
}

struct RequestList<'a> {
    store: &'a Store,
    model: Arc<ConnectedModel>,
    unasked: std::vec::IntoIter<(String, &'a ChatRequest)>,
    replies: HashMap<String, Reply>,
    total: usize,
    failures_in_a_row: usize,
    max_failures_in_a_row: usize,
    first_failure: Option<String>,
    started: Instant,
    activity: &'a str,
    on_progress: &'a OnProgress,
}

impl RequestList<'_> {
    fn note_failure(&mut self, error: ChatError) -> anyhow::Result<()> {
        self.failures_in_a_row += 1;
        if error.kind == ChatErrorKind::Unusable || self.failures_in_a_row >= self.max_failures_in_a_row {
            return Err(error.into());
        }
        self.first_failure.get_or_insert(error.message);
        Ok(())
    }
}

impl Workload for RequestList<'_> {
    /// The request's hash.
    type Key = String;

    async fn next_batch(&mut self) -> anyhow::Result<Option<Vec<Request<String>>>> {
        let Some((hash, chat)) = self.unasked.next() else { return Ok(None) };
        Ok(Some(vec![Request { key: hash, model: self.model.clone(), chat: chat.clone() }]))
    }

    async fn on_reply(&mut self, hash: String, result: Result<Reply, ChatError>) -> anyhow::Result<()> {
        let reply = match result {
            Ok(reply) => reply,
            Err(error) => return self.note_failure(error),
        };
        self.failures_in_a_row = 0;
        self.store.cache_reply(&hash, &reply).await?;
        self.replies.insert(hash, reply);
        let done = self.replies.len();
        let seconds_each = self.started.elapsed().as_secs_f64() / done as f64;
        (self.on_progress)(Progress::timed(self.activity, done, self.total, seconds_each));
        Ok(())
    }
}
