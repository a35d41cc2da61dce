//! One sending of a request, and whether another follows it. Each is reserved and counted by itself.

use std::time::Duration;

use graphmoot_core::chat::Reply;
use graphmoot_llm::{ChatError, ChatErrorKind, backoff};

use super::thinking_room::ThinkingRoom;
use super::workload::Request;

const MAX_FAILURES: u32 = 6;

pub(super) struct Attempt<Key> {
    pub request: Request<Key>,
    failures: u32,
    /// An earlier attempt's reply, which thinking had left no room for.
    cut_reply: Option<Reply>,
}

pub(super) enum Outcome<Key> {
    SendAgain(Attempt<Key>),
    Ended(Key, Result<Reply, ChatError>),
}

impl<Key> Attempt<Key> {
    pub fn first(request: Request<Key>) -> Self {
        Self { request, failures: 0, cut_reply: None }
    }

    /// How long to wait before it is sent.
    pub fn delay(&self) -> Option<Duration> {
        (self.failures > 0).then(|| backoff(self.failures))
    }

    pub fn outcome(self, result: Result<Reply, ChatError>, room: &mut ThinkingRoom) -> Outcome<Key> {
        match result {
            Ok(reply) => self.after_reply(reply, room),
            Err(error) => self.after_error(error),
        }
    }

    fn after_reply(self, mut reply: Reply, room: &mut ThinkingRoom) -> Outcome<Key> {
        let Self { mut request, cut_reply, .. } = self;
        if let Some(cut_reply) = cut_reply {
            room.remember(&request.model, request.chat.max_tokens);
            // Reports count what the reply really cost.
            if let Some(usage) = &mut reply.usage {
                *usage += cut_reply.usage.unwrap_or_default();
            }
        }
        let Some(max_tokens) = room.higher_limit(&request.chat, &reply) else {
            return Outcome::Ended(request.key, Ok(reply));
        };
        request.chat.max_tokens = max_tokens;
        Outcome::SendAgain(Self { request, failures: 0, cut_reply: Some(reply) })
    }

    fn after_error(self, error: ChatError) -> Outcome<Key> {
        let failures = self.failures + 1;
        if error.kind == ChatErrorKind::Transient && failures < MAX_FAILURES {
            return Outcome::SendAgain(Self { failures, ..self });
        }
        match self.cut_reply {
            // The model's context may be too small for the higher limit.
            Some(cut_reply) if error.kind == ChatErrorKind::Failed => Outcome::Ended(self.request.key, Ok(cut_reply)),
            _ => Outcome::Ended(self.request.key, Err(error)),
        }
    }
}
