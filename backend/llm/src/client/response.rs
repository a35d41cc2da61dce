//! Reads one HTTP response into a reply, whether it is server-sent events, JSON lines or one JSON body.

use std::future::ready;
use std::pin::pin;
use std::time::Duration;

use eventsource_stream::{Event, EventStreamError, Eventsource};
use futures::{Stream, StreamExt, TryStreamExt};
use graphmoot_core::chat::{Delta, FinishReason};
use graphmoot_core::wording::clipped;
use reqwest::Response;
use serde_json::Value;

use super::endpoint::Endpoint;
use super::failure::Failure;
use super::service_error::ServiceError;
use crate::chat_model::OnDelta;
use crate::protocols::PartialReply;

const MAX_REPLY_MEGABYTES: usize = 64;

/// The connection's own timeout would not do: a gateway keeps a dead stream open with comments, pings or spaces.
pub(super) async fn unless_silent<T>(
    longest_silence: Duration,
    waiting: impl Future<Output = T>,
) -> Result<T, Failure> {
    tokio::time::timeout(longest_silence, waiting).await.map_err(|_| Failure::Silent(longest_silence))
}

/// The body's chunks, up to the limit on its size.
fn limited_chunks(response: Response) -> impl Stream<Item = Result<impl AsRef<[u8]>, Failure>> {
    let mut received = 0;
    response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|error| Failure::from_transport(&error))?;
        received += chunk.len();
        if received > MAX_REPLY_MEGABYTES << 20 {
            return Err(Failure::TooLong { max_megabytes: MAX_REPLY_MEGABYTES });
        }
        Ok(chunk)
    })
}

/// The next chunks, up to the first that is not white space alone. Empty at the end of the body.
async fn next_content(
    chunks: &mut (impl Stream<Item = Result<impl AsRef<[u8]>, Failure>> + Unpin),
) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    while let Some(chunk) = chunks.try_next().await? {
        bytes.extend_from_slice(chunk.as_ref());
        if !chunk.as_ref().trim_ascii().is_empty() {
            break;
        }
    }
    Ok(bytes)
}

pub(super) async fn read_whole(response: Response, longest_silence: Duration) -> Result<Vec<u8>, Failure> {
    let mut chunks = pin!(limited_chunks(response));
    let mut body = Vec::new();
    loop {
        let bytes = unless_silent(longest_silence, next_content(&mut chunks)).await??;
        if bytes.is_empty() {
            return Ok(body);
        }
        body.extend(bytes);
    }
}

/// Reads a response whose status is not a success.
pub(super) async fn status_failure(endpoint: &Endpoint, response: Response, longest_silence: Duration) -> Failure {
    let status = response.status().as_u16();
    let headers = response.headers().clone();
    let body = match read_whole(response, longest_silence).await {
        Ok(body) => body,
        Err(failure) => return failure,
    };
    // Before the message is clipped, which could leave a part of a secret that no longer matches.
    let body = endpoint.redact(&String::from_utf8_lossy(&body));
    Failure::ErrorStatus(ServiceError::from_response(status, &headers, &body))
}

fn is_keep_alive(event: &Event) -> bool {
    event.event == "ping" || event.data.trim().is_empty()
}

pub(super) struct ResponseReader<'a> {
    pub endpoint: &'a Endpoint,
    pub longest_silence: Duration,
    pub on_delta: OnDelta<'a>,
    /// After a failure, it holds what had come until then.
    pub reply: &'a mut PartialReply,
}

impl ResponseReader<'_> {
    pub async fn read(&mut self, response: Response) -> Result<(), Failure> {
        if !response.status().is_success() {
            return Err(status_failure(self.endpoint, response, self.longest_silence).await);
        }
        let content_type = response.headers().get("content-type");
        if content_type.is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream")) {
            self.read_events(response).await
        } else if self.endpoint.format.streams_json_lines() {
            self.read_json_lines(response).await
        } else {
            let body = read_whole(response, self.longest_silence).await?;
            self.read_piece(&body)
        }
    }

    async fn read_events(&mut self, response: Response) -> Result<(), Failure> {
        let events = limited_chunks(response).eventsource();
        let mut events = pin!(events.try_filter(|event| ready(!is_keep_alive(event))));
        while let Some(event) = unless_silent(self.longest_silence, events.next()).await? {
            let event = event.map_err(|error| match error {
                EventStreamError::Transport(failure) => failure,
                _ => Failure::MalformedStream,
            })?;
            if event.data.trim() == "[DONE]" {
                // Some servers close a whole reply with this alone, and give no reason.
                self.reply.finish_reason.get_or_insert(Ok(FinishReason::Stop));
                break;
            }
            self.read_piece(event.data.as_bytes())?;
        }
        Ok(())
    }

    async fn read_json_lines(&mut self, response: Response) -> Result<(), Failure> {
        let mut chunks = pin!(limited_chunks(response));
        let mut line = Vec::new();
        loop {
            let bytes = unless_silent(self.longest_silence, next_content(&mut chunks)).await??;
            if bytes.is_empty() {
                return self.read_piece(&line);
            }
            for part in bytes.split_inclusive(|&byte| byte == b'\n') {
                line.extend_from_slice(part);
                if part.ends_with(b"\n") {
                    self.read_piece(&line)?;
                    line.clear();
                }
            }
        }
    }

    /// Adds one JSON value to the reply, and passes its new text on.
    fn read_piece(&mut self, json: &[u8]) -> Result<(), Failure> {
        if json.trim_ascii().is_empty() {
            return Ok(());
        }
        let Ok(piece) = serde_json::from_slice::<Value>(json) else {
            let text = self.endpoint.redact(&String::from_utf8_lossy(json));
            return Err(Failure::NotJson { excerpt: clipped(&text, 80) });
        };
        // OpenRouter may put the error inside the choice.
        if let Some(error) = [&piece["error"], &piece["choices"][0]["error"]].into_iter().find(|error| !error.is_null())
        {
            let redacted_json = self.endpoint.redact(&error.to_string());
            return Err(Failure::ErrorInStream(ServiceError::from_stream(error, &redacted_json)));
        }
        let known_bytes = self.reply.text.len();
        let known_reasoning_bytes = self.reply.reasoning.len();
        self.endpoint.format.read_piece(&piece, self.reply);
        let new_reasoning = &self.reply.reasoning[known_reasoning_bytes..];
        if !new_reasoning.is_empty() {
            (self.on_delta)(Delta::Reasoning(new_reasoning.to_owned()));
        }
        let new_text = &self.reply.text[known_bytes..];
        if !new_text.is_empty() {
            (self.on_delta)(Delta::Text(new_text.to_owned()));
        }
        Ok(())
    }
}
