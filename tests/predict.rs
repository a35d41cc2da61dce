//! `graphmoot predict`, and the folder of results.

use std::collections::BTreeMap;

use crate::support::Sandbox;
use crate::support::own_graph::OwnGraph;
use crate::support::scripted_llm::ScriptedLlm;

type Rows = BTreeMap<String, BTreeMap<String, String>>;

/// By id, or for links by both ids, and then by column. No cell in these tests holds a comma.
fn predictions(sandbox: &Sandbox, folder: &str) -> Rows {
    let text = sandbox.read(&format!("{folder}/predictions.csv"));
    let mut lines = text.lines().map(|line| line.split(',').map(str::to_owned).collect::<Vec<_>>());
    let header = lines.next().unwrap();
    let id_count = if header[0] == "id" { 1 } else { 2 };
    let row = |mut cells: Vec<String>| {
        cells[..id_count].sort();
        let named = header.iter().cloned().zip(cells.clone()).skip(id_count);
        (cells[..id_count].join(" "), named.filter(|(name, _)| !name.ends_with("_text")).collect())
    };
    lines.map(row).collect()
}

async fn analyze(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.run(&format!("analyze {arguments} --out out --model none --epochs 8")).await;
    sandbox.json("out/report.json")["run"].as_str().unwrap().to_owned()
}

/// Copies the graph `own` with its rows in the reverse order, each node's row changed by `change`.
fn copy_reversed(sandbox: &Sandbox, folder: &str, change: impl Fn(&str) -> Option<String>) {
    let reversed = |name: &str| {
        let mut lines: Vec<String> = sandbox.read(name).lines().map(str::to_owned).collect();
        lines[1..].reverse();
        lines
    };
    let nodes: Vec<String> = reversed("own/nodes.csv").iter().filter_map(|line| change(line)).collect();
    sandbox.write(&format!("{folder}/nodes.csv"), nodes.join("\n") + "\n");
    sandbox.write(&format!("{folder}/edges.csv"), reversed("own/edges.csv").join("\n") + "\n");
}

#[tokio::test]
async fn a_runs_own_graph_is_predicted_as_the_run_did_in_any_order_of_its_rows() {
    let plain = OwnGraph::default();
    let typed = OwnGraph { is_rich: true, ..OwnGraph::default() };
    // No word occurs twice, so each node has weights of its own.
    let featureless = OwnGraph { has_numbers_for_text: true, ..OwnGraph::default() };
    for (graph, flags) in [
        (plain, "--agents sgc,lp --labels-per-class 4"),
        (typed, "--agents hgt,hinormer"),
        (featureless, "--agents gcn,logreg,lp"),
    ] {
        let sandbox = Sandbox::new();
        graph.write(&sandbox);
        let run = analyze(&sandbox, &format!("own {flags}")).await;
        copy_reversed(&sandbox, "reversed", |line| Some(line.to_owned()));
        sandbox.run(&format!("predict {run} reversed --out new")).await;
        assert_eq!(predictions(&sandbox, "new"), predictions(&sandbox, "out"), "{flags}");
        assert!(sandbox.read("new/predictions.csv").lines().nth(1).unwrap().starts_with("199,"));
    }
}

#[tokio::test]
async fn new_nodes_are_predicted_from_the_columns_that_the_run_read_and_given_labels_stand() {
    let sandbox = Sandbox::new();
    let node = |id: usize| {
        format!("n{id},{} tag{id},{},{}\n", ["purr fur", "bark fur"][id % 2], id % 2 + 7, ["cat", "dog"][id % 2])
    };
    let edges: String = (2..40).map(|id| format!("n{id},n{}\n", id - 2)).collect();
    sandbox.write("own/nodes.csv", format!("id,title,category,kind_of\n{}", (0..40).map(node).collect::<String>()));
    sandbox.write("own/edges.csv", format!("source,target\n{edges}"));
    let run = analyze(&sandbox, "own --label-column kind_of --agents sgc,logreg").await;

    copy_reversed(&sandbox, "grown", |line| (!line.starts_with("n39,")).then(|| line.to_owned()));
    let added = "a,purr,8,\nb,bark,7,\nc,,,\nd,purr,8,Dog\ne,squeak,9,mouse\n";
    sandbox.write("grown/nodes.csv", sandbox.read("grown/nodes.csv") + added);
    sandbox.write("grown/edges.csv", sandbox.read("grown/edges.csv") + "c,n1\nc,n3\n");
    let ran = sandbox.run(&format!("predict {run} grown --out grown")).await;
    assert!(ran.stdout.contains("39 of the run's 40 nodes, and 5 new nodes"), "{}", ran.stdout);
    assert!(ran.stderr.contains("not trained on \"mouse\""), "{}", ran.stderr);
    let rows = predictions(&sandbox, "grown");
    let of = |id: &str| ["prediction", "label_source", "text"].map(|column| rows[id][column].as_str()).join(" ");
    let expected =
        ["cat predicted purr", "dog predicted bark", "dog predicted ", "dog given purr", "mouse given squeak"];
    assert_eq!(["a", "b", "c", "d", "e"].map(of), expected);

    // The same ids for other nodes, and no labels to show that the category gives them away.
    sandbox.write("other/nodes.csv", "id,category,title\nn0,7,bark bark\nn1,8,purr purr\nn2,7,loud bark\n");
    sandbox.write("other/edges.csv", "source,target\nn0,n2\n");
    let ran = sandbox.run(&format!("predict {run} other --out out")).await;
    assert!(ran.stderr.contains("Took this for a different graph"), "{}", ran.stderr);
    let rows = predictions(&sandbox, "out");
    assert_eq!(
        [&rows["n0"]["prediction"], &rows["n1"]["prediction"], &rows["n1"]["text"]],
        ["dog", "cat", "purr purr"]
    );
    assert!(sandbox.path("out/report.json.old").exists() && !sandbox.path("out/report.json").exists());

    let ran = sandbox.try_run(&format!("predict {run} grown/labelled.gexf --out grown")).await;
    ran.assert_fails_in_one_line("grown/labelled.gexf is an input");
    sandbox.run(&format!("predict {run} grown/labelled.gexf --out again")).await;
    assert_eq!(predictions(&sandbox, "again"), predictions(&sandbox, "grown"));
    let ran = sandbox.try_run(&format!("predict {run} other --out out --opinions mine=x.csv")).await;
    ran.assert_fails_in_one_line("no --opinions called \"mine\"");
}

#[tokio::test]
async fn a_run_on_links_scores_the_new_datas_pairs_and_ranks_its_missing_links() {
    let sandbox = Sandbox::new();
    OwnGraph::default().write(&sandbox);
    sandbox.write("own/pairs.csv", "source,target\n101,007\n");
    let run = analyze(&sandbox, "own --agents gcn").await;
    copy_reversed(&sandbox, "reversed", |line| Some(line.to_owned()));
    sandbox.write("reversed/pairs.csv", "source,target\n007,101\n");
    sandbox.run(&format!("predict {run} reversed --out new")).await;
    let rows = predictions(&sandbox, "new");
    assert_eq!((rows.len(), &rows["007 101"]), (1, &predictions(&sandbox, "out")["007 101"]));
    let missing_links = |folder: &str| {
        let mut lines: Vec<String> =
            sandbox.read(&format!("{folder}/missing_links.csv")).lines().map(str::to_owned).collect();
        lines.sort();
        lines
    };
    assert!(missing_links("new").len() > 200);
    assert_eq!(missing_links("new"), missing_links("out"));
    assert!(!sandbox.path("new/labelled.graphml").exists());

    sandbox.write("reversed/pairs.csv", "source,target\n007,101\n007,010\n");
    sandbox.run(&format!("predict {run} reversed --out new")).await;
    let rows = predictions(&sandbox, "new");
    assert_eq!([&rows["007 010"]["label_source"], &rows["007 101"]["label_source"]], ["given", "predicted"]);
}

#[tokio::test]
async fn corrections_outside_opinions_and_the_panels_answers_carry_over_and_no_model_is_asked() {
    let llm = ScriptedLlm::panel().await;
    let sandbox = llm.sandbox();
    OwnGraph::default().write(&sandbox);
    let corrections = "ID;Label\n010;games\n";
    sandbox.write("out/corrections.csv", corrections);
    sandbox.write("mine.csv", "id,prediction\n000,games\n004,games\n020,é\n");
    let flags = "--corrections out/corrections.csv --opinions mine=mine.csv --agents sgc,lp --epochs 8";
    let ran = sandbox.run(&format!("analyze own --out out {flags} --model openai/m --trial 0 --max-conflicts 4")).await;
    assert!(ran.stderr.contains("Teaching the GNNs"), "{}", ran.stderr);
    assert_eq!(sandbox.read("out/corrections.csv"), corrections);
    let run = sandbox.json("out/report.json")["run"].as_str().unwrap().to_owned();
    let asked = llm.prompts().len();

    copy_reversed(&sandbox, "reversed", |line| Some(line.to_owned()));
    let ran = sandbox.run(&format!("predict {run} reversed --out new")).await;
    assert!(ran.stderr.contains("mine has no opinion on 17 unlabelled nodes"), "{}", ran.stderr);
    let rows = predictions(&sandbox, "new");
    assert_eq!(rows, predictions(&sandbox, "out"));
    assert_eq!([&rows["010"]["prediction"], &rows["010"]["label_source"]], ["games", "corrected"]);
    assert!(rows.values().any(|row| row["decided_by"] == "panel"));

    sandbox.write("more.csv", "id,prediction\n030,é\n");
    sandbox.run(&format!("predict {run} reversed --out new --opinions mine=more.csv")).await;
    let rows = predictions(&sandbox, "new");
    assert_eq!([&rows["000"]["mine"], &rows["030"]["mine"], &rows["040"]["mine"]], ["games", "é", ""]);
    assert_eq!(llm.prompts().len(), asked);
}

#[tokio::test]
async fn data_that_the_agents_cannot_read_is_refused_and_a_lacking_relation_is_not() {
    let sandbox = Sandbox::new();
    let node = |id: usize| format!("n{id},{} {id},{},{}\n", id % 2, ["a", "b"][id % 2], ["book", "film"][id / 2 % 2]);
    let edge = |id: usize| format!("n{id},n{},{}\n", id - 2, ["cites", "cites", "quotes"][id % 3]);
    sandbox.write("own/nodes.csv", format!("id,features,label,type\n{}", (0..40).map(node).collect::<String>()));
    sandbox.write("own/edges.csv", format!("source,target,type\n{}", (2..40).map(edge).collect::<String>()));
    let run = analyze(&sandbox, "own --agents hgt").await;
    sandbox.write("new/edges.csv", "source,target,type\nx,y,cites\ny,z,cites\nx,z,mocks\n");
    for (nodes, expected) in [
        (
            "id,features,type\nx,1 2 3,book\ny,0 1 2,film\nz,,book\n",
            "read 2 features of each node, and this data has 3",
        ),
        ("id,type\nx,book\ny,film\nz,book\n", "and this data has none"),
        ("id,features,type\nx,1 2,book\ny,0 1,film\nz,0 1,song\n", "the node \"z\" has the type \"song\""),
    ] {
        sandbox.write("new/nodes.csv", nodes);
        let ran = sandbox.try_run(&format!("predict {run} new --out results")).await;
        assert!(ran.code == Some(1) && ran.stderr.contains(expected), "{}", ran.stderr);
    }
    sandbox.write("new/nodes.csv", "id,features,type\nx,1 2,film\ny,0 1,book\nz,0 1,film\n");
    let ran = sandbox.run(&format!("predict {run} new --out results")).await;
    assert!(ran.stderr.contains("Left out 1 edge of a type that HGT was not trained on"), "{}", ran.stderr);
    assert_eq!(predictions(&sandbox, "results").len(), 3);
}
