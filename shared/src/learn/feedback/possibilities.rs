//! Tells the slips that would give a wrong answer. They are inferred from the answer, so each is only a possibility.

use super::finding::{Finding, MOST_NAMED};
use super::slip_wording::{Wording, wording};
use crate::modqa::{Problem, Slip, SlipKind};

/// With more possibilities than this, their rules would bury the one that was broken.
const MOST_REMINDERS: usize = 2;

/// Slips that share their words, as in "skipped operation 1 or 3".
struct Possibility {
    wording: Wording,
    slips: Vec<Slip>,
}

impl Possibility {
    /// It follows "may have".
    fn clause(&self, problem: &Problem) -> String {
        let mut steps: Vec<String> = self.slips.iter().filter_map(|slip| Some(slip.step?.to_string())).collect();
        steps.dedup();
        let wrong_node = |slip: &Slip| match slip.kind {
            SlipKind::RemovedAnotherNode(node) => Some(problem.label(node)),
            _ => None,
        };
        let nodes: Vec<String> = self.slips.iter().filter_map(wrong_node).collect();
        let mut clause = self.wording.clause.to_owned();
        if !nodes.is_empty() {
            let noun = if problem.has_names() { "" } else { "node " };
            clause += &format!(" ({noun}{})", alternatives(nodes));
        }
        match (self.slips[0].kind, steps.is_empty()) {
            (SlipKind::Skipped, _) => format!("{clause} {}", alternatives(steps)),
            (_, false) if problem.operations.len() > 1 => format!("{clause} in operation {}", alternatives(steps)),
            _ => clause,
        }
    }
}

/// Adds, say, "It may have counted from 1, or skipped operation 2." to what the answer shows. There is at least one slip.
pub(super) fn with_possibilities(problem: &Problem, shown: Finding, slips: Vec<Slip>, who: &str) -> Finding {
    let possibilities = grouped(problem, &slips);
    let named = &possibilities[..possibilities.len().min(MOST_NAMED)];
    let clauses: Vec<String> = named.iter().map(|possibility| possibility.clause(problem)).collect();
    let mut sentences = vec![shown.sentence, format!("{who} may have {}.", clauses.join(", or "))];
    if possibilities.len() > named.len() {
        sentences.push("Other slips fit too.".to_owned());
    }
    if named.len() <= MOST_REMINDERS {
        sentences.extend(named.iter().filter_map(|possibility| possibility.wording.rule).map(str::to_owned));
        sentences.dedup();
    }
    // A class's results count an answer under a slip only if no other kind fits it.
    let mistake = match possibilities.split_first() {
        Some((first, rest)) if rest.iter().all(|other| other.wording.mistake == first.wording.mistake) => {
            first.wording.mistake
        }
        _ => shown.mistake,
    };
    Finding { mistake, sentence: sentences.join(" "), slips }
}

fn grouped(problem: &Problem, slips: &[Slip]) -> Vec<Possibility> {
    let mut possibilities: Vec<Possibility> = Vec::new();
    for &slip in slips {
        let wording = wording(problem, slip);
        // Which node it was depends on the operation, so wrong removals are told for each operation apart.
        let is_removal = matches!(slip.kind, SlipKind::RemovedAnotherNode(_));
        let is_alike =
            |other: &&mut Possibility| other.wording == wording && (!is_removal || other.slips[0].step == slip.step);
        match possibilities.iter_mut().find(is_alike) {
            Some(alike) => alike.slips.push(slip),
            None => possibilities.push(Possibility { wording, slips: vec![slip] }),
        }
    }
    possibilities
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
