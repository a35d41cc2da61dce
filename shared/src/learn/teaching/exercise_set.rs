//! A teacher's exercises, in variants.

use serde::{Deserialize, Serialize};

use super::recipe::Recipe;
use crate::learn::code::Coded;
use crate::learn::editing::{Scene, SceneError};
use crate::modqa::generate::Modification;
use crate::modqa::{Encoding, Problem, QuestionKind};
use crate::random::{Purpose, Stream};
use crate::wording::counted;

pub const MAX_EXERCISES: usize = 30;
pub const MAX_VARIANTS: u32 = 100;
const MAX_TITLE_CHARS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Exercise {
    /// Each variant has a graph and operations of its own.
    Drawn(Recipe),
    /// The same in every variant.
    Fixed(Problem),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExerciseSet {
    pub title: String,
    pub seed: u64,
    pub variants: u32,
    /// Whether students may check each answer before they hand in.
    pub is_practice: bool,
    pub exercises: Vec<Exercise>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ExerciseError {
    #[error("A set has 1 to {MAX_EXERCISES} exercises, in 1 to {MAX_VARIANTS} variants.")]
    SetSize,
    #[error("A title has at most {MAX_TITLE_CHARS} characters.")]
    TitleTooLong,
    #[error("Exercise {number}: {cause}")]
    ImpossibleProblem { number: u64, cause: SceneError },
    #[error(
        "Exercise {number}: A graph of {} cannot take {} and this question.",
        counted(recipe.nodes as usize, "node"),
        counted(recipe.k, "such operation")
    )]
    ImpossibleRecipe { number: u64, recipe: Recipe },
}

impl Default for ExerciseSet {
    fn default() -> Self {
        let drawn = |modification, k, question| {
            Exercise::Drawn(Recipe { nodes: 5, modification, k, encoding: Encoding::AdjacencyMatrix, question })
        };
        let exercises = vec![
            drawn(Modification::AddEdge, 2, QuestionKind::PrintGraph),
            drawn(Modification::RemoveNode, 1, QuestionKind::PrintGraph),
            drawn(Modification::Mix, 3, QuestionKind::ConnectedNodes),
        ];
        Self { title: "Editing graphs".to_owned(), seed: 1, variants: 4, is_practice: false, exercises }
    }
}

impl ExerciseSet {
    /// Variants count from 1.
    pub fn problems(&self, variant: u32) -> Result<Vec<Problem>, ExerciseError> {
        (1..).zip(&self.exercises).map(|(number, exercise)| self.problem(variant, number, exercise)).collect()
    }

    fn problem(&self, variant: u32, number: u64, exercise: &Exercise) -> Result<Problem, ExerciseError> {
        match exercise {
            Exercise::Fixed(problem) => {
                let scene = Scene::of(problem).map_err(|cause| ExerciseError::ImpossibleProblem { number, cause })?;
                Ok(scene.problem())
            }
            &Exercise::Drawn(recipe) => {
                let mut stream = Stream::new(self.seed, Purpose::Exercise, [variant.into(), number]);
                recipe.draw(&mut stream).ok_or(ExerciseError::ImpossibleRecipe { number, recipe })
            }
        }
    }

    /// The same for a name on any device, whatever its letter case and spacing.
    pub fn variant_for(&self, name: &str) -> u32 {
        let letters = name.chars().filter(|letter| !letter.is_whitespace()).flat_map(char::to_lowercase);
        let hash = letters.fold(0_u64, |hash, letter| hash.wrapping_mul(1_000_003).wrapping_add(letter.into()));
        1 + Stream::new(self.seed, Purpose::Exercise, [0, hash]).below(self.variants as usize) as u32
    }
}

impl Coded for ExerciseSet {
    type Error = ExerciseError;

    fn check(&self) -> Result<(), ExerciseError> {
        if !(1..=MAX_EXERCISES).contains(&self.exercises.len()) || !(1..=MAX_VARIANTS).contains(&self.variants) {
            return Err(ExerciseError::SetSize);
        }
        if self.title.chars().count() > MAX_TITLE_CHARS {
            return Err(ExerciseError::TitleTooLong);
        }
        for (number, exercise) in (1..).zip(&self.exercises) {
            let distinct_variants = if matches!(exercise, Exercise::Fixed(_)) { 1 } else { self.variants };
            for variant in 1..=distinct_variants {
                self.problem(variant, number, exercise)?;
            }
        }
        Ok(())
    }
}
