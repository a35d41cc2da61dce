//! Where a service is, and how it is spoken to.

use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    OpenAi,
    Anthropic,
    Ollama,
}

/// It has no `Debug`, so that the key cannot reach a log.
#[derive(Clone)]
pub struct Endpoint {
    pub(crate) protocol: Protocol,
    pub(crate) chat_url: Url,
    pub(crate) headers: HeaderMap,
    key: Option<String>,
}

impl Endpoint {
    pub fn new(protocol: Protocol, base_url: &str, key: Option<&str>) -> Result<Self, String> {
        let has_scheme = base_url.contains("://");
        let mut chat_url = (Url::parse(&if has_scheme { base_url.to_owned() } else { format!("http://{base_url}") })
            .ok())
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or("it is not an http or https address")?;
        if protocol == Protocol::Ollama && !has_scheme && chat_url.port().is_none() {
            let _ = chat_url.set_port(Some(11434));
        }
        let base_path = chat_url.path().trim_end_matches('/').to_owned();
        chat_url.set_path(&match protocol {
            Protocol::OpenAi => format!("{base_path}/chat/completions"),
            Protocol::Anthropic => format!("{}/v1/messages", base_path.trim_end_matches("/v1")),
            Protocol::Ollama => format!("{}/api/chat", base_path.trim_end_matches("/v1")),
        });
        let key = key.map(str::trim).filter(|key| !key.is_empty());
        let mut headers = HeaderMap::new();
        if let Some(key) = key {
            let is_anthropic = protocol == Protocol::Anthropic;
            let value = HeaderValue::from_str(&if is_anthropic { key.to_owned() } else { format!("Bearer {key}") });
            let mut value = value.map_err(|_| "its key holds characters that a header cannot")?;
            value.set_sensitive(true);
            headers.insert(
                if is_anthropic { reqwest::header::HeaderName::from_static("x-api-key") } else { AUTHORIZATION },
                value,
            );
        }
        if protocol == Protocol::Anthropic {
            headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
        }
        Ok(Self { protocol, chat_url, headers, key: key.map(str::to_owned) })
    }

    /// The address without any password or query, fit for messages and for storing.
    pub fn address(&self) -> String {
        format!("{}{}", self.chat_url.origin().ascii_serialization(), self.chat_url.path())
    }

    pub(crate) fn is_loopback(&self) -> bool {
        matches!(self.chat_url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
    }

    /// Services quote a wrong key back in their errors. A key of a few letters is a placeholder, and no secret.
    pub(crate) fn without_key(&self, message: &str) -> String {
        self.key
            .as_ref()
            .filter(|key| key.len() >= 6)
            .map_or_else(|| message.to_owned(), |key| message.replace(key, "[key]"))
    }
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
        assert!(address(Protocol::OpenAi, "file:///etc").is_err());
    }
}
