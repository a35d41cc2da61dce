//! Where a service is, and how it is spoken to.

use std::collections::BTreeMap;
use std::time::Duration;

use graphmoot_core::api::Protocol;
use graphmoot_core::chat::{ChatRequest, SamplingParams};
use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::{Map, Value};

use crate::chat_model::{ChatError, ChatErrorKind};
use crate::protocols::{Quirks, WireFormat, add_fields, reserved_field, wire_format_of};

/// A shorter key is a placeholder, and no secret.
const MIN_SECRET_LENGTH: usize = 6;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EndpointError {
    #[error("it is not an http or https address")]
    InvalidAddress,
    #[error("its key holds characters that a header cannot")]
    InvalidKey,
    #[error("the header {0:?} has characters in its name or value that a header cannot hold")]
    InvalidHeader(String),
    #[error("its `body` cannot set `{0}`, because Graphmoot relies on its own value")]
    ReservedField(String),
}

/// It has no `Debug`, so that the key and the headers cannot reach a log.
#[derive(Clone)]
pub struct Endpoint {
    pub(super) format: &'static dyn WireFormat,
    base_url: Url,
    pub(super) chat_url: Url,
    headers: HeaderMap,
    key: Option<String>,
    extra_headers: BTreeMap<String, String>,
    extra_fields: Map<String, Value>,
}

impl Endpoint {
    /// `base_url` may leave out `http://`. A blank key is no key.
    pub fn new(protocol: Protocol, base_url: &str, key: Option<&str>) -> Result<Self, EndpointError> {
        let format = wire_format_of(protocol);
        let base_url = parse_base_url(format, base_url)?;
        let key = key.map(str::trim).filter(|key| !key.is_empty());
        Ok(Self {
            format,
            chat_url: with_path(&base_url, |path| format.chat_path(path)),
            base_url,
            headers: headers(format, key)?,
            key: key.map(str::to_owned),
            extra_headers: BTreeMap::new(),
            extra_fields: Map::new(),
        })
    }

    /// Adds headers and body fields to every request. Each header's value is treated as a secret.
    pub fn with_extras(
        mut self,
        headers: BTreeMap<String, String>,
        fields: Map<String, Value>,
    ) -> Result<Self, EndpointError> {
        if let Some(field) = reserved_field(&fields) {
            return Err(EndpointError::ReservedField(field));
        }
        for (name, text) in &headers {
            let (Ok(header), Ok(mut value)) = (HeaderName::try_from(name), HeaderValue::from_str(text)) else {
                return Err(EndpointError::InvalidHeader(name.clone()));
            };
            value.set_sensitive(true);
            self.headers.insert(header, value);
        }
        Ok(Self { extra_headers: headers, extra_fields: fields, ..self })
    }

    /// The extra headers and fields, if there are any. They may hold secrets, so they are only for hashing.
    pub fn extras(&self) -> Option<impl serde::Serialize> {
        let has_extras = !self.extra_headers.is_empty() || !self.extra_fields.is_empty();
        has_extras.then_some((&self.extra_headers, &self.extra_fields))
    }

    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    pub fn takes_seed(&self) -> bool {
        self.format.takes_seed()
    }

    pub(super) fn request_body(&self, model: &str, request: &ChatRequest, quirks: Quirks) -> Value {
        let mut body = self.format.request_body(model, request, quirks);
        if !self.extra_fields.is_empty() {
            let usual_request = ChatRequest { sampling: SamplingParams::default(), ..request.clone() };
            add_fields(&mut body, &self.extra_fields, &self.format.request_body(model, &usual_request, quirks));
        }
        body
    }

    /// What is stored of a request: its body without the messages, and the names of any extra headers.
    pub(super) fn settings_in(&self, mut body: Value) -> Value {
        if let Some(fields) = body.as_object_mut() {
            fields.remove("messages");
            if !self.extra_headers.is_empty() {
                fields.insert("extra_headers".to_owned(), self.extra_headers.keys().cloned().collect());
            }
        }
        body
    }

    /// Where chat requests go, without any password or query, fit for messages and for storing.
    pub fn address(&self) -> String {
        format!("{}{}", self.chat_url.origin().ascii_serialization(), self.chat_url.path())
    }

    /// The address that the user gave, likewise without any password or query.
    pub fn base_address(&self) -> String {
        format!("{}{}", self.base_url.origin().ascii_serialization(), self.base_url.path().trim_end_matches('/'))
    }

    pub(super) fn models_url(&self) -> Url {
        let mut url = with_path(&self.base_url, |path| self.format.models_path(path));
        for (name, value) in self.format.models_query() {
            url.query_pairs_mut().append_pair(name, value);
        }
        url
    }

    /// A client that sends the key with every request.
    pub(super) fn client(&self) -> Result<reqwest::Client, ChatError> {
        let mut builder = reqwest::Client::builder()
            .default_headers(self.headers.clone())
            .user_agent(concat!("graphmoot/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            // A redirect would carry the key to another host.
            .redirect(reqwest::redirect::Policy::none());
        if matches!(self.base_url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            builder = builder.no_proxy();
        }
        let failed =
            |error| ChatError::unbilled(ChatErrorKind::Unusable, format!("the HTTP client cannot start: {error}"));
        builder.build().map_err(failed)
    }

    /// Services quote a wrong key back in their errors.
    pub(super) fn redact(&self, message: &str) -> String {
        // A header's secret may follow a word such as "Bearer".
        let header_values = self.extra_headers.values().flat_map(|value| [value.as_str(), last_word(value)]);
        let secrets = self.key.as_deref().into_iter().chain(header_values);
        let mut redacted = message.to_owned();
        for secret in secrets.filter(|secret| secret.len() >= MIN_SECRET_LENGTH) {
            redacted = redacted.replace(secret, "[key]");
            // Some servers write a slash in JSON so.
            redacted = redacted.replace(&secret.replace('/', "\\/"), "[key]");
        }
        redacted
    }
}

fn last_word(text: &str) -> &str {
    text.rsplit(' ').next().unwrap_or(text)
}

fn parse_base_url(format: &dyn WireFormat, base_url: &str) -> Result<Url, EndpointError> {
    let has_scheme = base_url.contains("://");
    let with_scheme = if has_scheme { base_url.to_owned() } else { format!("http://{base_url}") };
    let mut url = Url::parse(&with_scheme).map_err(|_| EndpointError::InvalidAddress)?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(EndpointError::InvalidAddress);
    }
    if !has_scheme && url.port().is_none() {
        url.set_port(format.default_port()).map_err(|()| EndpointError::InvalidAddress)?;
    }
    Ok(url)
}

/// `path_after` is given the path of `base_url`, with no slash at its end.
fn with_path(base_url: &Url, path_after: impl FnOnce(&str) -> String) -> Url {
    let mut url = base_url.clone();
    url.set_path(&path_after(base_url.path().trim_end_matches('/')));
    url
}

fn headers(format: &dyn WireFormat, key: Option<&str>) -> Result<HeaderMap, EndpointError> {
    let mut headers = HeaderMap::new();
    if let Some(key) = key {
        let (name, text) = format.key_header(key);
        let mut value = HeaderValue::from_str(&text).map_err(|_| EndpointError::InvalidKey)?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    for &(name, value) in format.fixed_headers() {
        headers.insert(name, HeaderValue::from_static(value));
    }
    Ok(headers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_taken_as_people_write_them() {
        let address = |protocol, base_url| Endpoint::new(protocol, base_url, None).map(|endpoint| endpoint.address());
        assert_eq!(address(Protocol::Ollama, "127.0.0.1").unwrap(), "http://127.0.0.1:11434/api/chat");
        assert_eq!(address(Protocol::Anthropic, "https://a.example/v1/").unwrap(), "https://a.example/v1/messages");
        assert_eq!(
            address(Protocol::OpenAi, "http://me:secret@a.example/v1?key=1").unwrap(),
            "http://a.example/v1/chat/completions"
        );
        assert_eq!(address(Protocol::OpenAi, "file:///etc"), Err(EndpointError::InvalidAddress));
    }
}
