//! How the vote stands at a step of the debate. Each round is counted by the rule that counts the last one.

use super::seats::Seat;
use super::steps::{Stage, StageStep};
use crate::dataset::{Answer, Target};
use crate::gmagent::debate::{ExpertVote, Tally, WeightedAnswer, checked_vote, share_of_scores};
use crate::gmagent::report::{Count, VoteBreakdown, tally_arithmetic};
use crate::gmagent::settings::VoteRule;
use crate::wording::percent;

/// A remainder below this would be shown as 0.0%.
const MIN_SHOWN_SHARE: f64 = 0.0005;

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// The round whose vote this is. `None` while the shares are the GNNs' alone.
    pub round: Option<usize>,
    /// In the order in which the answers were first given, so that a row keeps its place.
    pub rows: Vec<StandingRow>,
    /// The share of all the answers that have no row.
    pub rest: Option<f64>,
    /// Whether its winner becomes the prediction. It does not in the trial, or if the panel failed its check.
    pub counts: bool,
    /// How the vote is counted, in words.
    pub rule: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StandingRow {
    /// A whole answer, or one label where each label is voted on by itself.
    pub answer: Answer,
    /// `None` for an answer that had no part in the latest vote.
    pub share: Option<f64>,
    /// In the checked vote, the share that the GNNs alone give it.
    pub gnn_share: Option<f64>,
    pub arithmetic: String,
    pub leads: bool,
    /// How many GNNs cast a ballot for it.
    pub gnn_ballots: usize,
    /// The experts who back it now, even if they did not in the latest vote.
    pub experts: Vec<usize>,
}

impl Stage<'_> {
    pub fn standing(&self, step: StageStep) -> Standing {
        let seats = self.seats(step);
        let has_votes = |round: &usize| self.votes(*round).iter().any(Option::is_some);
        let round = self.scored_round(step).filter(has_votes);
        let mut rows = match round {
            Some(round) => self.counted_rows(round),
            None => self.gnn_rows(&seats),
        };
        for answer in seats.iter().filter_map(backed_answer).flat_map(|answer| self.row_answers(answer)) {
            if rows.iter().all(|row| row.answer != answer) {
                rows.push(StandingRow { answer, arithmetic: "not counted yet".to_owned(), ..StandingRow::default() });
            }
        }
        for row in &mut rows {
            self.add_supporters(row, &seats);
        }
        let order = self.answers_in_order();
        rows.sort_by_key(|row| order.iter().position(|answer| *answer == row.answer).unwrap_or(usize::MAX));

        let rest = 1.0 - rows.iter().filter_map(|row| row.share).sum::<f64>();
        let rest = (rest >= MIN_SHOWN_SHARE && !self.votes_on_each_label()).then_some(rest);
        Standing {
            round,
            rows,
            rest,
            counts: round.is_none() || self.why_it_does_not_count().is_none(),
            rule: self.rule_in_words(),
        }
    }

    fn votes_on_each_label(&self) -> bool {
        self.state.question.target == Target::SeveralLabels && self.trust().is_none()
    }

    /// The answers of the rows that `answer` backs.
    fn row_answers(&self, answer: &Answer) -> Vec<Answer> {
        if self.votes_on_each_label() {
            answer.classes().iter().map(|&label| Answer::of([label])).collect()
        } else {
            vec![answer.clone()]
        }
    }

    /// The answers of the GNNs that cast ballots. In the checked vote they give the starting probabilities instead.
    fn gnn_ballots(&self) -> Vec<Answer> {
        if self.trust().is_some() || !self.state.gnns_cast_ballots(self.settings) {
            return Vec::new();
        }
        self.state.gnns.opinions(self.case).into_iter().map(|(_, opinion)| opinion.answer).collect()
    }

    fn answers_in_order(&self) -> Vec<Answer> {
        let mut answers = vec![self.state.gnns.vote(self.case).answer];
        answers.extend(self.gnn_ballots());
        let turns = self.rounds().iter().flat_map(|round| &round.experts);
        answers.extend(turns.filter_map(|turn| turn.answer().cloned()));
        answers.iter().flat_map(|answer| self.row_answers(answer)).collect()
    }

    fn add_supporters(&self, row: &mut StandingRow, seats: &[Seat]) {
        let backs = |answer: &Answer| self.row_answers(answer).contains(&row.answer);
        let gnn_ballots = self.gnn_ballots().iter().filter(|answer| backs(answer)).count();
        let experts = (0..seats.len()).filter(|&expert| backed_answer(&seats[expert]).is_some_and(backs)).collect();
        row.gnn_ballots = gnn_ballots;
        row.experts = experts;
    }

    /// What the GNNs alone make of the answers that have been given so far.
    fn gnn_rows(&self, seats: &[Seat]) -> Vec<StandingRow> {
        let gnns = &self.state.gnns;
        let gnn_vote = gnns.vote(self.case).answer;
        let leading = self.row_answers(&gnn_vote);
        let row = |answer: Answer, share: f64| StandingRow {
            leads: leading.contains(&answer),
            answer,
            share: Some(share),
            ..StandingRow::default()
        };
        if self.trust().is_some() {
            let unscored = |seat: &Seat| Some(ExpertVote { answer: backed_answer(seat)?.clone(), confidence: 0 });
            let votes: Vec<Option<ExpertVote>> = seats.iter().map(unscored).collect();
            let with_prior = |weighted: WeightedAnswer| StandingRow {
                gnn_share: Some(weighted.prior),
                ..row(weighted.answer, weighted.prior)
            };
            return checked_vote(gnns, self.case, &votes, &[]).into_iter().map(with_prior).collect();
        }
        let mut given = self.gnn_ballots();
        given.push(gnn_vote.clone());
        given.extend(seats.iter().filter_map(backed_answer).cloned());
        let mut answers: Vec<Answer> = given.iter().flat_map(|answer| self.row_answers(answer)).collect();
        answers.sort();
        answers.dedup();
        let combined = gnns.vote_probabilities(self.case);
        let with_share = |answer: Answer| {
            let share = combined.get(answer.first()).copied().unwrap_or(0.0);
            row(answer, share)
        };
        answers.into_iter().map(with_share).collect()
    }

    fn counted_rows(&self, round: usize) -> Vec<StandingRow> {
        let votes = self.votes(round);
        let vote = VoteBreakdown::of_votes(self.state, self.case, self.settings, self.what_if, self.check, &votes);
        let mut rows: Vec<StandingRow> = match &vote.count {
            Count::Checked(rows) => rows.iter().map(checked_row).collect(),
            Count::Ballots { rule, tallies } if self.votes_on_each_label() => {
                let on_label = |(label, rows): (usize, &Vec<Tally>)| ballot_row(label, Tally::FOR, rows, *rule);
                tallies.iter().enumerate().filter_map(on_label).collect()
            }
            Count::Ballots { rule, tallies } => {
                let rows = tallies.concat();
                rows.iter().filter_map(|row| ballot_row(row.class, row.class, &rows, *rule)).collect()
            }
        };
        let leading = self.row_answers(&vote.winner);
        for row in &mut rows {
            row.leads = leading.contains(&row.answer);
        }
        rows
    }

    fn rule_in_words(&self) -> String {
        if self.debate().is_none() {
            return String::new();
        }
        if self.trust().is_some() {
            return "A tick marks the GNNs' share. Each expert multiplies its answer's odds, according to the trust \
                    that it earned on known cases and the summary agent's score out of 5. The shares are then \
                    rescaled to 100%."
                .to_owned();
        }
        if self.settings.single_llm {
            return "One model answers alone, as a baseline.".to_owned();
        }
        let voters =
            if self.state.starts_from_names() { "Each expert" } else { "Each GNN (dotted ring) and each expert" };
        let mut rule = format!("{voters} has one vote.");
        if self.votes_on_each_label() {
            rule += " Each label is voted on by itself.";
        }
        format!("{rule} {}", self.why_it_does_not_count().unwrap_or_default())
    }

    fn why_it_does_not_count(&self) -> Option<String> {
        if self.state.question.is_for_validation(self.case) {
            return Some("This debate only tests the panel, and changes no prediction.".to_owned());
        }
        if self.state.starts_from_names() {
            let vote = VoteBreakdown::of(self.state, self.case, self.settings, self.what_if, self.check)?;
            return (!vote.panel_decides).then_some(vote.note);
        }
        let lacks_trust = self.state.is_checked() && self.what_if.rule.is_none() && self.trust().is_none();
        lacks_trust.then(|| "The panel did not pass its check, so the GNN vote stands.".to_owned())
    }
}

fn backed_answer(seat: &Seat) -> Option<&Answer> {
    seat.answer.as_ref().filter(|_| !seat.is_left_out)
}

fn checked_row(row: &WeightedAnswer) -> StandingRow {
    StandingRow {
        answer: row.answer.clone(),
        share: Some(row.probability),
        gnn_share: Some(row.prior),
        arithmetic: format!("GNNs {}, experts × {:.1}", percent(row.prior), row.factor),
        ..StandingRow::default()
    }
}

/// The row of `class`, whose ballots are those for `side` among `rows`.
fn ballot_row(class: usize, side: usize, rows: &[Tally], rule: VoteRule) -> Option<StandingRow> {
    let tally = rows.iter().find(|row| row.class == side)?;
    Some(StandingRow {
        answer: Answer::of([class]),
        share: Some(share_of_scores(rows, side)),
        arithmetic: tally_arithmetic(tally, rows, rule),
        ..StandingRow::default()
    })
}
