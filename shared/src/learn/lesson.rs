//! Lessons, as the files in `static/lessons` hold them.

use serde::Deserialize;

use super::editing::Scene;
use super::feedback::Mistake;
use crate::gmagent::{Ballot, Tally, VoteRule, entropy, tally};
use crate::modqa::{Problem, Prompting};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    /// Links and stored progress use the ids of lessons and steps, so those never change.
    pub id: String,
    pub title: String,
    pub summary: String,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub id: String,
    pub title: String,
    /// Paragraphs of plain text.
    pub text: Vec<String>,
    pub show: Option<Show>,
    pub task: Task,
    /// Shown once the task is done.
    pub then: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Show {
    /// The graph in all three views, and its operations to step through.
    Timeline(Problem),
    /// A real reply, by its model's name and its item's id.
    Recorded { model: String, id: String, mistake: Mistake },
    /// Responses with one and the same slip, side by side.
    Constructed { problem: Problem, promptings: Vec<Prompting> },
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Task {
    Choose {
        question: String,
        options: Vec<Choice>,
    },
    /// Bring the graph to where the problem's operations would.
    Edit {
        goal: String,
        problem: Problem,
    },
    Predict(Problem),
    /// Predict as a model must: from the text alone, and by typing.
    Type(Problem),
    Vote(Vote),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub text: String,
    /// Why it is wrong. The right option has none.
    pub because: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vote {
    pub goal: String,
    pub classes: Vec<String>,
    pub agents: Vec<Voter>,
    /// What the learner may change: the experts' confidences, or else their answers.
    #[serde(default)]
    pub changes_confidence: bool,
    /// The class that has to win.
    pub winner: Option<usize>,
    /// The goal's bounds on the entropy.
    pub entropy: Option<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Voter {
    pub name: String,
    pub class: usize,
    pub confidence: u8,
    /// A GNN, whose ballot the learner cannot change.
    #[serde(default)]
    pub is_fixed: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("The lessons cannot be read: {0}.")]
pub struct LessonError(serde_json::Error);

impl Lesson {
    /// Reads lesson files that stand one after another.
    pub fn read_all(files: &str) -> Result<Vec<Self>, LessonError> {
        let lessons = serde_json::Deserializer::from_str(files).into_iter();
        lessons.collect::<Result<_, _>>().map_err(LessonError)
    }
}

/// Whether the learner's scene shows the graph that the problem's operations lead to.
pub fn reaches(scene: &Scene, problem: &Problem) -> bool {
    Scene::of(problem).is_ok_and(|goal| goal.shown_graph() == scene.shown_graph())
}

impl Vote {
    pub fn ballots(&self) -> Vec<Ballot> {
        self.agents.iter().map(|voter| Ballot { class: voter.class, confidence: voter.confidence }).collect()
    }

    pub fn tally(ballots: &[Ballot]) -> Vec<Tally> {
        tally(ballots, VoteRule::FrequencyTimesConfidence, &[])
    }

    /// `None` for a tie, which in a run the GNNs' probabilities would break.
    pub fn winner(ballots: &[Ballot]) -> Option<usize> {
        match Self::tally(ballots).as_slice() {
            [first, second, ..] if first.score == second.score => None,
            rows => rows.first().map(|row| row.class),
        }
    }

    pub fn is_met_by(&self, ballots: &[Ballot]) -> bool {
        let has_entropy = self.entropy.is_none_or(|[low, high]| (low..=high).contains(&entropy(ballots)));
        let has_winner = self.winner.is_none_or(|wanted| Self::winner(ballots) == Some(wanted));
        has_entropy && has_winner
    }
}
