//! The arithmetic of a debate's vote, as tables with the header first.

use crate::dataset::{Answer, Question, Target};
use crate::gmagent::debate::{Tally, WeightedAnswer};
use crate::gmagent::settings::VoteRule;
use crate::wording::{counted, percent};

/// A GNN or an expert who took part in a vote by ballots.
pub(super) struct Voter {
    pub name: String,
    pub answer: Answer,
    pub confidence: u8,
}

pub(super) fn checked_vote_table(question: &Question, rows: &[WeightedAnswer]) -> Vec<Vec<String>> {
    let mut table =
        vec![["Answer", "Before the debate", "Experts' multiplier", "After the debate"].map(str::to_owned).to_vec()];
    for row in rows {
        let factor = format!("× {:.1}", row.factor);
        table.push(vec![question.phrase(&row.answer), percent(row.prior), factor, percent(row.probability)]);
    }
    table
}

/// How one of the `rows` of a vote got its score, such as "5 of 6 votes × 9 points = 7.50".
pub(in crate::gmagent) fn tally_arithmetic(row: &Tally, rows: &[Tally], rule: VoteRule) -> String {
    let voter_count = rows.iter().map(|row| row.votes as usize).sum();
    let votes = format!("{} of {}", row.votes, counted(voter_count, "vote"));
    let points = counted(row.summed_confidence as usize, "confidence point");
    match rule {
        VoteRule::FrequencyTimesConfidence => format!("{votes} × {points} = {:.2}", row.score),
        VoteRule::Confidence => points,
        VoteRule::Plurality => votes,
    }
}

pub(super) fn tally_table(
    question: &Question,
    tallies: &[Vec<Tally>],
    voters: &[Voter],
    rule: VoteRule,
) -> Vec<Vec<String>> {
    let supporters = |class: usize| {
        let in_favour = voters.iter().filter(|voter| voter.answer.has(class));
        let names: Vec<String> = in_favour.map(|voter| format!("{} ({})", voter.name, voter.confidence)).collect();
        names.join(", ")
    };
    let who = "Who voted for it (confidence)";
    if question.target != Target::SeveralLabels {
        let mut table = vec![["Answer", who, "Score"].map(str::to_owned).to_vec()];
        for rows in tallies {
            for row in rows {
                let answer = question.class_phrase(row.class);
                table.push(vec![answer, supporters(row.class), tally_arithmetic(row, rows, rule)]);
            }
        }
        return table;
    }
    let mut table = vec![["Label", who, "Score for it", "Score against it"].map(str::to_owned).to_vec()];
    for (label, rows) in tallies.iter().enumerate() {
        let side = |class| rows.iter().find(|row| row.class == class).map(|row| tally_arithmetic(row, rows, rule));
        let Some(in_favour) = side(Tally::FOR) else { continue };
        let against = side(Tally::AGAINST).unwrap_or("–".to_owned());
        table.push(vec![question.class_name(label).to_owned(), supporters(label), in_favour, against]);
    }
    table
}
