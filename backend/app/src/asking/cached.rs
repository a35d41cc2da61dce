//! Puts a list of requests to one model. Replies are cached as they come, so none is paid for twice.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use graphmoot_core::api::Progress;
use graphmoot_core::chat::{ChatRequest, Reply, Usage};
use graphmoot_llm::ChatError;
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
    pub usage: Usage,
}

/// `activity` names the work in its progress reports.
pub async fn ask_each(
    app: &App,
    model: &str,
    requests: &[ChatRequest],
    spending: &mut Spending<'_>,
    activity: &str,
    on_progress: &OnProgress,
) -> anyhow::Result<Replies> {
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
    let cached = replies.len();
    let asked = unasked.len();
    let mut usage = Usage::default();
    if !unasked.is_empty() {
        let limits = spending.limits();
        let mut list = RequestList {
            store: &app.store,
            model: app.models.connect(model, ChatOptions::within(limits), on_progress.clone()).await?,
            unasked: unasked.into_iter(),
            replies: HashMap::new(),
            total: asked,
            started: Instant::now(),
            activity,
            on_progress,
        };
        let concurrency = limits.concurrency.unwrap_or(DEFAULT_CONCURRENCY);
        // Callers stop this work by dropping it.
        ask(&mut list, spending, concurrency, &CancellationToken::new()).await?;
        usage = list.replies.values().filter_map(|reply| reply.usage).sum();
        replies.extend(list.replies);
    }
    let replies = hashes.iter().filter_map(|hash| replies.get(hash).cloned()).collect();
    Ok(Replies { replies, asked, cached, usage })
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
    started: Instant,
    activity: &'a str,
    on_progress: &'a OnProgress,
}

impl Workload for RequestList<'_> {
    /// The request's hash.
    type Key = String;

    async fn next_batch(&mut self) -> anyhow::Result<Option<Vec<Request<String>>>> {
        let Some((hash, chat)) = self.unasked.next() else { return Ok(None) };
        Ok(Some(vec![Request { key: hash, model: self.model.clone(), chat: chat.clone() }]))
    }

    async fn on_reply(&mut self, hash: String, result: Result<Reply, ChatError>) -> anyhow::Result<()> {
        let reply = result?;
        self.store.cache_reply(&hash, &reply).await?;
        self.replies.insert(hash, reply);
        let done = self.replies.len();
        let seconds_each = self.started.elapsed().as_secs_f64() / done as f64;
        (self.on_progress)(Progress::timed(self.activity, done, self.total, seconds_each));
        Ok(())
    }
}
