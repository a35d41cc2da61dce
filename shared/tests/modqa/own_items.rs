//! Items that the user writes, or has generated or exported.

use graphmoot_core::modqa::generate::{Examples, Family, Item, Modification, OwnItem, Slice};
use graphmoot_core::modqa::{Answer, Encoding, Prompting};
use serde_json::{Value, json};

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
    assert_eq!(read(json!({"idx": 1, "note": "hard", "response": "2"})).unwrap().other_fields, ["idx", "note"]);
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
        (json!({"prompting": "cot"}), "prompting: unknown variant `cot`"),
        (json!({"prompt": ["Hello"]}), "prompt: invalid type"),
        (json!({"id": "a\nb"}), "`id` must be a number, or one line"),
        (json!({"prompt": "Who is next to 1?"}), "give an `encoding`"),
        (json!({"question": {"kind": "node_degree", "node": 3}}), "there is no node 3. Without an `encoding`"),
    ];
    for (fields, expected) in cases {
        assert_contains(read(fields).err().unwrap(), expected);
    }
}
