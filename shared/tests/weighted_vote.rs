//! The GNN vote's learned weights, and the queue of nodes to label.

use graphmoot_core::dataset::{Answer, CaseId, Dataset, Question, Split, Target};
use graphmoot_core::gmagent::{Agent, AnalysisState, Event, GnnKind, Options, Preset, TrainedAgent, label_queue};
use graphmoot_core::graph::NodeId;

const CASES: usize = 200;

fn state_of(question: Question, agents: Vec<(GnnKind, Vec<Vec<f32>>)>) -> AnalysisState {
    let mut state = AnalysisState::default();
    state.apply(Event::Posed { question });
    for (kind, probabilities) in agents {
        let record = Default::default();
        let agent = TrainedAgent { agent: Agent::plain(kind).into(), probabilities, attention: Vec::new(), record };
        state.apply(Event::Trained { agent });
    }
    state
}

fn favouring(class: usize, probability: f32) -> Vec<f32> {
    (0..2).map(|own| if own == class { probability } else { 1.0 - probability }).collect()
}

/// How many test cases the vote has right. Two sure agents guess, and an unsure one is always right.
fn right_on_test_cases(preset: Preset, target: Target) -> usize {
    let truth = |case: usize| case % 2;
    let guesses: Vec<Vec<f32>> = (0..CASES).map(|case| favouring(case / 2 % 2, 0.95)).collect();
    let answers = (0..CASES).map(|case| favouring(truth(case), 0.7)).collect();
    let splits = (0..CASES).map(|case| if case < CASES / 2 { Split::Validation } else { Split::Test }).collect();
    let question = Question { target, classes: vec!["a".into(), "b".into()], splits, ..Question::default() };
    let agents = vec![(GnnKind::Gcn, guesses.clone()), (GnnKind::Gat, guesses), (GnnKind::Mlp, answers)];
    let mut state = state_of(question, agents);

    let labelled: Vec<_> = (0..CASES).map(|case| (CaseId(case as u32), Answer::of([truth(case)]))).collect();
    let (validation, test) = labelled.split_at(CASES / 2);
    let settings = Options { preset: Some(preset), ..Options::default() }.settings(&Dataset::default()).unwrap();
    state.apply(state.route(&settings, validation));
    test.iter().filter(|(case, truth)| state.gnns.vote(*case).answer == *truth).count()
}

#[test]
fn the_vote_follows_the_agent_that_is_right_on_validation_cases_but_the_papers_is_the_mean() {
    for target in [Target::OneLabel, Target::SeveralLabels] {
        assert_eq!(right_on_test_cases(Preset::Default, target), 100, "{target:?}");
        assert_eq!(right_on_test_cases(Preset::Paper, target), 50, "{target:?}");
    }
}

/// The weights of SGC, logistic regression and label propagation, from 6 labels. The second is always right.
fn weights_where_propagation_says(answer: fn(usize) -> usize) -> Vec<f64> {
    let rows = |answer: fn(usize) -> usize| (0..CASES).map(|case| favouring(answer(case), 0.7)).collect::<Vec<_>>();
    let splits = (0..CASES).map(|case| if case < 6 { Split::Train } else { Split::Unlabelled }).collect();
    let classes = vec!["a".into(), "b".into()];
    let question = Question { classes, splits, is_cross_validated: true, ..Question::default() };
    let agents =
        vec![(GnnKind::Sgc, rows(answer)), (GnnKind::Logreg, rows(|case| case % 2)), (GnnKind::Lp, rows(answer))];
    let mut state = state_of(question, agents);
    let labelled: Vec<_> = (0..6).map(|case| (CaseId(case), Answer::of([case as usize % 2]))).collect();
    state.apply(state.route(&Options::default().settings(&Dataset::default()).unwrap(), &labelled));
    state.gnns.vote_weights().unwrap().agents.clone()
}

#[test]
fn with_few_labels_the_text_leads_where_the_edges_have_nothing_to_do_with_it() {
    let related = weights_where_propagation_says(|case| case % 2);
    assert!(related[0] > related[1], "{related:?}");
    let unrelated = weights_where_propagation_says(|case| case / 2 % 2);
    assert!(unrelated[1] > 4.0 * (unrelated[0] + unrelated[2]), "{unrelated:?}");
}

#[test]
fn the_classes_shares_are_estimated_only_by_a_vote_that_beats_chance() {
    let shifts_with = |answer_on_labelled: fn(usize) -> usize| {
        let row = |case| favouring(if case < 20 { answer_on_labelled(case) } else { 0 }, 0.8);
        let splits = (0..CASES).map(|case| if case < 20 { Split::Train } else { Split::Unlabelled }).collect();
        let classes = vec!["a".into(), "b".into()];
        let question = Question { classes, splits, is_cross_validated: true, ..Question::default() };
        let mut state = state_of(question, vec![(GnnKind::Gcn, (0..CASES).map(row).collect())]);
        let labelled: Vec<_> = (0..20).map(|case| (CaseId(case), Answer::of([case as usize % 2]))).collect();
        state.apply(state.route(&Options::default().settings(&Dataset::default()).unwrap(), &labelled));
        state.gnns.vote_weights().unwrap().class_shifts.clone()
    };
    assert!(shifts_with(|case| case % 2)[0] > 0.0);
    assert!(shifts_with(|_| 0).is_empty());
}

#[test]
fn the_queue_starts_with_a_doubtful_hub_and_then_leaves_its_neighbours_for_later() {
    // Node 0 is joined to 1, 2 and 3. The vote is unsure of all but node 5.
    let edges = [[0, 1], [0, 2], [0, 3], [4, 5]].map(|ends| ends.map(NodeId));
    let probabilities = [0.6, 0.55, 0.55, 0.55, 0.65, 0.99].map(|probability| favouring(0, probability)).to_vec();
    let question = Question { splits: vec![Split::Unlabelled; 6], ..Question::default() };
    let state = state_of(question, vec![(GnnKind::Gcn, probabilities)]);
    let candidates: Vec<CaseId> = state.question.cases().collect();

    let queue = label_queue(&state.gnns, &state.question, &edges, &candidates, 10);
    assert_eq!(queue.len(), 6);
    assert_eq!([queue[0], queue[1], queue[5]], [0, 4, 5].map(CaseId));
}
