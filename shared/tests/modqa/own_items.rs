//! Items that the user writes, or has generated or exported.

use graphmoot_core::modqa::generate::{Examples, Family, Item, Modification, OwnItem, Slice};
use graphmoot_core::modqa::{Answer, Encoding, Prompting, QuestionKind};
use serde_json::{Value, json};
use strum::VariantArray;

use super::asserts::{assert_contains, assert_ends_with};

/// The path 0-1-2-3 loses node 0. These fields replace the item's.
fn read(fields: Value) -> Result<OwnItem, String> {
    let mut line = json!({
        "graph": {"nodes": 4, "edges": [[0, 1], [1, 2], [2, 3]]},
        "operations": [{"op": "remove_node", "node": 0}],
        "question": {"kind": "connected_nodes", "node": 1},
    });
    line.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    OwnItem::read(&line.to_string(), &mut Examples::new(0)).map_err(|error| error.to_string())
}

fn item(fields: Value) -> Item {
    read(fields).unwrap().item
}

#[test]
fn a_minimal_item_gets_the_matrix_the_standard_prompt_and_its_answer() {
    let minimal = item(json!({}));
    assert_eq!((minimal.problem.encoding, minimal.prompting), (Encoding::AdjacencyMatrix, Prompting::ZeroShot));
    assert_eq!((minimal.answer, minimal.modification), (Answer::Nodes(vec![0, 2]), Some(Modification::RemoveNode)));
    assert_ends_with(minimal.prompt, "List all the nodes connected to node 1 in the final resulting graph.\n\nA:");
    assert_eq!(item(json!({"prompting": "cot_2"})).prompt.matches("\nQ: ").count(), 3);
    let own = item(json!({"id": 7, "encoding": "incident", "prompt": "Who is next to 1?"}));
    assert_eq!((own.id.as_str(), own.prompt.as_str(), own.answer), ("7", "Who is next to 1?", Answer::Nodes(vec![2])));
    assert_eq!(
        read(json!({"idx": 1, "note": "hard", "response": "2"})).unwrap().other_fields,
        ["idx", "note", "response"]
    );
}

#[test]
fn a_generated_item_is_read_as_it_is() {
    let families = vec![Family::WeightedDirected];
    let slice = Slice { families, seed: 9, graphs: Some(1), max_nodes: Some(7), ks: vec![0, 2], ..Slice::default() };
    for item in slice.items() {
        let line = serde_json::to_string(&item).unwrap();
        assert_eq!(OwnItem::read(&line, &mut Examples::new(0)).unwrap().item, item);
    }
}

#[test]
fn the_standard_prompt_of_another_item_is_refused() {
    let edges = json!([[0, 1], [1, 2], [2, 3]]);
    let graphs = [
        json!({"nodes": 4, "edges": edges}),
        json!({"nodes": 4, "edges": edges, "weights": [1.5, -2, 30]}),
        json!({"nodes": 4, "edges": edges, "directed": true}),
        json!({"nodes": 4, "edges": edges, "directed": true, "weights": [1, 2, 3]}),
    ];
    let removal = json!({"op": "remove_node", "node": 0});
    let edits = [
        ("graph", json!({"nodes": 4, "edges": [[0, 2], [1, 3], [1, 2]]}), "another graph"),
        ("names", json!(["w", "x", "y", "z", "new"]), "another graph"),
        ("operations", json!([{"op": "remove_node", "node": 3}]), "other operations"),
        ("operations", json!([]), "other operations"),
        ("operations", json!([removal, {"op": "add_node"}]), "other operations"),
        ("question", json!({"kind": "connected_nodes", "node": 2}), "another question"),
        ("question", json!({"kind": "edge_count"}), "another question"),
        ("prompting", json!("cot_3"), "another prompting"),
    ];
    let names = [json!(null), json!(["Ann Lee", "Bo", "Cy", "Di", "Ed"])];
    for (encoding, graph) in Encoding::VARIANTS.iter().flat_map(|it| graphs.iter().map(move |graph| (it, graph))) {
        for (prompting, names) in [("zero_shot", &names[0]), ("map", &names[1]), ("cot_2", &names[0])] {
            let mut fields = json!({"encoding": encoding, "graph": graph, "prompting": prompting, "names": names});
            fields["prompt"] = item(fields.clone()).prompt.into();
            assert_eq!(read(fields.clone()).err(), None);
            for (field, value, expected) in &edits {
                let mut edited = fields.clone();
                edited[field] = value.clone();
                let error = read(edited.clone()).err().unwrap_or_else(|| panic!("{edited} was read"));
                assert!(error.contains(expected) && error.contains("delete `prompt`"), "{error} for {edited}");
            }
        }
    }
    let zero_shot = item(json!({})).prompt;
    let relabelled = read(json!({"encoding": "adjacency_matrix", "prompting": "map", "prompt": zero_shot}));
    assert_contains(relabelled.err().unwrap(), "another prompting");
}

#[test]
fn a_reworded_standard_prompt_is_sent_as_it_is() {
    let standard = item(json!({"encoding": "adjacency_list"})).prompt;
    let prompts = [
        format!("{standard} Let's think step by step."),
        format!("Be brief.\n{standard}"),
        standard.replace("node", "vertex"),
        standard.replace("(0, 1) (1, 2)", "(2, 1) (0, 1)"),
        standard.replace("Remove node 0", "Delete node 0"),
        standard.replace("List all", "Name"),
    ];
    for prompt in prompts {
        assert_eq!(item(json!({"encoding": "adjacency_list", "prompting": "cot_1", "prompt": prompt})).prompt, prompt);
    }
}

#[test]
fn a_templates_prompt_is_refused_once_its_generated_line_is_edited() {
    let questions = vec![QuestionKind::EdgeCount];
    let slice = Slice { questions, graphs: Some(1), max_nodes: Some(7), ks: vec![2], ..Slice::default() };
    for mut item in slice.items() {
        let trace = item.problem.solve().unwrap();
        let parts = Examples::new(0).parts(&item.problem, &trace, item.modification, item.prompting);
        item.prompt = format!("{}{}\n{}\n{}", parts.examples, parts.graph, parts.operations.join(" "), parts.question);
        let mut line = json!(item);
        assert_eq!(read(line.clone()).unwrap().item, item);
        line["question"] = json!({"kind": "node_count"});
        line["answer"] = Value::Null;
        assert_contains(read(line).err().unwrap(), "delete `prompt`");
    }
}

#[test]
fn a_stated_answer_may_be_in_any_order_but_must_be_true() {
    let graph = json!({"kind": "print_graph"});
    let path = json!({"kind": "shortest_path", "u": 0, "v": 2});
    let neighbours = json!({"kind": "connected_nodes", "node": 1});
    let cases = [
        (&neighbours, json!([2, 0]), json!([2])),
        (&neighbours, json!(null), json!("0, 2")),
        (&path, json!(2.0), json!(null)),
        (&graph, json!([[0, 1, 0], [1, 0, 1], [0, 1, 0]]), json!([[0, 1, 1], [1, 0, 1], [1, 1, 0]])),
        (
            &graph,
            json!({"nodes": [2, 1, 0], "edges": [[2, 1], [0, 1]]}),
            json!({"nodes": [0, 1, 2], "edges": [[0, 1]]}),
        ),
    ];
    for (question, right, wrong) in cases {
        assert_eq!(read(json!({"question": question, "answer": right})).err(), None);
        let error = read(json!({"question": question, "answer": wrong})).err().unwrap();
        assert_contains(error, "but the graph, the operations and the question give");
    }
}

#[test]
fn what_would_be_ignored_or_guessed_is_refused() {
    let cases = [
        (json!({"Answer": [2]}), "there is no field `Answer`; did you mean `answer`?"),
        (json!({"promt": "Hello"}), "did you mean `prompt`?"),
        (json!({"directed": true}), "`directed` belongs inside `graph`"),
        (json!({"graph": {"nodes": 3, "edges": [], "weight": []}}), "`graph` has no field `weight`"),
        (json!({"operations": [{"op": "add_node", "node": 9}]}), "operation 1, `add_node`, has no field `node`"),
        (json!({"question": {"kind": "cycle", "node": 1}}), "the question `cycle` has no field `node`"),
        (json!({"operations": [{"op": "remove_edge", "u": 0, "v": 3}]}), "operation 1 is impossible"),
        (json!({"modification": "add_edge"}), "does not fit the operations"),
        (json!({"prompting": "cot"}), "`prompting` must be one of zero_shot, cot_1"),
        (json!({"prompt": ["Hello"]}), "`prompt` must be text"),
        (json!({"format": "incident"}), "call it `encoding`"),
        (json!({"method": "cot_1"}), "call it `prompting`"),
        (json!({"graph": {"nodes": 3, "edges": [[0, 1], [1, 0]]}}), "list one, or add `\"directed\": true`"),
        (json!({"graph": {"nodes": 3, "edges": [[0, 1], [0, 1]], "directed": true}}), "[0, 1] is listed twice"),
        (json!({"graph": {"nodes": 3, "edges": [[0, 1, 2.5]]}}), "weights go in `graph.weights`"),
        (json!({"graph": {"nodes": [0, 1], "edges": []}}), "`graph.nodes` must be the number of nodes"),
        (json!({"graph": {"nodes": 2, "edges": [["a", "b"]]}}), "`graph.edges[0][0]` must be a node's number"),
        (json!({"operations": [{"op": "remove_node", "node": -1}]}), "`operations[0].node` must be a node's number"),
        (json!({"question": "edge_count"}), "`question` must be an object such as"),
        (json!({"id": "a\nb"}), "`id` must be a number, or one line"),
        (json!({"prompt": "Who is next to 1?"}), "give an `encoding`"),
        (json!({"question": {"kind": "node_degree", "node": 3}}), "there is no node 3. Without an `encoding`"),
    ];
    for (fields, expected) in cases {
        assert_contains(read(fields).err().unwrap(), expected);
    }
}
