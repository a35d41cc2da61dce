//! Asks a model for TAPE's prediction and explanation of every node. Replies are cached, so none is paid for twice.

use std::collections::HashMap;
use std::time::Instant;

use anyhow::Context;
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use graphmoot_core::api::{AnalysisSpec, Progress};
use graphmoot_core::dataset::{Dataset, Target};
use graphmoot_core::panel::{Event, Explaining, Explanation};

use super::Log;
use crate::app::fingerprint;
use crate::runs::DEFAULT_CONCURRENCY;

pub(super) async fn explain(
    log: &mut Log<'_>,
    dataset: &Dataset,
    spec: &AnalysisSpec,
) -> anyhow::Result<Vec<Explanation>> {
    let (work, question, started) = (log.work, log.state.question.clone(), Instant::now());
    let model_spec = spec.tape_model.as_deref().context("TAPE needs a model")?;
    let identity = work.app.models.identity(model_spec)?;
    let request = |text: &str| Explanation::request(&question, text, spec.settings.max_tokens);
    let (mut replies, mut unasked) = (HashMap::from([("", String::new())]), Vec::new());
    let mut cost = Explaining::default();
    for node in &dataset.nodes {
        let text = node.text.as_str();
        if !replies.contains_key(text) {
            let hash = fingerprint(&(&identity, request(text)))?;
            let cached = work.app.store.cached_reply(&hash).await?;
            cost.cached += usize::from(cached.is_some());
            unasked.extend(cached.is_none().then_some((text, hash)));
            replies.insert(text, cached.map(|reply| reply.text).unwrap_or_default());
        }
    }
    if !unasked.is_empty() {
        let (model, total) = (&super::connect(work, spec, model_spec).await?, unasked.len());
        let (mut waiting, mut in_flight, mut failure) = (unasked.into_iter().peekable(), FuturesUnordered::new(), None);
        loop {
            while let Some((text, hash)) = waiting.peek().cloned()
                && in_flight.len() < spec.limits.concurrency.unwrap_or(DEFAULT_CONCURRENCY)
                && failure.is_none()
            {
                let request = request(text);
                match log.spending.reserve(vec![(hash.clone(), &request)]).await {
                    Ok(()) => in_flight.push(async move { (text, hash, model.chat(&request, &|_| ()).await) }),
                    Err(error) if in_flight.is_empty() => return Err(error),
                    // Those in flight count at their worst, and may turn out to leave room.
                    Err(_) => break,
                }
                waiting.next();
            }
            // After a failure the others are still awaited and cached, since they are paid for.
            let Some((text, hash, result)) = in_flight.next().await else { break };
            log.spending.settle(&hash, &result).await?;
            match result {
                Ok(reply) => {
                    work.app.store.cache_reply(&hash, &reply).await?;
                    cost.llm_calls += 1;
                    cost.usage += reply.usage.unwrap_or_default();
                    replies.insert(text, reply.text);
                }
                Err(error) => failure = failure.or(Some(error)),
            }
            let seconds_left =
                started.elapsed().as_secs_f64() / cost.llm_calls.max(1) as f64 * (total - cost.llm_calls) as f64;
            (work.report)(Progress {
                seconds_left: Some(seconds_left),
                ..Progress::of("Explaining nodes for TAPE", cost.llm_calls as u64, total as u64)
            });
        }
        failure.map_or(Ok(()), Err).context("TAPE cannot go on")?;
    }
    let explanations: Vec<Explanation> =
        dataset.nodes.iter().map(|node| Explanation::read(&question, &replies[node.text.as_str()])).collect();
    if question.target != Target::Link {
        cost.without_prediction = explanations.iter().filter(|explanation| explanation.ranking.is_empty()).count();
    }
    if log.state.explaining.is_none() {
        log.record(vec![Event::Explained {
            explaining: Explaining { seconds: started.elapsed().as_secs_f64(), ..cost },
        }])
        .await?;
    }
    Ok(explanations)
}
