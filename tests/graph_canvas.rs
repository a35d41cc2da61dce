//! The graph's canvas under a finger.

use crate::support::browser::Browser;
use crate::support::eventually;
use crate::support::site::Site;

#[tokio::test]
async fn a_finger_scrolls_the_page_past_the_graph_and_drags_the_graph_sideways() {
    let site = Site::serve().await;
    let browser = Browser::open(&site.page("replay/sample")).await;
    browser.client.set_window_size(390, 844).await.unwrap();
    browser.wait_for(".legend", "games").await;
    // The headline comes last, and moves what is below it.
    browser.wait_for("#effect", "").await;
    let whole_graph =
        eventually("colours", async || Some(browser.painted_pixels().await).filter(|&count| count > 1000)).await;
    let scrolled = async || browser.script("return scrollY").await.as_f64().unwrap();
    let swipe = async |[right, down]: [f64; 2]| {
        let [x, y] = browser.centre(".map canvas").await;
        let before = scrolled().await;
        browser.stroke("touch", &[0.0, 0.3, 0.6, 1.0].map(|share| [x + share * right, y + share * down])).await;
        before
    };

    let before = swipe([150.0, 0.0]).await;
    eventually("the drag", async || (browser.painted_pixels().await < whole_graph * 9 / 10).then_some(())).await;
    assert_eq!(scrolled().await, before);
    let before = swipe([0.0, -120.0]).await;
    eventually("the page to scroll", async || (scrolled().await > before + 50.0).then_some(())).await;
}
