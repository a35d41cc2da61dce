//! Why one attempt failed, and so what to do next.

use std::time::{Duration, SystemTime};

use graphmoot_core::wording::clipped;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::wire::Quirks;

#[derive(Debug, PartialEq)]
pub(crate) enum Remedy {
    /// Send it again, after this long if the service says how long.
    Retry(Option<Duration>),
    /// Send it again in the form that the service asks for.
    Adapt(Quirks),
    Reconnect,
    /// Give up the request, and the model too if the request before was also met with silence.
    Silence,
    GiveUpRequest,
    GiveUpModel,
}

#[derive(Debug)]
pub(crate) struct Failure {
    pub message: String,
    pub remedy: Remedy,
}

impl Failure {
    pub fn passing(message: impl Into<String>) -> Self {
        Self { message: message.into(), remedy: Remedy::Retry(None) }
    }

    pub fn of_transport(error: &reqwest::Error) -> Self {
        let root = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source()).last();
        let cause = root
            .filter(|_| std::error::Error::source(error).is_some())
            .map_or("no reply".to_owned(), ToString::to_string);
        if error.is_connect() {
            Self { message: format!("cannot connect: {cause}"), remedy: Remedy::Reconnect }
        } else {
            Self::passing(format!("the connection broke: {cause}"))
        }
    }

    pub fn of_status(status: u16, headers: &HeaderMap, body: &str, quirks: Quirks) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let error = if json["error"].is_null() { &json } else { &json["error"] };
        let text = error["message"].as_str().or(error.as_str()).unwrap_or(body);
        let is_out_of_money = [&error["code"], &error["type"]].contains(&&Value::from("insufficient_quota"))
            || text.contains("credit balance");
        let remedy = match status {
            _ if is_out_of_money => Remedy::GiveUpModel,
            408 | 409 | 429 | 500.. if error["type"] != "exceed_context_size_error" => {
                Remedy::Retry(wait_asked_for(headers))
            }
            300..=399 | 401..=405 => Remedy::GiveUpModel,
            _ => quirks
                .adapted_to(error["param"].as_str().unwrap_or(""), text)
                .map_or(Remedy::GiveUpRequest, Remedy::Adapt),
        };
        let quota_note = if is_out_of_money { " (the quota is spent)" } else { "" };
        Self { message: format!("HTTP {status}{quota_note}: {}", clipped(text, 400)), remedy }
    }

    /// An error that arrives after a status of 200.
    pub fn in_stream(error: &Value) -> Self {
        let status = match error["type"].as_str() {
            Some("invalid_request_error" | "exceed_context_size_error") => 400,
            _ => error["code"].as_u64().and_then(|code| u16::try_from(code).ok()).unwrap_or(500),
        };
        let failure = Self::of_status(status, &HeaderMap::new(), &error.to_string(), Quirks::ALL);
        Self {
            message: format!("the reply broke off{}", &failure.message[failure.message.find(':').unwrap_or(0)..]),
            ..failure
        }
    }
}

fn wait_asked_for(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let scaled = |name, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
    let until_date = || {
        Some(
            httpdate::parse_http_date(header("retry-after")?)
                .ok()?
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        )
    };
    scaled("retry-after-ms", 0.001).or_else(|| scaled("retry-after", 1.0)).or_else(until_date)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_read_in_milliseconds_seconds_or_as_a_date() {
        let wait = |name: &'static str, value: &str| {
            wait_asked_for(&HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]))
        };
        assert_eq!(wait("retry-after-ms", "1500"), Some(Duration::from_millis(1500)));
        assert_eq!(wait("retry-after", "7"), Some(Duration::from_secs(7)));
        let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        assert!((3000..=3600).contains(&wait("retry-after", &in_an_hour).unwrap().as_secs()));
        assert_eq!([wait("retry-after", "-1"), wait("retry-after", "1e99")], [None, None]);
    }
}
