//! A run stays with the service that it began with, when a model's name comes to mean another address.

use serde_json::{Value, json};

use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::{ScriptedLlm, delta, ending, event_stream};
use crate::support::{Ran, Sandbox, Server, interrupt};

const CHANGED: &str = "the address of lab/m has changed since this run began";

async fn add_lab(server: &Server, llm: &ScriptedLlm) {
    assert_eq!(server.post("/api/services", json!({"name": "lab", "address": llm.base_url})).await.0, 200);
}

async fn move_lab(server: &Server, llm: &ScriptedLlm) {
    assert_eq!(server.post("/api/services/lab", json!({"name": "lab", "address": llm.base_url})).await.0, 200);
}

/// Four items, of which the cap lets only some be asked.
async fn start_capped(server: &Server) -> Value {
    let slice = json!({"graphs": 4, "encodings": ["incident"], "promptings": ["zero_shot"], "questions": ["node_count"],
        "modifications": ["add_edge"], "ks": [1]});
    let limits = json!({"concurrency": 1, "token_cap": 100_100});
    let spec = json!({"model": "lab/m", "slice": slice, "max_tokens": 98_000, "limits": limits});
    let (status, run) = server.post("/api/benchmarks", spec).await;
    assert_eq!(status, 200, "{run}");
    run
}

/// Each reply uses so many tokens that the cap has no room for another.
async fn costly_llm() -> ScriptedLlm {
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 9000});
    ScriptedLlm::serving(move |_, _| event_stream(&[delta("content", "5"), ending("stop", usage.clone())])).await
}

async fn resume(server: &Server, run: &Value) -> (u16, Value) {
    server.post(&format!("/api/runs/{}/resume", run["id"].as_str().unwrap()), json!({"limits": {}})).await
}

#[tokio::test]
async fn a_benchmark_run_resumes_only_at_its_own_address_and_shares_no_reply_with_another() {
    let (first, second) = (costly_llm().await, costly_llm().await);
    let sandbox = Sandbox::new();
    let server = sandbox.serve("--runs 0").await;
    let worker = sandbox.spawn("worker");
    add_lab(&server, &first).await;
    let run = server.wait_for_status(&start_capped(&server).await, "stopped").await;
    assert_eq!(first.prompts().len(), 1);

    move_lab(&server, &second).await;
    let (status, refusal) = resume(&server, &run).await;
    let refusal = refusal["error"].as_str().unwrap();
    assert!(status == 409 && refusal.starts_with(CHANGED) && refusal.contains(&first.base_url), "{refusal}");
    let other_run = server.wait_for_status(&start_capped(&server).await, "stopped").await;
    assert_ne!(other_run["id"], run["id"]);
    assert_eq!(second.prompts(), first.prompts());

    // The address changes while the run waits in the queue.
    interrupt(&worker).await;
    Ran::of(worker).await;
    move_lab(&server, &first).await;
    assert_eq!(resume(&server, &run).await.0, 200);
    move_lab(&server, &second).await;
    let _worker = sandbox.spawn("worker");
    let failed = server.wait_for_status(&run, "failed").await;
    assert!(failed["reason"].as_str().unwrap().starts_with(CHANGED), "{failed}");
    assert!(!failed.to_string().contains("127.0.0.1"), "{failed}");

    move_lab(&server, &first).await;
    resume(&server, &run).await;
    server.wait_for_status(&run, "finished").await;
    assert_eq!([first.prompts().len(), second.prompts().len()], [4, 1]);
}

#[tokio::test]
async fn a_run_with_no_reply_goes_on_at_a_mended_address_and_is_then_that_services_alone() {
    let (mistyped, right) = (ScriptedLlm::start(|_| Err(404)).await, costly_llm().await);
    let sandbox = Sandbox::new();
    let server = sandbox.serve("").await;
    add_lab(&server, &mistyped).await;
    let run = server.wait_for_status(&start_capped(&server).await, "failed").await;
    move_lab(&server, &right).await;
    assert_eq!(resume(&server, &run).await.0, 200);
    server.wait_for_status(&run, "finished").await;
    move_lab(&server, &mistyped).await;
    assert_ne!(start_capped(&server).await["id"], run["id"]);
}

#[tokio::test]
async fn an_analysis_is_not_resumed_at_another_address_and_a_repeated_command_starts_anew() {
    let (first, second) = (ScriptedLlm::panel().await, ScriptedLlm::panel().await);
    let sandbox = first.sandbox();
    OwnGraph::default().write(&sandbox);
    let command = "analyze own --out out --model openai/m --agents gcn,mlp --max-conflicts 1";
    sandbox.run(command).await;
    let run = sandbox.json("out/report.json")["run"].take();
    let run = run.as_str().unwrap();
    let resume = format!("analyze --resume {run} --out out");

    let sandbox = sandbox.with("OPENAI_BASE_URL", &second.base_url);
    sandbox.try_run(&format!("{resume} --max-conflicts 2")).await.assert_fails_in_one_line("mix two services");
    assert!(second.prompts().is_empty());
    // Its files can still be written, and they do not say where the service is.
    sandbox.run(&resume).await;
    assert!(!sandbox.run(&format!("export {run}")).await.stdout.contains("127.0.0.1"));
    sandbox.run(command).await;
    assert_ne!(sandbox.json("out/report.json")["run"], run);
    assert_eq!(second.prompts().len(), first.prompts().len());
}
