//! What a service would bill, against the cap, however it breaks or counts.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use graphmoot_core::random::{Purpose, Stream};
use serde_json::{Value, json};
use strum::VariantArray;

use crate::support::Sandbox;
use crate::support::scripted_llm::{ScriptedLlm, delta, ending, error, event_stream, prompt_in};

/// Forty items.
const RUN: &str = "modqa run --model lab/m --graphs 10 --k 1,2 --modification add_edge,add_node --question node_count \
    --encoding incident --prompting zero_shot --max-tokens 200";
const MAX_TOKENS: u64 = 200;
const MAX_EXTRA_REASONING: u64 = 3000;

/// A sandbox in which `lab/m` is this service.
fn sandbox_for(llm: &ScriptedLlm, more_config: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "graphmoot.toml",
        format!("silence_seconds = 2\n[endpoints.lab]\nbase_url = '{}'\n{more_config}", llm.base_url),
    );
    sandbox
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Counting {
    /// The reasoning is within `max_tokens` and `completion_tokens`.
    Together,
    /// The reasoning is on top of `max_tokens`, and only in `total_tokens`.
    InTotal,
    /// The reasoning is on top of `max_tokens`, and only in its own field.
    InDetails,
    /// The reasoning is on top of `max_tokens`, and within `completion_tokens`.
    PastTheLimit,
}

#[derive(Clone, Copy, Debug, VariantArray)]
enum Fault {
    BrokenStream,
    ErrorInStream,
    ErrorAsFinishReason,
    GatewayTimeout,
    Stall,
    NoUsage,
    ZeroUsage,
    RateLimit,
    Overloaded,
    Moderation,
}

/// The faults that break a try which the service bills.
const BILLED_BREAKS: [Fault; 4] =
    [Fault::BrokenStream, Fault::ErrorInStream, Fault::ErrorAsFinishReason, Fault::GatewayTimeout];

/// Keeps the bill that a real service would: whenever its model ran, whatever came of it.
struct BillingService {
    random: Stream,
    counting: Counting,
    /// The fault of the first response, or `Some(None)` for a sound one, where that is not left to chance.
    first_fault: Option<Option<Fault>>,
    input_tokens: u64,
    output_tokens: u64,
}

impl BillingService {
    fn respond(&mut self, body: &Value) -> Response {
        let is_sound = self.random.unit() < 0.5;
        let random_fault = self.random.choose(Fault::VARIANTS).filter(|_| !is_sound);
        let fault = self.first_fault.take().unwrap_or(random_fault);
        match fault {
            Some(Fault::RateLimit) => return error(429, json!({"details": [{"retryDelay": "0.1s"}]})),
            Some(Fault::Overloaded) => return error(503, json!("Overloaded")),
            Some(Fault::Moderation) => return error(403, json!({"message": "Your input was flagged"})),
            _ => {}
        }
        let usage = self.run_model(prompt_in(body));
        let text = delta("content", "7");
        match fault {
            Some(Fault::BrokenStream) => event_stream(&[text]),
            Some(Fault::ErrorInStream) => event_stream(&[text, json!({"error": {"code": 429, "message": "Busy"}})]),
            Some(Fault::ErrorAsFinishReason) => event_stream(&[text, ending("error", usage)]),
            Some(Fault::GatewayTimeout) => error(504, json!("Timeout")),
            Some(Fault::Stall) => {
                Body::from_stream(futures::stream::pending::<std::io::Result<String>>()).into_response()
            }
            Some(Fault::NoUsage) => event_stream(&[text, ending("stop", Value::Null)]),
            Some(Fault::ZeroUsage) => {
                event_stream(&[text, ending("stop", json!({"prompt_tokens": 0, "completion_tokens": 0}))])
            }
            _ => event_stream(&[text, ending("stop", usage)]),
        }
    }

    /// Bills nearly as much as it can, and returns the usage as it reports it.
    fn run_model(&mut self, prompt: &str) -> Value {
        let input = prompt.len() as u64;
        let reply = MAX_TOKENS - self.random.below(20) as u64;
        let reasoning = match self.counting {
            Counting::Together => 0,
            _ => MAX_EXTRA_REASONING - self.random.below(2000) as u64,
        };
        self.input_tokens += input;
        self.output_tokens += reply + reasoning;
        match self.counting {
            Counting::Together | Counting::PastTheLimit => {
                json!({"prompt_tokens": input, "completion_tokens": reply + reasoning})
            }
            Counting::InTotal => {
                json!({"prompt_tokens": input, "completion_tokens": reply, "total_tokens": input + reply + reasoning})
            }
            Counting::InDetails => {
                let details = json!({"reasoning_tokens": reasoning});
                json!({"prompt_tokens": input, "completion_tokens": reply, "completion_tokens_details": details})
            }
        }
    }
}

/// Runs into a cap, and tries twice more under the same one.
async fn check_the_cap_holds(seed: u64) {
    let mut random = Stream::new(seed, Purpose::Sample, [0, 0]);
    let counting =
        [Counting::Together, Counting::InTotal, Counting::InDetails, Counting::PastTheLimit][seed as usize % 4];
    let breaks_first = seed >= 24;
    let is_declared = counting != Counting::Together && seed % 8 < 4 && !breaks_first;
    let concurrency = 1 + random.below(12);
    let scale = if counting == Counting::Together { 1 } else { 4 };
    // Some caps have room for a second try of unknown cost.
    let headroom = if breaks_first && counting != Counting::Together && seed % 8 < 4 { 52_000 } else { 0 };
    let cap = headroom + scale * (4000 + random.below(6000) as u64);
    let output_price = if random.unit() < 0.5 { 1 } else { 2 };
    let first_fault = if breaks_first { Some(random.choose(&BILLED_BREAKS)) } else { (!is_declared).then_some(None) };
    let service =
        Arc::new(Mutex::new(BillingService { random, counting, first_fault, input_tokens: 0, output_tokens: 0 }));
    let serving = service.clone();
    let llm = ScriptedLlm::serving(move |_, body| serving.lock().unwrap().respond(body)).await;
    let declaration = format!("extra_reasoning_tokens = {MAX_EXTRA_REASONING}");
    let sandbox = sandbox_for(&llm, if is_declared { &declaration } else { "" });
    let cap_flags = match output_price {
        1 => format!("--cap-tokens {cap}"),
        _ => format!("--cap-money {cap} --price 1e6,{output_price}e6"),
    };
    for _ in 0..3 {
        let ran = sandbox.try_run(&format!("{RUN} --retry-failed --concurrency {concurrency} {cap_flags}")).await;
        let service = service.lock().unwrap();
        let bill = service.input_tokens + output_price * service.output_tokens;
        assert!((1..=cap).contains(&bill), "seed {seed}, {counting:?}: {bill} for a cap of {cap}\n{}", ran.stderr);
        assert!(ran.code == Some(3) || ran.stderr.contains("silent"), "seed {seed}: {}", ran.stderr);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn whatever_a_service_does_its_bill_never_passes_the_cap() {
    for first_seed in [0, 8, 16, 24] {
        futures::future::join_all((first_seed..first_seed + 8).map(check_the_cap_holds)).await;
    }
}

#[tokio::test]
async fn tries_that_break_before_any_usage_is_reported_pause_the_run_within_the_cap() {
    const BILL_OF_A_TRY: usize = 30_000;
    let llm = ScriptedLlm::serving(|_, _| event_stream(&[delta("content", "Hal")])).await;
    let sandbox = sandbox_for(&llm, "");
    let command = format!("{RUN} --cap-tokens 100000");
    let paused = sandbox.try_run(&command).await;
    assert_eq!(paused.code, Some(3), "{}", paused.stderr);
    for words in ["32,768 tokens for hidden reasoning", "`extra_reasoning_tokens`", "are counted", "needs room for"] {
        assert!(paused.stderr.contains(words), "{}", paused.stderr);
    }
    for _ in 0..3 {
        assert_eq!(sandbox.try_run(&command).await.code, Some(3));
    }
    assert!((1..=100_000).contains(&(llm.prompts().len() * BILL_OF_A_TRY)), "{}", llm.prompts().len());
}

#[tokio::test]
async fn a_service_that_never_reports_usage_works_under_a_cap_and_a_dropped_cap_is_noted() {
    let llm = ScriptedLlm::serving(|_, _| event_stream(&[delta("content", "7"), ending("stop", Value::Null)])).await;
    let sandbox = sandbox_for(&llm, "");
    let paused = sandbox.try_run(&format!("{RUN} --cap-tokens 10000")).await;
    assert!(paused.stderr.contains("It needs a higher cap") && !paused.stderr.contains("hidden"), "{}", paused.stderr);
    assert!((5..40).contains(&llm.prompts().len()));
    let resumed = sandbox.run(RUN).await;
    assert!(resumed.stderr.contains("This run had --cap-tokens 10000."), "{}", resumed.stderr);
    assert_eq!(llm.prompts().len(), 40);
}

#[tokio::test]
async fn usage_that_has_passed_the_cap_is_said_to_have() {
    let llm = ScriptedLlm::serving(|_, _| thinking_reply()).await;
    let paused = sandbox_for(&llm, "").try_run(&format!("{RUN} --cap-tokens 2000")).await;
    assert!(paused.stderr.contains("has passed the cap: 2,110 tokens are counted"), "{}", paused.stderr);
    assert!(paused.stderr.contains("`extra_reasoning_tokens`") && !paused.stderr.contains("could pass"));
}

/// Each reply has 2,000 tokens of reasoning, which only `total_tokens` shows.
fn thinking_reply() -> Response {
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 2110});
    event_stream(&[delta("content", "7"), ending("stop", usage)])
}

#[tokio::test]
async fn reasoning_that_is_counted_apart_is_in_the_report_and_the_next_estimate() {
    let llm = ScriptedLlm::serving(|_, _| thinking_reply()).await;
    let sandbox = sandbox_for(&llm, "");
    let estimate = async || sandbox.run(&format!("{RUN} --estimate")).await.stdout;
    assert!(estimate().await.contains("A model that thinks adds reasoning tokens"));
    let run = sandbox.run(&format!("{RUN} --price 0,1000")).await;
    let table = sandbox.run(&format!("modqa report {}", run.last_line())).await.stdout;
    let cell = |name: &str| table.lines().find(|line| line.starts_with(name))?.split(' ').next_back();
    assert_eq!((cell("Reasoning tokens"), cell("Cost")), (Some("80,000"), Some("80.4000")), "{table}");
    assert!(estimate().await.contains("About 80,000 of the output tokens are reasoning"));
}

#[tokio::test]
async fn a_broken_stream_is_asked_again_and_an_unknown_ending_is_a_service_error() {
    let requests = Arc::new(AtomicU64::new(0));
    let llm = ScriptedLlm::serving(move |_, _| match requests.fetch_add(1, SeqCst) {
        0 => event_stream(&[delta("content", "Hal")]),
        1 => event_stream(&[delta("content", "Hal"), ending("error", Value::Null)]),
        3 => event_stream(&[delta("content", "7"), ending("abort", Value::Null)]),
        4 => error(403, json!({"message": "m requires moderation, and your input was flagged"})),
        _ => thinking_reply(),
    })
    .await;
    let sandbox = sandbox_for(&llm, "");
    let run = sandbox.run(&format!("{RUN} --concurrency 1")).await;
    let items = sandbox.run(&format!("modqa export {}", run.last_line())).await.json_lines();
    let count = |outcome: &str| items.iter().filter(|item| item["verdict"]["outcome"] == outcome).count();
    let answered = items.iter().filter(|item| item["response"] == "7").count();
    assert_eq!((count("service_error"), count("refused"), answered, llm.prompts().len()), (1, 1, 38, 42));

    let mut line = items.into_iter().find(|item| item["response"] == "7").unwrap();
    line["finish_reason"] = "error".into();
    sandbox.write("line.jsonl", line.to_string());
    assert_eq!(sandbox.run("modqa grade line.jsonl").await.json_lines()[0]["outcome"], "service_error");
}

#[tokio::test]
async fn a_services_spending_limit_pauses_the_run_and_fails_no_item() {
    let is_spent = Arc::new(AtomicBool::new(true));
    let account_is_spent = is_spent.clone();
    let llm = ScriptedLlm::serving(move |_, _| {
        let message = "You have reached your specified API usage limits. You will regain access on 1 July.";
        if account_is_spent.load(SeqCst) { error(400, json!({"message": message})) } else { thinking_reply() }
    })
    .await;
    let sandbox = sandbox_for(&llm, "");
    let paused = sandbox.try_run(&format!("{RUN} --concurrency 1")).await;
    assert_eq!((paused.code, llm.prompts().len()), (Some(3), 1), "{}", paused.stderr);
    assert!(paused.stderr.contains("regain access on 1 July"), "{}", paused.stderr);
    assert!(!paused.stderr.contains("higher cap"), "{}", paused.stderr);
    is_spent.store(false, SeqCst);
    sandbox.run(RUN).await;
    assert_eq!(llm.prompts().len(), 41);
}

#[tokio::test]
async fn visitors_cannot_pass_the_days_allowance_through_reasoning_or_broken_streams() {
    const ALLOWANCE: u64 = 30_000;
    let requests = Arc::new(AtomicU64::new(0));
    let llm = ScriptedLlm::serving(move |_, _| match requests.fetch_add(1, SeqCst) {
        0..4 => thinking_reply(),
        _ => event_stream(&[delta("content", "Hal")]),
    })
    .await;
    let sandbox = sandbox_for(&llm, &format!("[visitors]\nmodel = 'lab/m'\ndaily_tokens = {ALLOWANCE}"));
    let server = sandbox.serve("").await;
    let problem = json!({"graph": {"nodes": 2, "edges": []}, "encoding": "incident", "operations": [], "question": {"kind": "cycle"}});
    let item = json!({"model": "lab/m", "problem": problem, "prompting": "zero_shot"});
    let visitor = reqwest::Client::builder().no_proxy().build().unwrap();
    loop {
        let response = visitor.post(format!("{}/api/playground/replies", server.url)).json(&item).send().await.unwrap();
        if response.status() == 429 {
            assert!(response.text().await.unwrap().contains("allowance for visitors is spent"));
            break;
        }
        assert_eq!(response.headers()["x-accel-buffering"], "no");
        response.text().await.unwrap();
    }
    let bill = llm.prompts().len() as u64 * 2110;
    assert!((5 * 2110..=ALLOWANCE).contains(&bill), "{bill}");
}
