//! `graphmoot analyze`, with real GNNs and a scripted panel. The browser tests debate with a real model.

use std::collections::BTreeSet;

use crate::support::own_graph::OwnGraph;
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
    let report = sandbox.json("out/report.json");
    let rows = predictions(&sandbox, "out");
    let conflicts = report["conflicts"].as_u64().unwrap() as usize;
    assert_eq!(rows.len(), 3784);
    assert!(conflicts > 5);
    assert_eq!(decided_by(&rows, "panel"), conflicts);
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
        assert!(accuracy > 0.89, "{name}");
        assert!((report["scores"][name]["micro_f1"].as_f64().unwrap() - accuracy).abs() < 1e-9, "{name}");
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
    let process =
        sandbox.spawn("analyze debian --out out --model openai/m --agents gcn,gat --trial 0 --max-conflicts 3");
    llm.wait_for_requests(10).await;
    interrupt(&process).await;
    assert_eq!(Ran::of(process).await.code, Some(130));
    let report = sandbox.json("out/report.json");
    let rows = predictions(&sandbox, "out");
    assert_eq!(report["status"], "stopped");
    assert_eq!(rows.len(), 3784);
    assert_eq!(decided_by(&rows, "panel"), 1);
    assert!(decided_by(&rows, "gnn_vote") > 5);

    llm.answer_only(usize::MAX);
    sandbox.run(&format!("analyze --resume {} --out out", report["run"].as_str().unwrap())).await;
    assert_eq!([decided_by(&predictions(&sandbox, "out"), "panel"), llm.prompts().len()], [3, 3 * 5 + 1]);
}

#[tokio::test]
async fn a_service_that_fails_midway_loses_no_predictions() {
    let llm = ScriptedLlm::start(|_| Err(401)).await;
    let sandbox = llm.sandbox();
    let ran = sandbox.try_run("analyze debian --out out --model openai/m --agents gcn,gat").await;
    assert_eq!(ran.code, Some(1), "{}", ran.stderr);
    assert!(ran.stderr.lines().last().unwrap().contains("HTTP 401"), "{}", ran.stderr);
    assert_eq!(predictions(&sandbox, "out").len(), 3784);
}

#[tokio::test]
async fn a_users_graph_is_predicted_in_its_own_names_and_its_test_labels_change_no_prompt_and_no_prediction() {
    for (is_rich, agents) in [(false, "gcn,gat"), (true, "graphsage,revgnn,hgt,hinormer")] {
        let mut runs = Vec::new();
        for test_label in [None, Some("secret|games")] {
            let llm = ScriptedLlm::panel().await;
            let sandbox = llm.sandbox();
            OwnGraph { test_label, is_rich, ..OwnGraph::default() }.write(&sandbox);
            sandbox.run(&format!("analyze own --out out --model openai/m --agents {agents} --epochs 30")).await;
            runs.push((predictions(&sandbox, "out"), BTreeSet::from_iter(llm.prompts())));
        }
        let (rows, prompts) = &runs[0];
        assert_eq!(runs[0], runs[1]);
        assert!(!prompts.is_empty());
        assert_eq!((rows[7][0].as_str(), rows[10][4].as_str()), ("007", "unlabelled"));
        let answers: BTreeSet<&str> = rows.iter().map(|row| row[1].as_str()).collect();
        assert!(answers.is_superset(&["'=cmd", "games", "é"].into()), "{answers:?}");
        assert_eq!(answers.contains("even|games"), is_rich, "{answers:?}");
        assert_eq!(
            prompts.iter().any(|prompt| prompt.contains("- book \"word") && prompt.contains("(link: cites)")),
            is_rich
        );
    }
}

#[tokio::test]
async fn links_are_debated_and_scored_and_the_users_own_pairs_are_predicted() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    sandbox.write("own/pairs.csv", "source,target\n101,007\n");
    sandbox.run("analyze own --out out --model openai/m --preset paper").await;
    let text = sandbox.read("out/predictions.csv");
    let edges = sandbox.read("own/edges.csv");
    let report = sandbox.json("out/report.json");
    assert!(text.starts_with("source,target,prediction,confidence,decided_by,split,"));
    assert!(text.contains("\n007,101,"));
    let rows: Vec<Vec<&str>> =
        text.lines().map(|line| line.split(',').collect::<Vec<_>>()).filter(|row| row[5] == "test").collect();
    let is_link = |row: &Vec<&str>| {
        [[0, 1], [1, 0]].iter().any(|ends| edges.contains(&format!("\n{},{},", row[ends[0]], row[ends[1]])))
    };
    let yes_share =
        |row: &Vec<&str>| row[3].parse::<f64>().map(|share| if row[2] == "yes" { share } else { 1.0 - share }).unwrap();
    let (links, others): (Vec<_>, Vec<_>) = rows.iter().partition(|row| is_link(row));
    let wins = links.iter().flat_map(|link| {
        others.iter().map(|other| f64::from(yes_share(link).total_cmp(&yes_share(other)) as i8 + 1) / 2.0)
    });
    let auc = wins.sum::<f64>() / (links.len() * others.len()) as f64;
    let accuracy = rows.iter().filter(|row| (row[2] == "yes") == is_link(row)).count() as f64 / rows.len() as f64;
    let found = ["auc", "accuracy"].map(|metric| report["scores"]["final"][metric].as_f64().unwrap());
    assert_eq!(links.len(), others.len(), "{found:?} {auc} {accuracy}");
    assert!((found[0] - auc).abs() < 2e-3, "{found:?} {auc} {accuracy}");
    assert_eq!(found[1], accuracy, "{found:?} {auc} {accuracy}");
    assert!(report["debated"].as_u64().unwrap() > 0);
    assert!(rows.iter().filter(|row| row[4] == "panel").all(|row| row[2] == "yes"));
}

#[tokio::test]
#[ignore = "needs GRAPHMOOT_DATA_MIRROR"]
async fn gcn_and_gat_each_reach_86_percent_on_cora_over_five_seeds() {
    let sandbox = Sandbox::new();
    let mut sums = [0.0; 2];
    for seed in 0..5 {
        sandbox.run(&format!("analyze cora --out out --model none --preset paper --seed {seed}")).await;
        let scores = sandbox.json("out/report.json")["scores"].take();
        sums.iter_mut()
            .zip(["gcn", "gat"])
            .for_each(|(sum, agent)| *sum += scores[agent]["micro_f1"].as_f64().unwrap());
    }
    assert!(sums.iter().all(|sum| sum / 5.0 >= 0.86), "{sums:?}");
}
