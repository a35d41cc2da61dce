//! The Runs page and a run's buttons, in real Chromium.

use fantoccini::Locator;
use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, MouseActions, PointerAction};
use serde_json::{Value, json};

use super::endings::{MODQA_RUN, llm_failing_at_first, slice_spec};
use crate::support::browser::Browser;
use crate::support::crowd::{RECORDED, plan};
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::ScriptedLlm;
use crate::support::{Server, eventually};

/// Makes the page note the path of each request that it sends.
const RECORD_REQUESTS: &str = "const send = fetch; window.sent = [];
    window.fetch = request => { sent.push(`${request.method} ${request.url}`); return send(request) }";

impl Browser {
    async fn double_click(&self, text: &str) {
        let path = format!("//button[normalize-space()='{text}']");
        let element = eventually(text, async || self.client.find(Locator::XPath(&path)).await.ok()).await;
        let mut actions = MouseActions::new("mouse".to_owned());
        actions = actions.then(PointerAction::MoveToElement { element, duration: None, x: 0.0, y: 0.0 });
        for _ in 0..2 {
            actions = actions.then(PointerAction::Down { button: MOUSE_BUTTON_LEFT });
            actions = actions.then(PointerAction::Up { button: MOUSE_BUTTON_LEFT });
        }
        self.client.perform_actions(actions).await.unwrap();
    }

    /// The last part of the path of each POST since [`RECORD_REQUESTS`].
    async fn posted(&self) -> Value {
        self.script("return sent.filter(it => it.startsWith('POST')).map(it => it.split('/').pop())").await
    }

    async fn wait_for_titles(&self, expected: &[&str]) {
        let is_shown = async || (self.texts(".runs .title > a").await == expected).then_some(());
        eventually(&format!("the runs {expected:?}"), is_shown).await;
    }
}

#[tokio::test]
async fn runs_are_followed_named_found_and_deleted_in_one_list() {
    let llm = llm_failing_at_first(1).await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    sandbox.run("analyze own --out out --model none --agents gcn,mlp --epochs 5").await;
    let id = sandbox.run(&format!("{MODQA_RUN} --price 1,2")).await.last_line().to_owned();
    let server = sandbox.serve("--model openai/m").await;
    let browser = Browser::open(&server.page("")).await;
    browser.click("Runs").await;
    browser.wait_for(".runs .badge.bad", "1 request failed").await;
    assert_eq!(browser.texts(".runs .badge.good").await.len(), 1, "only the analysis has no failure");

    browser.click("Rename").await;
    browser.fill("Name", "<b>Pilot</b> & more").await;
    let mut capped = slice_spec();
    capped["repeat"] = 1.into();
    capped["limits"] = json!({"token_cap": 1});
    server.post("/api/benchmarks", capped).await;
    browser.wait_for(".runs tr:first-child .state", "stoppedAsked: 0 of 4").await;
    browser.check_layout("runs-renaming").await;
    browser.click("Save").await;
    browser.wait_for(".runs .title > a", "<b>Pilot</b> & more").await;
    browser.check_layout("runs").await;

    browser.fill("Search", "pilot &").await;
    browser.choose("Kind", "benchmark runs").await;
    browser.choose("Model", "openai/m").await;
    let wanted = "#/runs/search=pilot+%26&kind=benchmark&model=openai%2Fm";
    let link = eventually(wanted, async || Some(browser.address().await).filter(|link| link.ends_with(wanted))).await;
    browser.visit(&link).await;
    browser.wait_for_titles(&["<b>Pilot</b> & more"]).await;
    browser.click("<b>Pilot</b> & more").await;
    browser.wait_for("h1", "<b>Pilot</b> & more").await;
    browser.click("Rename").await;
    browser.fill("Name", "Pilot & co").await;
    browser.click("Save").await;
    browser.wait_for("h1", "Pilot & co").await;
    browser.check_layout("named-run").await;
    browser.client.back().await.unwrap();
    browser.wait_for_titles(&["Pilot & co"]).await;

    let study = server.add_study(plan(json!({"runs": [id], "sample": {"items": 1, "matrices_only": false}}))).await;
    browser.click("Delete").await;
    browser.click("Delete it for good").await;
    browser.wait_for(".runs .problem", "The study \"Slips (simulated labels)\"").await;
    server.client.delete(format!("{}{}", server.url, study.path)).send().await.unwrap();
    browser.click("Delete").await;
    browser.click("Delete it for good").await;
    browser.wait_for("#runs-summary:focus", "Deleted “Pilot & co”. Found 0 runs.").await;

    server.post(&format!("/api/runs/{}/publish", RECORDED[0]), json!({"is_published": true})).await;
    let visitor = Browser::open(&format!("{}/#/runs", server.url)).await;
    visitor.wait_for_titles(&["GraphModQA, 120 items"]).await;
    assert!(visitor.texts(".runs button").await.is_empty());
}

/// Starts an analysis whose first debate waits for its replies.
async fn start_waiting_analysis(llm: &ScriptedLlm, server: &Server) -> Value {
    llm.answer_only(0);
    let options = json!({"agents": ["gcn", "mlp"], "epochs": 2, "trial": 0, "max_conflicts": 1});
    let (_, run) = server.post("/api/analyses", json!({"dataset": "debian", "options": options})).await;
    llm.wait_for_requests(1).await;
    run
}

#[tokio::test]
async fn a_double_click_counts_once_and_a_confirmation_is_taken_back_without_the_focus() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--model openai/m").await;
    let analysis = start_waiting_analysis(&llm, &server).await;
    let (_, benchmark) = server.post("/api/benchmarks", slice_spec()).await;
    let browser = Browser::open(&server.page("runs")).await;
    for (section, run) in [("analyses", analysis), ("benchmarks", benchmark)] {
        browser.visit(&server.page(&format!("{section}/{}/tab=cases", run["id"].as_str().unwrap()))).await;
        browser.script(RECORD_REQUESTS).await;
        browser.wait_for(".status", "running").await;
        // As in Safari, a click gives a button no focus.
        browser.script("addEventListener('mousedown', event => event.preventDefault())").await;
        browser.double_click("Cancel").await;
        browser.wait_for(".status .confirming", "Cancel it for good").await;
        browser.click_on(Locator::Css("h1")).await;
        assert!(browser.texts(".confirming").await.is_empty());

        browser.double_click("Pause").await;
        browser.wait_for(".status", "stopped").await;
        browser.wait_for(".status", ": 0 of").await;
        browser.double_click("Resume").await;
        browser.wait_for(".status", "running").await;
        assert_eq!(browser.posted().await, json!(["stop", "resume"]), "{section}");
        assert!(browser.texts(".problem").await.is_empty(), "{section}");
    }
}

#[tokio::test]
async fn with_seven_live_tabs_pause_works_and_a_hidden_tab_catches_up() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--model openai/m").await;
    let run = start_waiting_analysis(&llm, &server).await;
    let page = server.page(&format!("analyses/{}/tab=cases", run["id"].as_str().unwrap()));
    let browser = Browser::open(&page).await;
    let watch = "const send = fetch; window.seen = new Set();
        document.addEventListener('visibilitychange', () => seen.add(document.visibilityState));
        window.fetch = request => { if (document.hidden) seen.add(request.url); return send(request) }";
    browser.wait_for(".status", "running").await;
    browser.script(watch).await;
    let first_tab = browser.client.window().await.unwrap();
    for _ in 1..7 {
        let tab = browser.client.new_window(true).await.unwrap();
        browser.client.switch_to_window(tab.handle).await.unwrap();
        browser.visit(&page).await;
        browser.wait_for(".status", "running").await;
    }
    browser.click("Pause").await;
    browser.wait_for(".status", "stopped").await;

    browser.client.switch_to_window(first_tab).await.unwrap();
    browser.wait_for(".status", "stopped").await;
    assert_eq!(browser.script("return [...seen]").await, json!(["hidden", "visible"]), "a hidden tab asks nothing");
}
