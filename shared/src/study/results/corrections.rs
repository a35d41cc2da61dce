//! The changes to a data set's labels that a study of debates has settled.

use std::collections::HashMap;

use super::findings::Findings;
use crate::dataset::Dataset;
use crate::study::setup::{Answers, BETTER_LABEL, DATA_LABEL, Item, Mark};

#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    pub node: String,
    pub from: Vec<String>,
    pub to: Vec<String>,
}

/// Why a study's corrections cannot be applied to a data set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CorrectionError {
    #[error("the study {study} has no settled correction to a node's label")]
    NoCorrections { study: String },
    #[error("the study corrects {node:?}, which the data lacks")]
    NoSuchNode { node: String },
    #[error("the study corrects {node:?} in two ways: settle its items alike")]
    Conflicting { node: String },
    #[error("{node:?} no longer has the label that the study corrects")]
    LabelChanged { node: String },
}

impl Findings {
    /// The settled items that call a node's label wrong, and name a better one.
    pub fn corrections(&self) -> Vec<Correction> {
        let wrong = self.settled().filter(|(_, label)| label.get(DATA_LABEL) == Some(&Mark::choice("wrong")));
        let correction = |(item, label): (&Item, &Answers)| {
            let to = match label.get(BETTER_LABEL)? {
                Mark::Choice(class) => vec![class.clone()],
                Mark::Choices(classes) => classes.clone(),
                _ => return None,
            };
            let node = item.origin.id.clone();
            let from = item.node_labels.clone();
            (!from.is_empty() && from != to).then_some(Correction { node, from, to })
        };
        wrong.filter_map(correction).collect()
    }

    /// Applies the corrections to the data set. Returns how many labels changed.
    pub fn correct(&self, dataset: &mut Dataset) -> Result<usize, CorrectionError> {
        let corrections = self.corrections();
        if corrections.is_empty() {
            return Err(CorrectionError::NoCorrections { study: self.study.id.clone() });
        }
        let positions: HashMap<String, usize> = dataset.nodes.iter().map(|node| node.id.clone()).zip(0..).collect();
        let mut applied = HashMap::new();
        let mut changed = 0;
        for Correction { node, from, to } in corrections {
            let Some(&position) = positions.get(&node) else { return Err(CorrectionError::NoSuchNode { node }) };
            if applied.insert(position, to.clone()).is_some_and(|earlier| earlier != to) {
                return Err(CorrectionError::Conflicting { node });
            }
            let labels = &mut dataset.nodes[position].labels;
            if *labels == from {
                *labels = to;
                changed += 1;
            } else if *labels != to {
                return Err(CorrectionError::LabelChanged { node });
            }
        }
        dataset.name += if self.study.plan.simulated { ", with simulated corrections" } else { ", corrected" };
        Ok(changed)
    }
}
