//! Constructed replies, right and wrong, in many wordings. Their outcomes are model-labelled.
//!
//! The graph is the path 0-1-2-3-4 with the chord 0-2, and the edit adds the edge 0-4.

use graphmoot_core::graph::Edit;
use graphmoot_core::modqa::{Encoding, Outcome, Question, Response, Restatement, Unreadable, grade_restated};

use super::grading::{problem, verdict};

const EDIT: Edit = Edit::add_edge(0, 4);
const BEFORE: &str = "0 1 1 0 0\n1 0 1 0 0\n1 1 0 1 0\n0 0 1 0 1\n0 0 0 1 0";
const RIGHT: &str = "0 1 1 0 1\n1 0 1 0 0\n1 1 0 1 0\n0 0 1 0 1\n1 0 0 1 0";
const WRONG: &str = "0 1 1 1 0\n1 0 1 0 0\n1 1 0 1 0\n1 0 1 0 1\n0 0 0 1 0";

/// In a reply, `BEFORE`, `RIGHT` and `WRONG` stand for those matrices.
struct Replies {
    right: &'static [&'static str],
    wrong: &'static [&'static str],
    unreadable: &'static [&'static str],
}

fn assert_graded(encoding: Encoding, question: Question, replies: Replies) {
    let asked = problem(encoding, &[EDIT], question);
    let groups =
        [(Outcome::Correct, replies.right), (Outcome::Wrong, replies.wrong), (Outcome::Unreadable, replies.unreadable)];
    let mut mistakes = Vec::new();
    for (expected, texts) in groups {
        for text in texts {
            let found =
                verdict(&asked, &text.replace("BEFORE", BEFORE).replace("RIGHT", RIGHT).replace("WRONG", WRONG));
            if found.outcome != expected {
                let read = found.read.map(|read| read.value);
                mistakes.push(format!("{text:?} is {expected}, not {}: {read:?}", found.outcome));
            }
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

#[test]
fn a_conflict_names_both_readings() {
    let text = "The graph has 5 edges. The graph has 6 edges.";
    let found = verdict(&problem(Encoding::Incident, &[EDIT], Question::EdgeCount), text);
    let Some(Unreadable::Conflicting { readings }) = found.why_unreadable else { panic!("{found:?}") };
    assert_eq!(readings.iter().map(|read| &text[read.span[0]..read.span[1]]).collect::<Vec<_>>(), ["5", "6"]);
}

#[test]
fn edge_counts() {
    let right = &[
        "The graph has 5 edges. Adding one more makes 6.",
        "There are 6 edges, not 5 edges.",
        "Initially, the graph has 5 edges. With the new one it has 6.",
        "The final graph has 6 edges. One edge is new.",
        "The graph ends up with 6 edges. Three edges form a triangle.",
        "6 edges in total. A directed version would have 12 edges.",
        "There are 6 edges, or 12 if both directions count.",
        "The graph has 6 edges. If we removed (0, 1), it would have 5 edges.",
        "The graph has 5 edges. If we add (0, 4), it has 6 edges.",
        r"$|V| = 5$ and $|E| = 6$.",
        "Number of edges = 6\nNumber of nodes = 5",
        "The degrees sum to 12. Each edge is counted twice, so there are 6 edges.",
        "Sum of degrees = 3 + 2 + 3 + 2 + 2 = 12, so 12 / 2 = 6.",
        "| Step | Operation | Edges |\n|---|---|---|\n| 0 | start | 5 |\n| 1 | add (0, 4) | 6 |",
        "| | Before | After |\n|---|---|---|\n| Edges | 5 | 6 |\n| Nodes | 5 | 5 |",
        "{\n  \"nodes\": 5,\n  \"edge_count\": 6\n}",
        "I count 5 edges. Oh wait, I forgot the new one. It's 6.",
        "The answer is 5, or rather 6.",
        "Edges before: 5\nEdges added: 1\nEdges after: 6",
        "**6**\n\nThe given graph has 5 edges and the operation adds 1 edge.",
        "There are 6 edges. Each edge joins 2 nodes.",
        "5 edges + 1 edge = 6 edges",
        "<|channel|>analysis<|message|>5? 7?<|end|><|start|>assistant<|channel|>final<|message|>Six edges.<|return|>",
        "The count rises from 5 to 6 edges, one more edge than before.",
        "After the operation there are 6 edges, compared with 5 edges in the original graph.",
        "Final answer: 6 edges. Node 0 has 3 edges, node 1 has 2 edges.",
        "Node 0: 3 edges\nNode 1: 2 edges\nNode 2: 3 edges\nNode 3: 2 edges\nNode 4: 2 edges\n\nThat is 12 ends, and thus 6 edges.",
    ];
    let wrong = &[
        "There are 5 edges, not 6 edges.",
        "The graph has 7 edges. (Without the loop it would have 6 edges.)",
        "The graph has 6 edges. Adding the edge gives 7.",
        "The answer is 6. Sorry, I miscounted: there are 7 edges.",
        r"|E| = 5, |V| = 6",
        "The final graph has 12 edges. If it were undirected, there would be 6 edges.",
        "There are 5 edges rather than 6.",
        "[THINK]The answer is 6.[/THINK]Five.",
        "The graph has 7 edges. The original graph had 6 edges.",
    ];
    let unreadable = &[
        "There are 5 edges. There are 6 edges.",
        "The final graph has 7 edges. The final graph has 6 edges.",
        "The answer is 5.\n\nThe answer is 6.",
        "5\n6",
        r"\boxed{5} or \boxed{6}",
        "It has 6 edges, or maybe 7.",
        "Somewhere between 5 and 6 edges.",
        "5-6 edges",
        "At least 6 edges.",
        "It does not have 6 edges.",
        "The answer is 6. No, that's wrong.",
        "Node 2 has 6 edges.",
        "There are 6 triangles.",
        "After the operations there are 7 edges. After the operations there are 6 edges.",
    ];
    assert_graded(Encoding::Incident, Question::EdgeCount, Replies { right, wrong, unreadable });
}

#[test]
fn an_answer_that_comes_first_outlasts_the_steps_that_explain_it() {
    let right = &[
        "**6 edges.** Removing (0, 1) leaves 4 edges, and adding two restores the rest.",
        "6 edges. The list has 5 edges, and we add (0, 4).",
        "6 edges. We add (0, 4) to a graph with 5 edges.",
        "Sure! 6 edges in total: removing (0, 1) leaves 4 edges, and then two are added.",
        "There are 6 edges. Removing (0, 1) leaves 5 edges, and then one is added back.",
        "The resulting graph has 6 edges. Step 1 leaves 4 edges. Step 2 adds the others.",
        "6 edges remain. We remove (0, 1), so 5 edges are left, and adding (0, 4) restores one.",
        "6 edges. Removing (0, 1) leaves 4 edges. Adding two gives 6 edges.",
        "7 edges. Wait, I miscounted: there are 6 edges.",
        "7 edges. Adding (0, 4) gives 6 edges. Final answer: 6",
        "The graph has 5 edges. Adding (0, 4) gives 6 edges, and no edge is removed.",
        "The graph has 5 edges. There are 6 edges after adding one.",
        "Right now the graph has 5 edges. Adding (0, 4) gives 6 edges.",
        "5 edges: (0,1), (0,2), (1,2), (2,3), (3,4). Adding (0, 4) gives 6 edges.",
        "The final graph is built from a list of 5 edges. Adding (0, 4), the total is 6.",
        "Step 1:\n5 edges\n\nStep 2:\n6 edges",
        "The graph has 5 edges. Adding (0, 4) gives 6 edges. I can also add another, and list them.",
        "The graph has 5 edges. Adding (0, 4) gives 6 edges: the old five plus the new one.",
        "The graph has 5 edges. Adding (0, 4) gives 6 edges. That is 5 plus 1.",
        "The graph has 5 edges. After the edit it has 6 edges, and (0, 4) is the one that was added.",
        "Let us find the final count from the 5 edges. Adding one gives 6, so there are 6 edges.",
    ];
    let wrong = &[
        "**7 edges.** Adding (0, 4) gives 6 edges, plus the self-loop.",
        "The graph has 7 edges. Adding (0, 4) gives 6 edges, plus the self-loop.",
        "5 edges remain. Adding (0, 4) gives 6 edges, but (0, 1) is also dropped.",
    ];
    let unreadable = &[
        "**7 edges.** Adding (0, 4) gives 6 edges.",
        "**6 edges.** Adding (0, 4) gives 7 edges.",
        "**6**\n\nWe add (0, 4), so the final graph has 7 edges.",
        "6 edges. There are 7 edges after adding the edge.",
        "6 edges. There are 7 edges.",
    ];
    assert_graded(Encoding::Incident, Question::EdgeCount, Replies { right, wrong, unreadable });

    let right = &[
        "**5 nodes** remain. Removing node 2 leaves 4 nodes, and then one is added.",
        "The graph has 6 nodes. Removing node 5 leaves 5 nodes, and its edges are also removed.",
    ];
    let wrong = &["**4 nodes** remain. Removing node 5 leaves 5 nodes, but node 3 is also dropped."];
    assert_graded(Encoding::Incident, Question::NodeCount, Replies { right, wrong, unreadable: &[] });

    let right = &["Degree 3. Removing (0, 1) leaves it with degree 1, and the next edits add two."];
    let unreadable = &["Degree 2. Adding (0, 4) gives it degree 3."];
    assert_graded(Encoding::Incident, Question::NodeDegree { node: 0 }, Replies { right, wrong: &[], unreadable });
}

#[test]
fn a_list_goes_on_after_a_struck_out_entry_or_a_comment() {
    let right = &[
        "Node 0 is connected to:\n\n- Node 1\n- ~~Node 3~~ (removed)\n- Node 2\n- Node 4",
        "Neighbours:\n1. 1\n2. 2\n3. ~~3~~ (removed in step 1)\n4. 4",
        "Neighbours:\n- 1\n- ~~3~~ cut by the edit\n- 2\n- 4",
        "Neighbours:\n- ~~3~~ is no longer connected\n- 1\n- 2\n- 4",
        "Neighbours:\n- Node 1\n- Node ~~3~~ ❌\n- Node 2\n- Node 4",
        "Neighbours:\n- 1\n- ~~3~~ 2\n- 4",
        "Neighbours:\n- Node 1. It is in the list.\n- Node 2\n  - see the list\n- Node 4",
        "Node 0 is connected to 1, ~~3~~ (removed), 2 and 4.",
        "1, 2, ~~3~~, 4",
    ];
    let wrong = &[
        "Node 0 is connected to:\n\n- Node 3\n- ~~Node 5~~ (removed)\n- Node 1\n- Node 2\n- Node 4",
        "Neighbours:\n- 3\n- ~~5~~ cut by the edit\n- 1\n- 2\n- 4",
        "Neighbours:\n- 1\n- ~~2~~ (removed)\n- 4",
    ];
    assert_graded(Encoding::Incident, Question::ConnectedNodes { node: 0 }, Replies { right, wrong, unreadable: &[] });

    let right = &[
        "Edges:\n- (0, 1)\n- (0, 2)\n- ~~(0, 3)~~ (removed)\n- (0, 4)\n- (1, 2)\n- (2, 3)\n- (3, 4)",
        "Node 0:\n- 1\n- ~~3~~ (removed)\n- 2\n- 4\n\nNode 1:\n- 2\n\nNode 3:\n- 2\n- 4",
    ];
    assert_graded(Encoding::Incident, Question::PrintGraph, Replies { right, wrong: &[], unreadable: &[] });
}

#[test]
fn a_list_may_follow_a_label() {
    let right = &[
        "Final: **B, C, E**",
        "Conclusion: B, C and E",
        "A's neighbours: B, C, D.\n\nActually, the edge A–D isn't in the list. Final list: **B, C, E**",
    ];
    let wrong =
        &["Final: **B**", "A's neighbours: B, C, E.\n\nActually, the edge A–C isn't in the list. Final: **B, E**"];
    assert_graded(Encoding::Expert, Question::ConnectedNodes { node: 0 }, Replies { right, wrong, unreadable: &[] });
}

#[test]
fn a_sum_of_matrices_is_read_as_its_result() {
    let asked = problem(Encoding::AdjacencyMatrix, &[EDIT], Question::PrintGraph);
    let latex =
        |rows: &str| format!(r"\begin{{bmatrix}} {} \end{{bmatrix}}", rows.replace(' ', " & ").replace('\n', r" \\ "));
    let change = latex("0 0 0 0 1\n0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n1 0 0 0 0");
    let before = latex(BEFORE);
    for (result, expected) in [(latex(RIGHT), Outcome::Correct), (latex(WRONG), Outcome::Wrong)] {
        for text in [
            format!("$$A' = {before} + {change} = {result}$$"),
            format!("$$A = {before}$$\n$$D = {change}$$\n$$A + D = {result}$$"),
            format!("The final matrix:\n$${before} \\Rightarrow {result}$$"),
        ] {
            assert_eq!(verdict(&asked, &text).outcome, expected, "{text}");
        }
    }
}

#[test]
fn degrees() {
    let right = &[
        "Degrees:\n- Node 0: 3\n- Node 1: 2\n- Node 2: 3\n- Node 3: 2\n- Node 4: 2",
        "deg(0) = 3, deg(1) = 2, deg(2) = 3, deg(3) = 2, deg(4) = 2",
        r"\(\deg(0) = |\{1, 2, 4\}| = 3\)",
        r"$\text{deg}(v_0) = 3$",
        "{\"0\": 3, \"1\": 2, \"2\": 3, \"3\": 2, \"4\": 2}",
        "{\"node\": 0, \"degree\": 3}",
        "| Node | 0 | 1 | 2 | 3 | 4 |\n|-|-|-|-|-|-|\n| Degree | 3 | 2 | 3 | 2 | 2 |",
        "| Node | Old degree | New degree | Neighbours |\n|-|-|-|-|\n| **0** | 2 | **3** | 1, 2, 4 |\n| 4 | 1 | 2 | 0, 3 |",
        "Node 0 has degree 3:\n- 1\n- 2\n- 4",
        "- Node 0\n  - Neighbors: 1, 2, 4\n  - Degree: 3\n- Node 4\n  - Neighbors: 0, 3\n  - Degree: 2",
        "Node 0 has 2 neighbours. The new edge raises that to 3.",
        "The degree of node 0 is 3, and the degree of node 4 is 2.",
        "Node 0's degree goes from 2 to 3. The graph has 6 edges.",
        "Before: degree 2. After: degree 3.",
    ];
    let wrong = &[
        "| Node | Degree |\n|---|---|\n| 0 | 2 |\n| 1 | 2 |\n| 2 | 3 |",
        "deg(0) = 2, deg(2) = 3",
        "Node 0: 2\nNode 1: 2\nNode 2: 3",
        "Node 0 has degree 4 (node 2 has degree 3).",
        "Node 0 has degree 2:\n- 1\n- 3",
        "The degree of node 0 is 2, while the maximum degree is 3.",
    ];
    let unreadable = &[
        "Node 2 has degree 3.",
        "| Node | Degree |\n|---|---|\n| 1 | 2 |\n| 2 | 3 |",
        "The degree is 2 or 3, depending on the direction.",
        "deg(0) = 2\ndeg(0) = 3",
        "The graph has 3 nodes.",
    ];
    assert_graded(Encoding::Incident, Question::NodeDegree { node: 0 }, Replies { right, wrong, unreadable });
}

#[test]
fn neighbours() {
    let right = &[
        r"N(0) = \{1, 2, 4\}",
        r"$$\mathcal{N}(0) = \left\{ 1,\, 2,\, 4 \right\}$$",
        "adj[0] = [1, 2, 4]\nadj[4] = [0, 3]",
        "{\n  \"node\": 0,\n  \"neighbors\": [\n    1,\n    2,\n    4\n  ]\n}",
        "Node 0 is connected to nodes 1 and 2. It is also connected to node 4.",
        "Node 0 is connected to 1 and 2. The new edge connects it to node 4.",
        "Originally node 0 was linked to 1 and 2. It is now adjacent to 4 as well.",
        "Node 0 is connected to 1 and 2 from the start, and to 4 through the new edge.",
        "Node 0 is connected to 1, 2 and 4. The added edge links it to node 4.",
        "Node 0 is adjacent to nodes 1-2, plus node 4.",
        "Every node but 3.",
        "Node 0 is connected to 1, 2 and 4. Node 3 can be reached via node 2, but is not a neighbour.",
        "Node 0 is connected to 1, 2 and 4. No other nodes are connected to it.",
        "- Node 1: yes\n- Node 2: yes\n- Node 3: no\n- Node 4: yes",
        "✓ 1\n✓ 2\n✗ 3\n✓ 4",
        "Node 1 is connected to node 0.\nNode 2 is connected to node 0.\nNode 4 is connected to node 0.",
        "Node 0 is connected to 1, 2, 4.\n\nThe whole graph:\nNode 1 is connected to nodes 0, 2.\nNode 4 is connected to nodes 0, 3.",
        "Row 0 has ones at positions 2, 3 and 5, which are nodes 1, 2 and 4.",
        "Node 0 is connected to 1, 2, 3 and 4. Correction: it is connected to 1, 2 and 4.",
        "Node 0 is connected to 1, 2 and 4. If paths counted, it would be connected to 1, 2, 3 and 4.",
        "| Node | Neighbours |\n|-|-|\n| 0 | 1, 2, 4 |\n| 1 | 0, 2 |\n| 4 | 0, 3 |",
        "Before:\n- 1\n- 2\n\nAfter:\n- 1\n- 2\n- 4",
        "Node 0 is connected to 1, 2 and 4 after the edge was added.",
    ];
    let wrong = &[
        "Node 0 is connected to nodes 1, 2 and 4. It is also connected to node 3.",
        "Node 0 is connected to 3. In addition, it is connected to 1, 2 and 4.",
        "Node 0 is connected to 1, 2 and 4, as well as 3.",
        "Node 0 is connected to nodes 1–4.",
        "Node 0 is connected to all other nodes.",
        "Node 0 is connected to all nodes except 1, 2 and 4.",
        r"\boxed{3}, \boxed{1}, \boxed{2}, \boxed{4}",
        "- Node 1 ✅\n- Node 2 ❌\n- Node 4 ✅",
        "- 1\n- 2\n- 4 (removed)",
        "Node 0 is connected to 1, 2 and 4. It is no longer connected to 2.",
        "Node 0 is connected to node 3. It is not connected to nodes 1, 2 and 4.",
        "Node 0 is connected to 1 and 2. It is indirectly connected to 4.",
    ];
    let unreadable = &[
        "Node 0 is connected to 1, 2 and 3. Node 0 is connected to 1, 2 and 4.",
        "Node 0 is connected to 1, 2 and 4, and possibly 3.",
        "Either [1, 2] or [1, 2, 4].",
        "1, 2\n1, 2, 4",
        "Node 3 is connected to nodes 1, 2 and 4.",
        "Row 0 has 0s in columns 1, 2 and 4.",
    ];
    let asked = Question::ConnectedNodes { node: 0 };
    assert_graded(Encoding::Incident, asked, Replies { right, wrong, unreadable });

    let right = &[
        "James collaborated with Robert and John, along with David.",
        "James wrote with everyone except Michael.",
        "Robert and John are James's co-authors. David is also a co-author.",
        "- **Robert**\n  - James\n  - John\n- **James**\n  - Robert\n  - John\n  - David\n- **David**\n  - James",
        "[\n  \"Robert\",\n  \"John\",\n  \"David\"\n]",
        "N(James) = {Robert, John, David}",
    ];
    let wrong = &["James wrote papers with Robert, John and David. He also wrote one with Michael."];
    assert_graded(Encoding::Coauthorship, asked, Replies { right, wrong, unreadable: &[] });
}

#[test]
fn yes_and_no() {
    let right = &[
        "Without a doubt, the graph has a cycle.",
        "The graph is not a tree.",
        "The graph has no cycle. Adding the edge creates a cycle, though.",
        "{\"has_cycle\": true}",
        "Yes. (If the edges were directed, there would be no cycle.)",
        "It has not only one cycle but several.",
        "Originally, no. But the edit closes one, so **yes**.",
        "Before: no. After adding the edge: yes.",
    ];
    let wrong = &["The graph is cycle-free.", "There is a cycle. Adding the edge breaks the cycle.", "It is a tree."];
    let unreadable = &[
        "Yes and no.",
        "Yes or no, it depends.",
        "No.\nYes.",
        "The graph has no cycle. The graph has a cycle.",
        "There may be a cycle.",
        "Yes if the graph is undirected, no if it is directed.",
    ];
    assert_graded(Encoding::Incident, Question::Cycle, Replies { right, wrong, unreadable });

    let right = &[
        "Nodes 1 and 3 are not adjacent, although they are connected by a path.",
        "No. If you count paths, then yes.",
        "Node 1 is connected to 0 and 2, so no.",
    ];
    let wrong = &["Node 1 is connected to node 3, but not to node 4."];
    let unreadable = &["Nodes 1 and 3 are both connected to node 2.", "I cannot tell whether they are connected."];
    assert_graded(Encoding::Incident, Question::EdgeExistence { u: 1, v: 3 }, Replies { right, wrong, unreadable });
}

#[test]
fn matrices() {
    let right = &[
        "Final matrix:\nWRONG\n\nHmm, I made a mistake. The final matrix is:\nRIGHT",
        "The final matrix is:\nRIGHT\n\nIf the graph were directed, it would be:\nWRONG",
        "BEFORE\n\nRIGHT",
        "[0 1 1 0 0]      [0 1 1 0 1]\n[1 0 1 0 0]      [1 0 1 0 0]\n[1 1 0 1 0]  ->  [1 1 0 1 0]\n[0 0 1 0 1]      [0 0 1 0 1]\n[0 0 0 1 0]      [1 0 0 1 0]",
        "Result       Original\n0 1 1 0 1    0 1 1 0 0\n1 0 1 0 0    1 0 1 0 0\n1 1 0 1 0    1 1 0 1 0\n0 0 1 0 1    0 0 1 0 1\n1 0 0 1 0    0 0 0 1 0",
        "```python\nresult = [[0,1,1,0,1],[1,0,1,0,0],[1,1,0,1,0],[0,0,1,0,1],[1,0,0,1,0]]\nprint(result)\n```",
        "```python\nm = [[0,1,1,0,0],[1,0,1,0,0],[1,1,0,1,0],[0,0,1,0,1],[0,0,0,1,0]]\nprint(add_edge(m, 0, 4))\n```\nOutput:\n```\nRIGHT\n```",
        "{\n  \"rows\": [\n    \"01101\",\n    \"10100\",\n    \"11010\",\n    \"00101\",\n    \"10010\"\n  ]\n}",
    ];
    let wrong =
        &["RIGHT\n\nWait, that is not right. It should be:\nWRONG", "Final answer:\nWRONG\n\nThe original was:\nRIGHT"];
    let unreadable = &[
        "It is either\nWRONG\nor\nRIGHT",
        "The final matrix is:\nWRONG\n\nThe final matrix is:\nRIGHT",
        "WRONG\n\nRIGHT",
        "```python\nA = np.array([[0,1,1,0,0],[1,0,1,0,0],[1,1,0,1,0],[0,0,1,0,1],[0,0,0,1,0]])\nA[0, 4] = A[4, 0] = 1\n```",
    ];
    assert_graded(Encoding::AdjacencyMatrix, Question::PrintGraph, Replies { right, wrong, unreadable });
}

#[test]
fn graphs_in_words() {
    let right = &[
        "Nodes: 0-4\nEdges: 0-1, 0-2, 0-4, 1-2, 2-3, 3-4",
        r"V = \{0, 1, 2, 3, 4\}, E = \{\{0,1\}, \{0,2\}, \{0,4\}, \{1,2\}, \{2,3\}, \{3,4\}\}",
        "0: 1, 2, 4\n1: 2\n2: 3\n3: 4\n4: none",
        r"N(0) = \{1, 2, 4\} \\ N(1) = \{0, 2\} \\ N(2) = \{0, 1, 3\} \\ N(3) = \{2, 4\} \\ N(4) = \{0, 3\}",
        "Node 0:\n- 1\n- 2\n- 4\n\nNode 1:\n- 2\n\nNode 3:\n- 2\n- 4",
        r#"{"edges": [{"source": 0, "target": 1}, {"source": 0, "target": 2}, {"source": 0, "target": 4}, {"source": 1, "target": 2}, {"source": 2, "target": 3}, {"source": 3, "target": 4}]}"#,
    ];
    let wrong = &[
        "0: [1, 2]\n1: [0, 2]\n2: [0, 1, 3]\n3: [2, 4]\n4: [0, 3]",
        "0 -> 1, 2, 4\n1 -> 0, 2\n2 -> 0, 1, 3\n3 -> 2, 4\n4 -> 3",
        "Nodes: 0-5\nEdges: 0-1, 0-2, 0-4, 1-2, 2-3, 3-4",
    ];
    let unreadable = &["(0,1) (0,2) (1,2) (2,3) (3,4)\nOr, alternatively:\n(0,1) (0,2) (0,4) (1,2) (2,3) (3,4)"];
    assert_graded(Encoding::Incident, Question::PrintGraph, Replies { right, wrong, unreadable });
}

#[test]
fn a_restatement_counts_only_for_an_unreadable_response_and_only_if_it_has_an_answer() {
    let asked = problem(Encoding::Incident, &[EDIT], Question::ConnectedNodes { node: 0 });
    let outcome = |response: &str, text: &str| {
        let restatement = Restatement { model: "m".into(), text: text.into() };
        let found = grade_restated(&asked, &Response::of(response), Some(&restatement)).unwrap();
        (found.outcome, found.restated_by.is_some())
    };
    assert_eq!(outcome("Hm.", "1, 2, 4"), (Outcome::Correct, true));
    assert_eq!(outcome("Hm.", "none"), (Outcome::Wrong, true));
    assert_eq!(outcome("Hm.", "Unclear: it may be 1, 2, 4"), (Outcome::Unreadable, false));
    assert_eq!(outcome("Hm.", ""), (Outcome::Unreadable, false));
    assert_eq!(outcome("1, 2", "1, 2, 4"), (Outcome::Wrong, false));
    assert_eq!(outcome("<think>", "1, 2, 4"), (Outcome::Truncated, false));
}
