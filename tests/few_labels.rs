//! `graphmoot analyze` on a graph with few labels.

use crate::support::Sandbox;
use crate::support::scripted_llm::ScriptedLlm;

/// Writes the sample to the folder `few`, with the labels of only its first three nodes of each class.
fn write_sample_with_30_labels(sandbox: &Sandbox) {
    let mut seen = Vec::new();
    let mut row = |line: &'static str| {
        let (node, label) = line.rsplit_once(',').unwrap();
        seen.push(label);
        let is_kept = seen.iter().filter(|own| **own == label).count() <= 3;
        format!("{node},{}\n", if is_kept { label } else { "" })
    };
    sandbox.write(
        "few/nodes.csv",
        include_str!("../static/data/debian/nodes.csv").lines().map(&mut row).collect::<String>(),
    );
    sandbox.write("few/edges.csv", include_str!("../static/data/debian/edges.csv"));
    sandbox.write("few/labels.csv", "label,description\ngames,things to play\n");
}

#[tokio::test]
async fn thirty_labels_are_all_trained_on_and_the_score_and_the_trial_come_from_cross_validation() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    write_sample_with_30_labels(&sandbox);
    let ran = sandbox.run("analyze few --out out --model openai/m --features tfidf --epochs 25").await;
    let report = sandbox.json("out/report.json");
    assert_eq!(report["splits"], serde_json::json!({"train": 30, "unlabelled": 3754}));
    assert_eq!(report["scored_on"], "cross_validation");
    assert_eq!(report["check"]["vote_right"]["trials"], 30);
    let vote = &report["intervals"]["gnn_vote"]["micro_f1"];
    let [low, value, high] = ["low", "value", "high"].map(|part| vote[part].as_f64().unwrap());
    assert!(value < 0.9, "{vote}");
    assert!(high - low > 0.25, "{vote}");
    assert_eq!(report["scores"]["gnn_vote"]["micro_f1"], value, "{vote}");
    assert!(ran.stdout.contains("30 cross-validated nodes"), "{}", ran.stdout);
    assert!(ran.stdout.contains("95% interval"), "{}", ran.stdout);
    assert!(llm.prompts().iter().any(|prompt| prompt.contains("games (things to play)")));
}

#[tokio::test]
async fn a_run_with_labels_per_class_tests_on_the_rest_and_shares_no_weights_with_other_runs() {
    let sandbox = Sandbox::new();
    for (count, test_nodes) in [(2, 3764), (3, 3754)] {
        let flags = format!("--model none --agents sgc --epochs 25 --labels-per-class {count}");
        sandbox.run(&format!("analyze debian --out out {flags}")).await;
        let report = sandbox.json("out/report.json");
        assert_eq!(report["splits"], serde_json::json!({"train": 10 * count, "test": test_nodes}));
        assert_eq!(report["training"]["sgc"]["was_reused"], false);
        assert_eq!(report["scored_on"], "test");
        assert!(report["scores"]["sgc"]["micro_f1"].as_f64().unwrap() > 0.5);
    }
}

#[tokio::test]
async fn a_label_that_no_training_node_has_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("own/nodes.csv", "id,text,label,split\n1,a b,x,train\n2,a c,y,train\n3,b c,lost,test\n");
    sandbox.write("own/edges.csv", "source,target\n1,2\n2,3\n");
    let ran = sandbox.run("analyze own --out out --model none --agents gcn --epochs 2").await;
    assert!(ran.stdout.contains("1 label, which no training node has: \"lost\""), "{}", ran.stdout);
}

#[tokio::test]
async fn more_labels_per_class_than_any_class_has_are_refused() {
    let sandbox = Sandbox::new();
    write_sample_with_30_labels(&sandbox);
    let refused = sandbox.try_run("analyze few --out out --model none --labels-per-class 5").await;
    assert!(refused.stderr.contains("no class has more than 3"), "{}", refused.stderr);
}

#[tokio::test]
async fn every_agent_learns_from_three_labels_a_class_on_tf_idf() {
    let sandbox = Sandbox::new();
    sandbox.run("analyze debian --out out --model none --features tfidf --labels-per-class 3 --seed 10").await;
    let report = sandbox.json("out/report.json");
    for agent in ["sgc", "appnp", "gcn"] {
        // Always giving the commonest of the ten classes scores 0.26.
        assert!(report["scores"][agent]["micro_f1"].as_f64().unwrap() > 0.5, "{}", report["scores"]);
    }
}
