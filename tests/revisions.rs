//! Predicting a changed graph, and cancelling a run, through the API.

use serde_json::{Value, json};

use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::ScriptedLlm;
use crate::support::{Sandbox, Server};

pub async fn predict(server: &Server, run: &Value, revisions: Value) -> (u16, Value) {
    server.post(&format!("/api/analyses/{}/revisions", run.as_str().unwrap()), json!({"revisions": revisions})).await
}

#[tokio::test]
async fn a_change_moves_only_what_it_reaches_and_undoing_it_restores_every_prediction() {
    let sandbox = Sandbox::new();
    OwnGraph { is_rich: true, ..OwnGraph::default() }.write(&sandbox);
    let server = sandbox.serve("").await;
    let edge = |op: &str| json!({"edit": {"op": op, "u": 10, "v": 151}});
    for (flags, is_local) in
        [("--agents gcn,gat,hgt,mlp:minilm", true), ("--task link --agents graphsage,appnp", false)]
    {
        sandbox.run(&format!("analyze own --out out --model none --epochs 20 {flags}")).await;
        let run = sandbox.json("out/report.json")["run"].take();
        assert_eq!(predict(&server, &run, json!([])).await, (200, json!([])));
        let (_, undone) = predict(&server, &run, json!([edge("add_edge"), edge("remove_edge")])).await;
        assert!(undone[0].is_object(), "{undone}");
        assert!(undone.as_array().unwrap().iter().all(|case| case["before"] == case["after"]), "{undone}");
        let (_, joined) = predict(&server, &run, json!([edge("add_edge")])).await;
        assert_ne!(joined[0]["before"], joined[0]["after"]);
        // An island changes no statistic that the agents were trained with.
        let island = json!([{"edit": {"op": "add_node"}}, {"text": {"node": 200, "text": "word1 of a new kind"}}]);
        let (_, added) = predict(&server, &run, island).await;
        assert_eq!(
            added.as_array().unwrap().iter().map(|case| case["case"].clone()).collect::<Vec<_>>(),
            Vec::from_iter(is_local.then_some(json!(200)))
        );

        let removal = json!({"edit": {"op": "remove_node", "node": 10}});
        for (revisions, cause) in [
            (json!([edge("remove_edge")]), "there is no edge between 010 and 151"),
            (json!([removal, edge("add_edge")]), "010 has been removed"),
            (json!([{"text": {"node": 200, "text": ""}}]), "no node at position 200"),
        ] {
            let (status, body) = predict(&server, &run, revisions).await;
            assert_eq!(status, 400, "{body}");
            assert!(body["error"].as_str().unwrap().contains(cause), "{body}");
        }
    }
}

#[tokio::test]
async fn a_cancelled_run_keeps_its_predictions_and_cannot_be_resumed() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--model openai/m").await;
    llm.answer_only(0);
    let (_, run) =
        server.post("/api/analyses", json!({"dataset": "debian", "options": {"agents": ["gcn"], "epochs": 5}})).await;
    let id = run["id"].as_str().unwrap();
    llm.wait_for_requests(1).await;
    server.post(&format!("/api/runs/{id}/cancel"), json!({})).await;
    server.wait_for_status(&run, "cancelled").await;
    assert_eq!(server.post(&format!("/api/runs/{id}/resume"), json!({})).await.0, 409);
    sandbox.try_run(&format!("analyze --resume {id} --out out")).await.assert_fails_in_one_line("was cancelled");
    assert_eq!(server.text(&format!("/api/analyses/{id}/predictions.csv")).await.lines().count(), 3785);
    assert_eq!(
        sandbox.run(&format!("export {id}")).await.stdout,
        server.text(&format!("/api/analyses/{id}/run.jsonl")).await
    );
}
