use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{Class, Exercise, ExerciseSet, HandIn, Mistake, Recipe, Work};
use graphmoot_core::modqa::generate::Modification;
use graphmoot_core::modqa::{Encoding, QuestionKind};

/// The first `right` answers are right, and the rest are the input, or nothing.
fn hand_in(set: &ExerciseSet, name: &str, right: usize) -> HandIn {
    let variant = set.variant_for(name);
    let work = set.problems(variant).unwrap().into_iter().enumerate().map(|(index, problem)| {
        let trace = problem.solve().unwrap();
        let answer = if index < right { problem.worked_answer(&trace) } else { problem.write_graph(&trace.start) };
        Work { answer: Some(answer).filter(|_| index < right.max(2)), checks: 0 }
    });
    HandIn { set: set.clone(), name: name.to_owned(), variant, work: work.collect() }
}

#[test]
fn variants_differ_and_an_impossible_recipe_is_named() {
    let mut set = ExerciseSet::default();
    assert_ne!(set.problems(1), set.problems(2));
    let recipe = |modification, k| {
        Exercise::Drawn(Recipe {
            nodes: 4,
            modification,
            k,
            encoding: Encoding::Incident,
            question: QuestionKind::Cycle,
        })
    };
    set.variants = 100;
    set.exercises = vec![
        recipe(Modification::AddEdge, 6),
        recipe(Modification::RemoveEdge, 6),
        recipe(Modification::RemoveNode, 3),
    ];
    assert_eq!(set.check(), Ok(()));
    set.exercises.push(recipe(Modification::RemoveNode, 4));
    assert_eq!(
        set.check().unwrap_err().to_string(),
        "Exercise 4: A graph of 4 nodes cannot take 4 such operations and this question."
    );
}

#[test]
fn codes_are_found_in_a_wrapped_and_quoted_mail() {
    let sent = [hand_in(&ExerciseSet::default(), "Ada", 3), hand_in(&ExerciseSet::default(), "Bo", 1)];
    let [first, second] = sent.clone().map(|hand_in| hand_in.to_text());
    let wrapped: Vec<_> = first.as_bytes().chunks(72).map(String::from_utf8_lossy).collect();
    let mail = format!("Hello;\r\n> {}\r\nand {second} Then half of one: {}", wrapped.join("\r\n> "), &second[..100]);
    let found = HandIn::find_all(&mail);
    assert_eq!(found[..2], sent.map(Ok));
    assert!(found[2].as_ref().unwrap_err().to_string().starts_with("is damaged"));
}

#[test]
fn a_class_is_marked_from_its_answers() {
    let set = ExerciseSet::default();
    let altered = ExerciseSet { seed: 2, ..ExerciseSet::default() };
    let hand_ins =
        [hand_in(&set, "cy", 2), hand_in(&altered, "Di", 3), hand_in(&set, "Ada", 3), hand_in(&set, "=Bo()", 0)];
    let classes = Class::group(&hand_ins);
    assert_eq!(classes.iter().map(|class| class.students.len()).collect::<Vec<_>>(), [3, 1]);
    assert_eq!(classes[0].commonest_mistakes(), [(Mistake::NoAnswer, 2), (Mistake::Unchanged, 1)]);
    let [bo, ada, cy] = ["=Bo()", "Ada", "cy"].map(|name| set.variant_for(name));
    let expected = format!(
        "name,variant,score,out_of,correct_1,mistake_1,checks_1,correct_2,mistake_2,checks_2,correct_3,mistake_3,checks_3\n\
         '=Bo(),{bo},0,3,0,unchanged,0,0,unchanged,0,0,no_answer,0\n\
         Ada,{ada},3,3,1,,0,1,,0,1,,0\n\
         cy,{cy},2,3,1,,0,1,,0,0,no_answer,0\n"
    );
    assert_eq!(classes[0].csv(), expected);
}
