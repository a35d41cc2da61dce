//! What students hand in, and the teacher's table of it. A hand-in holds answers, never marks: those are worked out here.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::code::Coded;
use super::{ExerciseSet, Finding, Mistake, diagnose};
use crate::modqa::{Problem, Response, grade};
use crate::names::Named;
use crate::wording::csv_text;

const OPENING: &str = "graphmoot:";
const CLOSING: char = ';';

/// One student's work on one exercise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub answer: Option<String>,
    /// How often they checked it, in a practice set.
    pub checks: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandIn {
    pub set: ExerciseSet,
    pub name: String,
    pub variant: u32,
    pub work: Vec<Work>,
}

impl Coded for HandIn {
    fn check(&self) -> Result<(), String> {
        let fits = (1..=self.set.variants).contains(&self.variant) && self.work.len() == self.set.exercises.len();
        self.set.check().and(fits.then_some(()).ok_or_else(|| "The answers do not fit the exercises.".to_owned()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub problem: Problem,
    /// Empty for a right answer.
    pub findings: Vec<Finding>,
}

impl HandIn {
    /// Marked at both ends, so that it can be found in an e-mail, even with its lines wrapped.
    pub fn to_text(&self) -> String {
        format!("{OPENING}{}{CLOSING}", self.to_code())
    }

    /// Every code in the text. An error completes "This code …".
    pub fn find_all(text: &str) -> Vec<Result<Self, String>> {
        let read = |rest: &str| {
            let code = rest.split(CLOSING).next().unwrap_or("");
            // Mail programs start each quoted line with ">".
            Self::from_code(&code.replace(|letter: char| letter.is_whitespace() || letter == '>', ""))
        };
        text.split(OPENING).skip(1).map(read).collect()
    }

    pub fn marks(&self) -> Vec<Mark> {
        let mark = |(problem, work): (Problem, &Work)| {
            let verdict = grade(&problem, &Response::of(work.answer.clone().unwrap_or_default())).ok()?;
            Some(Mark { findings: diagnose(&problem, &problem.solve().ok()?, &verdict, "They"), problem })
        };
        self.set.problems(self.variant).unwrap_or_default().into_iter().zip(&self.work).filter_map(mark).collect()
    }
}

/// The hand-ins of one set, by name.
#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub set: ExerciseSet,
    pub students: Vec<(HandIn, Vec<Mark>)>,
}

impl Class {
    /// One class for each set, so a student who altered their set stands apart.
    pub fn group(hand_ins: &[HandIn]) -> Vec<Self> {
        let mut classes: Vec<Self> = Vec::new();
        for hand_in in hand_ins {
            let student = (hand_in.clone(), hand_in.marks());
            match classes.iter_mut().find(|class| class.set == hand_in.set) {
                Some(class) => {
                    let row = class
                        .students
                        .partition_point(|(other, _)| other.name.to_lowercase() <= hand_in.name.to_lowercase());
                    class.students.insert(row, student);
                }
                None => classes.push(Self { set: hand_in.set.clone(), students: vec![student] }),
            }
        }
        classes
    }

    /// Each mistake with the number of hand-ins that make it, the commonest first.
    pub fn commonest_mistakes(&self) -> Vec<(Mistake, usize)> {
        let makes = |marks: &[Mark], mistake| {
            marks.iter().flat_map(|mark| &mark.findings).any(|found| found.mistake == mistake)
        };
        let count =
            |&mistake: &Mistake| (mistake, self.students.iter().filter(|(_, marks)| makes(marks, mistake)).count());
        let mut counts: Vec<_> = Mistake::VARIANTS.iter().map(count).filter(|(_, count)| *count > 0).collect();
        counts.sort_unstable_by_key(|&(mistake, count)| (std::cmp::Reverse(count), mistake));
        counts
    }

    /// A row for each hand-in.
    pub fn csv(&self) -> String {
        let columns = (1..=self.set.exercises.len())
            .flat_map(|number| ["correct", "mistake", "checks"].map(|column| format!("{column}_{number}")));
        let header = ["name", "variant", "score", "out_of"].map(str::to_owned).into_iter().chain(columns).collect();
        let row = |(hand_in, marks): &(HandIn, Vec<Mark>)| {
            let score = marks.iter().filter(|mark| mark.findings.is_empty()).count();
            let cells = marks.iter().zip(&hand_in.work).flat_map(|(mark, work)| {
                let mistake = mark.findings.first().map_or("", |found| found.mistake.name());
                [u8::from(mistake.is_empty()).to_string(), mistake.to_owned(), work.checks.to_string()]
            });
            [hand_in.name.clone(), hand_in.variant.to_string(), score.to_string(), marks.len().to_string()]
                .into_iter()
                .chain(cells)
                .collect()
        };
        csv_text([header].into_iter().chain(self.students.iter().map(row)))
    }
}
