//! Back, Forward and reload in the explorer, in real Chromium.

use fantoccini::Locator;

use crate::checked_panel::{analyze_numbered, knowing_panel};
use crate::support::browser::Browser;
use crate::support::eventually;

async fn wait_until_scrolled_to(browser: &Browser, position: u64) {
    let is_there = async || (browser.script("return Math.round(scrollY)").await == position).then_some(());
    eventually(&format!("a scroll position of {position}"), is_there).await;
}

#[tokio::test]
async fn back_returns_to_the_table_as_it_was_left_without_reading_the_run_again() {
    let llm = knowing_panel().await;
    let sandbox = llm.sandbox();
    let report = analyze_numbered(&sandbox, "--max-conflicts 60").await;
    let server = sandbox.serve("").await;
    let browser = Browser::open(&server.page(&format!("analyses/{}", report["run"].as_str().unwrap()))).await;
    browser.click("Cases").await;
    browser.wait_for("#cases h2", "80 cases").await;
    let entries = browser.script("return history.length").await;
    browser.choose("Outcome", "fixed").await;
    browser.wait_for("#cases h2", &format!("{} cases", report["fixed"].as_array().unwrap().len())).await;
    browser.choose("Outcome", "debated").await;
    browser.click("Confidence").await;
    browser.wait_for("th[aria-sort=ascending]", "Confidence").await;
    assert_eq!(browser.script("return history.length").await, entries, "a filter or a sort makes no entry");

    let rows = browser.texts("#cases tbody tr").await;
    let last_case = browser.texts("#cases td:first-child").await.pop().unwrap();
    let confidence = browser.texts("#cases td[data-label=Confidence]").await.pop().unwrap();
    let predictions = sandbox.read("out/predictions.csv");
    let in_file = predictions.lines().find(|line| line.starts_with(&format!("{last_case},"))).unwrap();
    let in_file: f64 = in_file.split(',').nth(2).unwrap().parse().unwrap();
    assert!((confidence.trim_end_matches('%').parse::<f64>().unwrap() - 100.0 * in_file).abs() < 0.06);

    let scroll = "scrollTo(0, 9999); window.heading = document.querySelector('h1');
        return new Promise(done => addEventListener('scroll', () => done(Math.round(scrollY))))";
    let position = browser.script(scroll).await.as_u64().unwrap();
    assert!(position > 300, "{position}");
    browser.click_on(Locator::Css("#cases tr:last-child button.link")).await;
    browser.wait_for("#case-title", &last_case).await;
    browser.client.back().await.unwrap();
    browser.wait_for("th[aria-sort=ascending]", "Confidence").await;
    assert_eq!(browser.texts("#cases tbody tr").await, rows);
    wait_until_scrolled_to(&browser, position).await;
    browser.client.forward().await.unwrap();
    browser.wait_for("#case-title", &last_case).await;
    browser.client.back().await.unwrap();
    wait_until_scrolled_to(&browser, position).await;
    assert_eq!(browser.script("return heading.isConnected").await, true, "the page was built anew");

    browser.client.refresh().await.unwrap();
    browser.wait_for("th[aria-sort=ascending]", "Confidence").await;
    assert_eq!(browser.texts("#cases tbody tr").await, rows);
    wait_until_scrolled_to(&browser, position).await;

    browser.client.set_window_size(390, 1000).await.unwrap();
    let hidden = "return [...document.querySelectorAll('#cases td')]
        .filter(cell => cell.getBoundingClientRect().right > innerWidth).length";
    assert_eq!(browser.script(hidden).await, 0, "a phone shows every column");
}
