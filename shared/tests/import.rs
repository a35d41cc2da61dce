use graphmoot_core::dataset::Split;
use graphmoot_core::import::{Columns, File, ImportError, Imported, read_graph_file, read_tables};
use proptest::prelude::*;

use crate::samples::SAMPLES;

fn read(name: &str, text: &str) -> Result<Imported, ImportError> {
    read_graph_file(File { name, bytes: text.as_bytes() })
}

fn tables(nodes: &[u8], edges: &[u8]) -> Result<Imported, ImportError> {
    read_tables(
        File { name: "nodes.csv", bytes: nodes },
        File { name: "edges.csv", bytes: edges },
        None,
        &Columns::default(),
    )
}

#[test]
fn every_format_is_told_from_its_contents() {
    for &(format, text) in SAMPLES {
        let imported = read("graph.txt", text).unwrap_or_else(|error| panic!("{error} in {text}"));
        let graph = imported.graph();
        let mut degrees: Vec<usize> = graph.nodes().into_iter().map(|node| graph.degree(node)).collect();
        degrees.sort_unstable();
        assert_eq!((imported.report.format, degrees), (format, vec![0, 1, 1, 2]), "{text}");
    }
}

#[test]
fn the_report_accounts_for_every_edge() {
    let report = tables(b"id\na\nb\nb\n", b"source,target\na,b\nb,a\na,a\na,z\n").unwrap().report;
    let counts = [
        report.edges,
        report.duplicate_edges,
        report.self_loops,
        report.edges_to_unknown_nodes,
        report.duplicate_nodes,
    ];
    assert_eq!((report.edges_listed, counts), (4, [1; 5]));
    assert!(report.notes[0].contains("\"z\" on line 5 of edges.csv"));
}

#[test]
fn tables_as_people_save_them_read_like_clean_ones() {
    let load = |nodes: &[u8]| {
        let imported = tables(nodes, b"From\tTo\r\n007\t7\r\n").unwrap();
        imported.into_dataset("x", &Columns::default()).unwrap().0
    };
    let clean = load("id,text,class,split\n007,\"café, \"\"hot\"\"\nnew\",a,train\n7,tea,,\n".as_bytes());
    assert_eq!((clean.nodes[0].text.as_str(), clean.nodes[0].split), ("café, \"hot\"\nnew", Some(Split::Train)));
    let saved =
        "My nodes;;;\r\n\r\nNode ID;Text;Class;Split\r\n007;\"café, \"\"hot\"\"\r\nnew\";a;TRAIN\r\n;;;\r\n7;tea\r\n";
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = saved.chars().map(|letter| letter as u8).collect();
    for bytes in [[b"\xef\xbb\xbf", saved.as_bytes()].concat(), [&b"\xff\xfe"[..], &utf16].concat(), latin1] {
        assert_eq!(load(&bytes), clean);
    }
    let without_mark = tables(&utf16, b"source,target\n").unwrap_err();
    assert!(without_mark.cause.contains("UTF-16 without a byte-order mark"), "{without_mark}");
}

#[test]
fn bad_files_name_the_file_the_line_and_the_cause() {
    let edges = b"source,target\n";
    let errors = [
        tables(b"id,text\na,x\n\na,y\n", edges),
        tables(b"id,text\na,x,y\n", edges),
        tables(b"id,text\na,\"x\nb,y\n", edges),
        tables(b"title,text\n", edges),
        tables(b"id\na\n", b"source,target\n1,2\n"),
        read("a.graphml", "<graphml>\n<node/></graphml>"),
        read("a.graphml", "<graphml>\n<graph><node id='a'/>"),
        read("a.dot", "digraph {\n a -> }"),
        read("a.dot", &format!("graph {}", "{".repeat(500))),
        read("a.gml", "graph [\n node [ label \"x\" ] ]"),
        read("a.net", "*Vertices 2\n*Edges\n1 3"),
        read("a.net", "*Vertices 99999999999"),
        read("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n"),
        read("a.json", "{\"nodes\": [\n"),
        read("a.txt", "Dear reader,\nthis is a letter and no graph\nat all"),
        read("a.txt", "PK\u{3}\u{4}"),
        read("a.txt", " \n"),
    ];
    insta::assert_snapshot!(errors.map(|result| result.unwrap_err().to_string()).join("\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_never_causes_a_panic(
        (_, sample) in prop::sample::select(SAMPLES),
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"\"<>[]{}*-0 9,\n\xe9"[..])), 1..4),
        cut in any::<prop::sample::Index>(),
    ) {
        let mut bytes = sample.as_bytes().to_vec();
        damage.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        for bytes in [&bytes[..], &bytes[..cut.index(bytes.len())]] {
            if let Ok(imported) = read_graph_file(File { name: "graph", bytes }) {
                prop_assert_eq!(imported.graph().edge_count(), imported.report.edges);
            }
        }
    }
}

#[test]
fn a_small_table_that_stands_for_a_huge_one_is_refused() {
    let each = |write: fn(usize) -> String| (0..5000).map(write).collect::<String>();
    let own_fields = each(|row| format!("{{\"id\": {row}, \"field {row}\": 1}},"));
    let forms = [
        format!("id{}\n{}", each(|column| format!(",c{column}")), each(|row| format!("{row}\n"))),
        own_fields.replace("},", "}\n"),
        format!("[{own_fields}{{}}]"),
    ];
    for nodes in forms {
        let error = tables(nodes.as_bytes(), b"source,target\n0,1\n").unwrap_err();
        assert!(error.cause.contains("leave out more than 10,000,000 cells"), "{error}");
    }
}

#[test]
fn too_many_nodes_in_json_are_counted_and_refused() {
    let error = read("g.json", &format!("{{\"nodes\": [{}0]}}", "0,".repeat(2_000_000))).unwrap_err();
    assert_eq!(error.cause, "more than 2,000,000 nodes, which is the limit");
}

#[test]
fn a_short_file_that_gives_much_to_every_node_is_refused() {
    let long = "n".repeat(1_000_000);
    let each = |write: fn(usize) -> String| (0..4000).map(write).collect::<String>();
    let nodes = each(|node| format!("<node id='{node}'><data key='k'>v</data></node>"));
    let all = each(|node| format!("{node} "));
    let errors = [
        tables(format!("id,{long}\n{}", each(|row| format!("{row}\n"))).as_bytes(), b"source,target\n0,1\n"),
        read("g.graphml", &format!("<graphml><key id='k' attr.name='{long}'/><graph>{nodes}</graph></graphml>")),
        read("g.dot", &format!("graph {{ {{{all}}} [label={long}] }}")),
    ];
    for error in errors.map(Result::unwrap_err) {
        assert!(error.cause.contains("more than 800,000,000 bytes in the nodes' attributes"), "{error}");
    }
    let error = read("g.dot", &format!("graph {{ {{{all}}} [{}] }}", "a=b ".repeat(4000))).unwrap_err();
    assert!(error.cause.contains("more than 10,000,000 attributes"), "{error}");
}
