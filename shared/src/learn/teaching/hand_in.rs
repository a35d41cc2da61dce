//! What a student hands in. It holds answers and never marks, which a student could forge.

use serde::{Deserialize, Serialize};

use super::exercise_set::{ExerciseError, ExerciseSet};
use super::mail::{CLOSING, find_codes};
use super::student::Student;
use crate::learn::code::{CodeError, Coded};
use crate::learn::feedback::{Finding, diagnose};
use crate::learn::goals::{Goal, read_edges};
use crate::modqa::{Problem, Response, grade};

const OPENING: &str = "graphmoot:";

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
    #[serde(flatten)]
    pub student: Student,
    /// Drawn at random when the student begins. It tells apart two students who have the same name and answers.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub attempt: String,
    pub variant: u32,
    pub work: Vec<Work>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum HandInError {
    #[error(transparent)]
    Set(#[from] ExerciseError),
    #[error("The answers do not fit the exercises.")]
    AnswersDoNotFit,
}

impl Coded for HandIn {
    type Error = HandInError;

    fn check(&self) -> Result<(), HandInError> {
        self.set.check_limits()?;
        if !(1..=self.set.variants).contains(&self.variant) || self.work.len() != self.set.exercises.len() {
            return Err(HandInError::AnswersDoNotFit);
        }
        // Drawing the other variants too would make a large class slow to open.
        self.set.problems(self.variant)?;
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub problem: Problem,
    pub goal: Option<Goal>,
    /// Empty for a right answer.
    pub findings: Vec<Finding>,
}

impl Mark {
    /// The answer as a teacher reads it. A goal's edges are stored by number, and shown by label.
    pub fn readable_answer(&self, work: &Work) -> String {
        let answer = work.answer.clone().unwrap_or_default();
        match self.goal.and_then(|_| read_edges(&answer)) {
            Some(edges) => Goal::edges_text(&self.problem, &edges),
            None => answer,
        }
    }

    fn of(problem: Problem, goal: Option<Goal>, work: &Work) -> Option<Self> {
        if let Some(goal) = goal {
            let result = goal.check(&problem, work.answer.as_deref().unwrap_or_default());
            return Some(Self { problem, goal: Some(goal), findings: result.finding().into_iter().collect() });
        }
        let trace = problem.solve().ok()?;
        let response = Response::of(work.answer.clone().unwrap_or_default());
        let verdict = grade(&problem, &response).ok()?;
        let findings = diagnose(&problem, &trace, &verdict, "They");
        Some(Self { problem, goal, findings })
    }
}

impl HandIn {
    /// The student's variant of the set, with no answers yet.
    pub fn begin(set: &ExerciseSet, student: Student, attempt: String) -> Self {
        let variant = set.variant_for(&student.name);
        Self { set: set.clone(), student, attempt, variant, work: vec![Work::default(); set.exercises.len()] }
    }

    /// Marked at both ends, so that it can be found in an e-mail, even with its lines wrapped.
    pub fn to_text(&self) -> String {
        format!("{OPENING}{}{CLOSING}", self.to_code())
    }

    /// Every code in the text, which may be a mail or a class file.
    pub fn find_all(text: &str) -> Vec<Result<Self, CodeError<HandInError>>> {
        find_codes(text, OPENING).iter().map(|code| Self::from_code(code)).collect()
    }

    pub fn marks(&self) -> Vec<Mark> {
        let problems = self.set.problems(self.variant).unwrap_or_default();
        let answered = problems.into_iter().zip(&self.set.exercises).zip(&self.work);
        answered.filter_map(|((problem, exercise), work)| Mark::of(problem, exercise.goal, work)).collect()
    }
}
