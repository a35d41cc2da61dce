//! Constructed responses in the forms that models write. Their right readings are model-labelled.

use graphmoot_core::graph::Edit;
use graphmoot_core::modqa::{Encoding, Outcome, Question};
use serde_json::{Value, json};

use super::grading::{problem, verdict};

fn assert_read_as(encoding: Encoding, question: Question, expected: Value, responses: &[&str]) {
    let asked = problem(encoding, &[Edit::AddNode, Edit::AddNode], question);
    let misread = |text: &&str| {
        let found = verdict(&asked, text).read.map_or(Value::Null, |read| json!(read.value));
        (found != expected).then(|| format!("{text:?} was read as {found}"))
    };
    let mistakes: Vec<String> = responses.iter().filter_map(misread).collect();
    assert!(mistakes.is_empty(), "expected {expected}:\n{}", mistakes.join("\n"));
}

#[test]
fn matrices() {
    let read_as =
        |expected, responses| assert_read_as(Encoding::AdjacencyMatrix, Question::PrintGraph, expected, responses);
    read_as(
        json!([[0, 1, 0], [1, 0, 1], [0, 1, 0]]),
        &[
            "[[0. 1. 0.]\n [1. 0. 1.]\n [0. 1. 0.]]",
            "array([[0.0, 1.0, 0.0],\n       [1.0, 0.0, 1.0],\n       [0.0, 1.0, 0.0]])",
            "```python\nm = [\n  [0, 1, 0],  # node 0\n  # the next is node 1\n  [1, 0, 1],  # 1 -> 0, 2\n  [0, 1, 0],\n]\n```",
            "010\n101\n010",
            "0: 010\n1: 101\n2: 010",
            "Row 0: 0 1 0\nRow 1: 1 0 1\nRow 2: 0 1 0",
            "- Node 0: [0, 1, 0]\n- Node 1 (was node 2): [1, 0, 1]\n- Node 2: [0, 1, 0]",
            "1. [0, 1, 0]\n2. [1, 0, 1]\n3. [0, 1, 0]",
            "   0 1 2\n0  0 1 0\n1  1 0 1\n2  0 1 0",
            "    0 1 2\n  +------\n0 | 0 1 0\n1 | 1 0 1\n2 | 0 1 0",
            "    0 1 2\n0 [[0 1 0]\n1  [1 0 1]\n2  [0 1 0]]",
            "| 0 | 1 | 0 |\n|---|---|---|\n| 1 | 0 | 1 |\n| 0 | 1 | 0 |",
            "| Node | 1 | 2 | 3 |\n|:-:|:-:|:-:|:-:|\n| 1 | 0 | **1** | 0 |\n| 2 | **1** | 0 | 1 |\n| 3 | 0 | 1 | 0 |",
            "| | Node 0 | Node 1 | Node 2 |\n|-|-|-|-|\n| Node 0 | 0 | 1 | 0 |\n| Node 1 | 1 | 0 | 1 |\n| Node 2 | 0 | 1 | 0 |",
            "  A B C\nA 0 1 0\nB 1 0 1\nC 0 1 0",
            r"$$\boxed{\begin{pmatrix} 0 & \mathbf{1} & 0 \\ \color{red}{1} & 0 & 1 \\ 0 & 1 & 0 \end{pmatrix}}$$",
            "\\[\n\\left[\\begin{array}{c|ccc}\n & 0 & 1 & 2 \\\\ \\hline\n0 & 0 & 1 & 0 \\\\\n1 & 1 & 0 & 1 \\\\\n2 & 0 & 1 & 0\n\\end{array}\\right]\n\\]",
            "<answer>\n0 1 0\n1 0 1\n0 1 0\n</answer>",
            "<answer>[[0,1,0],[1,0,1],[0,1,0]]</answer>",
            "[0 1 0; 1 0 1; 0 1 0]",
            "[0 1 0]\n[1 0 1]  <- changed\n[0 1 0] (new node)",
            "0,1,0\r\n1,0,1\r\n0,1,0\r\n",
            "0 1 0\n\n1 0 1\n\n0 1 0",
            "[[0 1 0]\n [1 0 1]\n [0 1 0]]\n\nThe following matrix represents a graph, where the first row corresponds to node 0:\n\n[[0 0 0]\n [0 0 0]\n [0 0 0]]",
            "0 0 0\n0 0 0\n0 0 0\n\n0 1 0\n1 0 1\n0 1 0",
            "[[0 1\n  0]\n [1 0\n  1]\n [0 1\n  0]]",
            "A: [[0 1 0]\n [1 0 1]\n [0 1 0]]\nI set entries [0, 1] and [1, 0] to 1, and (1,2), (2,1) too.",
            "[[0 1 0]\n [1 0 1]\n [0 1 0]]\n\nThe changes:\n- [0][1] = 1\n- [1][0] = 1\n\nRow 1 is now [1 0 1].",
            "Final:\n[[0 1 0]\n [1 0 1]\n [0 1 0]]\nFor comparison, the original matrix:\n```\n[[0 0 0]\n [0 0 0]\n [0 0 0]]\n```",
            "Final answer:\n[[0 0 0]\n [0 0 0]\n [0 0 0]]\nWait, that is wrong. It should be\n[[0 1 0]\n [1 0 1]\n [0 1 0]]",
            "[[0 0 0]\n ...\n [0 0 0]]\nIn full:\n[[0 1 0]\n [1 0 1]\n [0 1 0]]",
            "Let me think...\n[[0 1 0]\n [1 0 1]\n [0 1 0]]\n\nHope that helps...",
            "[[1 1 1]\n [1 1 1]\n [1 1 1]]</think>{\"matrix\": [[0,1,0],[1,0,1],[0,1,0]]}",
        ],
    );
    read_as(
        json!([[0, 1], [1, 0]]),
        &["[[0 1]\n [1 0]]", "0 1\n1 0", "| | 0 | 1 |\n|-|-|-|\n| 0 | 0 | 1 |\n| 1 | 1 | 0 |"],
    );
    read_as(json!([[0, 1, 0], [1]]), &["[[0 0 0]\n [0 0 0]\n [0 0 0]]\nThen:\n[[0 1 0]\n [1"]);
    read_as(json!([[0, 1, 0]]), &["0 0 0\n0 0 0\n0 0 0\nThen:\n0 1 0"]);
    read_as(
        Value::Null,
        &[
            "[[0 0 0]\n [0 0 0]\n [0 0 0]]\nThen:\n[[0 1 ... 0]\n [1 0 ... 1]]",
            "[[0 0 0]\n [0 0 0]\n [0 0 0]]\nThen:\n0 1 0\n... (the other rows stay)\n0 1 0",
            "\\begin{bmatrix} 0 & 1 & \\cdots \\\\ \\vdots & \\ddots \\end{bmatrix}",
            "Set entries [0, 1] and [1, 0] to 1.",
            "The edges are (0, 1), (1, 2) and (2, 3).",
        ],
    );
}

#[test]
fn counts() {
    assert_read_as(
        Encoding::Incident,
        Question::NodeCount,
        json!(7),
        &[
            "7",
            " 7.",
            "A: 7",
            "**7**",
            "Seven.",
            "seven nodes",
            "<answer>7</answer>",
            r"\boxed{\text{7}}",
            "There are 7 nodes (0 to 6) after 2 operations.",
            "There are 7 nodes: 0, 1, 2, 3, 4, 5 and 6.",
            "The graph has 7 nodes and 5 edges.",
            "The number of nodes is 7, and the number of edges is 5.",
            "The count goes from 5 to 7.",
            "7\n\nAt the start there are 5 nodes, and each operation adds one.",
            "The final graph has 7 nodes, since the original had 5 nodes and we added 2 nodes.",
            "1. Start with 5 nodes.\n2. Add node 5: 6 nodes.\n3. Add node 6: 7 nodes.",
            "### Final answer\n\n7\n\nEach of the 2 operations adds 1 node.",
            "The answer is 6. Wait, I missed one: there are 7 nodes.",
            "The matrix is 7 x 7, so there are 7 nodes.",
            "After adding nodes 5 and 6, the graph has **7** nodes. Node 6 has 0 edges.",
            "Total nodes = 5 + 2 = 7",
            "There are 7 nodes in the new graph, as 2 nodes were added.",
            "7 nodes (2 added).",
            "Initial nodes: 5\n- Operation 1: +1\n- Operation 2: +1\n\nFinal count: 5 + 1 + 1 = **7 nodes**",
            "**Final Answer:** The graph contains **7** nodes, numbered 0 through 6.",
        ],
    );
    assert_read_as(
        Encoding::Incident,
        Question::EdgeCount,
        json!(21),
        &[
            "Twenty-one edges.",
            "The sum of degrees is 42, so the number of edges is 42 / 2 = 21.",
            r"Edges: \( \frac{42}{2} = 21 \)",
            "There are 21 edges among the 7 nodes. Node 3 has 6 edges.",
            "The graph has 21 edges:\n1. (0, 1)\n2. (0, 2)\n3. (1, 2)",
        ],
    );
    assert_read_as(
        Encoding::Incident,
        Question::NodeDegree { node: 2 },
        json!(3),
        &[
            "The degree of node 2 is 3.",
            "Node 2 has a degree of 3 (nodes 0, 1 and 3).",
            "Node 2 is connected to nodes 0, 1, 3, so its degree is three.",
            "Node 2 is connected to 3 other nodes. Node 5 has degree 0.",
            "Row 2 is [1 1 0 1 0 0 0], which sums to 3.",
            "deg(2) = 3",
            "After removing node 4, node 2 (formerly node 3) has 3 neighbours.",
            "Its degree is 3. Originally it had degree 4.",
            "The degree of node 2, after operation 2, is 3, as it is connected to 0, 1, and 3.",
            "3 is the degree of node 2.",
        ],
    );
    assert_read_as(
        Encoding::Incident,
        Question::NodeDegree { node: 2 },
        json!(-3),
        &["Degree = 7 - 10\nSo, the degree of node 2 is -3."],
    );
    assert_read_as(
        Encoding::Coauthorship,
        Question::NodeDegree { node: 2 },
        json!(0),
        &["John has no co-authors.", "John's degree is zero, while James has 2 coauthors.", "John is isolated."],
    );
    assert_read_as(
        Encoding::Incident,
        Question::NodeDegree { node: 2 },
        Value::Null,
        &[
            "Let me look at node 2 after operation 1.",
            "What is the degree of node 2?",
            "Here node 4 is connected to 3, so its degree is 1.",
            "I can't tell which one you mean.",
        ],
    );
}

#[test]
fn lists_of_nodes() {
    let asked = Question::ConnectedNodes { node: 2 };
    assert_read_as(
        Encoding::Incident,
        asked,
        json!([0, 1, 3]),
        &[
            "0, 1, 3",
            "3 1 0",
            "{0, 1, 3}",
            r"\boxed{\{0, 1, 3\}}",
            "Nodes 0, 1, and 3.",
            "A: [0, 1, 3]",
            "The nodes connected to node 2 in the final resulting graph are 0, 1 and 3.",
            "The nodes connected to node 2 are:\n- Node 0\n- Node 1\n- Node 3\n\nThat makes 3 nodes.",
            "Neighbours of 2:\n1. Node 0 (from the start)\n2. Node 1 - added in step 1\n3. Node 3",
            "Nodes 0, 1 and 3 are connected to node 2.",
            "Node 2 is connected to 3 nodes: 0, 1, 3.",
            "Node 2 is connected to node 0, node 1, and node 3, but not to node 4.",
            "After removing node 4, node 2 is adjacent to 0, 1 and 3. Node 5 is connected to node 6.",
            "Node 2 was connected to 0, 1. Now it is connected to 0, 1, 3.",
            "Row 2 is [1 1 0 1 0]. So the neighbors are 0, 1 and 3.",
            "Its edges are (0, 2), (1, 2) and (2, 3).",
            "Node 2 is connected to 0, 4.\n\nIn the end, node 2 (originally node 3) is connected to:\n- Node 0\n- Node 1\n- Node 3 (originally node 4)",
            "Node 2's neighbors: **0, 1, 3**",
            "The nodes connected to node 2 are nodes 0, 1, and 3 (in the new numbering), which correspond to 0, 1, 4.",
            "Looking at row 2: [1 1 0 1 0]\n- Column 0: 1\n- Column 1: 1\n- Column 3: 1\n\nAnswer: Node 2 is connected to nodes 0, 1, 3.",
            "Node 2 is connected to node 0.\nNode 2 is connected to node 1.\nNode 2 is connected to node 3.",
            "**Answer:**\n- 0\n- 1\n- 3\n\nNode 2 is not connected to node 4.",
            "Node 2 is connected to 0, 1 and 3 (formerly node 4) after 2 operations.",
            "Node 1: 0, 2\nNode 2: 0, 1, 3\nNode 3: 2, 4",
        ],
    );
    assert_read_as(
        Encoding::Incident,
        asked,
        json!([]),
        &[
            "None.",
            "[]",
            "Node 2 has no neighbors.",
            "There are no nodes connected to node 2.",
            r"\boxed{\emptyset}",
            "Node 2 was connected to 0 and 1, but now it is isolated.",
            "Node 2 isn't connected to any nodes.",
        ],
    );
    assert_read_as(
        Encoding::Coauthorship,
        asked,
        json!([0, 1, 3]),
        &[
            "James, Robert and Michael",
            "John's co-authors are James, Robert, and Michael.",
            "- James and John wrote a paper together.\n- Robert and John wrote a paper together.\n- John and Michael wrote a paper together.",
            "After adding Mary, John wrote papers with **James**, **Robert** and **Michael**.",
            "Therefore, James, Robert and Michael are connected to John.",
            "The nodes connected to John are:\n\n* james\n* robert\n* michael",
        ],
    );
    assert_read_as(
        Encoding::Expert,
        asked,
        json!([0, 1, 3]),
        &["A: A, B, D", "I think C is connected to A, B and D in graph G.", "C -> A\nC -> B\nC -> D"],
    );
    let invented = verdict(&problem(Encoding::Coauthorship, &[], asked), "James, Robert, Michael and Zebedee");
    assert_eq!((invented.outcome, invented.read.unwrap().unknown_names), (Outcome::Wrong, vec!["Zebedee".to_owned()]));
}

#[test]
fn yes_and_no() {
    let edge = Question::EdgeExistence { u: 2, v: 3 };
    assert_read_as(
        Encoding::Incident,
        edge,
        json!(true),
        &[
            "Yes",
            "True.",
            "A: yes",
            "There is an edge between node 2 and node 3.",
            "They are connected.",
            "Yes. Node 2 is not connected to node 4, though.",
            "To see if 2 and 3 are connected, look at the list. Node 2 is connected to nodes 0, 1, 3.",
        ],
    );
    assert_read_as(
        Encoding::Incident,
        edge,
        json!(false),
        &[
            "No.",
            "**No**, node 2 is connected to 0 and 1 only.",
            "There is no edge between 2 and 3.",
            "Nodes 2 and 3 aren't adjacent.",
            "Nodes 2 and 3 were connected, but they are no longer connected.",
            r"\boxed{\text{No}}",
        ],
    );
    assert_read_as(
        Encoding::Incident,
        Question::Cycle,
        json!(true),
        &[
            "The graph contains a cycle: 0 -> 1 -> 2 -> 0.",
            "No cycle at first. Actually, there is a cycle.",
            "The graph is not acyclic.",
        ],
    );
    assert_read_as(
        Encoding::Incident,
        Question::Cycle,
        json!(false),
        &[
            "The graph is acyclic.",
            "No cycles exist.",
            "A cycle is a closed path. This graph does not contain a cycle.",
            "Yes, it seems so at first. Therefore, on checking, the answer is no.",
        ],
    );
    assert_read_as(Encoding::Incident, Question::Cycle, Value::Null, &["We need to check whether there is a cycle."]);
}

#[test]
fn graphs_in_words() {
    let path = json!({"nodes": [0, 1, 2], "edges": [[0, 1], [1, 2]]});
    assert_read_as(
        Encoding::Incident,
        Question::PrintGraph,
        path.clone(),
        &[
            "(0, 1), (2, 1)",
            "[[0, 1], [1, 2]]",
            "E = {{0,1}, {1,2}}",
            "0 -> 1\n1 -> 2",
            "0-1, 1-2",
            "0 -- 1 -- 2",
            "Node 0 is connected to node 1.\nNode 3 has been removed.\nNode 2 is connected to node 1 (edge to 3 removed).",
            "G describes a graph among 0, 1, and 2. In this graph:\n\n- **Node 0**: connected to 1\n- **Node 1**: connected to 0, 2\n\nThis is the final graph.",
            "0 1\n1 2",
            "0: [1]\n1: [0, 2]\n2: [1]",
            "{0: [1], 1: [0, 2], 2: [1]}",
            "| Node | Neighbours |\n|-|-|\n| 0 | 1 |\n| 1 | 0, 2 |\n| 2 | 1 |",
            "- Node 0 is connected to node 1.\n- Node 1 is connected to nodes 0 and 2.",
            "Nodes: 0, 1, 2\nEdges: (0, 1), (1, 2)",
            "Nodes:\n- 0\n- 1\n- 2\n\nEdges:\n1. (0, 1)\n2. (1, 2) (new)\n3. (0, 2) (removed)",
            "At first:\n(0, 1) (0, 2) (1, 2)\n\nAfter removing the edge (0, 2), the edges are (0, 1) and (1, 2).",
            "(0, 1), (1, 2)\n\nThe edge between node 0 and node 2 was removed. Nodes 0 and 2 are no longer connected.",
            "There is an edge between 0 and 1, and an edge between 1 and 2.",
        ],
    );
    assert_read_as(
        Encoding::Friendship,
        Question::PrintGraph,
        path,
        &[
            "James and Robert are friends. Robert and John are friends.",
            "James - Robert\nRobert – John",
            "### Final Resulting Graph\n\n**Nodes:** James, Robert, John\n\n**Edges:**\n1. James and Robert\n2. Robert & John\n\nMichael was removed.",
            "**James**: Robert\n**Robert**: James, John\n**John**: Robert",
            "Robert is friends with James and John.",
            "(James, Robert), (John, Robert)",
        ],
    );
    assert_read_as(
        Encoding::Incident,
        Question::PrintGraph,
        Value::Null,
        &["(0, 1), (0, 2), ..., (3, 4)", "1: Add an edge between node 0 and node 3."],
    );
}

#[test]
fn a_graph_without_a_list_of_nodes_must_still_mention_the_lone_ones() {
    let asked = problem(Encoding::Incident, &[Edit::RemoveEdge { u: 3, v: 4 }], Question::PrintGraph);
    let edges = "(0, 1) (0, 2) (1, 2) (2, 3)";
    assert_eq!(verdict(&asked, edges).outcome, Outcome::Wrong);
    assert_eq!(verdict(&asked, &format!("{edges}\nNode 4 has no edges.")).outcome, Outcome::Correct);
    assert_eq!(verdict(&asked, &format!("{edges}\nIsolated nodes: 4")).outcome, Outcome::Correct);
    assert_eq!(verdict(&asked, &format!("Nodes: 0, 1, 2, 3, 4, 5\nEdges: {edges}")).outcome, Outcome::Wrong);
}
