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
    /// In the words that the last hand-in had.
    pub set: ExerciseSet,
    pub students: Vec<(HandIn, Vec<Mark>)>,
}

/// Why two rows of a class may be one student's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repeat {
    /// The student changed their answers, and handed in again.
    Attempt,
    StudentId,
    /// No student ID tells the two apart.
    Name,
}

impl Repeat {
    fn between(one: &HandIn, other: &HandIn) -> Option<Self> {
        let lacks_id = one.student.id.is_empty() || other.student.id.is_empty();
        if !one.attempt.is_empty() && one.attempt == other.attempt {
            Some(Self::Attempt)
        } else if one.student.has_id_of(&other.student) {
            Some(Self::StudentId)
        } else if lacks_id && one.student.has_name_of(&other.student) {
            Some(Self::Name)
        } else {
            None
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Attempt => "handed in again",
            Self::StudentId => "ID repeated",
            Self::Name => "name repeated",
        }
    }
}

impl Class {
    /// One class for each set, whatever its titles and texts. A student who altered the exercises stands apart.
    pub fn group(hand_ins: &[HandIn]) -> Vec<Self> {
        let mut classes: Vec<Self> = Vec::new();
        for hand_in in hand_ins {
            let exercises = hand_in.set.without_words();
            match classes.iter_mut().find(|class| class.set.without_words() == exercises) {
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
        let name = hand_in.student.name.to_lowercase();
        let row = self.students.partition_point(|(other, _)| other.student.name.to_lowercase() <= name);
        self.students.insert(row, (hand_in.clone(), hand_in.marks()));
        self.set = hand_in.set.clone();
    }

    /// Takes the titles and texts from the first of the teacher's own sets that has these exercises.
    pub fn take_words_from(&mut self, sets: &[ExerciseSet]) {
        let exercises = self.set.without_words();
        if let Some(set) = sets.iter().find(|set| set.without_words() == exercises) {
            self.set = set.clone();
        }
    }

    /// Whether another row may be the same student's as this one.
    pub fn repeat(&self, row: usize) -> Option<Repeat> {
        let (hand_in, _) = self.students.get(row)?;
        let others = self.students.iter().enumerate().filter(|&(other_row, _)| other_row != row);
        others.filter_map(|(_, (other, _))| Repeat::between(hand_in, other)).min()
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
        header.push("student_id".to_owned());
        let mut rows = vec![header];
        rows.extend(self.students.iter().map(|(hand_in, marks)| csv_row(hand_in, marks)));
        csv_text(rows)
    }
}

fn csv_row(hand_in: &HandIn, marks: &[Mark]) -> Vec<String> {
    let score = marks.iter().filter(|mark| mark.findings.is_empty()).count();
    let mut row =
        vec![hand_in.student.name.clone(), hand_in.variant.to_string(), score.to_string(), marks.len().to_string()];
    for (mark, work) in marks.iter().zip(&hand_in.work) {
        let (correct, mistake) = match mark.findings.first() {
            Some(finding) => ("0", finding.mistake.name()),
            None => ("1", ""),
        };
        row.extend([correct.to_owned(), mistake.to_owned(), work.checks.to_string()]);
    }
    row.push(hand_in.student.id.clone());
    row
}
