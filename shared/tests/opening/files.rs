use graphmoot_core::import::{File, read_graph_file};

use super::{assert_open_as, assert_told, try_open};
use crate::samples::SAMPLES;

const DIRECTED: &str = "Ann Bo Cy | Bo>Ann:2.5 Bo>Cy:-3";

#[test]
fn every_format_keeps_names_directions_and_weights() {
    assert_open_as(&[
        (
            r#"<graphml><key id="d0" for="node" attr.name="name"/><key id="d1" for="edge" attr.name="weight"><default>2.5</default></key>
            <graph edgedefault="directed"><node id="n0"><data key="d0">Ann</data></node><edge source="n1" target="n0"/>
            <node id="n1"><data key="d0">Bo</data></node><node id="n2"><data key="d0">Cy</data></node>
            <edge source="n1" target="n2"><data key="d1">-3.0</data></edge></graph></graphml>"#,
            DIRECTED,
        ),
        (
            r#"<gexf><graph defaultedgetype="directed"><nodes><node id="7" label="Ann"/><node id="8" label="Bo"/><node id="9" label="Cy"/></nodes>
            <edges><edge source="8" target="7" weight="2.5"/><edge source="8" target="9" weight="-3"/></edges></graph></gexf>"#,
            DIRECTED,
        ),
        (
            "graph [ directed 1 node [id 0 label \"Ann\"] node [id 1 label \"Bo\"] node [id 2 label \"Cy\"]\n\
            edge [source 1 target 0 value 2.5] edge [source 1 target 2 value -3] ]",
            DIRECTED,
        ),
        ("digraph { a [label=Ann]; Bo -> a [label=\"2.5\"]; edge [label=-3]; Cy -> Bo [dir=back] }", DIRECTED),
        ("*Vertices 3\n1 Ann\n2 Bo\n3 Cy\n*Arcs\n2 1 2.5 c Red\n2 3 -3\n*Edges\n", DIRECTED),
        (
            "%%MatrixMarket matrix coordinate real general\n3 3 3\n2 1 2.5\n2 3 -3e0\n1 3 0\n",
            "1 2 3 | 2>1:2.5 2>3:-3 ?",
        ),
        (
            r#"{"directed": true, "nodes": [{"id": "Ann"}, {"id": "Bo"}, {"id": "Cy"}],
            "links": [{"source": "Bo", "target": "Ann", "weight": 2.5}, {"source": "Bo", "target": "Cy", "weight": -3}]}"#,
            DIRECTED,
        ),
        (
            "nodedef>name VARCHAR,label VARCHAR\na,Ann\nb,Bo\nc,Cy\n\
            edgedef>node1,node2,weight DOUBLE,directed BOOLEAN default true\nb,a,2.5\nb,c,-3\n",
            DIRECTED,
        ),
        ("Source;Target;Type;Id;Weight\nBo;Ann;Directed;0;2,5\nBo;Cy;Directed;1;-3", "Bo Ann Cy | Bo>Ann:2.5 Bo>Cy:-3"),
        (r#"{"nodes": 3, "edges": [[1, 0]], "directed": true, "weights": [2]}"#, "0 1 2 | 1>0:2"),
    ]);
}

#[test]
fn undirected_mixed_and_unweighted_files() {
    assert_open_as(&[
        ("graph { b -- a -- c [weight=2] }", "b a c | b-a:2 a-c:2"),
        ("digraph { edge [dir=none]; a -> b }", "a b | a-b"),
        (
            "digraph { a -> { b -> c [weight=7] } [weight=2]; { edge [weight=9] } c -> a [weight=3] }",
            "a b c | a>b:2 a>c:2 b>c:7 c>a:3",
        ),
        ("graph [ node [id 1] node [id 0] edge [source 0 target 1] ]", "0 1 | 0-1"),
        ("*Vertices 3\n*Arcs\n1 2 1\n*Edges\n2 3 1.0", "1 2 3 | 1>2 2>3 3>2"),
        ("*Vertices 2\n*Matrix\n0 0\n4 0", "1 2 | 2>1:4 ?"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1", "1 2 | 1-2"),
        ("%%MatrixMarket matrix array real skew-symmetric\n2 2\n4", "1 2 | 1>2:-4 2>1:4"),
        (
            r#"<graphml><graph edgedefault="undirected"><edge source="a" target="b" directed="true"/></graph></graphml>"#,
            "a b | a>b",
        ),
        (
            r#"<gexf><graph><attributes class="edge"><attribute id="0" title="cost"/></attributes><edges>
            <edge source="a" target="b" type="undirected"><attvalues><attvalue for="0" value="4"/></attvalues></edge></edges></graph></gexf>"#,
            "a b | a-b:4",
        ),
        (
            r#"{"nodes": [{"name": "x"}, {"name": "y"}], "links": [{"source": 1, "target": 0, "value": 3}]}"#,
            "x y | x-y:3 ?",
        ),
        (r#"[{"from": "a", "to": "b", "cost": 4}]"#, "a b | a-b:4 ?"),
        ("# Directed graph (each pair is saved once)\n1\t0\n1\t2", "0 1 2 | 1>0 1>2"),
    ]);
}

#[test]
fn tables_of_edges() {
    assert_open_as(&[
        ("name,friend\nAnna,Ben\nCara,Dan", "Anna Ben Cara Dan | Anna-Ben Cara-Dan ?"),
        ("name,friend\nAnna,Ben\nBen,Anna\nBen,Cara\nCara,Ben", "Anna Ben Cara | Anna-Ben Ben-Cara ?"),
        ("Name\tFriend\tYears\nAnna\tBen\t3\nCara\tDan\t4", "Anna Ben Cara Dan | Anna-Ben:3 Cara-Dan:4 ?"),
        ("from,to,year,Distance (km)\na,b,1990,12\nb,a,1991,14", "a b | a>b:12 b>a:14 ?"),
        ("source,target,timestamp\na,b,1700000000", "a b | a-b ?"),
        (",source,target\n0,a,b\n1,b,c", "a b c | a-b b-c ?"),
        ("0 1 4\n0 2 1\n2 1 2\n1 3 5", "0 1 2 3 | 0-1:4 0-2:1 1-2:2 1-3:5 ?"),
        ("0 1 4\n1 2 7\n0 2 9", "0 1 2 | 0-1:4 0-2:9 1-2:7 ?"),
        ("student,buddy\nAnna,Ben\nCara,Dan", "Anna Ben Cara Dan | Anna-Ben Cara-Dan ?"),
        ("4 2\n1 2 7\n2 3 8", "1 2 3 4 | 1-2:7 2-3:8 ?"),
        ("Nodes: a, b, c\nb c", "a b c | b-c ?"),
        ("0 1 5\n1 2 3", "0 1 2 | 0-1:5 1-2:3 ?"),
        ("0 1\n2 0", "0 1 2 | 0-1 0-2 ?"),
        ("0 1\n1 10\n10 11", "0 1 10 11 | 0-1 1-10 10-11 ?"),
    ]);
    assert_told(&[
        (
            "source,target,km,colour\na,b,4,red",
            "Read the edges' \"km\" as their weights. Left out the edges' \"colour\".",
        ),
        ("source,target,weight\na,b,heavy", "the edge between a and b has the weight \"heavy\", which is not a number"),
        ("graph { a [label=x]; b [label=x]; c [label=y]; d [label=z] }", "used twice, as for \"x 2\""),
    ]);
}

#[test]
fn the_playground_finds_the_same_pairs_as_a_data_set_does() {
    for (_, text) in SAMPLES {
        let imported = read_graph_file(File { name: "pasted", bytes: text.as_bytes() }).unwrap();
        let graph = try_open(text).unwrap_or_else(|error| panic!("{error}\n{text}")).first.graph;
        let pairs: std::collections::BTreeSet<_> = graph.edges.iter().map(|&[u, v]| [u.min(v), u.max(v)]).collect();
        assert_eq!([graph.nodes as usize, pairs.len()], [imported.report.nodes, imported.report.edges], "{text}");
    }
}
