//! Each provider against a local server that plays a script, faults included.

#![cfg(test)]

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use futures::StreamExt;
use graphmoot_core::chat::{Author, ChatRequest, Delta, FinishReason, FormLine, Message, Reply, Usage};
use graphmoot_llm::{ChatError, ChatModel, Endpoint, HttpModel, Protocol};
use serde_json::{Value, json};

const KEY: &str = "sk-very-secret";

struct Service {
    model: HttpModel,
    received: Arc<Mutex<Vec<(String, HeaderMap, Value)>>>,
}

impl Service {
    async fn playing(protocol: Protocol, script: impl IntoIterator<Item = Response>) -> Self {
        let script = Arc::new(Mutex::new(VecDeque::from_iter(script)));
        let received = Arc::new(Mutex::new(Vec::new()));
        let log = received.clone();
        let router = Router::new().fallback(async move |uri: Uri, headers: HeaderMap, Json(body): Json<Value>| {
            log.lock().unwrap().push((uri.to_string(), headers, body));
            script.lock().unwrap().pop_front().expect("one request too many")
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let endpoint =
            Endpoint::new(protocol, &format!("http://{}/v1", listener.local_addr().unwrap()), Some(KEY)).unwrap();
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { model: HttpModel::new(endpoint, "m", None).unwrap(), received }
    }

    async fn ask(&self) -> Result<Reply, ChatError> {
        self.ask_for(Vec::new()).await
    }

    /// Also checks that the streamed pieces add up to the reply.
    async fn ask_for(&self, form: Vec<FormLine>) -> Result<Reply, ChatError> {
        let mut request = ChatRequest { form, ..ChatRequest::free_text("Hello", 50) };
        request.messages.insert(0, Message::new(Author::System, "Be brief"));
        let streamed = Mutex::new(String::new());
        let on_delta = |delta| match delta {
            Delta::Text(text) => streamed.lock().unwrap().push_str(&text),
            Delta::Restart => streamed.lock().unwrap().clear(),
        };
        self.model.chat(&request, &on_delta).await.inspect(|reply| assert_eq!(reply.text, *streamed.lock().unwrap()))
    }

    fn request(&self, index: usize) -> (String, HeaderMap, Value) {
        self.received.lock().unwrap()[index].clone()
    }

    fn request_count(&self) -> usize {
        self.received.lock().unwrap().len()
    }
}

fn events(events: &[Value]) -> Response {
    let mut body = String::new();
    for event in events {
        let data = event.as_str().map_or(event.to_string(), str::to_owned);
        body += &format!(": ping\r\n\r\ndata: {data}\r\n\r\n");
    }
    // A byte at a time, so that characters and lines are split between chunks.
    let bytes = body.into_bytes().into_iter().map(|byte| Ok::<_, std::io::Error>(vec![byte]));
    let body = axum::body::Body::from_stream(futures::stream::iter(bytes));
    ([("content-type", "text/event-stream")], body).into_response()
}

/// Panics unless the request alone failed.
fn failure_message(result: Result<Reply, ChatError>) -> String {
    match result {
        Err(ChatError::Failed(message)) => message,
        other => panic!("expected a failed request, and got {other:?}"),
    }
}

fn error(status: u16, error: Value) -> Response {
    (StatusCode::from_u16(status).unwrap(), [("retry-after-ms", "1")], Json(json!({"error": error}))).into_response()
}

fn delta(delta: Value, finish_reason: Option<&str>) -> Value {
    json!({"choices": [{"delta": delta, "finish_reason": finish_reason}]})
}

fn hello() -> Response {
    events(&[
        delta(json!({"role": "assistant", "content": null, "reasoning_content": "hmm"}), None),
        delta(json!({"content": "Hé", "reasoning": "hmm"}), None),
        delta(json!({"content": "llo"}), Some("stop")),
        json!({"choices": [], "usage": {"prompt_tokens": 3, "completion_tokens": 2}}),
        json!("[DONE]"),
    ])
}

#[tokio::test]
async fn openai_streams_text_without_reasoning_and_usage_from_the_last_chunk() {
    let service = Service::playing(Protocol::OpenAi, [hello()]).await;
    let reply = service.ask().await.unwrap();
    assert_eq!((reply.text.as_str(), reply.usage), ("Héllo", Some(Usage::of(3, 2))));
    assert_eq!(
        reply.settings,
        json!({
            "model": "m",
            "max_tokens": 50,
            "temperature": 0,
            "stream": true,
            "stream_options": {"include_usage": true},
        })
    );
    let (path, headers, _) = service.request(0);
    assert_eq!(path, "/v1/chat/completions");
    assert_eq!(headers["authorization"], "Bearer sk-very-secret");
}

#[tokio::test]
async fn a_reasoning_models_refusals_are_learnt_once() {
    let refusal = |parameter: &str| error(400, json!({"message": "Unsupported", "param": parameter}));
    let service =
        Service::playing(Protocol::OpenAi, [refusal("max_tokens"), refusal("temperature"), hello(), hello()]).await;
    let first = service.ask().await.unwrap().settings;
    let second = service.ask().await.unwrap().settings;
    assert_eq!(first["max_completion_tokens"], 50);
    assert_eq!(first["max_tokens"], Value::Null);
    assert_eq!(first["temperature"], Value::Null);
    assert_eq!(first, second);
    assert_eq!(service.request_count(), 4);
}

#[tokio::test]
async fn passing_faults_are_retried_and_a_broken_stream_starts_over() {
    let script = [
        events(&[delta(json!({"content": "Hal"}), None)]),
        error(429, json!({"message": "Slow down", "code": "rate_limit_exceeded"})),
        error(503, json!({"message": "Loading model"})),
        error(408, json!("timeout")),
        hello(),
    ];
    assert_eq!(Service::playing(Protocol::OpenAi, script).await.ask().await.unwrap().text, "Héllo");
    let down = Service::playing(Protocol::OpenAi, (0..6).map(|_| error(500, json!({"message": "Oops"})))).await;
    let message = failure_message(down.ask().await);
    assert!(message.ends_with("HTTP 500: Oops"), "{message}");
}

#[tokio::test]
async fn what_no_retry_mends_is_not_retried_and_never_shows_the_key() {
    let cases = [
        (error(429, json!({"message": "Pay up", "code": "insufficient_quota"})), true),
        (error(401, json!({"message": format!("Incorrect API key: {KEY}")})), true),
        (error(404, json!("model 'm' not found")), true),
        ((StatusCode::TEMPORARY_REDIRECT, [("location", "/elsewhere")]).into_response(), true),
        ((StatusCode::TOO_MANY_REQUESTS, [("retry-after", "86400")]).into_response(), true),
        (error(400, json!({"message": "the request exceeds the context", "type": "exceed_context_size_error"})), false),
        (
            error(
                400,
                json!({"message": "'max_tokens' or 'max_completion_tokens' is too large", "param": "max_tokens"}),
            ),
            false,
        ),
    ];
    for (response, stops_everything) in cases {
        let service = Service::playing(Protocol::OpenAi, [response]).await;
        let error = service.ask().await.unwrap_err();
        assert_eq!(matches!(error, ChatError::Unusable(_)), stops_everything, "{error}");
        assert_eq!(service.request_count(), 1, "{error}");
        assert!(!error.to_string().contains(KEY), "{error}");
    }
}

#[tokio::test]
async fn empty_refused_filtered_and_cut_replies_are_replies() {
    let whole = |message: Value, reason: &str| {
        Json(json!({"choices": [{"message": message, "finish_reason": reason}]})).into_response()
    };
    let cases = [
        (whole(json!({"content": null, "refusal": null}), "stop"), "", FinishReason::Stop),
        (whole(json!({"content": null, "refusal": "No."}), "stop"), "No.", FinishReason::Refusal),
        (events(&[delta(json!({}), Some("content_filter"))]), "", FinishReason::ContentFilter),
        (events(&[delta(json!({"content": "[[0"}), Some("length"))]), "[[0", FinishReason::Length),
    ];
    for (response, text, finish_reason) in cases {
        let reply = Service::playing(Protocol::OpenAi, [response]).await.ask().await.unwrap();
        assert_eq!((reply.text.as_str(), reply.finish_reason, reply.usage), (text, finish_reason, None));
    }
}

#[tokio::test]
async fn anthropic_survives_overload_skips_thinking_and_counts_cached_input() {
    let usage = json!({
        "input_tokens": 3,
        "cache_creation_input_tokens": 10,
        "cache_read_input_tokens": 100,
        "output_tokens": 1,
    });
    let start = json!({"type": "message_start", "message": {"content": [], "usage": usage}});
    let text = json!({"type": "content_block_delta", "delta": {"type": "text_delta", "text": "Hi"}});
    let script = [
        error(400, json!({"type": "invalid_request_error", "message": "`temperature` is deprecated for this model."})),
        error(529, json!({"type": "overloaded_error", "message": "Overloaded"})),
        events(&[
            start.clone(),
            text.clone(),
            json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}),
        ]),
        events(&[
            start,
            json!({"type": "content_block_delta", "delta": {"type": "thinking_delta", "thinking": "hmm"}}),
            text,
            json!({
                "type": "message_delta",
                "delta": {"stop_reason": "model_context_window_exceeded"},
                "usage": {"output_tokens": 7},
            }),
            json!({"type": "message_stop"}),
        ]),
    ];
    let service = Service::playing(Protocol::Anthropic, script).await;
    let reply = service.ask().await.unwrap();
    assert_eq!((reply.text.as_str(), reply.finish_reason), ("Hi", FinishReason::Length));
    assert_eq!(reply.usage, Some(Usage { cached_tokens: 100, ..Usage::of(113, 7) }));
    let (path, headers, body) = service.request(3);
    assert_eq!(path, "/v1/messages");
    assert_eq!(headers["x-api-key"], KEY);
    assert_eq!(headers["anthropic-version"], "2023-06-01");
    assert_eq!(
        body,
        json!({
            "model": "m",
            "system": "Be brief",
            "messages": [{"role": "user", "content": "Hello"}],
            "max_tokens": 50,
            "stream": true,
        })
    );
}

#[tokio::test]
async fn ollama_is_given_room_for_the_whole_prompt_and_told_not_to_cut_it() {
    let lines = |lines: &[Value]| lines.iter().map(|line| format!("{line}\n")).collect::<String>().into_response();
    let text = json!({"message": {"content": "Hi", "thinking": "hmm"}, "done": false});
    let done = json!({
        "message": {"content": ""},
        "done": true,
        "done_reason": "stop",
        "prompt_eval_count": 9,
        "eval_count": 1,
    });
    let script = [
        lines(&[text.clone(), json!({"error": "runner crashed"})]),
        lines(&[text, done]),
        error(400, json!("the input length exceeds the context length")),
    ];
    let service = Service::playing(Protocol::Ollama, script).await;
    let reply = service.ask().await.unwrap();
    assert_eq!((reply.text.as_str(), reply.usage), ("Hi", Some(Usage::of(9, 1))));
    let too_long = service.model.chat(&ChatRequest::free_text("0 ".repeat(10_000), 50), &|_| ()).await;
    assert!(matches!(too_long, Err(ChatError::Failed(_))), "{too_long:?}");
    let (path, _, body) = service.request(2);
    assert_eq!(path, "/api/chat");
    assert_eq!(body["truncate"], false);
    assert_eq!(body["options"]["num_ctx"], 32768);
}

#[tokio::test]
async fn a_reply_of_nothing_but_keep_alives_fails_its_request_and_a_second_the_model() {
    let kinds = [
        ("text/event-stream", ": here\n\n"),
        ("text/event-stream", "event: ping\ndata: {}\n\n"),
        ("application/json", " \n"),
    ];
    for (kind, keep_alive) in kinds {
        let endless = || {
            let ticks = futures::stream::repeat(()).then(move |()| async move {
                tokio::time::sleep(Duration::from_millis(5)).await;
                Ok::<_, std::io::Error>(keep_alive)
            });
            ([("content-type", kind)], axum::body::Body::from_stream(ticks)).into_response()
        };
        let mut service = Service::playing(Protocol::OpenAi, [endless(), endless()]).await;
        service.model = service.model.with_longest_silence(Duration::from_millis(200));
        let first = failure_message(service.ask().await);
        assert!(first.contains("was silent for"), "{first}");
        let second = service.ask().await;
        assert!(matches!(&second, Err(ChatError::Unusable(cause)) if cause.contains("was silent for")), "{second:?}");
    }
}

fn experts_form() -> Vec<FormLine> {
    vec![
        FormLine::Text { lead: "Analysis:".to_owned(), max_tokens: 20 },
        FormLine::Choice { lead: "Answer:".to_owned(), options: vec!["net".to_owned(), "mail".to_owned()] },
    ]
}

#[tokio::test]
async fn each_protocol_holds_a_reply_to_its_form_and_gives_it_back_as_lines() {
    let reply = r#"{"01_analysis": "It routes.", "02_answer": "net"}"#;
    let (start, end) = reply.split_at(20);
    let streamed = events(&[delta(json!({"content": start}), None), delta(json!({"content": end}), Some("stop"))]);
    let whole = |body: Value| Json(body).into_response();
    let protocols = [
        (Protocol::OpenAi, "/response_format/json_schema/schema", streamed),
        (Protocol::Ollama, "/format", whole(json!({"message": {"content": reply}, "done": true}))),
        (
            Protocol::Anthropic,
            "/output_config/format/schema",
            whole(json!({"content": [{"text": reply}], "stop_reason": "end_turn"})),
        ),
    ];
    for (protocol, place, response) in protocols {
        let service = Service::playing(protocol, [response]).await;
        assert_eq!(service.ask_for(experts_form()).await.unwrap().text, "Analysis: It routes.\nAnswer: net");
        let body = service.request(0).2;
        assert_eq!(body.pointer(place).unwrap()["properties"]["02_answer"]["enum"], json!(["net", "mail"]));
    }
}

#[tokio::test]
async fn a_service_that_refuses_schemas_is_asked_without_from_then_on() {
    let refusal = |message: &str| error(400, json!({"message": message}));
    let script = [refusal("'maxLength' is not permitted"), refusal("unavailable"), hello(), hello()];
    let service = Service::playing(Protocol::OpenAi, script).await;
    for _ in 0..2 {
        assert_eq!(service.ask_for(experts_form()).await.unwrap().text, "Héllo");
    }
    let sent = |word: &str| [0, 1, 2, 3].map(|index| service.request(index).2.to_string().contains(word));
    assert_eq!(sent("maxLength"), [true, false, false, false]);
    assert_eq!(sent("json_schema"), [true, true, false, false]);
}
