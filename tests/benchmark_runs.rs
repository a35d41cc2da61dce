//! `graphmoot modqa run`, and what is done with a run afterwards.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::{Value, json};

use crate::support::scripted_llm::{KEY, ScriptedLlm, TOKENS_A_REPLY};
use crate::support::{Ran, Sandbox, interrupt};

/// Forty items, each with a prompt of its own.
const SLICE: &str = "--graphs 5 --k 1,2 --modification add_edge,remove_edge,add_node,remove_node --question node_count \
    --encoding incident --prompting zero_shot --max-tokens 20";

/// Counts the nodes that the prompt starts with, and so is right only where no node is added or removed.
pub async fn counting_llm() -> ScriptedLlm {
    ScriptedLlm::start(|prompt| Ok(format!("There are {} nodes.", prompt.lines().next().unwrap().split(',').count())))
        .await
}

fn run_command(flags: &str) -> String {
    format!("modqa run --model openai/m {SLICE} {flags}")
}

async fn exported(sandbox: &Sandbox, run: &str) -> Vec<Value> {
    sandbox.run(&format!("modqa export {run}")).await.json_lines()
}

#[tokio::test]
async fn a_run_is_estimated_asked_once_reported_and_graded_again_for_free() {
    let llm = counting_llm().await;
    let sandbox = llm.sandbox();
    let estimate = sandbox.run(&run_command("--estimate --price 1,2")).await.stdout;
    assert!(estimate.starts_with("40 items: about"), "{estimate}");
    assert!(estimate.contains("costs about"), "{estimate}");
    assert!(llm.prompts().is_empty(), "{estimate}");
    let first = sandbox.run(&run_command("--price 1000,10000")).await;
    let run = first.last_line();
    assert!(first.stderr.starts_with("40 items: about"), "{}", first.stderr);
    assert_eq!(sandbox.run(&run_command("--concurrency 9")).await.last_line(), run);
    assert!(
        sandbox
            .run(&format!("modqa regrade {run}"))
            .await
            .stdout
            .contains("40 responses with grader 4: 0 outcomes changed")
    );
    assert_eq!(llm.prompts().len(), 40);

    let table = sandbox.run(&format!("modqa report {run} --out report")).await.stdout;
    assert!(table.contains("## Accuracy against k: add edge"), "{table}");
    assert!(table.contains("100.0% (56.6 to 100.0), 5 of 5"), "{table}");
    assert!(table.lines().any(|line| line.starts_with("Cost") && line.ends_with("8.0000")), "{table}");
    assert_eq!(sandbox.read("report/cells.csv").lines().count(), 1 + 4 * 2);
    assert!(sandbox.read("report/k-add_node.svg").starts_with("<svg"));
    assert!(sandbox.read("report/report.html").matches("<svg").count() > 5);

    let larger = sandbox.run(&run_command("--k 3")).await;
    let cached = exported(&sandbox, larger.last_line()).await.iter().filter(|item| item["cached"] == true).count();
    assert_eq!((cached, llm.prompts().len()), (40, 60));
    sandbox.run(&run_command("--repeat 1")).await;
    assert_eq!(llm.prompts().len(), 100);
}

#[tokio::test]
async fn after_ctrl_c_and_after_kill_9_no_stored_reply_is_asked_for_again() {
    let llm = counting_llm().await;
    let sandbox = llm.sandbox();
    // A request is sent only when an earlier reply has been stored, so three are in flight at each stop.
    llm.answer_only(10);
    let process = sandbox.spawn(&run_command("--concurrency 3"));
    llm.wait_for_requests(13).await;
    interrupt(&process).await;
    let stopped = Ran::of(process).await;
    assert_eq!((stopped.code, exported(&sandbox, stopped.last_line()).await.len()), (Some(130), 10));

    llm.answer_only(23);
    let mut process = sandbox.spawn(&run_command("--concurrency 3"));
    llm.wait_for_requests(26).await;
    sandbox.try_run(&run_command("")).await.assert_fails_in_one_line("another process is working on the run");
    process.kill().await.unwrap();

    llm.answer_only(usize::MAX);
    assert_eq!(sandbox.run(&run_command("")).await.last_line(), stopped.last_line());
    assert_eq!((llm.prompts().len(), exported(&sandbox, stopped.last_line()).await.len()), (40 + 3 + 3, 40));
}

#[tokio::test]
async fn a_cap_is_never_passed_and_a_higher_one_resumes_the_run() {
    let llm = counting_llm().await;
    let sandbox = llm.sandbox();
    let spent = || llm.prompts().len() * TOKENS_A_REPLY;
    for _ in 0..2 {
        let paused = sandbox.try_run(&run_command("--concurrency 50 --cap-tokens 2500")).await;
        assert_eq!(paused.code, Some(3), "{}", paused.stderr);
        assert!(paused.stderr.contains("its cap"), "{}", paused.stderr);
        assert!((1..=2500).contains(&spent()), "{}", paused.stderr);
    }
    // At this price a unit of money is a token.
    assert_eq!(sandbox.try_run(&run_command("--concurrency 50 --cap-money 3500 --price 1e6,1e6")).await.code, Some(3));
    assert!(spent() <= 3500);
    sandbox.run(&run_command("--cap-tokens 1000000")).await;
    assert_eq!(llm.prompts().len(), 40);
}

#[tokio::test]
async fn only_the_failures_are_retried_and_the_key_is_stored_nowhere() {
    let is_mended = Arc::new(AtomicBool::new(false));
    let mended = is_mended.clone();
    let llm =
        ScriptedLlm::start(
            move |prompt| if prompt.contains("2: ") && !mended.load(SeqCst) { Err(400) } else { Ok("7".into()) },
        )
        .await;
    let sandbox = llm.sandbox();
    let first = sandbox.run(&run_command("")).await;
    let failures = async || {
        exported(&sandbox, first.last_line())
            .await
            .iter()
            .filter(|item| item["verdict"]["outcome"] == "service_error")
            .count()
    };
    assert_eq!(failures().await, 20);
    assert!(first.stderr.contains("20 requests failed"));
    for file in std::fs::read_dir(sandbox.path("home")).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(KEY));
    }
    is_mended.store(true, SeqCst);
    sandbox.run(&run_command("")).await;
    assert_eq!(llm.prompts().len(), 40);
    sandbox.run(&run_command("--retry-failed")).await;
    assert_eq!((failures().await, llm.prompts().len()), (0, 60));
}

#[tokio::test]
async fn batch_results_come_back_in_any_order_as_a_run() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("modqa batch --model openai/gpt --out batch {SLICE}")).await;
    let requests: Vec<Value> =
        sandbox.read("batch/batch-001.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let items = sandbox.run(&format!("modqa generate {}", SLICE.replace("--max-tokens 20", ""))).await.json_lines();
    let body = json!({"model": "gpt", "messages": [{"role": "user", "content": items[0]["prompt"]}], "max_tokens": 20, "temperature": 0});
    assert_eq!(
        requests[0],
        json!({"custom_id": items[0]["id"], "method": "POST", "url": "/v1/chat/completions", "body": body})
    );

    let result = |(number, item): (usize, &Value)| {
        let body = json!({"model": "gpt-1", "choices": [{"message": {"content": item["answer"].to_string()}, "finish_reason": "stop"}]});
        match number {
            39 => {
                json!({"custom_id": item["id"], "response": null, "error": {"code": "batch_expired", "message": "Expired"}})
            }
            5 => {
                json!({"custom_id": item["id"], "response": {"status_code": 400, "body": {"error": {"message": "Bad"}}}, "error": null})
            }
            _ => json!({"custom_id": item["id"], "response": {"status_code": 200, "body": body}, "error": null}),
        }
    };
    sandbox.write(
        "results.jsonl",
        items.iter().enumerate().rev().map(result).map(|line| format!("{line}\n")).collect::<String>(),
    );
    let imported = exported(&sandbox, sandbox.run("modqa import results.jsonl").await.last_line()).await;
    let count = |outcome: &str| {
        imported.iter().filter(|item| item["verdict"]["outcome"] == outcome && item["model"] == "gpt-1").count()
    };
    assert_eq!([count("correct"), count("service_error")], [38, 2]);
}

#[tokio::test]
async fn anyones_responses_import_and_an_export_imports_unchanged() {
    let sandbox = Sandbox::new();
    let cases = include_str!("fixtures/grading.jsonl");
    let extra = r#"{"id": "random-s0-0/mix/k1/cycle/got/map", "response": "Yes"}
        {"id": "nothing", "response": "Yes"}"#;
    sandbox.write("theirs.jsonl", format!("{cases}{extra}\n{}", cases.lines().next().unwrap()));
    assert!(
        sandbox.try_run("modqa import theirs.jsonl").await.stderr.ends_with("no line names its model: give --model\n")
    );
    let ran = sandbox.try_run("modqa import theirs.jsonl --model theirs").await;
    assert_eq!(ran.code, Some(1));
    assert!(ran.stderr.contains("line 107: the line has no `graph`"));
    assert!(ran.stderr.contains("line 108: an earlier line"));
    let export = sandbox.run(&format!("modqa export {}", ran.last_line())).await;
    assert_eq!(export.json_lines().len(), 106);

    sandbox.write("export.jsonl", &export.stdout);
    assert_eq!(
        exported(&sandbox, sandbox.run("modqa import export.jsonl").await.last_line()).await,
        export.json_lines()
    );
}

#[tokio::test]
async fn the_recordings_are_labelled_and_their_stored_verdicts_are_this_graders() {
    let sandbox = Sandbox::new();
    for model in ["SmolLM3-3B", "SmolLM2-360M-Instruct", "SmolLM2-135M-Instruct"] {
        let run = format!("recorded-{}", model.trim_end_matches("-Instruct").to_lowercase());
        let path = format!("{}/../../static/recordings/{run}.jsonl", env!("CARGO_MANIFEST_DIR"));
        let export = sandbox.run(&format!("modqa export {run}")).await;
        assert!(export.stdout == std::fs::read_to_string(path).unwrap(), "export {run} again");
        let labels: BTreeSet<String> =
            export.json_lines().iter().map(|item| format!("{} {}", item["model"], item["date"].is_string())).collect();
        assert_eq!(labels, [format!("\"local/HuggingFaceTB/{model}\" true")].into());
    }
}

/// Five responses on a graph with 2 edges. The grader reads only the first.
fn write_responses_in_riddles(sandbox: &Sandbox) {
    let responses = ["2 edges", "A couple.", "<think>SECRET</think>A trio.", "Who can say.", "A brace."];
    let line = |(id, response)| {
        let line = json!({"id": id, "model": "riddler", "graph": {"nodes": 3, "edges": [[0, 1]]}, "encoding": "incident",
            "operations": [{"op": "add_edge", "u": 1, "v": 2}], "question": {"kind": "edge_count"}, "response": response});
        format!("{line}\n")
    };
    sandbox.write("riddles.jsonl", responses.into_iter().enumerate().map(line).collect::<String>());
}

fn restate_riddle(prompt: &str) -> String {
    let answers = [("couple", "2"), ("brace", "2"), ("trio", "3")];
    answers.into_iter().find(|(word, _)| prompt.contains(word)).map_or("UNCLEAR", |(_, number)| number).to_owned()
}

fn outcomes(items: &[Value]) -> Vec<String> {
    let mark = |item: &Value| if item["verdict"]["restated_by"] == "openai/m" { " (restated)" } else { "" };
    items.iter().map(|item| format!("{}{}", item["verdict"]["outcome"].as_str().unwrap(), mark(item))).collect()
}

#[tokio::test]
async fn an_extractor_restates_only_the_unreadable_and_its_verdicts_stay_marked() {
    let llm = ScriptedLlm::start(|prompt| Ok(restate_riddle(prompt))).await;
    let sandbox = llm.sandbox();
    write_responses_in_riddles(&sandbox);
    let import = sandbox.run("modqa import riddles.jsonl").await;
    let run = import.last_line();
    for _ in 0..2 {
        let said = sandbox.run(&format!("modqa regrade {run} --extractor openai/m")).await.stdout;
        assert!(said.contains("Of 4 unreadable responses, openai/m restated 2 as correct and 1 as wrong"), "{said}");
    }
    assert_eq!(llm.prompts().len(), 4);
    for prompt in llm.prompts() {
        // So neither the graph nor its count of edges is in it.
        assert!(!prompt.contains(|letter: char| letter.is_ascii_digit()) && !prompt.contains("SECRET"), "{prompt}");
    }
    sandbox.run(&format!("modqa regrade {run}")).await;
    let export = sandbox.run(&format!("modqa export {run}")).await;
    let items = export.json_lines();
    assert_eq!(
        outcomes(&items),
        ["correct", "correct (restated)", "wrong (restated)", "unreadable", "correct (restated)"]
    );
    assert_eq!(items[1]["restated"], json!({"model": "openai/m", "text": "2"}));

    let report = sandbox.run(&format!("modqa report {run} --out report")).await.stdout;
    let row = |name: &str| report.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim();
    assert!(row("Accuracy").starts_with("60.0%"), "{report}");
    assert!(row("Accuracy without restating").starts_with("20.0%"), "{report}");
    assert_eq!([row("Restated, of the correct"), row("Restated, of the wrong")], ["2", "1"]);
    assert!(sandbox.read("report/cells.csv").contains(",0,2,1,5,"));

    sandbox.write("export.jsonl", &export.stdout);
    assert_eq!(exported(&sandbox, sandbox.run("modqa import export.jsonl").await.last_line()).await, items);
    sandbox.run("backup backup.gz").await;
    let restored = Sandbox::new();
    restored.write("backup.gz", std::fs::read(sandbox.path("backup.gz")).unwrap());
    restored.run("restore backup.gz").await;
    restored.run(&format!("modqa regrade {run}")).await;
    assert_eq!(exported(&restored, run).await, items);
}

#[tokio::test]
async fn restating_keeps_what_it_has_at_a_cap_and_goes_on_past_a_failure() {
    let llm =
        ScriptedLlm::start(|prompt| if prompt.contains("trio") { Err(400) } else { Ok(restate_riddle(prompt)) }).await;
    let sandbox = llm.sandbox();
    write_responses_in_riddles(&sandbox);
    let import = sandbox.run("modqa import riddles.jsonl").await;
    let run = import.last_line();
    let command = format!("modqa regrade {run} --extractor openai/m --max-tokens 10 --concurrency 1");
    // One request's worst case fits, and a second one's does not.
    let paused = sandbox.try_run(&format!("{command} --cap-tokens 560")).await;
    assert_eq!((paused.code, llm.prompts().len()), (Some(3), 1), "{}", paused.stderr);
    assert_eq!(outcomes(&exported(&sandbox, run).await)[1..3], ["correct (restated)", "unreadable"]);

    let failed = sandbox.try_run(&command).await;
    assert_eq!((failed.code, llm.prompts().len()), (Some(1), 4), "{}", failed.stderr);
    assert!(failed.stderr.contains("1 response could not be restated"), "{}", failed.stderr);
    assert_eq!(outcomes(&exported(&sandbox, run).await)[2..], ["unreadable", "unreadable", "correct (restated)"]);
}
