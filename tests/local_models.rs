//! Where a local model comes from: offline mode, revisions, and what a run records of them.

use serde_json::{Value, json};

use crate::support::model_hub::{FIRST_COMMIT, MODEL, ModelHub, SECOND_COMMIT, update_cache};
use crate::support::own_graph::OwnGraph;
use crate::support::{Sandbox, tiny_model};

/// One item for each graph.
fn benchmark(model: &str, graphs: usize) -> String {
    format!(
        "modqa run --model {model} --graphs {graphs} --k 1 --modification add_edge --question node_count \
         --encoding adjacency_list --prompting zero_shot --max-tokens 2 --concurrency 1"
    )
}

/// For each answer of the run, its revision and whether it came from the cache.
async fn answers(sandbox: &Sandbox, command: &str) -> Vec<(String, bool)> {
    let ran = sandbox.run(command).await;
    let lines = sandbox.run(&format!("modqa export {}", ran.last_line())).await.json_lines();
    let answer = |line: &Value| {
        (line["settings"]["model_revision"].as_str().unwrap().to_owned(), line["cached"].as_bool().unwrap())
    };
    lines.iter().map(answer).collect()
}

fn at(revision: &str, cached: &[bool]) -> Vec<(String, bool)> {
    cached.iter().map(|&cached| (revision.to_owned(), cached)).collect()
}

#[tokio::test]
async fn offline_nothing_is_asked_of_the_hub_and_a_cached_model_still_runs() {
    let hub = ModelHub::start().await;
    let mut sandbox = hub.serve(Sandbox::new());
    for value in ["1", "true", "YES"] {
        sandbox = sandbox.with("HF_HUB_OFFLINE", value);
        let ran = sandbox.try_run(&benchmark(MODEL, 1)).await;
        assert_eq!(ran.code, Some(1));
        assert!(ran.stderr.contains("HF_HUB_OFFLINE is set"), "{}", ran.stderr);
    }
    let doctor = sandbox.try_run("doctor").await;
    assert!(doctor.last_line().contains("HF_HUB_OFFLINE is set"), "{}", doctor.stdout);
    assert_eq!(hub.requests(), 0);

    sandbox = sandbox.with("HF_HUB_OFFLINE", "0");
    sandbox.run(&benchmark(MODEL, 1)).await;
    let downloads = hub.requests();
    sandbox = sandbox.with("HF_HUB_OFFLINE", "1");
    assert_eq!(answers(&sandbox, &benchmark(MODEL, 2)).await, at(FIRST_COMMIT, &[true, false]));
    assert_eq!(hub.requests(), downloads);
}

#[tokio::test]
async fn a_model_is_pinned_to_a_commit_or_a_tag_and_a_wrong_one_is_named() {
    let sandbox = ModelHub::start().await.serve(Sandbox::new());
    for (revision, commit) in [("v2", SECOND_COMMIT), (FIRST_COMMIT, FIRST_COMMIT)] {
        assert_eq!(answers(&sandbox, &benchmark(&format!("{MODEL}@{revision}"), 1)).await, at(commit, &[false]));
    }
    for (revision, cause) in [("v3", "has no such revision"), ("", "nor a hub name"), ("../v2", "nor a hub name")] {
        let ran = sandbox.try_run(&benchmark(&format!("{MODEL}@{revision}"), 1)).await;
        assert_eq!(ran.code, Some(1));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[tokio::test]
async fn a_cached_reply_is_served_only_for_the_revision_that_gave_it() {
    let sandbox = ModelHub::start().await.serve(Sandbox::new());
    assert_eq!(answers(&sandbox, &benchmark(MODEL, 1)).await, at(FIRST_COMMIT, &[false]));
    update_cache(&sandbox).await;
    assert_eq!(answers(&sandbox, &benchmark(MODEL, 2)).await, at(SECOND_COMMIT, &[false, false]));
    assert_eq!(answers(&sandbox, &benchmark(MODEL, 3)).await, at(SECOND_COMMIT, &[true, true, false]));

    tiny_model::write(&sandbox, "folder");
    let (before, _) = answers(&sandbox, &benchmark("local/folder", 1)).await.remove(0);
    assert_eq!(answers(&sandbox, &benchmark("local/folder", 2)).await, at(&before, &[true, false]));
    tiny_model::write(&sandbox, "folder");
    let rewritten = answers(&sandbox, &benchmark("local/folder", 3)).await;
    assert!(rewritten.iter().all(|(revision, cached)| *revision != before && !cached), "{rewritten:?}");
}

#[tokio::test]
async fn a_resumed_benchmark_run_keeps_the_revision_that_it_began_with() {
    let sandbox = ModelHub::start().await.serve(Sandbox::new());
    // The first answer comes from the cache, and the cap stops the second.
    sandbox.run(&benchmark(MODEL, 1)).await;
    let command = benchmark(MODEL, 3);
    assert_eq!(sandbox.try_run(&format!("{command} --cap-tokens 1")).await.code, Some(3));
    update_cache(&sandbox).await;
    assert_eq!(answers(&sandbox, &command).await, at(FIRST_COMMIT, &[true, false, false]));
}

#[tokio::test]
async fn an_adapter_keeps_the_revision_of_its_base_and_an_analysis_reports_it() {
    let sandbox = ModelHub::start().await.serve(Sandbox::new());
    OwnGraph::default().write(&sandbox);
    sandbox.run("corpus own --out corpus --examples 2 --description-tokens 200").await;
    let tune = format!("tune corpus --out adapter --model {MODEL}");
    sandbox.run(&tune).await;
    sandbox.run(&format!("tune corpus --out pinned --model {MODEL}@v2")).await;
    let settings = sandbox.json("pinned/adapter_config.json");
    assert_eq!([&settings["base_model_name_or_path"], &settings["revision"]], ["test/tiny", SECOND_COMMIT]);

    update_cache(&sandbox).await;
    let resumed = sandbox.try_run(&tune).await;
    assert!(resumed.stderr.contains(&format!("began on revision {FIRST_COMMIT}")), "{}", resumed.stderr);
    let models = format!("--model local/adapter --summary-model {MODEL}");
    let quickly = "--agents gcn --epochs 2 --description-tokens 200 --experts 2 --trial 0 --max-conflicts 1";
    sandbox.run(&format!("analyze own --out out {models} {quickly}")).await;
    let expected = json!({"local/adapter": FIRST_COMMIT, MODEL: SECOND_COMMIT});
    assert_eq!(sandbox.json("out/report.json")["model_revisions"], expected);
}
