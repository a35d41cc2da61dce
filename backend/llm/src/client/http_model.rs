//! A model behind an HTTP service, which is asked again until it answers or there is no point.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use graphmoot_core::chat::{ChatRequest, Delta, FinishReason, Reply};
use graphmoot_core::wording::duration;
use serde_json::Value;
use tokio::sync::Mutex;

use super::endpoint::Endpoint;
use super::failure::{Failure, Recovery};
use super::response::{ResponseReader, unless_silent};
use crate::chat_model::{ChatError, ChatModel, OnDelta};
use crate::limits::RateLimiter;
use crate::protocols::{LineStream, PartialReply, Quirks, as_lines};

const MAX_ATTEMPTS: u32 = 6;
const MAX_CONNECTION_ATTEMPTS: u32 = 3;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than [`CONNECT_TIMEOUT`], so that a host that never answers shows as a failure to connect.
const PROBE_TIMEOUT: Duration = Duration::from_secs(12);
const FIRST_BACKOFF: Duration = Duration::from_millis(400);
/// A service that asks for a longer wait stops the run, which can be resumed.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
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
            return self.send_with_retries(request, on_delta).await;
        }
        // The service writes a form as JSON, and the caller gets it as lines.
        let lines = std::sync::Mutex::new(LineStream::new(&request.form));
        let on_json_delta = |json_delta| {
            let deltas = lines.lock().map(|mut lines| lines.push(json_delta)).unwrap_or_default();
            for delta in deltas {
                on_delta(delta);
            }
        };
        let reply = self.send_with_retries(request, &on_json_delta).await?;
        Ok(Reply { text: as_lines(&request.form, &reply.text), ..reply })
    }
}

impl HttpModel {
    pub fn new(endpoint: Endpoint, model: &str, requests_per_minute: Option<f64>) -> Result<Self, ChatError> {
        let mut builder = reqwest::Client::builder()
            .default_headers(endpoint.headers.clone())
            .user_agent(concat!("graphmoot/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            // A redirect would carry the key to another host.
            .redirect(reqwest::redirect::Policy::none());
        if endpoint.is_loopback() {
            builder = builder.no_proxy();
        }
        let client =
            builder.build().map_err(|error| ChatError::Unusable(format!("the HTTP client cannot start: {error}")))?;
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
                Err(ChatError::Unusable(self.describe(&Failure::from_transport(&error))))
            }
            _ => Ok(()),
        }
    }

    /// The reply's text is as the service sends it.
    async fn send_with_retries(&self, request: &ChatRequest, on_delta: OnDelta<'_>) -> Result<Reply, ChatError> {
        let body_with = |quirks| self.endpoint.format.request_body(&self.model, request, quirks);
        let mut quirks = *self.quirks.lock().await;
        let mut attempts = 0;
        loop {
            self.rate_limiter.wait_turn().await;
            let body = body_with(quirks);
            let mut reply = PartialReply::default();
            let outcome = self.attempt(&body, &mut reply, on_delta).await;
            let is_silent = matches!(outcome, Err(Failure::Silent(_)));
            let was_silent = self.was_silent.swap(is_silent, Ordering::Relaxed);
            let failure = match outcome {
                Ok(finish_reason) => {
                    *self.quirks.lock().await = quirks;
                    let settings = without_messages(body);
                    return Ok(Reply { text: reply.text, finish_reason, usage: reply.usage, settings });
                }
                Err(failure) => failure,
            };
            if !reply.text.is_empty() {
                on_delta(Delta::Restart);
            }
            let message = self.describe(&failure);
            if is_silent && was_silent {
                return Err(ChatError::Unusable(message));
            }
            match failure.recovery(quirks) {
                // Adapting is not counted as an attempt. It ends, since there are only so many quirks.
                Recovery::Adapt(adapted) if body_with(adapted) != body => quirks = adapted,
                recovery => {
                    attempts += 1;
                    self.wait_or_give_up(recovery, attempts, message).await?;
                }
            }
        }
    }

    async fn attempt(
        &self,
        body: &Value,
        reply: &mut PartialReply,
        on_delta: OnDelta<'_>,
    ) -> Result<FinishReason, Failure> {
        let longest_silence = self.longest_silence;
        let sending = self.client.post(self.endpoint.chat_url.clone()).json(body).send();
        let response =
            unless_silent(longest_silence, sending).await?.map_err(|error| Failure::from_transport(&error))?;
        let mut reader = ResponseReader { endpoint: &self.endpoint, longest_silence, on_delta, reply };
        reader.read(response).await?;
        reply.finish_reason.ok_or(Failure::Unfinished)
    }

    /// Returns once the next attempt may be made, or with the error that ends the request.
    async fn wait_or_give_up(&self, recovery: Recovery, attempts: u32, message: String) -> Result<(), ChatError> {
        match recovery {
            Recovery::Retry(Some(wait)) if wait > LONGEST_WAIT => {
                let wait = duration(wait.as_secs_f64());
                return Err(ChatError::Unusable(format!("{message} (it asks for a wait of {wait})")));
            }
            Recovery::Retry(Some(wait)) if attempts < MAX_ATTEMPTS => self.rate_limiter.pause_for(wait).await,
            Recovery::Retry(None) if attempts < MAX_ATTEMPTS => back_off(attempts, &message).await,
            Recovery::Reconnect if attempts < MAX_CONNECTION_ATTEMPTS => back_off(attempts, &message).await,
            Recovery::Reconnect | Recovery::GiveUpModel => return Err(ChatError::Unusable(message)),
            Recovery::Retry(_) | Recovery::Adapt(_) | Recovery::GiveUpRequest => {
                return Err(ChatError::Failed(message));
            }
        }
        Ok(())
    }

    fn describe(&self, failure: &Failure) -> String {
        self.endpoint.redact_key(&format!("{}: {failure}", self.endpoint.address()))
    }
}

/// The settings that a request was sent with.
fn without_messages(mut body: Value) -> Value {
    if let Some(fields) = body.as_object_mut() {
        fields.remove("messages");
    }
    body
}

/// Doubles with each attempt, less up to a quarter at random so that concurrent requests drift apart.
async fn back_off(attempts: u32, cause: &str) {
    tracing::debug!("attempt {attempts} failed: {cause}");
    let full_wait = FIRST_BACKOFF * 2_u32.pow(attempts - 1);
    let random_share = (RandomState::new().hash_one(attempts) % 256) as f64 / 256.0;
    tokio::time::sleep(full_wait.mul_f64(1.0 - random_share / 4.0)).await;
}
