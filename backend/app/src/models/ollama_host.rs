//! Reads `OLLAMA_HOST` as Ollama does.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

const OLLAMA_PORT: u16 = 11434;

/// The variable also tells Ollama where to listen, so any part may be missing, and the host may be "all interfaces".
pub(super) fn base_url(variable: &str) -> String {
    let text = variable.trim().trim_matches(['"', '\'']).trim();
    let (scheme, rest, default_port) = match text.split_once("://") {
        None if text == "ollama.com" => ("https", text, 443),
        None => ("http", text, OLLAMA_PORT),
        Some(("https", rest)) => ("https", rest, 443),
        Some((scheme, rest)) => (scheme, rest, 80),
    };
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let (credentials, address) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
    let (host, port) = match address.rsplit_once(':') {
        Some((host, port)) if !host.contains(':') || host.ends_with(']') => (host, port.parse().ok()),
        _ => (address, None),
    };
    format!("{scheme}://{credentials}{}:{}/{path}", host_to_call(host), port.unwrap_or(default_port))
}

fn host_to_call(host: &str) -> String {
    match host.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V4(Ipv4Addr::UNSPECIFIED)) => Ipv4Addr::LOCALHOST.to_string(),
        Ok(IpAddr::V6(Ipv6Addr::UNSPECIFIED)) => format!("[{}]", Ipv6Addr::LOCALHOST),
        Ok(IpAddr::V6(address)) => format!("[{address}]"),
        _ if host.is_empty() => Ipv4Addr::LOCALHOST.to_string(),
        _ => host.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_that_ollama_takes_is_read() {
        for (variable, expected) in [
            ("", "http://127.0.0.1:11434/"),
            (":1234", "http://127.0.0.1:1234/"),
            (":66000", "http://127.0.0.1:11434/"),
            ("0.0.0.0", "http://127.0.0.1:11434/"),
            (" \" a.example \" ", "http://a.example:11434/"),
            ("a.example:80", "http://a.example:80/"),
            ("::1", "http://[::1]:11434/"),
            ("[::]", "http://[::1]:11434/"),
            ("[::1]:1337", "http://[::1]:1337/"),
            ("http://:1234", "http://127.0.0.1:1234/"),
            ("http://a.example", "http://a.example:80/"),
            ("https://me:secret@a.example/ollama", "https://me:secret@a.example:443/ollama"),
            ("ollama.com", "https://ollama.com:443/"),
        ] {
            assert_eq!(base_url(variable), expected, "{variable}");
        }
    }
}
