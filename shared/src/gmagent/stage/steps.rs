//! The steps in which a debate is played.

use crate::dataset::CaseId;
use crate::gmagent::debate::{Debate, ExpertVote, Round, Speaker, Turn};
use crate::gmagent::report::deciding_trust;
use crate::gmagent::settings::Settings;
use crate::gmagent::state::{AnalysisState, Check, WhatIf};

/// The steps of a debate are ordered as they are played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StageStep {
    /// The GNNs' predictions, before anyone speaks.
    Opening,
    Turn {
        round: usize,
        speaker: Speaker,
    },
    Verdict,
}

/// One case's debate, whether it has ended, is going on or has not begun.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub state: &'a AnalysisState,
    pub settings: &'a Settings,
    pub case: CaseId,
    pub what_if: &'a WhatIf,
    /// What [`AnalysisState::check_if`] gives for `what_if`.
    pub check: Option<&'a Check>,
}

impl<'a> Stage<'a> {
    pub(super) fn debate(&self) -> Option<&'a Debate> {
        self.state.debates.get(&self.case)
    }

    pub(super) fn rounds(&self) -> &'a [Round] {
        self.debate().map_or(&[], |debate| &debate.rounds)
    }

    /// The steps so far. A debate in progress only ever adds to their end, so a step's number stays valid.
    pub fn steps(&self) -> Vec<StageStep> {
        let mut steps = vec![StageStep::Opening];
        for (round, turns) in self.rounds().iter().enumerate() {
            let experts = (0..self.settings.experts.len()).map(Speaker::Expert);
            let summary = (!turns.summary.attempts.is_empty()).then_some(Speaker::Summary);
            steps.extend(experts.chain(summary).map(|speaker| StageStep::Turn { round, speaker }));
        }
        if self.state.decision(self.case).is_some() {
            steps.push(StageStep::Verdict);
        }
        steps
    }

    pub fn turn(&self, round: usize, speaker: Speaker) -> Option<&'a Turn> {
        let round = self.rounds().get(round)?;
        match speaker {
            Speaker::Expert(expert) => round.experts.get(expert),
            Speaker::Summary => Some(&round.summary),
        }
    }

    /// Whether nothing more will be said in the step. An expert whose first reply was unreadable is asked again.
    pub fn is_complete(&self, step: StageStep) -> bool {
        let StageStep::Turn { round, speaker } = step else { return true };
        let has_ended = |turn: &Turn| match speaker {
            Speaker::Expert(_) => turn.answer().is_some() || turn.abstains(),
            Speaker::Summary => turn.reading().is_some(),
        };
        self.state.decision(self.case).is_some() || self.turn(round, speaker).is_some_and(has_ended)
    }

    /// Whether the speaker's turn in the round is over by `step`.
    pub(super) fn has_spoken(&self, round: usize, speaker: Speaker, step: StageStep) -> bool {
        let turn = StageStep::Turn { round, speaker };
        turn <= step && self.is_complete(turn)
    }

    /// The latest round that the summary agent has scored by `step`. A vote needs those scores.
    pub(super) fn scored_round(&self, step: StageStep) -> Option<usize> {
        (0..self.rounds().len()).rfind(|&round| self.has_spoken(round, Speaker::Summary, step))
    }

    pub(super) fn votes(&self, round: usize) -> Vec<Option<ExpertVote>> {
        self.what_if.votes_in_round(self.state, self.case, round, self.settings.experts.len()).unwrap_or_default()
    }

    /// Each expert's trust, if the checked vote decides this case.
    pub(super) fn trust(&self) -> Option<&'a [f64]> {
        deciding_trust(self.state, self.case, self.what_if, self.check)
    }
}
