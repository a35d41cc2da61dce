//! The default agents on a graph with types of node.

use crate::support::Sandbox;
use crate::support::own_graph::OwnGraph;

#[tokio::test]
async fn only_a_graph_with_types_gets_sehgnn_and_its_stored_weights_predict_alike() {
    for is_rich in [false, true] {
        let sandbox = Sandbox::new();
        OwnGraph { is_rich, ..OwnGraph::default() }.write(&sandbox);
        sandbox.run("analyze own --out out --model none --epochs 4").await;
        let report = sandbox.json("out/report.json");
        assert_eq!(report["training"]["sehgnn"].is_object(), is_rich);
        sandbox.run(&format!("predict {} own --out again", report["run"].as_str().unwrap())).await;
        assert_eq!(sandbox.read("again/predictions.csv"), sandbox.read("out/predictions.csv"));
    }
}
