//! What a run shows once it is cancelled, finished or failed, and what starting it again does.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use serde_json::{Value, json};

use crate::benchmark_runs::counting_llm;
use crate::support::Server;
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::ScriptedLlm;

/// Asks the four items of [`slice_spec`].
pub const MODQA_RUN: &str = "modqa run --model openai/m --graphs 4 --k 1 --modification add_node --question node_count \
    --encoding incident --prompting zero_shot --max-tokens 20";

pub fn slice_spec() -> Value {
    let slice = json!({
        "graphs": 4, "ks": [1], "modifications": ["add_node"], "questions": ["node_count"],
        "encodings": ["incident"], "promptings": ["zero_shot"],
    });
    json!({"model": "openai/m", "max_tokens": 20, "slice": slice})
}

/// Refuses its first `count` requests.
pub async fn llm_failing_at_first(count: usize) -> ScriptedLlm {
    let asked = Arc::new(AtomicUsize::new(0));
    ScriptedLlm::start(move |_| if asked.fetch_add(1, SeqCst) < count { Err(400) } else { Ok("5".to_owned()) }).await
}

async fn press(server: &Server, id: &str, action: &str, body: Value) -> Value {
    let (status, run) = server.post(&format!("/api/runs/{id}/{action}"), body).await;
    assert_eq!(status, 200, "{run}");
    run
}

#[tokio::test]
async fn a_cancelled_slice_starts_as_a_new_run_in_the_browser_and_by_command() {
    let llm = counting_llm().await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--model openai/m").await;
    llm.answer_only(0);
    let (_, first) = server.post("/api/benchmarks", slice_spec()).await;
    llm.wait_for_requests(1).await;
    // It still waits for its replies, and so shows as running.
    press(&server, first["id"].as_str().unwrap(), "cancel", json!({})).await;
    let (status, second) = server.post("/api/benchmarks", slice_spec()).await;
    assert_eq!(status, 200, "{second}");
    assert_ne!(second["id"], first["id"]);
    press(&server, second["id"].as_str().unwrap(), "cancel", json!({})).await;
    llm.answer_only(usize::MAX);
    server.wait_for_status(&second, "cancelled").await;

    let third = sandbox.run(MODQA_RUN).await;
    assert!(first["id"] != third.last_line() && second["id"] != third.last_line());
    assert_eq!(server.post("/api/benchmarks", slice_spec()).await.1["id"], third.last_line());
}

#[tokio::test]
async fn an_experiment_goes_on_after_one_of_its_runs_was_cancelled() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let command = "experiment own --out out --seeds 2 --model openai/m --agents gcn,mlp --epochs 5 --max-conflicts 1";
    assert_eq!(sandbox.try_run(&format!("{command} --cap-tokens 1")).await.code, Some(3));
    let server = sandbox.serve("").await;
    let stopped = server.get("/api/runs?status=stopped").await;
    press(&server, stopped[0]["id"].as_str().unwrap(), "cancel", json!({})).await;
    sandbox.run(command).await;
    assert_eq!(server.get("/api/runs?kind=analysis&status=finished").await.as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn a_finished_run_keeps_its_price_and_stays_published_while_its_failures_are_retried() {
    let llm = llm_failing_at_first(1).await;
    let sandbox = llm.sandbox();
    let ran = sandbox.run(&format!("{MODQA_RUN} --price 1,2")).await;
    let id = ran.last_line();
    let server = sandbox.serve("--model openai/m").await;
    let published = press(&server, id, "publish", json!({"is_published": true})).await;
    assert_eq!((&published["status"], &published["failed_requests"]), (&json!("finished"), &json!(1)));
    let mut dearer = slice_spec();
    dearer["limits"] = json!({"price": {"input": 500, "output": 900}});
    assert_eq!(server.post("/api/benchmarks", dearer).await.1, published);
    sandbox.run(&format!("{MODQA_RUN} --price 500,900")).await;
    assert_eq!(server.get(&format!("/api/runs/{id}")).await, published);

    let visitor = reqwest::Client::builder().no_proxy().build().unwrap();
    let retry = json!({"retry_failed": true, "limits": {"token_cap": 1}});
    assert_eq!(press(&server, id, "resume", retry).await["is_published"], true);
    assert!(server.wait_for_status(&published, "stopped").await["reason"].is_string());
    let seen: Value = visitor.get(format!("{}/api/runs/{id}", server.url)).send().await.unwrap().json().await.unwrap();
    assert_eq!((&seen["status"], &seen["reason"]), (&json!("stopped"), &Value::Null));
    press(&server, id, "resume", json!({"retry_failed": true, "limits": {}})).await;
    let mended = server.wait_for_status(&published, "finished").await;
    assert_eq!((&mended["failed_requests"], &mended["is_published"]), (&json!(0), &json!(true)));
    assert_eq!(mended["spec"], published["spec"]);
}

#[tokio::test]
async fn a_run_whose_every_request_failed_has_failed_and_resuming_it_asks_again() {
    let llm = llm_failing_at_first(4).await;
    let sandbox = llm.sandbox();
    let failed = sandbox.try_run(MODQA_RUN).await;
    assert_eq!(failed.code, Some(1));
    assert!(failed.stderr.contains("error: every request failed, the last with"), "{}", failed.stderr);
    let table = sandbox.run("runs --status failed").await;
    assert!(table.last_line().contains("Asked: 4 of 4, 4 requests failed"), "{}", table.stdout);
    assert_eq!(sandbox.run(MODQA_RUN).await.last_line(), failed.last_line());
    assert_eq!(llm.prompts().len(), 8);
}

#[tokio::test]
async fn resuming_a_run_that_failed_part_way_asks_its_failed_requests_again() {
    let llm = llm_failing_at_first(25).await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--model openai/m").await;
    let mut spec = slice_spec();
    spec["slice"]["graphs"] = 30.into();
    spec["limits"] = json!({"concurrency": 1});
    let (_, run) = server.post("/api/benchmarks", spec).await;
    assert_eq!(server.wait_for_status(&run, "failed").await["failed_requests"], 25);
    press(&server, run["id"].as_str().unwrap(), "resume", json!({})).await;
    assert_eq!(server.wait_for_status(&run, "finished").await["failed_requests"], 0);
}
