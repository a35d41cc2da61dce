//! Reading an outside model's predictions, and the agent that they make.

use graphmoot_core::dataset::{AnswerKey, CaseId, Dataset, Node, Split, Supervision, Task};
use graphmoot_core::gmagent::{
    Agent, AnalysisState, AnyAgent, Event, GnnKind, OutsideAgent, OutsideRecord, Preset, Report, TrainedAgent,
    UserLabels, predictions_csv,
};
use graphmoot_core::graph::NodeId;
use graphmoot_core::import::{File, read_opinions};
use graphmoot_core::stats::Metric;

use crate::gmagent::settings_of;

const CLASSES: [&str; 3] = ["Birds", "Neural_Networks", "cs.CL"];
const EVEN: [f32; 3] = [1.0 / 3.0; 3];

/// Nodes 0 to 5 are tested, 6 to 29 validate, and the rest train.
fn dataset(classes: &[&str]) -> Dataset {
    let node = |id: usize| Node {
        id: id.to_string(),
        labels: classes[id % classes.len()].split('|').map(str::to_owned).collect(),
        split: Some(match id {
            0..6 => Split::Test,
            6..30 => Split::Validation,
            _ => Split::Train,
        }),
        ..Node::default()
    };
    Dataset { nodes: (0..40).map(node).collect(), ..Dataset::default() }
}

fn agent_of(text: &str, dataset: &Dataset) -> Result<(TrainedAgent, String), String> {
    let file = File { name: "mine.csv", bytes: text.as_bytes() };
    let (opinions, notes) = read_opinions(file, dataset).map_err(|error| error.to_string())?;
    let outside = OutsideAgent { name: "mine".to_owned(), opinions_id: String::new() };
    let supervision = Supervision::of(dataset, Task::Node, 0).unwrap();
    Ok((TrainedAgent::of_opinions(&outside, &opinions, &supervision), notes.join("\n")))
}

#[track_caller]
fn assert_rows<const N: usize>(text: &str, classes: &[&str], expected: &[[f32; N]]) {
    let rows = agent_of(text, &dataset(classes)).unwrap().0.probabilities;
    let are_close = rows.iter().flatten().zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(are_close && rows[0].len() == N, "{text}: {:?}", &rows[..expected.len()]);
}

#[test]
fn an_answer_may_name_a_class_that_only_labels_csv_lists() {
    let dataset = Dataset { listed_classes: vec!["video".to_owned()], ..dataset(&CLASSES) };
    let file = File { name: "mine.csv", bytes: b"id,prediction\n0,Video\n" };
    let (opinions, _) = read_opinions(file, &dataset).unwrap();
    assert_eq!(opinions.classes.last().unwrap(), "video");
    assert!(opinions.by_node[0].is_some());
}

#[test]
fn a_bare_label_stays_the_answer_but_is_less_sure_among_other_labels() {
    let edges = [[0, 1], [0, 2], [0, 3]].map(|ends| ends.map(NodeId)).to_vec();
    let dataset = Dataset { edges, ..dataset(&CLASSES) };
    let rows = agent_of("id,prediction\n0,Birds\n1,cs.CL\n2,cs.CL\n4,Birds\n", &dataset).unwrap().0.probabilities;
    assert!(0.7 < rows[0][0] && rows[0][0] < 0.9 && rows[0][2] > 10.0 * rows[0][1], "{:?}", rows[0]);
    assert_eq!(rows[3], EVEN);
    assert!(rows[4][0] > 0.98, "{:?}", rows[4]);
}

/// With a GCN that says the second class for every node.
fn state_with(text: &str, dataset: &Dataset) -> AnalysisState {
    let supervision = Supervision::of(dataset, Task::Node, 0).unwrap();
    let outside = agent_of(text, dataset).unwrap().0;
    let probabilities = vec![vec![0.2, 0.6, 0.2]; dataset.nodes.len()];
    let gcn = TrainedAgent { agent: Agent::plain(GnnKind::Gcn).into(), probabilities, ..outside.clone() };
    let mut state = AnalysisState::default();
    state.apply(Event::Posed { question: supervision.question.clone() });
    state.apply(Event::Trained { agent: gcn });
    state.apply(Event::Trained { agent: outside });
    state.apply(state.route(&settings_of(Preset::Paper), &supervision.validation));
    state
}

fn predictions_of(state: &AnalysisState, dataset: &Dataset) -> String {
    predictions_csv(state, dataset, &UserLabels::of(&state.question, &settings_of(Preset::Paper)))
}

#[test]
fn labels_are_softened_and_stay_the_answer_whatever_their_confidence() {
    let text = "My model\nID;Prediction;Confidence;label\n0;birds;;cs.CL\n1;neural networks;0,6;\n2.0;CS.CL;0;\n\
                3;;0.9;\n4;NA;;\n5;Birds|cs.CL;100%;\n";
    let expected = [[0.987, 0.007, 0.007], [0.2, 0.6, 0.2], [0.33, 0.33, 0.34], EVEN, EVEN, [0.495, 0.01, 0.495], EVEN];
    assert_rows(text, &CLASSES, &expected);
    assert_rows("id,prediction\n0,a|c\n1,\n", &["a|b", "c"], &[[0.9, 0.1, 0.9], [0.5; 3]]);
    assert_rows("id,prediction\n0,cs.LG\n1,AI\n", &["arxiv cs ai", "arxiv cs lg"], &[[0.01, 0.99], [0.99, 0.01]]);
    assert_rows("id,prediction\n0,1.0\n1,-1\n", &["-1", "1"], &[[0.01, 0.99], [0.99, 0.01]]);
}

#[test]
fn probabilities_are_read_by_their_columns_names() {
    let text = "id,label,cs.CL,birds,year\n0,Birds,0.7,0.3,1999\n1,,0.1,0,2001\n2,,0.9,0.6,\n3,,,,\n";
    assert_rows(text, &CLASSES, &[[0.3, 0.0, 0.7], [0.3, 0.3, 0.4], [0.4, 0.0, 0.6], EVEN]);
    assert_rows("id,P(spam)\n0,0.2\n", &["ham", "spam"], &[[0.8, 0.2]]);
    // In Graphmoot's own columns: the user gave the first label, and the second goes against its probabilities.
    let own = "id,prediction,confidence,label_source,model_prediction,p_net,p_text,text\n\
               0,text,1,given,net,0,1,Hi\n1,text,0.8,predicted,text,0.7,0.3,Hi\n2,net,0.6,predicted,net,0.6,0.4,Hi\n";
    assert_rows(own, &["net", "text"], &[[0.99, 0.01], [0.2, 0.8], [0.6, 0.4]]);
}

#[test]
fn a_few_answers_outside_the_classes_are_left_out_and_counted() {
    let rows: String = (2..10).map(|id| format!("{id},Birds\n")).collect();
    let (agent, notes) = agent_of(&format!("id,prediction\n0,cs.GL\n1,Fish\n{rows}"), &dataset(&CLASSES)).unwrap();
    assert_eq!([0, 1, 2].map(|case| agent.abstains_on(CaseId(case))), [true, true, false]);
    assert!(notes.contains("Read opinions on 8 of the 40 nodes from \"prediction\""), "{notes}");
    assert!(
        notes.contains("On 2 lines, the first being line 2") && notes.contains("\"Fish\" and \"cs.GL\""),
        "{notes}"
    );
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_the_cause() {
    let errors = [
        "",
        "node number,prediction\n0,Birds\n",
        "id,guess\n0,Birds\n",
        "id,prediction\n0,Birds\n99,Birds\n",
        "id,prediction\n,Birds\n",
        "id,prediction\n0,Birds\n1,Birds\n0,cs.CL\n",
        "id,prediction\n0,Birds\n1,Nueral Network\n",
        "id,prediction\n0,Birds\n1,NN\n2,CL\n",
        "id,prediction\n0,\n",
        "id,prediction,confidence\n0,Birds,85\n",
        "id,Birds,cs.CL\n0,-1.2,0.3\n",
        "id,Birds,cs.CL,Neural_Netwroks\n0,0.1,0.1,0.8\n",
        "id,Birds,cs.CL,birds\n0,0.1,0.1,0.8\n",
    ];
    let errors = errors.map(|text| agent_of(text, &dataset(&CLASSES)).unwrap_err());
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn an_abstention_is_no_conflict_no_class_and_a_miss_in_the_agents_own_score() {
    let dataset = dataset(&CLASSES);
    let state = state_with("id,prediction\n0,Birds\n1,Neural_Networks\n", &dataset);
    assert_eq!(state.conflicts, Some(vec![CaseId(0)]));
    assert_eq!(state.gnns.vote(CaseId(3)).answer.classes(), [1]);

    let file = predictions_of(&state, &dataset);
    let rows: Vec<Vec<&str>> = file.lines().map(|line| line.split(',').collect()).collect();
    let column = rows[0].iter().position(|&name| name == "mine").unwrap();
    assert_eq!([1, 2, 3].map(|row| rows[row][column]), ["Birds", "Neural_Networks", ""]);

    let key = AnswerKey::of(&dataset, &state.question);
    let report = Report::of(&state, &dataset, &key, &settings_of(Preset::Paper), None);
    // Its precision is 1, and its recall 2 of 6.
    assert_eq!(report.scores["mine"][&Metric::MicroF1], 0.5);
    assert!(report.findings()[0].starts_with("mine has no opinion on 4 of the 6 nodes"), "{:?}", report.findings());
}

#[test]
fn opinions_that_repeat_the_known_labels_get_a_warning() {
    let dataset = dataset(&CLASSES);
    let warning_if_wrong_on = |wrong: &[usize]| {
        let row = |id: usize| format!("{id},{}\n", CLASSES[(id + usize::from(wrong.contains(&id))) % 3]);
        let text = format!("id,prediction\n{}", (0..40).map(row).collect::<String>());
        OutsideRecord::all(&state_with(&text, &dataset), &dataset)[0].warning()
    };
    assert!(warning_if_wrong_on(&[0, 1]).unwrap().contains("right on 100.0% of the 24 labelled nodes"));
    assert_eq!(warning_if_wrong_on(&[6, 7, 8]), None);
}

#[test]
fn a_name_may_not_be_that_of_an_agent_or_of_a_column() {
    let dataset = dataset(&CLASSES);
    let file = predictions_of(&state_with("id,prediction\n0,Birds\n", &dataset), &dataset);
    let columns = file.lines().next().unwrap().split(',').filter(|&name| name != "mine");
    for name in columns.chain(["GAT", "sage", "Final", "", "=cmd", "a,b", "gcn:minilm"]) {
        assert!(OutsideAgent::check_name(name).is_err(), "{name}");
    }
    assert_eq!(OutsideAgent::check_name("gpt-3.5"), Ok(()));
}

#[test]
fn a_gnn_is_stored_by_its_name_alone_and_an_outside_agent_is_marked() {
    let agents = [Agent::plain(GnnKind::Gcn).into(), AnyAgent::Outside { outside: "mine".to_owned() }];
    let json = r#"["gcn",{"outside":"mine"}]"#;
    assert_eq!(serde_json::to_string(&agents).unwrap(), json);
    assert_eq!(serde_json::from_str::<[AnyAgent; 2]>(json).unwrap(), agents);
}

#[test]
fn a_class_without_a_column_is_named_and_refused_beside_a_column_without_a_class() {
    let listed_classes = ["editors", "games", "mail", "sound"].map(str::to_owned).to_vec();
    let nodes = vec![Node { id: "a".to_owned(), ..Node::default() }];
    let listed = Dataset { nodes, listed_classes, ..Dataset::default() };
    let read = |text: &str, dataset: &Dataset| {
        let result = read_opinions(File { name: "mine.csv", bytes: text.as_bytes() }, dataset);
        result.map(|(_, notes)| notes.join(" ")).map_err(|error| error.to_string())
    };
    let error = read("id,games,mail,audio,text_editors\na,0.1,0.1,0.7,0.1\n", &listed).unwrap_err();
    let both = "no column for \"editors\" and \"sound\", and the probabilities under \"audio\" and \"text_editors\"";
    assert!(error.contains(both), "{error}");
    let notes = read("id,games,mail,remark\na,0.1,0.1,hard\n", &listed).unwrap();
    assert!(notes.contains("has no column for \"editors\" and \"sound\""), "{notes}");
    assert!(read("id,games,mail,sound,editors,other\na,0.1,0.1,0.1,0.1,0.6\n", &listed).is_ok());

    let without_classes = Dataset { listed_classes: Vec::new(), ..listed };
    for text in ["id,prediction\na,games\n", "id,games,mail\na,0.1,0.9\n"] {
        assert!(read(text, &without_classes).unwrap_err().ends_with("list them in a labels.csv"));
    }
}

#[test]
fn an_agent_with_opinions_on_no_scored_node_has_no_score() {
    let mut dataset = dataset(&CLASSES);
    dataset.nodes.push(Node { id: "new".to_owned(), ..Node::default() });
    for (id, sentence) in [("new", "cannot learn how far to trust it"), ("6", "no opinion on any scored node")] {
        let state = state_with(&format!("id,prediction\n{id},Birds\n"), &dataset);
        let key = AnswerKey::of(&dataset, &state.question);
        let report = Report::of(&state, &dataset, &key, &settings_of(Preset::Paper), None);
        assert_eq!(Vec::from_iter(report.scores.keys()), ["final", "gcn", "gnn_vote"]);
        let findings = report.findings().join(" ");
        assert!(findings.contains(sentence) && !findings.contains("as missed"), "{findings}");
    }
}
