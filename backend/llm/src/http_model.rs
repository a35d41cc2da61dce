//! A model behind an HTTP service, with streaming and retries.

use std::future::ready;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use eventsource_stream::{EventStreamError, Eventsource};
use futures::StreamExt;
use graphmoot_core::chat::{ChatRequest, Delta, FinishReason, Reply};
use graphmoot_core::wording::{clipped, duration};
use serde_json::Value;
use tokio::sync::Mutex;

use crate::failure::{Failure, Remedy};
use crate::pace::Pace;
use crate::wire::{Gathered, Quirks};
use crate::{ChatError, ChatModel, Endpoint, OnDelta, Protocol, anthropic, form, ollama, openai};

const MAX_ATTEMPTS: u32 = 6;
const MAX_CONNECTION_ATTEMPTS: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(400);
/// A service that asks for a longer wait stops the run, which can be resumed.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// Reasoning models send nothing while they think.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);
const MAX_REPLY_BYTES: usize = 64 << 20;

pub struct HttpModel {
    endpoint: Endpoint,
    model: String,
    client: reqwest::Client,
    quirks: Mutex<Quirks>,
    pace: Pace,
    longest_silence: Duration,
    /// Whether the last request to end went silent. One may be the item's fault, and two are the service's.
    was_silent: AtomicBool,
}

#[async_trait::async_trait]
impl ChatModel for HttpModel {
    async fn chat(&self, request: &ChatRequest, on_delta: OnDelta<'_>) -> Result<Reply, ChatError> {
        if request.form.is_empty() {
            return self.ask(request, on_delta).await;
        }
        let stream = std::sync::Mutex::new(form::LineStream::new(&request.form));
        let on_json = |delta| {
            let deltas = stream.lock().map(|mut stream| stream.take_in(delta)).unwrap_or_default();
            deltas.into_iter().for_each(on_delta);
        };
        let reply = self.ask(request, &on_json).await?;
        Ok(Reply { text: form::as_lines(&request.form, &reply.text), ..reply })
    }
}

impl HttpModel {
    /// Sends the request until it is answered or given up. The text is as the service sends it.
    async fn ask(&self, request: &ChatRequest, on_delta: OnDelta<'_>) -> Result<Reply, ChatError> {
        let mut quirks = *self.quirks.lock().await;
        let mut attempts = 0;
        loop {
            self.pace.wait_turn().await;
            let mut reply = Gathered::default();
            let mut body = self.body(request, quirks);
            let outcome = self.attempt(&body, quirks, &mut reply, on_delta).await;
            let is_silent = outcome.as_ref().is_err_and(|failure| failure.remedy == Remedy::Silence);
            let was_silent = self.was_silent.swap(is_silent, Ordering::Relaxed);
            let failure = match (outcome, reply.finish_reason) {
                (Ok(()), Some(finish_reason)) => {
                    *self.quirks.lock().await = quirks;
                    body.as_object_mut().map(|fields| fields.remove("messages"));
                    return Ok(Reply { text: reply.text, finish_reason, usage: reply.usage, settings: body });
                }
                (Ok(()), None) => Failure::passing("the reply ended before it was finished"),
                (Err(failure), _) => failure,
            };
            if !reply.text.is_empty() {
                on_delta(Delta::Restart);
            }
            let message = self.endpoint.without_key(&format!("{}: {}", self.endpoint.address(), failure.message));
            attempts += u32::from(!matches!(failure.remedy, Remedy::Adapt(_)));
            match failure.remedy {
                Remedy::Adapt(adapted) if self.body(request, adapted) != body => quirks = adapted,
                Remedy::Retry(Some(wait)) if wait > LONGEST_WAIT => {
                    return Err(ChatError::Unusable(format!(
                        "{message} (it asks for a wait of {})",
                        duration(wait.as_secs_f64())
                    )));
                }
                Remedy::Retry(Some(wait)) if attempts < MAX_ATTEMPTS => self.pace.pause_for(wait).await,
                Remedy::Retry(None) if attempts < MAX_ATTEMPTS => back_off(attempts, &message).await,
                Remedy::Reconnect if attempts < MAX_CONNECTION_ATTEMPTS => back_off(attempts, &message).await,
                Remedy::Reconnect | Remedy::GiveUpModel => return Err(ChatError::Unusable(message)),
                Remedy::Silence if was_silent => return Err(ChatError::Unusable(message)),
                Remedy::Retry(_) | Remedy::Adapt(_) | Remedy::Silence | Remedy::GiveUpRequest => {
                    return Err(ChatError::Failed(message));
                }
            }
        }
    }
}

/// Doubles with each attempt, less up to a quarter at random so that concurrent requests drift apart.
async fn back_off(attempts: u32, cause: &str) {
    let jitter = 1.0 - (RandomState::new().hash_one(attempts) % 256) as f64 / 1024.0;
    tracing::debug!("attempt {attempts} failed: {cause}");
    tokio::time::sleep((FIRST_BACKOFF * (1 << (attempts - 1))).mul_f64(jitter)).await;
}

impl HttpModel {
    pub fn new(endpoint: Endpoint, model: &str, requests_per_minute: Option<f64>) -> Result<Self, ChatError> {
        let client = (reqwest::Client::builder().default_headers(endpoint.headers.clone()))
            .user_agent(concat!("graphmoot/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(Duration::from_secs(10))
            // A redirect would carry the key to another host.
            .redirect(reqwest::redirect::Policy::none());
        let client = if endpoint.is_loopback() { client.no_proxy() } else { client }.build();
        let client = client.map_err(|error| ChatError::Unusable(format!("the HTTP client cannot start: {error}")))?;
        Ok(Self {
            endpoint,
            model: model.to_owned(),
            client,
            quirks: Mutex::default(),
            pace: Pace::new(requests_per_minute),
            longest_silence: LONGEST_SILENCE,
            was_silent: AtomicBool::default(),
        })
    }

    pub fn with_longest_silence(self, longest_silence: Duration) -> Self {
        Self { longest_silence, ..self }
    }

    /// The connection's own timeout would not do: a gateway keeps a dead stream open with comments, pings or spaces.
    async fn unless_silent<T>(&self, hearing: impl Future<Output = T>) -> Result<T, Failure> {
        tokio::time::timeout(self.longest_silence, hearing).await.map_err(|_| Failure {
            message: format!("the service was silent for {}", duration(self.longest_silence.as_secs_f64())),
            remedy: Remedy::Silence,
        })
    }

    /// Knocks without asking anything: any status will do.
    pub async fn check_reachable(&self) -> Result<(), ChatError> {
        match self.client.head(self.endpoint.chat_url.clone()).timeout(Duration::from_secs(12)).send().await {
            Err(error) if error.is_connect() => Err(ChatError::Unusable(format!(
                "{}: {}",
                self.endpoint.address(),
                Failure::of_transport(&error).message
            ))),
            _ => Ok(()),
        }
    }

    fn body(&self, request: &ChatRequest, quirks: Quirks) -> Value {
        match self.endpoint.protocol {
            Protocol::OpenAi => openai::body(&self.model, request, quirks),
            Protocol::Anthropic => anthropic::body(&self.model, request, quirks),
            Protocol::Ollama => ollama::body(&self.model, request, quirks),
        }
    }

    async fn attempt(
        &self,
        body: &Value,
        quirks: Quirks,
        reply: &mut Gathered,
        on_delta: OnDelta<'_>,
    ) -> Result<(), Failure> {
        let sending = self.client.post(self.endpoint.chat_url.clone()).json(body).send();
        let response = self.unless_silent(sending).await?.map_err(|error| Failure::of_transport(&error))?;
        let status = response.status();
        let headers = response.headers().clone();
        let mut received = 0;
        let mut chunks = response.bytes_stream().map(|chunk| {
            let chunk = chunk.map_err(|error| Failure::of_transport(&error))?;
            received += chunk.len();
            let too_long = || Failure {
                message: format!("the reply is over {} MB", MAX_REPLY_BYTES >> 20),
                remedy: Remedy::GiveUpRequest,
            };
            if received > MAX_REPLY_BYTES { Err(too_long()) } else { Ok(chunk) }
        });
        if status.is_success()
            && headers.get("content-type").is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"))
        {
            let mut events = chunks.eventsource().filter(|event| {
                ready(!event.as_ref().is_ok_and(|event| event.event == "ping" || event.data.trim().is_empty()))
            });
            while let Some(event) = self.unless_silent(events.next()).await? {
                match event {
                    // Some servers close a whole reply with this alone, and give no reason.
                    Ok(event) if event.data.trim() == "[DONE]" => {
                        reply.finish_reason.get_or_insert(FinishReason::Stop);
                        break;
                    }
                    Ok(event) => self.take_in(event.data.as_bytes(), reply, on_delta)?,
                    Err(EventStreamError::Transport(failure)) => return Err(failure),
                    Err(_) => return Err(Failure::passing("the stream is malformed")),
                }
            }
            return Ok(());
        }
        let is_json_lines = status.is_success() && self.endpoint.protocol == Protocol::Ollama;
        let mut pending = Vec::new();
        loop {
            let mut heard = Vec::new();
            let until_said = async {
                while let Some(chunk) = chunks.next().await.transpose()? {
                    heard.extend_from_slice(&chunk);
                    if !chunk.trim_ascii().is_empty() {
                        break;
                    }
                }
                Ok::<_, Failure>(())
            };
            self.unless_silent(until_said).await??;
            if heard.is_empty() {
                break;
            }
            for part in heard.split_inclusive(|&byte| byte == b'\n') {
                pending.extend_from_slice(part);
                if is_json_lines && part.ends_with(b"\n") {
                    self.take_in(&std::mem::take(&mut pending), reply, on_delta)?;
                }
            }
        }
        if status.is_success() {
            self.take_in(&pending, reply, on_delta)
        } else {
            Err(Failure::of_status(
                status.as_u16(),
                &headers,
                &self.endpoint.without_key(&String::from_utf8_lossy(&pending)),
                quirks,
            ))
        }
    }

    fn take_in(&self, json: &[u8], reply: &mut Gathered, on_delta: OnDelta<'_>) -> Result<(), Failure> {
        if json.trim_ascii().is_empty() {
            return Ok(());
        }
        let not_json =
            |_| Failure::passing(format!("the reply is not JSON: {:?}", clipped(&String::from_utf8_lossy(json), 80)));
        let piece: Value = serde_json::from_slice(json).map_err(not_json)?;
        if !piece["error"].is_null() {
            return Err(Failure::in_stream(&piece["error"]));
        }
        let known_bytes = reply.text.len();
        match self.endpoint.protocol {
            Protocol::OpenAi => openai::gather(&piece, reply),
            Protocol::Anthropic => anthropic::gather(&piece, reply),
            Protocol::Ollama => ollama::gather(&piece, reply),
        }
        if reply.text.len() > known_bytes {
            on_delta(Delta::Text(reply.text[known_bytes..].to_owned()));
        }
        Ok(())
    }
}
