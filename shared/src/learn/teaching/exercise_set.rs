//! A teacher's exercises, in variants.

use serde::{Deserialize, Serialize};

use super::exercise::{Exercise, Source};
use super::recipe::Recipe;
use super::recipe_choices::Operations;
use super::student::comparable;
use crate::learn::code::{CodeError, Coded};
use crate::learn::editing::{Scene, SceneError};
use crate::learn::goals::GoalError;
use crate::modqa::{Problem, QuestionKind};
use crate::random::{Purpose, Stream};
use crate::wording::{counted, thousands};

pub const MAX_EXERCISES: usize = 30;
pub const MAX_VARIANTS: u32 = 100;
const MAX_TITLE_CHARS: usize = 200;

/// Its own code is the teacher's, and opens the answer key. Students get [`Self::to_student_code`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExerciseSet {
    pub title: String,
    pub seed: u64,
    pub variants: u32,
    /// Whether students may check each answer before they hand in.
    pub is_practice: bool,
    pub exercises: Vec<Exercise>,
}

/// A set in a form that the teacher's pages do not open. It is not encrypted: the students' page must draw the graphs.
#[derive(Serialize, Deserialize)]
struct StudentCopy {
    for_students: ExerciseSet,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ExerciseError {
    #[error("A set has 1 to {MAX_EXERCISES} exercises, in 1 to {MAX_VARIANTS} variants.")]
    SetSize,
    #[error("A title has at most {MAX_TITLE_CHARS} characters.")]
    TitleTooLong,
    #[error("Exercise {number}: The question text has over {} characters.", thousands(Exercise::MAX_TEXT_CHARS as u64))]
    TextTooLong { number: u64 },
    #[error("Exercise {number}: {cause}")]
    ImpossibleProblem { number: u64, cause: SceneError },
    #[error(
        "Exercise {number}: A graph of {} cannot take {} and this question.",
        counted(recipe.nodes as usize, "node"),
        counted(recipe.k, "such operation")
    )]
    ImpossibleRecipe { number: u64, recipe: Recipe },
    #[error("Exercise {number}: “{choice}” needs a {needed} graph.")]
    UnsuitedChoice { number: u64, choice: String, needed: &'static str },
    #[error("Exercise {number}: {cause}")]
    ImpossibleGoal { number: u64, cause: GoalError },
}

impl Default for ExerciseSet {
    fn default() -> Self {
        let drawn =
            |modification, k, question| Source::Drawn(Recipe { modification, k, question, ..Recipe::default() }).into();
        let exercises = vec![
            drawn(Operations::AddEdge, 2, QuestionKind::PrintGraph),
            drawn(Operations::RemoveNode, 1, QuestionKind::PrintGraph),
            drawn(Operations::Mix, 3, QuestionKind::ConnectedNodes),
        ];
        Self { title: "Editing graphs".to_owned(), seed: 1, variants: 4, is_practice: false, exercises }
    }
}

impl ExerciseSet {
    /// The title, or "Exercises" if that is blank.
    pub fn heading(&self) -> String {
        match self.title.trim() {
            "" => "Exercises".to_owned(),
            title => title.to_owned(),
        }
    }

    /// Variants count from 1.
    pub fn problems(&self, variant: u32) -> Result<Vec<Problem>, ExerciseError> {
        (1..).zip(&self.exercises).map(|(number, exercise)| self.problem(variant, number, exercise)).collect()
    }

    pub(super) fn problem(&self, variant: u32, number: u64, exercise: &Exercise) -> Result<Problem, ExerciseError> {
        let mut stream = Stream::new(self.seed, Purpose::Exercise, [variant.into(), number]);
        if let Some(goal) = exercise.goal {
            let problem = match &exercise.source {
                Source::Fixed(problem) => goal.pose(problem),
                Source::Drawn(recipe) => recipe.draw_for(goal, &mut stream),
            };
            return problem.map_err(|cause| ExerciseError::ImpossibleGoal { number, cause });
        }
        match &exercise.source {
            Source::Fixed(problem) => {
                let scene = Scene::of(problem).map_err(|cause| ExerciseError::ImpossibleProblem { number, cause })?;
                Ok(scene.problem())
            }
            &Source::Drawn(recipe) => {
                if let Some((choice, needed)) = recipe.unsuited_choice() {
                    return Err(ExerciseError::UnsuitedChoice { number, choice, needed });
                }
                recipe.draw(&mut stream).ok_or(ExerciseError::ImpossibleRecipe { number, recipe })
            }
        }
    }

    /// The same for a name on any device, however it was typed. The name is in the form that [`super::Student`] has.
    pub fn variant_for(&self, name: &str) -> u32 {
        let add_letter = |hash: u64, letter: char| hash.wrapping_mul(1_000_003).wrapping_add(letter.into());
        let hash = comparable(name).chars().fold(0, add_letter);
        1 + Stream::new(self.seed, Purpose::Exercise, [0, hash]).below(self.variants as usize) as u32
    }

    /// The set without its titles and texts. A teacher may reword those, and the set is still the same one.
    pub fn without_words(&self) -> Self {
        let mut set = self.clone();
        set.title.clear();
        for exercise in &mut set.exercises {
            exercise.title.clear();
            exercise.text.clear();
        }
        set
    }

    /// One exercise as a practice set of its own. A generated one gets a graph from another seed, so that its solution
    /// gives away nothing about this set.
    pub fn for_embedding(&self, index: usize) -> Option<Self> {
        let exercise = self.exercises.get(index)?.clone();
        let title = if exercise.title.trim().is_empty() { self.heading() } else { exercise.title.clone() };
        let seed = Stream::new(self.seed, Purpose::Sample, [index as u64, 0]).below(1 << 30) as u64;
        Some(Self { title, seed, variants: 1, is_practice: true, exercises: vec![exercise] })
    }

    /// Whether a course page may show it with no name and no hand-in.
    pub fn is_lone_practice(&self) -> bool {
        self.is_practice && self.variants == 1 && self.exercises.len() == 1
    }

    pub fn to_student_code(&self) -> String {
        StudentCopy { for_students: self.clone() }.to_code()
    }

    /// Also takes the teacher's code, which the first release gave to students too.
    pub fn from_student_code(code: &str) -> Result<Self, CodeError<ExerciseError>> {
        match StudentCopy::from_code(code) {
            Ok(copy) => Ok(copy.for_students),
            Err(CodeError::OtherPage) => Self::from_code(code),
            Err(error) => Err(error),
        }
    }

    /// Checks all that can be checked without drawing a graph.
    pub(super) fn check_limits(&self) -> Result<(), ExerciseError> {
        if !(1..=MAX_EXERCISES).contains(&self.exercises.len()) || !(1..=MAX_VARIANTS).contains(&self.variants) {
            return Err(ExerciseError::SetSize);
        }
        let mut titles = self.exercises.iter().map(|exercise| &exercise.title).chain([&self.title]);
        if titles.any(|title| title.chars().count() > MAX_TITLE_CHARS) {
            return Err(ExerciseError::TitleTooLong);
        }
        for (number, exercise) in (1..).zip(&self.exercises) {
            if exercise.text.chars().count() > Exercise::MAX_TEXT_CHARS {
                return Err(ExerciseError::TextTooLong { number });
            }
        }
        Ok(())
    }
}

impl Coded for ExerciseSet {
    type Error = ExerciseError;

    fn check(&self) -> Result<(), ExerciseError> {
        self.check_limits()?;
        for (number, exercise) in (1..).zip(&self.exercises) {
            for variant in 1..=exercise.distinct_variants(self.variants) {
                self.problem(variant, number, exercise)?;
            }
        }
        Ok(())
    }
}

impl Coded for StudentCopy {
    type Error = ExerciseError;

    fn check(&self) -> Result<(), ExerciseError> {
        self.for_students.check()
    }
}
