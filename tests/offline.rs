//! The static site's replays without a connection, and across a new release.

use crate::support::browser::Browser;
use crate::support::eventually;
use crate::support::site::Site;

/// Waits until the browser has one copy of the site, which is of that build and holds that file.
async fn copy_holds(browser: &Browser, build: &str, file: &str) {
    let script = format!(
        "return caches.keys().then(async names => names.length == 1 && names[0].endsWith('{build}')
            && !!navigator.serviceWorker.controller && !!await caches.match('{file}'))"
    );
    eventually(file, async || (browser.script(&script).await == true).then_some(())).await;
}

async fn build_of_page(browser: &Browser) -> String {
    browser.script("return document.documentElement.dataset.build").await.as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_replay_that_was_opened_once_works_offline_and_is_never_of_another_release_than_the_page() {
    let site = Site::serve().await;
    let browser = Browser::open(&site.url).await;
    let first_build = build_of_page(&browser).await;
    copy_holds(&browser, &first_build, "playground.js").await;
    let is_for_replays = |name: &String| name.starts_with("workbench") || name.starts_with("sample-run");
    assert!(site.requested().contains(&"playground.js".to_owned()));
    assert!(!site.requested().iter().any(is_for_replays), "{:?}", site.requested());

    // The open page is of the first release, so it must not load the explorer of the second.
    site.release(&first_build, "second-release");
    browser.click("explore the whole analysis").await;
    browser.wait_for(".legend", "games").await;
    assert_eq!(build_of_page(&browser).await, "second-release");
    copy_holds(&browser, "second-release", "sample-run.jsonl").await;

    // Replays stay available after a release, even if only the start page is opened.
    site.release(&first_build, "third-release");
    browser.visit(&site.url).await;
    copy_holds(&browser, "third-release", "sample-run.jsonl").await;

    site.go_down();
    browser.visit(&site.page("replay/sample")).await;
    browser.wait_for(".legend", "games").await;
    browser.wait_for(".decision", "vote:").await;
    assert_eq!(build_of_page(&browser).await, "third-release");
}
