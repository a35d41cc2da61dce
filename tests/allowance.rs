//! Which of a visitor's requests count against the allowance.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering::SeqCst};

use serde_json::json;

use crate::support::scripted_llm::{ScriptedLlm, delta, ending, error, event_stream};
use crate::support::{Sandbox, Server};

const FAILED: &str = "the model cannot be asked just now";
const SPENT: &str = "allowance for visitors is spent";
/// In place of a status: the service accepts the request, and its reply breaks off.
const BREAKS_OFF: u16 = 0;

/// A visitor may ask twice an hour, and the day's tokens hold two requests at their largest.
struct Lent {
    llm: ScriptedLlm,
    status: Arc<AtomicU16>,
    server: Server,
    _sandbox: Sandbox,
}

impl Lent {
    async fn start() -> Self {
        let status = Arc::new(AtomicU16::new(200));
        let chosen = status.clone();
        let llm = ScriptedLlm::serving(move |_, _| match chosen.load(SeqCst) {
            200 => {
                let usage = json!({"prompt_tokens": 100, "completion_tokens": 10});
                event_stream(&[delta("content", "Two."), ending("stop", usage)])
            }
            BREAKS_OFF => event_stream(&[delta("content", "Tw")]),
            status => error(status, json!({"message": "No"})),
        })
        .await;
        let sandbox = llm.sandbox();
        sandbox.write("graphmoot.toml", "[visitors]\nmodel = 'openai/m'\ndaily_tokens = 5000\nhourly_requests = 2");
        Self { server: sandbox.serve("").await, llm, status, _sandbox: sandbox }
    }

    async fn send(&self) -> reqwest::Response {
        let graph = json!({"nodes": 2, "edges": []});
        let problem =
            json!({"graph": graph, "encoding": "friendship", "operations": [], "question": {"kind": "node_count"}});
        let item = json!({"model": "openai/m", "problem": problem, "prompting": "zero_shot"});
        let visitor = reqwest::Client::builder().no_proxy().build().unwrap();
        visitor.post(format!("{}/api/playground/replies", self.server.url)).json(&item).send().await.unwrap()
    }

    /// Each step is what the service will answer, and what the visitor must be told.
    async fn expect(&self, steps: &[(u16, &str)]) {
        for (step, &(status, wanted)) in steps.iter().enumerate() {
            self.status.store(status, SeqCst);
            let told = self.send().await.text().await.unwrap();
            assert!(told.contains(wanted), "step {step}: {told}");
        }
    }
}

#[tokio::test]
async fn requests_that_the_service_turns_away_use_none_of_the_allowance() {
    let lent = Lent::start().await;
    lent.expect(&[401, 400, 402, 500, 500, 502].map(|status| (status, FAILED))).await;
    lent.expect(&[(200, "Two."), (200, "Two."), (200, "2 times an hour")]).await;
}

#[tokio::test]
async fn failures_that_are_free_cannot_go_on_without_end() {
    let lent = Lent::start().await;
    lent.expect(&[(401, FAILED); 10]).await;
    lent.expect(&[(401, "too many requests from your network have failed")]).await;
    assert_eq!(lent.llm.prompts().len(), 10);
}

#[tokio::test]
async fn a_failure_that_is_likely_billed_costs_the_day_its_tokens_but_not_the_visitor_a_request() {
    let lent = Lent::start().await;
    lent.expect(&[(BREAKS_OFF, FAILED), (504, FAILED), (200, SPENT), (200, SPENT), (200, SPENT)]).await;
    assert_eq!(lent.llm.prompts().len(), 2);
}

#[tokio::test]
async fn a_request_that_the_visitor_leaves_stays_counted() {
    let lent = Lent::start().await;
    lent.llm.answer_only(0);
    let left = lent.send().await;
    lent.llm.wait_for_requests(1).await;
    drop(left);
    lent.llm.answer_only(usize::MAX);
    lent.expect(&[(200, "Two."), (200, "2 times an hour")]).await;
}
