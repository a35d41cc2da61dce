//! The default preset from end to end: mixed agents, the trial, budgets, and suspect labels.

use serde_json::Value;

use crate::support::Sandbox;
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::{ScriptedLlm, TOKENS_A_REPLY};

/// Its experts work out a node's class from the number in its text, which the GNNs cannot.
pub async fn knowing_panel() -> ScriptedLlm {
    ScriptedLlm::start(|prompt| {
        let Some((_, number)) = prompt.split_once("Target: \"number") else {
            return Ok("Key insights: none".to_owned());
        };
        Ok(format!(
            "Answer: {}\nAnalysis: by its number.",
            OwnGraph::CLASSES[number.split('"').next().unwrap().parse::<usize>().unwrap() % 3]
        ))
    })
    .await
}

pub async fn analyze_numbered(sandbox: &Sandbox, flags: &str) -> Value {
    OwnGraph { has_numbers_for_text: true, ..OwnGraph::default() }.write(sandbox);
    let ran = sandbox.try_run(&format!("analyze own --out out --model openai/m --agents gcn,mlp {flags}")).await;
    let report = sandbox.json("out/report.json");
    assert_eq!(ran.stdout.lines().next(), report["headline"][0].as_str(), "{}", ran.stderr);
    report
}

#[tokio::test]
async fn a_panel_that_knows_decides_and_one_that_does_not_leaves_the_vote_standing() {
    let llm = knowing_panel().await;
    let sandbox = llm.sandbox();
    let report = analyze_numbered(&sandbox, "--max-conflicts 60 --price 1,2").await;
    assert_eq!(report["check"]["passed"], true, "{}", report["headline"]);
    assert_eq!(report["scores"]["final"]["micro_f1"], 1.0, "{}", report["headline"]);
    assert!(report["headline"][0].as_str().unwrap().starts_with("The debate helped"));
    assert!(report["effect"]["cost_per_fixed"]["money"].is_f64());
    let [single, whole] = ["single_question", "whole_debate"].map(|way| &report["effect"][way]);
    let debated = single["right"]["trials"].as_u64().unwrap() as usize;
    assert!(debated > 0, "{single}");
    assert_eq!(single["right"]["hits"], debated, "{single}");
    assert_eq!(whole["right"], single["right"], "{single}");
    assert_eq!([&single["tokens"], &whole["tokens"]], [debated * TOKENS_A_REPLY, 5 * debated * TOKENS_A_REPLY]);
    assert!(!sandbox.read("out/predictions.csv").contains(",panel,val,"));
    assert!(sandbox.read("out/budget.svg").contains("Riskiest first"));

    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    let report = analyze_numbered(&sandbox, "--max-conflicts 60").await;
    assert_eq!(report["check"]["passed"], false);
    assert_eq!(report["scores"]["final"], report["scores"]["gnn_vote"]);
    assert_eq!(report["debated"], 5);
    assert!(!sandbox.read("out/predictions.csv").contains(",panel,"));
}

#[tokio::test]
async fn the_trial_leaves_half_of_a_budget_and_a_larger_budget_resumes_the_run() {
    let llm = knowing_panel().await;
    let sandbox = llm.sandbox();
    let run = analyze_numbered(&sandbox, "--max-minutes 0 --experts 1 --max-tokens 10").await["run"].take();
    let resume = format!("analyze --resume {} --out out --max-minutes 60", run.as_str().unwrap());
    assert!(llm.prompts().is_empty());
    sandbox.try_run(&format!("{resume} --cap-tokens 5600")).await;
    let report = sandbox.json("out/report.json");
    assert_eq!(report["check"]["vote_right"]["trials"], 2800 / (2 * TOKENS_A_REPLY) + 1);
    assert!(report["debated"].as_u64() > Some(0));
    assert!(llm.prompts().len() * TOKENS_A_REPLY <= 5600);
    sandbox.run(&format!("{resume} --cap-tokens 99999 --max-conflicts 20")).await;
    assert_eq!(sandbox.json("out/report.json")["routed"], 20);
}

#[tokio::test]
async fn experts_wait_for_the_first_where_a_service_could_cache_what_they_share() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    sandbox.write("own/nodes.csv", sandbox.read("own/nodes.csv").replace("word", &"long word ".repeat(200)));
    llm.answer_only(0);
    let _process = sandbox.spawn("analyze own --out out --model openai/m --agents gcn --description-tokens 4000");
    llm.wait_for_requests(1).await;
    tokio::time::sleep(std::time::Duration::from_millis(300)).await;
    assert_eq!(llm.prompts().len(), 1);
    llm.answer_only(1);
    llm.wait_for_requests(4).await;
}

#[tokio::test]
async fn the_default_agents_find_the_labels_that_were_swapped() {
    let sandbox = Sandbox::new();
    let swapped = [5, 40, 77];
    let node = |id: usize| {
        let label = ["pets", "cars"][(id + usize::from(swapped.contains(&id))) % 2];
        format!(
            "{id},{} {id},{label}\n",
            [["a furry cat", "a barking dog"], ["a fast engine", "four wheels"]][id % 2][id / 2 % 2]
        )
    };
    sandbox.write("own/nodes.csv", format!("id,text,label\n{}", (0..120).map(node).collect::<String>()));
    sandbox.write(
        "own/edges.csv",
        format!("source,target\n{}", (0..118).map(|id| format!("{id},{}\n", id + 2)).collect::<String>()),
    );
    let ran = sandbox.run("suspects own --out out").await;
    let listed = sandbox.read("out/suspects.csv");
    let mut ids: Vec<usize> =
        listed.lines().skip(1).map(|line| line.split(',').next().unwrap().parse().unwrap()).collect();
    ids.sort_unstable();
    assert_eq!(ids, swapped, "{listed}");
    assert!(listed.contains("\n40,cars,pets,"), "{listed}");
    assert!(ran.stdout.contains("3 of 120"), "{listed}");
    assert!(ran.stderr.contains("Training SGC on sentence embeddings"));
    sandbox.try_run("suspects own --out out --agents gcn,gcn").await.assert_fails_in_one_line("among the agents twice");
}
