//! The decoder is tiny and has random weights, so all that it knows of a node comes through the projector.

use std::sync::Arc;

use graphmoot_core::dataset::{Answer, AnswerKey, CaseId, Dataset, LabelUse, Split, Supervision, Target, Task};
use graphmoot_core::gmagent::GnnKind;
use graphmoot_core::stats::auc;

use crate::files::ModelFiles;
use crate::gnn::job::{Frozen, LanguageInput, TrainingJob};
use crate::gnn::tests::{accuracy, communities, job, lock_libtorch_seed, train};
use crate::testing::fixture;

/// The features tell the communities apart, and the texts in the prompts do not.
fn graphgpt_job(dataset: &Dataset) -> TrainingJob {
    let decoder = ModelFiles::in_folder(&fixture("decoder/tiny-llama3")).unwrap();
    let texts = (0..dataset.nodes.len()).map(|node| ["one", "other"][node % 2].to_owned()).collect();
    let language = Some(Arc::new(LanguageInput { decoder, texts }));
    TrainingJob { language, ..job(dataset, Task::Node, GnnKind::GraphGpt) }
}

#[test]
fn it_learns_through_the_graph_tokens_and_fails_with_shuffled_ones() {
    let _lock = lock_libtorch_seed();
    let dataset = communities(300, false);
    let job = graphgpt_job(&dataset);
    let key = AnswerKey::of(&dataset, &job.graph.supervision.question);
    let (trained, _) = train(job);
    let accuracy = accuracy(&trained, Target::OneLabel, &key);
    assert!(accuracy > 0.9, "{accuracy}");
    let record = trained.record.graphgpt.unwrap();
    assert!(record.score_with_own_tokens.unwrap() > 0.9, "{record:?}");
    assert!(record.score_with_shuffled_tokens.unwrap() < 0.6, "{record:?}");
}

/// The tiny decoder's logits vary too little to cross one threshold for all labels, so each label is judged by its AUC.
#[test]
fn it_learns_each_of_several_labels() {
    let _lock = lock_libtorch_seed();
    let dataset = communities(510, true);
    let job = graphgpt_job(&dataset);
    let key = AnswerKey::of(&dataset, &job.graph.supervision.question);
    let (trained, _) = train(job);
    assert!(trained.record.threshold.is_some());
    for label in 0..4 {
        let probability = |case: &CaseId| f64::from(trained.probabilities[case.index()][label]);
        let auc = auc(key.answers.iter().map(|(case, truth)| (probability(case), truth.has(label)))).unwrap();
        assert!(auc > 0.9, "label {label}: {auc}, and the first rows are {:?}", &trained.probabilities[..3]);
    }
}

#[test]
fn graph_matching_beats_chance_only_where_the_graph_tells_the_texts() {
    let _lock = lock_libtorch_seed();
    let matching_accuracy = |text_of: fn(usize) -> &'static str| {
        let job = graphgpt_job(&communities(420, false));
        let decoder = job.language.as_ref().unwrap().decoder.clone();
        let texts = (0..420).map(|node| text_of(node).to_owned()).collect();
        let language = Some(Arc::new(LanguageInput { decoder, texts }));
        let record = train(TrainingJob { language, max_epochs: 30, ..job }).0.record.graphgpt.unwrap();
        assert_eq!(record.matching_pairs, 50);
        record.matching_accuracy.unwrap()
    };
    // A third of the pairs have the same text, so about five in six is the most.
    let by_community = matching_accuracy(|node| ["red", "green", "blue"][node % 3]);
    let all_alike = matching_accuracy(|_| "grey");
    assert!(by_community > 0.7, "{by_community}");
    assert!((0.3..0.7).contains(&all_alike), "{all_alike}");
}

#[test]
fn saved_weights_repeat_it_and_a_node_that_is_only_context_gets_no_opinion() {
    let _lock = lock_libtorch_seed();
    let job = TrainingJob { max_epochs: 3, ..graphgpt_job(&communities(60, false)) };
    let (trained, weights) = train(job.clone());
    let mut job = TrainingJob { saved: Some(weights), ..job };
    let (reused, _) = train(job.clone());
    assert!(reused.record.was_reused && !trained.record.was_reused);
    assert_eq!(reused.probabilities, trained.probabilities);
    assert_eq!(reused.record.graphgpt, trained.record.graphgpt);

    job.frozen = Some(Frozen { features: job.features[0].clone(), scaling: None });
    Arc::make_mut(&mut job.graph).supervision.question.splits[59] = Split::Context;
    let (frozen, _) = train(job);
    assert_eq!(frozen.probabilities[..56], trained.probabilities[..56]);
    assert!(frozen.abstains_on(CaseId(59)) && !trained.abstains_on(CaseId(59)));
}

#[test]
fn a_cross_validated_nodes_prediction_does_not_depend_on_its_own_label() {
    let _lock = lock_libtorch_seed();
    let dataset = communities(60, false);
    let honest = Supervision::of_nodes(&dataset, LabelUse::PerClass(3), 0).unwrap();
    let mut changed = honest.clone();
    let (case, label) = honest.train[0].clone();
    changed.train[0].1 = Answer::of([(label.first() + 1) % 3]);
    let [honest, changed] = [honest, changed].map(|supervision| {
        let mut job = TrainingJob { max_epochs: 4, ..graphgpt_job(&dataset) };
        Arc::make_mut(&mut job.graph).supervision = supervision;
        train(job).0.probabilities
    });
    assert_eq!(honest[case.index()], changed[case.index()]);
    assert_ne!(honest, changed);
}
