//! Tests a model with one short question, for `doctor` and the Models page.

use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail, ensure};
use graphmoot_core::api::Probe;
use graphmoot_core::chat::{ChatRequest, split_reasoning};
use graphmoot_core::wording::clipped;

use super::registry::{ChatOptions, Models};
use crate::progress::OnProgress;

const TIMEOUT: Duration = Duration::from_secs(90);
const TOKENS: u32 = 16;
/// For a second request, if the model spent the first on thinking.
const THINKING_TOKENS: u32 = 4096;

pub async fn probe(models: &Models, spec: &str, on_progress: OnProgress) -> anyhow::Result<Probe> {
    models.identity(spec)?;
    let model = models.connect(spec, ChatOptions::default(), on_progress).await.context(spec.to_owned())?;
    let started = Instant::now();
    let model = &model;
    let ask = |max_tokens| async move {
        let request = ChatRequest::free_text("Say hello in one word.", max_tokens);
        let reply = tokio::time::timeout(TIMEOUT, model.chat(&request, &|_| ())).await;
        reply.map_err(|_| anyhow!("{spec}: no reply within {TIMEOUT:?}"))?.context(spec.to_owned())
    };
    let mut reply = ask(TOKENS).await?;
    if reply.was_cut_by_thinking() {
        reply = ask(THINKING_TOKENS).await?;
    }
    if let Some(message) = &reply.moderation_message {
        bail!("{spec}: its service refused the prompt: {message}");
    }
    let answer = split_reasoning(&reply.text).answer;
    ensure!(!answer.is_empty(), "{spec}: its reply holds no answer (finish reason: {})", reply.finish_reason);
    Ok(Probe { answer: clipped(&answer, 40), seconds: started.elapsed().as_secs_f64() })
}
