//! A debate's vote with its arithmetic, as it happened or under a [`WhatIf`].

use super::vote_tables::{Voter, checked_vote_table, tally_table};
use crate::dataset::{Answer, CaseId};
use crate::gmagent::debate::{ExpertVote, FULL_CONFIDENCE, Tally, WeightedAnswer, checked_vote, experts_agree_on};
use crate::gmagent::gnn::Opinion;
use crate::gmagent::settings::{Settings, VoteRule};
use crate::gmagent::state::{AnalysisState, Check, WhatIf};

const CHECKED_VOTE_NOTE: &str = "The probabilities before the debate come from the GNN vote and its confidence. Each \
    expert then raises the odds of its own answer, according to its confidence and to how far the trial showed that it \
    can be trusted.";

/// The numbers behind a vote.
#[derive(Clone, Debug, PartialEq)]
pub enum Count {
    Checked(Vec<WeightedAnswer>),
    /// As in a `Decision`. There are no tallies if no expert has a say.
    Ballots {
        rule: VoteRule,
        tallies: Vec<Vec<Tally>>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct VoteBreakdown {
    pub heading: String,
    /// The arithmetic, with the header first.
    pub table: Vec<Vec<String>>,
    pub note: String,
    /// The resulting prediction. It is the GNN vote if the panel's answer does not count.
    pub opinion: Opinion,
    pub(in crate::gmagent) panel_decides: bool,
    /// The answer that won the vote, whether or not that counts.
    pub(in crate::gmagent) winner: Answer,
    pub(in crate::gmagent) count: Count,
}

impl VoteBreakdown {
    /// `None` until the debate has ended. `check` is what [`AnalysisState::check_if`] gives.
    pub fn of(
        state: &AnalysisState,
        case: CaseId,
        settings: &Settings,
        what_if: &WhatIf,
        check: Option<&Check>,
    ) -> Option<Self> {
        let votes = what_if.votes(state, case, settings.experts.len())?;
        Some(Self::of_votes(state, case, settings, what_if, check, &votes))
    }

    /// As if the debate ended with `votes`.
    pub(in crate::gmagent) fn of_votes(
        state: &AnalysisState,
        case: CaseId,
        settings: &Settings,
        what_if: &WhatIf,
        check: Option<&Check>,
        votes: &[Option<ExpertVote>],
    ) -> Self {
        let needs_check = needs_check(state, what_if);
        let is_trial = state.question.is_for_validation(case);
        let has_votes = votes.iter().any(Option::is_some);
        if has_votes && let Some(trust) = deciding_trust(state, case, what_if, check) {
            return Self::of_checked_vote(state, case, votes, trust);
        }

        let question = &state.question;
        let rule = what_if.rule.unwrap_or(settings.vote_rule);
        let result = state.case(case, &Settings { vote_rule: rule, ..settings.clone() }).vote(votes);
        let heading = format!("The vote: {}", question.phrase(&result.answer));
        let has_table = has_votes && !settings.single_llm;
        let voters = voters(state, case, settings, votes);
        let table = if has_table { tally_table(question, &result.tallies, &voters, rule) } else { Vec::new() };

        let seated = (0..votes.len()).filter(|expert| !what_if.dropped.contains(expert)).count();
        let doubt = state.doubt_without_labels(experts_agree_on(&result.answer, votes, seated));
        let gnn_vote = state.calibrated_vote(case);
        let stands = format!("so the GNN vote stands: {}.", question.phrase(&gnn_vote.answer));
        let note = if is_trial {
            "The GNNs vote too. This case is part of the trial, so it changes no prediction.".to_owned()
        } else if !has_votes {
            format!("No expert has a say, {stands}")
        } else if needs_check {
            let reason = match state.check_failure(settings) {
                Some(failure) => failure.clause(),
                None if check.is_none() => "the trial is not over",
                None => "with these changes the panel fails its check",
            };
            format!("But {reason}, {stands}")
        } else if let Some(doubt) = doubt {
            format!("But {doubt}, {stands}")
        } else if state.starts_from_names() {
            "No node has a label, so the experts vote alone. Their answer is a model label.".to_owned()
        } else if settings.single_llm {
            String::new()
        } else {
            "Each GNN votes too, with a confidence of 5.".to_owned()
        };
        let panel_decides = has_votes && !is_trial && !needs_check && doubt.is_none();
        let winner = result.answer.clone();
        let opinion =
            if panel_decides { Opinion { answer: result.answer, confidence: result.confidence } } else { gnn_vote };
        Self {
            heading,
            table,
            note,
            opinion,
            panel_decides,
            winner,
            count: Count::Ballots { rule, tallies: result.tallies },
        }
    }

    fn of_checked_vote(state: &AnalysisState, case: CaseId, votes: &[Option<ExpertVote>], trust: &[f64]) -> Self {
        let rows = checked_vote(&state.gnns, case, votes, trust);
        let winner = &rows[0];
        Self {
            heading: format!("The checked vote: {}", state.question.phrase(&winner.answer)),
            table: checked_vote_table(&state.question, &rows),
            note: CHECKED_VOTE_NOTE.to_owned(),
            opinion: Opinion { answer: winner.answer.clone(), confidence: winner.probability },
            panel_decides: true,
            winner: winner.answer.clone(),
            count: Count::Checked(rows),
        }
    }
}

/// Each expert's trust, if the checked vote decides the case. `check` is what [`AnalysisState::check_if`] gives.
pub fn deciding_trust<'a>(
    state: &AnalysisState,
    case: CaseId,
    what_if: &WhatIf,
    check: Option<&'a Check>,
) -> Option<&'a [f64]> {
    let applies = needs_check(state, what_if) && !state.question.is_for_validation(case);
    check.filter(|check| applies && check.passed).map(|check| check.trust.as_slice())
}

fn needs_check(state: &AnalysisState, what_if: &WhatIf) -> bool {
    state.is_checked() && what_if.rule.is_none()
}

/// The GNNs if they vote, and the experts who answered.
fn voters(state: &AnalysisState, case: CaseId, settings: &Settings, votes: &[Option<ExpertVote>]) -> Vec<Voter> {
    let mut voters = Vec::new();
    let opinions = if state.gnns_cast_ballots(settings) { state.gnns.opinions(case) } else { Vec::new() };
    for (agent, opinion) in opinions {
        voters.push(Voter { name: agent.title(), answer: opinion.answer, confidence: FULL_CONFIDENCE });
    }
    for (expert, vote) in settings.experts.iter().zip(votes) {
        let Some(ExpertVote { answer, confidence }) = vote.clone() else { continue };
        voters.push(Voter { name: expert.name.clone(), answer, confidence });
    }
    voters
}
