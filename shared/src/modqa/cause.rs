//! The possible cause that a verdict records. Reports count these four, whereas feedback knows every [`Slip`].

use serde::{Deserialize, Serialize};

use super::problem::{Problem, Trace};
use super::question::Answer;
use super::read::ReadValue;
use super::slip::{Replayer, Slip, SlipKind, possible_slips, search_limit};
use crate::graph::NumberedGraph;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    DidNotRenumber,
    CountedFromOne,
    /// Steps count from 1.
    SkippedStep {
        step: usize,
    },
    RemovedAnotherNode {
        step: usize,
        node: u32,
    },
}

impl Cause {
    pub fn name(self) -> &'static str {
        match self {
            Self::DidNotRenumber => "did_not_renumber",
            Self::CountedFromOne => "counted_from_one",
            Self::SkippedStep { .. } => "skipped_step",
            Self::RemovedAnotherNode { .. } => "removed_another_node",
        }
    }

    fn of(slip: Slip) -> Option<Self> {
        Some(match slip.kind {
            SlipKind::DidNotRenumber | SlipKind::AnsweredInOldNumbers => Self::DidNotRenumber,
            SlipKind::CountedFromOne => Self::CountedFromOne,
            SlipKind::Skipped => Self::SkippedStep { step: slip.step? },
            SlipKind::RemovedAnotherNode(node) => Self::RemovedAnotherNode { step: slip.step?, node },
            _ => return None,
        })
    }
}

/// The cause after which the graph and the question would give an answer that `reproduces` accepts.
///
/// A whole graph or list is unlikely to match by chance, so the first cause that fits is named. A number often does,
/// so it is explained only if a single cause fits; "yes", "no" and "no path" never are.
pub(super) fn find(
    problem: &Problem,
    trace: &Trace,
    read: &ReadValue,
    reproduces: impl Fn(&NumberedGraph, &Answer) -> bool,
) -> Option<Cause> {
    let replayer = Replayer::new(problem, trace).aiming_at(read);
    let fits = |&slip: &Slip| replayer.replay(slip).is_some_and(|(state, answer)| reproduces(&state, &answer));
    let causes = possible_slips(&replayer).filter(|&slip| Cause::of(slip).is_some());
    let mut fitting = causes.take(search_limit(problem)).filter(fits).filter_map(Cause::of);
    match trace.answer {
        Answer::Nodes(_) | Answer::Graph { .. } => fitting.next(),
        Answer::Count(_) | Answer::Decimal(_) => {
            let first = fitting.next()?;
            fitting.next().is_none().then_some(first)
        }
        _ => None,
    }
}
