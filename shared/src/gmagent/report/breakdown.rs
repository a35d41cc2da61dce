//! A debate's vote with its arithmetic, as it happened or under a [`WhatIf`].

use crate::dataset::{CaseId, Question, Target};
use crate::gmagent::debate::{ExpertVote, Tally, WeightedAnswer, checked_vote};
use crate::gmagent::gnn::Opinion;
use crate::gmagent::settings::{Settings, VoteRule};
use crate::gmagent::state::{AnalysisState, Check, WhatIf};
use crate::wording::percent;

const CHECKED_VOTE_NOTE: &str = "The probabilities before the debate come from the GNN vote and its risk. Each expert \
    then raises the odds of its own answer, according to its confidence and to how far the trial showed that it can be \
    trusted.";

#[derive(Clone, Debug, PartialEq)]
pub struct VoteBreakdown {
    pub heading: String,
    /// The arithmetic, with the header first.
    pub table: Vec<Vec<String>>,
    pub note: String,
    /// The resulting prediction. It is the GNN vote if the panel's answer does not count.
    pub opinion: Opinion,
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
        let needs_check = state.is_checked() && what_if.rule.is_none();
        let is_trial = state.question.is_for_validation(case);
        let has_votes = votes.iter().any(Option::is_some);
        let passed_check = check.filter(|check| needs_check && check.passed);
        if let Some(check) = passed_check
            && !is_trial
            && has_votes
        {
            return Some(Self::of_checked_vote(state, case, &votes, check));
        }

        let question = &state.question;
        let rule = what_if.rule.unwrap_or(settings.vote_rule);
        let result = state.case(case, &Settings { vote_rule: rule, ..settings.clone() }).vote(&votes);
        let heading = format!("The vote: {}", question.words(&result.answer));
        let has_table = has_votes && !settings.single_llm;
        let table = if has_table { tally_table(question, &result.tallies, rule) } else { Vec::new() };

        let gnn_vote = state.calibrated_vote(case);
        let stands = format!("so the GNN vote stands: {}.", question.words(&gnn_vote.answer));
        let note = if is_trial {
            "The GNNs vote too. This case is part of the trial, so it changes no prediction.".to_owned()
        } else if !has_votes {
            format!("No expert has a say, {stands}")
        } else if needs_check {
            format!("But the panel failed its check, {stands}")
        } else if settings.single_llm {
            String::new()
        } else {
            "Each GNN votes too, with a confidence of 5.".to_owned()
        };
        let panel_decides = has_votes && !is_trial && !needs_check;
        let opinion =
            if panel_decides { Opinion { answer: result.answer, confidence: result.confidence } } else { gnn_vote };
        Some(Self { heading, table, note, opinion })
    }

    fn of_checked_vote(state: &AnalysisState, case: CaseId, votes: &[Option<ExpertVote>], check: &Check) -> Self {
        let rows = checked_vote(&state.gnns, case, votes, &check.trust);
        let winner = &rows[0];
        Self {
            heading: format!("The checked vote: {}", state.question.words(&winner.answer)),
            table: checked_vote_table(&state.question, &rows),
            note: CHECKED_VOTE_NOTE.to_owned(),
            opinion: Opinion { answer: winner.answer.clone(), confidence: winner.probability },
        }
    }
}

fn checked_vote_table(question: &Question, rows: &[WeightedAnswer]) -> Vec<Vec<String>> {
    let mut table =
        vec![["Answer", "Before the debate", "Experts' multiplier", "After the debate"].map(str::to_owned).to_vec()];
    for row in rows {
        let factor = format!("× {:.1}", row.factor);
        table.push(vec![question.words(&row.answer), percent(row.prior), factor, percent(row.probability)]);
    }
    table
}

fn tally_table(question: &Question, tallies: &[Vec<Tally>], rule: VoteRule) -> Vec<Vec<String>> {
    let voters: u32 = tallies.first().map_or(0, |rows| rows.iter().map(|row| row.votes).sum());
    let formula = match rule {
        VoteRule::FrequencyTimesConfidence => "Share of the votes × summed confidence",
        VoteRule::Confidence => "Summed confidence",
        VoteRule::Plurality => "Votes",
    };
    let arithmetic = |row: &Tally| match rule {
        VoteRule::FrequencyTimesConfidence => {
            format!("{}/{voters} × {} = {:.2}", row.votes, row.summed_confidence, row.score)
        }
        VoteRule::Confidence => row.summed_confidence.to_string(),
        VoteRule::Plurality => format!("{} of {voters}", row.votes),
    };
    if question.target != Target::SeveralLabels {
        let mut table = vec![vec!["Answer".to_owned(), formula.to_owned()]];
        for row in tallies.iter().flatten() {
            table.push(vec![question.class_name(row.class).to_owned(), arithmetic(row)]);
        }
        return table;
    }
    let mut table = vec![vec!["Label".to_owned(), format!("For: {}", formula.to_lowercase()), "Against".to_owned()]];
    for (label, rows) in tallies.iter().enumerate() {
        let side = |class| rows.iter().find(|row| row.class == class).map(arithmetic);
        let Some(in_favour) = side(Tally::FOR) else { continue };
        let against = side(Tally::AGAINST).unwrap_or("–".to_owned());
        table.push(vec![question.class_name(label).to_owned(), in_favour, against]);
    }
    table
}
