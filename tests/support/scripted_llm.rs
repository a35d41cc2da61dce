//! An OpenAI-compatible server whose replies a test decides.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::{Sandbox, eventually};

pub const KEY: &str = "sk-test-not-to-be-shown";
pub const TOKENS_A_REPLY: usize = 110;

pub struct ScriptedLlm {
    pub base_url: String,
    prompts: Arc<Mutex<Vec<String>>>,
    /// Requests past this many wait unanswered until it is raised.
    answer_limit: Arc<AtomicUsize>,
}

pub fn prompt_in(body: &Value) -> &str {
    body["messages"][0]["content"].as_str().unwrap()
}

pub fn delta(field: &str, text: &str) -> Value {
    json!({"choices": [{"delta": {field: text}}]})
}

pub fn ending(reason: &str, usage: Value) -> Value {
    json!({"choices": [{"delta": {}, "finish_reason": reason}], "usage": usage})
}

pub fn event_stream(chunks: &[Value]) -> Response {
    let events: String = chunks.iter().map(|chunk| format!("data: {chunk}\n\n")).collect();
    ([("content-type", "text/event-stream")], events).into_response()
}

pub fn error(status: u16, error: Value) -> Response {
    (StatusCode::from_u16(status).unwrap(), Json(json!({"error": error}))).into_response()
}

impl ScriptedLlm {
    /// `respond` gives the text for a prompt, or an HTTP status to fail with.
    pub async fn start(respond: impl Fn(&str) -> Result<String, u16> + Clone + Send + Sync + 'static) -> Self {
        Self::serving(move |_, body| match respond(prompt_in(body)) {
            Ok(text) => {
                let mut chunks: Vec<Value> = text.split_inclusive(' ').map(|word| delta("content", word)).collect();
                chunks.push(ending("stop", json!({"prompt_tokens": 100, "completion_tokens": 10})));
                event_stream(&chunks)
            }
            Err(status) => error(status, json!({"message": format!("No, {KEY}")})),
        })
        .await
    }

    /// `respond` gives the whole response to a request's headers and body.
    pub async fn serving(respond: impl Fn(&HeaderMap, &Value) -> Response + Clone + Send + Sync + 'static) -> Self {
        let prompts = Arc::new(Mutex::new(Vec::new()));
        let answer_limit = Arc::new(AtomicUsize::new(usize::MAX));
        let log = prompts.clone();
        let limit = answer_limit.clone();
        let chat = async move |headers: HeaderMap, Json(body): Json<Value>| {
            let number = {
                let mut log = log.lock().unwrap();
                log.push(prompt_in(&body).to_owned());
                log.len()
            };
            while number > limit.load(SeqCst) {
                tokio::time::sleep(std::time::Duration::from_millis(10)).await;
            }
            respond(&headers, &body)
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let base_url = format!("http://{}/v1", listener.local_addr().unwrap());
        tokio::spawn(
            axum::serve(listener, Router::new().route("/v1/chat/completions", axum::routing::post(chat))).into_future(),
        );
        Self { base_url, prompts, answer_limit }
    }

    /// A panel whose experts all say "games", or of a link "yes".
    pub async fn panel() -> Self {
        Self::start(|prompt| {
            Ok(match prompt.contains("You are the summary agent") {
                true => "One-hop Expert confidence: 4\nKey insights: <i>fun</i>\nGlobal summary: games".to_owned(),
                false if prompt.contains("hidden link") => "Answer: Yes\nAnalysis: they share a friend.".to_owned(),
                false => "Answer: games\nAnalysis: it looks like <img src=x> fun.".to_owned(),
            })
        })
        .await
    }

    pub fn sandbox(&self) -> Sandbox {
        Sandbox::new().with("OPENAI_BASE_URL", &self.base_url).with("OPENAI_API_KEY", KEY)
    }

    pub fn prompts(&self) -> Vec<String> {
        self.prompts.lock().unwrap().clone()
    }

    pub fn answer_only(&self, count: usize) {
        self.answer_limit.store(count, SeqCst);
    }

    pub async fn wait_for_requests(&self, count: usize) {
        eventually("requests", async || (self.prompts().len() >= count).then_some(())).await;
    }
}
