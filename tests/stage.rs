//! The stage, in real Chromium: the recorded tour, and a live debate.

use std::convert::Infallible;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use fantoccini::Locator;
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::support::browser::Browser;
use crate::support::eventually;
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::{ScriptedLlm, delta, ending, prompt_in};
use crate::support::site::Site;

/// Makes the page itself 1280 by 720 pixels, whatever the window's frame takes.
async fn use_projector(browser: &Browser) {
    browser.client.set_window_size(1280, 720).await.unwrap();
    let height = browser.script("return innerHeight").await.as_u64().unwrap() as u32;
    browser.client.set_window_size(1280, 2 * 720 - height).await.unwrap();
}

async fn assert_fits_the_window(browser: &Browser) {
    let outside = "return [...document.querySelectorAll('.stage :is(.card, .speech, .says, .seat, button, nav)')]
        .filter(part => part.getBoundingClientRect().bottom > innerHeight || part.getBoundingClientRect().right > innerWidth)
        .map(part => part.className)";
    assert_eq!(browser.script(outside).await, json!([]));
    assert_eq!(browser.script("return document.documentElement.scrollHeight - innerHeight").await, 0);
}

#[tokio::test]
async fn the_tour_plays_by_itself_and_a_remote_steps_through_it_on_one_screen() {
    let site = Site::serve().await;
    let browser = Browser::open(&site.page("replay/sample/stage")).await;
    use_projector(&browser).await;
    browser.wait_for(".subject", "classic UNIX line editor").await;
    browser.wait_for(".seat", "editors").await;
    browser.keys("b").await;
    browser.wait_for("#stage-play", "Play").await;

    browser.click("GNNs").await;
    browser.keys("PageDown ArrowRight").await;
    browser.wait_for(".speech", "Its neighbours are about").await;
    assert_eq!(browser.texts(".lit-neighbours .listed .name").await, ["debmirror", "opensmtpd", "apt-cacher"]);
    assert!(browser.texts(".lit-walks").await.is_empty());
    assert_fits_the_window(&browser).await;
    browser.click("Present").await;
    browser.keys("PageDown PageDown PageDown PageDown PageDown PageDown PageUp").await;
    browser.wait_for(".says.changed", "net→editors").await;
    assert_fits_the_window(&browser).await;
    browser.click("Present").await;

    let link = eventually("the step", async || Some(browser.address().await).filter(|link| link.ends_with("step=8")));
    browser.visit(&link.await).await;
    browser.wait_for("#stage-step", "Step 8 of 12").await;
    assert_eq!(browser.texts("#stage-play").await, ["Play"]);
    browser.check_layout("stage").await;

    browser.keys("End").await;
    browser.wait_for(".closing", "GNN votenetVerdicteditorsTrue answereditors").await;
    browser.keys("PageDown End").await;
    browser.wait_for(".closing", "The panel broke a right answer").await;
    browser.click("What if…").await;
    browser.choose("Vote rule", "plurality").await;
    browser.wait_for(".stage-vote .leads", "5 of 7 votes").await;
    browser.click("Transcript").await;
    browser.wait_for("#case-title", "gajim-triggers").await;
    browser.click("Play it on the stage").await;
    browser.wait_for(".subject", "gajim-triggers").await;

    // A button that was clicked leaves the space bar to the player.
    browser.click("GNNs").await;
    browser.wait_for("#stage-play", "Play").await;
    browser.click("Present").await;
    browser.keys("Space").await;
    browser.wait_for("#stage-play", "Pause").await;
    assert_eq!(browser.texts("#present[aria-pressed=true]").await, ["Present"]);
}

/// Sends the first words at once, and the rest when `may_finish` is set.
fn reply_in_two_parts(first: &str, rest: &str, mut may_finish: watch::Receiver<bool>) -> Response {
    let event = |chunk: Value| format!("data: {chunk}\n\n");
    let end = event(delta("content", rest)) + &event(ending("stop", json!({})));
    let end = stream::once(async move {
        may_finish.wait_for(|&may| may).await.unwrap();
        end
    });
    let events = stream::iter([event(delta("content", first))]).chain(end).map(Ok::<_, Infallible>);
    ([("content-type", "text/event-stream")], Body::from_stream(events)).into_response()
}

#[tokio::test]
async fn a_live_debate_of_the_largest_panel_streams_and_its_long_replies_turn_their_pages() {
    let (finish, may_finish) = watch::channel(false);
    let llm = ScriptedLlm::serving(move |_, body| {
        if prompt_in(body).contains("You are the Judge 2.") {
            return reply_in_two_parts("Hmm", ", hmm.", may_finish.clone());
        }
        let rest = format!("{}\nAnswer: yes", "They share a friend. ".repeat(150));
        reply_in_two_parts("Analysis: <img src=x> so far. ", &rest, may_finish.clone())
    })
    .await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let roles: Vec<Value> =
        (1..=16).map(|number| json!({"name": format!("Judge {number}"), "role": "Judge."})).collect();
    sandbox.write("roles.json", json!(roles).to_string());
    let server = sandbox.serve("").await;
    let flags = "--task link --agents gcn,mlp --epochs 5 --trial 0 --max-conflicts 1 --roles roles.json";
    let _analysis = sandbox.spawn(&format!("analyze own --out out --model openai/m {flags}"));
    llm.wait_for_requests(1).await;
    let id = server.get("/api/runs").await[0]["id"].as_str().unwrap().to_owned();

    let browser = Browser::open(&server.page(&format!("analyses/{id}"))).await;
    use_projector(&browser).await;
    browser.click("Watch the debate").await;
    browser.wait_for("#stage-words.writing", "<img src=x> so far").await;
    assert_eq!(browser.texts(".place.own .symbol").await, ["A", "B"]);
    browser.keys(".").await;
    finish.send(true).unwrap();
    browser.wait_for(".stage-heading", "recorded").await;
    browser.click("GNNs").await;
    browser.keys("PageDown").await;
    browser.wait_for("#stage-words", "They share a friend").await;
    browser.keys("PageDown").await;
    assert!(browser.script("return document.getElementById('stage-words').scrollTop").await.as_f64() > Some(0.0));
    assert_eq!(browser.texts("#stage-step").await, ["Step 2 of 19"]);
    assert_fits_the_window(&browser).await;

    browser.click_on(Locator::Css(".stage-steps [aria-label='Round 1: Judge 2']")).await;
    browser.wait_for(".speech", "so it abstains").await;
    browser.keys("End").await;
    browser.wait_for(".stage-vote .leads", "of 17 votes").await;
    assert_fits_the_window(&browser).await;
    browser.check_layout("stage-largest-panel").await;
}
