//! Puts many requests to one model. Replies are cached as they come, so none is paid for twice.

use std::collections::HashMap;
use std::time::Instant;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use graphmoot_core::api::Progress;
use graphmoot_core::chat::{ChatRequest, Reply, Usage};

use super::DEFAULT_CONCURRENCY;
use super::spending::Spending;
use crate::app::{App, fingerprint};
use crate::models::{Asking, OnProgress};

#[derive(Default)]
pub struct Replies {
    /// One for each request.
    pub replies: Vec<Reply>,
    /// These count distinct requests.
    pub asked: usize,
    pub cached: usize,
    pub usage: Usage,
}

pub async fn ask_all(
    app: &App,
    model: &str,
    requests: &[ChatRequest],
    spending: &mut Spending<'_>,
    (activity, report): (&str, &OnProgress),
) -> anyhow::Result<Replies> {
    let identity = app.models.identity(model)?;
    let limits = spending.limits();
    let started = Instant::now();
    let hashes = requests.iter().map(|request| fingerprint(&(&identity, request))).collect::<Result<Vec<_>, _>>()?;
    let mut replies = HashMap::new();
    let mut unasked = Vec::new();
    let mut all = Replies::default();
    for (hash, request) in hashes.iter().zip(requests) {
        if !replies.contains_key(hash) {
            let cached = app.store.cached_reply(hash).await?;
            all.cached += usize::from(cached.is_some());
            unasked.extend(cached.is_none().then_some((hash, request)));
            replies.insert(hash, cached);
        }
    }
    if !unasked.is_empty() {
        let asking = Asking { requests_per_minute: limits.requests_per_minute, ..Asking::default() };
        let model = &app.models.connect(model, asking, report.clone()).await?;
        let total = unasked.len();
        let mut waiting = unasked.into_iter().peekable();
        let mut in_flight = FuturesUnordered::new();
        let mut failure = None;
        loop {
            while let Some(&(hash, request)) = waiting.peek()
                && in_flight.len() < limits.concurrency.unwrap_or(DEFAULT_CONCURRENCY)
                && failure.is_none()
            {
                match spending.reserve(vec![(hash.clone(), request)]).await {
                    Ok(()) => in_flight.push(async move { (hash, model.chat(request, &|_| ()).await) }),
                    Err(error) if in_flight.is_empty() => return Err(error),
                    // Those in flight count at their worst, and may turn out to leave room.
                    Err(_) => break,
                }
                waiting.next();
            }
            // After a failure the others are still awaited and cached, since they are paid for.
            let Some((hash, result)) = in_flight.next().await else { break };
            spending.settle(hash, &result).await?;
            match result {
                Ok(reply) => {
                    app.store.cache_reply(hash, &reply).await?;
                    all.asked += 1;
                    all.usage += reply.usage.unwrap_or_default();
                    replies.insert(hash, Some(reply));
                }
                Err(error) => failure = failure.or(Some(error)),
            }
            report(Progress::timed(activity, all.asked, total, started.elapsed().as_secs_f64() / all.asked as f64));
        }
        failure.map_or(Ok(()), Err)?;
    }
    Ok(Replies { replies: hashes.iter().filter_map(|hash| replies[hash].clone()).collect(), ..all })
}
