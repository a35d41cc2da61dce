//! The files that a user takes away from an analysis.

use std::collections::HashMap;

use graphmoot_core::dataset::{Dataset, Split, Types};
use graphmoot_core::gmagent::{AnalysisState, LabelledGraph, Preset, UserLabels, predictions_csv};
use graphmoot_core::import::{Columns, File, read_graph_file};

use crate::folders::{labels, load};
use crate::gmagent::{dataset, debate_on, settings_of};

fn analysed(dataset: &Dataset) -> AnalysisState {
    debate_on(dataset, settings_of(Preset::Default), &["cccc"], "").0
}

fn user_labels(state: &AnalysisState) -> UserLabels {
    UserLabels::of(&state.question, &settings_of(Preset::Default))
}

/// Each row of `predictions.csv`, by column.
fn rows(state: &AnalysisState, dataset: &Dataset) -> Vec<HashMap<String, String>> {
    let text = predictions_csv(state, dataset, &user_labels(state));
    assert_eq!(text.lines().count(), dataset.nodes.len() + 1);
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_classes_probabilities_agree_with_the_prediction_whoever_decided_it() {
    let pets = dataset(6);
    for (preset, rounds) in [(Preset::Paper, &["bbbb", "ccbb", "ccbb", "ccbb"][..]), (Preset::Default, &["dddd"])] {
        let (state, _) = debate_on(&pets, settings_of(preset), rounds, "");
        let rows = rows(&state, &pets);
        assert_eq!(
            [&rows[0]["decided_by"], &rows[1]["label_source"], &rows[4]["label_source"]],
            ["panel", "given", "predicted"]
        );
        for row in rows {
            let of = |class: &str| row[&format!("p_{class}")].parse::<f64>().unwrap();
            let shares = ["birds", "cats", "dogs"].map(of);
            assert!((shares.iter().sum::<f64>() - 1.0).abs() < 2e-4, "{row:?}");
            assert_eq!(row[&format!("p_{}", row["prediction"])], row["confidence"], "{row:?}");
            assert_eq!(row[&format!("p_{}", row["runner_up"])], row["runner_up_probability"], "{row:?}");
            assert!(of(&row["prediction"]) > of(&row["runner_up"]), "{row:?}");
            assert_eq!(shares.iter().filter(|&&share| share > of(&row["runner_up"])).count(), 1, "{row:?}");
        }
    }
}

#[test]
fn no_class_takes_anothers_column_and_no_text_is_a_formula() {
    let mut pets = dataset(6);
    for (node, label) in pets.nodes.iter_mut().zip(["Cat", "cat", "cat_2"].iter().cycle()) {
        node.labels = vec![(*label).to_owned()];
    }
    pets.nodes[1].text = "\n =SUM(A1)\r\nand\0more".to_owned();
    let row = &rows(&analysed(&pets), &pets)[1];
    let cells = ["p_Cat", "p_cat_3", "p_cat_2", "text"].map(|column| &row[column]);
    assert_eq!(cells, ["0.0000", "1.0000", "0.0000", "'=SUM(A1) and more"]);
}

fn read_back(name: &str, text: &str, columns: &Columns) -> (Dataset, Vec<String>) {
    let imported = read_graph_file(File { name, bytes: text.as_bytes() }).unwrap();
    let (dataset, report, _) = imported.into_dataset("pets", columns).unwrap();
    (dataset, report.notes)
}

#[test]
fn the_labelled_graph_reads_back_as_the_users_own_data_and_its_predictions_only_on_request() {
    let mut pets = dataset(11);
    for node in &mut pets.nodes {
        node.text = format!("<b>\"{}\" & ]]>\n\t'more'", node.id);
    }
    for node in &mut pets.nodes[9..] {
        node.labels.clear();
        node.split = None;
    }
    pets.nodes[1].id = "a \"b\"\n<c> &amp;".to_owned();
    pets.node_types = Types::of((0..12).map(|node| ["tame", "wild & free"][node % 2])).unwrap();
    let state = analysed(&pets);
    let user_labels = user_labels(&state);
    let graph = LabelledGraph::of(&state, &pets, &user_labels).unwrap();
    for (name, text) in [("labelled.graphml", graph.graphml()), ("labelled.gexf", graph.gexf())] {
        let (read, notes) = read_back(name, &text, &Columns::default());
        assert_eq!(read, pets, "{name}");
        assert!(notes.iter().any(|note| note.contains("an earlier analysis's results")), "{notes:?}");

        let (read, _) = read_back(name, &text, &Columns { label: Some("prediction".to_owned()), ..Columns::default() });
        assert_eq!(labels(&read)[9..], ["birds"; 3]);
        assert_eq!(read.nodes[4].split, Some(Split::Test));
    }
    // The panel made the first node a cat, which is the second class.
    assert!(graph.gexf().lines().any(|line| line.contains(r#"id="n0""#) && line.contains(r#"r="230" g="159" b="0""#)));
}

#[test]
fn characters_that_xml_cannot_hold_get_stand_ins_and_no_two_ids_become_one() {
    let mut pets = dataset(6);
    let ids = ["a\u{1}", "a\u{2}", "a␁", "\u{fffe}", "\u{ffff}"];
    for (node, id) in pets.nodes.iter_mut().zip(ids) {
        node.id = id.to_owned();
        node.text = "bell \u{7} and \0".to_owned();
    }
    let state = analysed(&pets);
    let user_labels = user_labels(&state);
    let graph = LabelledGraph::of(&state, &pets, &user_labels).unwrap();
    for (name, text) in [("labelled.graphml", graph.graphml()), ("labelled.gexf", graph.gexf())] {
        assert!(!text.contains(|letter: char| letter.is_control() && letter != '\n'));
        let (read, _) = read_back(name, &text, &Columns::default());
        let read_ids: Vec<&str> = read.nodes.iter().map(|node| node.id.as_str()).collect();
        assert_eq!(read_ids, ["a␁_", "a␂", "a␁", "\u{fffd}", "\u{fffd}_", "n5", "n6"]);
        assert_eq!((read.nodes[0].text.as_str(), &read.edges), ("bell ␇ and ␀", &pets.edges));
    }
}

#[test]
fn a_folder_is_read_as_before_once_results_are_written_to_it() {
    let (graph, summary) = load(&[
        ("people.csv", "id,label\na,x\nb,y\nc,\n"),
        ("links.csv", "source,target\na,b\n"),
        ("predictions.csv", "source,target,prediction\na,c,yes\n"),
        ("missing_links.csv", "source,target\nb,c\n"),
        ("labelled.graphml.old", ""),
        ("report.json", "{}"),
    ]);
    assert_eq!((graph.nodes.len(), graph.edges.len(), summary.report.notes), (3, 1, Vec::new()));
}
