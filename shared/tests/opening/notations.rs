use graphmoot_core::graph::GraphKind;
use graphmoot_core::learn::Change;
use graphmoot_core::modqa::Encoding;

use super::{assert_open_as, assert_told, in_short, open, scene_of, try_open};
use crate::modqa::asserts::assert_starts_with;

#[test]
fn dashes_and_arrows() {
    assert_open_as(&[
        ("Anna - Ben", "Anna Ben | Anna-Ben"),
        ("Anna - Ben\nCara – Dan\nEve", "Eve Anna Ben Cara Dan | Anna-Ben Cara-Dan"),
        ("Anna Lee - Jean-Luc\nJean-Luc - O'Brien", "Anna Lee Jean-Luc O'Brien | Anna Lee-Jean-Luc Jean-Luc-O'Brien"),
        ("A-B, B-C, C-A", "A B C | A-B A-C B-C"),
        ("0-1 1-2", "0 1 2 | 0-1 1-2"),
        ("A-B 5\nB-C -2", "A B C | A-B:5 B-C:-2"),
        ("A–B: 5, B–C: 7", "A B C | A-B:5 B-C:7"),
        ("n-1,n-2\nn-2,n-3", "n-1 n-2 n-3 | n-1-n-2 n-2-n-3 ?"),
        ("1. Anna -Ben.\n2. Ben- Cara.", "Anna Ben Cara | Anna-Ben Ben-Cara"),
        ("Bonn\u{a0}-\u{a0}Washington D.C.", "Bonn Washington D.C. | Bonn-Washington D.C."),
        ("A -> B", "A B | A>B"),
        ("B->A; C <- A", "A B C | A>C B>A"),
        ("A → B → C\nC <-> D", "A B C D | A>B B>C C>D D>C"),
        ("A -> B: 2.5\nB -> C (3)\nC -> A [weight=-1]", "A B C | A>B:2.5 B>C:3 C>A:-1"),
        ("A -> B, 5\nB -> C, 7", "A B C | A>B:5 B>C:7"),
        ("A -> B 2,5\nB -> C = 7", "A B C | A>B:2.5 B>C:7"),
        ("Ayr → Ely 24 km\nEly → St Ives, 140km", "Ayr Ely St Ives | Ayr>Ely:24 Ely>St Ives:140"),
        ("A -5-> B\nB --(2)--> C", "A B C | A>B:5 B>C:2"),
        ("0 -> 1 5\n0 -> 2 7", "0 1 2 | 0>1:5 0>2:7"),
        (
            "Bonn - Köln (27 km)\nKöln - Paris (Nord): 490",
            "Bonn Köln Paris (Nord) | Bonn-Köln:27 Köln-Paris (Nord):490",
        ),
        ("Room 1 -> Room 2\nRoom 2 -> Room 3", "Room 1 Room 2 Room 3 | Room 1>Room 2 Room 2>Room 3"),
        ("\"Lee, Ann\" -> \"Fox, Bo\"", "Lee, Ann Fox, Bo | Lee, Ann>Fox, Bo"),
        ("Edges of the graph:\n- a -> b  # first\n- b -> c", "a b c | a>b b>c"),
        ("graph TD\n  A -->|4| B\n  B -->|2| C", "A B C | A>B:4 B>C:2"),
        ("Anna and Ben are friends.\nBen and Cara are friends.", "Anna Ben Cara | Anna-Ben Ben-Cara"),
        ("Node 0 has edges to nodes 1, 2.\nNode 2 has an edge to node 1.", "0 1 2 | 0>1 0>2 2>1"),
    ]);
}

#[test]
fn edges_in_words() {
    assert_open_as(&[
        ("- York to Leeds, 24", "York Leeds | York-Leeds:24 ?"),
        ("1. York to Leeds: 24\n2. Leeds to St Ives - 9 miles", "York Leeds St Ives | York-Leeds:24 Leeds-St Ives:9 ?"),
        ("York to Leeds is 24 miles.\n\nLeeds to Hull (60)", "York Leeds Hull | York-Leeds:24 Leeds-Hull:60 ?"),
        ("From A to B, from C to B", "A B C | A>B C>B"),
        ("between A and B: 5", "A B | A-B:5"),
        (
            "Intro to CS,Logic\nIntro to AI,Logic",
            "Intro to CS Logic Intro to AI | Intro to CS-Logic Logic-Intro to AI ?",
        ),
        ("Intro to CS -> Logic", "Intro to CS Logic | Intro to CS>Logic"),
    ]);
}

#[test]
fn titles_and_bullets_are_not_nodes() {
    let road = "York Leeds | York-Leeds:24 ?";
    assert_open_as(&[
        ("Roads (miles):\n- York to Leeds, 24", road),
        ("Roads:\nYork Leeds 24", road),
        ("**Roads:**\n* York, Leeds, 24", road),
        ("Roads (miles):\nYork - Leeds: 24", "York Leeds | York-Leeds:24"),
        ("Roads (miles)\nYork - Leeds: 24", "York Leeds | York-Leeds:24"),
        ("Roads (miles):\nYork: Leeds (24)", "York Leeds | York>Leeds:24 ?"),
        ("Roads:\nA: B", "A B | A>B ?"),
        ("Edges:\n- 0 1\n- 1 2\n- 2 3", "0 1 2 3 | 0-1 1-2 2-3 ?"),
        ("1. 0 - 1\n2. 1 - 2", "0 1 2 | 0-1 1-2"),
        ("Eve:\nAnn: Ben", "Eve Ann Ben | Ann>Ben ?"),
        ("- 1\n- -", "0 1 | 0>1 ?"),
    ]);
    assert_told(&[
        ("Roads (miles):\nYork - Leeds: 24", "as a title or a comment"),
        ("Friends:\nAnn: Ben", "Read \"Friends:\" as a node without neighbours. If it is a title"),
        ("A - B\nRail:\nB - C", "line 2: \"Rail:\" is not an edge"),
    ]);
}

#[test]
fn a_sentence_with_a_comma_is_refused() {
    assert_told(&[
        ("Hello, here is my homework", "line 1: \"Hello, here is my homework\" reads as a sentence"),
        ("The road from York to Leeds, 24", "reads as a sentence"),
        ("York, Leeds\nLeeds, Hull\nThat is all, I think.", "line 3: \"That is all, I think.\" reads as a sentence"),
    ]);
    assert_open_as(&[("Newcastle upon Tyne, York", "Newcastle upon Tyne York | Newcastle upon Tyne-York ?")]);
}

#[test]
fn pairs() {
    assert_open_as(&[
        ("(0, 1)", "0 1 | 0-1 ?"),
        ("Nodes: 3\n(0, 1)", "0 1 2 | 0-1 ?"),
        ("AB, BC, CD", "A B C D | A-B B-C C-D ?"),
        ("AB 5\nBC = 3", "A B C | A-B:5 B-C:3 ?"),
        ("V = {a, b, c} E = {ab, bc}", "a b c | a-b b-c ?"),
        ("NY,CA,5\nCA,TX,3", "NY CA TX | NY-CA:5 CA-TX:3 ?"),
        ("NY: CA, TX", "NY CA TX | NY>CA NY>TX ?"),
        ("(2, 1)\n(0, 2)", "0 1 2 | 0-2 1-2 ?"),
        ("(0, 1) (1, 2) (2, 3).", "0 1 2 3 | 0-1 1-2 2-3 ?"),
        ("(1,2), (2,10), (3,1)", "1 2 3 10 | 1-2 1-3 2-10 ?"),
        ("(0, 1), (1, 0), (1, 2)", "0 1 2 | 0>1 1>0 1>2 ?"),
        ("(New York, Boston, 215)", "New York Boston | New York-Boston:215 ?"),
        ("(a, b): 2, (b, c): 3", "a b c | a-b:2 b-c:3 ?"),
        ("V = {a, b, c, d}\nE = {{a, b}, {b, c}}", "a b c d | a-b b-c"),
        ("Directed graph\nV = {1, 2, 3}, E = {(2, 1)}", "1 2 3 | 2>1"),
        ("edges = [[0, 1], [1, 2], [2, 3]]", "0 1 2 3 | 0-1 1-2 2-3 ?"),
        ("[[0, 1, 5], [1, 2, 3], [2, 0, 4]]", "0 1 2 | 0-1:5 0-2:4 1-2:3 ?"),
        ("OutEdgeDataView([('b', 'a', {'weight': 2})])", "a b | b>a:2"),
        ("tensor([[0, 1, 1], [1, 0, 2]])", "0 1 2 | 0>1 1>0 1>2 ?"),
        ("a b {'weight': 2, 'colour': 'red'}\nb c {'weight': 0.5}", "a b c | a-b:2 b-c:0.5 ?"),
    ]);
}

#[test]
fn adjacency_lists() {
    assert_open_as(&[
        ("0: 1 2", "0 1 2 | 0>1 0>2 ?"),
        ("0: 2\n1: 2\n2: 0 1\n3:", "0 1 2 3 | 0-2 1-2 ?"),
        ("0:1,2\n1:2", "0 1 2 | 0>1 0>2 1>2 ?"),
        ("0: 1 (2.5) 2 (3)\n1: 0 (2.5)\n2: 0 (3)", "0 1 2 | 0-1:2.5 0-2:3 ?"),
        ("Adjacency list:\nE: A, V\nA: -\nV: [E]", "A E V | E>A E>V V>E ?"),
        ("A: (B, 2), (C, 3)\nB: C:4\nC: A 1, B 6", "A B C | A>B:2 A>C:3 B>C:4 C>A:1 C>B:6 ?"),
        ("New York: Boston\nBoston: New York", "New York Boston | New York-Boston ?"),
        ("Ann: Bo Li, Cy", "Ann Bo Li Cy | Ann>Bo Li Ann>Cy ?"),
        ("0: 1 -> 2 -> NULL\n1: NULL", "0 1 2 | 0>1 0>2 ?"),
        ("0 -> 1 -> 2 -> NULL\n1 -> NULL", "0 1 2 | 0>1 0>2 ?"),
        ("0 -> 1 -> 2\n1 -> 0\n2 -> 0", "0 1 2 | 0-1 0-2 ?"),
        ("Node 0: 1, 2\nNode 1: 0\nNode 2: 0", "0 1 2 | 0-1 0-2 ?"),
        ("A -> B, C\nB -> C", "A B C | A>B A>C B>C"),
        ("A -> B (24), C (38)", "A B C | A>B:24 A>C:38"),
        ("0 | 1 2", "0 1 2 | 0>1 0>2 ?"),
        ("A | B (2), C (3)\nB | C (1)\nC |", "A B C | A>B:2 A>C:3 B>C:1 ?"),
        ("York | New York\nAyr | York", "York New York Ayr | York-New York York-Ayr ?"),
        ("0 -> 1 2\n1 -> 0\n2 -> 0", "0 1 2 | 0-1 0-2 ?"),
        ("graph = {\n  'A': ['B', 'C'],\n  'B': [],\n}", "A B C | A>B A>C ?"),
        (r#"{"s": {"t": 10}, "t": {"s": {"weight": -2}}}"#, "s t | s>t:10 t>s:-2 ?"),
        ("[[1, 2], [2], []]", "0 1 2 | 0>1 0>2 1>2 ?"),
    ]);
}

#[test]
fn matrices() {
    let path = "0 1 2 | 0-1 1-2 ?";
    let weighted = "0 1 2 | 0-1:10 1-2:11 ?";
    assert_open_as(&[
        ("[[0 1 0]\n [1 0 1]\n [0 1 0]]", path),
        ("\u{feff}0;1;0\r\n1;0;1\r\n\r\n0;1;0\r\n", path),
        ("010\n101\n010", path),
        ("```python\n[[0,1,0],[1,0,1],[0,1,0]]\n```", path),
        ("Here is the matrix:\n\n```\n0 1 0\n1 0 1\n0 1 0\n```\nIt is symmetric.", path),
        ("0 10 0\n10 0 11\n0 11 0", weighted),
        ("A = np.array([[0., 10., 0.],\n [10., 0., 11.],\n [0., 11., 0.]])", weighted),
        ("A = [0 10 0; 10 0 11; 0 11 0];", weighted),
        ("\\begin{pmatrix} 0 & 10 & \\infty \\\\ 10 & 0 & 11 \\\\\n \\infty & 11 & 0 \\end{pmatrix}", weighted),
        ("0: 0 1 0\n1: 1 0 1\n2: 0 1 0", path),
        ("A [0 2]\nB [0 0]", "A B | A>B:2 ?"),
        ("- 1 -\n1 - 1\n- 1 -", path),
        ("0 5\n5 0", "0 1 | 0-1:5 ?"),
        ("0 1 0\n0 0 1\n0 1 0", "0 1 2 | 0>1 1>2 2>1 ?"),
        ("0;2,5;0\n−1;0;0\n0;0;0", "0 1 2 | 0>1:2.5 1>0:-1 ?"),
        ("  B A C\nB 0 4 ∞\nA ∞ 0 2\nC ∞ ∞ 0", "B A C | B>A:4 A>C:2 ?"),
        ("|   | x | y |\n|---|---|---|\n| x | 0 | 3 |\n| y | 3 | 0 |", "x y | x-y:3 ?"),
        ("a,b,c\n0,2,0\n0,0,3\n0,0,0", "a b c | a>b:2 b>c:3 ?"),
    ]);
}

#[test]
fn what_is_doubtful_is_remarked_on_or_refused() {
    assert_told(&[
        ("0 1 0\n1 0\n0 0 0", "Refused: pasted: the matrix has 3 rows, but row 1 has 2 cells"),
        ("[[0, 2, 0], [2, 0], [0, 3, 0]]", "Refused: pasted: the matrix has 3 rows, but row 1 has 2 cells"),
        ("A -> B\nB C\nC -> D", "line 2: \"B C\" is not an edge"),
        ("A -> B: 0", "the edge between A and B has the weight \"0\", but 0 in a matrix means"),
        ("0 0 ∞\n1 0 2\n∞ 2 0", "the edge between 0 and 1 has the weight \"0\""),
        ("A - B: 1,200\nB - C: 900", "the weight \"1,200\" may mean 1200 or 1.200"),
        ("A - B: 1e12", "the limit is 1000000000"),
        ("A - B: 0.33333333", "Rounded weights such as 0.33333333 to 0.333333."),
        ("A - B: 2\nB - C", "Gave the weight 1 to 1 edge without a weight."),
        ("A - B: 5\nB - A: 2", "Kept the lowest weight where an edge is listed with several, as B–A is with 5 and 2."),
        (
            "A -> A\nA -> B\nA -> B",
            "Left out 1 self-loop, since the playground joins no node to itself. Left out 1 repeated",
        ),
        ("Anna - Ben\nBen-Anna", "line 2: \"Ben-Anna\" is not an edge"),
        ("Anna - Ben\nanna - Cara", "Read \"Anna\" and \"anna\" as two nodes."),
        ("Intro -> CS 101", "as ending in a weight. If it is part of a name, put the name in quotes."),
        ("0,2,#REF!\n2,0,1\n0,1,0", "Read cells such as \"#REF!\" as no edge."),
        ("0 -> 1 -> 2", "as a path. For a node and its neighbours, write"),
        ("A -> B: likes", "Left out the edges' \"label\"."),
        ("0: 1 (2\n1: 0", "line 1: \"1 (2\" cannot be read"),
        ("*Vertices 301", "the graph has 301 nodes, and the playground takes 1 to 300"),
    ]);
}

#[test]
fn the_assumed_direction_switches_to_and_fro_without_loss() {
    let text = "c a 2\na b 3";
    let opened = open(text);
    let mut scene = scene_of(text, Encoding::AdjacencyMatrix);
    scene.insert(&[Change::RemoveEdge(0, 2)]).unwrap();
    let undirected = scene.clone();
    let kind = |directed| GraphKind { directed, weighted: true };
    assert_starts_with(
        opened.set_kind(&mut scene, kind(true)).unwrap(),
        "Read the text again as a weighted directed graph.",
    );
    assert_eq!(scene.titles(), ["Remove edge c→a"]);
    scene.step = 0;
    assert_eq!(in_short(&scene), "a b c | a>b:3 c>a:2");
    opened.set_kind(&mut scene, kind(false));
    assert_eq!((&scene.graph, &scene.names), (&undirected.graph, &undirected.names));

    let mut another = scene_of("b - a: 4", Encoding::AdjacencyMatrix);
    opened.set_kind(&mut another, kind(true));
    assert_eq!(in_short(&another), "a b | a>b:4");
}

#[test]
fn very_long_input_is_refused_with_its_cause() {
    let list: String = (0..20_000).map(|node| format!("{node}: {}\n", node + 1)).collect();
    assert!(try_open(&list).unwrap_err().contains("the playground takes 1 to 300"));
    let bars = format!("A -> {}B", "|".repeat(200_000));
    assert!(try_open(&bars).unwrap_err().contains("is not an edge"));
}
