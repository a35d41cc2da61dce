//! A user's labels: reading corrections, training on them, and never overruling them.

use graphmoot_core::dataset::{Answer, AnswerKey, CaseId, Corrections, Dataset, Node, Split};
use graphmoot_core::gmagent::{
    Accuracy, Agent, AnalysisState, Event, GnnKind, LabelSource, Options, Settings, TrainedAgent, UserLabels,
    cases_to_label,
};
use graphmoot_core::import::{File, read_corrections};

const CLASSES: [&str; 3] = ["cats", "dogs", "sea birds"];

/// Node `n` is of class `n % 3`, and the last `unlabelled` nodes lack their labels.
fn graph(node_count: usize, unlabelled: usize) -> Dataset {
    let node = |index: usize| Node {
        id: format!("n{index}"),
        labels: Vec::from_iter((index + unlabelled < node_count).then(|| CLASSES[index % 3].to_owned())),
        ..Node::default()
    };
    Dataset { nodes: (0..node_count).map(node).collect(), ..Dataset::default() }
}

fn corrections(labels: &[(&str, &str)]) -> Corrections {
    labels.iter().map(|&(id, label)| (id.to_owned(), [label.to_owned()].into())).collect()
}

/// An analysis whose one agent takes every node for a cat.
fn analysis(dataset: &Dataset, options: &Options) -> (AnalysisState, Settings) {
    let settings = options.settings(dataset).unwrap();
    let supervision = settings.supervision(dataset).unwrap();
    let agent = TrainedAgent {
        agent: Agent::plain(GnnKind::Gcn).into(),
        probabilities: vec![vec![0.8, 0.1, 0.1]; dataset.nodes.len()],
        attention: Vec::new(),
        record: Default::default(),
    };
    let mut state = AnalysisState::default();
    state.apply(Event::Posed { question: supervision.question });
    state.apply(Event::Trained { agent });
    state.apply(state.route(&settings, &supervision.validation));
    (state, settings)
}

fn first_in(state: &AnalysisState, split: Split) -> CaseId {
    state.question.cases().find(|&case| state.split(case) == split && case.index() % 3 == 1).unwrap()
}

#[test]
fn a_given_label_stands_unless_the_user_asked_to_test_it() {
    let dog_in = |split, dataset: &Dataset, options: &Options| {
        let (state, settings) = analysis(dataset, options);
        let label = UserLabels::of(&state.question, &settings).final_label(&state, dataset, first_in(&state, split));
        assert_eq!(label.confidence == 1.0, label.source.is_users());
        (label.labels.concat(), label.source)
    };
    let given = ("dogs".to_owned(), LabelSource::Given);
    let predicted = ("cats".to_owned(), LabelSource::Predicted);
    let usual = Options::default();
    let mut partly_labelled = graph(600, 100);
    for split in [Split::Train, Split::Validation, Split::Test] {
        assert_eq!(dog_in(split, &partly_labelled, &usual), given, "{split}");
    }
    assert_eq!(dog_in(Split::Unlabelled, &partly_labelled, &usual), predicted);
    assert_eq!(dog_in(Split::Validation, &graph(600, 0), &usual), given);
    assert_eq!(dog_in(Split::Test, &graph(600, 0), &usual), predicted);
    let few = Options { labels_per_class: Some(2), ..Options::default() };
    assert_eq!(dog_in(Split::Test, &partly_labelled, &few), predicted);
    partly_labelled.nodes[1].split = Some(Split::Test);
    assert_eq!(dog_in(Split::Test, &partly_labelled, &usual), predicted);
}

#[test]
fn corrected_nodes_are_trained_on_and_no_other_node_changes_split() {
    for (dataset, labels_per_class) in [(graph(600, 100), None), (graph(90, 60), None), (graph(90, 9), Some(2))] {
        let options = Options { labels_per_class, ..Options::default() };
        let (before, _) = analysis(&dataset, &options);
        let first_of = |split| before.question.cases().find(|&case| before.split(case) == split);
        let splits = [Split::Train, Split::Validation, Split::Test, Split::Unlabelled];
        let cases: Vec<CaseId> = splits.into_iter().filter_map(first_of).collect();
        let labels: Vec<_> = cases.iter().map(|case| (dataset.nodes[case.index()].id.as_str(), "dogs")).collect();
        let (after, settings) = analysis(&dataset, &Options { corrections: corrections(&labels), ..options });
        let train = settings.supervision(&dataset).unwrap().train;
        let key = AnswerKey::of(&dataset, &after.question);
        let user_labels = UserLabels::of(&after.question, &settings);
        for case in after.question.cases() {
            let is_corrected = cases.contains(&case);
            assert_eq!(after.split(case), if is_corrected { Split::Train } else { before.split(case) });
            assert_eq!(user_labels.final_label(&after, &dataset, case).source == LabelSource::Corrected, is_corrected);
        }
        assert_eq!(after.question.is_cross_validated, before.question.is_cross_validated);
        for case in cases {
            assert!(train.contains(&(case, Answer::of([1]))));
            assert!(!key.answers.contains_key(&case));
            assert!(key.cross_validated.get(&case).is_none_or(|answer| *answer == Answer::of([1])));
        }
    }
}

#[test]
fn a_hidden_label_stays_hidden_when_its_correction_is_withdrawn() {
    let dataset = graph(90, 0);
    let options = Options { labels_per_class: Some(2), ..Options::default() };
    let hidden = first_in(&analysis(&dataset, &options).0, Split::Test);
    let corrections = corrections(&[(&dataset.nodes[hidden.index()].id, "sea birds")]);
    let (state, settings) = analysis(&dataset, &Options { corrections, ..options });
    let mut user_labels = UserLabels::of(&state.question, &settings);
    user_labels.corrections = Corrections::default();
    assert_eq!(user_labels.final_label(&state, &dataset, hidden).labels, ["cats"]);
    assert_eq!(cases_to_label(&state.question, &settings).count(), 84);
}

#[test]
fn the_accuracy_is_unknown_with_too_few_labels_and_else_follows_the_calibration() {
    let accuracy = |dataset: &Dataset| {
        let (state, settings) = analysis(dataset, &Options::default());
        Accuracy::of(&state, dataset, &settings)
    };
    // With as many labels of each class, the vote would also be shifted towards the classes that it predicts.
    let graph = |node_count, unlabelled| {
        let mut dataset = graph(node_count, unlabelled);
        dataset.nodes[1].labels = vec![CLASSES[2].to_owned()];
        dataset
    };
    assert_eq!(accuracy(&graph(600, 591)).estimated, None);
    // The agent claims 80%, and is right about a third of the nodes.
    let estimate = accuracy(&graph(600, 450)).estimated.unwrap();
    assert!(estimate.low < 1.0 / 3.0 && 1.0 / 3.0 < estimate.high && estimate.high < 0.5, "{estimate:?}");

    let dataset = graph(600, 591);
    let corrections = (9..150).map(|index| (format!("n{index}"), [CLASSES[index % 3].to_owned()].into())).collect();
    let (state, settings) = analysis(&dataset, &Options { corrections, ..Options::default() });
    let from_corrections = Accuracy::of(&state, &dataset, &settings).estimated.unwrap();
    assert!((from_corrections.low - estimate.low).abs() < 1e-9 && from_corrections.high > 0.6, "{from_corrections:?}");
}

fn read(text: &str, dataset: &Dataset) -> Result<Corrections, String> {
    let file = File { name: "fixes.csv", bytes: text.as_bytes() };
    read_corrections(file, dataset).map(|(corrections, _)| corrections).map_err(|error| error.to_string())
}

#[test]
fn a_file_of_corrections_reads_as_it_was_written_or_as_people_save_it() {
    let mut dataset = graph(9, 3);
    dataset.nodes[0].id = "=a,\"b\"".to_owned();
    dataset.nodes[0].labels.push("-x".to_owned());
    let mut written = corrections(&[("n7", "sea birds")]);
    written.set(dataset.nodes[0].id.clone(), ["-x".to_owned(), "dogs".to_owned()].into());
    assert_eq!(read(&written.csv(), &dataset), Ok(written));
    let saved = "\u{feff}My labels\r\n\r\nNote;Label;ID\r\nx;Sea_Birds;n7\r\n;;n6\r\n;NA;n5\r\n;sea birds;n7\r\n";
    assert_eq!(read(saved, &dataset), Ok(corrections(&[("n7", "sea birds")])));
    let beside_old_labels = "id,label,New label\nn1,dogs,cats\nn2,sea birds,\n";
    assert_eq!(read(beside_old_labels, &dataset), Ok(corrections(&[("n1", "cats")])));
}

#[test]
fn a_graph_without_labels_is_corrected_to_the_classes_that_it_only_lists() {
    let dataset = Dataset { listed_classes: CLASSES.map(str::to_owned).to_vec(), ..graph(30, 30) };
    let corrections = read("id,label\nn4,dogs\n", &dataset).unwrap();
    let settings = Options { corrections, ..Options::default() }.settings(&dataset).unwrap();
    let supervision = settings.supervision(&dataset).unwrap();
    assert_eq!(supervision.train, [(CaseId(4), Answer::of([1]))]);
    assert_eq!(supervision.question.open_cases().count(), 29);
}

#[test]
fn a_bad_file_of_corrections_names_its_line() {
    for (text, error) in [
        ("id,label\nn1,cats\nn99,cats\n", "line 3: the graph has no node \"n99\""),
        ("id,label\n\nn1,fish\n", "line 3: \"fish\" is not one of the classes, which are \"cats\", \"dogs\""),
        ("id,label\nn1,cats\nn2,cats\nn1,dogs\n", "line 4: \"n1\" has a different label on line 2"),
        ("id,label\nn1,cats|dogs\n", "line 2: \"n1\" is given several labels"),
        ("id,label\n,cats\n", "line 2: this label has no id"),
        ("id,prediction\nn1,cats\n", "line 1: the header must name `id` and `label`"),
    ] {
        let message = read(text, &graph(9, 3)).unwrap_err();
        assert!(message.starts_with(&format!("fixes.csv, {error}")), "{message}");
    }
}

#[test]
fn a_file_that_can_correct_nothing_says_why() {
    let file = File { name: "fixes.csv", bytes: b"id,label,correction\nn1,cats,\n" };
    let (_, notes) = read_corrections(file, &graph(9, 3)).unwrap();
    assert_eq!(notes, ["fixes.csv corrects nothing: its column \"correction\" was read, and is empty."]);
    assert!(read("id,label\nn1,cats\n", &graph(9, 9)).unwrap_err().ends_with("list them in a labels.csv"));
}
