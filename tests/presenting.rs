//! The playground on a projector, and inside another site's page.

use axum::response::Html;
use axum::routing::get;
use fantoccini::Locator;
use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{Change, Exercise, ExerciseSet, Goal, Playground, Source};
use graphmoot_core::modqa::GraphSpec;

use crate::support::browser::Browser;
use crate::support::{Sandbox, Server, eventually};

/// A directed, weighted ring of 15 nodes that loses an edge, and a response that leaves it as it was.
fn ring_with_a_mistake() -> Playground {
    let edges = (0..15).map(|node| [node, (node + 1) % 15]).collect();
    let ring = GraphSpec { nodes: 15, edges, directed: true, weights: Some((1..=15).map(Into::into).collect()) };
    let mut scene = Playground::default().scene.with_graph(ring).unwrap();
    scene.insert(&[Change::RemoveEdge(3, 4)]).unwrap();
    let problem = scene.problem();
    let typed = problem.write_graph(&problem.solve().unwrap().start);
    Playground { scene, typed, ..Playground::default() }
}

async fn assert_on_screen(browser: &Browser, selectors: &[&str]) {
    for selector in selectors {
        let script = format!(
            "const box = document.querySelector('{selector}').getBoundingClientRect();
            return box.height > 0 && box.bottom + scrollY <= innerHeight && box.right <= innerWidth"
        );
        assert_eq!(browser.script(&script).await, true, "{selector} is off the screen");
    }
}

async fn wait_for_transform(browser: &Browser, wanted: &str) {
    let script = "return document.querySelector('.zoom-window > div').style.transform";
    eventually(wanted, async || (browser.script(script).await == wanted).then_some(())).await;
}

async fn present(browser: &Browser) {
    browser.check_layout("presenting-a-mistake").await;
    let frame_height = browser.script("return outerHeight - innerHeight").await.as_u64().unwrap();
    browser.client.set_window_size(1280, 720 + frame_height as u32).await.unwrap();
    browser.wait_for(".mistake", "wrong").await;
    assert_on_screen(browser, &[".drawing", "canvas.matrix", ".editor .matrices", ".mistake", ".timeline"]).await;

    browser.script("document.querySelector('.drawing').focus()").await;
    browser.keys("= Control+ArrowRight").await;
    wait_for_transform(browser, "translate(-40%, -25%) scale(1.5)").await;
    browser.keys("0").await;
    wait_for_transform(browser, "none").await;

    browser.click("What did the edit change?").await;
    browser.wait_for(".effects", "The graph now has 15 strong components, where it had 1.").await;
    browser.wait_for(".drawing text.marked", "O").await;
    assert_on_screen(browser, &[".drawing", ".effects table", ".timeline"]).await;
    browser.check_layout("presenting-the-effects").await;
}

/// Opens a page of another origin that frames the address, and goes into the frame.
async fn open_in_course_page(browser: &Browser, address: &str) {
    let page = format!("<h1>A course</h1><iframe src='{address}' width=900 height=680></iframe>");
    let router = axum::Router::new().route("/", get(async move || Html(page)));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let course_url = format!("http://{}/", listener.local_addr().unwrap());
    tokio::spawn(async move { axum::serve(listener, router).await.unwrap() });
    browser.visit(&course_url).await;
    browser.client.enter_frame(0).await.unwrap();
}

async fn embed(browser: &Browser, server: &Server) {
    // The playground's first graph has one cycle, 0–1–4–5.
    let problem = Playground::default().scene.problem();
    let goal = Exercise { goal: Some(Goal::BreakCycles), ..Source::Fixed(problem).into() };
    let set = ExerciseSet { exercises: vec![goal], ..ExerciseSet::default() }.for_embedding(0).unwrap();
    open_in_course_page(browser, &format!("{}/?embed#/exercises/{}", server.url, set.to_student_code())).await;
    for node in [4, 5] {
        browser.click_on(Locator::Css(&format!("g[aria-label='Node {node}']"))).await;
    }
    browser.wait_for(".goal", "You have removed 1 edge: 4–5.").await;
    browser.click("Check").await;
    browser.wait_for(".feedback", "cannot be done with fewer").await;

    // The course page can steer its frame, which has the owner's cookie.
    browser.script("location.hash = '#/models'").await;
    browser.wait_for(".problem", "Only a graph, an exercise or a lesson").await;
    let api_calls = "return performance.getEntriesByType('resource').filter(({name}) => name.includes('/api/')).length";
    assert_eq!(browser.script(api_calls).await, 0);
}

#[tokio::test]
async fn a_mistake_fits_a_projector_and_only_the_embed_view_works_in_a_course_page() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("").await;
    for path in ["/?embed", "/", "/?present", "/?embedded", "/api/health?embed"] {
        let response = server.client.get(format!("{}{path}", server.url)).send().await.unwrap();
        let mut policies = response.headers().get_all("content-security-policy").iter();
        assert_eq!(policies.any(|policy| policy == "frame-ancestors 'none'"), path != "/?embed", "{path}");
    }
    let browser = Browser::open(&server.page("playground")).await;
    browser.visit(&format!("{}/?present#/playground/{}", server.url, ring_with_a_mistake().to_code())).await;
    present(&browser).await;
    embed(&browser, &server).await;
}
