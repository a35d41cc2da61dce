//! Chooses a study's items, as evenly as can be over models, operations and outcomes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Origin;
use crate::random::{Purpose, Stream};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Sampling {
    pub items: usize,
    /// The share of them that the machine graded correct.
    pub correct_share: f64,
    /// Empty for all.
    pub operations: Vec<String>,
    /// Of the items that are not correct. Empty for all.
    pub outcomes: Vec<String>,
    /// Only items that ask for an adjacency matrix. Left out, the scheme decides.
    pub matrices_only: Option<bool>,
    pub seed: u64,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            items: 100,
            correct_share: 0.15,
            operations: Vec::new(),
            outcomes: Vec::new(),
            matrices_only: None,
            seed: 0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub origin: Origin,
    pub is_correct: bool,
}

impl Sampling {
    /// All that pass the filters, in an order of which every beginning is a balanced sample.
    pub fn order(&self, mut candidates: Vec<Candidate>) -> Result<Vec<Origin>, String> {
        let check = |what: &str, wanted: &[String], of: fn(&Origin) -> &String| {
            let found: std::collections::BTreeSet<_> = candidates.iter().map(|it| of(&it.origin).as_str()).collect();
            match wanted.iter().find(|name| !found.contains(name.as_str())) {
                Some(name) => {
                    Err(format!("no item has the {what} {name:?}: there are {}", Vec::from_iter(found).join(", ")))
                }
                None => Ok(()),
            }
        };
        check("operation", &self.operations, |origin| &origin.operation)?;
        check("outcome", &self.outcomes, |origin| &origin.outcome)?;
        let allows = |wanted: &[String], name: &String| wanted.is_empty() || wanted.contains(name);
        candidates.retain(|Candidate { origin, is_correct }| {
            let is_wanted = if *is_correct {
                self.correct_share > 0.0
            } else {
                self.correct_share < 1.0 && allows(&self.outcomes, &origin.outcome)
            };
            is_wanted && allows(&self.operations, &origin.operation)
        });
        Stream::new(self.seed, Purpose::Study, [0, 0]).shuffle(&mut candidates);
        let (correct, others) = candidates.into_iter().partition(|candidate| candidate.is_correct);
        let levels: [fn(&Origin) -> &String; 3] = [|it| &it.run, |it| &it.operation, |it| &it.outcome];
        let [mut correct, mut others] = [correct, others]
            .map(|group: Vec<Candidate>| dealt(group.into_iter().map(|it| it.origin).collect(), &levels).into_iter());
        let mut order = Vec::new();
        let mut correct_count = 0.0;
        loop {
            let is_due = correct_count + 0.5 <= self.correct_share * (order.len() + 1) as f64;
            let takes_correct = correct.len() > 0 && (is_due || others.len() == 0);
            let Some(next) = (if takes_correct { correct.next() } else { others.next() }) else { return Ok(order) };
            correct_count += f64::from(takes_correct);
            order.push(next);
        }
    }
}

/// One from each group of the first level in turn, and within a group likewise by the next level.
fn dealt(origins: Vec<Origin>, levels: &[fn(&Origin) -> &String]) -> Vec<Origin> {
    let Some((level, finer)) = levels.split_first() else { return origins };
    // Groups take turns in the order of their first members, which is random.
    let mut positions = BTreeMap::new();
    let mut groups = Vec::<Vec<Origin>>::new();
    for origin in origins {
        let position = *positions.entry(level(&origin).clone()).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(origin);
    }
    let mut turns: Vec<_> = groups.into_iter().flat_map(|group| dealt(group, finer).into_iter().enumerate()).collect();
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, origin)| origin).collect()
}
