use graphmoot_core::chat::{FinishReason, Reply};
use graphmoot_core::dataset::{Dataset, Node, Split, Supervision, Task};
use graphmoot_core::gmagent::Options;
use graphmoot_core::graph::NodeId;
use graphmoot_core::tuning::{Example, Recipe, corpus_files, training_cases};
use serde_json::{Value, json};

const NODES: u32 = 100;

fn is_link(u: u32, v: u32) -> bool {
    [1, 2, 7].contains(&u.abs_diff(v))
}

/// A node's text holds its number, and its label is that number's parity.
fn dataset() -> Dataset {
    let node = |id: u32| Node {
        id: id.to_string(),
        text: format!("<{id}>"),
        labels: vec![["even", "odd"][id as usize % 2].to_owned()],
        split: Some([Split::Test, Split::Validation, Split::Train, Split::Train, Split::Train][id as usize % 5]),
    };
    let pairs = (0..NODES).flat_map(|v| (0..v).map(move |u| [u, v]));
    let edges = pairs.filter(|&[u, v]| is_link(u, v)).map(|ends| ends.map(NodeId)).collect();
    Dataset { nodes: (0..NODES).map(node).collect(), edges, ..Dataset::default() }
}

fn instructions(dataset: &Dataset, task: Task) -> Vec<Example> {
    let settings = Options { task: Some(task), ..Options::default() }.settings(dataset).unwrap();
    let supervision = Supervision::of(dataset, task, 0).unwrap();
    training_cases(dataset, &supervision, &settings, 1000).unwrap().iter().map(|case| case.task_instruction()).collect()
}

fn numbers_in(text: &str) -> Vec<u32> {
    text.split('<').filter_map(|part| part.split_once('>')?.0.parse().ok()).collect()
}

#[test]
fn each_training_node_is_taught_once_without_its_own_label_or_any_that_is_held_out() {
    let examples = instructions(&dataset(), Task::Node);
    let mut targets: Vec<u32> = examples.iter().map(|example| numbers_in(&example.prompt[0].content)[0]).collect();
    for (example, target) in examples.iter().zip(&targets) {
        assert_eq!(example.response, ["Answer: even", "Answer: odd"][*target as usize % 2]);
        assert!(!example.prompt[0].content.contains(&format!("<{target}>\" [")));
    }
    targets.sort_unstable();
    assert_eq!(targets, (0..NODES).filter(|id| id % 5 > 1).collect::<Vec<_>>());

    let mut relabelled = dataset();
    relabelled
        .nodes
        .iter_mut()
        .filter(|node| node.split != Some(Split::Train))
        .for_each(|node| node.labels = vec!["odd".into()]);
    assert_eq!(instructions(&relabelled, Task::Node), examples);
}

#[test]
fn a_taught_link_is_a_training_link_that_its_description_does_not_show() {
    let examples = instructions(&dataset(), Task::Link);
    let supervision = Supervision::of(&dataset(), Task::Link, 0).unwrap();
    let yes = examples.iter().filter(|example| example.response == "Answer: yes").count();
    assert_eq!(2 * yes, examples.len());
    assert_eq!(yes, supervision.training_links.len().div_ceil(5));
    for Example { prompt, response } in examples {
        let text = &prompt[0].content;
        let numbers = numbers_in(&prompt[0].content);
        assert_eq!(response == "Answer: yes", is_link(numbers[0], numbers[1]));
        assert!(!supervision.question.pairs.contains(&[numbers[0], numbers[1]].map(NodeId)));
        assert!(!numbers[2..].contains(&numbers[0]), "{text}");
        assert!(!numbers[2..].contains(&numbers[1]), "{text}");
        assert!(!text.contains("A -> B"), "{text}");
        assert!(!text.contains("[yes]") && !text.contains("[no]"), "{text}");
    }
}

#[test]
fn only_whole_reasoning_that_reaches_the_true_answer_is_kept() {
    let dataset = dataset();
    let supervision = Supervision::of(&dataset, Task::Node, 0).unwrap();
    let case =
        training_cases(&dataset, &supervision, &Options::default().settings(&dataset).unwrap(), 1).unwrap().remove(0);
    let right = case.task_instruction().response;
    let wrong = if right == "Answer: odd" { "Answer: even" } else { "Answer: odd" };
    let kept = |text: String, finish_reason| {
        case.reasoned_instruction(&Reply::of(text, finish_reason)).map(|example| example.response)
    };
    assert_eq!(
        kept(format!("<think>x</think>**Analysis:** Its kin.\n\n{right}."), FinishReason::Stop),
        Some(format!("Analysis: Its kin.\n{right}"))
    );
    assert_eq!(kept(format!("Analysis: Its kin.\n{wrong}"), FinishReason::Stop), None);
    assert_eq!(kept(format!("{right}\nAnalysis: Its kin are"), FinishReason::Length), None);
    assert_eq!(kept(right, FinishReason::Stop), None);
}

#[test]
fn examples_are_read_from_each_form_and_written_in_both() {
    let example =
        Example::from_record(&json!({"system": "s", "instruction": "a", "input": "b", "output": "c"})).unwrap();
    let [openai, llama_factory, info] = corpus_files(std::slice::from_ref(&example))
        .map(|(name, text)| (name, serde_json::from_str::<Value>(&text).unwrap()));
    assert_eq!(Example::from_record(&openai.1).unwrap(), example);
    assert_eq!(openai.1["messages"][1], json!({"role": "user", "content": "a\nb"}));
    assert_eq!(llama_factory.1[0]["conversations"][2], json!({"from": "gpt", "value": "c"}));
    assert_eq!(info.1["graphmoot"]["file_name"], llama_factory.0);

    let item = json!({"graph": {"nodes": 2, "edges": []}, "encoding": "incident", "operations": [{"op": "add_node"}], "question": {"kind": "node_count"}, "prompt": "p"});
    assert!(Example::from_record(&item).unwrap().response.ends_with("So the graph has 3 nodes."));
    for (record, cause) in [
        (json!({"messages": [{"role": "user", "content": "a"}]}), "must end with the assistant's"),
        (json!({"messages": [{"role": "tool", "content": "a"}]}), "messages[0].role"),
        (json!({"instruction": "a"}), "no output"),
        (json!([]), "expected `messages`"),
    ] {
        assert!(Example::from_record(&record).unwrap_err().to_string().contains(cause), "{record}");
    }
}

#[test]
fn the_learning_rate_rises_to_its_peak_and_falls_without_reaching_nothing() {
    let rate = |step, steps| Recipe { learning_rate: 1.0, ..Recipe::default() }.learning_rate_at(step, steps);
    assert_eq!([rate(0, 1), rate(0, 100), rate(4, 100), rate(99, 100)], [1.0, 0.2, 1.0, 1.0 / 96.0]);
}
