use graphmoot_core::dataset::{Dataset, Split, Supervision};
use graphmoot_core::gmagent::{Options, Preset};
use graphmoot_core::import::{Columns, Summary, read_folder};

use crate::samples::{Files, InMemory};

const NODES: (&str, &str) = ("nodes.csv", "id,text,label\n1,a,Neural_Networks\n2,b,C\n3,c,C++\n");
const EDGES: (&str, &str) = ("edges.csv", "source,target\n1,2\n");

/// The data set, and the notes on it.
fn read(files: Files) -> Result<(Dataset, String), String> {
    let imported = read_folder(&InMemory(files), &Columns::default()).map_err(|error| error.to_string())?;
    let (dataset, report, columns) =
        imported.into_dataset("data", &Columns::default()).map_err(|error| error.to_string())?;
    let notes = Summary::of(&dataset, report, columns).report.notes.join(" ");
    Ok((dataset, notes))
}

fn with_labels(table: &str) -> Result<(Dataset, String), String> {
    read(&[NODES, EDGES, ("labels.csv", table)])
}

#[test]
fn a_table_as_people_save_it_gives_the_same_descriptions() {
    let (clean, notes) = with_labels("label,description\nNeural_Networks,\"nets, deep\"\nC++,classes\n").unwrap();
    let described: Vec<&String> = clean.class_descriptions.keys().collect();
    assert_eq!(described, ["C++", "Neural_Networks"], "{described:?} {notes}");
    assert!(notes.is_empty(), "{described:?} {notes}");
    let typed = "\u{feff}Our classes\r\n\r\nMeaning;Class\r\nnets, deep;neural networks\r\n;C\r\nclasses;C++\r\n";
    assert_eq!(read(&[NODES, EDGES, ("Labels.TXT", typed)]).unwrap().0, clean);
}

#[test]
fn what_cannot_be_used_is_named() {
    let notes = |table| with_labels(table).unwrap().1;
    assert!(notes("label,description\nRust,a language\n").contains("1 label that no node has, such as \"Rust\""));
    assert!(notes("id,label\n1,C\n").contains("Left out labels.csv"));
    assert!(with_labels("label,description\nC,one\nC,two\n").unwrap_err().contains("two different descriptions"));
    assert!(with_labels(&format!("label,description\nC,{}\n", "x".repeat(501))).unwrap_err().contains("500"));
}

#[test]
fn a_description_goes_to_no_other_label_than_its_own() {
    let two_spellings = with_labels("label,description\nNeural_Networks,one\nneural networks,two\n").unwrap_err();
    assert!(two_spellings.contains("\"Neural_Networks\" has two different descriptions"), "{two_spellings}");
    let nodes = ("nodes.csv", "id,text,label\n1,a,C\n2,b,Rust\n");
    let (dataset, notes) = read(&[nodes, EDGES, ("labels.csv", "label,description\nC++,classes\n")]).unwrap();
    assert_eq!(dataset.class_descriptions.get("C"), None);
    assert!(notes.contains("such as \"C++\""), "{notes}");
}

#[test]
fn a_labels_table_may_stand_beside_a_graph_file_or_be_the_table_of_nodes() {
    let graph = ("graph.gml", "graph [ node [ id 1 class \"C\" ] node [ id 2 ] edge [ source 1 target 2 ] ]");
    let (beside, _) = read(&[graph, ("labels.csv", "label,description\nC,a language\n")]).unwrap();
    assert_eq!((beside.nodes.len(), beside.class_descriptions["C"].as_str()), (2, "a language"));
    let (as_nodes, _) = read(&[EDGES, ("labels.csv", "id,label,description\n1,C,x\n2,D,y\n")]).unwrap();
    assert_eq!(as_nodes.nodes[1].labels, ["D"]);
    assert!(as_nodes.class_descriptions.is_empty());
}

const UNLABELLED: &str = "id,text\n1,a cat\n2,a dog\n3,an owl\n";

fn supervision(nodes: &str, labels: &str, options: &Options) -> Result<Supervision, String> {
    let (dataset, _) = read(&[("nodes.csv", nodes), EDGES, ("labels.csv", labels)])?;
    let settings = options.settings(&dataset).map_err(|error| error.to_string())?;
    settings.supervision(&dataset).map_err(|error| error.to_string())
}

fn classes(nodes: &str, labels: &str) -> Vec<String> {
    supervision(nodes, labels, &Options::default()).unwrap().question.classes
}

#[test]
fn a_list_of_names_in_any_usual_form_gives_the_classes_of_a_graph_without_labels() {
    let lists = [
        "label,description\ndogs,they bark\ncats,\nowls,\n",
        "Our animals\n\nClass name\ndogs\ncats\nowls\ncats\n",
        "\u{feff}dogs\r\n\r\ncats\r\nowls\r\n",
        "dogs;;\ncats;;\nowls;;\n",
        "dogs, cats, owls",
        "[\"dogs\", \"cats\", \"owls\"]",
    ];
    for list in lists {
        for nodes in [UNLABELLED, "id,text,label\n1,a cat,\n2,a dog,\n3,an owl,NA\n"] {
            let Supervision { question, train, .. } = supervision(nodes, list, &Options::default()).unwrap();
            assert_eq!(question.classes, ["cats", "dogs", "owls"], "{list:?}");
            assert_eq!((question.splits, train), (vec![Split::Unlabelled; 3], Vec::new()), "{list:?}");
        }
    }
}

#[test]
fn a_listed_class_stays_while_nodes_lack_labels_and_only_then() {
    let list = "label\ncats\ndogs\nowls\n";
    assert_eq!(classes("id,text,label\n1,a,Cats\n2,b,\n", list), ["Cats", "dogs", "owls"]);
    assert_eq!(classes("id,text,label\n1,a,cats\n2,b,dogs\n", list), ["cats", "dogs"]);
    // These names stand for the numbers, and are no further classes.
    assert_eq!(classes("id,text,label\n1,a,0\n2,b,1\n3,c,\n", list), ["0", "1"]);

    let names: Vec<String> = (10..30).map(|class| format!("kind {class}")).collect();
    let rows: String = (1..).zip(&names[..15]).map(|(id, name)| format!("{id},words,{name}\n")).collect();
    assert_eq!(classes(&format!("id,text,label\n{rows}16,words,\n"), &names.join("\n")), names);
}

#[test]
fn a_start_without_labels_that_cannot_work_says_why() {
    let cause = |nodes, labels, options| supervision(nodes, labels, &options).unwrap_err();
    let usual = Options::default;
    let paper = Options { preset: Some(Preset::Paper), ..usual() };
    let tape = Options { agents: vec!["tape".parse().unwrap()], ..usual() };
    let causes = [
        (cause(UNLABELLED, "1\n2\n", usual()), "the class \"1\" has no word"),
        (cause("id\n1\n2\n", "cats\ndogs\n", usual()), "most nodes have no text"),
        (cause(UNLABELLED, "cats\ndogs\n", paper), "the paper's preset cannot"),
        (cause(UNLABELLED, "cats\ndogs\n", tape), "TAPE cannot learn"),
        (cause(UNLABELLED, "label\ncats\n", usual()), "from 2 to 200 classes, and it lists 1"),
        (cause(UNLABELLED, "cats\ndogs|owls\n", usual()), "labels.csv, line 2"),
        (cause(UNLABELLED, "person\nplace\nname\ndate\n", usual()), "line 3: \"name\" could be a class"),
        // Each node's label, in the nodes' order.
        (cause(UNLABELLED, "cats\ncats\ndogs\ncats\n", usual()), "no node has a label"),
    ];
    for (cause, expected) in causes {
        assert!(cause.contains(expected), "{cause}");
    }
    assert_eq!(classes(UNLABELLED, "label\nplace\nname\n"), ["name", "place"]);
    assert_eq!(classes(UNLABELLED, "label,description\n1,cats\n2,dogs\n"), ["1", "2"]);
}

#[test]
fn a_stray_quote_swallows_no_class_and_a_description_may_have_several_lines() {
    for rows in
        ["cats,\"fun\ndogs,\"bark\"\nowls,hoot\n", "cats,\"fun\r\nowls,\r\ndogs, \"bark\"", "cats,\"fun\ndogs,\"\""]
    {
        let error = with_labels(&format!("label,description\n{rows}")).unwrap_err();
        assert!(error.starts_with("labels.csv, line 2: \"cats\" has a description that runs into"), "{error}");
    }
    let honest = "label,description\nC,\"5\"\" disks,\nand,\"\"more\"\" \"\nC++,\"one\r\ntwo\"\r\n";
    assert_eq!(with_labels(honest).unwrap().0.class_descriptions["C"], "5\" disks,\nand,\"more\"");
    let json = r#"[{"label": "C", "description": "one\ntwo"}]"#;
    assert_eq!(with_labels(json).unwrap().0.class_descriptions["C"], "one\ntwo");
}

#[test]
fn two_columns_are_classes_where_no_node_has_a_label_and_they_name_no_nodes() {
    let lists = [
        "dogs,they bark; loudly\ncats,they purr\nowls\n",
        "dogs;they bark, loudly\ncats;they purr, softly\nowls;\n",
        "id,name\n10,dogs\n11,cats\n12,owls\n",
        "10,dogs\n11,cats\n12,owls\n",
        "dogs,5\ncats,5\nowls,7\n",
    ];
    for list in lists {
        assert_eq!(classes(UNLABELLED, list), ["cats", "dogs", "owls"], "{list:?}");
        assert!(with_labels(list).unwrap().1.contains("Left out labels.csv"), "{list:?}");
    }
    let (dataset, notes) = read(&[("nodes.csv", UNLABELLED), EDGES, ("labels.csv", lists[0])]).unwrap();
    assert_eq!(dataset.class_descriptions["dogs"], "they bark; loudly");
    assert!(notes.contains("The first class is \"dogs\"") && !notes.contains("Left out"), "{notes}");
}

#[test]
fn without_labels_the_error_says_why_the_list_was_left_out() {
    for (list, reason) in [
        ("", "it is empty"),
        ("id,label\n1,cats\n2,dogs\n", "its rows have the ids of nodes"),
        ("1,cats\n2,dogs\n", "its rows have the ids of nodes"),
        ("id,label\nx,cats\ny,dogs\n", "it is neither a list"),
        ("x,cats\ny,dogs\nz,cats\n", "it is neither a list"),
        ("label,about\ncats,purr\ndogs,bark\n", "it is neither a list"),
        ("owls,hoot\ncats,\"purr\ndogs,bark\n", "on line 2, \"cats\" has a description that runs"),
    ] {
        let error = supervision(UNLABELLED, list, &Options::default()).unwrap_err();
        let start = format!("no node has a label, and labels.csv was left out, because {reason}");
        assert!(error.starts_with(&start), "{error}");
    }
}

#[test]
fn two_spellings_of_a_class_that_no_node_has_are_refused_unless_they_are_told_apart() {
    let list = "cats\ndogs\nCats\n";
    for nodes in [UNLABELLED, "id,text,label\n1,a,dogs\n2,b,\n"] {
        let error = supervision(nodes, list, &Options::default()).unwrap_err();
        assert!(error.starts_with("labels.csv, line 3: \"Cats\" is another spelling of \"cats\" on line 1"), "{error}");
    }
    assert_eq!(classes("id,text,label\n1,a,cats\n2,b,\n", list), ["cats", "dogs"]);
    assert_eq!(classes(UNLABELLED, "label,description\nPolish,a language\npolish,a wax\n"), ["Polish", "polish"]);
    assert_eq!(classes(UNLABELLED, "CO\nCo\n"), ["CO", "Co"]);
}
