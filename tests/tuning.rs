//! `graphmoot corpus` and `graphmoot tune`, with a real model.

use serde_json::Value;

use crate::checked_panel::knowing_panel;
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::ScriptedLlm;
use crate::support::{Ran, SMALL_MODEL, Sandbox, eventually, interrupt, tiny_model};

#[tokio::test]
async fn a_teachers_sound_reasoning_is_added_and_paid_for_once() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph { has_numbers_for_text: true, ..OwnGraph::default() }.write(&sandbox);
    let command = "corpus own --out corpus --examples 30 --teacher openai/m --max-tokens 10";
    assert_eq!(sandbox.try_run(&format!("{command} --cap-tokens 3000")).await.code, Some(3));
    sandbox.run(command).await;
    let lines = sandbox.read("corpus/openai.jsonl");
    // The teacher always says games.
    let games = lines.matches(r#""content":"Answer: games""#).count();
    assert!(games > 0);
    assert_eq!(lines.matches(r"fun.\nAnswer: games").count(), games);
    assert_eq!(lines.lines().count(), 30 + games);
    assert_eq!((llm.prompts().len(), &sandbox.json("corpus/corpus.json")["teacher"]["kept"]), (30, &games.into()));
}

/// Also resumes the tuning, and has the adapter serve as an expert on its own split alone. Gives each step's loss.
async fn tune_and_debate(flags: &str) -> Vec<f64> {
    let llm = knowing_panel().await;
    let sandbox = llm.sandbox();
    tiny_model::write(&sandbox, "tiny");
    OwnGraph { has_numbers_for_text: true, ..OwnGraph::default() }.write(&sandbox);
    sandbox.run("corpus own --out corpus --examples 8 --description-tokens 200").await;
    let command = format!("tune corpus --out adapter --batch-size 1 {flags}");
    let process = sandbox.spawn(&command);
    eventually("the tuning's record", async || sandbox.path("adapter/tuning.json").exists().then_some(())).await;
    sandbox.try_run(&command).await.assert_fails_in_one_line("another process is tuning");
    interrupt(&process).await;
    assert_eq!(Ran::of(process).await.code, Some(130));
    sandbox.try_run(&format!("{command} --rank 4")).await.assert_fails_in_one_line("choose another --out");
    sandbox.run(&command).await;
    assert!(sandbox.read("adapter/loss.svg").contains("<polyline"));

    let analyze = "analyze own --out out --model local/adapter --agents gcn --description-tokens 200";
    sandbox.run(&format!("{analyze} --summary-model openai/m --experts 2 --trial 0 --max-conflicts 1")).await;
    let report = sandbox.json("out/report.json");
    assert_eq!([&report["debated"], &report["abstentions"]], [1, 0]);
    let transcript: Value = serde_json::from_str(&sandbox.read("out/transcripts.jsonl")).unwrap();
    let request = &transcript["debate"]["rounds"][0]["experts"][0]["attempts"][0]["request"];
    let shared =
        &request["messages"][0]["content"].as_str().unwrap()[..request["shared_bytes"].as_u64().unwrap() as usize];
    let reused = report["usage"]["cached_tokens"].as_u64().unwrap() as usize;
    assert!(shared.contains("Target:"), "{reused} tokens of {shared}");
    assert!(reused >= shared.split_whitespace().count(), "{reused} tokens of {shared}");
    sandbox.try_run(&format!("{analyze} --task link")).await.assert_fails_in_one_line("was tuned on another split");
    sandbox
        .read("adapter/loss.csv")
        .lines()
        .skip(1)
        .map(|line| line.split_once(',').unwrap().1.parse().unwrap())
        .collect()
}

#[tokio::test]
async fn an_adapter_is_tuned_and_debates_with_smollm2() {
    let losses = tune_and_debate(&format!("--model {SMALL_MODEL} --learning-rate 0.002 --epochs 3")).await;
    let epochs: Vec<f64> = losses.chunks(8).map(|steps| steps.iter().sum()).collect();
    assert_eq!(losses.len(), 24, "{epochs:?}");
    assert!(epochs[2] < epochs[0] / 2.0, "{epochs:?}");
}

#[tokio::test]
async fn an_adapter_is_tuned_and_debates_with_a_model_in_a_folder() {
    let losses = tune_and_debate("--model local/tiny --learning-rate 0.01 --epochs 10").await;
    let epochs: Vec<f64> = losses.chunks(8).map(|steps| steps.iter().sum()).collect();
    assert_eq!(losses.len(), 80, "{epochs:?}");
    assert!(epochs[9] < 0.9 * epochs[0], "{epochs:?}");
}

#[tokio::test]
async fn graphmodqa_items_are_a_corpus_whose_responses_are_graded_correct() {
    let sandbox = Sandbox::new();
    let items = sandbox.run("modqa generate --graphs 1 --k 2 --prompting zero_shot").await;
    sandbox.write("items.jsonl", &items.stdout);
    sandbox.run("corpus --items items.jsonl --out corpus").await;
    let answered =
        items.json_lines().into_iter().zip(sandbox.json("corpus/llama_factory.json").as_array().unwrap().clone()).map(
            |(mut item, example)| {
                assert_eq!(item["prompt"], example["conversations"][0]["value"]);
                item["response"] = example["conversations"][1]["value"].clone();
                format!("{item}\n")
            },
        );
    sandbox.write("answered.jsonl", answered.collect::<String>());
    let verdicts = sandbox.run("modqa grade answered.jsonl").await.json_lines();
    assert!(verdicts.len() > 20);
    assert!(verdicts.iter().all(|verdict| verdict["outcome"] == "correct"));

    sandbox.write("bad.jsonl", "{\"instruction\": \"a\", \"output\": \"b\"}\n{\"instruction\": \"a\"}\n");
    for (arguments, cause) in [
        ("bad.jsonl", "bad.jsonl, line 2: it has an instruction, and no output"),
        ("items.jsonl --model openai/m", "only a local/"),
        ("items.jsonl --rank 0", "the rank must be from 1"),
        ("nowhere", "cannot read nowhere"),
    ] {
        sandbox.try_run(&format!("tune --out adapter {arguments}")).await.assert_fails_in_one_line(cause);
    }
}
