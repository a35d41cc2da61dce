//! The Moodle export, read back with an XML parser.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use graphmoot_core::learn::{Exercise, ExerciseSet, Source, moodle_xml};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use serde_json::{Value, json};

/// The text inside each such element, or inside its `<text>`.
fn texts(xml: &str, tag: &str) -> Vec<String> {
    let mut reader = Reader::from_str(xml);
    let mut found = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(start) if start.name().as_ref() == tag.as_bytes() => {
                let inside = reader.read_text(start.name()).unwrap();
                found.push(texts(&inside, "text").pop().unwrap_or_else(|| unescape(&inside).unwrap().into_owned()));
            }
            Event::Eof => return found,
            _ => {}
        }
    }
}

/// What stands between braces, which Moodle takes for answer fields.
fn fields(html: &str) -> Vec<&str> {
    html.split('{').skip(1).map(|rest| rest.split_once('}').unwrap().0).collect()
}

/// On the path 0 → 1 → 2, after the edge from 0 to 1 is reversed.
fn fixed(question: Value, names: Value) -> Exercise {
    let graph = json!({"nodes": 3, "edges": [[0, 1], [1, 2]], "directed": true, "weights": [2.5, -4]});
    let problem = json!({
        "graph": graph, "encoding": "adjacency_matrix", "names": names, "question": question,
        "operations": [{"op": "reverse_edge", "u": 0, "v": 1}],
    });
    Source::Fixed(serde_json::from_value(problem).unwrap()).into()
}

fn xml_of(exercise: Exercise) -> String {
    moodle_xml(&ExerciseSet { exercises: vec![exercise], ..ExerciseSet::default() }).unwrap()
}

#[test]
fn each_exercise_is_a_category_with_a_question_and_a_picture_for_each_variant() {
    let mut set = ExerciseSet { title: "Week 3/4 <b>".to_owned(), variants: 2, ..ExerciseSet::default() };
    set.exercises.truncate(1);
    set.exercises.push(Exercise { title: "Roads & rails".to_owned(), ..fixed(json!({"kind": "cycle"}), Value::Null) });
    let xml = moodle_xml(&set).unwrap();
    let categories =
        ["Exercise 1", "Exercise 2: Roads & rails"].map(|name| format!("$course$/top/Week 3//4 ‹b›/{name}"));
    assert_eq!(texts(&xml, "category"), categories);
    let names = ["Exercise 1, variant 1", "Exercise 1, variant 2", "Exercise 2: Roads & rails, variant 1"];
    assert_eq!(texts(&xml, "name"), names);
    let picture = |file: &String| String::from_utf8(STANDARD.decode(file).unwrap()).unwrap();
    let pictures: Vec<String> = texts(&xml, "file").iter().map(picture).collect();
    assert_eq!(pictures.iter().map(|picture| texts(picture, "title").len()).collect::<Vec<_>>(), [1, 1, 1]);
    assert_ne!(pictures[0], pictures[1]);
    assert!(texts(&xml, "questiontext").iter().all(|html| html.contains("src=\"@@PLUGINFILE@@/graph.svg\"")));
}

#[test]
fn each_kind_of_answer_has_a_question_type_that_marks_it() {
    let xml = |question| xml_of(fixed(question, Value::Null));
    let number = xml(json!({"kind": "edge_weight", "u": 1, "v": 0}));
    assert!(number.contains("type=\"numerical\""));
    assert!(number.contains("<answer fraction=\"100\"><text>2.5</text><tolerance>0</tolerance>"));
    let yes_or_no = xml(json!({"kind": "edge_existence", "u": 0, "v": 1}));
    assert!(yes_or_no.contains("type=\"multichoice\""));
    assert!(yes_or_no.contains("fraction=\"0\" format=\"html\"><text>Yes<"));
    assert!(yes_or_no.contains("fraction=\"100\" format=\"html\"><text>No<"));
    let path = |u, v| texts(&xml(json!({"kind": "shortest_path", "u": u, "v": v})), "answer");
    assert_eq!(path(1, 0), ["2.5", "2,5", "2,50", "2.50"]);
    assert_eq!(path(1, 2), ["-4", "-4,0", "-4.0"]);
    assert_eq!(path(0, 2), ["no path", "no shortest path", "none"]);

    let cloze = |question| texts(&xml(question), "questiontext").remove(0);
    let neighbours = |node| fields(&cloze(json!({"kind": "connected_nodes", "node": node}))).concat();
    assert_eq!(neighbours(1), "1:MULTIRESPONSE:=node 0~node 1~=node 2~none of them");
    assert_eq!(neighbours(0), "1:MULTIRESPONSE:node 0~node 1~node 2~=none of them");
    // The two changed cells carry 8 of the 15 marks.
    let cells = [(1, "0"), (4, "0"), (1, "0"), (4, "2.5"), (1, "0"), (1, "-4"), (1, "0"), (1, "0"), (1, "0")];
    let expected = cells.map(|(marks, weight)| format!("{marks}:NUMERICAL:={weight}~9999"));
    assert_eq!(fields(&cloze(json!({"kind": "print_graph"}))), expected);
}

#[test]
fn the_zeros_of_a_new_node_earn_no_more_than_other_unchanged_cells() {
    let problem = json!({
        "graph": {"nodes": 2, "edges": [[0, 1]], "directed": true}, "encoding": "adjacency_matrix",
        "operations": [{"op": "subdivide_edge", "u": 0, "v": 1}], "question": {"kind": "print_graph"},
    });
    let xml = xml_of(Source::Fixed(serde_json::from_value(problem).unwrap()).into());
    let html = texts(&xml, "questiontext").remove(0);
    let cells = [(1, 0), (2, 0), (2, 1), (1, 0), (1, 0), (1, 0), (1, 0), (2, 1), (1, 0)];
    assert_eq!(fields(&html), cells.map(|(marks, weight)| format!("{marks}:NUMERICAL:={weight}")));
}

#[test]
fn a_teachers_words_and_names_stay_text() {
    let mut exercise = fixed(json!({"kind": "connected_nodes", "node": 1}), json!(["=a~b", "<i>", "c}#&"]));
    exercise.text = "Is {1:SA:=x} in <script> & ]]> @@PLUGINFILE@@?\u{0}\nSecond line".to_owned();
    let xml = xml_of(exercise);
    let html = texts(&xml, "questiontext").remove(0);
    let paragraphs = texts(html.split("<p><img").next().unwrap(), "p");
    assert_eq!(paragraphs, ["Is {1:SA:=x} in <script> & ]]> @@PLUGINFILE@@?", "Second line"]);
    assert!(!html.contains("<i>") && !html.contains("<script>"), "{html}");
    let [field] = fields(&html)[..] else { panic!("{html}") };
    // Moodle splits the options, decodes each once, and then shows it as HTML.
    let shown = |option: &str| {
        let decoded = unescape(option.trim_start_matches('=')).unwrap().into_owned();
        assert!(!decoded.contains('<') && !option.replace("&#", "").contains('#'), "{option}");
        format!("{} {}", option.starts_with('='), unescape(&decoded).unwrap())
    };
    let options: Vec<String> = field.strip_prefix("1:MULTIRESPONSE:").unwrap().split('~').map(shown).collect();
    assert_eq!(options, ["true =a~b", "false <i>", "true c}#&", "false none of them"]);
}

#[test]
fn a_matrix_with_too_many_fields_is_refused() {
    let graph = json!({"nodes": 31, "edges": []});
    let problem =
        json!({"graph": graph, "encoding": "incident", "operations": [], "question": {"kind": "print_graph"}});
    let exercises = vec![Source::Fixed(serde_json::from_value(problem).unwrap()).into()];
    assert_eq!(
        moodle_xml(&ExerciseSet { exercises, ..ExerciseSet::default() }).unwrap_err().to_string(),
        "Exercise 1 asks for a matrix of 31 nodes. In Moodle each cell is a field, so the limit there is 30 nodes."
    );
}
