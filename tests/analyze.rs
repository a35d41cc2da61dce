//! `graphmoot analyze`, with real GNNs and a scripted panel. The browser tests debate with a real model.

use std::collections::BTreeSet;

use crate::support::scripted_llm::ScriptedLlm;
use crate::support::{Ran, Sandbox, interrupt};

/// The cells of each row but the header. No cell in these tests holds a comma.
fn predictions(sandbox: &Sandbox, folder: &str) -> Vec<Vec<String>> {
    let text = sandbox.read(&format!("{folder}/predictions.csv"));
    assert!(text.starts_with("id,prediction,confidence,decided_by,"));
    text.lines().skip(1).map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

fn decided_by(rows: &[Vec<String>], whom: &str) -> usize {
    rows.iter().filter(|row| row[3] == whom).count()
}

#[tokio::test]
async fn the_paper_preset_debates_in_full_and_the_report_agrees_with_the_predictions() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    sandbox.run("analyze debian --out out --model openai/m --preset paper").await;
    let (report, rows) = (sandbox.json("out/report.json"), predictions(&sandbox, "out"));
    let conflicts = report["conflicts"].as_u64().unwrap() as usize;
    assert!(rows.len() == 3784 && conflicts > 5 && decided_by(&rows, "panel") == conflicts);
    // Four experts and a summary, in the first round and in three reflections.
    assert_eq!(
        [llm.prompts().len(), sandbox.read("out/transcripts.jsonl").lines().count()],
        [20 * conflicts, conflicts]
    );

    let labels =
        include_str!("../static/data/debian/nodes.csv").lines().skip(1).map(|line| line.rsplit(',').next().unwrap());
    let tested: Vec<(&Vec<String>, &str)> = rows.iter().zip(labels).filter(|(row, _)| row[4] == "test").collect();
    for (name, column) in [("final", 1), ("gnn_vote", 5), ("gcn", 6), ("gat", 7)] {
        let accuracy = tested.iter().filter(|(row, label)| row[column] == *label).count() as f64 / tested.len() as f64;
        assert!(
            accuracy > 0.89 && (report["scores"][name]["micro_f1"].as_f64().unwrap() - accuracy).abs() < 1e-9,
            "{name}"
        );
    }
    let broken = tested.iter().filter(|(row, label)| row[5] == *label && row[1] != *label).map(|(row, _)| &row[0]);
    assert_eq!(report["broken"], serde_json::json!(broken.collect::<Vec<_>>()));
    assert!(!report["broken"].as_array().unwrap().is_empty(), "a panel that always says games should do harm");
}

#[tokio::test]
async fn an_interrupted_run_still_predicts_every_node_and_resumes_without_asking_twice() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    // One debate, and the experts of the next.
    llm.answer_only(9);
    let process = sandbox.spawn("analyze debian --out out --model openai/m --max-conflicts 3");
    llm.wait_for_requests(10).await;
    interrupt(&process).await;
    assert_eq!(Ran::of(process).await.code, Some(130));
    let (report, rows) = (sandbox.json("out/report.json"), predictions(&sandbox, "out"));
    assert!(
        report["status"] == "stopped"
            && rows.len() == 3784
            && decided_by(&rows, "panel") == 1
            && decided_by(&rows, "gnn_vote") > 5
    );

    llm.answer_only(usize::MAX);
    sandbox.run(&format!("analyze --resume {} --out out", report["run"].as_str().unwrap())).await;
    assert_eq!([decided_by(&predictions(&sandbox, "out"), "panel"), llm.prompts().len()], [3, 3 * 5 + 1]);
}

#[tokio::test]
async fn a_service_that_fails_midway_loses_no_predictions() {
    let llm = ScriptedLlm::start(|_| Err(401)).await;
    let sandbox = llm.sandbox();
    let ran = sandbox.try_run("analyze debian --out out --model openai/m").await;
    assert!(ran.code == Some(1) && ran.stderr.lines().last().unwrap().contains("HTTP 401"), "{}", ran.stderr);
    assert_eq!(predictions(&sandbox, "out").len(), 3784);
}

/// A noisy graph of three classes, in which every tenth node is unlabelled and every fifth is a test node.
fn write_own_graph(sandbox: &Sandbox, test_label: Option<&str>) {
    let node = |id: usize| {
        let class = ["games", "=cmd", "é"][id % 3];
        let (label, split) = match id % 10 {
            0 => ("", ""),
            1 | 2 => (test_label.unwrap_or(class), "test"),
            3 => (class, "val"),
            _ => (class, "train"),
        };
        format!("{id:03},word{} word{},{label},{split}\n", id * id % 7, id % 6 + id % 4)
    };
    let edge = |id: usize| format!("{id:03},{:03}\n{id:03},{:03}\n", (id + 3) % 200, id * 37 % 200);
    sandbox.write("own/nodes.csv", format!("id,title,label,split\n{}", (0..200).map(node).collect::<String>()));
    sandbox.write("own/edges.csv", format!("source,target\n{}", (0..200).map(edge).collect::<String>()));
}

#[tokio::test]
async fn a_users_graph_is_predicted_in_its_own_names_and_its_test_labels_change_nothing() {
    let mut runs = Vec::new();
    for test_label in [None, Some("secret")] {
        let llm = ScriptedLlm::panel().await;
        let sandbox = llm.sandbox();
        write_own_graph(&sandbox, test_label);
        sandbox.run("analyze own --out out --model openai/m").await;
        runs.push((predictions(&sandbox, "out"), BTreeSet::from_iter(llm.prompts())));
    }
    assert!(runs[0] == runs[1] && !runs[0].1.is_empty());
    let rows = &runs[0].0;
    assert_eq!((rows[7][0].as_str(), rows[10][4].as_str()), ("007", "unlabelled"));
    assert_eq!(rows.iter().map(|row| row[1].as_str()).collect::<BTreeSet<_>>(), ["'=cmd", "games", "é"].into());
}

#[tokio::test]
#[ignore = "needs GRAPHMOOT_DATA_MIRROR"]
async fn gcn_and_gat_each_reach_86_percent_on_cora_over_five_seeds() {
    let sandbox = Sandbox::new();
    let mut sums = [0.0; 2];
    for seed in 0..5 {
        sandbox.run(&format!("analyze cora --out out --model none --seed {seed}")).await;
        let scores = sandbox.json("out/report.json")["scores"].take();
        sums.iter_mut()
            .zip(["gcn", "gat"])
            .for_each(|(sum, agent)| *sum += scores[agent]["micro_f1"].as_f64().unwrap());
    }
    assert!(sums.iter().all(|sum| sum / 5.0 >= 0.86), "{sums:?}");
}
