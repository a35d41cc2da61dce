//! What a report needs of each graded item.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::chat::{Price, Usage};
use crate::modqa::generate::{Family, Modification};
use crate::modqa::run::Answered;
use crate::modqa::{Answer, Encoding, ErrorClass, Outcome, Prompting, QuestionKind, Verdict};
use crate::names::Named;

/// One run's graded items.
pub struct RunRows {
    pub id: String,
    pub model: String,
    pub date: String,
    pub price: Option<Price>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub item: String,
    pub graph: String,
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
    pub cached: bool,
    /// Whether the outcome is that of an extractor's restatement.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_restated: bool,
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
            cached: answered.cached,
            is_restated: verdict.restated_by.is_some(),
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
        let is_joined = |node: usize| matrix.get(size).and_then(|added| added.get(node)).is_some_and(|&cell| cell != 0);
        match self.family()? {
            Family::Star => Some(is_joined(0)),
            Family::Path => Some(is_joined(size.checked_sub(1)?)),
            Family::Complete => Some((0..size).all(is_joined)),
            Family::Empty => Some((0..size + self.k).any(is_joined)),
            Family::Random | Family::Grid | Family::Static | Family::Own => None,
        }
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

/// FNV-1a of the answer's JSON. Rows are stored, so this must not change.
fn hash(answer: &Answer) -> u64 {
    let json = serde_json::to_vec(answer).unwrap_or_default();
    json.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
