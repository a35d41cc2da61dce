//! Correcting labels and going on: through the routes, the command line and the Label tab.

use fantoccini::Locator;
use serde_json::{Value, json};

use crate::support::browser::Browser;
use crate::support::own_graph::OwnGraph;
use crate::support::{Sandbox, Server, eventually};

const ANALYZE: &str = "analyze own --model none --agents gcn,mlp --epochs 15";

/// Returns the run's id.
async fn analyze(sandbox: &Sandbox, flags: &str) -> String {
    sandbox.run(&format!("{ANALYZE} --out out {flags}")).await;
    sandbox.json("out/report.json")["run"].as_str().unwrap().to_owned()
}

fn route(run: &str, rest: &str) -> String {
    format!("/api/analyses/{run}/{rest}")
}

async fn update(server: &Server, run: &str) -> String {
    let (status, update) = server.post(&route(run, "update"), json!({})).await;
    assert_eq!(status, 200, "{update}");
    server.wait_for_status(&update, "finished").await;
    update["id"].as_str().unwrap().to_owned()
}

async fn wait_for_corrections(server: &Server, run: &str, wanted: Value) {
    let are_stored = async || (server.get(&route(run, "corrections")).await == wanted).then_some(());
    eventually(&wanted.to_string(), are_stored).await;
}

#[tokio::test]
async fn an_update_gives_what_analyze_gives_and_its_corrections_outlive_its_first_run_and_a_restore() {
    let sandbox = Sandbox::new();
    OwnGraph::default().write(&sandbox);
    let first = analyze(&sandbox, "").await;
    let server = sandbox.serve("").await;
    let queue = server.get(&route(&first, "queue?count=100")).await;
    assert_eq!(queue.as_array().unwrap().len(), 20);
    let node = queue[0]["id"].as_str().unwrap();
    let (status, refusal) = server.post(&route(&first, "corrections"), json!({"005": ["é"], "x": ["é"]})).await;
    assert_eq!((status, &refusal["error"]), (400, &json!("the graph has no node \"x\"")));
    let mut corrections = json!({node: ["=cmd"], "004": ["games"]});
    assert_eq!(server.post(&route(&first, "corrections"), corrections.clone()).await, (200, corrections.clone()));
    assert!(server.text(&route(&first, "predictions.csv")).await.contains("\n004,games,1.0000,"));

    let (second, from_another_tab) = tokio::join!(update(&server, &first), update(&server, &first));
    assert_eq!(second, from_another_tab);
    assert_eq!(server.get(&route(&second, "queue?count=100")).await.as_array().unwrap().len(), 19);
    assert_eq!(server.get(&route(&first, "labelling")).await["later_update"], second);
    sandbox.run(&format!("analyze --resume {second} --out updated")).await;
    let elsewhere = Sandbox::new();
    OwnGraph::default().write(&elsewhere);
    elsewhere.write("fixes.csv", sandbox.read("updated/corrections.csv"));
    analyze(&elsewhere, "--corrections fixes.csv").await;
    assert_eq!(elsewhere.read("out/predictions.csv"), sandbox.read("updated/predictions.csv"));

    // A tab that still shows the first run goes on.
    corrections = json!({node: ["=cmd"], "006": ["é"]});
    server.post(&route(&first, "corrections"), json!({"004": [], "006": ["é"]})).await;
    sandbox.run(&format!("runs delete {first}")).await;
    assert_eq!(server.get(&route(&second, "labelling")).await["before"], Value::Null);
    sandbox.run("backup all.gz").await;
    let restored = Sandbox::new();
    restored.run(&format!("restore {}", sandbox.path("all.gz").display())).await;
    assert_eq!(restored.serve("").await.get(&route(&second, "corrections")).await, corrections);

    sandbox.run(&format!("runs delete {second}")).await;
    assert_eq!(analyze(&sandbox, "").await, first);
    assert_eq!(server.get(&route(&first, "corrections")).await, json!({}));
}

/// Waits until the Label tab shows a node other than `before`, and returns it with its two likeliest classes.
async fn next_node(browser: &Browser, before: &str) -> (String, [String; 2]) {
    let find = async || browser.texts("#label-node").await.pop().filter(|node| node != before);
    let node = eventually("the next node", find).await;
    let classes = browser.texts(".class-choices strong").await;
    (node, [classes[0].clone(), classes[1].clone()])
}

#[tokio::test]
async fn labels_given_by_keyboard_survive_a_dead_server_and_a_closed_page_and_an_update_learns_them() {
    let sandbox = Sandbox::new();
    OwnGraph::default().write(&sandbox);
    let run = analyze(&sandbox, "--labels-per-class 8").await;
    let mut server = sandbox.serve("").await;
    let browser = Browser::open(&server.page(&format!("analyses/{run}"))).await;
    browser.click("Label").await;
    let (confirmed, [suggestion, _]) = next_node(&browser, "").await;
    browser.wait_for("#estimated", "%").await;
    browser.keys("Enter").await;
    let (skipped, _) = next_node(&browser, &confirmed).await;
    browser.keys("ArrowRight").await;
    let (searched, _) = next_node(&browser, &skipped).await;
    browser.keys("2").await;
    let (picked, [_, runner_up]) = next_node(&browser, &searched).await;
    browser.keys("ArrowLeft").await;
    assert_eq!(next_node(&browser, &picked).await.0, searched);
    wait_for_corrections(&server, &run, json!({&confirmed: [&suggestion]})).await;
    browser.keys("g a m Enter").await;
    assert_eq!(next_node(&browser, &searched).await.0, picked);
    wait_for_corrections(&server, &run, json!({&confirmed: [&suggestion], &searched: ["games"]})).await;

    server.process.kill().await.unwrap();
    browser.keys("2").await;
    browser.wait_for(".problem", "This browser has 1 correction not yet saved").await;
    let address = browser.address().await;
    browser.client.goto("about:blank").await.unwrap();
    let server = sandbox.serve(&format!("--port {}", server.url.rsplit(':').next().unwrap())).await;
    browser.visit(&address).await;
    let all = json!({&confirmed: [&suggestion], &searched: ["games"], &picked: [&runner_up]});
    wait_for_corrections(&server, &run, all).await;
    let (on_show, _) = next_node(&browser, "").await;
    assert_ne!(on_show, skipped);

    // Both in one step, so that the Update cannot finish before the search has begun.
    let update_and_search = "document.querySelector('#labelling .primary').click();
        const field = document.querySelector('#class-search');
        field.focus();
        field.value = 'gam';
        field.dispatchEvent(new Event('input', {bubbles: true}));";
    browser.script(update_and_search).await;
    browser.wait_for("#labelling", "The Update is ready").await;
    assert_eq!(browser.value("#class-search").await, "gam");
    browser.keys("Escape").await;
    browser.wait_for("#label-changes", "The Update changed").await;
    browser.wait_for("#labelling", "learnt from every correction").await;
    browser.wait_for("#estimated", "before: ").await;
    assert_eq!(next_node(&browser, "").await.0, on_show);
    browser.click_on(Locator::Css("#label-changes > summary")).await;
    browser.check_layout("label-tab").await;
    browser.click("Download the corrections").await;
    assert_eq!(String::from_utf8(browser.downloaded("corrections.csv").await).unwrap().lines().count(), 4);
    browser.keys("Enter").await;
    browser.wait_for("#last-step", &format!("Labelled {on_show}")).await;
    next_node(&browser, &on_show).await;
    browser.keys("Control+Enter").await;
    browser.wait_for("h1", "4 corrections").await;

    // The first run's Label tab goes on to the latest Update, and Back does not get stuck there.
    browser.visit(&server.page(&format!("analyses/{run}"))).await;
    browser.click("Label").await;
    browser.wait_for("h1", "4 corrections").await;
    browser.client.back().await.unwrap();
    browser.wait_for("#update-reminder", "before your latest corrections").await;
}

#[tokio::test]
async fn several_labels_are_ticked_by_touch_and_a_given_label_is_corrected_from_its_card() {
    let sandbox = Sandbox::new();
    OwnGraph { is_rich: true, ..OwnGraph::default() }.write(&sandbox);
    let run = analyze(&sandbox, "").await;
    let server = sandbox.serve("").await;
    let browser = Browser::open(&server.page(&format!("analyses/{run}/case=0"))).await;
    browser.wait_for("#case-title", "000").await;
    browser.type_into("Find", "009").await;
    browser.keys("Enter").await;
    browser.wait_for("#case-title", "009").await;
    browser.wait_for("#final-label", "Final label: gamesgiven").await;
    browser.click("Correct the label").await;
    let has_focus = async || (browser.script("return document.activeElement.id").await == "class-search").then_some(());
    eventually("the focus in the search", has_focus).await;
    browser.keys("e v e n Enter").await;
    browser.check_layout("correcting-a-case").await;
    browser.click("Save these labels").await;
    browser.wait_for("#final-label", "even, gamescorrected").await;
    browser.wait_for("#case", "true answer: even, games").await;
    browser.wait_for("#update-reminder", "before your latest corrections").await;
    wait_for_corrections(&server, &run, json!({"009": ["even", "games"]})).await;
    browser.click("Withdraw the correction").await;
    wait_for_corrections(&server, &run, json!({})).await;

    browser.click("Label").await;
    let (node, _) = next_node(&browser, "").await;
    let mut labels = browser.texts(".class-choices [aria-pressed=true] strong").await;
    labels.push(browser.texts(".class-choices [aria-pressed=false] strong").await.remove(0));
    labels.sort();
    for selector in [".class-choices [aria-pressed=false]", ".label-choice .primary"] {
        browser.stroke("touch", &[browser.centre(selector).await]).await;
    }
    wait_for_corrections(&server, &run, json!({node: labels})).await;
}
