//! `graphmoot experiment`, the paper's ablations, TAPE, and the spending cap.

use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::{ScriptedLlm, TOKENS_A_REPLY};

#[tokio::test]
async fn an_experiment_keeps_to_one_cap_over_its_seeds_resumes_and_tabulates_their_reports() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let command = "experiment own --out out --model openai/m --seeds 6 --agents gcn,gat --vote plurality --sample 2 --experts 1 --max-tokens 10 --epochs 30";
    let capped = sandbox.try_run(&format!("{command} --cap-tokens 2600")).await;
    assert_eq!(capped.code, Some(3), "{}", capped.stderr);
    assert!(capped.stderr.contains("could pass its cap"), "{}", capped.stderr);
    assert!((5..24).contains(&llm.prompts().len()), "{}", llm.prompts().len());
    assert!(llm.prompts().len() * TOKENS_A_REPLY <= 2600, "{}", llm.prompts().len());

    let table = sandbox.run(command).await.stdout;
    assert_eq!(sandbox.run(command).await.stdout, table);
    // A case takes two prompts, and none is sent twice.
    assert!(table.contains(&format!("Of {} put to LLMs", llm.prompts().len() / 2)), "{table}");
    let finals: Vec<f64> = (0..6)
        .map(|seed| {
            sandbox.json(&format!("out/seed-{seed}/report.json"))["scores"]["final"]["micro_f1"].as_f64().unwrap()
        })
        .collect();
    let mean = finals.iter().sum::<f64>() / 6.0;
    let deviation = (finals.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / 5.0).sqrt();
    let row = table.lines().find(|line| line.starts_with("Final")).unwrap();
    assert!(row.contains(&format!("{:.2} ± {:.2}", 100.0 * mean, 100.0 * deviation)), "{table}");
    assert!(table.contains("Wilcoxon"), "{table}");
    assert_eq!(
        (sandbox.read("out/table.csv").lines().count(), sandbox.read("out/figure.svg").matches("<circle").count()),
        (9, 2 * 4 * 7)
    );
}

#[tokio::test]
async fn the_single_llm_is_asked_once_a_case_and_scored_on_those_alone() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let ran = sandbox.run("analyze own --out out --model openai/m --agents gcn --single-llm --sample 12").await;
    assert_eq!(llm.prompts().len(), 12);
    assert!(llm.prompts().iter().all(|prompt| !prompt.contains("GCN")));
    let asked = sandbox.read("out/predictions.csv");
    let ids =
        asked.lines().filter(|line| line.contains(",panel,test,")).map(|line| line[..3].parse::<usize>().unwrap());
    let share_of_games = ids.filter(|id| id % 3 == 0).count() as f64 / 12.0;
    assert_eq!(sandbox.json("out/report.json")["debated_scores"]["single_llm"]["micro_f1"], share_of_games);
    assert!(ran.stdout.starts_with("12 test nodes"), "{}", ran.stdout);
    assert!(!ran.stderr.contains("how many rounds"), "{}", ran.stderr);
    assert!(ran.stdout.contains("Single LLM"), "{}", ran.stdout);
}

#[tokio::test]
async fn tape_learns_from_cached_explanations_and_trained_agents_are_reused() {
    // The model knows the class from the number in the text, which a sentence encoder cannot work out.
    let llm = ScriptedLlm::start(|prompt| {
        let id: usize = prompt.rsplit("number").next().unwrap().trim_matches('"').parse().unwrap();
        let class = OwnGraph::CLASSES[id % 3];
        Ok(format!(
            "Answer: {class}, games\nExplanation: it is about {}.",
            ["chess", "shell scripts", "accents"][id % 3]
        ))
    })
    .await;
    let sandbox = llm.sandbox();
    OwnGraph { has_numbers_for_text: true, ..OwnGraph::default() }.write(&sandbox);
    let command = "analyze own --out out --model none --tape-model openai/m --agents tape,gcn:minilm --max-tokens 10";
    assert_eq!(sandbox.try_run(&format!("{command} --cap-tokens 5000")).await.code, Some(3));
    let asked_before = llm.prompts().len();
    sandbox.run(command).await;
    let report = sandbox.json("out/report.json");
    assert!(asked_before > 10);
    assert!(asked_before * TOKENS_A_REPLY <= 5000);
    assert_eq!(report["explaining"]["cached"], asked_before);
    let score = |agent: &str| report["scores"][agent]["micro_f1"].as_f64().unwrap();
    assert!(score("tape") > score("gcn:minilm") + 0.1, "{}", report["scores"]);

    let predictions = sandbox.read("out/predictions.csv");
    let again = sandbox.run(&format!("{command} --repeat 1")).await;
    assert_eq!((llm.prompts().len(), sandbox.read("out/predictions.csv")), (200, predictions));
    assert_eq!(sandbox.json("out/report.json")["training"]["tape"]["was_reused"], true);
    assert!(!again.stderr.contains("Embedding"));
}

#[tokio::test]
async fn choices_that_cannot_run_are_refused_before_any_work() {
    let sandbox = crate::support::Sandbox::new().with("GRAPHMOOT_DATA_MIRROR", "");
    sandbox.write("roles.json", r#"[{"name": "A", "role": "x"}, {"name": "a", "role": "y"}]"#);
    for (arguments, cause) in [
        ("debian --agents gcn,gcn:tfidf", "GCN on TF-IDF is among the agents twice"),
        ("debian --features data", "the data has no features of its own"),
        ("debian --experts 9", "from 1 to 8"),
        ("debian --preset paper --trial 5", "has a trial"),
        ("debian --max-minutes NaN", "must be 0 minutes or more"),
        ("debian --description-tokens 5", "from 200 to"),
        ("debian --roles roles.json", "a name of its own"),
        ("debian --single-llm --model none", "needs a model"),
        ("debian --model ollama/m --cap-money 1", "needs the model's price"),
        ("debian --label-column topic", "no column \"topic\""),
        ("imdb", "get IMDB.zip by the link for node classification at github.com/THUDM/HGB, and put the download in /"),
    ] {
        sandbox.try_run(&format!("experiment --out out {arguments}")).await.assert_fails_in_one_line(cause);
    }
}
