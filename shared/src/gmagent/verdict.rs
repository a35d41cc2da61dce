//! From what the experts said in a round to its entropy and its winner.

use serde::{Deserialize, Serialize};

use super::{Ballot, Case, Round, StopReason, Tally, entropy, tally};
use crate::dataset::{Answer, Target};

const FULL_CONFIDENCE: u8 = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct Voice {
    pub answer: Answer,
    /// The summary agent's, from 1 to 5.
    pub confidence: u8,
}

/// The paper's vote. Where the panel is checked, the prediction is the checked vote instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Decision {
    pub answer: Answer,
    /// The winner's share of all scores, as a mean over any labels; where all abstained, the GNN vote's confidence.
    pub confidence: f64,
    pub stop_reason: StopReason,
    /// One for each round.
    pub entropies: Vec<f64>,
    /// One vote; or with several labels one on each label, in which class 1 is for it and class 0 against.
    pub tallies: Vec<Vec<Tally>>,
}

impl Case<'_> {
    /// For each vote that [`Decision::tallies`] has: the GNNs' ballots, then those of the experts who answered.
    fn ballots(&self, voices: &[Option<Voice>]) -> Vec<Vec<Ballot>> {
        let opinions = if self.settings.single_llm { Vec::new() } else { self.gnns.opinions(self.id) };
        let gnns = opinions.iter().map(|(_, opinion)| (&opinion.answer, FULL_CONFIDENCE));
        let experts = voices.iter().flatten().map(|voice| (&voice.answer, voice.confidence));
        let voters: Vec<(&Answer, u8)> = gnns.chain(experts).collect();
        let cast = |class_of: &dyn Fn(&Answer) -> usize| {
            voters.iter().map(|&(answer, confidence)| Ballot { class: class_of(answer), confidence }).collect()
        };
        match self.question.target {
            Target::SeveralLabels => {
                (0..self.question.classes.len()).map(|label| cast(&|answer| answer.has(label).into())).collect()
            }
            Target::OneLabel | Target::Link => vec![cast(&Answer::first)],
        }
    }

    /// With several labels, the mean of each label's binary entropy.
    pub fn entropy(&self, round: &Round) -> f64 {
        let votes = self.ballots(&round.voices());
        votes.iter().map(|ballots| entropy(ballots)).sum::<f64>() / votes.len().max(1) as f64
    }

    pub(super) fn decide(&self, rounds: &[Round], stop_reason: StopReason) -> Decision {
        let (answer, confidence, tallies) = self.vote(&rounds.last().map(Round::voices).unwrap_or_default());
        Decision {
            answer,
            confidence,
            stop_reason,
            entropies: rounds.iter().map(|round| self.entropy(round)).collect(),
            tallies,
        }
    }

    /// The answer, confidence and tallies of a [`Decision`].
    pub(super) fn vote(&self, voices: &[Option<Voice>]) -> (Answer, f64, Vec<Vec<Tally>>) {
        if voices.iter().all(Option::is_none) {
            let vote = self.gnns.vote(self.id);
            return (vote.answer, vote.confidence, Vec::new());
        }
        let votes = self.ballots(voices);
        let rule = self.settings.vote_rule;
        let gnns = self.gnns.mean_probabilities(self.id);
        let share = |rows: &[Tally], class: usize| {
            let own = rows.iter().find(|row| row.class == class).map_or(0.0, |row| row.score);
            own / rows.iter().map(|row| row.score).sum::<f64>()
        };
        let winner = |rows: &Vec<Tally>| rows.first().map(|row| row.class);
        if self.question.target != Target::SeveralLabels {
            let rows = tally(&votes.concat(), rule, &gnns);
            let answer = Answer::of(winner(&rows));
            let confidence = share(&rows, answer.first());
            return (answer, confidence, vec![rows]);
        }
        let tallies: Vec<Vec<Tally>> =
            votes.iter().zip(&gnns).map(|(ballots, &yes)| tally(ballots, rule, &[1.0 - yes, yes])).collect();
        let shares: Vec<f64> = tallies.iter().map(|rows| share(rows, 1)).collect();
        let mut answer = Answer::of((0..tallies.len()).filter(|&label| winner(&tallies[label]) == Some(1)));
        if answer.classes().is_empty() {
            let by_support = |&a: &usize, &b: &usize| shares[a].total_cmp(&shares[b]).then(gnns[a].total_cmp(&gnns[b]));
            answer = Answer::of((0..shares.len()).max_by(by_support));
        }
        let confidence = Target::SeveralLabels.confidence(&answer, &shares);
        (answer, confidence, tallies)
    }

    fn winner(&self, voices: &[Option<Voice>]) -> Answer {
        match self.trust {
            Some(trust) => self.gnns.weigh(self.id, voices, trust).swap_remove(0).answer,
            None => self.vote(voices).0,
        }
    }

    /// Whether the winner would stand if every expert who is not for it joined one rival, with full confidence.
    pub(super) fn is_settled(&self, voices: &[Option<Voice>]) -> bool {
        let winner = self.winner(voices);
        let named = self.gnns.opinions(self.id).into_iter().map(|(_, opinion)| opinion.answer);
        let likeliest =
            [self.gnns.vote(self.id).answer, self.question.target.runner_up(&self.gnns.mean_probabilities(self.id))];
        let mut rivals = named.chain(voices.iter().flatten().map(|voice| voice.answer.clone())).chain(likeliest);
        rivals.all(|rival| {
            let joined = |voice: &Option<Voice>| {
                let loyal = voice.clone().filter(|voice| voice.answer == winner);
                loyal.or_else(|| Some(Voice { answer: rival.clone(), confidence: FULL_CONFIDENCE }))
            };
            self.winner(&voices.iter().map(joined).collect::<Vec<_>>()) == winner
        })
    }

    /// Whether anything that the experts might say could beat the GNN vote.
    pub(super) fn can_be_overturned(&self) -> bool {
        !self.is_settled(&vec![None; self.settings.experts.len()])
    }
}
