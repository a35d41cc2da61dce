//! Models that think, and the settings that a run or an endpoint gives a model.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use axum::response::Response;
use fantoccini::Locator;
use serde_json::{Value, json};

use crate::support::browser::Browser;
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::{ScriptedLlm, delta, ending, error, event_stream};
use crate::support::{Sandbox, tiny_model};

const THINKING_TOKENS: u64 = 3000;
/// If it were read, it would be another answer.
const TRACE: &str = "Answer: fonts. There are 999 nodes.";
/// Two items.
const ITEMS: &str =
    "--graphs 2 --k 1 --modification add_edge --question node_count --encoding incident --prompting zero_shot";
const DEBATE: &str =
    "analyze own --out out --model openai/m --agents gcn,mlp --epochs 3 --trial 0 --max-conflicts 2 --experts 2";

/// Thinks first, and answers only if it has tokens left.
fn think_and_say(body: &Value, answer: &str) -> Response {
    let limit = body["max_tokens"].as_u64().unwrap();
    let details = json!({"reasoning_tokens": THINKING_TOKENS.min(limit)});
    let used = limit.min(THINKING_TOKENS + 10);
    let usage = json!({"prompt_tokens": 100, "completion_tokens": used, "completion_tokens_details": details});
    let trace = delta("reasoning_content", TRACE);
    if limit <= THINKING_TOKENS {
        return event_stream(&[trace, ending("length", usage)]);
    }
    event_stream(&[trace, delta("content", answer), ending("stop", usage)])
}

/// With the bodies that it has been sent.
async fn thinking_llm(answer: &'static str) -> (ScriptedLlm, Arc<Mutex<Vec<Value>>>) {
    let bodies = Arc::new(Mutex::new(Vec::new()));
    let log = bodies.clone();
    let llm = ScriptedLlm::serving(move |_, body| {
        log.lock().unwrap().push(body.clone());
        think_and_say(body, answer)
    });
    (llm.await, bodies)
}

#[tokio::test]
async fn a_debate_gives_a_thinking_model_room_and_keeps_its_trace() {
    let (llm, bodies) = thinking_llm("Analysis: it is fun.\nAnswer: games").await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let ran = sandbox.run(DEBATE).await;
    let limits: Vec<Value> = bodies.lock().unwrap().iter().map(|body| body["max_tokens"].clone()).collect();
    assert_eq!(limits.iter().filter(|limit| **limit == 1024).count(), 2, "only the first round is cut: {limits:?}");
    let report = sandbox.json("out/report.json");
    assert_eq!([&report["abstentions"], &report["cut_replies"], &report["llm_calls"]], [0, 0, 6]);
    assert_eq!(report["usage"]["reasoning_tokens"], 6 * THINKING_TOKENS + 2 * 1024);
    assert!(ran.stdout.contains("20,048 were reasoning"), "{}", ran.stdout);
    let transcript: Value =
        serde_json::from_str(sandbox.read("out/transcripts.jsonl").lines().next().unwrap()).unwrap();
    let attempt = &transcript["debate"]["rounds"][0]["experts"][0]["attempts"][0];
    assert_eq!([&attempt["reply"]["reasoning"], &attempt["reading"]["analysis"]], [TRACE, "it is fun."]);
}

#[tokio::test]
async fn a_limit_that_the_user_chose_is_kept_and_the_replies_that_it_cuts_are_said_to_be_cut() {
    let (llm, bodies) = thinking_llm("Answer: games").await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let ran = sandbox.run(&format!("{DEBATE} --max-tokens 1024")).await;
    assert!(bodies.lock().unwrap().iter().all(|body| body["max_tokens"] == 1024));
    assert!(ran.stdout.contains("cut off 8 of the 8 replies"), "{}", ran.stdout);
    assert!(ran.stderr.contains("cut off 4 of the replies"), "{}", ran.stderr);
}

#[tokio::test]
async fn a_debate_goes_on_where_the_service_has_no_more_room_or_moderation_refuses_an_expert() {
    let llm = ScriptedLlm::serving(|_, body| {
        if body["max_tokens"] != 1024 {
            return error(400, json!({"message": "It exceeds the context length"}));
        }
        if body["messages"][1].is_object() {
            return error(403, json!({"message": "Your input was flagged"}));
        }
        think_and_say(body, "")
    })
    .await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    sandbox.run(DEBATE).await;
    let report = sandbox.json("out/report.json");
    assert_eq!([&report["abstentions"], &report["cut_replies"]], [4, 4]);
}

#[tokio::test]
async fn a_model_that_never_stops_thinking_fails_the_run_which_can_be_resumed() {
    let is_stuck = Arc::new(AtomicBool::new(true));
    let model_is_stuck = is_stuck.clone();
    let llm = ScriptedLlm::serving(move |_, body| {
        if model_is_stuck.load(SeqCst) {
            return event_stream(&[delta("reasoning_content", TRACE), ending("length", Value::Null)]);
        }
        think_and_say(body, "Answer: games")
    })
    .await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let failed = sandbox.try_run(DEBATE).await;
    assert_eq!(failed.code, Some(1), "{}", failed.stderr);
    assert!(failed.stderr.contains("3 times in a row. Lower its reasoning effort"), "{}", failed.stderr);
    // Each of the two experts is asked at three limits, and then once more for a readable reply.
    assert_eq!(llm.prompts().len(), 8);
    is_stuck.store(false, SeqCst);
    sandbox.run(DEBATE).await;
    assert_eq!(sandbox.json("out/report.json")["debated"], 2);
}

#[tokio::test]
async fn refused_and_empty_replies_are_counted_and_are_never_the_panels_word() {
    let refusing = ScriptedLlm::serving(|_, _| error(403, json!({"message": "Your input was flagged"}))).await;
    let empty = ScriptedLlm::serving(|_, _| event_stream(&[ending("stop", Value::Null)])).await;
    for (llm, field, in_analysis, in_benchmark) in [
        (&refusing, "refused_replies", "8 were refused", "2 items refused"),
        (&empty, "empty_replies", "8 were empty", "2 responses came back empty"),
    ] {
        let sandbox = llm.sandbox();
        OwnGraph::default().write(&sandbox);
        let ran = sandbox.run(DEBATE).await;
        assert!(ran.stdout.contains(in_analysis), "{}", ran.stdout);
        assert!(ran.stderr.contains("no expert gave an answer") && !ran.stderr.contains("says"), "{}", ran.stderr);
        assert_eq!(sandbox.json("out/report.json")[field], 8);
        let ran = sandbox.run(&format!("modqa run --model openai/m {ITEMS}")).await;
        assert!(ran.stderr.contains(in_benchmark), "{}", ran.stderr);
    }
    let doctor = refusing.sandbox().try_run("doctor --model openai/m").await;
    assert!(doctor.stdout.contains("HTTP 403: Your input was flagged"), "{}", doctor.stdout);
}

#[tokio::test]
async fn an_estimate_gives_no_figure_twice() {
    let flags = "--max-tokens 100 --reasoning-effort high --price 0,1000 --estimate";
    let estimate = Sandbox::new().run(&format!("modqa run --model ollama/m {ITEMS} {flags}")).await.stdout;
    assert!(estimate.contains("200 output tokens, with every reply at its limit."), "{estimate}");
    assert!(estimate.contains("The run costs about 0.20."), "{estimate}");
}

#[tokio::test]
async fn a_benchmark_keeps_the_trace_through_an_export_and_never_grades_it() {
    let (llm, _) = thinking_llm("I cannot tell.").await;
    let sandbox = llm.sandbox();
    let run = sandbox.run(&format!("modqa run --model openai/m {ITEMS}")).await;
    let export = sandbox.run(&format!("modqa export {}", run.last_line())).await;
    let item = &export.json_lines()[0];
    assert_eq!([&item["reasoning"], &item["verdict"]["outcome"]], [TRACE, "unreadable"]);
    sandbox.write("export.jsonl", &export.stdout);
    let imported = sandbox.run("modqa import export.jsonl").await;
    assert_eq!(sandbox.run(&format!("modqa export {}", imported.last_line())).await.stdout, export.stdout);
    let cut = sandbox.run(&format!("modqa run --model openai/m {ITEMS} --max-tokens 50")).await;
    assert!(cut.stderr.contains("2 responses cut off"), "{}", cut.stderr);
}

#[tokio::test]
async fn doctor_gives_a_thinking_model_room_and_fails_an_empty_reply() {
    let (llm, _) = thinking_llm("Hello").await;
    assert!(llm.sandbox().run("doctor --model openai/m").await.stdout.contains("replied \"Hello\""));
    let (llm, _) = thinking_llm(" ").await;
    let ran = llm.sandbox().try_run("doctor --model openai/m").await;
    assert_eq!(ran.code, Some(1));
    assert!(ran.stdout.contains("holds no answer"), "{}", ran.stdout);
}

#[tokio::test]
async fn each_setting_makes_a_run_and_a_cache_entry_of_its_own() {
    let (llm, _) = thinking_llm("7").await;
    let sandbox = llm.sandbox();
    let cases = [
        ("", "temperature", json!(0), 2),
        ("--temperature 0", "temperature", json!(0), 2),
        ("--temperature 0.5", "temperature", json!(0.5), 4),
        ("--model-seed 3", "seed", json!(3), 6),
        ("--reasoning-effort high", "reasoning_effort", json!("high"), 8),
    ];
    for (flags, field, value, requests) in cases {
        let run = sandbox.run(&format!("modqa run --model openai/m {ITEMS} {flags}")).await;
        let items = sandbox.run(&format!("modqa export {}", run.last_line())).await.json_lines();
        assert_eq!((&items[0]["settings"][field], llm.prompts().len()), (&value, requests), "{flags}");
    }
    let run = sandbox.run(&format!("modqa run --model openai/m {ITEMS} --model-seed 3")).await;
    let report = sandbox.run(&format!("modqa report {}", run.last_line())).await.stdout;
    assert!(report.contains("m (seed 3)"), "{report}");
}

#[tokio::test]
async fn batch_files_carry_the_settings_and_their_results_the_reasoning() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("modqa batch --model m --out batch {ITEMS} --model-seed 3 --reasoning-effort low")).await;
    let requests = sandbox.read("batch/batch-001.jsonl");
    let mut results = String::new();
    for (line, reason) in requests.lines().zip(["stop", "error"]) {
        let request: Value = serde_json::from_str(line).unwrap();
        let fields = ["seed", "reasoning_effort", "max_completion_tokens", "temperature"];
        assert_eq!(json!(fields.map(|field| &request["body"][field])), json!([3, "low", 4096, null]));
        let choice = json!({"message": {"content": "Hm.", "reasoning": TRACE}, "finish_reason": reason});
        let body = json!({"model": "m", "choices": [choice]});
        results += &format!("{}\n", json!({"custom_id": request["custom_id"], "response": {"body": body}}));
    }
    sandbox.write("results.jsonl", results);
    let run = sandbox.run("modqa import results.jsonl").await;
    let items = sandbox.run(&format!("modqa export {}", run.last_line())).await.json_lines();
    assert_eq!([&items[0]["reasoning"], &items[0]["verdict"]["outcome"]], [TRACE, "unreadable"]);
    assert_eq!(items[1]["verdict"]["outcome"], "service_error");
}

#[tokio::test]
async fn the_pages_set_the_effort_and_show_the_trace_folded_in_a_debate_an_item_and_the_playground() {
    const FOLDED_TRACE: &str = "details:not([open]) > .reasoning";
    let (llm, bodies) = thinking_llm("Analysis: it is fun.\nAnswer: games").await;
    let sandbox = llm.sandbox();
    let server = sandbox.serve("--model openai/m").await;
    let last_sent = |field: &str| bodies.lock().unwrap().last().unwrap()[field].clone();
    let browser = Browser::open(&server.page("analyses")).await;
    browser.choose("Preset", "paper").await;
    browser.fill("Cases", "1").await;
    browser.fill("Reply tokens", "100").await;
    browser.choose("Reasoning effort", "low").await;
    browser.wait_for("#estimate", "of them reasoning").await;
    browser.click("Start").await;
    browser.wait_for(".status", "finished").await;
    browser.click_on(Locator::Css(".conflicts li:nth-child(1) button")).await;
    browser.wait_for(".turn .note", "cut off").await;
    browser.wait_for(FOLDED_TRACE, TRACE).await;
    assert_eq!(last_sent("reasoning_effort"), "low");

    browser.visit(&server.page("benchmarks")).await;
    browser.fill("Temperature", "0.5").await;
    browser.wait_for("#estimate", "30 items").await;
    browser.click("Start").await;
    browser.wait_for("h1", "temperature 0.5").await;
    browser.wait_for(".status", "finished").await;
    browser.click_on(Locator::Css("#k-add_edge .spot")).await;
    browser.wait_for(&format!("dialog {FOLDED_TRACE}"), TRACE).await;
    assert_eq!(last_sent("temperature"), 0.5);

    browser.visit(&server.page("playground")).await;
    // No recording answers this problem, so the live model is offered first.
    browser.choose("Encoding", "Incident list").await;
    browser.choose("Question", "Number of nodes").await;
    browser.click("Beat the model").await;
    browser.click("Show them now").await;
    browser.click("Ask in all three ways").await;
    browser.wait_for(&format!(".reply {FOLDED_TRACE}"), TRACE).await;
}

#[tokio::test]
async fn the_estimate_of_an_analysis_counts_the_reasoning_of_each_reply() {
    let sandbox = thinking_llm("").await.0.sandbox();
    let server = sandbox.serve("").await;
    let options = json!({"agents": ["mlp"], "experts": 2, "sampling": {"reasoning_effort": "low"}});
    let start = json!({"dataset": "debian", "model": "openai/m", "options": options});
    let forecast = server.post("/api/analyses/quote", start).await.1["forecast"].take();
    assert_eq!([&forecast["shortest"]["reasoning_tokens"], &forecast["longest"]["reasoning_tokens"]], [1500, 3000]);
}

#[tokio::test]
async fn a_resumed_analysis_keeps_its_settings() {
    let (llm, bodies) = thinking_llm("Answer: games").await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let settings = "--temperature 0.5 --model-seed 3 --reasoning-effort low";
    assert_eq!(sandbox.try_run(&format!("{DEBATE} {settings} --cap-tokens 10")).await.code, Some(3));
    let resume = format!("analyze --out out --resume {}", sandbox.json("out/report.json")["run"].as_str().unwrap());
    assert!(sandbox.try_run(&format!("{resume} --temperature 1")).await.stderr.contains("cannot be used with"));
    sandbox.run(&format!("{resume} --cap-tokens 999999")).await;
    let bodies = bodies.lock().unwrap();
    assert!(bodies.len() >= 6);
    for body in bodies.iter() {
        assert_eq!(json!([body["temperature"], body["seed"], body["reasoning_effort"]]), json!([0.5, 3, "low"]));
    }
}

#[tokio::test]
async fn a_local_model_samples_by_its_seed_and_what_a_model_cannot_take_is_refused() {
    let sandbox = Sandbox::new().with("ANTHROPIC_API_KEY", "unused");
    tiny_model::write(&sandbox, "tiny");
    let responses = async |flags: &str| {
        let run = sandbox.run(&format!("modqa run --model local/tiny {ITEMS} --max-tokens 8 {flags}")).await;
        let items = sandbox.run(&format!("modqa export {}", run.last_line())).await.json_lines();
        items.iter().map(|item| item["response"].clone()).collect::<Vec<_>>()
    };
    let first = responses("--temperature 2 --model-seed 1").await;
    assert_eq!(responses("--temperature 2 --model-seed 1 --repeat 1").await, first);
    assert_ne!(responses("--temperature 2 --model-seed 2").await, first);
    for (flags, cause) in [
        ("--model local/tiny --reasoning-effort high", "a local model has no reasoning effort"),
        ("--model anthropic/m --model-seed 1", "takes no seed"),
        ("--model local/tiny --temperature NaN", "from 0 to 2"),
    ] {
        sandbox.try_run(&format!("modqa run {ITEMS} --estimate {flags}")).await.assert_fails_in_one_line(cause);
    }
}

#[tokio::test]
async fn an_endpoints_headers_and_fields_are_in_the_cache_key_and_no_header_is_stored() {
    let llm = ScriptedLlm::serving(|headers, body| {
        let is_whole = headers["x-team"] == "graphs" && headers["api-key"].as_bytes().starts_with(b"hidden-value");
        if is_whole && body["provider"]["sort"].is_string() {
            think_and_say(body, "7")
        } else {
            error(401, json!("No"))
        }
    })
    .await;
    let configure = |sandbox: &Sandbox, body: &str| {
        let endpoint = format!("[endpoints.lab]\nbase_url = '{}'\nbody = {{ {body} }}\n", llm.base_url);
        sandbox
            .write("graphmoot.toml", endpoint + "headers = { X-Team = 'graphs' }\nheaders_env = { api-key = 'LAB' }");
    };
    let command = format!("modqa run --model lab/m {ITEMS}");
    let mut sandbox = Sandbox::new();
    for (secret, sort, requests) in [(1, "price", 2), (1, "price", 2), (2, "price", 4), (2, "speed", 6)] {
        sandbox = sandbox.with("LAB", &format!("hidden-value-{secret}"));
        configure(&sandbox, &format!("provider.sort = '{sort}'"));
        sandbox.run(&command).await;
        assert_eq!(llm.prompts().len(), requests);
    }
    for file in std::fs::read_dir(sandbox.path("home")).into_iter().flatten() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("hidden-value"));
    }
    configure(&sandbox, "n = 5");
    sandbox.try_run(&command).await.assert_fails_in_one_line("cannot set `n`");
}
