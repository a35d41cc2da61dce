//! Link prediction with the default decoder: the pairs that a user asks about, and the missing links.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::Sandbox;
use crate::support::own_graph::OwnGraph;

#[tokio::test]
async fn an_asked_edge_is_given_and_no_edge_is_offered_as_a_missing_link() {
    let sandbox = Sandbox::new();
    OwnGraph { is_rich: true, ..OwnGraph::default() }.write(&sandbox);
    sandbox.write("own/pairs.csv", "source,target\n101,007\n004,001\n");
    let analyze = "analyze own --out out --model none --agents gcn,hgt --epochs 10";
    sandbox.run(analyze).await;
    let predictions = sandbox.read("out/predictions.csv");
    let row = |start: &str| predictions.lines().find(|line| line.starts_with(start)).unwrap();
    assert!(row("001,004,yes,1.0000,").contains(",given,"));
    assert!(row("007,101,").contains(",predicted,"));

    let pairs_in = |text: &str| -> Vec<BTreeSet<String>> {
        text.lines().skip(1).map(|line| line.split(',').take(2).map(str::to_owned).collect()).collect()
    };
    let missing = sandbox.read("out/missing_links.csv");
    let edges = pairs_in(&sandbox.read("own/edges.csv"));
    assert_eq!(pairs_in(&missing).len(), 5 * 200);
    assert!(pairs_in(&missing).iter().all(|pair| pair.len() == 2 && !edges.contains(pair)));
    sandbox.run(analyze).await;
    assert_eq!(sandbox.read("out/missing_links.csv"), missing);

    // Modify scores the asked pairs on the whole graph too, or an edit that is undone would change them.
    let server = sandbox.serve("").await;
    let edge = |op: &str| json!({"edit": {"op": op, "u": 7, "v": 151}});
    let run = sandbox.json("out/report.json")["run"].take();
    let (_, undone) = crate::revisions::predict(&server, &run, json!([edge("add_edge"), edge("remove_edge")])).await;
    assert!(undone[0].is_object(), "{undone}");
    assert!(undone.as_array().unwrap().iter().all(|case| case["before"] == case["after"]), "{undone}");
}
