//! The pairs that link prediction holds out, and those that it offers as missing links.

use std::collections::BTreeSet;

use graphmoot_core::dataset::{
    Dataset, LinkCandidates, Negatives, Node, Split, Supervision, Target, Types, link_counts,
};
use graphmoot_core::gmagent::{
    Agent, AnalysisState, Event, GnnKind, GnnOutputs, MissingLinks, Preset, TrainedAgent, UserLabels,
    missing_links_csv, predictions_csv,
};
use graphmoot_core::graph::{Graph, Neighbours, NodeId, ordered};
use graphmoot_core::random::{Purpose, Stream};

use crate::gmagent::settings_of;

fn graph(texts: &[&str], edges: impl IntoIterator<Item = [u32; 2]>) -> Dataset {
    let node = |(id, text): (usize, &&str)| Node { id: format!("n{id}"), text: (*text).to_owned(), ..Node::default() };
    let edges = Graph::from_edges(texts.len() as u32, edges.into_iter().map(|ends| ends.map(NodeId))).edges();
    Dataset { nodes: texts.iter().enumerate().map(node).collect(), edges, ..Dataset::default() }
}

/// Groups of 20 nodes, with 600 asked pairs. Each pair is unlinked, and lies within a group.
fn asked_within_groups() -> Dataset {
    let mut stream = Stream::new(0, Purpose::Graph, [0, 0]);
    let mut within_group = |node: u32| ordered([node, node / 20 * 20 + stream.below(20) as u32]);
    let mut data = graph(&[""; 1000], Vec::from_iter((0..5000).map(|edge| within_group(edge % 1000))));
    let pairs = (0..1000).map(|node| within_group(node).map(NodeId));
    data.links.candidates = pairs.filter(|ends| ends[0] != ends[1] && !data.edges.contains(ends)).take(600).collect();
    data
}

#[test]
fn the_unlinked_pairs_that_are_held_out_lie_as_close_as_the_asked_ones() {
    let data = asked_within_groups();
    let close_share = |negatives: Negatives| {
        let Supervision { question, validation, edges, .. } = Supervision::of_links(&data, negatives, 0).unwrap();
        let neighbours = Neighbours::new(data.nodes.len(), &edges);
        let unlinked = validation.iter().filter(|(_, answer)| !answer.is_link());
        let unlinked: Vec<_> = unlinked.map(|(case, _)| question.pairs[case.index()]).collect();
        assert!(unlinked.iter().all(|ends| !data.edges.contains(ends) && !data.links.candidates.contains(ends)));
        assert!(2 * unlinked.len() >= validation.len());
        unlinked.iter().filter(|&&ends| neighbours.count_common(ends) > 0).count() as f64 / unlinked.len() as f64
    };
    assert!(close_share(Negatives::Random) < 0.05);
    assert!(close_share(Negatives::LikeAsked) > 0.4);
    let supervision = Supervision::of_links(&data, Negatives::LikeAsked, 0).unwrap();
    assert!(!link_counts(data.nodes.len(), &supervision.training_links).contains(&0));
}

#[test]
fn the_answers_to_the_datas_test_pairs_decide_nothing_and_a_few_pairs_change_no_draw() {
    let mut data = asked_within_groups();
    let pairs = std::mem::take(&mut data.links.candidates);
    let supervise = |count: usize, one_in: usize, negatives| {
        let mut data = data.clone();
        data.links.test_pairs = (0..count).map(|pair| (pairs[pair], pair % one_in == 0)).collect();
        Supervision::of_links(&data, negatives, 0).unwrap()
    };
    assert_eq!(supervise(400, 2, Negatives::LikeAsked), supervise(400, 7, Negatives::LikeAsked));
    assert_ne!(supervise(400, 2, Negatives::LikeAsked), supervise(400, 2, Negatives::Random));
    assert_eq!(supervise(50, 2, Negatives::LikeAsked), supervise(50, 2, Negatives::Random));
}

#[test]
fn the_whole_graph_shows_the_held_out_links_and_hides_only_the_pair_to_score() {
    let data = asked_within_groups();
    let supervision = Supervision::of_links(&data, Negatives::Random, 0).unwrap();
    let whole = supervision.on_whole_graph(&data, vec![data.edges[0]]);
    assert_eq!(whole.edges, data.edges[1..]);
    assert_eq!(whole.question.splits, [Split::Unlabelled]);
}

#[test]
fn candidates_join_the_predicted_types_through_three_steps_or_words_and_are_never_known_links() {
    // Readers 0 to 3 and books 4 to 6. Reader 3 has read nothing, and shares a word with book 6.
    let mut data = graph(&["", "", "", "whales", "", "", "whales"], [[0, 4], [1, 4], [1, 5], [2, 5], [2, 6]]);
    data.node_types = Types::of((0..7).map(|node| if node < 4 { "reader" } else { "book" })).unwrap();
    data.links.test_pairs = vec![([NodeId(4), NodeId(2)], true)];
    assert_eq!(LinkCandidates::of(&data).pairs, [[0, 5], [1, 6], [3, 6]].map(|ends| ends.map(NodeId)));
}

#[test]
fn a_hub_gives_each_of_its_neighbours_only_a_few_candidates() {
    let star = graph(&["same word"; 3000], (1..3000).map(|leaf| [0, leaf]));
    let pairs = LinkCandidates::of(&star).pairs;
    assert!(pairs.len() <= 24 * 3000, "{}", pairs.len());
    assert_eq!(BTreeSet::from_iter(pairs.as_flattened()).len(), 2999);
}

#[test]
fn each_node_lists_its_best_candidates_in_order() {
    let star = graph(&[""; 8], (1..8).map(|leaf| [0, leaf]));
    let candidates = LinkCandidates::of(&star);
    let share = |[u, v]: &[NodeId; 2]| (u.0 * v.0) as f32 / 50.0;
    let probabilities = candidates.pairs.iter().map(|ends| vec![1.0 - share(ends), share(ends)]).collect();
    let agent = Agent::plain(GnnKind::Gcn).into();
    let mut votes = GnnOutputs::default();
    votes.target = Target::Link;
    votes.agents.push(TrainedAgent { agent, probabilities, attention: Vec::new(), record: Default::default() });
    let mut links = MissingLinks::default();
    links.extend(MissingLinks::rank(&candidates, &votes));

    assert!(links.of(NodeId(0)).is_empty());
    assert_eq!(Vec::from_iter(links.of(NodeId(6)).iter().map(|link| link.target.0)), [7, 5, 4, 3, 2]);
    assert_eq!(Vec::from_iter(links.likeliest(2).iter().map(|link| [link.source.0, link.target.0])), [[6, 7], [5, 7]]);
    assert!(links.likeliest(usize::MAX).iter().map(|link| link.score).sum::<f32>() <= 0.7);
    let file = missing_links_csv(&links, &star);
    let first = format!("source,target,rank,score,common_neighbours\nn1,n7,1,{:.4},1\nn1,n6,2,", links.all()[0].score);
    assert!(file.starts_with(&first), "{file}");
}

#[test]
fn the_asked_pairs_come_first_among_the_predictions() {
    let data = asked_within_groups();
    let question = Supervision::of_links(&data, Negatives::Random, 0).unwrap().question;
    let user_labels = UserLabels::of(&question, &settings_of(Preset::Paper));
    let (asked, held_out): (Vec<[NodeId; 2]>, Vec<[NodeId; 2]>) =
        question.pairs.iter().partition(|it| data.links.candidates.contains(it));
    let expected: Vec<String> = asked.iter().chain(&held_out).map(|[u, v]| format!("n{},n{},", u.0, v.0)).collect();
    let probabilities = vec![vec![0.3, 0.7]; question.pairs.len()];
    let agent = Agent::plain(GnnKind::Gcn).into();
    let agent = TrainedAgent { agent, probabilities, attention: Vec::new(), record: Default::default() };
    let mut state = AnalysisState::default();
    state.apply(Event::Posed { question });
    state.apply(Event::Trained { agent });
    let file = predictions_csv(&state, &data, &user_labels);
    assert_eq!(file.lines().count(), 1 + expected.len());
    assert!(file.lines().skip(1).zip(&expected).all(|(line, start)| line.starts_with(start)));
}
