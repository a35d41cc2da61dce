//! Each provider against a local server that plays a script, faults included.

#![cfg(test)]

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use futures::StreamExt;
use graphmoot_core::chat::{
    Author, ChatRequest, Delta, FinishReason, FormLine, Message, ReasoningEffort, Reply, SamplingParams, Usage,
};
use graphmoot_llm::ChatErrorKind::{Failed, OverLimit, Transient, Unusable};
use graphmoot_llm::{ChatError, ChatModel, Endpoint, HttpModel, Protocol};
use serde_json::{Value, json};

const KEY: &str = "sk-very-secret";

struct Service {
    model: HttpModel,
    received: Arc<Mutex<Vec<(String, HeaderMap, Value)>>>,
}

impl Service {
    async fn playing(protocol: Protocol, script: impl IntoIterator<Item = Response>) -> Self {
        Self::at_endpoint(protocol, script, |endpoint| endpoint).await
    }

    async fn at_endpoint(
        protocol: Protocol,
        script: impl IntoIterator<Item = Response>,
        configure: impl FnOnce(Endpoint) -> Endpoint,
    ) -> Self {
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
        Self { model: HttpModel::new(configure(endpoint), "m", None).unwrap(), received }
    }

    async fn ask(&self) -> Result<Reply, ChatError> {
        self.ask_for(Vec::new()).await
    }

    async fn ask_with(&self, sampling: SamplingParams) -> Result<Reply, ChatError> {
        self.model.chat(&ChatRequest { sampling, ..ChatRequest::free_text("Hello", 50) }, &|_| ()).await
    }

    /// Also checks that the streamed pieces add up to the reply.
    async fn ask_for(&self, form: Vec<FormLine>) -> Result<Reply, ChatError> {
        let mut request = ChatRequest { form, ..ChatRequest::free_text("Hello", 50) };
        request.messages.insert(0, Message::new(Author::System, "Be brief"));
        let streamed = Mutex::new(String::new());
        let on_delta = |delta| match delta {
            Delta::Text(text) => streamed.lock().unwrap().push_str(&text),
            Delta::Reasoning(_) => {}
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
        Err(ChatError { kind: Failed, message, .. }) => message,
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
        delta(json!({"content": "Hé", "reasoning": ", well"}), None),
        delta(json!({"content": "llo"}), Some("stop")),
        json!({"choices": [], "usage": {"prompt_tokens": 3, "completion_tokens": 2}}),
        json!("[DONE]"),
    ])
}

#[tokio::test]
async fn openai_streams_text_and_reasoning_apart_and_usage_from_the_last_chunk() {
    let service = Service::playing(Protocol::OpenAi, [hello()]).await;
    let reply = service.ask().await.unwrap();
    assert_eq!((reply.text.as_str(), reply.usage), ("Héllo", Some(Usage::of(3, 2))));
    assert_eq!(reply.reasoning, "hmm, well");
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
async fn each_failure_says_what_it_means_and_whether_it_may_be_billed_and_never_shows_the_key() {
    let saying = |status, message: &str| {
        (StatusCode::from_u16(status).unwrap(), Json(json!({"error": {"message": message}}))).into_response()
    };
    let ending_with = |reason| events(&[delta(json!({"content": "4"}), Some(reason)), json!("[DONE]")]);
    let daily_quota = json!({"details": [{"violations": [{"quotaId": "RequestsPerDay"}]}, {"retryDelay": "9s"}]});
    let cases = [
        (events(&[delta(json!({"content": "Hal"}), None)]), Transient, true),
        (events(&[json!({"error": {"code": 502, "message": format!("{}{KEY}", " ".repeat(390))}})]), Transient, true),
        (ending_with("error"), Transient, true),
        (ending_with("abort"), Failed, true),
        (error(503, json!({"message": "Loading model"})), Transient, false),
        (error(408, json!("timeout")), Transient, true),
        (error(500, json!({"message": "Oops"})), Transient, true),
        (error(429, json!({"message": "Pay up", "code": "insufficient_quota"})), OverLimit, false),
        (saying(400, "You have reached your specified API usage limits."), OverLimit, false),
        (saying(402, "Insufficient credits"), OverLimit, false),
        (error(429, daily_quota), OverLimit, false),
        ((StatusCode::TOO_MANY_REQUESTS, [("retry-after", "86400")]).into_response(), OverLimit, false),
        (saying(401, &format!("Incorrect API key: {KEY}")), Unusable, false),
        (saying(403, "Country, region, or territory not supported"), Unusable, false),
        (error(404, json!("model 'm' not found")), Unusable, false),
        ((StatusCode::TEMPORARY_REDIRECT, [("location", "/elsewhere")]).into_response(), Unusable, false),
        (error(400, json!({"message": "it exceeds the context", "type": "exceed_context_size_error"})), Failed, false),
        (error(400, json!({"message": "'max_completion_tokens' is too large", "param": "max_tokens"})), Failed, false),
        (saying(429, "Request too large for m on tokens per min"), Failed, false),
    ];
    for (response, kind, may_be_billed) in cases {
        let service = Service::playing(Protocol::OpenAi, [response]).await;
        let error = service.ask().await.unwrap_err();
        assert_eq!((error.kind, error.may_be_billed, service.request_count()), (kind, may_be_billed, 1), "{error}");
        assert!(!error.to_string().contains(&KEY[..7]), "{error}");
    }
}

#[tokio::test]
async fn a_rate_limit_is_waited_out_for_as_long_as_its_body_says() {
    let gemini = json!([{"error": {"code": 429, "message": "Quota exceeded", "details": [{"retryDelay": "1s"}]}}]);
    let script = [(StatusCode::TOO_MANY_REQUESTS, Json(gemini)).into_response(), hello()];
    let service = Service::playing(Protocol::OpenAi, script).await;
    let started = std::time::Instant::now();
    assert_eq!(service.ask().await.unwrap().text, "Héllo");
    assert!(started.elapsed() >= Duration::from_secs(1));
}

#[tokio::test]
async fn a_prompt_that_moderation_refuses_gets_a_refusal_that_costs_nothing() {
    let refusals = [
        error(403, json!({"code": 403, "message": "No", "metadata": {"reasons": ["violence"]}})),
        error(400, json!({"code": "content_filter", "message": "The response was filtered"})),
    ];
    for refusal in refusals {
        let reply = Service::playing(Protocol::OpenAi, [refusal]).await.ask().await.unwrap();
        assert_eq!((reply.finish_reason, reply.usage), (FinishReason::ContentFilter, Some(Usage::default())));
    }
}

#[tokio::test]
async fn a_count_of_zeros_or_one_that_is_out_of_date_is_no_count() {
    let counting = |input: u64, output: u64| json!({"usage": {"prompt_tokens": input, "completion_tokens": output}});
    let text = delta(json!({"content": "Hi"}), Some("stop"));
    for pieces in [[text.clone(), counting(0, 0)], [counting(9, 1), text]] {
        assert_eq!(Service::playing(Protocol::OpenAi, [events(&pieces)]).await.ask().await.unwrap().usage, None);
    }
}

const CHOSEN: SamplingParams =
    SamplingParams { temperature: 0.5, seed: Some(7), reasoning_effort: Some(ReasoningEffort::Low) };

#[tokio::test]
async fn each_protocol_is_sent_the_temperature_seed_and_effort_in_its_own_words() {
    let no_thinking = SamplingParams { reasoning_effort: Some(ReasoningEffort::Off), ..SamplingParams::default() };
    let only_effort = SamplingParams { temperature: 0.0, seed: None, ..CHOSEN };
    let cases = [
        (Protocol::OpenAi, CHOSEN, json!({"/temperature": 0.5, "/seed": 7, "/reasoning_effort": "low"})),
        (Protocol::OpenAi, no_thinking, json!({"/temperature": 0, "/seed": null, "/reasoning_effort": "none"})),
        (Protocol::Ollama, CHOSEN, json!({"/options/temperature": 0.5, "/options/seed": 7, "/think": "low"})),
        (Protocol::Ollama, no_thinking, json!({"/options/temperature": 0, "/think": false})),
        (Protocol::Anthropic, no_thinking, json!({"/temperature": 0, "/thinking/type": "disabled"})),
        (
            Protocol::Anthropic,
            only_effort,
            json!({"/temperature": null, "/thinking/type": "adaptive", "/output_config/effort": "low"}),
        ),
    ];
    for (protocol, sampling, expected) in cases {
        let service = Service::playing(protocol, [error(401, json!("no"))]).await;
        service.ask_with(sampling).await.unwrap_err();
        let body = service.request(0).2;
        for (place, value) in expected.as_object().unwrap() {
            assert_eq!(body.pointer(place).unwrap_or(&Value::Null), value, "{place} in {body}");
        }
    }
}

#[tokio::test]
async fn a_setting_that_the_user_chose_is_never_dropped() {
    for parameter in ["temperature", "seed", "reasoning_effort"] {
        let refusal = error(400, json!({"message": "Unsupported", "param": parameter}));
        let service = Service::playing(Protocol::OpenAi, [refusal]).await;
        assert_eq!(service.ask_with(CHOSEN).await.unwrap_err().kind, Unusable);
    }
    let script = [
        error(400, json!("think value \"low\" is not supported for this model")),
        Json(json!({"message": {"content": "Hi"}, "done": true})).into_response(),
    ];
    let reply = Service::playing(Protocol::Ollama, script).await.ask_with(CHOSEN).await.unwrap();
    assert_eq!(reply.settings["think"], true);
}

#[tokio::test]
async fn an_endpoints_headers_and_fields_are_sent_and_the_headers_values_are_kept_secret() {
    let configure = |endpoint: Endpoint| {
        let headers = [("X-Team".to_owned(), "Bearer team-secret".to_owned())].into();
        endpoint.with_extras(headers, json!({"top_p": 0.5}).as_object().unwrap().clone()).unwrap()
    };
    let script = [hello(), error(401, json!("team-secret is wrong"))];
    let service = Service::at_endpoint(Protocol::OpenAi, script, configure).await;
    let settings = service.ask().await.unwrap().settings;
    assert_eq!((&settings["top_p"], &settings["extra_headers"]), (&json!(0.5), &json!(["X-Team"])));
    let (_, headers, body) = service.request(0);
    assert_eq!(headers["x-team"], "Bearer team-secret");
    assert_eq!(body["top_p"], 0.5);
    assert!(service.ask().await.unwrap_err().message.ends_with("[key] is wrong"));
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
async fn anthropic_may_be_overloaded_keeps_its_thinking_apart_and_counts_cached_input() {
    let usage = json!({
        "input_tokens": 3,
        "cache_creation_input_tokens": 10,
        "cache_read_input_tokens": 100,
        "output_tokens": 1,
    });
    let start = json!({"type": "message_start", "message": {"content": [], "usage": usage}});
    let text = json!({"type": "content_block_delta", "delta": {"type": "text_delta", "text": "Hi"}});
    let script = [
        error(529, json!({"type": "overloaded_error", "message": "Overloaded"})),
        events(&[
            start.clone(),
            text.clone(),
            json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}),
        ]),
        error(400, json!({"type": "invalid_request_error", "message": "`temperature` is deprecated for this model."})),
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
    for may_be_billed in [false, true] {
        let error = service.ask().await.unwrap_err();
        assert_eq!((error.kind, error.may_be_billed), (Transient, may_be_billed), "{error}");
    }
    let reply = service.ask().await.unwrap();
    assert_eq!(reply.reasoning, "hmm");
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
    assert_eq!(service.ask().await.unwrap_err().kind, Transient);
    let reply = service.ask().await.unwrap();
    assert_eq!(reply.reasoning, "hmm");
    assert_eq!((reply.text.as_str(), reply.usage), ("Hi", Some(Usage::of(9, 1))));
    let too_long = service.model.chat(&ChatRequest::free_text("0 ".repeat(10_000), 50), &|_| ()).await;
    assert!(failure_message(too_long).contains("exceeds"));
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
        let second = service.ask().await.unwrap_err();
        assert_eq!((second.kind, second.may_be_billed), (Unusable, true), "{second}");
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

#[tokio::test]
async fn a_form_is_read_after_reasoning_that_was_left_in_the_text() {
    let text = r#"<think>Is it "mail"?</think> {"01_analysis": "It routes.", "02_answer": "net"}"#;
    let service = Service::playing(Protocol::OpenAi, [events(&[delta(json!({"content": text}), Some("stop"))])]).await;
    let request = ChatRequest { form: experts_form(), ..ChatRequest::free_text("Hello", 50) };
    let reply = service.model.chat(&request, &|_| ()).await.unwrap();
    assert_eq!(
        (reply.reasoning.as_str(), reply.text.as_str()),
        ("Is it \"mail\"?", "Analysis: It routes.\nAnswer: net")
    );
}
