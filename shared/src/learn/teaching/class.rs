//! The teacher's table of hand-ins.

use std::cmp::Reverse;

use strum::VariantArray;

use super::exercise_set::ExerciseSet;
use super::hand_in::{HandIn, Mark};
use crate::learn::feedback::Mistake;
use crate::names::Named;
use crate::wording::csv_text;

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
            match classes.iter_mut().find(|class| class.set == hand_in.set) {
                Some(class) => class.add(hand_in),
                None => {
                    let mut class = Self { set: hand_in.set.clone(), students: Vec::new() };
                    class.add(hand_in);
                    classes.push(class);
                }
            }
        }
        classes
    }

    fn add(&mut self, hand_in: &HandIn) {
        let name = hand_in.name.to_lowercase();
        let row = self.students.partition_point(|(other, _)| other.name.to_lowercase() <= name);
        self.students.insert(row, (hand_in.clone(), hand_in.marks()));
    }

    /// Each mistake with the number of hand-ins that make it, the commonest first.
    pub fn commonest_mistakes(&self) -> Vec<(Mistake, usize)> {
        let mut counts = Vec::new();
        for &mistake in Mistake::VARIANTS {
            let has_it = |mark: &Mark| mark.findings.iter().any(|finding| finding.mistake == mistake);
            let count = self.students.iter().filter(|(_, marks)| marks.iter().any(has_it)).count();
            if count > 0 {
                counts.push((mistake, count));
            }
        }
        counts.sort_unstable_by_key(|&(mistake, count)| (Reverse(count), mistake));
        counts
    }

    /// A row for each hand-in.
    pub fn csv(&self) -> String {
        let mut header = Vec::from(["name", "variant", "score", "out_of"].map(str::to_owned));
        for number in 1..=self.set.exercises.len() {
            header.extend(["correct", "mistake", "checks"].map(|column| format!("{column}_{number}")));
        }
        let mut rows = vec![header];
        rows.extend(self.students.iter().map(|(hand_in, marks)| csv_row(hand_in, marks)));
        csv_text(rows)
    }
}

fn csv_row(hand_in: &HandIn, marks: &[Mark]) -> Vec<String> {
    let score = marks.iter().filter(|mark| mark.findings.is_empty()).count();
    let mut row = vec![hand_in.name.clone(), hand_in.variant.to_string(), score.to_string(), marks.len().to_string()];
    for (mark, work) in marks.iter().zip(&hand_in.work) {
        let (correct, mistake) = match mark.findings.first() {
            Some(finding) => ("0", finding.mistake.name()),
            None => ("1", ""),
        };
        row.extend([correct.to_owned(), mistake.to_owned(), work.checks.to_string()]);
    }
    row
}
