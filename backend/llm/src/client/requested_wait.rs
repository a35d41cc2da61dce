//! Reads how long a service asks the client to wait.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use serde_json::Value;

/// What comes before the wait, in a message such as "Please try again in 1m2.5s".
const LEADS: [&str; 4] = ["try again in ", "try again after ", "retry in ", "retry after "];
/// The start of each unit's name, with its length in seconds. Milliseconds come before minutes.
const UNITS: [(&str, f64); 5] = [("ms", 0.001), ("milli", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];

pub(super) fn wait_in_headers(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    if let Some(wait) = header("retry-after-ms").and_then(|text| parse_amount(text, 0.001)) {
        return Some(wait);
    }
    let text = header("retry-after")?;
    if let Some(wait) = parse_amount(text, 1.0) {
        return Some(wait);
    }
    let date = httpdate::parse_http_date(text).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}

/// Gemini has a field for the wait, and others give it in words. Gemini rounds its field down, so the longer counts.
pub(super) fn wait_in_body(error: &Value, message: &str) -> Option<Duration> {
    let details = error["details"].as_array().into_iter().flatten();
    let fields = details.chain([error]).filter_map(|detail| detail["retryDelay"].as_str());
    let message = message.to_lowercase();
    let phrases = LEADS.iter().filter_map(|lead| Some(message.split_once(lead)?.1));
    fields.chain(phrases).filter_map(leading_duration).max()
}

/// Reads "250ms", "1m2.5s" or "20 seconds" at the start of the text.
fn leading_duration(text: &str) -> Option<Duration> {
    let mut total = None;
    let mut rest = text;
    while let Some((part, after)) = leading_part(rest) {
        total = Some(part.saturating_add(total.unwrap_or_default()));
        rest = after;
    }
    total
}

/// One number with its unit, and what follows it.
fn leading_part(text: &str) -> Option<(Duration, &str)> {
    let number_end = text.find(|letter: char| !letter.is_ascii_digit() && letter != '.')?;
    let (number, after_number) = text.split_at(number_end);
    let unit = after_number.trim_start();
    let &(_, seconds_per_unit) = UNITS.iter().find(|(name, _)| unit.starts_with(name))?;
    let after_unit = unit.trim_start_matches(char::is_alphabetic).trim_start();
    Some((parse_amount(number, seconds_per_unit)?, after_unit))
}

fn parse_amount(text: &str, seconds_per_unit: f64) -> Option<Duration> {
    let units: f64 = text.parse().ok()?;
    Duration::try_from_secs_f64(units * seconds_per_unit).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_header_gives_milliseconds_seconds_or_a_date() {
        let wait = |name: &'static str, value: &str| {
            wait_in_headers(&HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]))
        };
        assert_eq!(wait("retry-after-ms", "1500"), Some(Duration::from_millis(1500)));
        assert_eq!(wait("retry-after", "7"), Some(Duration::from_secs(7)));
        let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        let seconds = wait("retry-after", &in_an_hour).unwrap().as_secs();
        assert!((3000..=3600).contains(&seconds), "{seconds}");
        assert_eq!(wait("retry-after", "-1"), None);
        assert_eq!(wait("retry-after", "1e99"), None);
    }

    #[test]
    fn a_body_gives_a_field_or_words() {
        let gemini = json!({"details": [{"violations": []}, {"retryDelay": "57s"}]});
        assert_eq!(wait_in_body(&gemini, ""), Some(Duration::from_secs(57)));
        assert_eq!(wait_in_body(&gemini, "Please retry in 57.5s."), Some(Duration::from_millis(57_500)));
        let milliseconds = |message| wait_in_body(&Value::Null, message).map(|wait| wait.as_millis());
        assert_eq!(milliseconds("Please try again in 1m2.5s. See the docs."), Some(62_500));
        assert_eq!(milliseconds("Please try again in 250ms."), Some(250));
        assert_eq!(milliseconds("Retry after 20 seconds"), Some(20_000));
        assert_eq!(milliseconds("Try again in a minute or so"), None);
    }
}
