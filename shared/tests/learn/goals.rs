//! Goal exercises. That each solution is the smallest is tested with the graph's structure.

use graphmoot_core::graph::Edit;
use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{
    Change, Class, Exercise, ExerciseSet, Goal, GoalError, GoalResult, HandIn, Mistake, NodeNames, Recipe, Source,
    Student, moodle_xml, write_edges,
};
use graphmoot_core::modqa::{Encoding, Question};
use strum::VariantArray;

use super::kite;

fn set_with(goal: Goal, source: Source) -> ExerciseSet {
    ExerciseSet { exercises: vec![Exercise { goal: Some(goal), ..source.into() }], ..ExerciseSet::default() }
}

#[test]
fn any_smallest_answer_is_right_and_any_other_is_told_why_not() {
    let problem = Goal::BreakCycles.pose(&kite(&[], Question::PrintGraph)).unwrap();
    let check = |answer| Goal::BreakCycles.check(&problem, answer);
    for answer in ["0-1", "2-0", "1-2"] {
        assert_eq!(check(answer), GoalResult::Fewest(1));
    }
    assert_eq!(check("0-1 3-4"), GoalResult::TooManyEdges { used: 2, fewest: 1 });
    assert_eq!(check("3-4").sentence(), "The goal is not reached. The cycle 0–1–2–0 is left.");
    assert_eq!(check(" "), GoalResult::Unanswered);
    for forged in ["0-1 1-0", "0-4", "0-0", "0-99999999999", "all"] {
        assert!(check(forged).sentence().ends_with("do not fit this graph."), "{forged}");
    }
}

#[test]
fn a_goal_is_set_on_the_graph_after_the_operations_and_keeps_the_asked_nodes() {
    let mut source = kite(&[Edit::RemoveNode { node: 0 }], Question::EdgeExistence { u: 3, v: 0 });
    source.names = Some(["A", "B", "C", "D", "E"].map(str::to_owned).into());
    let problem = Goal::CutPaths.pose(&source).unwrap();
    assert_eq!(Goal::CutPaths.text(&problem), "Remove as few edges as possible so that no path leads from E to B.");
    assert_eq!(Goal::CutPaths.worked_answer(&problem), "It takes 1 edge. One way is to remove D–E.");
    assert_eq!(Goal::BreakCycles.pose(&source), Err(GoalError::AlreadyReached));
}

#[test]
fn a_goal_keeps_the_encodings_labels_after_a_removal() {
    let mut source = kite(&[Edit::RemoveNode { node: 0 }], Question::EdgeExistence { u: 4, v: 1 });
    for (encoding, ending) in [(Encoding::Expert, "from E to B."), (Encoding::Incident, "from 4 to 1.")] {
        source.encoding = encoding;
        let text = Goal::CutPaths.text(&Goal::CutPaths.pose(&source).unwrap());
        assert!(text.ends_with(ending), "{text}");
    }
}

#[test]
fn a_board_may_take_an_edge_back_but_make_no_other_change() {
    let problem = Goal::Disconnect.pose(&kite(&[], Question::PrintGraph)).unwrap();
    let after = |change| {
        let mut scene = Goal::Disconnect.scene(&problem, &[[0, 1], [2, 3]]).unwrap();
        scene.insert(&[change]).unwrap();
        Goal::Disconnect.edges_in(&scene)
    };
    assert_eq!(after(Change::AddEdge(1, 0)), Some(vec![[2, 3]]));
    assert_eq!(after(Change::AddEdge(0, 4)), None);
    assert_eq!(after(Change::RemoveNode(4)), None);
}

#[test]
fn every_drawn_goal_leaves_something_to_do_and_its_solution_is_accepted() {
    let mut fewest_counts = Vec::new();
    for &goal in Goal::VARIANTS {
        for (nodes, directed) in [3, 7, 15].into_iter().flat_map(|nodes| [(nodes, false), (nodes, true)]) {
            let recipe = Recipe { nodes, directed, weighted: true, names: NodeNames::Letters, ..Recipe::default() };
            let set = ExerciseSet::from_code(&set_with(goal, Source::Drawn(recipe)).to_code()).unwrap();
            for variant in 1..=set.variants {
                let problem = &set.problems(variant).unwrap()[0];
                let solution = goal.solution(problem);
                assert_eq!(goal.check(problem, &write_edges(&solution)), GoalResult::Fewest(solution.len()));
                assert!(!goal.check(problem, &write_edges(&solution[1..])).is_right());
                fewest_counts.push(solution.len().to_string());
            }
        }
    }
    // Released links must go on drawing these graphs.
    insta::assert_snapshot!(fewest_counts.join(" "));
}

#[test]
fn a_goal_that_cannot_be_set_is_refused_with_its_cause() {
    let refusal = |nodes| {
        let recipe = Recipe { nodes, directed: true, ..Recipe::default() };
        set_with(Goal::BreakCycles, Source::Drawn(recipe)).check().unwrap_err().to_string()
    };
    assert_eq!(refusal(16), "Exercise 1: This goal is checked on directed graphs of at most 15 nodes.");
    assert_eq!(refusal(2), "Exercise 1: This goal needs a graph with more nodes.");
}

#[test]
fn a_class_table_tells_a_missed_goal_from_too_many_edges() {
    let set = set_with(Goal::Disconnect, Source::Fixed(kite(&[], Question::PrintGraph)));
    let hand_in = |(name, answer): (&str, &str)| {
        let mut hand_in = HandIn::begin(&set, Student { name: name.to_owned(), id: String::new() }, String::new());
        hand_in.work[0].answer = Some(answer.to_owned());
        HandIn::from_code(&hand_in.to_code()).unwrap()
    };
    let hand_ins = [("A", "2-3"), ("B", "4-3"), ("C", "0-1 0-2"), ("D", "0-1"), ("E", "")].map(hand_in);
    let class = Class::group(&hand_ins).remove(0);
    let mistakes: Vec<_> = class.students.iter().map(|(_, marks)| Some(marks[0].findings.first()?.mistake)).collect();
    let expected = [None, None, Some(Mistake::TooManyEdges), Some(Mistake::GoalNotReached), Some(Mistake::NoAnswer)];
    assert_eq!(mistakes, expected);
    let (hand_in, marks) = &class.students[2];
    assert_eq!(marks[0].readable_answer(&hand_in.work[0]), "0–1 and 0–2");
}

#[test]
fn an_embedded_exercise_is_practice_on_a_graph_that_no_variant_has() {
    let set = ExerciseSet::default();
    let embedded = set.for_embedding(0).unwrap();
    assert!(embedded.is_lone_practice() && !set.is_lone_practice());
    let problem = &embedded.problems(1).unwrap()[0];
    assert!((1..=set.variants).all(|variant| set.problems(variant).unwrap()[0] != *problem));
}

#[test]
fn moodle_asks_for_the_fewest_number() {
    let source = kite(&[Edit::add_edge(2, 4)], Question::PrintGraph);
    let xml = moodle_xml(&set_with(Goal::BreakCycles, Source::Fixed(source))).unwrap();
    assert!(xml.contains("How many edges, at the least, must be removed so that no cycle is left?"));
    assert!(xml.contains("type=\"numerical\"") && xml.contains("<answer fraction=\"100\"><text>2</text>"));
    assert!(!xml.contains("Enter 0"));
}
