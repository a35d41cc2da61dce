//! `graphmoot reproduce`, for both papers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crate::support::Sandbox;
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::{ScriptedLlm, TOKENS_A_REPLY};

type Record = BTreeMap<String, String>;

/// The only record of the CSV file that has all of the `wanted` values.
#[track_caller]
fn record(sandbox: &Sandbox, file: &str, wanted: &[(&str, &str)]) -> Record {
    let mut reader = csv::Reader::from_path(sandbox.path(file)).unwrap();
    let mut records: Vec<Record> = reader.deserialize().map(Result::unwrap).collect();
    records.retain(|record| wanted.iter().all(|(column, value)| record[*column] == *value));
    assert_eq!(records.len(), 1, "{wanted:?} in {}", sandbox.read(file));
    records.remove(0)
}

/// Takes the texts away, so that GraphGPT cannot run.
fn write_graph_without_texts(sandbox: &Sandbox, folder: &str) {
    OwnGraph::default().write(sandbox);
    let without_text = |line: &str| {
        let cells: Vec<&str> = line.split(',').collect();
        format!("{},{},{}\n", cells[0], cells[2], cells[3])
    };
    sandbox.write(
        &format!("{folder}/nodes.csv"),
        sandbox.read("own/nodes.csv").lines().map(without_text).collect::<String>(),
    );
    sandbox.write(&format!("{folder}/edges.csv"), sandbox.read("own/edges.csv"));
}

#[tokio::test]
async fn gmagents_tables_come_from_ordinary_runs_under_one_cap_and_stand_beside_the_papers() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox().with("GRAPHMOOT_DATA_MIRROR", "");
    // A folder of this name stands in for the data set, which is not here.
    write_graph_without_texts(&sandbox, "cora");
    let command = "reproduce gmagent --model openai/m --out out --quick --seeds 2 --sample 1 --max-tokens 10";

    let estimate = sandbox.run(&format!("{command} --estimate --price 1,1")).await.stdout;
    assert!(estimate.starts_with("12 runs put about 28 cases to the model"), "{estimate}");
    assert!(estimate.contains("Left out: GraphGPT on cora: GraphGPT learns from"), "{estimate}");
    assert!(llm.prompts().is_empty() && !sandbox.path("out").exists());

    let capped = sandbox.try_run(&format!("{command} --cap-tokens 11000")).await;
    assert_eq!(capped.code, Some(3), "{}", capped.stderr);
    assert!(capped.stderr.starts_with("12 runs"), "{}", capped.stderr);
    assert!((30..=11000 / TOKENS_A_REPLY).contains(&llm.prompts().len()), "{}", llm.prompts().len());
    assert!(sandbox.read("out/report.html").contains("the cap was reached"));
    let micro_f1 = |file, method| record(&sandbox, file, &[("method", method), ("metric", "micro_f1")]);
    assert_eq!(micro_f1("out/table-2.csv", "HGT")["seeds"], "2");

    let finished = sandbox.run(command).await.stdout;
    assert!(finished.contains("Finished: 12 of 12 runs"), "{finished}");
    let asked = llm.prompts().len();
    assert_eq!(sandbox.run(command).await.stdout, finished);
    assert_eq!(llm.prompts().len(), asked);

    let same = "experiment cora --out same --model openai/m --preset paper --seeds 2 --sample 1 --max-tokens 10";
    sandbox.run(&format!("{same} --reflect-without others")).await;
    assert_eq!(llm.prompts().len(), asked);
    let mean: f64 = micro_f1("same/table.csv", "final")["mean"].parse().unwrap();
    let ablation = micro_f1("out/table-5.csv", "GMAgent without the others' analyses");
    assert_eq!([&ablation["mean"], &ablation["paper_mean"]], [&format!("{mean:.4}"), "0.8305"]);
    let gmagent = record(&sandbox, "out/table-2.csv", &[("method", "GMAgent"), ("metric", "macro_f1")]);
    assert_eq!([&gmagent["paper_mean"], &gmagent["paper_deviation"]], ["0.8561", "0.0102"]);
    assert!(sandbox.read("out/table-2.tex").contains("cora & GraphGPT & 0 & -- & 24.47 $\\pm$ 2.06 & -- & 15.16"));

    let caveats = ["Our cora has 200 nodes and the paper's 2,708", "Each run debates at most 1 node"];
    assert!(caveats.iter().all(|caveat| sandbox.read("out/table-5.tex").contains(caveat)));

    let validation = |seed| {
        sandbox.json(&format!("same/seed-{seed}/report.json"))["training"]["gcn"]["validation_score"].as_f64().unwrap()
    };
    let drawn = record(&sandbox, "out/figure-3a.csv", &[("scored", "GCN")]);
    assert_eq!(drawn["mean"], format!("{:.4}", (validation(0) + validation(1)) / 2.0));
    assert_eq!(sandbox.read("out/report.html").matches("<svg").count(), 2);
}

#[tokio::test]
async fn graphmodqas_repeats_are_pooled_and_a_cap_covers_all_its_experiments() {
    let llm = ScriptedLlm::start(|_| Ok("The answer is 7.".to_owned())).await;
    let sandbox = llm.sandbox();
    let command = "reproduce graphmodqa --model openai/m --out out --quick --graphs 1 --max-tokens 10";

    // The first experiment has 150 items.
    let capped = sandbox.try_run(&format!("{command} --cap-tokens 21000 --price 1,1")).await;
    assert_eq!(capped.code, Some(3), "{}", capped.stderr);
    assert!((151..=21000 / TOKENS_A_REPLY).contains(&llm.prompts().len()), "{}", llm.prompts().len());
    assert!(capped.stdout.contains("Sizes and densities, 1 of 1 run: not finished"), "{}", capped.stdout);
    assert!(sandbox.path("out/figure-2.svg").exists() && !sandbox.path("out/figure-25.svg").exists());

    let pooled = sandbox.run(&format!("{command} --repeats 2")).await.stdout;
    assert!(pooled.contains("Finished: 10 of 10 runs"), "{pooled}");
    // The first graph of up to 7 nodes has 7, and neither an added nor a removed edge changes that.
    let accuracy = |series| record(&sandbox, "out/figure-11.csv", &[("series", series), ("k", "3")]);
    assert_eq!([&accuracy("add edge")["hits"], &accuracy("add edge")["deviation"]], ["2", "0.0000"]);
    assert_eq!([&accuracy("add node")["hits"], &accuracy("add node")["items"]], ["0", "2"]);
    let edge_count = record(&sandbox, "out/table-1.csv", &[("encoding", "south_park"), ("question", "edge_count")]);
    assert_eq!([&edge_count["items"], &edge_count["GPT-4o mini"], &edge_count["o1-mini"]], ["2", "0.2600", "0.8600"]);

    let mean = record(&sandbox, "out/table-2.csv", &[("question", "mean")]);
    assert_eq!([&mean["items"], &mean["GPT-4o mini"]], ["12", "0.7623"]);

    let run = |index| record(&sandbox, "out/runs.csv", &[("experiment", "Edits, zero-shot"), ("index", index)]);
    let report = sandbox.run(&format!("modqa report {} {}", run("0")["run"], run("1")["run"])).await.stdout;
    assert!(report.contains("## Repeats") && report.contains("0 of 150"), "{report}");
    let resumed = record(&sandbox, "out/runs.csv", &[("experiment", "Edits, with examples or MAP"), ("index", "0")]);
    let report = sandbox.run(&format!("modqa report {}", resumed["run"])).await.stdout;
    assert!(!report.contains("no price given"), "{report}");
}

#[tokio::test]
async fn a_reproduction_names_its_failed_requests_and_asks_only_those_again() {
    let fails = Arc::new(AtomicBool::new(true));
    let is_failing = fails.clone();
    let llm = ScriptedLlm::start(move |prompt| match is_failing.load(SeqCst) && prompt.contains("cycle") {
        true => Err(400),
        false => Ok("Yes.".to_owned()),
    })
    .await;
    let sandbox = llm.sandbox();
    let command = "reproduce graphmodqa --model openai/m --out out --quick --graphs 1";
    let first = sandbox.run(command).await.stdout;
    assert!(first.contains("Questions with no edits, 1 of 1 run: 10 requests failed"), "{first}");
    assert!(sandbox.read("out/table-2.tex").contains("incomplete, since 10 requests failed"));
    let asked = llm.prompts().len();
    fails.store(false, SeqCst);
    assert!(!sandbox.run(command).await.stdout.contains("failed"));
    assert!((1..=10).contains(&(llm.prompts().len() - asked)));
}

#[tokio::test]
async fn a_failed_analysis_holds_up_no_other_and_unreadable_replies_are_flagged() {
    // The service always rejects this expert, who speaks after two others.
    let respond = |prompt: &str| if prompt.contains("Centrality Expert") { Err(400) } else { Ok("Hmm.".to_owned()) };
    let llm = ScriptedLlm::start(respond).await;
    let sandbox = llm.sandbox();
    write_graph_without_texts(&sandbox, "bare");
    let command = "reproduce gmagent --model openai/m --out out --data bare --seeds 1 --sample 1 --concurrency 1";
    let ran = sandbox.try_run(command).await;
    assert_eq!(ran.code, Some(1), "{}", ran.stderr);
    assert!(ran.stdout.contains("Finished: 2 of 6 runs"), "{}", ran.stdout);
    assert!(ran.stdout.contains("GMAgent on bare, 1 of 1 run: it failed"), "{}", ran.stdout);
    assert!(sandbox.read("out/table-2.tex").contains("no readable answer in 100.0\\% of its turns"));
}

#[tokio::test]
async fn a_reproduction_that_cannot_run_is_refused_before_any_work() {
    let sandbox = Sandbox::new().with("GRAPHMOOT_DATA_MIRROR", "");
    for (arguments, cause) in [
        ("gmagent --model ollama/m --data debian --cap-money 1", "needs the model's price"),
        ("graphmodqa --model ollama/m --cap-money 1", "needs the model's price"),
        ("gmagent --model ollama/m --data debain", "no data set of that name"),
        ("gmagent --model ollama/m --data imdb", "get IMDB.zip"),
        ("gmagent --model none --data debian", "none"),
    ] {
        sandbox.try_run(&format!("reproduce {arguments} --out out")).await.assert_fails_in_one_line(cause);
    }
    assert!(!sandbox.path("out").exists());
}
