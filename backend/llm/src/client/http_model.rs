//! A model behind an HTTP service. It sends a request again only after an attempt that cost nothing.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use graphmoot_core::chat::{ChatRequest, FinishReason, Reply, Usage, reasoning_trace, split_reasoning};
use graphmoot_core::wording::duration;
use serde_json::Value;
use tokio::sync::Mutex;

use super::endpoint::Endpoint;
use super::failure::Failure;
use super::response::{ResponseReader, unless_silent};
use super::service_error::Meaning;
use crate::chat_model::{ChatError, ChatErrorKind, ChatModel, OnDelta};
use crate::limits::{LONGEST_WAIT, RateLimiter, backoff};
use crate::protocols::{LineStream, PartialReply, Quirks, as_lines};

const MAX_CONNECTION_ATTEMPTS: u32 = 3;
/// Longer than the time allowed for connecting, so that a host that never answers shows as a failure to connect.
const PROBE_TIMEOUT: Duration = Duration::from_secs(12);
/// Reasoning models send nothing while they think.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

pub struct HttpModel {
    endpoint: Endpoint,
    model: String,
    client: reqwest::Client,
    /// Those of the last request that succeeded.
    quirks: Mutex<Quirks>,
    rate_limiter: RateLimiter,
    longest_silence: Duration,
    /// Whether the last attempt to end went silent. One silence may be the request's fault, and two are the service's.
    was_silent: AtomicBool,
}

#[async_trait::async_trait]
impl ChatModel for HttpModel {
    async fn chat(&self, request: &ChatRequest, on_delta: OnDelta<'_>) -> Result<Reply, ChatError> {
        if request.form.is_empty() {
            return self.send(request, on_delta).await;
        }
        // The service writes a form as JSON, and the caller gets it as lines.
        let lines = std::sync::Mutex::new(LineStream::new(&request.form));
        let on_json_delta = |json_delta| {
            let deltas = lines.lock().map(|mut lines| lines.push(json_delta)).unwrap_or_default();
            for delta in deltas {
                on_delta(delta);
            }
        };
        let reply = self.send(request, &on_json_delta).await?;
        // The JSON may follow reasoning that the service left in the text.
        let text = as_lines(&request.form, &split_reasoning(&reply.text).answer);
        Ok(Reply { text, reasoning: reasoning_trace(&reply.reasoning, &reply.text), ..reply })
    }
}

impl HttpModel {
    pub fn new(endpoint: Endpoint, model: &str, requests_per_minute: Option<f64>) -> Result<Self, ChatError> {
        let client = endpoint.client()?;
        Ok(Self {
            endpoint,
            model: model.to_owned(),
            client,
            quirks: Mutex::default(),
            rate_limiter: RateLimiter::new(requests_per_minute),
            longest_silence: LONGEST_SILENCE,
            was_silent: AtomicBool::default(),
        })
    }

    pub fn with_longest_silence(self, longest_silence: Duration) -> Self {
        Self { longest_silence, ..self }
    }

    /// Connects without asking the model anything. Any status will do.
    pub async fn check_reachable(&self) -> Result<(), ChatError> {
        let probe = self.client.head(self.endpoint.chat_url.clone()).timeout(PROBE_TIMEOUT);
        match probe.send().await {
            Err(error) if error.is_connect() => {
                Err(ChatError::unbilled(ChatErrorKind::Unusable, self.describe(&Failure::from_transport(&error))))
            }
            _ => Ok(()),
        }
    }

    /// The reply's text is as the service sends it.
    async fn send(&self, request: &ChatRequest, on_delta: OnDelta<'_>) -> Result<Reply, ChatError> {
        let body_with = |quirks| self.endpoint.request_body(&self.model, request, quirks);
        let mut quirks = *self.quirks.lock().await;
        let mut failed_connections = 0;
        loop {
            let turn = self.rate_limiter.wait_turn().await;
            let body = body_with(quirks);
            let failure = match self.attempt(&body, on_delta).await {
                Ok(reply) => {
                    turn.note_reply();
                    self.was_silent.store(false, Ordering::Relaxed);
                    *self.quirks.lock().await = quirks;
                    return Ok(Reply { settings: self.endpoint.settings_in(body), ..reply });
                }
                Err(failure) => failure,
            };
            tracing::debug!("an attempt failed: {}", self.describe(&failure));
            match &failure {
                Failure::ErrorStatus(error) | Failure::ErrorInStream(error) if error.meaning == Meaning::RateLimit => {
                    let is_worth_waiting = turn.slow_down(error.wait);
                    if is_worth_waiting && !failure.may_be_billed() {
                        continue;
                    }
                }
                Failure::ErrorStatus(error) if error.meaning == Meaning::BadRequest && !error.may_be_billed() => {
                    // This ends, since there are only so many quirks.
                    let adapted = quirks.adapted_to(&error.parameter, &error.message);
                    if let Some(adapted) = adapted.filter(|&adapted| body_with(adapted) != body) {
                        quirks = adapted;
                        continue;
                    }
                }
                Failure::CannotConnect { .. } if failed_connections + 1 < MAX_CONNECTION_ATTEMPTS => {
                    failed_connections += 1;
                    self.rate_limiter.pause_for(backoff(failed_connections));
                    continue;
                }
                _ => {}
            }
            if failure.means(Meaning::Moderation) {
                let usage = (!failure.may_be_billed()).then(Usage::default);
                let settings = self.endpoint.settings_in(body);
                let moderation_message = Some(self.describe(&failure));
                return Ok(Reply { usage, settings, moderation_message, ..Reply::of("", FinishReason::ContentFilter) });
            }
            return Err(self.give_up(&failure, request));
        }
    }

    /// The reply has no settings yet.
    async fn attempt(&self, body: &Value, on_delta: OnDelta<'_>) -> Result<Reply, Failure> {
        let longest_silence = self.longest_silence;
        let sending = self.client.post(self.endpoint.chat_url.clone()).json(body).send();
        let response =
            unless_silent(longest_silence, sending).await?.map_err(|error| Failure::from_transport(&error))?;
        let mut reply = PartialReply::default();
        let mut reader = ResponseReader { endpoint: &self.endpoint, longest_silence, on_delta, reply: &mut reply };
        let ending = reader.read(response).await;
        // A stream that breaks after its reply has ended has lost no more than the usage.
        let has_ended = reply.finish_reason.is_some() && matches!(ending, Err(Failure::ConnectionBroke { .. }));
        if !has_ended {
            ending?;
        }
        let finish_reason = reply.finish_reason.ok_or(Failure::Unfinished)??;
        // Some servers fill in zeros where they have not counted.
        let wrote_nothing =
            reply.text.is_empty() && reply.reasoning.is_empty() && finish_reason != FinishReason::Length;
        let usage = reply.usage.filter(|usage| usage.input_tokens > 0 && (usage.output_tokens > 0 || wrote_nothing));
        Ok(Reply { reasoning: reply.reasoning, usage, ..Reply::of(reply.text, finish_reason) })
    }

    /// The error for the caller. A wait that the service asks for holds for whatever is sent next.
    fn give_up(&self, failure: &Failure, request: &ChatRequest) -> ChatError {
        let mut message = self.describe(failure);
        match failure.service_error().and_then(|error| error.wait) {
            Some(wait) if wait > LONGEST_WAIT => {
                message += &format!(" (it asks for a wait of {})", duration(wait.as_secs_f64()));
            }
            Some(wait) if failure.means(Meaning::Transient) => self.rate_limiter.pause_for(wait),
            _ => {}
        }
        let is_silent = matches!(failure, Failure::Silent(_));
        let was_silent = self.was_silent.swap(is_silent, Ordering::Relaxed);
        let kind = if is_silent && was_silent { ChatErrorKind::Unusable } else { failure.kind(&request.sampling) };
        ChatError {
            kind,
            message,
            may_be_billed: failure.may_be_billed(),
            is_likely_billed: failure.is_likely_billed(),
        }
    }

    fn describe(&self, failure: &Failure) -> String {
        self.endpoint.redact(&format!("{}: {failure}", self.endpoint.address()))
    }
}
