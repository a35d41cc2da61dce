use std::collections::{BTreeMap, BTreeSet};

use graphmoot_core::dataset::{AnswerKey, Dataset, LinkPlan, Node, Split, Supervision, Target, Task, Types};
use graphmoot_core::gmagent::{Describer, Options, Preset};
use graphmoot_core::graph::NodeId;
use graphmoot_core::graph::generate::erdos_renyi;
use graphmoot_core::random::{Purpose, Stream};
use strum::VariantArray;

fn labelled(labels: impl IntoIterator<Item = &'static str>) -> Dataset {
    let node = |(id, labels): (usize, &str)| Node {
        id: id.to_string(),
        text: format!("text {id}"),
        labels: labels.split_terminator('|').map(str::to_owned).collect(),
        split: None,
    };
    Dataset { nodes: labels.into_iter().enumerate().map(node).collect(), ..Dataset::default() }
}

fn split_counts(supervision: &Supervision) -> Vec<usize> {
    Split::VARIANTS
        .iter()
        .map(|wanted| supervision.question.splits.iter().filter(|split| *split == wanted).count())
        .collect()
}

fn of_nodes(dataset: &Dataset, seed: u64) -> Supervision {
    Supervision::of(dataset, Task::Node, seed).unwrap()
}

#[test]
fn labelled_nodes_are_split_60_20_20_by_the_seed() {
    let data = labelled((0..103).map(|node| if node < 100 { ["a", "b"][node % 2] } else { "" }));
    assert_eq!(split_counts(&of_nodes(&data, 0)), [60, 20, 20, 3, 0]);
    assert_ne!(of_nodes(&data, 0).question.splits, of_nodes(&data, 1).question.splits);
}

#[test]
fn a_given_split_without_validation_lends_a_fifth_and_types_without_labels_are_context() {
    let mut data = labelled((0..110).map(|node| if node < 100 { ["a", "a|b"][node % 2] } else { "" }));
    data.nodes
        .iter_mut()
        .zip(0..100)
        .for_each(|(node, rank)| node.split = Some(if rank < 30 { Split::Train } else { Split::Test }));
    data.node_types = Types::of((0..110).map(|node| if node < 102 { "movie" } else { "actor" })).unwrap();
    let supervision = of_nodes(&data, 0);
    assert_eq!(
        (split_counts(&supervision), supervision.question.target),
        (vec![24, 6, 70, 2, 8], Target::SeveralLabels)
    );
}

fn by_default(dataset: &Dataset) -> Supervision {
    Options::default().settings(dataset).unwrap().supervision(dataset).unwrap()
}

#[test]
fn labelling_more_nodes_moves_no_other_between_splits() {
    let with_labels = |count| labelled((0..900).map(|node| if node < count { ["a", "b"][node % 2] } else { "" }));
    let [fewer, more, all] = [400, 450, 900].map(|count| by_default(&with_labels(count)).question.splits);
    assert_eq!(fewer[..400], more[..400]);
    assert_eq!(more[..450], all[..450]);
    assert!(fewer.contains(&Split::Validation) && fewer.contains(&Split::Test));
}

#[test]
fn the_refit_learns_every_held_out_label_but_those_that_the_data_keeps_for_testing() {
    let mut data = labelled((0..900).map(|node| if node < 500 { ["a", "b"][node % 2] } else { "" }));
    for node in &mut data.nodes[..100] {
        node.split = Some(Split::Test);
    }
    let Supervision { train, for_refitting, .. } = by_default(&data);
    let mut learnt: Vec<usize> = train.iter().chain(&for_refitting).map(|(case, _)| case.index()).collect();
    learnt.sort_unstable();
    assert_eq!(learnt, Vec::from_iter(100..500));
}

#[test]
fn test_labels_do_not_reach_the_agents() {
    let data = labelled((0..50).map(|node| ["a", "b"][node % 2]));
    let mut changed = data.clone();
    let supervision = of_nodes(&data, 3);
    for (node, _) in
        changed.nodes.iter_mut().zip(&supervision.question.splits).filter(|(_, split)| **split == Split::Test)
    {
        node.labels = vec!["never seen".into(), "a".into()];
    }
    assert_eq!(supervision, of_nodes(&changed, 3));
    let key = AnswerKey::of(&changed, &supervision.question);
    assert_eq!(key.answers.len(), 10);
    assert!(key.answers.keys().all(|&case| key.words(case).unwrap() == "a, never seen"));
}

fn supervised(dataset: &Dataset, options: Options) -> Supervision {
    options.settings(dataset).unwrap().supervision(dataset).unwrap()
}

#[test]
fn few_labels_are_all_trained_on_and_each_is_held_out_by_one_fold() {
    let data = labelled((0..100).map(|node| if node < 30 { ["a", "b", "c"][node % 3] } else { "" }));
    let supervision = supervised(&data, Options::default());
    assert_eq!(split_counts(&supervision), [30, 0, 0, 70, 0]);
    let mut held_out = supervision.folds.concat();
    held_out.sort();
    assert_eq!(held_out, supervision.train);
    assert_eq!(supervision.validation, supervision.train);
    for fold in &supervision.folds {
        assert_eq!(fold.iter().map(|(_, answer)| answer.first()).collect::<Vec<_>>(), [0, 0, 1, 1, 2, 2]);
    }
    let as_in_the_paper = supervised(&data, Options { preset: Some(Preset::Paper), ..Options::default() });
    assert_eq!(split_counts(&as_in_the_paper), [18, 6, 6, 70, 0]);
    let many = labelled((0..300).map(|node| ["a", "b", "c"][node % 3]));
    assert_eq!(split_counts(&supervised(&many, Options::default())), [180, 60, 60, 0, 0]);
}

#[test]
fn labels_per_class_are_seeded_and_all_other_labels_are_tested_on() {
    let mut data = labelled((0..61).map(|node| if node < 60 { ["a", "b"][node % 2] } else { "rare" }));
    data.nodes.iter_mut().for_each(|node| node.split = Some(Split::Validation));
    let with_seed = |seed| supervised(&data, Options { labels_per_class: Some(3), seed, ..Options::default() });
    let mut classes: Vec<usize> = with_seed(0).train.iter().map(|(_, answer)| answer.first()).collect();
    classes.sort_unstable();
    assert_eq!((classes, split_counts(&with_seed(0))), (vec![0, 0, 0, 1, 1, 1, 2], vec![7, 0, 54, 0, 0]));
    assert_eq!(with_seed(0), with_seed(0));
    assert_ne!(with_seed(0).train, with_seed(1).train);

    let refusal = |count, task| {
        Options { labels_per_class: Some(count), task: Some(task), ..Options::default() }
            .settings(&data)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(0, Task::Node).contains("at least 1"));
    assert!(refusal(3, Task::Link).contains("predicts links"));
}

#[test]
fn a_cross_validated_nodes_own_label_is_not_in_its_description() {
    let edges = erdos_renyi(12, 0.3, &mut Stream::new(0, Purpose::Graph, [0, 0])).edges();
    let data = Dataset { edges, ..labelled((0..12).map(|node| ["a", "b", "c"][node % 3])) };
    let settings = Options::default().settings(&data).unwrap();
    let describe = |data: &Dataset, case| {
        Describer::new(data, &settings.supervision(data).unwrap(), &settings).describe(case).description
    };
    for (case, _) in settings.supervision(&data).unwrap().validation {
        let mut changed = data.clone();
        changed.nodes[case.index()].labels = vec!["secret".to_owned()];
        assert_eq!(describe(&data, case), describe(&changed, case));
    }
}

#[test]
fn data_that_cannot_be_learnt_from_is_explained() {
    let cause = |data: &Dataset, task| Supervision::of(data, task, 0).unwrap_err().to_string();
    assert!(cause(&labelled(["", ""]), Task::Node).contains("no node has a label"));
    assert!(cause(&labelled(["a"; 9]), Task::Node).contains("nothing to tell apart"));
    assert!(cause(&labelled(["a"; 9]), Task::Link).contains("needs 10 to learn from"));
    let edges = erdos_renyi(9, 1.0, &mut Stream::new(0, Purpose::Graph, [0, 0])).edges();
    assert!(cause(&Dataset { edges, ..labelled(["a"; 9]) }, Task::Link).contains("too dense"));
}

fn typed_graph(seed: u64) -> Dataset {
    let edges = erdos_renyi(60, 0.12, &mut Stream::new(seed, Purpose::Graph, [0, 0])).edges();
    Dataset {
        node_types: Types::of((0..60).map(|node| ["gene", "drug", "drug"][node % 3])).unwrap(),
        edge_types: Types::of(
            edges.iter().map(|[u, v]| if u.0 % 3 == 0 || v.0 % 3 == 0 { "acts on" } else { "is like" }),
        )
        .unwrap(),
        edges,
        ..labelled([""; 60])
    }
}

#[test]
fn each_held_out_link_has_an_unlinked_pair_of_its_types_and_split() {
    for seed in 0..10 {
        let data = typed_graph(seed);
        let supervision = Supervision::of(&data, Task::Link, seed).unwrap();
        let question = &supervision.question;
        let answers = AnswerKey::of(&data, question).answers.into_iter().chain(supervision.validation.clone());
        let mut balance: BTreeMap<_, i32> = BTreeMap::new();
        for (case, answer) in answers {
            let ends = question.pairs[case.index()];
            assert_eq!(answer.is_link(), data.edges.contains(&ends));
            let types = BTreeSet::from(ends.map(|node| data.node_types.index(node.index())));
            *balance.entry((question.splits[case.index()], types)).or_default() +=
                if answer.is_link() { 1 } else { -1 };
        }
        assert!(balance.values().all(|&surplus| surplus == 0), "{balance:?}");
        assert!(question.pairs.is_sorted(), "{balance:?}");
        let fifth = data.edges.len() / 5;
        assert_eq!(
            (split_counts(&supervision), supervision.edges.len()),
            (vec![0, 2 * fifth, 2 * fifth, 0, 0], data.edges.len() - 2 * fifth)
        );
    }
}

/// The GNNs and the describer get their edges from the supervision alone. So if it, and every description with its
/// neighbours, walks and centralities, is the same whether the held-out pairs are links or not, none depends on them.
#[test]
fn a_held_out_link_is_in_no_message_passing_neighbour_list_walk_or_centrality() {
    let data = typed_graph(0);
    let settings = Options { task: Some(Task::Link), ..Options::default() }.settings(&data).unwrap();
    let supervision = Supervision::of(&data, Task::Link, 0).unwrap();
    let is_held_out = |ends: &[NodeId; 2]| supervision.question.pairs.contains(ends);
    assert!(!supervision.edges.iter().chain(&supervision.training_links).any(is_held_out));
    let visible_only =
        Dataset { edges: supervision.edges.clone(), edge_types: supervision.edge_types.clone(), ..data.clone() };
    let [with, without] = [&data, &visible_only].map(|data| Describer::new(data, &supervision, &settings));
    for case in supervision.question.cases() {
        let evidence = with.describe(case);
        let [a, b] = supervision.question.pairs[case.index()];
        assert_eq!(evidence, without.describe(case));
        assert!(!evidence.neighbours.contains(&a));
        assert!(!evidence.neighbours.contains(&b));
        assert!(evidence.description.chars().count() <= 2400);
        assert!(
            evidence
                .walks
                .iter()
                .flat_map(|walk| walk.windows(2))
                .all(|step| !is_held_out(&[step[0].min(step[1]), step[0].max(step[1])]))
        );
        let degree = supervision.edges.iter().filter(|ends| ends.contains(&a)).count();
        assert!(
            evidence.description.contains(&format!("Centrality of A: degree {degree},")),
            "{}",
            evidence.description
        );
    }
}

#[test]
fn the_datas_own_test_pairs_are_hidden_whatever_their_answers() {
    let data = typed_graph(1);
    let supervise = |is_link: bool| {
        let test_pairs = vec![([data.edges[0][1], data.edges[0][0]], is_link), ([NodeId(1), NodeId(2)], !is_link)];
        let links = LinkPlan {
            test_pairs,
            edge_type: Some("is like".to_owned()),
            validation_percent: 10,
            ..LinkPlan::default()
        };
        Supervision::of(&Dataset { links, ..data.clone() }, Task::Link, 0).unwrap()
    };
    let supervision = supervise(true);
    assert_eq!(supervision, supervise(false));
    assert!(!supervision.edges.contains(&data.edges[0]));
    assert_eq!(split_counts(&supervision)[2], 2);
    assert!(supervision.training_links.iter().flatten().all(|node| node.0 % 3 > 0));
}
