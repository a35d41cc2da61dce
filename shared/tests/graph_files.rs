//! Files of cells in lines, which seldom say what they are, and what other graph files leave implicit.

use std::collections::BTreeSet;

use graphmoot_core::import::{Columns, File, Format, ImportError, Imported, read_graph_file};
use proptest::prelude::*;

use crate::folders::{labels, load, load_with};

fn read(name: &str, text: &str) -> Result<Imported, ImportError> {
    read_graph_file(File { name, bytes: text.as_bytes() })
}

/// Such as "a-b b-c d", in which d has no edge.
fn drawn(imported: &Imported) -> String {
    let id = |node: usize| imported.nodes[node].id.as_str();
    let mut parts: BTreeSet<String> = imported.nodes.iter().map(|node| node.id.clone()).collect();
    for [u, v] in &imported.edges {
        let mut ids = [id(u.index()), id(v.index())];
        ids.sort_unstable();
        parts.retain(|part| !ids.contains(&part.as_str()));
        parts.insert(ids.join("-"));
    }
    parts.into_iter().collect::<Vec<_>>().join(" ")
}

/// Reads each text as it is, and as Windows and people save it.
#[track_caller]
fn assert_read_as(format: Format, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for &(text, graph) in cases {
        let mut forms = vec![text.to_owned(), format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"))];
        if !text.starts_with(['#', '%', '[', '<']) && text.lines().count() > 1 {
            forms.push(format!("The ties among our trees, as of last spring\n\n{text}"));
        }
        if text.contains(',') && !text.contains([' ', ';', '\t']) {
            forms.extend([";", "\t", ", "].map(|delimiter| text.replace(',', delimiter)));
            forms.push(text.replace('\n', ",\n"));
        }
        for form in forms {
            let found = read("graph.txt", &form).map(|imported| (imported.report.format, drawn(&imported)));
            if found != Ok((format, graph.to_owned())) {
                wrong.push(format!("{form:?} gave {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn edge_lists_are_read_with_whatever_goes_with_their_edges() {
    let numbers = "1-2 2-3 3-4";
    let letters = "a-b b-c c-d";
    assert_read_as(
        Format::EdgeList,
        &[
            ("a b\n", "a-b"),
            ("1 2\n2 3\n", "1-2 2-3"),
            ("1,2,5\n2,3,7\n", "1-2 2-3"),
            ("0 1 1\n1 2 1\n", "0-1 1-2"),
            ("1 2 1 1700000000\n2 3 1 1700000060\n", "1-2 2-3"),
            ("1,2,3\n2,3,1\n3,4,2\n", numbers),
            ("1 2 1\n2 3 1\n3 1 1\n", "1-2 1-3 2-3"),
            ("1,2,0.5\n2,3,\n3,4,1e-3\n", numbers),
            ("1,2,9\n2,3\n3,4,7\n", numbers),
            ("a,b,n/a\nb,c,2\nc,d,3\n", letters),
            ("a b 0,5\nb c 1,5\nc d 2\n", letters),
            ("a;b;0,5\nb;c;1,5\nc;d;2\n", letters),
            ("a,b,2024-03-01\nb,c,01/03/2024\nc,d,1.3.2024\n", letters),
            ("a b 2024-03-01 09:30\nb c 2024-03-02 10:00\nc d 2024-03-03 11:15\n", letters),
            ("2024-03-01,a,b\n2024-03-02,b,c\n2024-03-03,c,d\n", letters),
            ("a,b,friend\nb,c,foe\nc,d,kin\n", letters),
            ("ann,tea,5\nann,jam,3\nbob,tea,4\n", "ann-jam ann-tea bob-tea"),
            ("# nodes: 4\n1 2 # first\n% other\n2\t3\n#9 9\n3 4\n", numbers),
            ("4 3\n1 2\n2 3\n3 4\n", numbers),
            ("1.000e+00 2.000e+00\n2.000e+00 3.000e+00\n3.000e+00 4.000e+00\n", numbers),
            ("1,2.0\n2,3.0\n3,4.0\n", numbers),
            ("007,7\n7,8\n", "007-7 7-8"),
            ("('a', 'b')\n('b', 'c', {'weight': 2})\n('c', 'd')\n", letters),
            ("a -> b\nb->c\nc -- d\n", letters),
            ("| from | to |\n|---|---|\n| a | b |\n| b | c |\n| c | d |\n", letters),
            ("protein1 protein2\na b\nb c\nc d\n", letters),
            ("node1 node2\nnode2 node3\n", "node1-node2 node2-node3"),
            ("t,u\nu,v\nv,w\n", "t-u u-v v-w"),
            ("user,friend\na,b\nb,c\nc,d\n", letters),
            ("source,target,weight\na,b,1\nb,c,2\nsource,target,weight\nc,d,3\nTotal,,6\n", letters),
            ("source,target\na,b\n# a remark, in passing\nb,c\nc,d\n", letters),
            (",0,1\n0,1,2\n1,2,3\n2,3,4\n", numbers),
            (",0,1,2\n0,a,b,0.5\n1,b,c,1\n2,c,d,2\n", letters),
            (",x,y\n4,1,2\n7,2,3\n9,3,4\n", numbers),
            ("0,1\na,b\nb,c\nc,d\n", letters),
            ("Unnamed: 0,0,1\n0,1,2\n1,2,3\n2,3,4\n", numbers),
            ("0,a,b\n1,b,c\n2,c,d\n", letters),
            ("\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n\"3\" \"c\" \"d\"\n", letters),
            ("p.name,f.name\na,b\nb,c\nc,d\n", letters),
            ("id(p),id(f)\na,b\nb,c\nc,d\n", letters),
            ("a.org,b.org\nc.org,d.org\nd.org,e.org\n", "a.org-b.org c.org-d.org d.org-e.org"),
            ("user_id,item_id\n1,1\n1,2\n2,1\n", "item 1-user 1 item 1-user 2 item 2-user 1"),
            ("user_id,item_id\n1,7\n2,7\n", "1-7 2-7"),
            ("item,category\na,b\nb,c\nc,d\n", letters),
            ("employee_id,manager_id\n1,2\n2,3\n3,4\n", numbers),
            ("from,to\na,b\nc,NA\nd,NA\nNULL,e\nNan,a\n", "Nan-a a-b c d e"),
            ("from,to\nZA,NA\nNA,AO\n", "AO-NA NA-ZA"),
            ("from,to\na,b\nb,c\nc,d\n,\nSource: own survey,\nMay 2024,\n", letters),
            ("from,to\na,b\nb,c\nc,d\n\nAll names were changed\n", letters),
            ("a b\nb c\nc d\nSource: own survey\n", letters),
            ("from,to\na,b\n\nDi Ray,\n", "Di Ray a-b"),
            ("from,to\n\"Lee, Al\",\"Ray, Di\"\n\"Ray, Di\",Al\n", "Al-Ray, Di Lee, Al-Ray, Di"),
            ("New York - Rome\nRome - San Jose\n", "New York-Rome Rome-San Jose"),
            ("a - b 1\nb - c 2\nc - d 2\n", letters),
            ("[(1, 2), (2, 3),\n (3, 4)]\n", numbers),
            ("[('a', 'b', {'w': [1, 2]}), ('b', \"c's, (\")]", "a-b b-c's, ("),
            ("array([[1., 2.], [2., 3.], [3., 4.]])", numbers),
            ("#a #b {}\n#b c {}\n", "#a-#b #b-c"),
            ("Item #1,Item #2\nItem #2,Item #3\n", "Item #1-Item #2 Item #2-Item #3"),
            ("% bip unweighted\n1 1\n1 2\n", "left 1-right 1 left 1-right 2"),
            ("[{\"from\": 1, \"to\": 2}, {\"from\": 2, \"to\": 3}]", "1-2 2-3"),
            ("caf\u{e9},a\ncafe\u{301},b\n", "a-caf\u{e9} b-caf\u{e9}"),
        ],
    );
}

#[test]
fn triples_have_their_ends_on_either_side_of_the_relation() {
    let path = "a-b b-c c-d";
    assert_read_as(
        Format::Triples,
        &[
            ("Subject,Predicate,Object\na,near,b\nb,near,c\nc,near,d\n", path),
            ("head\trelation\ttail\na\tr\tb\nb\ts\tc\nc\tt\td\n", path),
            ("entity1,link,entity2\na,r,b\nb,s,c\nc,r,d\n", path),
            ("a.name,type(r),b.name\na,KNOWS,b\nb,KNOWS,c\nc,KNOWS,d\n", path),
            ("a,near,b\nb,likes,c\nc,shades,d\n", path),
            ("a near b 0.5\nb near c 0.7\nc near d 0.1\n", path),
            ("1 pp 2\n2 pp 3\n3 pd 4\n", "1-2 2-3 3-4"),
            ("ann,likes,tea\nbob,likes,jam\n", "ann-tea bob-jam"),
            ("<a> <x#near> <b> .\n<b> <x#near> <c> .\n<c> <x#name> \"C\" .\n", "a-b b-c"),
        ],
    );
    assert_read_as(Format::Sif, &[("a pp b c\nc pp d\ne\n", "a-b a-c c-d e")]);
    let sif = read("g.SIF", "Ann Lee\t1\tBob\tCy\nBob\t-1\tCy\nDi Ray\n").unwrap();
    assert_eq!((drawn(&sif).as_str(), sif.edge_types.count()), ("Ann Lee-Bob Ann Lee-Cy Bob-Cy Di Ray", 2));
    let many: String = (0..100).map(|node| format!("n{node}\tr{node}\tn{}\n", node + 1)).collect();
    let many = read("g.tsv", &many).unwrap();
    assert_eq!((many.report.edges, many.edge_types.count()), (100, 1));
}

#[test]
fn adjacency_lists_join_the_first_node_to_each_of_the_others() {
    assert_read_as(
        Format::AdjacencyList,
        &[
            ("0 1 2\n1\n2\n", "0-1 0-2"),
            ("0,1,2,3\n1,4\n2,5,6\n", "0-1 0-2 0-3 1-4 2-5 2-6"),
            ("0 1 2 3\n1 0 2 3\n2 0 1 3\n3 0 1 2\n", "0-1 0-2 0-3 1-2 1-3 2-3"),
            ("a b c\nb c\nc\n", "a-b a-c b-c"),
            ("a;b\nb;c;d\n", "a-b b-c b-d"),
            ("a,b,c,d\nb,e,,\nf,,,\n", "a-b a-c a-d b-e f"),
            ("a b c\nb c d\n", "a-b a-c b-c b-d"),
            ("a: b, c\nb: [d]\ne:\n", "a-b a-c b-d e"),
            ("1: 2 3\n2: 4\n", "1-2 1-3 2-4"),
            ("a -> b, c\nb -> d\n", "a-b a-c b-d"),
            ("Student,Friend 1,Friend 2\na,b,c\nb,d,NA\ne,NA,\n", "a-b a-c b-d e"),
            ("Pupil,Likes1,Likes2\na,b,c\nb,c,d\n", "a-b a-c b-c b-d"),
            ("node,neighbours\na,\"b; c\"\nb,d\n", "a-b a-c b-d"),
            ("node,neighbors\na,\"b, c\"\nb,d\n", "a-b a-c b-d"),
        ],
    );
}

#[test]
fn matrices_are_read_with_any_of_their_margins() {
    let path = "a-b b-c";
    assert_read_as(
        Format::Matrix,
        &[
            ("name,a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", path),
            ("name,c,A,b\na,0,0,2.5\nb,4,2.5,0\nc,0,0,4\n", path),
            (",a,b,c\na,,x,\nb,,,x\nc,,,\n", path),
            (",Group,,\nname,a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", path),
            ("a,b,c\n0,1,0\n1,0,1\n0,1,0\n", path),
            ("a,0,1,0\nb,1,0,1\nc,0,1,0\n", path),
            ("a b c\na 0 1 0\nb 1 0 1\nc 0 1 0\n", path),
            ("\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",1,0,1\n\"3\",0,1,0\n", "1-2 2-3"),
            (",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n", "0-1 1-2"),
            ("0,1,2\n0,1,0\n1,0,1\n0,1,0\n", "0-1 1-2"),
            ("0,2.5,0\n2.5,0,4\n0,4,0\n", "0-1 1-2"),
            ("tree,x1,x2,x3\na,1,1,0\nb,0,1,1\n", "a-x1 a-x2 b-x2 b-x3"),
            (",p,q,r\na,3,0,0\nb,1,2,5\n", "a-p b-p b-q b-r"),
        ],
    );
    assert_read_as(
        Format::EdgeIndex,
        &[
            ("0,1,1,2\n1,0,2,1\n", "0-1 1-2"),
            ("0.0 1.0 2.0 3.0 7.0\n1.0 2.0 3.0 4.0 4.0\n", "0-1 1-2 2-3 3-4 4-7"),
            (",0,1,2,3\n0,0,1,1,2\n1,1,0,2,1\n", "0-1 1-2"),
            ("tensor([[0, 1, 1], [1, 0, 2]], device='cuda:0')", "0-1 1-2"),
            ("source,a,b,c\ntarget,b,c,d\n", "a-b b-c c-d"),
        ],
    );
}

#[test]
fn what_is_no_edge_list_or_has_two_readings_is_refused_with_what_to_do() {
    let texts = [
        "id,text,label\n1,An ash,tree\n2,A box,bush\n3,An elm,tree\n",
        "id,label\n1,tree\n2,bush\n3,tree\n",
        "name,age,city\nAnn,31,Oslo\nBob,45,Rome\nCy,28,Oslo\n",
        "5.1,3.5,1.4,0.2\n4.9,3.0,1.4,0.2\n4.7,3.2,1.3,0.2\n",
        "0 1 0 1\n1 0 1 0\n0 1 0 1\n",
        ",a,b,c\na,0,1,0\nb,1,0,one\nc,0,1,0\n",
        "0,1,2\n1,2,0\n",
        "1 2\n2 3 4\n3 4\n",
        "a b\na c\nNew York a\nb c\n",
        "a,b\nb,c\nc d\n",
        "My small network\na b\nb c\nc d\n",
        "colour,director,votes,minutes,year\nred,Ann,7,90,1999\nred,Bob,5,80,2001\nblue,Ann,6,70,2003\n",
        "2024-01-01 10:00 1 ok\n2024-01-01 10:05 2 ok\n",
        "a -> b -> c\n",
        "(0, 1), (1, 2)\n",
        "a,b,start,end\nx,y,2024-01-01,2024-02-01\n",
        "1.23457E+11,1.23458E+11\n",
        "c a graph\np edge 3 2\ne 1 2\ne 2 3\n",
        "3 2\n2\n1 3\n2\n",
        "#a.py\n# GMT Tue\n# \na 1\nb {}\n",
        "{\"nodes\": [1, 2], \"ties\": [[1, 2]]}",
        "source,target\nAnn,\"Bob, Cy\"\nBob,\"Cy, Di\"\nCy,Di\n",
        "tensor([[0, 1,  ..., 9],\n        [1, 0,  ..., 8]])\n",
        "array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])",
        "[(0, 1), (1, 2",
        "[(0, 1)]\n[(1, 2)]\n",
    ];
    let outcome =
        |text| read("g.txt", text).map_or_else(|error| error.to_string(), |graph| format!("READ {}", drawn(&graph)));
    let messages = texts.map(outcome).join("\n");
    assert!(!messages.contains("READ"), "{messages}");
    insta::assert_snapshot!(messages);
}

#[test]
fn every_line_and_column_that_is_left_out_has_a_note() {
    let notes = |text| read("g.csv", text).unwrap().report.notes.join("\n");
    let texts = [
        "Our trees\n\nfrom,to,weight,seen\na,b,1,May\nc,,,\nTotal,,1,\n",
        "# one\n# two\n1 2 0.5\n2 3 0.7\n",
        "left,right\na,b\nb,NA\n",
        "a;b;c\nd;e;f\n",
        "from,to\nAnn,Bob\nbob,?\nANN,\"Bob, Jr\"\nSource: own survey\n",
        "userId,movieId\n1,1\n2,1\n",
        "shelf_id,box_id\n1,2\n2,3\n",
        "a b {'weight': 2}\n",
        "graph [ node [ id 1 ] edge [ source 1 target 2 value 3 ] ]",
    ];
    insta::assert_snapshot!(texts.map(notes).join("\n\n"));
}

#[test]
fn a_long_data_frame_without_column_names_is_read_or_remarked_on() {
    let edge = |row: usize| format!("{},{}\n", row * 7 % 20, (row * 7 + 1 + row / 20) % 20);
    let plain = read("g.csv", &(2..60).map(edge).collect::<String>()).unwrap();
    let indexed: String = (2..60).map(|row| format!("{},{}", row - 2, edge(row))).collect();
    assert_eq!(drawn(&read("g.csv", &indexed).unwrap()), drawn(&plain));
    let numbered = read("g.csv", &format!("0,1\n{}", (2..60).map(edge).collect::<String>())).unwrap();
    assert!(numbered.report.notes[0].contains("If it is a header"), "{:?}", numbered.report);
}

#[test]
fn the_ends_in_a_single_table_can_be_chosen() {
    let files = [("g.csv", "year,boss,office,clerk\n2020,a,x,b\n2021,b,y,c\n")];
    let chosen =
        |target: &str| Columns { source: Some("boss".into()), target: Some(target.into()), ..Columns::default() };
    let (dataset, _) = load_with(&files, &chosen("clerk")).unwrap();
    assert!(dataset.nodes.iter().map(|node| &node.id).eq(["a", "b", "c"]));
    assert!(load_with(&files, &chosen("clark")).unwrap_err().contains("must name \"boss\" and \"clark\""));
}

#[test]
fn defaults_lists_and_drawn_names_reach_the_nodes() {
    let files = [
        r#"<graphml><key id="e" for="edge" attr.name="class"><default>road</default></key>
        <key id="k" attr.name="label"><default>x</default></key><graph>
        <node id="1"><data key="k">x|y</data><data key="g"><y:NodeLabel>Ash<y:LabelModel/></y:NodeLabel></data></node>
        <node id="2"/><node id="3"><data key="k"/></node></graph></graphml>"#,
        r#"<gexf><attributes class="node"><attribute id="0" title="label" type="liststring"><default>[x]</default></attribute>
        </attributes><node id="1" label="Ash"><attvalue for="0" value="x;y"/></node><node id="2"/>
        <node id="3"><attvalue for="0" value="[]"/></node></gexf>"#,
        r#"graph [ node [ id 1 label "Ash" class "x" class "y" ] node [ id 2 class "_networkx_list_start" class "x" ] node [ id 3 ] ]"#,
        "NODEDEF> name VARCHAR;label VARCHAR;class VARCHAR default 'x'\n1;'Ash';x|y\n2\n3;;NA\n",
        "_id,_labels,name,_start,_end,_type\n1,:x:y,Ash,,,\n2,:x,,,,\n3,,,,,\n",
    ];
    for text in files {
        let (dataset, _) = load(&[("graph", text)]);
        assert_eq!(
            (labels(&dataset).join(","), dataset.nodes[0].text.as_str()),
            ("x|y,x,".to_owned(), "Ash"),
            "{text}"
        );
    }
    let (neo4j, _) = load(&[
        ("trees.csv", "treeId:ID(Tree),name:string,:LABEL\n1,Ash,x;y\n2,Elm,x\n"),
        ("near.csv", ":START_ID(Tree),:END_ID(Tree),:TYPE\n1,2,NEAR\n"),
    ]);
    assert_eq!((labels(&neo4j).join(","), neo4j.edges.len()), ("x|y,x".to_owned(), 1));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_graph_reads_the_same_in_every_form(
        pairs in prop::collection::btree_set((0..12_usize, 0..12_usize).prop_filter("a loop", |(u, v)| u < v), 14..40),
        prefix in prop::sample::select(&["", "n"][..]),
        delimiter in prop::sample::select(&[",", ";", "\t", " "][..]),
    ) {
        let id = |node: usize| format!("{prefix}{node}");
        let nodes: BTreeSet<usize> = pairs.iter().flat_map(|&(u, v)| [u, v]).collect();
        let lines = |rows: Vec<Vec<String>>| rows.iter().map(|row| row.join(delimiter) + "\n").collect::<String>();
        let each_edge = |row: &dyn Fn(usize, String, String) -> Vec<String>| {
            lines(pairs.iter().enumerate().map(|(index, &(u, v))| row(index, id(u), id(v))).collect())
        };
        let each_node = |cells: &dyn Fn(usize) -> Vec<String>| {
            lines(nodes.iter().map(|&u| [vec![id(u)], cells(u)].concat()).collect())
        };
        let names = lines(vec![[vec!["name".to_owned()], nodes.iter().map(|&v| id(v)).collect()].concat()]);
        let forms = [
            each_edge(&|index, u, v| vec![u, v, (index % 5 + 1).to_string()]),
            each_edge(&|index, u, v| vec![u, v, "0.5".to_owned(), (1_700_000_000 + index).to_string()]),
            each_edge(&|index, u, v| vec![u, v, ["likes", "knows"][index % 2].to_owned()]),
            each_edge(&|index, u, v| vec![u, ["likes", "knows"][index % 2].to_owned(), v]),
            each_node(&|u| pairs.iter().filter(|pair| pair.0 == u).map(|pair| id(pair.1)).collect()),
            names + &each_node(&|u| nodes.iter().map(|&v| u8::from(pairs.contains(&(u, v))).to_string()).collect()),
        ];
        let plain = drawn(&read("g.txt", &each_edge(&|_, u, v| vec![u, v])).unwrap());
        for form in forms {
            prop_assert_eq!(read("g.txt", &form).map(|graph| drawn(&graph)), Ok(plain.clone()), "{}", form);
        }
    }
}
