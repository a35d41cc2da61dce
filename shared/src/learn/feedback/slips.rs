//! Tells the slips that would give a wrong answer. They are inferred from the answer, so each is only a possibility.

use std::collections::BTreeMap;

use super::finding::{Finding, MOST_NAMED, Mistake};
use crate::modqa::{Cause, Problem};

/// One kind of slip that would give the answer.
pub(super) struct Slip {
    mistake: Mistake,
    /// It follows "may have".
    clause: String,
    /// The rule that the slip breaks.
    reminder: Option<&'static str>,
}

impl Slip {
    pub fn counted_twice() -> Self {
        let clause = "counted each edge twice, once from each of its ends".to_owned();
        Self { mistake: Mistake::CountedTwice, clause, reminder: None }
    }

    /// In the order of the causes. Those of one kind share a clause, as in "skipped operation 1 or 3".
    pub fn of_causes(problem: &Problem, causes: &[Cause]) -> Vec<Self> {
        let mut slips = Vec::new();
        let mut skipped_steps = Vec::new();
        let mut removed_nodes: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for &cause in causes {
            match cause {
                Cause::DidNotRenumber => slips.push(Self {
                    mistake: Mistake::DidNotRenumber,
                    clause: "forgotten to renumber".to_owned(),
                    reminder: Some("Once a node is removed, each later node's number is one less."),
                }),
                Cause::CountedFromOne => slips.push(Self {
                    mistake: Mistake::CountedFromOne,
                    clause: "counted from 1".to_owned(),
                    reminder: Some("The first row is node 0."),
                }),
                Cause::SkippedStep { step } => skipped_steps.push(step.to_string()),
                Cause::RemovedAnotherNode { step, node } => {
                    removed_nodes.entry(step).or_default().push(problem.label(node));
                }
            }
        }
        if !skipped_steps.is_empty() {
            let clause = format!("skipped operation {}", alternatives(skipped_steps));
            slips.push(Self { mistake: Mistake::SkippedStep, clause, reminder: None });
        }
        for (step, nodes) in removed_nodes {
            let clause = format!("removed the wrong node in operation {step} (node {})", alternatives(nodes));
            slips.push(Self { mistake: Mistake::RemovedAnotherNode, clause, reminder: None });
        }
        slips
    }
}

/// "a", "a or b", "a, b, c, d or 3 others".
fn alternatives(mut names: Vec<String>) -> String {
    if names.len() > MOST_NAMED + 1 {
        let others = names.len() - MOST_NAMED;
        names.truncate(MOST_NAMED);
        names.push(format!("{others} others"));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) }
}

/// For example, "It may have counted from 1, or skipped operation 2." The mistake is the first slip's.
pub(super) fn possible_slips(who: &str, slips: &[Slip]) -> Option<Finding> {
    let mistake = slips.first()?.mistake;
    let named = &slips[..slips.len().min(MOST_NAMED)];
    let clauses: Vec<&str> = named.iter().map(|slip| slip.clause.as_str()).collect();
    let mut sentences = vec![format!("{who} may have {}.", clauses.join(", or "))];
    if slips.len() > named.len() {
        sentences.push("Other slips fit too.".to_owned());
    }
    sentences.extend(named.iter().filter_map(|slip| slip.reminder).map(str::to_owned));
    Some(Finding::new(mistake, sentences.join(" ")))
}
