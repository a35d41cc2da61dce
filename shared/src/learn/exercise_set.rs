//! A teacher's exercises. A link holds only the recipes, so a variant's items must never change: a test holds them.

use serde::{Deserialize, Serialize};

use super::Scene;
use super::code::Coded;
use crate::graph::NumberedGraph;
use crate::graph::generate::{erdos_renyi, random_edit};
use crate::modqa::generate::Modification;
use crate::modqa::{Encoding, GraphSpec, Problem, Question, QuestionKind};
use crate::random::{Purpose, Stream};
use crate::wording::counted;

pub const MAX_EXERCISES: usize = 30;
pub const MAX_VARIANTS: u32 = 100;
const MAX_TITLE_CHARS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub nodes: u32,
    pub modification: Modification,
    pub k: usize,
    pub encoding: Encoding,
    pub question: QuestionKind,
}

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

impl Recipe {
    pub const MAX_NODES: u32 = 20;
    pub const MAX_K: usize = 10;

    fn draw(self, stream: &mut Stream) -> Option<Problem> {
        let in_range = (2..=Self::MAX_NODES).contains(&self.nodes) && self.k <= Self::MAX_K;
        // The empty and the complete graph come last: one of them takes any sequence that some graph takes.
        let densities = [0.4; 30].into_iter().chain([0.2, 0.7, 0.0, 1.0]);
        densities.filter(|_| in_range).find_map(|density| self.draw_at(density, stream))
    }

    fn draw_at(self, density: f64, stream: &mut Stream) -> Option<Problem> {
        let graph = erdos_renyi(self.nodes, density, stream);
        let spec = GraphSpec::of(&graph);
        let mut state = NumberedGraph::new(graph, self.encoding.numbering());
        let start = (state.numbers(), state.edges());
        let mut operations = Vec::new();
        for _ in 0..self.k {
            let edit = random_edit(&state, self.modification.edit_kinds(), stream)?;
            state.apply(edit).ok()?;
            operations.push(edit);
        }
        let mut numbers = state.numbers();
        // A graph with no edges, or edits that cancel out, would make a trivial exercise.
        if density == 0.4
            && (spec.edges.len() * 2 < self.nodes as usize || self.k > 0 && start == (numbers.clone(), state.edges()))
        {
            return None;
        }
        stream.shuffle(&mut numbers);
        let u = *numbers.first()?;
        let v = numbers.get(1).copied();
        let v = if self.question == QuestionKind::EdgeExistence { v? } else { u };
        Some(Problem {
            graph: spec,
            encoding: self.encoding,
            operations,
            question: Question::about(self.question, u, v),
            names: None,
        })
    }
}

impl Default for ExerciseSet {
    fn default() -> Self {
        let drawn = |(modification, k, question)| {
            Exercise::Drawn(Recipe { nodes: 5, modification, k, encoding: Encoding::AdjacencyMatrix, question })
        };
        let exercises = [
            (Modification::AddEdge, 2, QuestionKind::PrintGraph),
            (Modification::RemoveNode, 1, QuestionKind::PrintGraph),
            (Modification::Mix, 3, QuestionKind::ConnectedNodes),
        ];
        Self {
            title: "Editing graphs".to_owned(),
            seed: 1,
            variants: 4,
            is_practice: false,
            exercises: exercises.map(drawn).to_vec(),
        }
    }
}

impl ExerciseSet {
    /// Variants count from 1.
    pub fn problems(&self, variant: u32) -> Result<Vec<Problem>, String> {
        (1..).zip(&self.exercises).map(|(number, exercise)| self.problem(variant, number, exercise)).collect()
    }

    fn problem(&self, variant: u32, number: u64, exercise: &Exercise) -> Result<Problem, String> {
        let problem = match exercise {
            Exercise::Fixed(problem) => Scene::of(problem).map(|scene| scene.problem()),
            Exercise::Drawn(recipe) => {
                recipe.draw(&mut Stream::new(self.seed, Purpose::Exercise, [variant.into(), number])).ok_or_else(|| {
                    let nodes = counted(recipe.nodes as usize, "node");
                    let operations = counted(recipe.k, "such operation");
                    format!("A graph of {nodes} cannot take {operations} and this question.")
                })
            }
        };
        problem.map_err(|cause| format!("Exercise {number}: {cause}"))
    }

    /// The same for a name on any device, whatever its letter case and spacing.
    pub fn variant_for(&self, name: &str) -> u32 {
        let letters = name.chars().filter(|letter| !letter.is_whitespace()).flat_map(char::to_lowercase);
        let hash = letters.fold(0_u64, |hash, letter| hash.wrapping_mul(1_000_003).wrapping_add(letter.into()));
        1 + Stream::new(self.seed, Purpose::Exercise, [0, hash]).below(self.variants as usize) as u32
    }
}

impl Coded for ExerciseSet {
    fn check(&self) -> Result<(), String> {
        if !(1..=MAX_EXERCISES).contains(&self.exercises.len()) || !(1..=MAX_VARIANTS).contains(&self.variants) {
            return Err(format!("A set has 1 to {MAX_EXERCISES} exercises, in 1 to {MAX_VARIANTS} variants."));
        }
        if self.title.chars().count() > MAX_TITLE_CHARS {
            return Err(format!("A title has at most {MAX_TITLE_CHARS} characters."));
        }
        (1..).zip(&self.exercises).try_for_each(|(number, exercise)| {
            let differing = if matches!(exercise, Exercise::Fixed(_)) { 1 } else { self.variants };
            (1..=differing).try_for_each(|variant| self.problem(variant, number, exercise).map(drop))
        })
    }
}
