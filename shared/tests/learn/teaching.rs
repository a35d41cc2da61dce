use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{
    Class, Exercise, ExerciseSet, HandIn, Mistake, NodeNames, Operations, Recipe, Repeat, Source, Student, class_file,
    find_sets, is_class_file,
};
use graphmoot_core::modqa::{Encoding, Question, QuestionKind};
use miniz_oxide::inflate::decompress_to_vec_zlib;
use strum::VariantArray;

use crate::modqa::asserts::assert_starts_with;

/// The first `right` answers are right, and the rest are the input, or nothing.
pub fn hand_in(set: &ExerciseSet, name: &str, right: usize) -> HandIn {
    let mut hand_in = HandIn::begin(set, Student { name: name.to_owned(), id: String::new() }, format!("by {name}"));
    for (index, problem) in set.problems(hand_in.variant).unwrap().into_iter().enumerate() {
        let trace = problem.solve().unwrap();
        let answer = if index < right { problem.worked_answer(&trace) } else { problem.write_graph(&trace.start) };
        hand_in.work[index].answer = (index < right.max(2)).then_some(answer);
    }
    hand_in
}

pub fn set_of(recipes: &[Recipe]) -> ExerciseSet {
    let exercises = recipes.iter().map(|&recipe| Source::Drawn(recipe).into()).collect();
    ExerciseSet { exercises, ..ExerciseSet::default() }
}

fn refusal(set: &ExerciseSet) -> String {
    set.check().unwrap_err().to_string()
}

#[test]
fn variants_differ_and_an_impossible_set_is_refused_with_its_cause() {
    assert_ne!(ExerciseSet::default().problems(1), ExerciseSet::default().problems(2));
    let small = Recipe { nodes: 4, encoding: Encoding::Incident, question: QuestionKind::Cycle, ..Recipe::default() };
    let recipe = |modification, k| Recipe { modification, k, ..small };
    let tight = [recipe(Operations::AddEdge, 6), recipe(Operations::RemoveEdge, 6), recipe(Operations::RemoveNode, 3)];
    let mut set = ExerciseSet { variants: 100, ..set_of(&tight) };
    assert_eq!(set.check(), Ok(()));
    set.exercises.push(Source::Drawn(recipe(Operations::RemoveNode, 4)).into());
    assert_eq!(refusal(&set), "Exercise 4: A graph of 4 nodes cannot take 4 such operations and this question.");
    set.variants = 120;
    assert_eq!(refusal(&set), "A set has 1 to 30 exercises, in 1 to 100 variants.");
    let reversing = recipe(Operations::ReverseEdge, 1);
    assert_eq!(refusal(&set_of(&[reversing])), "Exercise 1: “reverse edge” needs a directed graph.");
    let weighing = Recipe { question: QuestionKind::EdgeWeight, directed: true, ..small };
    assert_eq!(refusal(&set_of(&[small, weighing])), "Exercise 2: “Weight of an edge” needs a weighted graph.");
    let mut wordy = set_of(&[small]);
    wordy.exercises[0].text = "é".repeat(Exercise::MAX_TEXT_CHARS + 1);
    assert_eq!(refusal(&wordy), "Exercise 1: The question text has over 2,000 characters.");
}

#[test]
fn every_operation_and_question_is_drawn_on_named_directed_weighted_graphs_and_marked() {
    for (index, &modification) in Operations::VARIANTS.iter().enumerate() {
        let names = NodeNames::VARIANTS[index % NodeNames::VARIANTS.len()];
        let base = Recipe { nodes: 6, modification, names, directed: true, weighted: true, ..Recipe::default() };
        let recipes: Vec<_> = QuestionKind::VARIANTS.iter().map(|&question| Recipe { question, ..base }).collect();
        let set = ExerciseSet::from_code(&set_of(&recipes).to_code()).unwrap();
        for mark in hand_in(&set, "Ada", recipes.len()).marks() {
            assert_eq!(mark.findings, [], "{:?}", mark.problem);
            assert_eq!((mark.problem.kind(), mark.problem.operations.len()), (base.kind(), 2));
            assert_eq!(mark.problem.label(0), ["0", "A", "James"][index % 3]);
        }
    }
}

#[test]
fn a_question_about_a_node_or_an_edge_is_about_one_that_the_operation_changed() {
    let base = Recipe { nodes: 12, k: 1, directed: true, weighted: true, ..Recipe::default() };
    let set = set_of(&[
        Recipe { modification: Operations::ReverseEdge, question: QuestionKind::InDegree, ..base },
        Recipe { modification: Operations::SetWeight, question: QuestionKind::EdgeWeight, ..base },
    ]);
    for problem in (1..=20).flat_map(|variant| set.problems(variant).unwrap()) {
        let trace = problem.solve().unwrap();
        assert_ne!(problem.question.answer(&trace.start), Ok(trace.answer), "{problem:?}");
    }
}

#[test]
fn a_shortest_path_has_several_edges_and_depends_on_the_operation() {
    let base = Recipe { nodes: 6, k: 1, directed: true, weighted: true, ..Recipe::default() };
    let set = set_of(&[Recipe { modification: Operations::SetWeight, question: QuestionKind::ShortestPath, ..base }]);
    for problem in (1..=10).flat_map(|variant| set.problems(variant).unwrap()) {
        let trace = problem.solve().unwrap();
        let Question::ShortestPath { u, v } = problem.question else { panic!("{problem:?}") };
        assert_eq!(trace.end.weight(u, v), None, "{problem:?}");
        assert_ne!(problem.question.answer(&trace.start), Ok(trace.answer), "{problem:?}");
    }
}

#[test]
fn a_students_code_opens_the_exercises_but_is_no_teachers_code() {
    let mut set = ExerciseSet::default();
    set.exercises[1].title = "One-way streets".to_owned();
    set.exercises[1].text = "A junction closes.\nWhat is left?".to_owned();
    let for_students = set.to_student_code();
    assert_eq!(ExerciseSet::from_student_code(&for_students), Ok(set.clone()));
    assert_eq!(ExerciseSet::from_code(&for_students).unwrap_err().to_string(), "is for another page.");
    // A student's browser keeps their answers under the set's code, so a released set's JSON must not change.
    let released = include_str!("version-1.txt").lines().nth(1).unwrap();
    let json_in = |code: &str| decompress_to_vec_zlib(&URL_SAFE_NO_PAD.decode(&code[2..]).unwrap()).unwrap();
    assert_eq!(json_in(&ExerciseSet::from_student_code(released).unwrap().to_code()), json_in(released));
}

#[test]
fn a_name_picks_one_variant_on_any_keyboard() {
    let set = ExerciseSet { variants: 100, ..ExerciseSet::default() };
    let typed = ["Siobhan O’Neill‑Roy", "siobhan\u{a0}o'neill–roy", "\u{202a}Siobhan O'Neill-Roy\u{200b}"];
    assert_eq!(typed.map(|name| set.variant_for(name)), [set.variant_for("Siobhan O'Neill-Roy"); 3]);
    assert_ne!(set.variant_for("Siobhan O'Neill"), set.variant_for("Siobhan O'Neill-Roy"));
}

#[test]
fn a_class_is_marked_from_its_answers_whatever_its_title() {
    let set = ExerciseSet::default();
    let altered = ExerciseSet { seed: 2, ..set.clone() };
    let mut reworded = ExerciseSet { title: "Week 1".to_owned(), ..set.clone() };
    reworded.exercises[0].text = "Two roads are built.".to_owned();
    let mut hand_ins =
        [hand_in(&set, "cy", 2), hand_in(&altered, "Di", 3), hand_in(&reworded, "Ada", 3), hand_in(&set, "=Bo()", 0)];
    hand_ins[0].student.id = "s17".to_owned();
    hand_ins[3].student.id = "@1".to_owned();
    let mut classes = Class::group(&hand_ins);
    assert_eq!(classes.iter().map(|class| class.students.len()).collect::<Vec<_>>(), [3, 1]);
    classes[0].take_words_from(&[altered, reworded]);
    assert_eq!(classes[0].set.title, "Week 1");
    assert_eq!(classes[0].commonest_mistakes(), [(Mistake::NoAnswer, 2), (Mistake::Unchanged, 1)]);
    let [bo, ada, cy] = ["=Bo()", "Ada", "cy"].map(|name| set.variant_for(name));
    let expected = format!(
        "name,variant,score,out_of,correct_1,mistake_1,checks_1,correct_2,mistake_2,checks_2,correct_3,mistake_3,\
         checks_3,student_id\n\
         '=Bo(),{bo},0,3,0,unchanged,0,0,unchanged,0,0,no_answer,0,'@1\n\
         Ada,{ada},3,3,1,,0,1,,0,1,,0,\n\
         cy,{cy},2,3,1,,0,1,,0,0,no_answer,0,s17\n"
    );
    assert_eq!(classes[0].csv(), expected);
}

#[test]
fn two_students_with_one_name_and_the_same_answers_stay_two() {
    let first = hand_in(&ExerciseSet::default(), "Wei Li", 3);
    let repeat = |[one_id, other_id]: [&str; 2], attempt: &str| {
        let mut pair = [first.clone(), HandIn { attempt: attempt.to_owned(), ..first.clone() }];
        pair[0].student.id = one_id.to_owned();
        pair[1].student.id = other_id.to_owned();
        assert_eq!(HandIn::from_code(&pair[1].to_code()).as_ref(), Ok(&pair[1]));
        Class::group(&pair)[0].repeat(1)
    };
    assert_eq!(repeat(["", ""], "another"), Some(Repeat::Name));
    assert_eq!(repeat(["s1", "s2"], "another"), None);
    assert_eq!(repeat(["s1", "S1"], "another"), Some(Repeat::StudentId));
    assert_eq!(repeat(["", ""], &first.attempt), Some(Repeat::Attempt));
}

#[test]
fn a_class_file_holds_sets_and_hand_ins_and_damage_to_one_loses_no_other() {
    let sets = [ExerciseSet::default(), ExerciseSet { seed: 2, ..ExerciseSet::default() }];
    let hand_ins = [hand_in(&sets[0], "Ada", 3), hand_in(&sets[1], "Bo", 1)];
    let file = class_file(&sets.each_ref().map(Coded::to_code), &hand_ins.each_ref().map(HandIn::to_text));
    assert!(is_class_file(&file) && !is_class_file(&hand_ins[0].to_text()));
    assert_eq!(find_sets(&file), sets.clone().map(Ok));
    assert_eq!(HandIn::find_all(&file), hand_ins.clone().map(Ok));
    let damaged = file.replace(&sets[0].to_code(), &sets[0].to_code()[..60]);
    assert_starts_with(find_sets(&damaged)[0].as_ref().unwrap_err(), "is damaged");
    assert_eq!(find_sets(&damaged)[1].as_ref(), Ok(&sets[1]));
    assert_eq!(HandIn::find_all(&damaged), hand_ins.map(Ok));
}
