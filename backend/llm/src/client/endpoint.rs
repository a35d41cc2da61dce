//! Where a service is, and how it is spoken to.

use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderValue};

use crate::protocols::{Protocol, WireFormat};

/// A shorter key is a placeholder, and no secret.
const MIN_SECRET_LENGTH: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EndpointError {
    #[error("it is not an http or https address")]
    InvalidAddress,
    #[error("its key holds characters that a header cannot")]
    InvalidKey,
}

/// It has no `Debug`, so that the key cannot reach a log.
#[derive(Clone)]
pub struct Endpoint {
    pub(super) format: &'static dyn WireFormat,
    pub(super) chat_url: Url,
    pub(super) headers: HeaderMap,
    key: Option<String>,
}

impl Endpoint {
    /// `base_url` may leave out `http://`. A blank key is no key.
    pub fn new(protocol: Protocol, base_url: &str, key: Option<&str>) -> Result<Self, EndpointError> {
        let format = protocol.wire_format();
        let key = key.map(str::trim).filter(|key| !key.is_empty());
        Ok(Self {
            format,
            chat_url: chat_url(format, base_url)?,
            headers: headers(format, key)?,
            key: key.map(str::to_owned),
        })
    }

    /// The address without any password or query, fit for messages and for storing.
    pub fn address(&self) -> String {
        format!("{}{}", self.chat_url.origin().ascii_serialization(), self.chat_url.path())
    }

    pub(super) fn is_loopback(&self) -> bool {
        matches!(self.chat_url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
    }

    /// Services quote a wrong key back in their errors.
    pub(super) fn redact_key(&self, message: &str) -> String {
        match &self.key {
            Some(key) if key.len() >= MIN_SECRET_LENGTH => message.replace(key, "[key]"),
            _ => message.to_owned(),
        }
    }
}

fn chat_url(format: &dyn WireFormat, base_url: &str) -> Result<Url, EndpointError> {
    let has_scheme = base_url.contains("://");
    let with_scheme = if has_scheme { base_url.to_owned() } else { format!("http://{base_url}") };
    let mut url = Url::parse(&with_scheme).map_err(|_| EndpointError::InvalidAddress)?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(EndpointError::InvalidAddress);
    }
    if !has_scheme && url.port().is_none() {
        url.set_port(format.default_port()).map_err(|()| EndpointError::InvalidAddress)?;
    }
    let path = format.chat_path(url.path().trim_end_matches('/'));
    url.set_path(&path);
    Ok(url)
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
