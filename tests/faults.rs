//! Killed processes, a full disk, a full queue, and models that fail or hang.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::{Value, json};
use tokio::process::Command;

use crate::benchmark_runs::counting_llm;
use crate::support::scripted_llm::{KEY, ScriptedLlm, TOKENS_A_REPLY};
use crate::support::{Ran, Sandbox, Server, eventually, interrupt, signal, tiny_model};

/// Forty items, each with a prompt of its own.
fn benchmark(limits: Value) -> Value {
    let slice = json!({
        "graphs": 5, "ks": [1, 2], "modifications": ["add_edge", "remove_edge", "add_node", "remove_node"],
        "questions": ["node_count"], "encodings": ["incident"], "promptings": ["zero_shot"],
    });
    json!({"model": "openai/m", "slice": slice, "max_tokens": 20, "limits": limits})
}

async fn answered(server: &Server, run: &Value) -> u64 {
    server.get(&format!("/api/benchmarks/{}/items?limit=0", run["id"].as_str().unwrap())).await["total"]
        .as_u64()
        .unwrap()
}

#[tokio::test]
async fn after_a_kill_in_training_and_another_in_a_debate_a_run_goes_on_by_itself() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    let mut server = sandbox.serve("").await;
    llm.answer_only(5);
    let options = json!({"agents": ["gcn", "gat", "mlp"], "trial": 0, "max_conflicts": 2});
    let (_, run) =
        server.post("/api/analyses", json!({"dataset": "debian", "model": "openai/m", "options": options})).await;
    let updates = format!("/api/analyses/{}/updates", run["id"].as_str().unwrap());
    let mut stream = server.client.get(format!("{}{updates}", server.url)).send().await.unwrap();
    let mut seen = String::new();
    while !seen.contains(r#""event":"epoch""#) {
        seen += &String::from_utf8_lossy(&stream.chunk().await.unwrap().unwrap());
    }
    server.process.kill().await.unwrap();
    server = sandbox.serve("").await;
    llm.wait_for_requests(9).await;
    server.process.kill().await.unwrap();
    llm.answer_only(usize::MAX);
    server = sandbox.serve("").await;
    let all = server.text(&updates).await;
    let whole_lines = seen.rsplit_once('\n').unwrap().0.lines();
    assert!(whole_lines.filter(|line| line.contains("sequence")).all(|line| all.contains(line)));
    assert_eq!(all.matches(r#""event":"decided""#).count(), 2);
    assert_eq!(
        llm.prompts().len(),
        all.matches(r#""event":"replied""#).count() + 4,
        "only the four in flight are asked again"
    );
    assert!(server.text("/api/metrics").await.contains("graphmoot_takeovers_total 1"));
}

#[tokio::test]
async fn after_a_kill_a_run_that_was_retrying_its_failures_retries_the_rest() {
    let is_down = Arc::new(AtomicBool::new(true));
    let service_is_down = is_down.clone();
    let llm = ScriptedLlm::start(move |prompt| {
        if prompt.contains("2: ") && service_is_down.load(SeqCst) { Err(400) } else { Ok("7".into()) }
    })
    .await;
    let sandbox = llm.sandbox();
    let mut server = sandbox.serve("").await;
    let (_, run) = server.post("/api/benchmarks", benchmark(json!({"concurrency": 1}))).await;
    let id = run["id"].as_str().unwrap();
    let failures = format!("/api/benchmarks/{id}/items?limit=0&outcome=service_error");
    server.wait_for_status(&run, "finished").await;
    assert_eq!(server.get(&failures).await["total"], 20);

    is_down.store(false, SeqCst);
    llm.answer_only(45);
    server.post(&format!("/api/runs/{id}/resume"), json!({"retry_failed": true})).await;
    llm.wait_for_requests(46).await;
    server.process.kill().await.unwrap();
    llm.answer_only(usize::MAX);
    server = sandbox.serve("").await;
    server.wait_for_status(&run, "finished").await;
    assert_eq!(server.get(&failures).await["total"], 0);
}

#[tokio::test]
async fn workers_hand_on_and_take_over_a_run_on_postgres_under_one_cap() {
    let llm = counting_llm().await;
    let sandbox = llm.sandbox().on_postgres();
    let (first, second) = tokio::join!(sandbox.serve("--runs 0"), sandbox.serve("--runs 0"));
    let sandbox = sandbox.with("GRAPHMOOT_LOG_FORMAT", "json");
    let cap = 45 * TOKENS_A_REPLY;
    llm.answer_only(5);
    let (_, run) = first.post("/api/benchmarks", benchmark(json!({"concurrency": 1, "token_cap": cap}))).await;
    let mut killed = sandbox.spawn("worker");
    llm.wait_for_requests(6).await;
    killed.kill().await.unwrap();
    let leaving = sandbox.spawn("worker");
    llm.answer_only(10);
    llm.wait_for_requests(11).await;
    assert_eq!(answered(&second, &run).await, 9);
    interrupt(&leaving).await;
    let left = Ran::of(leaving).await;
    let log: Vec<Value> = left.stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(left.code, Some(0), "{log:?}");
    assert!(log.iter().any(|line| line["run"] == run["id"] && line["status"] == "queued"), "{log:?}");
    assert!(!left.stderr.contains(KEY));

    llm.answer_only(usize::MAX);
    let _last = sandbox.spawn("worker");
    let stopped = second.wait_for_status(&run, "stopped").await;
    assert_eq!(stopped["stop_cause"], "cap", "{stopped}");
    assert!(stopped["reason"].as_str().unwrap().starts_with("one more request could pass its cap: "), "{stopped}");
    assert!((12..35).contains(&llm.prompts().len()), "{}", llm.prompts().len());
    second.post(&format!("/api/runs/{}/resume", run["id"].as_str().unwrap()), json!({"limits": {}})).await;
    first.wait_for_status(&run, "finished").await;
    assert_eq!((answered(&first, &run).await, llm.prompts().len()), (40, 42));
}

#[tokio::test]
async fn a_worker_on_postgres_streams_through_any_server_and_serves_its_metrics() {
    let sandbox = Sandbox::new().on_postgres();
    let (first, second) = tokio::join!(sandbox.serve("--runs 0"), sandbox.serve("--runs 0"));
    let start = json!({"dataset": "debian", "model": "none", "options": {"agents": ["gcn", "mlp"]}});
    let run = first.post("/api/analyses", start).await.1;
    let updates = format!("{}/api/analyses/{}/updates", second.url, run["id"].as_str().unwrap());
    let stream = second.client.get(updates).send().await.unwrap();
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let _worker = sandbox.spawn(&format!("worker --metrics {address}"));
    let streamed = stream.text().await.unwrap();
    let end = streamed.trim_end().lines().last().unwrap_or_default();
    assert!(streamed.contains(r#""event":"epoch""#), "{end}");
    assert!(end.contains(r#""status":"finished""#), "{end}");
    let counted = async || {
        let metrics = first.client.get(format!("http://{address}/metrics")).send().await.unwrap().text().await.unwrap();
        metrics.contains(r#"graphmoot_runs_ended_total{status="finished"} 1"#).then_some(())
    };
    eventually("the run in the worker's metrics", counted).await;
}

#[tokio::test]
async fn a_worker_that_stalled_and_lost_its_run_writes_nothing_more() {
    let llm = counting_llm().await;
    let sandbox = llm.sandbox().on_postgres();
    let server = sandbox.serve("--runs 0").await;
    let stalling = sandbox.spawn("worker");
    llm.answer_only(5);
    let (_, run) = server.post("/api/benchmarks", benchmark(json!({"concurrency": 1}))).await;
    llm.wait_for_requests(6).await;
    signal(&stalling, "STOP").await;
    let _other = sandbox.spawn("worker");
    llm.answer_only(usize::MAX);
    server.wait_for_status(&run, "finished").await;
    signal(&stalling, "CONT").await;
    interrupt(&stalling).await;
    Ran::of(stalling).await;
    sandbox.run("backup all.gz").await;
    let rows =
        std::io::read_to_string(flate2::read::GzDecoder::new(std::fs::File::open(sandbox.path("all.gz")).unwrap()))
            .unwrap();
    let events =
        rows.lines().filter(|row| row.contains(r#""table":"events""#) && row.contains(run["id"].as_str().unwrap()));
    assert_eq!((events.count(), llm.prompts().len()), (40, 41));
}

#[tokio::test]
async fn a_full_disk_fails_the_run_with_its_reason_and_the_server_lives() {
    let llm = counting_llm().await;
    let sandbox = llm.sandbox().on_sqlite();
    let server = sandbox.serve("").await;
    let limit_files = async |bytes: &str| {
        let arguments = [format!("--pid={}", server.process.id().unwrap()), format!("--fsize={bytes}:")];
        assert!(Command::new("prlimit").args(arguments).status().await.unwrap().success());
    };
    llm.answer_only(5);
    let (_, run) = server.post("/api/benchmarks", benchmark(json!({"concurrency": 1}))).await;
    llm.wait_for_requests(6).await;
    limit_files("1").await;
    llm.answer_only(usize::MAX);
    let failed = server.wait_for_status(&run, "failed").await;
    assert!(failed["reason"].as_str().unwrap().contains("disk"), "{failed}");
    assert_eq!(answered(&server, &run).await, 5);
    limit_files("unlimited").await;
    let resume = format!("/api/runs/{}/resume", run["id"].as_str().unwrap());
    eventually("resuming", async || (server.post(&resume, json!({})).await.0 == 200).then_some(())).await;
    server.wait_for_status(&run, "finished").await;
    assert_eq!(answered(&server, &run).await, 40);
}

#[tokio::test]
async fn the_hundred_and_first_waiting_run_is_refused() {
    let llm = counting_llm().await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--runs 0").await;
    for repeat in 0..=100 {
        let mut spec = benchmark(json!({}));
        spec["repeat"] = repeat.into();
        assert_eq!(server.post("/api/benchmarks", spec).await.0, if repeat < 100 { 200 } else { 429 });
    }
}

#[tokio::test]
async fn a_hanging_service_fails_a_benchmark_and_a_debate_and_both_resume() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    sandbox.write("graphmoot.toml", "silence_seconds = 1");
    let server = sandbox.serve("").await;
    llm.answer_only(0);
    let options = json!({"agents": ["gcn", "mlp"], "trial": 0, "max_conflicts": 1});
    let runs = [
        server.post("/api/benchmarks", benchmark(json!({"concurrency": 1}))).await.1,
        server.post("/api/analyses", json!({"dataset": "debian", "model": "openai/m", "options": options})).await.1,
    ];
    for run in &runs {
        let ended = async || {
            let run = server.get(&format!("/api/runs/{}", run["id"].as_str().unwrap())).await;
            run["reason"].is_string().then_some(run)
        };
        let run = eventually("an end", ended).await;
        assert_eq!(run["status"], "failed", "{run}");
        assert!(run["reason"].as_str().unwrap().contains("silent for 1 s"), "{run}");
    }
    drop(server);
    sandbox.write("graphmoot.toml", "");
    llm.answer_only(usize::MAX);
    let server = sandbox.serve("").await;
    for run in &runs {
        server.post(&format!("/api/runs/{}/resume", run["id"].as_str().unwrap()), json!({"retry_failed": true})).await;
        server.wait_for_status(run, "finished").await;
    }
    let items = server.get(&format!("/api/benchmarks/{}/items", runs[0]["id"].as_str().unwrap())).await;
    assert_eq!(items["total"], 40, "{items}");
    assert!(!items.to_string().contains("silent"), "{items}");
}

#[tokio::test]
async fn a_libtorch_error_fails_its_own_run_and_the_server_answers_while_another_trains() {
    let sandbox = Sandbox::new();
    tiny_model::write(&sandbox, "sound");
    tiny_model::write(&sandbox, "broken");
    let beyond_the_weights = json!({"model": {"type": "WordLevel", "vocab": {"word": 9999}, "unk_token": "word"}});
    sandbox.write("broken/tokenizer.json", beyond_the_weights.to_string());
    let server = sandbox.serve("--model local/broken --model local/sound").await;
    let options = json!({"agents": ["revgnn", "gcn"], "revgnn_layers": 64});
    let (_, training) = server.post("/api/analyses", json!({"dataset": "debian", "options": options})).await;
    let path = format!("/api/runs/{}", training["id"].as_str().unwrap_or_else(|| panic!("{training}")));
    let is_training = async || server.get(&path).await["progress"]["activity"] == "Training RevGNN";
    eventually("training", async || is_training().await.then_some(())).await;

    let mut spec = benchmark(json!({}));
    (spec["model"], spec["max_tokens"]) = ("local/broken".into(), 1.into());
    let failed = server.wait_for_status(&server.post("/api/benchmarks", spec.clone()).await.1, "failed").await;
    assert!(failed["reason"].as_str().unwrap().contains("libtorch failed: index"), "{failed}");
    assert!(server.get("/api/benchmarks/report?runs=recorded-smollm2-135m").await["error"].is_null());
    assert!(is_training().await);

    server.post(&format!("{path}/cancel"), json!({})).await;
    spec["model"] = "local/sound".into();
    let (_, run) = server.post("/api/benchmarks", spec).await;
    server.wait_for_status(&run, "finished").await;
    assert_eq!(answered(&server, &run).await, 40);
}
