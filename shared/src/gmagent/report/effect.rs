//! Whether the debates helped, by how much, and at what cost.

use serde::{Deserialize, Serialize};

use super::change::Change;
use super::cost::Cost;
use crate::chat::UsageTotal;
use crate::dataset::{Answer, CaseId};
use crate::gmagent::debate::{Round, Turn};
use crate::gmagent::state::AnalysisState;
use crate::stats::{Estimate, Share};
use crate::wording::counted;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Effect {
    /// What the debated cases add to the GNN vote's accuracy on all test cases. `None` without debates or test cases.
    pub gain: Option<Estimate>,
    /// The cost of all debates, including the trial's.
    pub cost: Cost,
    pub cost_per_fixed: Option<Cost>,
    /// On the debated test cases: how often the GNN vote is right, and an expert's last answer.
    pub vote_right: Share,
    pub experts_right: Share,
    /// How many debated test cases the paper's vote would fix, whether or not it decides.
    pub fixed_unchecked: usize,
    pub broken_unchecked: usize,
    /// A baseline on the debated test cases: the first expert's first reply.
    #[serde(default)]
    pub single_question: AccuracyAndTokens,
    /// The final answers on the debated test cases, with all the tokens of their debates.
    #[serde(default)]
    pub whole_debate: AccuracyAndTokens,
}

/// How often one way of answering is right, and the tokens that it takes in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = Answering))]
pub struct AccuracyAndTokens {
    pub right: Share,
    pub tokens: u64,
    /// Whether the tokens include an estimate, for replies with no reported usage.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_estimate: bool,
}

impl AccuracyAndTokens {
    fn record(&mut self, is_right: bool, usage: UsageTotal) {
        self.right.record(is_right);
        self.tokens = self.tokens.saturating_add(usage.with_estimate().tokens());
        self.is_estimate |= usage.is_estimate();
    }

    fn words(self, noun: &str) -> Option<String> {
        let tokens = self.tokens.checked_div(self.right.trials)?;
        let estimated = if self.is_estimate { "an estimated " } else { "" };
        Some(format!("{}, using {estimated}{} per {noun}", self.right.hits, counted(tokens as usize, "token")))
    }
}

impl Effect {
    /// Counts a test case, if its debate has ended.
    pub(super) fn record(&mut self, state: &AnalysisState, case: CaseId, truth: &Answer) {
        let Some(decision) = state.decision(case) else { return };
        let Some(votes) = state.last_votes(case) else { return };
        let gnn_vote = state.gnns.vote(case).answer;
        self.vote_right.record(gnn_vote == *truth);
        for vote in votes {
            self.experts_right.record(vote.is_some_and(|vote| vote.answer == *truth));
        }
        match Change::of(&gnn_vote, &decision.answer, truth) {
            Change::Fixed => self.fixed_unchecked += 1,
            Change::Broken => self.broken_unchecked += 1,
            Change::StillRight | Change::StillWrong => {}
        }
        let rounds = state.debates.get(&case).map_or(&[][..], |debate| &debate.rounds);
        if let Some(first_turn) = rounds.first().and_then(|round| round.experts.first()) {
            self.single_question.record(first_turn.answer() == Some(truth), first_turn.usage());
        }
        let usage = rounds.iter().flat_map(Round::turns).map(Turn::usage).sum();
        self.whole_debate.record(state.prediction(case).opinion.answer == *truth, usage);
    }

    /// For example, "60 debated test nodes".
    pub(super) fn debated_cases(&self, noun: &str) -> String {
        counted(self.vote_right.trials as usize, &format!("debated test {noun}"))
    }

    /// Compares the debates with asking one expert once. `None` if the debates were no more than that.
    pub(super) fn single_question_sentence(&self, noun: &str) -> Option<String> {
        if self.single_question.tokens >= self.whole_debate.tokens {
            return None;
        }
        let single = self.single_question.words(noun)?;
        let whole = self.whole_debate.words(noun)?;
        let cases = self.debated_cases(noun);
        let vote = self.vote_right.hits;
        Some(format!(
            "Of {cases}, the GNN vote is right on {vote}. The first expert's first reply is right on {single}, and \
             the final answer on {whole}."
        ))
    }
}
