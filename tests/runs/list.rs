//! Naming, finding and deleting runs, by the API and the command line.

use std::collections::BTreeMap;

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use super::endings::{MODQA_RUN, slice_spec};
use crate::benchmark_runs::counting_llm;
use crate::support::crowd::{RECORDED, plan};
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::ScriptedLlm;
use crate::support::{Sandbox, Server};

fn id_of(run: &Value) -> &str {
    run["id"].as_str().unwrap()
}

async fn listed(sandbox: &Sandbox, flags: &str) -> Vec<Value> {
    serde_json::from_str(&sandbox.run(&format!("runs --json {flags}")).await.stdout).unwrap()
}

async fn delete(server: &Server, path: &str) -> (u16, Value) {
    let response = server.client.delete(format!("{}{path}", server.url)).send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

/// How many rows a backup has of each table, and of each kind of blob.
async fn stored_rows(sandbox: &Sandbox) -> BTreeMap<String, usize> {
    sandbox.run("backup backup.gz").await;
    let backup = GzDecoder::new(std::fs::File::open(sandbox.path("backup.gz")).unwrap());
    // The backup of a database without runs would not replace it.
    std::fs::remove_file(sandbox.path("backup.gz")).unwrap();
    let mut counts = BTreeMap::new();
    for line in std::io::read_to_string(backup).unwrap().lines() {
        let row = serde_json::from_str::<Value>(line).unwrap()["row"].take();
        if let Some(subject) = row["values"]["kind"].as_str().or(row["table"].as_str()) {
            *counts.entry(subject.to_owned()).or_default() += 1;
        }
    }
    counts
}

#[tokio::test]
async fn a_name_is_found_by_a_search_and_survives_a_backup() {
    let llm = counting_llm().await;
    let sandbox = llm.sandbox();
    let id = sandbox.run(&format!("{MODQA_RUN} --price 1000,10000")).await.last_line().to_owned();
    sandbox.run(&format!("runs rename {id} Pilot")).await;
    let server = sandbox.serve("").await;
    let rename =
        async |id: &str, name: &str| server.post(&format!("/api/runs/{id}/rename"), json!({"name": name})).await;
    assert_eq!(rename(RECORDED[0], " The 'small' one; 100% ").await.1["name"], "The 'small' one; 100%");
    assert_eq!(rename(&id, &"x".repeat(101)).await.0, 400);
    assert_eq!(rename("nothing", "x").await.0, 404);

    let found = listed(&sandbox, "--search pilot --kind benchmark --status finished --model openai/m").await;
    assert_eq!(found.iter().map(id_of).collect::<Vec<_>>(), [&id]);
    assert_eq!(server.get("/api/runs?search=PILOT").await, json!(found));
    assert!(listed(&sandbox, "--kind analysis").await.is_empty());
    let table = sandbox.run("runs --search pilot").await;
    assert!(table.last_line().ends_with("at most 0.8000 for 440 tokens  Pilot"), "{}", table.stdout);

    sandbox.run("backup backup.gz").await;
    let restored = Sandbox::new();
    // This stores the recorded runs, as a new server does.
    restored.run("runs").await;
    restored.run(&format!("restore {}", sandbox.path("backup.gz").display())).await;
    assert_eq!(listed(&restored, "").await, listed(&sandbox, "").await);
    assert_eq!(rename(&id, "").await.1.get("name"), None);
}

#[tokio::test]
async fn deleting_is_refused_with_the_reason_and_otherwise_leaves_only_the_cached_replies() {
    let llm = counting_llm().await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--model openai/m").await;
    let mut expected = stored_rows(&sandbox).await;
    llm.answer_only(0);
    let (_, run) = server.post("/api/benchmarks", slice_spec()).await;
    let id = id_of(&run);
    let (status, refusal) = delete(&server, &format!("/api/runs/{id}")).await;
    assert_eq!((status, refusal["error"].as_str().unwrap().contains("pause or cancel it first")), (409, true));
    llm.answer_only(usize::MAX);
    server.wait_for_status(&run, "finished").await;

    let study = server.add_study(plan(json!({"runs": [id], "sample": {"items": 1, "matrices_only": false}}))).await;
    let needed = format!("the study \"Slips (simulated labels)\" ({}) needs the run {id}", study.id);
    sandbox.try_run(&format!("runs delete {id}")).await.assert_fails_in_one_line(&needed);
    sandbox.try_run(&format!("runs delete {}", RECORDED[0])).await.assert_fails_in_one_line("comes with Graphmoot");
    assert_eq!(delete(&server, &study.path).await.0, 200);
    sandbox.run(&format!("runs rename {id} Pilot")).await;
    sandbox.run(&format!("runs delete {id}")).await;
    assert_eq!(delete(&server, &format!("/api/runs/{id}")).await.0, 404);
    expected.insert("cached_replies".to_owned(), 4);
    assert_eq!(stored_rows(&sandbox).await, expected);

    server.wait_for_status(&server.post("/api/benchmarks", slice_spec()).await.1, "finished").await;
    assert_eq!(llm.prompts().len(), 4, "a reply was paid for twice");
}

/// Uploads the folder `own`. Blank lines make its nodes' file large enough to be kept in parts.
async fn upload_own_graph(sandbox: &Sandbox, server: &Server) -> Value {
    let nodes = sandbox.read("own/nodes.csv") + &"\n".repeat(1 << 20);
    let mut files = Vec::new();
    for (name, text) in [("nodes.csv", nodes), ("edges.csv", sandbox.read("own/edges.csv"))] {
        let reply = server.client.post(format!("{}/api/uploads", server.url)).body(text).send().await.unwrap();
        files.push(json!({"name": name, "id": reply.json::<Value>().await.unwrap()["id"]}));
    }
    json!({"files": files})
}

#[tokio::test]
async fn deleting_an_analysis_frees_its_blobs_but_none_that_another_uses() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let server = sandbox.serve("--model openai/m").await;
    let at_first = stored_rows(&sandbox).await;
    let options = json!({"agents": ["gcn", "mlp"], "epochs": 5, "trial": 0, "max_conflicts": 1});
    let start = json!({"upload": upload_own_graph(&sandbox, &server).await, "options": options});
    let finished = async |path: &str, body: Value| {
        let (status, run) = server.post(path, body).await;
        assert_eq!(status, 200, "{run}");
        id_of(&server.wait_for_status(&run, "finished").await).to_owned()
    };
    let file_of = async |id: &str| server.text(&format!("/api/analyses/{id}/run.jsonl")).await;
    let first = finished("/api/analyses", start.clone()).await;
    let twin = finished("/api/analyses", start.clone()).await;
    let twins_file = file_of(&twin).await;
    let stored = stored_rows(&sandbox).await;
    for subject in ["dataset", "layout", "event_lists", "weights", "upload", "parts"] {
        assert!(stored.contains_key(subject), "{subject} in {stored:?}");
    }

    assert_eq!(delete(&server, &format!("/api/runs/{first}")).await.0, 200);
    assert_eq!(file_of(&twin).await, twins_file);
    assert_eq!(server.post("/api/analyses/quote", start).await.0, 200, "the upload is gone");
    let change = json!({"revisions": [{"edit": {"op": "add_edge", "u": 10, "v": 151}}], "case": 10});
    let derived = finished(&format!("/api/analyses/{twin}/debates"), change.clone()).await;
    let derived_file = file_of(&derived).await;

    assert_eq!(delete(&server, &format!("/api/runs/{twin}")).await.0, 200);
    assert_eq!(file_of(&derived).await, derived_file);
    assert_eq!(server.post(&format!("/api/analyses/{twin}/debates"), change).await.0, 404);
    assert_eq!(delete(&server, &format!("/api/runs/{derived}")).await.0, 200);
    assert_eq!(stored_rows(&sandbox).await, at_first);
}
