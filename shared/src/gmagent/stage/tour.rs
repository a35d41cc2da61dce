//! A short tour of an analysis's debates. A rule chooses them, so that nobody can pick flattering ones.

use strum::VariantArray;

use super::seats::earlier_answer;
use crate::dataset::{AnswerKey, CaseId};
use crate::gmagent::debate::Debate;
use crate::gmagent::report::Change;
use crate::gmagent::state::AnalysisState;

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum TourKind {
    Fixed,
    Broken,
    ChangedMind,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TourStop {
    pub kind: TourKind,
    /// `None` if there is no debate of this kind that an earlier stop has not taken.
    pub case: Option<CaseId>,
    /// How many debates are of this kind.
    pub count: usize,
    /// How many could have been. Only a case with a known answer can be fixed or broken.
    pub out_of: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tour {
    /// One for each kind, in their order.
    pub stops: Vec<TourStop>,
}

impl TourKind {
    /// Whether the debate is of this kind. `None` if that cannot be known.
    fn fits(self, debate: &Debate, change: Option<Change>) -> Option<bool> {
        match self {
            Self::Fixed => Some(change? == Change::Fixed),
            Self::Broken => Some(change? == Change::Broken),
            Self::ChangedMind => Some(has_change_of_mind(debate)),
        }
    }
}

fn has_change_of_mind(debate: &Debate) -> bool {
    let rounds = &debate.rounds;
    let has_change =
        |round: usize| (0..rounds[round].experts.len()).any(|expert| earlier_answer(rounds, round, expert).is_some());
    (0..rounds.len()).any(has_change)
}

impl Tour {
    pub const RULE: &str = "A rule picks the tour: of each kind, the debate with the most rounds, then with the most \
        neighbours shown, then with the GNNs in most doubt. No case comes twice.";

    /// Of the debates that have ended, without the trial's.
    pub fn of(state: &AnalysisState, key: &AnswerKey) -> Self {
        let debates = in_order_of_preference(state);
        let changes: Vec<Option<Change>> = debates.iter().map(|&(case, _)| Change::of_case(state, key, case)).collect();
        let mut stops: Vec<TourStop> = Vec::new();
        for &kind in TourKind::VARIANTS {
            let mut stop = TourStop { kind, case: None, count: 0, out_of: 0 };
            for (&(case, debate), &change) in debates.iter().zip(&changes) {
                let Some(fits) = kind.fits(debate, change) else { continue };
                stop.out_of += 1;
                stop.count += usize::from(fits);
                let is_taken = stops.iter().any(|earlier| earlier.case == Some(case));
                if fits && !is_taken && stop.case.is_none() {
                    stop.case = Some(case);
                }
            }
            stops.push(stop);
        }
        Self { stops }
    }

    /// The cases to play, in order.
    pub fn cases(&self) -> Vec<CaseId> {
        self.stops.iter().filter_map(|stop| stop.case).collect()
    }

    /// The case that follows `case`, if that is on the tour.
    pub fn after(&self, case: CaseId) -> Option<CaseId> {
        self.cases().into_iter().skip_while(|&other| other != case).nth(1)
    }

    pub fn before(&self, case: CaseId) -> Option<CaseId> {
        self.cases().into_iter().rev().skip_while(|&other| other != case).nth(1)
    }
}

fn in_order_of_preference(state: &AnalysisState) -> Vec<(CaseId, &Debate)> {
    let counts =
        |&(case, debate): &(CaseId, &Debate)| debate.decision.is_some() && !state.question.is_for_validation(case);
    let mut debates: Vec<(CaseId, &Debate)> =
        state.debates.iter().map(|(&case, debate)| (case, debate)).filter(counts).collect();
    let size = |debate: &Debate| (debate.rounds.len(), debate.evidence.neighbours.len());
    debates.sort_by(|&(case_a, a), &(case_b, b)| {
        size(b).cmp(&size(a)).then_with(|| state.gnns.risk(case_b).total_cmp(&state.gnns.risk(case_a)))
    });
    debates
}
