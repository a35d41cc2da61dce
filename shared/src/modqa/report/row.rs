//! What a report needs of each graded item.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::chat::{Price, Usage, UsageTotal, estimated_usage};
use crate::graph::Weight;
use crate::modqa::generate::{Family, Modification};
use crate::modqa::run::Answered;
use crate::modqa::{Encoding, ErrorClass, Outcome, Problem, Prompting, QuestionKind, ReadingDoubt, Verdict};
use crate::names::Named;

/// One run's graded items.
pub struct RunRows {
    pub id: String,
    /// What its owner calls the run.
    pub name: Option<String>,
    pub model: String,
    pub date: String,
    pub price: Option<Price>,
    /// `None` for a run that is pooled with no other.
    pub repeat: Option<Repeat>,
    pub rows: Vec<Row>,
}

pub struct Repeat {
    /// Stands for the model, the items and the settings, which all repeats share.
    pub of: String,
    pub index: u32,
}

impl RunRows {
    /// Two runs with one index share their cached replies, and so are no repeats.
    pub(super) fn is_repeat_of(&self, other: &Self) -> bool {
        let repeats = self.repeat.as_ref().zip(other.repeat.as_ref());
        repeats.is_some_and(|(own, other)| own.of == other.of && own.index != other.index)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub item: String,
    pub graph: String,
    /// A hash of the problem, since runs on different graphs may give their items the same ids. Older rows lack it.
    #[serde(default)]
    pub problem: Option<u64>,
    pub modification: Option<Modification>,
    pub k: usize,
    pub question: QuestionKind,
    pub encoding: Encoding,
    pub prompting: Prompting,
    pub outcome: Outcome,
    pub error_class: Option<ErrorClass>,
    pub cause: Option<String>,
    pub first_bad_step: Option<usize>,
    /// A hash of the true answer, to find the commonest by.
    pub answer: u64,
    /// Whether answering from the graph before the edits would be right.
    pub copy_is_right: bool,
    /// For a wrong matrix after adding nodes to a star, path, complete or empty graph: whether it extends that shape.
    pub preserves_structure: Option<bool>,
    pub usage: Option<Usage>,
    /// Only where the service reported no usage. Older rows lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub estimated_usage: Option<Usage>,
    pub cached: bool,
    /// Whether the outcome is that of an extractor's restatement.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_restated: bool,
    /// Older rows lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<ReadingDoubt>,
    /// Of the prompt and the response together. It is 0 in older rows.
    #[serde(default)]
    pub bytes: usize,
    pub grader_version: u32,
}

impl Row {
    pub fn of(answered: &Answered, verdict: &Verdict) -> Self {
        let item = &answered.item;
        let problem = &answered.item.problem;
        let from_input = problem.solve().ok().and_then(|trace| problem.question.answer(&trace.start).ok());
        let mut row = Self {
            item: item.id.clone(),
            graph: item.graph_id.clone(),
            problem: Some(problem_hash(problem)),
            modification: item.modification,
            k: problem.operations.len(),
            question: problem.question.kind(),
            encoding: problem.encoding,
            prompting: item.prompting,
            outcome: verdict.outcome,
            error_class: verdict.error_class,
            cause: verdict.cause.map(|cause| cause.name().to_owned()),
            first_bad_step: verdict.first_bad_step,
            answer: hash(&item.answer),
            copy_is_right: from_input.as_ref() == Some(&item.answer),
            preserves_structure: None,
            usage: answered.usage,
            estimated_usage: answered.usage.is_none().then(|| usage_from_texts(answered)),
            cached: answered.cached,
            is_restated: verdict.restated_by.is_some(),
            doubt: ReadingDoubt::of(problem, &answered.response.text, verdict),
            bytes: item.prompt.len() + answered.response.text.len(),
            grader_version: verdict.grader_version,
        };
        row.preserves_structure = row.extends_shape(verdict, problem.graph.nodes as usize);
        row
    }

    /// The paper's A.5: is the first added node joined to the star's centre, the path's end, all nodes, or any?
    fn extends_shape(&self, verdict: &Verdict, size: usize) -> Option<bool> {
        if self.modification != Some(Modification::AddNode) || self.outcome != Outcome::Wrong {
            return None;
        }
        let matrix = verdict.read.as_ref()?.value.as_matrix()?;
        let is_joined =
            |node: usize| matrix.get(size).and_then(|added| added.get(node)).is_some_and(|cell| !cell.is_zero());
        match self.family()? {
            Family::Star => Some(is_joined(0)),
            Family::Path => Some(is_joined(size.checked_sub(1)?)),
            Family::Complete => Some((0..size).all(is_joined)),
            Family::Empty => Some((0..size + self.k).any(is_joined)),
            _ => None,
        }
    }

    /// Whether it is an older row that a report needs more of. [`Self::of`] gives the whole row.
    pub fn is_incomplete(&self) -> bool {
        // A generated item's id says what its problem is.
        let is_generated = self.family().is_some_and(|family| family != Family::Own);
        self.problem.is_none() && (!is_generated || self.usage.is_none())
    }

    /// For two rows whose ids match.
    pub(super) fn is_same_problem(&self, other: &Self) -> bool {
        match (self.problem, other.problem) {
            (Some(own), Some(other)) => own == other,
            _ => true,
        }
    }

    /// A reply from the cache cost nothing, and a failed request has no reply.
    pub(super) fn paid_usage(&self) -> UsageTotal {
        if self.cached || !self.is_graded() && self.usage.is_none() {
            return UsageTotal::default();
        }
        UsageTotal::reported_or(self.usage, || self.estimated_usage.unwrap_or_default())
    }

    pub fn is_correct(&self) -> bool {
        self.outcome == Outcome::Correct
    }

    /// A service error says nothing about the model, and so counts in no share.
    pub(super) fn is_graded(&self) -> bool {
        self.outcome != Outcome::ServiceError
    }

    pub fn family(&self) -> Option<Family> {
        let name = self.graph.split('-').next()?;
        Family::VARIANTS.iter().copied().find(|family| family.name() == name)
    }

    /// The size and density of a graph of the grid, the density in percent.
    pub fn grid_cell(&self) -> Option<(u32, u32)> {
        let (size, rest) = self.graph.strip_prefix("grid-n")?.split_once("-p")?;
        let density: f64 = rest.split('-').next()?.parse().ok()?;
        Some((size.parse().ok()?, (100.0 * density).round() as u32))
    }
}

fn usage_from_texts(answered: &Answered) -> Usage {
    let Answered { item, response, .. } = answered;
    let estimate = |prompt: &str| estimated_usage([prompt], &response.text, &response.reasoning);
    if !item.prompt.is_empty() {
        return estimate(&item.prompt);
    }
    // An imported line may have no prompt, of which the graph is the larger part.
    let graph_text = item.problem.solve().map(|trace| item.problem.write_graph(&trace.start));
    estimate(&graph_text.unwrap_or_default())
}

/// The order in which the edges are listed makes no difference to it.
fn problem_hash(problem: &Problem) -> u64 {
    let Problem { graph, encoding, operations, question, names } = problem;
    let kind = graph.kind();
    let edges = graph.edges.iter().map(|&ends| kind.edge(ends));
    if kind.is_plain() {
        return hash(&(graph.nodes, edges.collect::<BTreeSet<_>>(), encoding, operations, question, names));
    }
    let weights = graph.weights.iter().flatten().copied().chain(std::iter::repeat(Weight::ONE));
    let edges: BTreeSet<_> = edges.zip(weights).collect();
    hash(&(graph.nodes, kind, edges, encoding, operations, question, names))
}

/// FNV-1a of the value's JSON. Rows are stored, so this must not change.
fn hash(value: &impl Serialize) -> u64 {
    let json = serde_json::to_vec(value).unwrap_or_default();
    json.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
