//! What an earlier release stored still opens. `fixtures/SOURCE.md` says how each file was made; none is ever rewritten.

use std::io::{Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::crowd::PASSWORD;

const ANALYSIS: &str = "a-fb55a4bf9f";

fn first_database() -> Sandbox {
    let sandbox = Sandbox::new().on_sqlite();
    let mut bytes = Vec::new();
    GzDecoder::new(&include_bytes!("fixtures/database-1.db.gz")[..]).read_to_end(&mut bytes).unwrap();
    sandbox.write("home/graphmoot.db", bytes);
    sandbox
}

/// A run's predictions, those of its saved agents on a changed graph, a benchmark's report, and a study's labels.
async fn contents(sandbox: &Sandbox) -> String {
    let server = sandbox.serve("").await;
    assert_eq!(server.post("/api/session", json!({"password": PASSWORD})).await.0, 200);
    let study = server.get("/api/studies").await[0].take();
    let change = json!({"revisions": [{"edit": {"op": "add_edge", "u": 0, "v": 1}}]});
    let (status, revised) = server.post(&format!("/api/analyses/{ANALYSIS}/revisions"), change).await;
    assert_eq!(status, 200, "{revised}");
    let before = revised
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {:.3}\n", it["case"], it["after"]["confidence"].as_f64().unwrap()));
    [
        server.text(&format!("/api/analyses/{ANALYSIS}/predictions.csv")).await,
        before.collect(),
        server.text(&format!("/api/benchmarks/cells.csv?runs={}", study["runs"][0].as_str().unwrap())).await,
        server.text(&format!("/api/studies/{}/files/labels.csv", study["id"].as_str().unwrap())).await,
    ]
    .join("\n")
}

#[tokio::test]
async fn the_first_databases_agents_predict_their_own_graph_as_they_did() {
    let old = first_database();
    old.run(&format!("analyze --resume {ANALYSIS} --out out")).await;
    old.run(&format!("predict {ANALYSIS} out/labelled.graphml --out new")).await;
    let labels = |folder: &str| {
        let file = old.read(&format!("{folder}/predictions.csv"));
        Vec::from_iter(file.lines().map(|line| line.split(',').take(2).collect::<Vec<_>>().join(",")))
    };
    assert_eq!(labels("new"), labels("out"));
}

#[tokio::test]
async fn the_first_database_and_the_first_backup_open_whole_and_a_backup_moves_to_postgres_and_back() {
    let old = first_database();
    let expected = contents(&old).await;
    insta::assert_snapshot!(expected);
    let mut backup = include_bytes!("fixtures/backup-1.jsonl.gz").to_vec();
    let mut last = None;
    for sandbox in [Sandbox::new().on_postgres(), Sandbox::new().on_sqlite()] {
        sandbox.write("cut.gz", &backup[..backup.len() - 4]);
        sandbox.try_run("restore cut.gz").await.assert_fails_in_one_line("cannot restore cut.gz");
        sandbox.write("backup.gz", &backup);
        sandbox.run("restore backup.gz").await;
        assert_eq!(contents(&sandbox).await, expected);
        sandbox.run("backup backup.gz").await;
        backup = std::fs::read(sandbox.path("backup.gz")).unwrap();
        last = Some(sandbox);
    }
    last.unwrap().try_run("restore backup.gz").await.assert_fails_in_one_line("has runs or studies");
}

/// Backs the database up, lets `change` work on each row, and restores the result into a new database.
pub async fn restored_with(sandbox: &Sandbox, change: impl FnMut(&mut Value)) -> Sandbox {
    sandbox.run("backup backup.gz").await;
    restored_from(std::fs::File::open(sandbox.path("backup.gz")).unwrap(), change).await
}

async fn restored_from(backup: impl Read, mut change: impl FnMut(&mut Value)) -> Sandbox {
    let mut changed = GzEncoder::new(Vec::new(), Compression::fast());
    for line in std::io::read_to_string(GzDecoder::new(backup)).unwrap().lines() {
        let mut line: Value = serde_json::from_str(line).unwrap();
        change(&mut line);
        writeln!(changed, "{line}").unwrap();
    }
    let restored = Sandbox::new();
    restored.write("backup.gz", changed.finish().unwrap());
    restored.run("restore backup.gz").await;
    restored
}

#[tokio::test]
async fn the_first_weights_get_names_and_a_run_finds_its_own_whatever_their_cache_key() {
    let old = first_database();
    let mut headers = Vec::new();
    // A new TRAINING_VERSION has this effect: the stored keys are no longer those that a run's settings give.
    let with_other_keys = restored_with(&old, |line| {
        let Some(row) = line.get_mut("row") else { return };
        let is_link = row["table"] == "run_weights";
        let values = &mut row["values"];
        if is_link {
            values["blob_id"] = format!("other-{}", values["blob_id"].as_str().unwrap()).into();
        } else if values["kind"] == "weights" {
            values["id"] = format!("other-{}", values["id"].as_str().unwrap()).into();
            let bytes = BASE64_STANDARD.decode(values["body"]["base64"].as_str().unwrap()).unwrap();
            let (length, rest) = bytes.split_first_chunk().unwrap();
            headers.push(String::from_utf8(rest[..usize::from_le_bytes(*length)].to_vec()).unwrap());
        }
    })
    .await;
    assert!(!headers.is_empty());
    for header in headers {
        assert!(header.contains(r#".weight":{"dtype":"F32","shape":["#), "{header}");
    }
    assert_eq!(contents(&with_other_keys).await, contents(&old).await);
}

/// A new home, restored from the first release's backup after `change` has been made to each row of one table.
async fn first_backup_with(table: &str, mut change: impl FnMut(&mut Value)) -> Sandbox {
    restored_from(&include_bytes!("fixtures/backup-1.jsonl.gz")[..], |line| {
        if line["row"]["table"] == table {
            change(&mut line["row"]["values"]);
        }
    })
    .await
}

async fn stored_weights(sandbox: &Sandbox) -> usize {
    let mut count = 0;
    restored_with(sandbox, |line| {
        if line["row"]["values"]["kind"] == "weights" {
            count += 1;
        }
    })
    .await;
    count
}

#[tokio::test]
async fn weights_that_cannot_be_converted_are_kept_and_stop_no_command() {
    let expected = stored_weights(&first_database()).await;
    assert!(expected > 0);
    let with_damaged_weights = first_backup_with("blobs", |row| row["body"]["base64"] = "AAAA".into()).await;
    let with_damaged_graph = first_backup_with("datasets", |row| row["body"] = "{}".into()).await;
    for sandbox in [with_damaged_weights, with_damaged_graph] {
        let first = sandbox.run("runs").await;
        assert!(first.stdout.contains(ANALYSIS), "{}", first.stdout);
        assert!(first.stderr.contains("weights cannot be converted"), "{}", first.stderr);
        assert_eq!(sandbox.run("runs").await.stderr, "");
        assert_eq!(stored_weights(&sandbox).await, expected);
    }
}

#[tokio::test]
async fn a_run_that_an_older_backup_has_at_its_cap_keeps_its_reason() {
    let restored = restored_with(&first_database(), |line| {
        if let Some(head) = line.get_mut("graphmoot_backup") {
            head["schema"] = 3.into();
        } else if line["row"]["values"]["id"] == ANALYSIS {
            line["row"]["values"]["status"] = "stopped".into();
            line["row"]["values"]["reason"] = "one more request could pass its cap".into();
        }
    })
    .await;
    let run = restored.serve("").await.get(&format!("/api/runs/{ANALYSIS}")).await;
    assert_eq!(run["stop_cause"], "cap", "{run}");
}

#[tokio::test]
async fn a_kill_at_any_moment_of_an_upgrade_loses_nothing() {
    let expected = first_database().run("runs").await.stdout;
    for milliseconds in 0..12 {
        let sandbox = first_database();
        let mut upgrading = sandbox.spawn("runs");
        // The lock is made just before the migrations start.
        while !sandbox.path("home/graphmoot.lock").exists() {
            tokio::time::sleep(std::time::Duration::from_micros(200)).await;
        }
        tokio::time::sleep(std::time::Duration::from_millis(milliseconds)).await;
        upgrading.kill().await.unwrap();
        assert_eq!(sandbox.run("runs").await.stdout, expected);
    }
}

#[tokio::test]
async fn the_first_study_export_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("study.jsonl", include_str!("fixtures/study-1.jsonl"));
    let id = sandbox.run("study import study.jsonl").await.last_line().to_owned();
    sandbox.run(&format!("study export {id} --out out")).await;
    insta::assert_snapshot!(
        ["labels.csv", "final.csv", "payments.csv"].map(|name| sandbox.read(&format!("out/{name}"))).join("\n")
    );
}

#[tokio::test]
async fn the_first_study_file_makes_its_study() {
    let sandbox = Sandbox::new();
    sandbox.write("study.json", include_str!("fixtures/study-file-1.json"));
    let id = sandbox.run("study new study.json").await.last_line().to_owned();
    let report = sandbox.run(&format!("study report {id}")).await.stdout;
    assert!(report.contains("Where small models slip"), "{report}");
    assert!(report.contains("0 of 24"), "{report}");
}

#[tokio::test]
async fn the_first_run_export_opens_on_the_static_site() {
    let site = crate::support::site::Site::serve().await;
    let browser = crate::support::browser::Browser::open(&site.page("replay/file/tab=run")).await;
    browser.drop_files(&[("run.jsonl", include_bytes!("fixtures/run-1.jsonl"))]).await;
    browser.wait_for("#costs", "Cases debated1").await;
}

#[tokio::test]
async fn a_database_that_cannot_be_reached_is_named_without_its_password() {
    for (url, cause) in [
        ("mysql://u:secret@localhost/x", "is not of the form"),
        ("postgres://u:secret@localhost/x?host=/nowhere", "localhost/x (PostgreSQL)"),
    ] {
        let ran = Sandbox::new().with("DATABASE_URL", url).try_run("runs").await;
        ran.assert_fails_in_one_line(cause);
        assert!(!ran.stderr.contains("secret"));
    }
}
