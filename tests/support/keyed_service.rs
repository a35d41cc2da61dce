//! A service that lists its models, checks a key, and remembers each key that it was sent.

use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::scripted_llm::{delta, ending, error, event_stream};

pub const LISTED_MODELS: usize = 300;

pub struct KeyedService {
    /// It ends in `/v1`.
    pub address: String,
    keys: Arc<Mutex<Vec<String>>>,
}

impl KeyedService {
    /// It quotes any other key back in its error, as real services do.
    pub async fn accepting(accepted: &'static str) -> Self {
        Self::start(move |uri, key| {
            if key != accepted {
                return error(401, json!({"message": format!("Incorrect API key: {key}")}));
            }
            respond(uri)
        })
        .await
    }

    pub async fn redirecting_to(other: &Self) -> Self {
        let origin = other.address.trim_end_matches("/v1").to_owned();
        Self::start(move |uri, _| Redirect::temporary(&format!("{origin}{uri}")).into_response()).await
    }

    async fn start(respond: impl Fn(&Uri, &str) -> Response + Clone + Send + Sync + 'static) -> Self {
        let keys = Arc::new(Mutex::new(Vec::new()));
        let log = keys.clone();
        let handle = async move |uri: Uri, headers: HeaderMap, _body: String| {
            let header = headers.get("authorization").or(headers.get("x-api-key"));
            let key = header.map_or("", |value| value.to_str().unwrap()).trim_start_matches("Bearer ");
            log.lock().unwrap().push(key.to_owned());
            respond(&uri, key)
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = format!("http://{}/v1", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, Router::new().fallback(handle)).into_future());
        Self { address, keys }
    }

    /// Each once, in the order in which they first came. A request without a key counts as an empty one.
    pub fn keys_seen(&self) -> Vec<String> {
        let mut seen = Vec::new();
        for key in self.keys.lock().unwrap().iter() {
            if !seen.contains(key) {
                seen.push(key.clone());
            }
        }
        seen
    }
}

fn respond(uri: &Uri) -> Response {
    match uri.to_string().as_str() {
        "/v1/models" => Json(json!({"data": (0..LISTED_MODELS).map(priced_model).collect::<Value>()})).into_response(),
        "/v1/models?limit=1000" => Json(json!({"data": [{"id": "claude", "display_name": "Claude"}]})).into_response(),
        "/api/tags" => Json(json!({"models": [{"name": "llama:8b"}]})).into_response(),
        "/v1/chat/completions" => {
            let usage = json!({"prompt_tokens": 100, "completion_tokens": 10});
            event_stream(&[delta("content", "Hello"), ending("stop", usage)])
        }
        _ => error(404, json!({"message": "No such route"})),
    }
}

/// As OpenRouter lists one.
fn priced_model(number: usize) -> Value {
    json!({"id": format!("maker/model-{number:03}"), "pricing": {"prompt": "0.0000001", "completion": "0.000002"}})
}
