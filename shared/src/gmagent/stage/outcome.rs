//! How a debate came out, beside the true answer.

use super::steps::Stage;
use crate::dataset::{Answer, AnswerKey};
use crate::gmagent::report::{Change, Count, VoteBreakdown};

#[derive(Clone, Debug, PartialEq)]
pub struct DebateOutcome {
    /// The prediction. For a case of the trial, which predicts nothing, it is the winner of the vote.
    pub verdict: Answer,
    /// `None` where the true answer is not known.
    pub is_right: Option<bool>,
    /// What the debate did to the GNN vote. Only a test case has one.
    pub change: Option<Change>,
    /// Why the debate stopped, and anything unusual about its vote.
    pub note: String,
}

impl Stage<'_> {
    /// `None` until the debate has ended.
    pub fn outcome(&self, key: &AnswerKey) -> Option<DebateOutcome> {
        let Self { state, case, .. } = *self;
        let vote = VoteBreakdown::of(state, case, self.settings, self.what_if, self.check)?;
        let mut note = state.decision(case)?.stop_reason.meaning().to_owned();
        if matches!(vote.count, Count::Ballots { .. }) {
            note = format!("{note} {}", vote.note);
        }
        let verdict = if state.question.is_for_validation(case) { vote.winner } else { vote.opinion.answer };
        let test_answer = key.answers.get(&case);
        let change = test_answer.map(|truth| Change::of(&state.gnns.vote(case).answer, &verdict, truth));
        let is_right = test_answer.or(state.trial_answer(case)).map(|truth| *truth == verdict);
        Some(DebateOutcome { verdict, is_right, change, note })
    }
}
