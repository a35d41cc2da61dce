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

/// Nodes in a ring, with no `split` column. `row` gives the id, the text and the label of a node.
fn write_ring(sandbox: &Sandbox, folder: &str, nodes: std::ops::Range<usize>, row: impl Fn(usize) -> [String; 3]) {
    let rows: String = nodes.clone().map(|node| row(node).join(",") + "\n").collect();
    let edge = |(node, step): (usize, usize)| format!("{},{}\n", row(node)[0], row(1 + (node + step) % 59)[0]);
    let edges: String = nodes.flat_map(|node| [(node, 1), (node, 5)]).map(edge).collect();
    sandbox.write(&format!("{folder}/nodes.csv"), format!("id,text,label\n{rows}"));
    sandbox.write(&format!("{folder}/edges.csv"), format!("source,target\n{edges}"));
}

fn usual_row(node: usize) -> [String; 3] {
    [format!("n{node}"), format!("paper number{node}"), ["even", "odd"][node % 2].to_owned()]
}

/// Tunes the tiny model on the ring of the nodes 1 to 60.
async fn sandbox_with_adapter(task: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    tiny_model::write(&sandbox, "tiny");
    write_ring(&sandbox, "ring", 1..61, usual_row);
    sandbox.run(&format!("corpus ring --out corpus --task {task} --examples 6 --description-tokens 200")).await;
    sandbox.run("tune corpus --out adapter --model local/tiny").await;
    sandbox
}

async fn analyze_with_adapter(sandbox: &Sandbox, data_and_flags: &str) -> Ran {
    let flags = "--out out --model local/adapter --agents gcn --epochs 1 --max-conflicts 0";
    sandbox.try_run(&format!("analyze {data_and_flags} {flags}")).await
}

async fn assert_analyzes(sandbox: &Sandbox, data_and_flags: &str) {
    let ran = analyze_with_adapter(sandbox, data_and_flags).await;
    assert_eq!(ran.code, Some(0), "{data_and_flags}: {}", ran.stderr);
}

async fn assert_is_refused(sandbox: &Sandbox, data_and_flags: &str, cause: &str) {
    let ran = analyze_with_adapter(sandbox, data_and_flags).await;
    assert_eq!(ran.code, Some(1), "{data_and_flags}: {}", ran.stderr);
    assert!(ran.stderr.contains(cause), "{data_and_flags}: {}", ran.stderr);
}

#[tokio::test]
async fn an_adapter_is_not_scored_on_what_it_has_seen_however_the_graph_has_changed() {
    for task in ["node", "link"] {
        let sandbox = sandbox_with_adapter(task).await;
        assert_analyzes(&sandbox, &format!("ring --task {task}")).await;

        let with_column = |column: usize| {
            move |node| {
                let mut row = usual_row(node);
                row[column] += "x";
                row
            }
        };
        write_ring(&sandbox, "one_more", 0..61, usual_row);
        write_ring(&sandbox, "other_ids", 0..61, with_column(0));
        write_ring(&sandbox, "other_texts", 0..61, with_column(1));
        write_ring(&sandbox, "other_classes", 0..61, with_column(2));
        for data in ["ring", "one_more", "other_ids", "other_texts", "other_classes"] {
            assert_is_refused(&sandbox, &format!("{data} --task {task} --seed 1"), "has seen the answers to").await;
        }
    }
}

#[tokio::test]
async fn an_adapter_may_be_scored_on_what_it_has_not_seen() {
    let sandbox = sandbox_with_adapter("node").await;
    assert_is_refused(&sandbox, "ring --labels-per-class 3", "has seen the answers to").await;
    let same_ids = |node: usize| [format!("n{node}"), format!("song{node}"), ["pop", "jazz"][node % 2].to_owned()];
    write_ring(&sandbox, "unrelated", 1..61, same_ids);
    assert_analyzes(&sandbox, "unrelated").await;

    // The split column keeps each node in its place when one is added.
    OwnGraph::default().write(&sandbox);
    std::fs::remove_dir_all(sandbox.path("adapter")).unwrap();
    sandbox.run("corpus own --out corpus --examples 2 --description-tokens 200").await;
    sandbox.run("tune corpus --out adapter --model local/tiny").await;
    sandbox.write("own/nodes.csv", sandbox.read("own/nodes.csv") + "new,word1 word1,games,test,\n");
    assert_analyzes(&sandbox, "own").await;
}

#[tokio::test]
async fn an_adapter_of_the_first_release_is_scored_on_its_own_split_and_nowhere_else() {
    let sandbox = sandbox_with_adapter("node").await;
    let mut record = sandbox.json("adapter/tuning.json");
    record["origin"] = serde_json::json!({
        "data": "ring", "task": "node", "seed": 0,
        "nodes": "262c6a07b1c3df1f054c5ed8a8a9f01335b41076e5899fd3689f753cdb883dc3",
        "split": "40a90ceb11add4ddd5884544ce17e82391d2cbab6660276092467fea893fe151",
    });
    sandbox.write("adapter/tuning.json", record.to_string());
    let mut settings = sandbox.json("adapter/adapter_config.json");
    settings.as_object_mut().unwrap().remove("revision").unwrap();
    sandbox.write("adapter/adapter_config.json", settings.to_string());

    let item =
        "--graphs 1 --k 1 --modification add_edge --question node_count --encoding incident --prompting zero_shot";
    sandbox.run(&format!("modqa run --model local/adapter --max-tokens 1 {item}")).await;
    assert_analyzes(&sandbox, "ring").await;
    write_ring(&sandbox, "one_more", 0..61, usual_row);
    for data_and_flags in ["ring --seed 1", "one_more"] {
        assert_is_refused(&sandbox, data_and_flags, "its corpus is too old to say").await;
    }
}
