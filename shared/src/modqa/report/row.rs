//! What a report needs of one graded item, and how items are selected.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::chat::Usage;
use crate::modqa::generate::{Family, Modification};
use crate::modqa::run::Answered;
use crate::modqa::{Encoding, ErrorClass, Outcome, Prompting, QuestionKind, Verdict};
use crate::names::Named;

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
    pub grader_version: u32,
}

impl Row {
    pub fn of(answered: &Answered, verdict: &Verdict) -> Self {
        let item = &answered.item;
        let problem = &answered.item.problem;
        let from_input = problem.solve().ok().and_then(|trace| problem.question.answer(&trace.start).ok());
        let answer_json = serde_json::to_vec(&item.answer).unwrap_or_default();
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
            answer: answer_json
                .iter()
                .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)),
            copy_is_right: from_input.as_ref() == Some(&item.answer),
            preserves_structure: None,
            usage: answered.usage,
            cached: answered.cached,
            grader_version: verdict.grader_version,
        };
        row.preserves_structure = row.extends_shape(verdict, problem.graph.nodes as usize);
        row
    }

    /// The paper's A.5: is the first added node joined to the star's centre, the path's end, all nodes, or any?
    fn extends_shape(&self, verdict: &Verdict, size: usize) -> Option<bool> {
        let is_relevant = self.modification == Some(Modification::AddNode) && self.outcome == Outcome::Wrong;
        let matrix = verdict.read.as_ref()?.value.as_matrix().filter(|_| is_relevant)?;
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

    pub fn family(&self) -> Option<Family> {
        let name = self.graph.split('-').next()?;
        Family::VARIANTS.iter().copied().find(|family| family.name() == name)
    }

    /// The size and density of a graph of the grid, the density in percent.
    pub fn grid_cell(&self) -> Option<(u32, u32)> {
        let (size, rest) = self.graph.strip_prefix("grid-n")?.split_once("-p")?;
        Some((size.parse().ok()?, (100.0 * rest.split('-').next()?.parse::<f64>().ok()?).round() as u32))
    }
}

/// A row passes if it has every value that is set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema, utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct Filter {
    pub family: Option<Family>,
    pub modification: Option<Modification>,
    pub k: Option<usize>,
    pub question: Option<QuestionKind>,
    pub encoding: Option<Encoding>,
    pub prompting: Option<Prompting>,
    pub outcome: Option<Outcome>,
    pub error_class: Option<ErrorClass>,
    pub cause: Option<String>,
    pub first_bad_step: Option<usize>,
    pub grid_size: Option<u32>,
    pub grid_density_percent: Option<u32>,
    pub preserves_structure: Option<bool>,
}

impl Filter {
    pub fn matches(&self, row: &Row) -> bool {
        fn passes<T: PartialEq>(wanted: Option<T>, found: impl FnOnce() -> Option<T>) -> bool {
            wanted.is_none() || wanted == found()
        }
        passes(self.modification, || row.modification)
            && passes(self.k, || Some(row.k))
            && passes(self.question, || Some(row.question))
            && passes(self.encoding, || Some(row.encoding))
            && passes(self.prompting, || Some(row.prompting))
            && passes(self.outcome, || Some(row.outcome))
            && passes(self.error_class, || row.error_class)
            && passes(self.cause.as_ref(), || row.cause.as_ref())
            && passes(self.first_bad_step, || row.first_bad_step)
            && passes(self.preserves_structure, || row.preserves_structure)
            && passes(self.family, || row.family())
            && passes(self.grid_size, || Some(row.grid_cell()?.0))
            && passes(self.grid_density_percent, || Some(row.grid_cell()?.1))
    }

    /// The values that are set, by name, as in a URL's query.
    pub fn pairs(&self) -> Vec<(String, String)> {
        let Ok(serde_json::Value::Object(fields)) = serde_json::to_value(self) else { return Vec::new() };
        let text = |value: serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        fields.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name, text(value))).collect()
    }
}

/// The commonest true answer to each kind of question.
pub(super) struct Majority(BTreeMap<QuestionKind, u64>);

impl Majority {
    pub fn of(rows: &[&Row]) -> Self {
        let mut counts: BTreeMap<(QuestionKind, u64), u64> = BTreeMap::new();
        rows.iter().for_each(|row| *counts.entry((row.question, row.answer)).or_default() += 1);
        let mut by_count: Vec<_> = counts.into_iter().collect();
        by_count.sort_by_key(|&(_, count)| count);
        // Of the entries for one question, the last and so the commonest is kept.
        let mut commonest = BTreeMap::new();
        commonest.extend(by_count.into_iter().map(|(answer, _)| answer));
        Self(commonest)
    }

    pub fn is_right(&self, row: &Row) -> bool {
        self.0.get(&row.question) == Some(&row.answer)
    }
}
