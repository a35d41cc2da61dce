//! What a link analysis prints, and its pages.

use fantoccini::Locator;

use crate::support::browser::Browser;
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::ScriptedLlm;

#[tokio::test]
async fn a_link_run_leads_with_the_users_pairs_and_the_missing_links_and_explains_its_test() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    // 007 and 013 are both joined to 010, and 020 and 023 to each other.
    sandbox.write("own/pairs.csv", "source,target\n013,007\n020,023\n");
    let flags = "--model openai/m --agents gcn,mlp --epochs 5 --trial 0 --max-conflicts 1";
    let printed = sandbox.run(&format!("analyze own --out out {flags}")).await.stdout;
    let report = sandbox.json("out/report.json");
    let half = report["splits"]["test"].as_u64().unwrap() / 2;
    let test = format!("hid {half} real edges from them and mixed those with {half} unlinked pairs");
    let parts = ["The 2 pairs that you asked about", "The likeliest missing links", &test, "Accuracy"];
    assert!(parts.map(|part| printed.find(part).expect(part)).is_sorted(), "{printed}");
    let row = printed.lines().find(|line| line.starts_with("007: word0 word4")).expect(&printed);
    assert!(row.contains("013: word1 word2") && row.contains(" linked ") && row.ends_with(" 1"), "{row}");

    let server = sandbox.serve("").await;
    let browser = Browser::open(&server.page(&format!("analyses/{}", report["run"].as_str().unwrap()))).await;
    browser.wait_for("#asked-pairs", "the data has this edge").await;
    browser.wait_for("#scores", &test).await;
    browser.wait_for("#missing-links td", ": word").await;
    browser.click_on(Locator::XPath("//*[@id='asked-pairs']//button[contains(., '013')]")).await;
    browser.wait_for("#case", "You asked whether the two are linked").await;
    browser.check_layout("links-graph").await;

    browser.fill("Find", "007").await;
    browser.wait_for("[role=status]", "Showing 1 node").await;
    browser.click_on(Locator::Css("#found button")).await;
    browser.wait_for("#missing-links", "Of 007").await;
    let file = sandbox.read("out/missing_links.csv");
    let ranked: Vec<&str> = file.lines().filter_map(|line| line.strip_prefix("007,")?.get(..3)).collect();
    let listed = browser.texts("#missing-links td button").await;
    assert!(!listed.is_empty() && listed.iter().map(|text| &text[..3]).eq(ranked), "{listed:?}");

    for (tab, selector, text) in
        [("Cases", "#cases td", "linked"), ("Results", "#confusion", "not linked"), ("Stage", ".stage-gnns", "linked")]
    {
        browser.click(tab).await;
        browser.wait_for(selector, text).await;
        let bare = browser.texts("main :is(td, th, dd, strong, .badge, .answer)").await;
        assert!(!bare.iter().any(|text| ["yes", "no"].contains(&text.trim())), "{tab}: {bare:?}");
        browser.check_layout(&format!("links-{tab}")).await;
    }
}
