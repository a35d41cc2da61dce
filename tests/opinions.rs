//! A user's own model as an agent, from its file to the pages.

use serde_json::json;

use crate::erasure::connect;
use crate::support::Sandbox;
use crate::support::browser::Browser;
use crate::support::own_graph::OwnGraph;

const ANALYZE: &str = "analyze own --out out --model none --agents gcn --epochs 5";

/// Right on four nodes in five, and silent on node 000.
fn opinions(wrong_offset: usize) -> String {
    let row = |id: usize| format!("{id:03},{}\n", OwnGraph::CLASSES[(id + wrong_offset * (id / 10 % 5 / 4)) % 3]);
    format!("id,prediction\n{}", (1..200).map(row).collect::<String>())
}

async fn stored_opinions(sandbox: &Sandbox) -> i64 {
    let count = sqlx::query_scalar("SELECT count(*) FROM blobs WHERE kind = 'opinions'");
    count.fetch_one(&mut connect(sandbox).await).await.unwrap()
}

#[tokio::test]
async fn opinions_vote_as_an_agent_and_are_kept_with_their_run() {
    let sandbox = Sandbox::new();
    OwnGraph::default().write(&sandbox);
    let analyze_with = async |wrong_offset| {
        sandbox.write("mine.csv", opinions(wrong_offset));
        sandbox.run(&format!("{ANALYZE} --opinions mine=mine.csv")).await;
        sandbox.json("out/report.json")
    };
    let other = analyze_with(2).await;
    let report = analyze_with(1).await;
    let (run, other_run) = (report["run"].as_str().unwrap(), other["run"].as_str().unwrap());
    assert_ne!(run, other_run);
    assert_eq!(analyze_with(1).await["run"], run);
    assert_eq!(report["scores"]["mine"]["micro_f1"], 0.8);
    assert_eq!(report["training"]["gcn"]["was_reused"], true);

    let predictions = sandbox.read("out/predictions.csv");
    std::fs::remove_file(sandbox.path("mine.csv")).unwrap();
    sandbox.run(&format!("analyze --resume {run} --out again")).await;
    assert_eq!(sandbox.read("again/predictions.csv"), predictions);

    let server = sandbox.serve("").await;
    let path = format!("/api/analyses/{run}/revisions");
    assert_eq!(server.post(&path, json!({"revisions": []})).await, (200, json!([])));
    let (_, added) = server.post(&path, json!({"revisions": [{"edit": {"op": "add_node"}}]})).await;
    assert_eq!((&added[0]["case"], &added[0]["after"]["is_conflict"]), (&json!(200), &json!(false)), "{added}");

    let browser = Browser::open(&server.page(&format!("analyses/{run}/case=0&colour=mine"))).await;
    browser.wait_for("#probabilities", "no opinion").await;
    browser.wait_for("#scores", "mine").await;
    browser.check_layout("opinions").await;
    browser.visit(&server.page(&format!("analyses/{run}/tab=stage&case=10"))).await;
    browser.wait_for(".stage-gnns", "mine").await;

    sandbox.run(&format!("runs delete {other_run}")).await;
    assert_eq!(stored_opinions(&sandbox).await, 1);
    sandbox.run(&format!("runs delete {run}")).await;
    assert_eq!(stored_opinions(&sandbox).await, 0);
}

#[tokio::test]
async fn opinions_that_cannot_be_used_are_refused_before_any_work() {
    let sandbox = Sandbox::new();
    OwnGraph::default().write(&sandbox);
    sandbox.write("good.csv", opinions(1));
    sandbox.write("bad.csv", "id,prediction\n001,games\n1,games\n");
    for (flags, cause) in [
        ("--opinions a=bad.csv", "bad.csv, line 3: the graph has no node \"1\""),
        ("--opinions a=none.csv", "none.csv: "),
        ("--opinions a=good.csv --opinions A=good.csv", "the name \"A\" twice"),
        ("--opinions a=good.csv --task link", "this run predicts links"),
        ("--opinions gat=good.csv", "\"gat\" is a built-in agent"),
        ("--opinions good.csv", "as in mine=predictions.csv"),
    ] {
        let ran = sandbox.try_run(&format!("{ANALYZE} {flags}")).await;
        assert!(ran.code != Some(0) && ran.stderr.contains(cause), "{flags}: {}", ran.stderr);
    }
    assert_eq!(stored_opinions(&sandbox).await, 0);
}
