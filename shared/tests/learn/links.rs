use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{ExerciseSet, HandIn, Playground};
use graphmoot_core::random::{Purpose, Stream};
use serde_json::{Value, json};

use crate::samples::code_of_text;

fn code_of(json: &Value) -> String {
    code_of_text(&json.to_string())
}

/// `version-1.txt` has codes as the first release wrote them. It is never rewritten.
#[test]
fn codes_of_version_1_open_whole_and_pose_the_same_problems() {
    let codes: Vec<&str> = include_str!("version-1.txt").lines().collect();
    let playground = Playground::from_code(codes[0]).unwrap();
    let set = ExerciseSet::from_code(codes[1]).unwrap();
    let hand_in = HandIn::find_all(codes[2]).remove(0).unwrap();
    let problems = (1..=set.variants).flat_map(|variant| set.problems(variant).unwrap()).map(|problem| json!(problem));
    let variants = json!(["Ada Lovelace", "ada  lovelace", "李雷", "Bo"].map(|name| set.variant_for(name)));
    let opened =
        [json!(playground), json!(playground.scene.problem()), json!(hand_in), variants].into_iter().chain(problems);
    insta::assert_snapshot!(opened.map(|json| json.to_string()).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_cut_or_altered_code_never_opens_as_something_else() {
    let playground = Playground::default();
    let code = Playground::default().to_code();
    assert_eq!(Playground::from_code(&format!("{code}).")), Ok(playground.clone()));
    for at in 0..code.len() {
        assert!(Playground::from_code(&code[..at]).unwrap_err().to_string().starts_with("is damaged"), "{at}");
        for letter in ["A", "_", "é", ""] {
            let altered = Playground::from_code(&[&code[..at], letter, &code[at + 1..]].concat());
            assert!(altered.is_err() || altered == Ok(playground.clone()), "{at}");
        }
    }
    assert_eq!(
        Playground::from_code(&code.replacen('1', "2", 1)).unwrap_err().to_string(),
        "was made by a newer Graphmoot than this one."
    );
    assert_eq!(ExerciseSet::from_code(&code).unwrap_err().to_string(), "is for another page.");
}

#[test]
fn a_forged_code_is_refused_or_works() {
    fn numbers<'a>(json: &'a mut Value, found: &mut Vec<&'a mut Value>) {
        match json {
            Value::Array(values) => values.iter_mut().for_each(|value| numbers(value, found)),
            Value::Object(fields) => fields.values_mut().for_each(|value| numbers(value, found)),
            Value::Number(_) => found.push(json),
            _ => {}
        }
    }
    let forged = |mut json: Value, seed: u64| {
        let mut stream = Stream::new(seed, Purpose::Graph, [0, 0]);
        let mut found = Vec::new();
        numbers(&mut json, &mut found);
        let index = stream.below(found.len());
        *found[index] = json!(stream.choose(&[0, 1, 2, 6, 8, 106, 107, 301, u32::MAX.into(), u64::MAX]));
        code_of(&json)
    };
    let mut refused = 0;
    for seed in 0..600 {
        match Playground::from_code(&forged(json!(Playground::default()), seed)) {
            Ok(Playground { scene, .. }) => {
                assert!(scene.problem().solve().is_ok());
                assert!(scene.frame(scene.step).nodes.iter().all(|node| node.key < scene.key_bound()));
            }
            Err(_) => refused += 1,
        }
        if let Ok(set) = ExerciseSet::from_code(&forged(json!(ExerciseSet::default()), seed)) {
            assert!(set.problems(set.variant_for("a")).unwrap().iter().all(|problem| problem.solve().is_ok()));
        }
    }
    assert!((100..500).contains(&refused), "{refused}");
    assert!(
        Playground::from_code(&code_of(&json!("x".repeat(9 << 20)))).unwrap_err().to_string().starts_with("is damaged")
    );
}
