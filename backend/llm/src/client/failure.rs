//! Why one attempt failed, and so what to do next.

use std::error::Error;
use std::time::{Duration, SystemTime};

use graphmoot_core::wording::{clipped, duration};
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::protocols::Quirks;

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
    #[error("the reply ended before it was finished")]
    Unfinished,
}

pub(super) enum Recovery {
    /// Send it again, after this long if the service says how long.
    Retry(Option<Duration>),
    /// Send it again in the form that the service asks for.
    Adapt(Quirks),
    Reconnect,
    GiveUpRequest,
    GiveUpModel,
}

impl Failure {
    pub fn from_transport(error: &reqwest::Error) -> Self {
        // reqwest's own message holds the whole URL, which may hold a secret.
        let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
        let cause = root.map_or("no reply".to_owned(), ToString::to_string);
        if error.is_connect() { Self::CannotConnect { cause } } else { Self::ConnectionBroke { cause } }
    }

    /// `quirks` are those that the request was sent with.
    pub fn recovery(&self, quirks: Quirks) -> Recovery {
        match self {
            Self::CannotConnect { .. } => Recovery::Reconnect,
            Self::ConnectionBroke { .. } | Self::MalformedStream | Self::NotJson { .. } | Self::Unfinished => {
                Recovery::Retry(None)
            }
            Self::Silent(_) | Self::TooLong { .. } => Recovery::GiveUpRequest,
            Self::ErrorStatus(error) => error.recovery(quirks),
            // The service had accepted the request's form, so there is nothing to adapt.
            Self::ErrorInStream(error) => error.recovery(Quirks::ALL),
        }
    }
}

/// An error in the service's own words.
#[derive(Debug)]
pub(super) struct ServiceError {
    status: u16,
    message: String,
    /// The request's field that it is about, or empty.
    parameter: String,
    is_quota_spent: bool,
    exceeds_context: bool,
    retry_after: Option<Duration>,
}

impl ServiceError {
    pub fn from_response(status: u16, headers: &HeaderMap, body: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let error = if json["error"].is_null() { &json } else { &json["error"] };
        let message = error["message"].as_str().or(error.as_str()).unwrap_or(body);
        let names_quota = error["code"] == "insufficient_quota" || error["type"] == "insufficient_quota";
        Self {
            status,
            message: message.to_owned(),
            parameter: error["param"].as_str().unwrap_or_default().to_owned(),
            is_quota_spent: names_quota || message.contains("credit balance"),
            exceeds_context: error["type"] == "exceed_context_size_error",
            retry_after: retry_after(headers),
        }
    }

    /// An error within a reply has no status, so it gets the one that it would have come with.
    pub fn from_stream(error: &Value) -> Self {
        let status = match error["type"].as_str() {
            Some("invalid_request_error" | "exceed_context_size_error") => 400,
            _ => error["code"].as_u64().and_then(|code| u16::try_from(code).ok()).unwrap_or(500),
        };
        Self::from_response(status, &HeaderMap::new(), &error.to_string())
    }

    fn quota_note(&self) -> &'static str {
        if self.is_quota_spent { " (the quota is spent)" } else { "" }
    }

    fn excerpt(&self) -> String {
        clipped(&self.message, 400)
    }

    fn recovery(&self, quirks: Quirks) -> Recovery {
        if self.is_quota_spent {
            return Recovery::GiveUpModel;
        }
        match self.status {
            408 | 409 | 429 | 500.. if !self.exceeds_context => Recovery::Retry(self.retry_after),
            300..=399 | 401..=405 => Recovery::GiveUpModel,
            _ => match quirks.adapted_to(&self.parameter, &self.message) {
                Some(adapted) => Recovery::Adapt(adapted),
                None => Recovery::GiveUpRequest,
            },
        }
    }
}

/// How long the service asks the client to wait.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    if let Some(wait) = header("retry-after-ms").and_then(|text| parse_duration(text, 0.001)) {
        return Some(wait);
    }
    let text = header("retry-after")?;
    if let Some(wait) = parse_duration(text, 1.0) {
        return Some(wait);
    }
    let date = httpdate::parse_http_date(text).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}

fn parse_duration(text: &str, seconds_per_unit: f64) -> Option<Duration> {
    let units: f64 = text.parse().ok()?;
    Duration::try_from_secs_f64(units * seconds_per_unit).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_read_in_milliseconds_seconds_or_as_a_date() {
        let wait = |name: &'static str, value: &str| {
            retry_after(&HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]))
        };
        assert_eq!(wait("retry-after-ms", "1500"), Some(Duration::from_millis(1500)));
        assert_eq!(wait("retry-after", "7"), Some(Duration::from_secs(7)));
        let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        let seconds = wait("retry-after", &in_an_hour).unwrap().as_secs();
        assert!((3000..=3600).contains(&seconds), "{seconds}");
        assert_eq!(wait("retry-after", "-1"), None);
        assert_eq!(wait("retry-after", "1e99"), None);
    }
}
