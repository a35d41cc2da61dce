//! A graph with no labels: the classes' names give a start, and a panel's answers teach the GNNs.

use serde_json::json;

use crate::support::Sandbox;
use crate::support::browser::Browser;
use crate::support::scripted_llm::ScriptedLlm;

const CLASSES: [&str; 3] = ["cats", "dogs", "owls"];
const NODES: usize = 60;
const FLAGS: &str = "--out out --agents sgc,gcn --features tfidf --epochs 30";

/// Three rings of nodes, one for each class. Every other node of a ring names its class.
fn write_graph(sandbox: &Sandbox) {
    let node = |id: usize| format!("{id},animal {id} {}\n", if id.is_multiple_of(2) { CLASSES[id % 3] } else { "" });
    let edge = |id: usize| format!("{id},{}\n", (id + 3) % NODES);
    sandbox.write("own/nodes.csv", format!("id,text\n{}", (0..NODES).map(node).collect::<String>()));
    sandbox.write("own/edges.csv", format!("source,target\n{}", (0..NODES).map(edge).collect::<String>()));
    sandbox.write("own/labels.csv", CLASSES.join("\n"));
}

async fn knowing_panel() -> ScriptedLlm {
    ScriptedLlm::start(|prompt| {
        let Some((_, rest)) = prompt.split_once("Target: \"animal ") else {
            return Ok("Key insights: none".to_owned());
        };
        let id: usize = rest.split([' ', '"']).next().unwrap().parse().unwrap();
        Ok(format!("Answer: {}", CLASSES[id % 3]))
    })
    .await
}

fn right_predictions(sandbox: &Sandbox) -> usize {
    let is_right = |&(id, row): &(usize, &str)| row.starts_with(&format!("{id},{},", CLASSES[id % 3]));
    sandbox.read("out/predictions.csv").lines().skip(1).enumerate().filter(is_right).count()
}

#[tokio::test]
async fn the_names_of_the_classes_label_a_graph_and_the_accuracy_is_said_to_be_unknown() {
    let sandbox = Sandbox::new();
    write_graph(&sandbox);
    let ran = sandbox.run(&format!("analyze own --model none {FLAGS}")).await;
    assert!(right_predictions(&sandbox) >= 54, "{}", sandbox.read("out/predictions.csv"));
    assert!(ran.stdout.contains("The accuracy is unknown until some nodes are labelled"), "{}", ran.stdout);
    let report = sandbox.json("out/report.json");
    assert_eq!(report["scores"], json!({}));

    let server = sandbox.serve("").await;
    let browser = Browser::open(&server.page(&format!("analyses/{}", report["run"].as_str().unwrap()))).await;
    browser.click("Start labelling").await;
    browser.wait_for("#suggestion", "The GNNs suggest").await;
    browser.click("Confirm").await;
    browser.wait_for("#labelling", "this analysis has 1. The confidences are not calibrated yet.").await;
}

#[tokio::test]
async fn a_panel_labels_three_nodes_a_class_and_teaches_again_when_it_may_label_more() {
    let llm = knowing_panel().await;
    let sandbox = llm.sandbox();
    write_graph(&sandbox);
    sandbox.run(&format!("analyze own --model openai/m {FLAGS}")).await;
    let report = sandbox.json("out/report.json");
    assert_eq!(report["teaching"]["labels"], 9, "{}", report["headline"]);
    assert_eq!(report["model_labelled"].as_array().unwrap().len(), 9);
    assert_eq!(report["scores"], json!({}));
    assert!(right_predictions(&sandbox) >= 54);

    let run = report["run"].as_str().unwrap();
    sandbox.run(&format!("analyze --resume {run} --out out --max-conflicts 12")).await;
    assert_eq!(sandbox.json("out/report.json")["teaching"]["labels"], 12);
    assert!(llm.prompts().iter().all(|prompt| !CLASSES.iter().any(|class| prompt.contains(&format!("[{class}]")))));
}

#[tokio::test]
async fn an_upload_without_labels_is_analysed_and_its_model_labels_are_marked() {
    let llm = knowing_panel().await;
    let sandbox = llm.sandbox();
    write_graph(&sandbox);
    let server = sandbox.serve("--model openai/m").await;
    let browser = Browser::open(&server.page("analyses")).await;
    browser.wait_for("main", "GNN agents").await;
    let files = ["nodes.csv", "edges.csv", "labels.csv"].map(|name| (name, sandbox.read(&format!("own/{name}"))));
    browser.drop_files(&files.each_ref().map(|(name, text)| (*name, text.as_bytes()))).await;
    browser.wait_for("#import-report", "Took 3 classes that no node has yet").await;
    browser.wait_for("#estimate", "At most 9 debates").await;
    browser.check_layout("no-labels-upload").await;
    browser.click("Start").await;
    browser.wait_for("#effect", "The GNNs then learnt from 9 model-labelled nodes").await;
    browser.wait_for("#scores", "The accuracy is unknown").await;
    browser.wait_for("#final-label", "model-labelled").await;
    browser.choose("Colour by", "model labels").await;
    browser.wait_for(".legend", "model-labelled").await;
    browser.check_layout("no-labels-graph").await;
    browser.click("Results").await;
    browser.wait_for("#teaching", "Model-labelled nodes that taught9").await;
    browser.check_layout("no-labels-results").await;

    let run = server.get("/api/runs").await[0]["id"].take();
    let unchanged = crate::revisions::predict(&server, &run, json!([])).await;
    assert_eq!(unchanged, (200, json!([])));
}
