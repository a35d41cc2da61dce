//! An error in a service's own words, and what it means.

use std::time::Duration;

use graphmoot_core::wording::clipped;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::requested_wait::{wait_in_body, wait_in_headers};

const SPENT_CODES: [&str; 3] = ["insufficient_quota", "billing_hard_limit_reached", "billing_error"];
/// Anthropic and OpenRouter say this in words alone.
const SPENT_PHRASES: [&str; 5] = ["credit balance", "usage limit", "spending limit", "spend limit", "key limit"];
const MODERATION_CODES: [&str; 2] = ["content_filter", "content_policy_violation"];
const MODERATION_PHRASES: [&str; 4] = ["moderation", "flagged", "guardrail", "content policy"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// The account may spend no more for now.
    QuotaSpent,
    RateLimit,
    /// The service will not answer this prompt.
    Moderation,
    Transient,
    /// The address, the key or the model's name is wrong.
    Unusable,
    BadRequest,
}

#[derive(Debug)]
pub(super) struct ServiceError {
    pub status: u16,
    pub message: String,
    /// The request's field that it is about, or empty.
    pub parameter: String,
    pub meaning: Meaning,
    pub wait: Option<Duration>,
}

impl ServiceError {
    pub fn from_response(status: u16, headers: &HeaderMap, body: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        // Gemini wraps its error in a list.
        let json = json.get(0).unwrap_or(&json);
        let error = if json["error"].is_null() { json } else { &json["error"] };
        let message = error["message"].as_str().or(error.as_str()).unwrap_or(body);
        let wait = wait_in_headers(headers).or_else(|| wait_in_body(error, message));
        Self {
            status,
            message: message.to_owned(),
            parameter: error["param"].as_str().unwrap_or_default().to_owned(),
            meaning: meaning_of(status, error, &message.to_lowercase(), wait.is_some()),
            wait,
        }
    }

    /// An error within a reply has no status, so it gets the one that it would have come with.
    pub fn from_stream(error: &Value, redacted_json: &str) -> Self {
        let status = match error["type"].as_str() {
            Some("invalid_request_error" | "exceed_context_size_error") => 400,
            Some("rate_limit_error") => 429,
            _ => error["code"].as_u64().and_then(|code| u16::try_from(code).ok()).unwrap_or(500),
        };
        Self::from_response(status, &HeaderMap::new(), redacted_json)
    }

    /// After a timeout or a fault inside the service, the model may have run all the same.
    pub fn may_be_billed(&self) -> bool {
        !matches!(self.status, 300..=407 | 409..=498 | 503 | 529)
    }

    /// A gateway may give up on a model that goes on working.
    pub fn is_timeout(&self) -> bool {
        matches!(self.status, 408 | 504 | 524)
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.parameter.contains(word) || self.message.contains(word)
    }

    pub fn quota_note(&self) -> &'static str {
        if self.meaning == Meaning::QuotaSpent { " (the quota is spent)" } else { "" }
    }

    pub fn excerpt(&self) -> String {
        clipped(&self.message, 400)
    }
}

fn meaning_of(status: u16, error: &Value, message: &str, gives_a_wait: bool) -> Meaning {
    let has_code = |codes: &[&str]| codes.iter().any(|&code| error["code"] == code || error["type"] == code);
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    // Gemini gives a short wait even for the quota of a whole day.
    let is_daily_quota = error["details"].to_string().contains("PerDay");
    if status == 402 || has_code(&SPENT_CODES) || is_daily_quota || (says(&SPENT_PHRASES) && !gives_a_wait) {
        return Meaning::QuotaSpent;
    }
    let is_flagged =
        has_code(&MODERATION_CODES) || says(&MODERATION_PHRASES) || error["metadata"]["reasons"].is_array();
    match status {
        400 | 403 if is_flagged => Meaning::Moderation,
        // It is over a whole minute's tokens by itself, so no wait helps.
        429 if says(&["request too large"]) => Meaning::BadRequest,
        429 => Meaning::RateLimit,
        408 | 409 | 500.. if !has_code(&["exceed_context_size_error"]) => Meaning::Transient,
        300..=399 | 401..=405 => Meaning::Unusable,
        _ => Meaning::BadRequest,
    }
}
