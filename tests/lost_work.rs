//! No command loses long work, or pays for it twice.

use tokio::io::{AsyncBufReadExt, BufReader};

use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::ScriptedLlm;
use crate::support::{Ran, Sandbox};

/// Three debates, each of four experts and a summary.
const ANALYZE: &str = "analyze own --out out --model openai/m --agents gcn,mlp --epochs 5 --vote plurality --sample 3";
const REQUESTS: usize = 3 * 5;

async fn panel_and_graph() -> (ScriptedLlm, Sandbox) {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    (llm, sandbox)
}

fn reported_run(sandbox: &Sandbox) -> String {
    sandbox.json("out/report.json")["run"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn repeating_a_killed_analysis_resumes_it_and_repeating_a_finished_one_asks_nothing() {
    let (llm, sandbox) = panel_and_graph().await;
    // One debate, and the experts of the next.
    llm.answer_only(9);
    let mut process = sandbox.spawn(ANALYZE);
    llm.wait_for_requests(10).await;
    process.kill().await.unwrap();
    let killed = Ran::of(process).await;
    assert_eq!(killed.stdout, "");

    llm.answer_only(usize::MAX);
    let resumed = sandbox.run(&format!("{ANALYZE} --concurrency 2")).await;
    let run = reported_run(&sandbox);
    assert!(killed.stderr.contains(&format!("Starting run {run}\nTraining needs about 0.2 GB")), "{}", killed.stderr);
    assert!(resumed.stderr.contains(&format!("Resuming run {run}")), "{}", resumed.stderr);
    assert!(!resumed.stderr.contains("Training"), "{}", resumed.stderr);
    assert_eq!(llm.prompts().len(), REQUESTS + 1, "only the request in flight is sent again");
    assert_eq!(sandbox.json("out/report.json")["debated"], 3);

    assert_eq!(sandbox.run(ANALYZE).await.stdout, resumed.stdout);
    assert_eq!(llm.prompts().len(), REQUESTS + 1);
}

#[tokio::test]
async fn other_settings_other_data_a_repeat_and_a_cancelled_run_each_lead_to_a_new_run() {
    let (llm, sandbox) = panel_and_graph().await;
    let mut runs = std::collections::BTreeSet::new();
    assert_eq!(sandbox.try_run(&format!("{ANALYZE} --cap-tokens 1")).await.code, Some(3));
    runs.insert(reported_run(&sandbox));
    let cancel = format!("/api/runs/{}/cancel", reported_run(&sandbox));
    assert_eq!(sandbox.serve("").await.post(&cancel, serde_json::json!({})).await.1["status"], "cancelled");
    for flags in ["", "", "--repeat 1", "--repeat 1", "--description-tokens 300"] {
        sandbox.run(&format!("{ANALYZE} {flags}")).await;
        runs.insert(reported_run(&sandbox));
    }
    assert_eq!((runs.len(), llm.prompts().len()), (4, 3 * REQUESTS));
    sandbox.write("own/edges.csv", sandbox.read("own/edges.csv") + "000,111,\n");
    sandbox.run(ANALYZE).await;
    assert!(!runs.contains(&reported_run(&sandbox)));
}

#[tokio::test]
async fn every_command_checks_its_output_folder_before_anything_else() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "mine");
    // The inputs do not exist, so any other error would be about them.
    let commands = [
        ("analyze nowhere", "predictions.csv"),
        ("analyze --resume a-0", "report.json"),
        ("predict a-0 nowhere", "labelled.gexf"),
        ("experiment nowhere --seeds 3", "seed-2/report.json"),
        ("suspects nowhere", "suspects.csv"),
        ("corpus nowhere", "dataset_info.json"),
        ("tune nowhere", "loss.csv"),
        ("modqa report b-0", "report.html"),
        ("study export s-0", "labels.csv"),
    ];
    for (number, (command, name)) in commands.into_iter().enumerate() {
        for folder in ["file", "file/below"] {
            let ran = sandbox.try_run(&format!("{command} --out {folder}")).await;
            ran.assert_fails_in_one_line(&format!("cannot write to the folder {folder}"));
        }
        sandbox.write(&format!("out{number}/{name}/in-the-way"), "");
        let ran = sandbox.try_run(&format!("{command} --out out{number}")).await;
        ran.assert_fails_in_one_line(&format!("cannot write out{number}/{name}"));

        assert_eq!(sandbox.try_run(&format!("{command} --out new/folder")).await.code, Some(1));
        assert!(!sandbox.path("new").exists(), "{command}");
    }
    sandbox.try_run("modqa batch --model m --out file").await.assert_fails_in_one_line("cannot write to the folder");
    assert_eq!(sandbox.read("file"), "mine");
}

#[tokio::test]
async fn an_error_in_writing_the_files_gives_a_command_that_recovers_them_with_no_service() {
    let (llm, sandbox) = panel_and_graph().await;
    llm.answer_only(0);
    let mut process = sandbox.spawn(ANALYZE);
    let mut log = BufReader::new(process.stderr.take().unwrap()).lines();
    llm.wait_for_requests(1).await;
    sandbox.write("out", "a file has taken the folder's place");
    llm.answer_only(usize::MAX);
    let mut error = String::new();
    while let Some(line) = log.next_line().await.unwrap() {
        error = line;
    }
    assert_eq!(Ran::of(process).await.code, Some(1));
    assert!(error.starts_with("error: cannot create out"), "{error}");

    let (_, recovery) = error.split_once("graphmoot ").unwrap();
    let sandbox = sandbox.with("OPENAI_BASE_URL", "not an address");
    sandbox.run(recovery).await;
    assert_eq!(sandbox.json("DIR/report.json")["debated"], 3);
    assert_eq!(llm.prompts().len(), REQUESTS);
}

#[tokio::test]
async fn a_failure_after_training_says_how_to_go_on() {
    let llm = ScriptedLlm::start(|_| Err(401)).await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let experiment = ANALYZE.replace("analyze", "experiment");
    for (command, advice) in [(ANALYZE, "graphmoot analyze --resume a-"), (&experiment, "The same command resumes")] {
        let ran = sandbox.try_run(command).await;
        let error = ran.stderr.lines().last().unwrap();
        assert_eq!(ran.code, Some(1));
        assert!(error.contains("HTTP 401") && error.contains(advice), "{error}");
    }
}
