//! The playground's board with a directed, weighted and named graph.

use fantoccini::Locator;
use fantoccini::actions::{InputSource, MOUSE_BUTTON_LEFT, PointerAction, TouchActions};

use crate::support::browser::Browser;
use crate::support::site::Site;

async fn node(browser: &Browser, label: &str) -> [f64; 2] {
    browser.centre(&format!(".drawing [aria-label='Node {label}'] > :first-child")).await
}

async fn double_tap(browser: &Browser, [x, y]: [f64; 2]) {
    let mut taps = TouchActions::new("touch".to_owned());
    taps = taps.then(PointerAction::MoveTo { duration: None, x: x.round(), y: y.round() });
    for _ in 0..2 {
        taps = taps.then(PointerAction::Down { button: MOUSE_BUTTON_LEFT });
        taps = taps.then(PointerAction::Up { button: MOUSE_BUTTON_LEFT });
    }
    browser.client.perform_actions(taps).await.unwrap();
}

#[tokio::test]
async fn a_graph_gets_directions_weights_and_names_and_undo_leaves_the_choices() {
    let site = Site::serve().await;
    let browser = Browser::open(&site.page("playground")).await;
    browser.choose("Shape", "path").await;
    let offers_in_degree = async || browser.texts("option").await.contains(&"In-degree of a node".to_owned());
    assert!(!offers_in_degree().await);
    for kind in ["Directed", "Weighted"] {
        browser.click_on(Locator::XPath(&format!("//*[contains(@class, 'pane-title')]/label[.='{kind}']"))).await;
    }
    assert!(offers_in_degree().await);

    browser.click_cell("[data-cell='0,1']").await;
    browser.wait_for("label:has(input:focus)", "Weight").await;
    browser.keys("2 . 5 Enter ArrowDown ArrowRight r ArrowDown ArrowRight s").await;
    browser.click_cell("[data-cell='1,0']").await;
    browser.stroke("mouse", &[node(&browser, "0").await]).await;
    browser.keys("F2").await;
    browser.wait_for("label:has(input:focus)", "Name").await;
    browser.keys("a n n a Enter").await;
    let [[x1, y1], [x2, y2]] = [node(&browser, "4").await, node(&browser, "5").await];
    browser.stroke("touch", &[[(x1 + x2) / 2.0, (y1 + y2) / 2.0]]).await;
    browser.click("Contract").await;
    double_tap(&browser, node(&browser, "6").await).await;
    browser.wait_for(".timeline", "6. ").await;
    let edits = [
        "Start",
        "1. Set weight of anna→1 to 2.5",
        "2. Reverse edge 1→2",
        "3. Subdivide edge 2→3",
        "4. Add edge 1→anna with weight 2.5",
        "5. Contract edge 4→5",
        "6. Remove node 6",
    ];
    assert_eq!(browser.texts(".timeline li").await, edits);
    browser.check_layout("directed-weighted").await;

    browser.choose("Question", "In-degree").await;
    browser.choose("Text", "Adjacency list").await;
    browser.click("Undo").await;
    assert!(browser.value(".sentences textarea").await.starts_with("anna: 1 (2.5)\n1: anna (2.5)\n"));
    let prompt = browser.wait_for("#prompt", "in-degree").await;
    assert!(prompt.contains("adjacency matrix"), "{prompt}");
}
