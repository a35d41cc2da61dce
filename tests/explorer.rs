//! The explorer of a GMAgent run, in real Chromium.

use fantoccini::Locator;
use serde_json::json;

use crate::checked_panel::{analyze_numbered, knowing_panel};
use crate::support::browser::Browser;
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::ScriptedLlm;
use crate::support::site::Site;
use crate::support::{Sandbox, eventually};

async fn link_with(browser: &Browser, part: &str) -> String {
    eventually(part, async || Some(browser.address().await).filter(|link| link.contains(part))).await
}

#[tokio::test]
async fn from_upload_to_download_with_a_pause_a_reload_and_a_server_that_dies() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let nodes = sandbox.read("own/nodes.csv").replace("word0", "<img src=x>");
    let mut server = sandbox.serve("--model openai/m").await;
    let browser = Browser::open(&server.page("analyses")).await;
    browser.wait_for("#estimate", "40 debates to test the panel on known answers, then at most 114 debates").await;
    browser
        .drop_files(&[("nodes.csv", nodes.as_bytes()), ("edges.csv", sandbox.read("own/edges.csv").as_bytes())])
        .await;
    browser.click_on(Locator::Css("label.check")).await;
    browser.click_on(Locator::Css("summary")).await;
    browser.type_into("Role 2", "You count the vowels.").await;
    browser.fill("Cases", "3").await;
    browser.fill("Input price", "2").await;
    browser.fill("Output price", "8").await;
    browser
        .wait_for("#estimate", "It trains GCN and GAT. 3 debates to test the panel on known answers, then at most 3")
        .await;
    browser.wait_for("#estimate", "which cost").await;
    browser.check_layout("new-run").await;
    llm.answer_only(7);
    browser.click("Start").await;
    // The page opens on whichever debate is going on by then.
    browser.click_on(Locator::Css(".conflicts button")).await;
    browser.wait_for(".decision", "is part of the trial").await;
    browser.wait_for(".ego", "GAT's attention").await;
    assert!(llm.prompts().iter().any(|prompt| prompt.contains("One-hop Expert. You count the vowels.")));
    browser.click("Pause").await;
    browser.click("Resume").await;
    browser.wait_for(".status", "running").await;
    browser.visit(&browser.address().await).await;
    browser.wait_for(".status", "running").await;

    server.process.kill().await.unwrap();
    browser.wait_for(".problem", "Trying again").await;
    llm.answer_only(usize::MAX);
    let server = sandbox.serve(&format!("--port {}", server.url.rsplit(':').next().unwrap())).await;
    browser.wait_for(".status", "finished").await;
    browser.wait_for("#effect", "the trial was too short").await;
    browser.click("Results").await;
    let costs = browser.wait_for("#costs", "Cases debated3").await;
    let id = server.get("/api/runs").await[0]["id"].as_str().unwrap().to_owned();
    assert!(costs.contains(&format!(
        "Model calls{}",
        server.get(&format!("/api/analyses/{id}/report.json")).await["llm_calls"]
    )));
    browser.click("Predictions").await;
    assert_eq!(
        browser.downloaded("predictions.csv").await,
        format!("\u{feff}{}", server.text(&format!("/api/analyses/{id}/predictions.csv")).await).into_bytes()
    );
    browser.click("Everything").await;
    assert_eq!(zip::ZipArchive::new(std::io::Cursor::new(browser.downloaded("files.zip").await)).unwrap().len(), 8);

    browser.click("Replay file").await;
    let file = browser.downloaded("run.jsonl").await;
    let site = Site::serve().await;
    for (bytes, selector, wanted) in [
        (&file[..file.len() / 2], ".problem", "it ends too early"),
        (b"{}", ".problem", "not a Graphmoot run"),
        (&file, "#costs", costs.as_str()),
    ] {
        browser.visit(&site.page("replay/file/tab=run")).await;
        browser.drop_files(&[("run.jsonl", bytes)]).await;
        browser.wait_for(selector, wanted).await;
    }
    browser.click("GEXF").await;
    let on_server = server.text(&format!("/api/analyses/{id}/labelled.gexf")).await;
    assert_eq!(browser.downloaded("labelled.gexf").await, on_server.into_bytes());
    browser.click("Graph").await;
    browser.fill("Find", "<IMG").await;
    browser.click_on(Locator::Css("#found button")).await;
    browser.wait_for("#case", "<img src=x>").await;
    assert!(browser.texts("main img").await.is_empty());
}

#[tokio::test]
async fn an_agents_curves_grow_while_it_trains() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("").await;
    let browser = Browser::open(&server.page("")).await;
    // One agent, so that no other's curves can pass for growth, and a deep one, so that it outlasts the page's loading.
    let options = json!({"agents": ["revgnn"], "revgnn_layers": 32});
    let (_, run) =
        server.post("/api/analyses", json!({"dataset": "debian", "model": "none", "options": options})).await;
    browser.visit(&server.page(&format!("analyses/{}", run["id"].as_str().unwrap_or_else(|| panic!("{run}"))))).await;
    let points = async || browser.texts("#scores .figure circle").await.len();
    let first = eventually("the curves", async || Some(points().await).filter(|&count| count > 0)).await;
    eventually("longer curves", async || (points().await > first).then_some(())).await;
}

#[tokio::test]
async fn a_verdict_is_explained_and_imagined_otherwise_and_runs_are_sorted_and_compared() {
    let llm = knowing_panel().await;
    let sandbox = llm.sandbox();
    let report = analyze_numbered(&sandbox, "--max-conflicts 60").await;
    sandbox.run("analyze own --out other --model none --agents gcn,mlp").await;
    let server = sandbox.serve("").await;
    let browser = Browser::open(&server.page(&format!("analyses/{}", report["run"].as_str().unwrap()))).await;
    browser.wait_for("#effect", report["headline"][0].as_str().unwrap()).await;
    browser.click_on(Locator::Css(".conflicts button:has(.good)")).await;
    browser.wait_for(".decision", "The checked vote:").await;
    let description = browser.wait_for("#case pre", "Target:").await;
    let shown = browser.texts(".ego td:nth-child(2)").await;
    assert!(shown.len() > 4, "{shown:?}");
    assert!(shown.iter().all(|node| description.contains(node.rsplit(' ').next().unwrap())), "{shown:?}");
    browser.check_layout("checked").await;

    let asked = llm.prompts().len();
    for expert in 1..=4 {
        browser.click_on(Locator::Css(&format!(".voice:nth-child({expert}) input"))).await;
    }
    let vote = graphmoot_core::wording::percent(report["scores"]["gnn_vote"]["micro_f1"].as_f64().unwrap());
    browser.visit(&link_with(&browser, "drop=0.1.2.3").await).await;
    browser.wait_for("#imagined", &format!("Micro-F1100.0%{vote}")).await;
    browser.wait_for(".decision", "No expert has a say").await;
    browser.click("Reset").await;
    browser.choose("Vote rule", "confidence").await;
    browser.choose("Vote rule", "plurality").await;
    browser.wait_for(".decision", " of 6").await;
    browser.check_layout("what-if").await;
    assert_eq!(llm.prompts().len(), asked);

    browser.click("Cases").await;
    browser.click("Confidence").await;
    browser.wait_for("th[aria-sort=ascending]", "Confidence").await;
    let confidences: Vec<f64> = browser
        .texts("#cases td[data-label=Confidence]")
        .await
        .iter()
        .map(|confidence| confidence.trim_end_matches('%').parse().unwrap())
        .collect();
    assert_eq!(confidences.len(), 80);
    assert!(confidences.is_sorted());
    browser.check_layout("cases").await;
    browser.click("Results").await;
    browser.wait_for("#check", "passed its check").await;
    let cells = browser.texts("#confusion td:not(:first-child)").await;
    assert_eq!([0, 4, 8].map(|cell| cells[cell].parse::<usize>().unwrap()).iter().sum::<usize>(), 40);
    browser.check_layout("run").await;
    browser.click("Compare").await;
    browser.choose("Compare with", "GNNs only").await;
    browser
        .wait_for(
            "#differences",
            &format!("ahead by +{:.1}", 100.0 * report["effect"]["gain"]["value"].as_f64().unwrap()),
        )
        .await;
    browser.check_layout("compare").await;
}

#[tokio::test]
async fn a_visitor_reads_a_run_once_it_is_published_and_cannot_change_it() {
    let llm = knowing_panel().await;
    let sandbox = llm.sandbox();
    let report = analyze_numbered(&sandbox, "--max-conflicts 2").await;
    let server = sandbox.serve("").await;
    let route = format!("analyses/{}", report["run"].as_str().unwrap());
    // A browser keeps its cookies by host name, so under this one it stays a visitor.
    let public = server.url.replace("127.0.0.1", "localhost");
    let browser = Browser::open(&format!("{public}/#/{route}")).await;
    browser.wait_for("h1", "Sign in").await;
    browser.check_layout("sign-in-with-token").await;
    browser.visit(&server.page(&route)).await;
    browser.click("Publish it").await;
    browser.wait_for(".status", "visitors may read it").await;
    browser.visit(&public).await;
    browser.click("Start an analysis").await;
    browser.wait_for("td", "GMAgent on own").await;
    browser.check_layout("published").await;
    browser.click("GMAgent on own").await;
    browser.wait_for(".decision", "vote").await;
    assert!(browser.texts(".status button, a[download]").await.is_empty());
}

#[tokio::test]
async fn a_changed_graph_is_predicted_and_debated_again() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--model openai/m").await;
    let start = json!({"dataset": "debian", "options": {"preset": "paper", "max_conflicts": 0}});
    let run = server.wait_for_status(&server.post("/api/analyses", start).await.1, "finished").await;
    let browser = Browser::open(&server.page(&format!("analyses/{}/tab=modify", run["id"].as_str().unwrap()))).await;
    browser.wait_for("#tools[aria-busy=false]", "Its text").await;
    browser.click("Add a node").await;
    browser.wait_for("#changes", "new-1").await;
    browser.fill("Its text", "midi-new: an audio synthesizer and MIDI music player").await;
    browser.fill("Another node's id", "389-ds").await;
    browser.click("Add the edge").await;
    browser.wait_for("#tools[aria-busy=false] li", "Join new-1 and 389-ds").await;
    browser.click("Cases").await;
    browser.client.back().await.unwrap();
    browser.wait_for("#tools[aria-busy=false] li", "Join new-1 and 389-ds").await;
    browser.wait_for_field("Node", "new-1").await;
    browser.type_into("Node", "389-ds").await;
    browser.wait_for("#edges", "new-1 ×").await;
    browser.type_into("Node", "new-1").await;
    browser.click("Undo").await;
    browser.wait_for("#tools[aria-busy=false] legend", "0 edges").await;
    assert!(browser.value("#tools textarea").await.starts_with("midi-new"), "no action wipes what was typed");
    browser.click("Change the text").await;
    browser.wait_for("#changes td:nth-child(3)", "sound").await;
    browser.fill("Another node's id", "nothing").await;
    browser.click("Add the edge").await;
    browser.wait_for(".problem", "No node has the id").await;
    browser.fill("Another node's id", "389-ds").await;
    browser.click("Add the edge").await;
    browser.visit(&link_with(&browser, "add_edge").await).await;
    browser.wait_for("#tools li", "Join new-1 and 389-ds").await;
    browser.check_layout("modify").await;
    browser.click_on(Locator::XPath("//tr[td='new-1']//button")).await;
    browser.wait_for("h1", "debian, changed").await;
    browser.wait_for(".decision", "The vote: games").await;
    assert!(llm.prompts()[0].contains("Target: \"midi-new"));
    assert!(llm.prompts()[0].contains("389 Directory Server"));
}

#[tokio::test]
async fn the_static_site_replays_the_recorded_run_with_and_without_webgl() {
    let site = Site::serve().await;
    let browser = Browser::open(&site.url).await;
    for surface in ["canvas", "webgl"] {
        browser.visit(&site.url).await;
        if surface == "canvas" {
            let without_webgl = "const get = HTMLCanvasElement.prototype.getContext;
                HTMLCanvasElement.prototype.getContext = function (kind) { return kind == '2d' ? get.call(this, kind) : null }";
            browser.script(without_webgl).await;
        }
        browser.click("explore the whole analysis").await;
        browser.wait_for("main", "A replay of an analysis from 2026-").await;
        browser.wait_for("main", "SmolLM3-3B").await;
        browser.wait_for(".decision", "vote:").await;
        browser.wait_for(".legend", "games").await;
        browser.wait_for(&format!("canvas[data-drawn={surface}]"), "").await;
        let all =
            eventually("colours", async || Some(browser.painted_pixels().await).filter(|&count| count > 2000)).await;
        browser.check_layout(&format!("replay-{surface}")).await;
        browser.fill("Find", "chess").await;
        browser.wait_for("#found", "chess").await;
        eventually("fading", async || (1..all / 2).contains(&browser.painted_pixels().await).then_some(())).await;
    }
    browser.fill("Find", "").await;
    browser.choose("Colour by", "outcome").await;
    browser.click_on(Locator::XPath("//button[@class='key'][contains(., 'agreed')]")).await;
    browser.visit(&link_with(&browser, "hide=0").await).await;
    browser.wait_for("#found", "disagreed").await;
    assert!(browser.texts("#found .small:last-child").await.iter().all(|group| group != "agreed"));
    browser.check_layout("filtered").await;
}
