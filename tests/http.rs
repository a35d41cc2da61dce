//! The routes, through the real server and database.

use serde_json::{Value, json};

use crate::support::scripted_llm::ScriptedLlm;
use crate::support::{Ran, Sandbox, interrupt};

fn messages(stream: &str) -> Vec<Value> {
    stream
        .lines()
        .filter_map(|line| line.strip_prefix("data:"))
        .map(|data| serde_json::from_str(data).unwrap())
        .collect()
}

#[tokio::test]
async fn bad_requests_are_refused_with_their_cause_and_no_path_is_read() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("").await;
    let problem = json!({"graph": {"nodes": 2, "edges": []}, "encoding": "incident", "operations": [{"op": "remove_node", "node": 5}], "question": {"kind": "cycle"}});
    let cases = [
        ("/api/analyses", json!({"dataset": "home"}), 400, "not among the data sets"),
        ("/api/analyses", json!({}), 400, "names no graph: set `dataset` to one of debian"),
        ("/api/analyses", json!({"dataset": "debian", "model": "local/home"}), 400, "not offered here"),
        ("/api/analyses", json!({"dataset": "debian", "options": {"seed": -1}}), 422, "seed"),
        (
            "/api/playground/replies",
            json!({"model": "ollama/m", "problem": problem, "prompting": "map"}),
            400,
            "there is no node 5",
        ),
        (
            "/api/benchmarks/quote",
            json!({"model": "ollama/m", "slice": {"graphs": 4_000_000_000_u32}}),
            400,
            "the limit is 10,000,000",
        ),
        ("/api/benchmarks", json!({"model": "ollama/m", "limits": {"concurrency": 0}}), 400, "concurrency"),
        ("/api/uploads/preview", json!({"files": [{"name": "home/graphmoot.db", "id": "x"}]}), 400, "upload it again"),
        ("/api/runs/x/resume", json!({}), 404, "there is no run"),
        ("/api/nothing", json!({}), 404, "there is nothing at"),
    ];
    for (path, body, status, cause) in cases {
        let (found, reply) = server.post(path, body).await;
        assert_eq!(found, status, "{path}: {found} {reply}");
        assert!(reply["error"].as_str().unwrap().contains(cause), "{path}: {found} {reply}");
    }
}

#[tokio::test]
async fn an_analysis_survives_a_stop_and_a_restart_and_replays_from_any_event() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--model openai/m").await;
    llm.answer_only(5);
    let (_, run) = server
        .post(
            "/api/analyses",
            json!({"dataset": "debian", "options": {"agents": ["gcn", "gat"], "trial": 0, "max_conflicts": 2}}),
        )
        .await;
    let id = run["id"].as_str().unwrap();
    llm.wait_for_requests(9).await;
    assert_eq!(server.post(&format!("/api/runs/{id}/resume"), json!({})).await.0, 409);
    server.post(&format!("/api/runs/{id}/stop"), json!({})).await;
    server.wait_for_status(&run, "stopped").await;
    assert_eq!(server.text(&format!("/api/analyses/{id}/predictions.csv")).await.matches(",panel,").count(), 1);

    server.post(&format!("/api/runs/{id}/resume"), json!({})).await;
    llm.wait_for_requests(13).await;
    interrupt(&server.process).await;
    assert_eq!(Ran::of(server.process).await.code, Some(0));

    llm.answer_only(usize::MAX);
    let server = sandbox.serve("").await;
    server.post(&format!("/api/runs/{id}/resume"), json!({})).await;
    let all = messages(&server.text(&format!("/api/analyses/{id}/updates")).await);
    assert_eq!(all.last().unwrap()["run"]["status"], "finished");
    let sequences = |updates: &[Value]| {
        updates.iter().filter_map(|update| update["event"]["sequence"].as_u64()).collect::<Vec<_>>()
    };
    assert!(sequences(&all).into_iter().eq(1..=sequences(&all).len() as u64));
    assert_eq!(
        sequences(&messages(&server.text(&format!("/api/analyses/{id}/updates?after=30")).await)),
        sequences(&all)[30..]
    );
    assert_eq!(server.get(&format!("/api/analyses/{id}/report.json")).await["debated"], 2);
}
