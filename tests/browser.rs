//! The pages that need a server, in real Chromium.

use fantoccini::Locator;
use graphmoot_core::chat::FinishReason;
use serde_json::json;

use crate::benchmark_runs::counting_llm;

use crate::support::browser::Browser;
use crate::support::scripted_llm::ScriptedLlm;
use crate::support::{SMALL_MODEL, Sandbox, eventually, tiny_model};

#[tokio::test]
async fn from_the_start_page_a_debate_and_an_answer_come_with_smollm2() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(&format!("--model {SMALL_MODEL}")).await;
    let browser = Browser::open(&server.page("")).await;
    browser.check_layout("start").await;
    browser.click("Start an analysis").await;
    browser.wait_for("main", "A debate takes about").await;
    browser.fill("Labels per class", "3").await;
    browser.click("Start").await;
    browser.wait_for(".words.writing", "Analysis:").await;
    browser.click("Watch the debate").await;
    browser.wait_for("#stage-words.writing", "").await;
    browser.click("Transcript").await;
    browser.wait_for(".decision", "The vote:").await;
    browser.wait_for("#case", "the neighbours and walks that the experts were shown").await;
    browser.check_layout("debate").await;
    browser.click("Pause").await;
    browser.wait_for(".status", "stopped").await;
    let discussion = browser.texts("#discussion").await;
    assert!(browser.texts(".turn .words").await.iter().filter(|words| words.len() > 10).count() >= 5, "{discussion:?}");
    assert!(browser.texts(".conflicts .badge").await.contains(&"trial".to_owned()));
    assert!(browser.painted_pixels().await > 2000);

    let link = browser.address().await;
    browser.click("Playground").await;
    browser.choose("Question", "Number of nodes").await;
    browser.click("Ask the model").await;
    // So small a model may go round in circles for minutes.
    let stop_once_it_writes = "if (![...document.querySelectorAll('textarea')].pop().value) return null;
        [...document.querySelectorAll('button')].find(button => button.textContent == 'Stop')?.click(); return true";
    eventually("its first words", async || browser.script(stop_once_it_writes).await.as_bool()).await;
    browser.wait_for(".verdict", "True answer").await;
    browser.wait_for(".origin", "live SmolLM2-135M").await;
    browser.check_layout("asked").await;

    browser.visit(&link).await;
    browser.wait_for(".decision", "The vote:").await;
    assert_eq!(browser.texts("#discussion").await, discussion, "the replay differs from the live run");
}

#[tokio::test]
async fn the_start_page_sends_a_hosted_model_to_the_estimate_and_asks_it_nothing() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--model openai/m").await;
    let browser = Browser::open(&server.page("")).await;
    browser.click("Start an analysis").await;
    browser.wait_for("#estimate", "A model that thinks adds reasoning tokens").await;
    assert!(llm.prompts().is_empty());
}

#[tokio::test]
async fn a_debates_time_is_given_only_where_a_debate_is_started() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(&format!("--model {SMALL_MODEL}")).await;
    let browser = Browser::open(&server.page("")).await;
    for (page, is_given) in [("analyses", true), ("playground", false), ("benchmarks", false)] {
        browser.visit(&server.page(page)).await;
        // Another test may have downloaded the model by now.
        let is_note = |text: &String| text.contains("0.3 GB to download once") || text.contains("Already downloaded");
        let note =
            eventually("the model's note", async || browser.texts(".field > span").await.into_iter().find(is_note));
        assert_eq!(note.await.contains("s on 2 CPU cores"), is_given, "{page}");
    }
}

#[tokio::test]
async fn a_local_model_in_a_folder_debates_and_answers_in_the_pages() {
    let sandbox = Sandbox::new();
    tiny_model::write(&sandbox, "tiny");
    let server = sandbox.serve("--model local/tiny").await;
    let options = json!({"agents": ["gcn", "mlp"], "experts": 2, "trial": 0, "max_conflicts": 1});
    let (_, run) = server.post("/api/analyses", json!({"dataset": "debian", "options": options})).await;
    server.wait_for_status(&run, "finished").await;
    let browser = Browser::open(&server.page(&format!("analyses/{}", run["id"].as_str().unwrap()))).await;
    browser.click_on(Locator::Css(".conflicts button")).await;
    browser.wait_for(".decision", "The vote:").await;
    let answers = browser.texts(".turn:not(.summary) .badge.live").await;
    assert!(answers.len() >= 2, "{:?}", browser.texts("#discussion").await);

    browser.click("Playground").await;
    browser.choose("Question", "Number of nodes").await;
    browser.click("Ask the model").await;
    browser.wait_for(".verdict", "True answer").await;
    browser.wait_for(".origin", "live tiny").await;
}

#[tokio::test]
async fn a_live_model_is_asked_in_three_ways_and_a_link_to_its_replies_does_not_call_them_live() {
    let llm = counting_llm().await;
    let sandbox = llm.sandbox();
    let mut server = sandbox.serve("--model openai/counter").await;
    let browser = Browser::open(&server.page("playground")).await;
    browser.choose("Encoding", "Incident list").await;
    browser.choose("Question", "Number of nodes").await;
    browser.click("Beat the model").await;
    browser.click("Show them now").await;
    browser.click("Ask in all three ways").await;
    browser.wait_for(".reply:nth-child(3) .verdict", "True answer").await;
    assert_eq!(browser.texts(".reply .origin .badge").await, ["live"; 3]);
    let verdicts = browser.texts(".reply .verdict").await;
    let link = browser
        .link_once(|state| {
            state.replies.iter().filter(|reply| reply.finish_reason == Some(FinishReason::Stop)).count() == 3
        })
        .await;
    browser.visit(&link).await;
    browser.wait_for(".reply:nth-child(3) .origin", "from a link said to be by counter").await;
    assert_eq!(browser.texts(".reply .verdict").await, verdicts);
    server.process.kill().await.unwrap();
    browser.click("Ask in all three ways").await;
    browser.wait_for(".problem", "The Graphmoot server cannot be reached").await;
    assert_eq!(browser.texts(".reply .verdict").await, verdicts);
}

#[tokio::test]
async fn a_models_markup_stays_text_in_a_discussion() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--model openai/m").await;
    let browser = Browser::open(&server.page("analyses")).await;
    browser.choose("Preset", "paper").await;
    browser.fill("Cases", "5").await;
    browser.wait_for("#estimate", "At most 5 debates").await;
    browser.check_layout("debates").await;
    browser.click("Start").await;
    browser.wait_for(".status", "finished").await;
    browser.wait_for("#effect", "paired 95% interval").await;
    browser.click_on(Locator::Css(".conflicts li:nth-child(2) button")).await;
    browser.wait_for(".words", "it looks like <img src=x> fun.").await;
    assert_eq!(
        [browser.texts(".turn").await.len(), browser.texts("#discussion img, #discussion i").await.len()],
        [20, 0]
    );
    browser.click_on(Locator::Css(".conflicts li:nth-child(6) button")).await;
    browser.wait_for("#discussion", "was not debated").await;
}

#[tokio::test]
async fn a_benchmark_run_is_estimated_followed_resumed_compared_and_audited() {
    let llm = counting_llm().await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--model openai/counter").await;
    let browser = Browser::open(&server.page("benchmarks")).await;
    for chip in ["node count", "print graph", "incident", "adjacency matrix"] {
        browser.click(chip).await;
    }
    browser.choose("Family of graphs", "own").await;
    sandbox.write("pair.dot", "graph { a -- b -- c");
    let upload = browser.client.find(Locator::Css("input[type=file]")).await.unwrap();
    upload.send_keys(sandbox.path("pair.dot").to_str().unwrap()).await.unwrap();
    browser.wait_for("#estimate", "pair.dot").await;
    browser.choose("Family of graphs", "random").await;
    browser.fill("Reply tokens", "20").await;
    browser.fill("Token cap", "3000").await;
    browser.wait_for("#estimate", "30 items").await;
    browser.check_layout("benchmarks").await;
    llm.answer_only(3);
    browser.click("Start").await;
    browser.wait_for(".status", ": 3 of 30").await;
    llm.answer_only(usize::MAX);
    browser.wait_for(".status", "its cap").await;
    browser.fill("Token cap", "").await;
    browser.click("Resume").await;
    browser.wait_for(".status", "finished").await;
    browser.click_on(Locator::Css("#k-add_edge .spot[title$='2 of 2']")).await;
    browser.wait_for("#position", "Items 1 to 2 of 2").await;
    assert!(browser.texts("dialog mark").await.iter().all(|span| span.parse::<u32>().is_ok()));
    browser.click("Close").await;

    let grid = json!({"model": "openai/counter", "slice": {"families": ["grid"], "graphs": 2, "ks": [1], "questions": ["node_count"], "encodings": ["incident"]}});
    let grid = server.wait_for_status(&server.post("/api/benchmarks", grid).await.1, "finished").await;
    browser.script(&format!("location.hash = '#/benchmarks/{}'", grid["id"].as_str().unwrap())).await;
    browser.wait_for(".figure.grid", "density 0.9").await;
    browser.check_layout("grid").await;

    browser.script("location.hash = '#/benchmarks/recorded-smollm2-360m'").await;
    browser.wait_for("main", "Real responses, recorded on").await;
    browser.choose("Compare with", "SmolLM2-135M").await;
    browser.wait_for("#summary", "SmolLM2-135M-Instruct against SmolLM2-360M-Instruct").await;
    browser.check_layout("report").await;
    browser.click_on(Locator::Css("#error-classes .spot[title*='360M'][title*='unmodified']")).await;
    browser.wait_for("dialog .verdict", "It left the graph as it was").await;
    assert!(!browser.texts("dialog td.wrong").await.is_empty());
    assert!(!browser.texts("dialog mark").await[0].is_empty());
    browser.check_layout("items").await;
}
