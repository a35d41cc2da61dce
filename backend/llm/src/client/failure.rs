//! Why one attempt failed, whether it may have been billed, and so what to do next.

use std::error::Error;
use std::time::Duration;

use graphmoot_core::chat::{SamplingParams, UnknownFinishReason};
use graphmoot_core::wording::duration;

use super::service_error::{Meaning, ServiceError};
use crate::chat_model::ChatErrorKind;
use crate::limits::LONGEST_WAIT;

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("cannot connect: {cause}")]
    CannotConnect { cause: String },
    #[error("the connection broke: {cause}")]
    ConnectionBroke { cause: String },
    #[error("the service was silent for {}", duration(.0.as_secs_f64()))]
    Silent(Duration),
    #[error("HTTP {}{}: {}", .0.status, .0.quota_note(), .0.excerpt())]
    ErrorStatus(ServiceError),
    /// An error that arrives after a status of 200.
    #[error("the reply broke off: {}", .0.excerpt())]
    ErrorInStream(ServiceError),
    #[error("the reply is over {max_megabytes} MB")]
    TooLong { max_megabytes: usize },
    #[error("the stream is malformed")]
    MalformedStream,
    #[error("the reply is not JSON: {excerpt:?}")]
    NotJson { excerpt: String },
    #[error("the reply is not a list of models: {excerpt:?}")]
    NotAModelList { excerpt: String },
    #[error("the reply ended before it was finished")]
    Unfinished,
    #[error(transparent)]
    UnknownFinish(#[from] UnknownFinishReason),
}

impl Failure {
    pub fn from_transport(error: &reqwest::Error) -> Self {
        // reqwest's own message holds the whole URL, which may hold a secret.
        let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
        let cause = root.map_or("no reply".to_owned(), ToString::to_string);
        if error.is_connect() { Self::CannotConnect { cause } } else { Self::ConnectionBroke { cause } }
    }

    pub fn service_error(&self) -> Option<&ServiceError> {
        match self {
            Self::ErrorStatus(error) | Self::ErrorInStream(error) => Some(error),
            _ => None,
        }
    }

    pub fn means(&self, meaning: Meaning) -> bool {
        self.service_error().is_some_and(|error| error.meaning == meaning)
    }

    pub fn may_be_billed(&self) -> bool {
        match self {
            Self::CannotConnect { .. } => false,
            Self::ErrorStatus(error) => error.may_be_billed(),
            _ => true,
        }
    }

    pub fn is_likely_billed(&self) -> bool {
        match self {
            Self::ErrorStatus(error) => error.is_timeout(),
            _ => self.may_be_billed(),
        }
    }

    /// What it means for the caller, once the client has done what it can at no cost.
    pub fn kind(&self, sampling: &SamplingParams) -> ChatErrorKind {
        match self {
            Self::CannotConnect { .. } | Self::NotAModelList { .. } => ChatErrorKind::Unusable,
            Self::ConnectionBroke { .. } | Self::MalformedStream | Self::NotJson { .. } | Self::Unfinished => {
                ChatErrorKind::Transient
            }
            Self::UnknownFinish(UnknownFinishReason(reason)) if reason == "error" => ChatErrorKind::Transient,
            Self::Silent(_) | Self::TooLong { .. } | Self::UnknownFinish(_) => ChatErrorKind::Failed,
            Self::ErrorStatus(error) if error.meaning == Meaning::RateLimit => ChatErrorKind::OverLimit,
            Self::ErrorStatus(error) | Self::ErrorInStream(error) => kind_of(error, sampling),
        }
    }
}

fn kind_of(error: &ServiceError, sampling: &SamplingParams) -> ChatErrorKind {
    match error.meaning {
        Meaning::QuotaSpent => ChatErrorKind::OverLimit,
        Meaning::RateLimit | Meaning::Transient if error.wait > Some(LONGEST_WAIT) => ChatErrorKind::OverLimit,
        Meaning::RateLimit | Meaning::Transient => ChatErrorKind::Transient,
        Meaning::Unusable => ChatErrorKind::Unusable,
        Meaning::BadRequest if refuses_a_choice(error, sampling) => ChatErrorKind::Unusable,
        Meaning::BadRequest | Meaning::Moderation => ChatErrorKind::Failed,
    }
}

/// What the user chose is never dropped, so every other request would be refused too.
fn refuses_a_choice(error: &ServiceError, sampling: &SamplingParams) -> bool {
    let refuses_temperature = sampling.temperature != 0.0 && error.mentions("temperature");
    let refuses_seed = sampling.seed.is_some() && error.mentions("seed");
    let mentions_effort = ["effort", "Effort", "think"].iter().any(|word| error.mentions(word));
    refuses_temperature || refuses_seed || (sampling.reasoning_effort.is_some() && mentions_effort)
}
