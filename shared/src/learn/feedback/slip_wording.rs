//! The words for each slip.

use super::finding::Mistake;
use crate::graph::{Edit, EditKind};
use crate::modqa::{Encoding, Problem, Question, Slip, SlipKind};

#[derive(PartialEq)]
pub(super) struct Wording {
    pub mistake: Mistake,
    /// It follows "may have".
    pub clause: &'static str,
    /// The rule that the slip breaks.
    pub rule: Option<&'static str>,
}

pub(super) fn wording(problem: &Problem, slip: Slip) -> Wording {
    let edit = slip.step.and_then(|step| problem.operations.get(step - 1)).copied().map(Edit::kind);
    let (mistake, clause) = mistake_and_clause(slip.kind, edit, problem.question);
    let rule = rule_of_edit(slip.kind, edit).or_else(|| general_rule(slip.kind, problem));
    Wording { mistake, clause, rule }
}

/// `edit` is `None` for a slip that is made in several operations, or in none.
fn mistake_and_clause(slip: SlipKind, edit: Option<EditKind>, question: Question) -> (Mistake, &'static str) {
    use SlipKind as S;

    let once_or_always = |once, always| if edit.is_some() { once } else { always };
    match slip {
        S::DidNotRenumber | S::AnsweredInOldNumbers => (Mistake::DidNotRenumber, "forgotten to renumber"),
        S::Renumbered | S::AnsweredInNewNumbers => (Mistake::Renumbered, "renumbered the nodes"),
        S::CountedFromOne => (Mistake::CountedFromOne, "counted from 1"),
        S::CountedTwice => (Mistake::CountedTwice, "counted each edge twice, once from each of its ends"),
        S::ReadBackwards => match question {
            Question::InDegree { .. } => (Mistake::WrongDirection, "counted the edges that leave the node"),
            Question::OutDegree { .. } => (Mistake::WrongDirection, "counted the edges that arrive at the node"),
            _ => (Mistake::WrongDirection, "taken every edge the wrong way round"),
        },
        S::IgnoredDirections => (Mistake::IgnoredDirections, "ignored the edges’ directions"),
        S::IgnoredWeights if question == Question::PrintGraph => {
            (Mistake::IgnoredWeights, "written 1 for every weight")
        }
        S::IgnoredWeights => (Mistake::IgnoredWeights, "counted edges instead of adding their weights"),
        S::Skipped => (Mistake::SkippedStep, "skipped operation"),
        S::RemovedAnotherNode(_) => (Mistake::RemovedAnotherNode, "removed the wrong node"),
        S::KeptNode => (
            Mistake::KeptNode,
            once_or_always("kept the node without its edges", "kept each removed node without its edges"),
        ),
        S::WrongDirection if edit == Some(EditKind::SubdivideEdge) => {
            (Mistake::WrongDirection, "pointed the new edges the wrong way")
        }
        S::WrongDirection => (
            Mistake::WrongDirection,
            once_or_always("taken the edge the wrong way round", "taken the operations’ edges the wrong way round"),
        ),
        S::BothDirections => (
            Mistake::IgnoredDirections,
            once_or_always("made the change in both directions", "made the changes in both directions"),
        ),
        S::WeightOne => (
            Mistake::IgnoredWeights,
            once_or_always("used 1 in place of the weight", "used 1 in place of the operations’ weights"),
        ),
        S::AddedWeights => match edit {
            Some(EditKind::SetWeight) => (Mistake::AddedWeights, "added the new weight to the old one"),
            _ => (Mistake::AddedWeights, "added weights together"),
        },
        S::KeptHeavier => (Mistake::KeptHeavier, "kept the heavier of two edges"),
        S::HalvedWeight => (Mistake::HalvedWeight, "given each new edge half the weight"),
        S::MergedOtherWay => (Mistake::MergedOtherWay, "merged the nodes the other way round"),
        S::LostEdges => (Mistake::LostEdges, "removed the merged node without moving its edges"),
        S::LostIncomingEdges => (Mistake::LostEdges, "moved only the edges that leave the merged node"),
        S::OnlyRemovedEdge => {
            (Mistake::OnlyRemovedEdge, once_or_always("only removed the edge", "only removed the operations’ edges"))
        }
        S::KeptOldEdge => (Mistake::KeptOldEdge, once_or_always("kept the old edge", "kept the old edges")),
    }
}

fn rule_of_edit(slip: SlipKind, edit: Option<EditKind>) -> Option<&'static str> {
    use SlipKind as S;

    Some(match (edit?, slip) {
        (EditKind::ContractEdge, S::AddedWeights) => LIGHTER_STAYS,
        (EditKind::ContractEdge, S::KeptNode | S::OnlyRemovedEdge) => "Contracting an edge makes one node of its two.",
        (EditKind::SubdivideEdge, S::WeightOne) => WHOLE_WEIGHT,
        (EditKind::SubdivideEdge, S::WrongDirection | S::BothDirections) => {
            "The two new edges point the way that the old one did."
        }
        (EditKind::SubdivideEdge, S::KeptOldEdge | S::OnlyRemovedEdge) => {
            "Subdividing replaces the edge with a new node and two edges."
        }
        (EditKind::ReverseEdge, S::KeptOldEdge | S::OnlyRemovedEdge) => {
            "Reversing replaces the edge with one that points the other way."
        }
        (EditKind::ReverseEdge, S::WeightOne) => "A reversed edge keeps its weight.",
        (EditKind::SetWeight, S::AddedWeights) => "The new weight replaces the old one.",
        _ => return None,
    })
}

const LIGHTER_STAYS: &str = "Where two edges become one, the lower weight stays.";
const WHOLE_WEIGHT: &str = "Each new edge takes the whole weight of the old one.";

fn general_rule(slip: SlipKind, problem: &Problem) -> Option<&'static str> {
    use SlipKind as S;

    let is_matrix = problem.encoding == Encoding::AdjacencyMatrix;
    Some(match slip {
        S::DidNotRenumber | S::AnsweredInOldNumbers => "Once a node is removed, each later node’s number is one less.",
        S::Renumbered | S::AnsweredInNewNumbers => "Only in a matrix do the numbers change when a node is removed.",
        S::CountedFromOne => "The first row is node 0.",
        S::KeptNode if is_matrix => "A removed node has no row or column at all.",
        S::ReadBackwards | S::WrongDirection if is_matrix => "An edge goes from its row to its column.",
        S::IgnoredDirections | S::BothDirections if is_matrix => "A directed edge has only one cell.",
        S::IgnoredDirections | S::BothDirections => "A directed edge goes only one way.",
        S::IgnoredWeights | S::WeightOne if problem.asks_for_matrix() => "A cell holds its edge’s weight.",
        S::KeptHeavier => LIGHTER_STAYS,
        S::HalvedWeight => WHOLE_WEIGHT,
        S::MergedOtherWay => "The first node of the edge stays, and the second goes.",
        S::LostEdges | S::LostIncomingEdges => "The node that stays takes over the other one’s edges.",
        _ => return None,
    })
}
