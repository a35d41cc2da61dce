//! The static site as a student meets it: its weight, its lessons, and losing the connection.

use std::io::Write;

use serde_json::json;

use crate::support::browser::Browser;
use crate::support::eventually;
use crate::support::site::Site;

const FIRST_PAGE_BYTES: usize = 700_000;

async fn press(browser: &Browser, name: &str) {
    browser.wait_for("main", name).await;
    browser.tab_to(name).await;
    browser.keys("Enter").await;
}

/// The files that are fetched only after the playground is up, or for another page. `./dev bench site` counts alike.
const FETCHED_LATER: [&str; 7] = ["course", "importer", "lessons", "offline", "recordings", "sample-run", "workbench"];

#[test]
fn the_first_page_weighs_at_most_700_kb_compressed() {
    let compressed = |entry: std::fs::DirEntry| {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        gzip.write_all(&std::fs::read(entry.path()).unwrap()).unwrap();
        gzip.finish().unwrap().len()
    };
    let files = std::fs::read_dir(Site::folder()).unwrap().flatten();
    let bytes: usize = files
        .filter(|file| !FETCHED_LATER.iter().any(|later| file.file_name().to_string_lossy().starts_with(later)))
        .map(compressed)
        .sum();
    assert!((100_000..=FIRST_PAGE_BYTES).contains(&bytes), "{bytes}");
}

#[tokio::test]
async fn a_lesson_is_finished_on_a_phone_by_keyboard_alone_and_stays_finished_offline() {
    let site = Site::serve().await;
    let browser = Browser::open(&site.url).await;
    browser.check_layout("site").await;
    browser.client.set_window_size(1280, 1000).await.unwrap();
    let browser_bars = 1000 - browser.script("return innerHeight").await.as_u64().unwrap() as u32;
    browser.client.set_window_size(1280, 720 + browser_bars).await.unwrap();
    assert_eq!(browser.texts(".start .card:has(svg) .button").await.len(), 5);
    assert_eq!(browser.script("return document.documentElement.scrollHeight").await, 720, "the start page scrolls");
    browser.client.set_window_size(390, 844).await.unwrap();
    assert_eq!(browser.script("return innerWidth").await, 390);
    press(&browser, "lessons").await;
    press(&browser, "4. Adding a node").await;
    press(&browser, "Forward").await;
    browser.wait_for(".step-status", "After “Add node 4”").await;
    press(&browser, "A 1 on the diagonal").await;
    browser.wait_for(".feedback", "No node is joined to itself").await;
    press(&browser, "Only 0s").await;
    press(&browser, "Next step").await;

    browser.wait_for("h2", "Grow the graph").await;
    browser.tab_to("A drawing of 4 nodes").await;
    browser.keys("n ArrowLeft Enter ArrowLeft ArrowLeft Enter").await;
    press(&browser, "Next step").await;

    press(&browser, "Add row and column").await;
    browser.keys("Enter").await;
    browser.tab_to("Your matrix").await;
    browser.keys("ArrowDown End Enter").await;
    press(&browser, "Check").await;
    browser.wait_for(".feedback", "You changed (1, 5) but not (5, 1).").await;
    browser.tab_to("Your matrix").await;
    browser.keys("ArrowDown ArrowDown ArrowDown ArrowDown ArrowLeft ArrowLeft ArrowLeft ArrowLeft Enter").await;
    press(&browser, "Check").await;
    browser.wait_for("main", "Next lesson: Removing a node").await;

    eventually("the offline copy", async || {
        (browser.script("return !!navigator.serviceWorker.controller").await == true).then_some(())
    })
    .await;
    site.go_down();
    assert!(reqwest::Client::builder().no_proxy().build().unwrap().get(&site.url).send().await.is_err());
    browser.visit(&format!("{}?present#/lessons", site.url)).await;
    browser.click("Present").await;
    assert_eq!(browser.texts(".lessons .badge").await[2..5], ["3 steps", "✓ finished", "3 steps"]);
    browser.check_layout("lessons").await;
    browser.click("Playground").await;
    browser.wait_for("h1", "Playground").await;
    browser.drop_files(&[("a.gml", b"graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]")]).await;
    browser.wait_for(".note", "2 nodes and 1 edge").await;
    browser.click("Analyses").await;
    browser.wait_for("h1", "This page needs a server").await;
}

#[tokio::test]
async fn every_step_opens_and_the_panel_moves_with_its_votes() {
    let site = Site::serve().await;
    let browser = Browser::open(&site.page("lessons/no-such-lesson")).await;
    browser.wait_for(".problem", "names no lesson").await;
    let lessons = graphmoot_core::learn::lesson::Lesson::read_all(
        &std::fs::read_to_string(Site::folder().join("lessons.json-seq")).unwrap(),
    )
    .unwrap();
    assert!(lessons.len() >= 9);
    let looked_at = [
        "renumbering/watch",
        "sequences/make",
        "encodings/write",
        "why-models-fail/copying",
        "map/steps",
        "panel/votes",
    ];
    for (lesson, step) in lessons.iter().flat_map(|lesson| lesson.steps.iter().map(move |step| (lesson, step))) {
        let route = format!("{}/{}", lesson.id, step.id);
        browser.script(&format!("location.hash = '#/lessons/{route}'")).await;
        browser.wait_for(".prose", &step.text[0]).await;
        assert_eq!(json!(browser.texts(".problem, .then:not(:empty)").await), json!([]), "{route}");
        if looked_at.contains(&route.as_str()) {
            browser.check_layout(&format!("lesson-{}", lesson.id)).await;
        }
    }
    browser.script("location.hash = '#/lessons/set-weight/predict'").await;
    browser.wait_for("h2", "Replace, do not add").await;
    browser.tab_to("Your matrix").await;
    browser.keys("ArrowDown ArrowRight Enter 5 Enter").await;
    browser.click("Check").await;
    browser.wait_for(".feedback", "You changed (1, 2) but not (2, 1).").await;
    browser.check_layout("lesson-set-weight").await;

    browser.script("location.hash = '#/lessons/panel/stop'").await;
    browser.wait_for("#panel-outcome", "The verdict is games. Entropy is 0.64.").await;
    browser.choose("Answer", "graphics").await;
    browser.wait_for("#panel-outcome", "Entropy is 1.01, up from 0.64").await;
    browser.wait_for(".then", "the debate stops").await;
    browser.click("2").await;
    browser.wait_for("#panel-outcome", "The verdict is graphics.").await;
    for presses in ["ArrowLeft ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight ArrowRight"] {
        browser.tab_to("Confidence").await;
        browser.keys(presses).await;
    }
    browser.wait_for("#panel-outcome", "The verdict is graphics.").await;
    browser.tab_to("Confidence 2").await;
    browser.tab_to("Confidence 4").await;
    browser.keys("ArrowLeft").await;
    browser.wait_for("#panel-outcome", "The verdict is sound.").await;
}
