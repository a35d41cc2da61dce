//! The shipped lessons are data, so this is what holds them to the rules.

use std::collections::BTreeSet;

use graphmoot_core::gmagent::Ballot;
use graphmoot_core::learn::lesson::{Lesson, Show, Task, Vote, reaches};
use graphmoot_core::learn::{Playground, Recording, Scene, constructed_response, diagnose};
use graphmoot_core::modqa::{Outcome, Response, Slip, SlipKind, grade};

use super::diagnosing::on_purpose::answer_with;
use super::diagnosing::random_problems::slips_to_make;

fn folder(name: &str, extension: &str) -> String {
    let entries = std::fs::read_dir(format!("{}/../static/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths: BTreeSet<_> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == extension).collect();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// Tries every way to set the experts' answers, or their confidences.
fn can_be_met(vote: &Vote, ballots: &mut Vec<Ballot>, from: usize) -> bool {
    let Some(agent) = vote.agents.get(from) else { return vote.is_met_by(ballots) };
    let own = Ballot { class: agent.class, confidence: agent.confidence };
    let options: Vec<Ballot> = if agent.is_fixed {
        vec![own]
    } else if vote.changes_confidence {
        (1..=5).map(|confidence| Ballot { confidence, ..own }).collect()
    } else {
        (0..vote.classes.len()).map(|class| Ballot { class, ..own }).collect()
    };
    options.into_iter().any(|ballot| {
        ballots[from] = ballot;
        can_be_met(vote, ballots, from + 1)
    })
}

#[test]
fn every_step_can_be_done_is_not_done_at_first_and_shows_what_it_claims() {
    let recordings = Recording::read_all(&folder("recordings", "jsonl")).unwrap();
    assert!(recordings.iter().any(|recording| recording.problem == Playground::default().scene.problem()));
    let mut ids = Vec::new();
    for lesson in Lesson::read_all(&folder("lessons", "json")).unwrap() {
        for step in &lesson.steps {
            let id = format!("{}/{}", lesson.id, step.id);
            let is_sound = match &step.task {
                Task::Choose { options, .. } => {
                    options.len() > 1 && options.iter().filter(|option| option.because.is_none()).count() == 1
                }
                Task::Edit { problem, .. } => !reaches(&Scene { step: 0, ..Scene::of(problem).unwrap() }, problem),
                Task::Predict(problem) | Task::Type(problem) => {
                    let trace = problem.solve().unwrap();
                    let outcome = |text| grade(problem, &Response::of(text)).unwrap().outcome;
                    outcome(problem.worked_answer(&trace)) == Outcome::Correct
                        && Scene::of(problem).unwrap().problem().operations == problem.operations
                }
                Task::Vote(vote) => !vote.is_met_by(&vote.ballots()) && can_be_met(vote, &mut vote.ballots(), 0),
            };
            let shows_it = match &step.show {
                None => true,
                Some(Show::Timeline(problem)) => Scene::of(problem).is_ok(),
                Some(Show::Constructed { problem, promptings }) => {
                    promptings.iter().all(|&prompting| constructed_response(problem, prompting, true).is_some())
                }
                Some(Show::Recorded { model, id, mistake }) => {
                    let Recording { problem, reply, .. } =
                        recordings.iter().find(|one| one.id == *id && one.reply.model_name() == model).unwrap();
                    let verdict = grade(problem, &reply.to_response()).unwrap();
                    let findings = diagnose(problem, &problem.solve().unwrap(), &verdict, "It");
                    findings[0].mistake == *mistake
                }
            };
            assert!(is_sound, "{id}: the task cannot be done, or is done already");
            assert!(shows_it, "{id} does not show what it claims");
            assert!(!ids.contains(&id), "{id} is there twice");
            ids.push(id);
        }
    }
    // Links and stored progress name these: add to them, and take none away.
    insta::assert_snapshot!(ids.join("\n"));
}

#[test]
fn a_step_does_not_accept_the_slip_that_it_is_about() {
    use SlipKind::*;

    let cases: [(&str, &[SlipKind]); 12] = [
        ("matrix/count", &[CountedTwice]),
        ("remove-node/predict", &[KeptNode]),
        ("renumbering/question", &[DidNotRenumber, AnsweredInOldNumbers]),
        ("encodings/stable", &[Renumbered, AnsweredInNewNumbers]),
        ("reverse-edge/predict", &[KeptOldEdge, OnlyRemovedEdge, ReadBackwards]),
        ("reverse-edge/degree", &[ReadBackwards, IgnoredDirections, OnlyRemovedEdge]),
        ("set-weight/predict", &[AddedWeights, WeightOne]),
        ("set-weight/path", &[IgnoredWeights, WeightOne]),
        ("subdivide-edge/directed", &[WrongDirection, BothDirections, KeptOldEdge]),
        ("subdivide-edge/weighted", &[HalvedWeight, WeightOne]),
        ("contract-edge/directed", &[LostEdges, LostIncomingEdges, KeptNode]),
        ("contract-edge/weighted", &[AddedWeights, KeptHeavier, LostEdges]),
    ];
    let lessons = Lesson::read_all(&folder("lessons", "json")).unwrap();
    for (id, kinds) in cases {
        let (lesson, step) = id.split_once('/').unwrap();
        let steps = &lessons.iter().find(|other| other.id == lesson).unwrap().steps;
        let Task::Predict(problem) = &steps.iter().find(|other| other.id == step).unwrap().task else { panic!("{id}") };
        for &kind in kinds {
            let answer = answer_with(problem, Slip { kind, step: None }).unwrap();
            assert_eq!(grade(problem, &Response::of(answer)).unwrap().outcome, Outcome::Wrong, "{id}: {kind:?}");
        }
    }
}

#[test]
fn the_feedback_on_each_slip_in_the_lessons_on_edits_reads_as_intended() {
    let ids =
        ["remove-node", "renumbering", "encodings", "reverse-edge", "set-weight", "subdivide-edge", "contract-edge"];
    let mut lines = Vec::new();
    for lesson in Lesson::read_all(&folder("lessons", "json")).unwrap() {
        for step in lesson.steps.iter().filter(|_| ids.contains(&lesson.id.as_str())) {
            let Task::Predict(problem) = &step.task else { continue };
            lines.push(format!("{}/{}", lesson.id, step.id));
            let answers: BTreeSet<String> =
                slips_to_make(problem).into_iter().filter_map(|slip| answer_with(problem, slip)).collect();
            for answer in answers {
                let verdict = grade(problem, &Response::of(answer)).unwrap();
                let findings = diagnose(problem, &problem.solve().unwrap(), &verdict, "You");
                lines.extend(findings.iter().map(|finding| format!("  {}: {}", finding.mistake, finding.sentence)));
            }
        }
    }
    lines.dedup();
    insta::assert_snapshot!(lines.join("\n"));
}
