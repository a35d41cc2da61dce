//! The agent `graphgpt`, through a tiny decoder.

use crate::support::own_graph::OwnGraph;
use crate::support::{Sandbox, tiny_model};

const FLAGS: &str = "--model none --epochs 3 --graphgpt-model local/tiny";

#[tokio::test]
async fn graphgpt_reports_its_ablation_is_reused_and_predicts_with_its_stored_weights() {
    let sandbox = Sandbox::new();
    OwnGraph::default().write(&sandbox);
    tiny_model::write(&sandbox, "tiny");
    sandbox.run(&format!("analyze own --out alone --agents graphgpt {FLAGS}")).await;
    let alone = sandbox.json("alone/report.json");
    let record = &alone["training"]["graphgpt"];
    assert_eq!(record["was_reused"], false);
    assert_eq!(record["graphgpt"]["matching_pairs"], 25);
    assert!(record["graphgpt"]["score_with_shuffled_tokens"].is_number(), "{record}");

    sandbox.run(&format!("analyze own --out beside --agents gcn,graphgpt {FLAGS}")).await;
    let beside = sandbox.json("beside/report.json");
    assert_eq!(beside["training"]["graphgpt"]["was_reused"], true);
    assert_eq!(beside["scores"]["graphgpt"], alone["scores"]["graphgpt"]);

    sandbox.run(&format!("predict {} own --out again", alone["run"].as_str().unwrap())).await;
    assert_eq!(sandbox.read("again/predictions.csv"), sandbox.read("alone/predictions.csv"));

    tiny_model::write(&sandbox, "other");
    sandbox
        .run("analyze own --out other-out --agents graphgpt --model none --epochs 3 --graphgpt-model local/other")
        .await;
    assert_eq!(sandbox.json("other-out/report.json")["training"]["graphgpt"]["was_reused"], false);
}

#[tokio::test]
async fn graphgpt_is_refused_where_it_cannot_work() {
    let sandbox = Sandbox::new();
    OwnGraph::default().write(&sandbox);
    for (flags, cause) in [
        ("graphgpt --task link", "GraphGPT cannot predict links"),
        ("graphgpt:tfidf", "GraphGPT reads only sentence embeddings"),
        ("graphgpt --graphgpt-model openai/gpt-4o", "must be local/NAME"),
    ] {
        let ran = sandbox.try_run(&format!("analyze own --out out --model none --agents {flags}")).await;
        ran.assert_fails_in_one_line(cause);
    }
    let nodes: String = (0..200).map(|id| format!("{id:03},{}\n", ["cat", "dog"][id % 2])).collect();
    sandbox.write("own/nodes.csv", format!("id,label\n{nodes}"));
    let ran = sandbox.try_run("analyze own --out out --model none --agents graphgpt").await;
    ran.assert_fails_in_one_line("most nodes have none");
}
