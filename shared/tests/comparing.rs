//! Two analyses side by side.

use graphmoot_core::dataset::{AnswerKey, Dataset, Node, Split, Supervision, Task};
use graphmoot_core::gmagent::{
    Agent, AnalysisState, ComparedAnalysis, Comparison, Event, GnnKind, NotComparable, TrainedAgent,
};
use graphmoot_core::graph::NodeId;

const NODES: u32 = 40;

/// A ring of two classes, whose nodes are listed in `order`. The first ten ids are the test nodes.
fn ring(order: impl Iterator<Item = u32>, classes: [&str; 2]) -> Dataset {
    let ids: Vec<u32> = order.collect();
    let node = |&id: &u32| Node {
        id: id.to_string(),
        text: format!("text {id}"),
        labels: vec![classes[id as usize % 2].to_owned()],
        split: Some(if id < 10 { Split::Test } else { [Split::Train, Split::Validation][id as usize / 30] }),
    };
    let position = |id: u32| NodeId(ids.iter().position(|&own| own == id % NODES).unwrap() as u32);
    let edges = (0..NODES).map(|id| [position(id), position(id + 1)]).collect();
    Dataset { nodes: ids.iter().map(node).collect(), edges, ..Dataset::default() }
}

struct Analysis {
    dataset: Dataset,
    state: AnalysisState,
    key: AnswerKey,
}

impl Analysis {
    /// Its one agent is wrong on the ids below `mistakes`, and otherwise right.
    fn of(dataset: Dataset, mistakes: u32) -> Self {
        let question = Supervision::of(&dataset, Task::Node, 0).unwrap().question;
        let row = |node: &Node| {
            let is_wrong = node.id.parse::<u32>().unwrap() < mistakes;
            question.classes.iter().map(|class| f32::from(node.labels.contains(class) != is_wrong)).collect()
        };
        let probabilities = dataset.nodes.iter().map(row).collect();
        let agent = Agent::plain(GnnKind::Gcn).into();
        let agent = TrainedAgent { agent, probabilities, attention: Vec::new(), record: Default::default() };
        let key = AnswerKey::of(&dataset, &question);
        let mut state = AnalysisState::default();
        state.apply(Event::Posed { question });
        state.apply(Event::Trained { agent });
        Self { dataset, state, key }
    }

    fn compared(&self) -> ComparedAnalysis<'_> {
        ComparedAnalysis { dataset: &self.dataset, state: &self.state, key: &self.key }
    }

    fn against(&self, other: &Self) -> Result<String, NotComparable> {
        Ok(Comparison::of(self.compared(), other.compared())?.sentences().join(" "))
    }
}

#[test]
fn the_order_of_rows_does_not_matter_and_the_better_analysis_is_the_one_ahead() {
    let worse = Analysis::of(ring(0..NODES, ["a", "b"]), 3);
    let better = Analysis::of(ring((0..NODES).rev(), ["a", "b"]), 1);
    let comparison = Comparison::of(worse.compared(), better.compared()).unwrap();
    let positions: Vec<_> = comparison.differing.iter().map(|(own, other)| (own.0, other.0)).collect();
    assert_eq!(positions, [(1, 38), (2, 37)]);
    assert!(
        worse.against(&better).unwrap().starts_with("On their 10 test cases, the other analysis is ahead by +20.0")
    );
    assert!(better.against(&worse).unwrap().starts_with("On their 10 test cases, this analysis is ahead by +20.0"));
    assert!(better.against(&better).unwrap().contains("the two are level"));
}

#[test]
fn unrelated_graphs_with_the_same_ids_are_not_compared() {
    let own = Analysis::of(ring(0..NODES, ["a", "b"]), 0);
    assert_eq!(own.against(&Analysis::of(ring(0..NODES, ["x", "y"]), 0)), Err(NotComparable::Labels));
    let mut rewired = ring(0..NODES, ["a", "b"]);
    rewired.edges = (0..NODES).map(|id| [NodeId(id), NodeId((id + 7) % NODES)]).collect();
    assert_eq!(own.against(&Analysis::of(rewired, 0)), Err(NotComparable::Graphs));
}

#[test]
fn a_changed_and_relabelled_graph_is_compared_on_the_test_cases_that_are_still_the_same() {
    let mut variant = ring(0..NODES, ["a", "b"]);
    variant.edges.pop();
    variant.nodes[9].labels = vec!["a".to_owned()];
    variant.nodes.push(Node { id: NODES.to_string(), ..Node::default() });
    let sentences = Analysis::of(ring(0..NODES, ["a", "b"]), 0).against(&Analysis::of(variant, 0)).unwrap();
    let expected = "They are of two versions of one graph, which differ in 1 node, 1 edge, and 1 label. On the 9 test \
        cases that they share, the two are level";
    assert!(sentences.starts_with(expected), "{sentences}");
}

#[test]
fn an_analysis_with_no_predictions_is_not_said_to_agree_with_another() {
    let mut own = Analysis::of(ring(0..NODES, ["a", "b"]), 0);
    own.state.question.splits.fill(Split::Train);
    assert_eq!(own.against(&own), Err(NotComparable::NoPredictions));
}
