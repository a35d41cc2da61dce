//! Graphs whose values are stored in parts, and graphs that do not fit in memory.

use rustix::process::{Pid, Resource, Rlimit, prlimit};
use serde_json::{Value, json};
use tokio::process::Child;

use crate::support::{Ran, Sandbox, Server};

const CLASSES: usize = 200;

/// A ring, in the folder `ring`. Each node's text is one of seven words, and then `padding`.
fn write_ring(sandbox: &Sandbox, nodes: usize, padding: &str) {
    let node = |id: usize| format!("{id},word{} {padding},class{}\n", id % 7, id % CLASSES);
    let edge = |id: usize| format!("{id},{}\n", (id + 1) % nodes);
    sandbox.write("ring/nodes.csv", format!("id,text,label\n{}", (0..nodes).map(node).collect::<String>()));
    sandbox.write("ring/edges.csv", format!("source,target\n{}", (0..nodes).map(edge).collect::<String>()));
}

fn backup_rows(sandbox: &Sandbox) -> Vec<Value> {
    let file = std::fs::File::open(sandbox.path("backup.gz")).unwrap();
    let text = std::io::read_to_string(flate2::read::GzDecoder::new(file)).unwrap();
    text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["row"].take()).collect()
}

#[tokio::test]
async fn a_large_graph_and_its_probabilities_are_stored_in_parts_and_move_to_postgres_and_back() {
    let first = Sandbox::new().on_sqlite();
    // Both the texts and the probabilities take a little more than one part.
    write_ring(&first, 1400, &"-".repeat(800));
    first.run("analyze ring --out out --model none --agents mlp --epochs 1").await;
    let run = first.json("out/report.json")["run"].as_str().unwrap().to_owned();
    let run_file = first.run(&format!("export {run}")).await.stdout;
    let lines = run_file.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let rows = lines.filter_map(|line| line["update"]["probabilities"].as_array().cloned()).flatten();
    let sum = |row: Value| row.as_array().unwrap().iter().map(|share| share.as_f64().unwrap()).sum::<f64>();
    assert_eq!(rows.map(sum).filter(|sum| (sum - 1.0).abs() < 1e-2).count(), 1400);

    first.run("backup backup.gz").await;
    let rows = backup_rows(&first);
    let in_parts = rows.iter().filter(|row| row["values"]["parts_id"].is_string()).map(|row| &row["values"]["kind"]);
    assert_eq!(in_parts.collect::<Vec<_>>(), ["dataset", "event_lists"]);
    let mut events = rows.iter().filter(|row| row["table"] == "events");
    assert!(events.all(|row| row.to_string().len() < 1000));
    let stored_bytes: usize = rows.iter().map(|row| row.to_string().len()).sum();
    assert!(stored_bytes < run_file.len() / 2, "{stored_bytes} of {}", run_file.len());

    let mut backup = std::fs::read(first.path("backup.gz")).unwrap();
    for sandbox in [Sandbox::new().on_postgres(), Sandbox::new().on_sqlite()] {
        sandbox.write("backup.gz", &backup);
        sandbox.run("restore backup.gz").await;
        assert!(sandbox.run(&format!("export {run}")).await.stdout == run_file);
        sandbox.run(&format!("analyze --resume {run} --out out")).await;
        assert!(sandbox.read("out/predictions.csv") == first.read("out/predictions.csv"));
        sandbox.run("backup backup.gz").await;
        backup = std::fs::read(sandbox.path("backup.gz")).unwrap();
    }
}

async fn upload_ring(sandbox: &Sandbox, server: &Server) -> Value {
    let mut files = Vec::new();
    for name in ["nodes.csv", "edges.csv"] {
        let upload = server.client.post(format!("{}/api/uploads", server.url));
        let reply: Value =
            upload.body(sandbox.read(&format!("ring/{name}"))).send().await.unwrap().json().await.unwrap();
        files.push(json!({"name": name, "id": reply["id"]}));
    }
    json!({"files": files, "columns": {}})
}

fn address_space_of(process: &Child) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id().unwrap())).unwrap();
    let kibibytes = status.split("VmSize:").nth(1).unwrap().split_whitespace().next().unwrap();
    kibibytes.parse::<u64>().unwrap() << 10
}

/// As `ulimit -v` does.
fn limit_address_space(process: &Child, bytes: u64) {
    let pid = Pid::from_raw(process.id().unwrap() as i32);
    prlimit(pid, Resource::As, Rlimit { current: Some(bytes), maximum: None }).unwrap();
}

#[tokio::test]
async fn what_cannot_fit_is_refused_before_any_work_with_what_would_fit() {
    // The allocator would otherwise take address space for each thread, and so by the number of cores.
    let sandbox = Sandbox::new().with("MALLOC_ARENA_MAX", "1").with("GRAPHMOOT_DEVICE", "cpu");
    // APPNP needs over 2 GB for this, and the MLP about 1 GB. The upload is large enough to be stored in parts.
    write_ring(&sandbox, 90_000, "");
    let server = sandbox.serve("").await;
    let upload = upload_ring(&sandbox, &server).await;
    let start = |agents: Value| json!({"upload": upload, "model": "none", "options": {"agents": agents}});
    let (_, quote) = server.post("/api/analyses/quote", start(json!(["mlp"]))).await;
    assert!((0.5e9..1.2e9).contains(&quote["training"]["memory_bytes"].as_f64().unwrap()), "{quote}");
    assert!(quote["training"]["seconds"].as_f64() > Some(1.0), "{quote}");

    let limit = address_space_of(&server.process) + 1_500_000_000;
    limit_address_space(&server.process, limit);
    for route in ["/api/analyses/quote", "/api/analyses"] {
        let (status, refusal) = server.post(route, start(json!(["appnp", "mlp"]))).await;
        assert_eq!(status, 400, "{refusal}");
        assert!(refusal["error"].as_str().unwrap().contains("GB is available. Train only MLP"), "{refusal}");
    }
    let command = sandbox.spawn("analyze ring --out out --model none --agents appnp,mlp");
    limit_address_space(&command, limit);
    Ran::of(command).await.assert_fails_in_one_line("GB is available. Train only MLP (--agents mlp)");
    assert!(!sandbox.run("runs").await.stdout.contains("GMAgent"));
    drop(server);

    // A server that trains nothing leaves the decision to the worker process.
    let server = sandbox.serve("--runs 0").await;
    limit_address_space(&server.process, limit);
    let (_, run) = server.post("/api/analyses", start(json!(["appnp", "mlp"]))).await;
    let worker = sandbox.spawn("worker");
    limit_address_space(&worker, limit);
    let failed = server.wait_for_status(&run, "failed").await;
    assert!(failed["reason"].as_str().unwrap().contains("GB is available"), "{failed}");
}
