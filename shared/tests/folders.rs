//! Several files as one graph: the benchmarks' layouts, and the user's tables with their columns.

use graphmoot_core::dataset::{Dataset, Split, Task};
use graphmoot_core::graph::NodeId;
use graphmoot_core::import::{Columns, Format, Sample, Summary, read_folder};
use proptest::prelude::*;

use crate::samples::{Files, HGB, HNE, InMemory, LINQS, OGB};

pub fn load_with(files: Files, columns: &Columns) -> Result<(Dataset, Summary), String> {
    let imported = read_folder(&InMemory(files), columns).map_err(|error| error.to_string())?;
    let (dataset, report, columns) = imported.into_dataset("x", columns).map_err(|error| error.to_string())?;
    let summary = Summary::of(&dataset, report, columns);
    Ok((dataset, summary))
}

pub fn load(files: Files) -> (Dataset, Summary) {
    load_with(files, &Columns::default()).unwrap()
}

pub fn labels(dataset: &Dataset) -> Vec<String> {
    dataset.nodes.iter().map(|node| node.labels.join("|")).collect()
}

#[test]
fn linqs_and_ogb_give_their_features_labels_texts_and_splits() {
    let (cora, summary) = load(LINQS);
    assert_eq!(
        (labels(&cora), cora.features.unwrap().row(0), summary.features),
        (vec!["Theory".into(), "Rules".into()], &[(1, 1.0)][..], 3)
    );
    assert_eq!([summary.report.edges, summary.report.duplicate_edges, summary.report.edges_to_unknown_nodes], [1; 3]);

    let (arxiv, summary) = load(OGB);
    assert_eq!(
        (summary.report.format, labels(&arxiv)),
        (Format::Ogb, ["mm", "na", "mm"].map(|area| format!("arxiv cs {area}")).to_vec())
    );
    let nodes: Vec<_> = arxiv.nodes.iter().map(|node| (node.text.as_str(), node.split.unwrap())).collect();
    assert_eq!(nodes, [("first", Split::Train), ("", Split::Context), ("\"third\nits abstract", Split::Test)]);
    assert_eq!(arxiv.features.unwrap().row(2), [(0, 0.001), (1, 3.0)]);
}

#[test]
fn hgb_gives_types_several_labels_and_each_type_its_own_columns() {
    let (imdb, summary) = load(HGB);
    assert_eq!(
        (labels(&imdb)[..2].to_vec(), imdb.nodes[3].text.as_str()),
        (vec!["Comedy|Drama".into(), "Comedy".into()], "Ann Lee")
    );
    assert_eq!(
        (summary.node_types["movie"], summary.edge_types["stars"], imdb.nodes[1].split),
        (2, 2, Some(Split::Test))
    );
    let smaller = imdb.without_node_type("term");
    assert_eq!(smaller.edges, [[0, 2], [1, 2]].map(|ends| ends.map(NodeId)));
    assert_eq!(smaller.features.unwrap().rows().collect::<Vec<_>>(), [[(0, 1.0)], [(1, 2.0)], [(4, 3.0)]]);
}

#[test]
fn hne_gives_its_test_pairs_and_the_type_of_link_that_they_are() {
    let (pubmed, summary) = load(HNE);
    assert_eq!((pubmed.usual_task(), pubmed.links.edge_type.as_deref()), (Task::Link, Some("disease-and-disease")));
    assert_eq!(pubmed.links.test_pairs, [([NodeId(0), NodeId(3)], true), ([NodeId(2), NodeId(3)], false)]);
    assert_eq!((summary.features, summary.report.edges, labels(&pubmed)[0].as_str()), (2, 2, "cancer"));
}

#[test]
fn every_form_of_the_users_graph_gives_the_same_data_set() {
    let plain = load(&[
        ("nodes.csv", "id,text,label,type,features\n007,Café,a|b,film,1 2\n7,Tea,,actor,3 4\n"),
        ("edges.csv", "source,target,type\n007,7,Directed\n"),
    ]);
    assert_eq!(
        (labels(&plain.0), plain.1.node_types.len(), plain.1.features),
        (vec!["a|b".into(), String::new()], 2, 2)
    );
    let forms: [Files; 5] = [
        &[
            (
                "People.jsonl",
                "{\"id\": \"007\", \"text\": \"Café\", \"labels\": [\"a\", \"b\"], \"kind\": \"film\", \"embedding\": [1, 2]}\n\n{\"kind\": \"actor\", \"id\": 7, \"text\": \"Tea\", \"labels\": null, \"embedding\": [3, 4.0]}",
            ),
            ("ties.jsonl", "{\"from\": \"007\", \"to\": 7}"),
        ],
        &[
            (
                "vertices.tsv",
                "Node ID\tText\tClass\tNode Type\tfeat_0\tfeat_1\n007\tCafé\t['a', 'b']\tfilm\t1,0\t2\n7\tTea\t\tactor\t3\t4",
            ),
            ("links.txt", "src;dst\n7;007"),
            ("README.md", "#"),
            ("._nodes.csv", ""),
        ],
        &[(
            "g.gml",
            "graph [ node [ id \"007\" label \"Café\" class \"a|b\" type \"film\" features \"1,2\" x 5 ] node [ id 7 label \"Tea\" type \"actor\" features \"3,4\" ] edge [ source \"007\" target 7 ] ]",
        )],
        &[
            (
                "g.json",
                r#"{"nodes": [{"id": "007", "text": "Café", "label": ["a", "b"], "type": "film", "x": [1, 2]}, {"id": 7, "text": "Tea", "type": "actor", "x": [3, 4]}], "links": [["007", 7]]}"#,
            ),
            ("notes.md", ""),
        ],
        &[
            (
                "a/nodes.json",
                r#"[{"id": "007", "text": "Café", "label": "a | b", "type": "film", "features": "[1; 2]"}, {"id": "7", "text": "Tea", "type": "actor", "features": "3 4"}]"#,
            ),
            ("a/edges.csv", "source,target\n007,7"),
        ],
    ];
    for (form, files) in forms.into_iter().enumerate() {
        // In two nodes no value repeats, so a name and a class cannot be told apart.
        let columns = Columns {
            label: ["labels", "Class", "class"].get(form).map(|name| (*name).to_owned()),
            ..Columns::default()
        };
        assert_eq!(load_with(files, &columns).unwrap().0, plain.0, "{files:?}");
    }
}

#[test]
fn columns_without_usual_names_are_shown_and_can_be_chosen() {
    let files: Files = &[
        ("b.csv", "My films\n\nNr;Titel;Notiz;Sparte\n1;Eins, zwei;x;A\n2;Zwei;y;B\n"),
        ("a.csv", "von;nach\n1;2\n"),
        (".DS_Store", ""),
    ];
    let [nodes, edges] = Sample::of_tables(&InMemory(files), &Columns::default()).unwrap();
    assert_eq!(
        (nodes.header[1].as_str(), nodes.rows[0][1].as_str(), edges.header),
        ("Titel", "Eins, zwei", vec!["von".into(), "nach".into()])
    );
    let name = |name: &str| Some(name.to_owned());
    let text = Some(vec!["titel".to_owned(), "Nr".to_owned()]);
    let chosen = Columns {
        id: name("Nr"),
        label: name("Sparte"),
        text,
        source: name("von"),
        target: name("nach"),
        ..Columns::default()
    };
    let (dataset, _) = load_with(files, &chosen).unwrap();
    assert_eq!(
        (dataset.nodes[0].text.as_str(), labels(&dataset), dataset.edges.len()),
        ("Eins, zwei\n1", vec!["A".into(), "B".into()], 1)
    );
}

#[test]
fn a_label_that_names_the_node_is_text_and_the_class_beside_it_is_the_label() {
    let node = |id: usize| format!("node [ id {id} label \"Name {id}\" category \"{}\" ]", id % 2);
    let (dataset, summary) = load(&[("g.gml", &format!("graph [ {} ]", (0..12).map(node).collect::<String>()))]);
    assert_eq!((dataset.nodes[3].text.as_str(), summary.columns.label.as_deref()), ("Name 3", Some("category")));
}

#[test]
fn labels_that_may_be_one_are_pointed_out() {
    let (_, summary) = load(&[
        ("nodes.csv", "id,label\n1,Rule_Learning\n2,rule learning.\n3,C\n4,C++\n"),
        ("edges.csv", "source,target\n"),
    ]);
    assert_eq!(
        summary.report.notes,
        ["Treated \"Rule_Learning\" and \"rule learning.\" as different. If they are one, spell them alike."]
    );
}

#[test]
fn what_is_ambiguous_or_wrong_is_named() {
    let edges = ("edges.csv", "source,target\n007,8\n");
    let label_as_text = Columns { text: Some(vec!["label".to_owned()]), ..Columns::default() };
    let errors = [
        load_with(&[("nodes.csv", "id\n007\n8\n"), ("edges.csv", "source,target\n007,8\n7,8\n")], &Columns::default()),
        load_with(&[("nodes.csv", "id\n007\n8\n"), ("edges.csv", "source,target\n007,8.0\n")], &Columns::default()),
        load_with(&[("nodes.csv", "id,text,Text\n007,a,b\n"), edges], &Columns::default()),
        load_with(&[("nodes.csv", "id,label\n007,a\n8,a\n"), edges], &label_as_text),
        load_with(&[("nodes.csv", "id,title\n007,a\n8,a\n"), edges], &label_as_text),
        load_with(&[("nodes.csv", "id,features\n007,1 2\n8,1 2 3\n"), edges], &Columns::default()),
        load_with(&[("nodes.jsonl", "{\"id\": 1}\n{\"id\": \n"), edges], &Columns::default()),
        load_with(&[("nodes.csv", "id\n007\n8\n"), edges, ("pairs.csv", "source,target\n8,9\n")], &Columns::default()),
        load_with(&[("old-nodes.csv", ""), ("new-nodes.csv", ""), edges], &Columns::default()),
        load_with(&[("a.content", "1 0 1 A\n2 0 B\n"), ("a.cites", "")], &Columns::default()),
        load_with(&[OGB[0], ("raw/edge.csv", "0,1\n0,3\n")], &Columns::default()),
        load_with(&[OGB[0], OGB[1], ("raw/node-label.csv", "1\n")], &Columns::default()),
        load_with(&[("num-node-list.csv", "2000001"), OGB[1]], &Columns::default()),
        load_with(&[HGB[1], HGB[2], ("label.dat", "9\tx\t0\t1\n")], &Columns::default()),
        load_with(&[("nodes.csv", "id,text\n1,2\n")], &Columns::default()),
        load_with(&[("nodes.csv", "id,f0,f1\n007,1,2\n8,n/a,2\n"), edges], &Columns::default()),
        load_with(&[HGB[1], HGB[3]], &Columns::default()),
        load_with(&[("nodes.csv", &"id\n".repeat(2_000_100)), edges], &Columns::default()),
    ];
    insta::assert_snapshot!(errors.map(|result| result.unwrap_err()).join("\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_layout_never_causes_a_panic(
        layout in prop::sample::select(&[LINQS, OGB, HGB, HNE][..]),
        damage in prop::collection::vec((any::<[prop::sample::Index; 2]>(), prop::sample::select(&["", "\t", "\n", ",", "9", "-", "é"][..])), 1..4),
    ) {
        let mut texts: Vec<String> = layout.iter().map(|(_, text)| (*text).to_owned()).collect();
        for ([file, place], replacement) in damage {
            let text = file.get_mut(&mut texts);
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary(start + 1), replacement);
        }
        let files: Vec<(&str, &str)> = layout.iter().zip(&texts).map(|((path, _), text)| (*path, text.as_str())).collect();
        if let Ok((dataset, _)) = load_with(&files, &Columns::default()) {
            prop_assert!(dataset.features.is_none_or(|rows| rows.row_count() == dataset.nodes.len()));
        }
    }
}
