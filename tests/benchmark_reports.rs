//! What reports say when runs differ in their graphs, or when a service reports no usage.

use serde_json::{Value, json};

use crate::formats::restored_with;
use crate::support::Sandbox;
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::{ScriptedLlm, delta, ending, event_stream};

const SLICE: &str = "--k 1 --modification add_edge --question node_count --encoding incident --prompting zero_shot";

/// It gives this reply to everything, and never a usage.
pub async fn llm_without_usage(reply: &'static str) -> ScriptedLlm {
    ScriptedLlm::serving(move |_, _| event_stream(&[delta("content", reply), ending("stop", Value::Null)])).await
}

async fn run_on(sandbox: &Sandbox, edges: &str, flags: &str) -> String {
    sandbox.write("graph.txt", edges);
    let command = format!("modqa run --model openai/m --graph graph.txt --graphs 3 --price 1,2 {SLICE} {flags}");
    sandbox.run(&command).await.last_line().to_owned()
}

/// The line of a printed table that starts so, with single spaces.
fn line_of(report: &str, start: &str) -> String {
    let line = report.lines().find(|line| line.starts_with(start)).unwrap_or_else(|| panic!("{start}: {report}"));
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn runs_on_other_graphs_are_not_paired_and_unreported_usage_is_estimated_also_in_older_runs() {
    let llm = llm_without_usage("There are 5 nodes.").await;
    let sandbox = llm.sandbox();
    let path = run_on(&sandbox, "a b\nb c\nc d\nd e\n", "").await;
    let star = run_on(&sandbox, "a b\na c\na d\na e\n", "").await;
    let path_again = run_on(&sandbox, "a b\nb c\nc d\nd e\n", "--max-tokens 99").await;
    let command = format!("modqa report {path} {star} {path_again}");
    let report = sandbox.run(&command).await.stdout;
    let comparison = |run: &str| line_of(&report, &format!("m ({run}) against"));
    assert!(
        comparison(&star)
            .ends_with(") 0 none: no problem has a response in both runs, whose graphs or questions may differ"),
        "{report}"
    );
    assert!(comparison(&path_again).contains(") 3 "), "{report}");
    assert!(line_of(&report, "Tokens in / out").starts_with("Tokens in / out not reported (estimate: "), "{report}");
    assert!(line_of(&report, "Cost").starts_with("Cost not reported (estimate: 0.000"), "{report}");

    let mut older_rows = 0;
    let older = restored_with(&sandbox, |line| {
        let Some(summary) = line.pointer_mut("/row/values/summary") else { return };
        let mut row: serde_json::Map<String, Value> = serde_json::from_str(summary.as_str().unwrap()).unwrap();
        row.remove("estimated_usage");
        older_rows += usize::from(row.remove("problem").is_some());
        *summary = json!(row).to_string().into();
    })
    .await;
    assert!(older_rows >= 9, "{older_rows}");
    for _ in 0..2 {
        assert_eq!(older.run(&command).await.stdout, report);
    }
}

#[tokio::test]
async fn an_analysis_without_reported_usage_gives_an_estimate_as_its_cost() {
    let llm = llm_without_usage("Answer: games\nAnalysis: it is fun.").await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let flags = "--model openai/m --agents gcn,mlp --trial 0 --max-conflicts 2 --price 1,2";
    let said = sandbox.run(&format!("analyze own --out out {flags}")).await.stdout;
    assert!(said.contains("It took about") && said.contains("was not reported"), "{said}");
    let report = sandbox.json("out/report.json");
    assert_eq!(report["usage"], json!({"input_tokens": 0, "output_tokens": 0}));
    assert_eq!(report["unreported"]["replies"], llm.prompts().len());
    let estimate =
        ["input_tokens", "output_tokens"].map(|kind| report["unreported"]["estimate"][kind].as_f64().unwrap());
    assert!(estimate[0] > 1000.0 && estimate[1] > 10.0, "{estimate:?}");
    let cost = &report["effect"]["cost"];
    assert_eq!([&cost["tokens"], &cost["is_estimate"]], [&json!(estimate[0] + estimate[1]), &json!(true)]);
    assert!((cost["money"].as_f64().unwrap() * 1e6 - estimate[0] - 2.0 * estimate[1]).abs() < 1e-6, "{cost}");
}
