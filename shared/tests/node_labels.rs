//! Which column is the class, which cells are no label, and what must not reach the agents.

use graphmoot_core::dataset::{Dataset, Split};
use graphmoot_core::import::{Columns, Summary};
use graphmoot_core::random::{Purpose, Stream};

use crate::folders::{labels, load, load_with};

const EDGES: (&str, &str) = ("edges.csv", "source,target\n0,1\n");
const CLASSES: [&str; 3] = ["tree", "bush", "herb"];

/// 90 nodes with a title, a label and one more column, whose cells `spare` gives.
fn with_column(name: &str, spare: fn(usize) -> String, chosen: &Columns) -> (Dataset, Summary) {
    let rows: String = (0..90).map(|id| format!("{id},Plant {id},{},{}\n", CLASSES[id % 3], spare(id))).collect();
    load_with(&[("nodes.csv", &format!("id,title,label,{name}\n{rows}")), EDGES], chosen).unwrap()
}

fn with_labels(cells: &[&str]) -> (Dataset, Summary) {
    let rows: String = cells.iter().enumerate().map(|(id, cell)| format!("{id},{cell}\n")).collect();
    load(&[("nodes.csv", &format!("id,label\n{rows}")), EDGES])
}

fn says(summary: &Summary, words: &str) -> bool {
    summary.remarks().iter().any(|remark| remark.contains(words))
}

type Spare = (&'static str, fn(usize) -> String);

#[test]
fn a_column_that_determines_the_label_is_left_out_of_the_text() {
    let leaks: [Spare; 11] = [
        ("path", |id| format!("data/{}/{id}.txt", CLASSES[id % 3])),
        ("file", |id| format!("{}_{id}.png", if id == 7 { "x" } else { CLASSES[id % 3] }.to_uppercase())),
        ("score", |id| format!("{}.{id:02}", if id == 7 { 2 } else { id % 3 })),
        ("category", |id| CLASSES[id % 3].to_uppercase()),
        ("class_id", |id| (id % 3).to_string()),
        ("text", |id| (id % 3).to_string()),
        ("label_name", |id| if id == 7 { "typo" } else { ["Baum", "Busch", "Kraut"][id % 3] }.to_owned()),
        ("subclass", |id| format!("s{}", id % 30)),
        ("half_filled", |id| if id < 45 { (id % 3).to_string() } else { "NA".to_owned() }),
        ("is_tree", |id| (id % 3 == 0).to_string()),
        ("type", |id| format!("t{}", id % 3)),
    ];
    for (name, spare) in leaks {
        let (dataset, summary) = with_column(name, spare, &Columns::default());
        assert_eq!((dataset.nodes[4].text.as_str(), dataset.node_types.count()), ("Plant 4", 1), "{name}");
        assert!(says(&summary, &format!("{name:?}")) && says(&summary, "give the label away"), "{summary:?}");
    }
}

#[test]
fn ids_free_text_and_columns_that_only_hint_at_the_label_stay() {
    let harmless: [Spare; 9] = [
        ("choices", |id| format!("Plant {id} is a tree or a bush or a herb")),
        ("street", |id| format!("{}street {id}", CLASSES[id % 3])),
        ("height", |id| (id % 3 * 10 + id * 7 % 41).to_string()),
        ("isbn", |id| (1000 + id).to_string()),
        ("abstract", |id| format!("About plant {}", id % 81)),
        ("year", |id| (2000 + id % 7).to_string()),
        ("kingdom", |_| "plants".to_owned()),
        ("guess", |id| CLASSES[if id % 5 == 0 { 0 } else { id % 3 }].to_owned()),
        ("text", |id| format!("One of {} sentences", id % 12)),
    ];
    for (name, spare) in harmless {
        let (dataset, _) = with_column(name, spare, &Columns::default());
        assert_eq!(dataset.nodes[4].text, format!("Plant 4\n{}", spare(4)), "{name}");
    }
}

#[test]
fn a_column_that_determines_the_label_can_be_asked_for() {
    let chosen = Columns { text: Some(vec!["class_id".to_owned()]), ..Columns::default() };
    let (dataset, summary) = with_column("class_id", |id| (id % 3).to_string(), &chosen);
    assert_eq!(dataset.nodes[4].text, "1");
    assert!(
        says(&summary, "scores will be too high") && says(&summary, "Left out the nodes' \"title\""),
        "{summary:?}"
    );
}

#[test]
fn an_attribute_that_determines_the_label_is_left_out_in_every_graph_format() {
    let each = |node: fn(usize, usize) -> String| (0..6).map(|id| node(id, id % 2)).collect::<String>();
    let graphml = each(|id, class| {
        format!("<node id='{id}'><data key='class'>c{class}</data><data key='code'>{class}</data></node>")
    });
    let gexf = each(|id, class| {
        format!("<node id='{id}'><attvalue for='class' value='c{class}'/><attvalue for='code' value='{class}'/></node>")
    });
    let json = each(|id, class| format!(r#",{{"id": {id}, "class": "c{class}", "code": {class}}}"#));
    let files = [
        format!("<graphml>{graphml}</graphml>"),
        format!("<gexf>{gexf}</gexf>"),
        format!("graph [ {} ]", each(|id, class| format!("node [ id {id} class \"c{class}\" code {class} ]"))),
        format!("graph {{ {} }}", each(|id, class| format!("{id} [class=c{class} code={class}];"))),
        format!(r#"{{"nodes": [{}], "links": []}}"#, &json[1..]),
    ];
    for text in files {
        let (_, summary) = load(&[("graph", &text)]);
        assert_eq!((summary.distinct_labels, summary.nodes_without_text), (2, 6), "{text}");
        assert!(says(&summary, "Left \"code\" out of the text"), "{summary:?}");
    }
}

#[test]
fn a_mark_for_a_missing_value_is_no_class_and_the_summary_says_what_was_assumed() {
    for mark in ["NA", "nan", "NaN", "#N/A", "n/a", "?", "NULL", "None", "<NA>", "-"] {
        let (dataset, summary) = with_labels(&["x", "y", "x", mark]);
        assert_eq!(labels(&dataset), ["x", "y", "x", ""], "{mark}");
        assert!(
            says(&summary, &format!("Read {mark:?}, which 1 node has in \"label\", as a missing label")),
            "{summary:?}"
        );
    }
    for (cells, class) in [(["EU", "AS", "EU", "NA"], "NA"), (["x", "y", "x", "unknown"], "unknown")] {
        let (_, summary) = with_labels(&cells);
        assert!(summary.label_counts[class] == 1 && says(&summary, "as a class"), "{summary:?}");
    }
    let nodes = ("nodes.csv", "id,label,split\n0,NA,NA\n1,Na,test\n2,Na,train\n");
    let (described, _) = load(&[nodes, EDGES, ("labels.csv", "label,description\nNA,neuraminidase\n")]);
    assert_eq!((labels(&described).join(","), described.nodes[0].split), ("NA,Na,Na".to_owned(), None));
}

#[test]
fn ids_and_labels_that_differ_only_in_unicode_form_are_the_same() {
    let nodes = ("nodes.csv", "id,label\nZoe\u{308},caf\u{e9}\nb,cafe\u{301}\n");
    let (dataset, summary) = load(&[nodes, ("edges.csv", "source,target\nZo\u{eb},b\n")]);
    assert_eq!((summary.report.edges, summary.label_counts["caf\u{e9}"]), (1, 2));
    assert_eq!(dataset.nodes[0].id, "Zoe\u{308}");
}

#[test]
fn labels_that_differ_only_in_letter_case_are_one_unless_they_are_short_or_both_described() {
    let (dataset, summary) = with_labels(&["tree", "TREE|tree", "tree", "ｔｒｅｅ", "CO", "Co", "CO", "Co"]);
    assert_eq!(labels(&dataset).join(","), "tree,tree,tree,tree,CO,Co,CO,Co");
    assert!(says(&summary, "Read \"TREE\" and \"ｔｒｅｅ\" as \"tree\"."), "{summary:?}");
    let described = ("labels.csv", "label,description\nPolish,a language\npolish,a wax\n");
    let (apart, _) = load(&[("nodes.csv", "id,label\n0,Polish\n1,polish\n"), EDGES, described]);
    assert_eq!(labels(&apart), ["Polish", "polish"]);
}

#[test]
fn a_column_of_nearly_all_different_values_is_not_the_class() {
    let names: Vec<String> = (0..40).map(|id| format!("Name {}", id % 38)).collect();
    let (dataset, summary) = with_labels(&names.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!((summary.labelled_nodes, dataset.nodes[1].text.as_str()), (0, "Name 1"));
    assert!(says(&summary, "Did not read \"label\" as the class"), "{summary:?}");

    let one_of_each: Vec<&str> = names[..12].iter().map(String::as_str).chain([""; 30]).collect();
    assert_eq!(with_labels(&one_of_each).1.distinct_labels, 12);
}

#[test]
fn the_main_text_stays_with_a_warning_if_it_names_the_label() {
    let (dataset, summary) = with_column("about", |id| format!("A tall {} {id}", CLASSES[id % 3]), &Columns::default());
    assert_eq!(dataset.nodes[4].text, "Plant 4\nA tall bush 4");
    assert!(says(&summary, "The agents see \"about\", which gives the label away"), "{summary:?}");

    let rows: String = (0..30).map(|id| format!("{id},{0},x/{0}/{id},{1}\n", CLASSES[id % 3], id % 3)).collect();
    let (_, summary) = load(&[("nodes.csv", &format!("id,label,path,code\n{rows}")), EDGES]);
    assert!(says(&summary, "Left \"path\" and \"code\" out of the text, because they would"), "{summary:?}");
}

#[test]
fn a_whole_number_is_one_class_with_or_without_a_point() {
    let (dataset, summary) = with_labels(&["0.0", "0", "0.0", "-2", "-2.0", "1.1", "1.10", "1.1", "1.10"]);
    assert_eq!(labels(&dataset).join(" "), "0 0 0 -2 -2 1.1 1.10 1.1 1.10");
    assert!(says(&summary, "Read \"-2.0\" as \"-2\"; \"0.0\" as \"0\"."), "{summary:?}");
}

#[test]
fn masks_give_the_split_and_are_not_text() {
    use Split::{Context, Test, Train, Validation};
    let read = |names: &str, [a, b, c, d]: [&str; 4], split: Option<&str>| {
        let nodes = format!("id,label,{names}\n0,x,{a}\n1,y,{b}\n2,y,{c}\n3,x,{d}\n4,\n");
        load_with(&[("nodes.csv", &nodes), EDGES], &Columns { split: split.map(str::to_owned), ..Columns::default() })
    };
    let pyg = ["True,False,False", "False,True,False", "False,False,True", "False,False,False"];
    let two_splits = ["1,0", "1,0", "0,1", "0,1"];
    for (names, cells, chosen, splits) in [
        ("train_mask,val_mask,test_mask", pyg, None, [Train, Validation, Test, Context]),
        ("is_train", ["1", "1.0", "0", "0"], None, [Train, Train, Test, Test]),
        ("Is Test", ["no", "no", "yes", ""], Some("Is Test"), [Train, Train, Test, Train]),
        ("train_mask_0,train_mask_1", two_splits, None, [Train, Train, Test, Test]),
        ("train_mask_0,train_mask_1", two_splits, Some("train_mask_1"), [Test, Test, Train, Train]),
    ] {
        let (dataset, summary) = read(names, cells, chosen).unwrap();
        let expected = splits.map(Some).into_iter().chain([None]);
        assert!(dataset.nodes.iter().map(|node| node.split).eq(expected), "{names}: {:?}", dataset.nodes);
        assert!(summary.nodes_without_text == 5 && says(&summary, "as the split"), "{summary:?}");
    }
    let error = read("train_mask,test_mask", ["1,0", "1,1", "0,1", "0,1"], None).unwrap_err();
    assert!(error.contains("node \"1\" is marked in both"), "{error}");
    for (name, chosen) in [("is_valid", None), ("is_train", Some(""))] {
        assert_eq!(read(name, ["1", "1", "0", "0"], chosen).unwrap().0.nodes[0].split, None);
    }
}

#[test]
fn the_note_on_a_label_of_names_points_to_the_likely_class() {
    let nodes: String = (0..8).map(|id| format!("node [ id {id} label \"n{id}\" club \"c{}\" ]", id % 2)).collect();
    let (_, summary) = load(&[("g.gml", &format!("graph [ {nodes} ]"))]);
    assert!(says(&summary, "If \"club\" is the class, choose it"), "{summary:?}");
}

/// 600 films in three classes. Most share a director with films of their own class.
fn hgb_with_test_labels(mut test_label: impl FnMut(usize) -> usize) -> (Dataset, Summary) {
    let nodes: String = (0..660).map(|id| format!("{id}\tname\t{}\n", id / 600)).collect();
    let director = |film: usize| 600 + if film.is_multiple_of(7) { film / 7 % 60 } else { film % 60 };
    let links: String = (0..600).map(|film| format!("{film}\t{}\t0\t1\n", director(film))).collect();
    let train: String = (0..240).map(|film| format!("{film}\tname\t0\t{}\n", film % 3)).collect();
    let test: String = (240..600).map(|film| format!("{film}\tname\t0\t{}\n", test_label(film))).collect();
    load(&[
        ("info.dat", "{}"),
        ("node.dat", &nodes),
        ("link.dat", &links),
        ("label.dat", &train),
        ("label.dat.test", &test),
    ])
}

#[test]
fn random_test_labels_in_an_hgb_archive_are_not_scored() {
    let (true_labels, summary) = hgb_with_test_labels(|film| film % 3);
    assert_eq!((summary.labelled_nodes, true_labels.nodes[300].split), (600, Some(Split::Test)));
    for seed in 0..5 {
        let mut random = Stream::new(seed, Purpose::Sample, [0, 0]);
        let (dataset, summary) = hgb_with_test_labels(|_| random.below(3));
        assert_eq!((summary.labelled_nodes, dataset.nodes[0].split), (240, None));
        assert!(says(&summary, "older HGB archives have random ones"), "{summary:?}");
    }
}
