//! The paper's vote on a case, in which the GNNs and the experts all cast ballots.

use super::case::Case;
use super::checked_vote::checked_vote;
use super::transcript::{Decision, ExpertVote, Round, StopReason};
use super::vote::{Ballot, Tally, entropy, tally};
use crate::dataset::{Answer, Target};

/// The highest confidence, which is also that of each GNN's ballot.
pub const FULL_CONFIDENCE: u8 = 5;

/// The fields of a [`Decision`] that the vote gives.
pub struct VoteResult {
    pub answer: Answer,
    pub confidence: f64,
    pub tallies: Vec<Vec<Tally>>,
}

impl Case<'_> {
    /// The ballots of each vote in [`Decision::tallies`]: the GNNs', then those of the experts who answered.
    fn ballots(&self, votes: &[Option<ExpertVote>]) -> Vec<Vec<Ballot>> {
        let opinions = if self.gnns_vote { self.gnns.opinions(self.id) } else { Vec::new() };
        let gnns = opinions.iter().map(|(_, opinion)| (&opinion.answer, FULL_CONFIDENCE));
        let experts = votes.iter().flatten().map(|vote| (&vote.answer, vote.confidence));
        let voters: Vec<(&Answer, u8)> = gnns.chain(experts).collect();
        let cast = |class_of: &dyn Fn(&Answer) -> usize| {
            voters.iter().map(|&(answer, confidence)| Ballot { class: class_of(answer), confidence }).collect()
        };
        match self.question.target {
            Target::SeveralLabels => {
                let on_label = |label| cast(&|answer| if answer.has(label) { Tally::FOR } else { Tally::AGAINST });
                (0..self.question.classes.len()).map(on_label).collect()
            }
            Target::OneLabel | Target::Link => vec![cast(&Answer::first)],
        }
    }

    /// The entropy of the round's ballots. With several labels, the mean of each label's binary entropy.
    pub fn entropy(&self, round: &Round) -> f64 {
        let votes = self.ballots(&round.votes());
        votes.iter().map(|ballots| entropy(ballots)).sum::<f64>() / votes.len().max(1) as f64
    }

    pub(super) fn decide(&self, rounds: &[Round], stop_reason: StopReason) -> Decision {
        let last_votes = rounds.last().map(Round::votes).unwrap_or_default();
        let VoteResult { answer, confidence, tallies } = self.vote(&last_votes);
        let entropies = rounds.iter().map(|round| self.entropy(round)).collect();
        Decision { answer, confidence, stop_reason, entropies, tallies }
    }

    pub(in crate::gmagent) fn vote(&self, votes: &[Option<ExpertVote>]) -> VoteResult {
        if votes.iter().all(Option::is_none) {
            let vote = self.gnns.vote(self.id);
            return VoteResult { answer: vote.answer, confidence: vote.confidence, tallies: Vec::new() };
        }
        let ballots = self.ballots(votes);
        match self.question.target {
            Target::SeveralLabels => self.vote_on_each_label(&ballots),
            Target::OneLabel | Target::Link => self.vote_on_class(&ballots.concat()),
        }
    }

    fn vote_on_class(&self, ballots: &[Ballot]) -> VoteResult {
        let rows = tally(ballots, self.settings.vote_rule, &self.gnns.vote_probabilities(self.id));
        let answer = Answer::of(winning_class(&rows));
        let confidence = share_of_scores(&rows, answer.first());
        VoteResult { answer, confidence, tallies: vec![rows] }
    }

    /// If no label wins its vote, the answer is the label with the most support.
    fn vote_on_each_label(&self, ballots_by_label: &[Vec<Ballot>]) -> VoteResult {
        let gnns = self.gnns.vote_probabilities(self.id);
        let mut tallies = Vec::new();
        for (ballots, &probability) in ballots_by_label.iter().zip(&gnns) {
            tallies.push(tally(ballots, self.settings.vote_rule, &[1.0 - probability, probability]));
        }
        let shares: Vec<f64> = tallies.iter().map(|rows| share_of_scores(rows, Tally::FOR)).collect();
        let labels = 0..tallies.len();
        let mut answer = Answer::of(labels.clone().filter(|&label| winning_class(&tallies[label]) == Some(Tally::FOR)));
        if answer.classes().is_empty() {
            let by_support = |&a: &usize, &b: &usize| shares[a].total_cmp(&shares[b]).then(gnns[a].total_cmp(&gnns[b]));
            answer = Answer::of(labels.max_by(by_support));
        }
        let confidence = Target::SeveralLabels.confidence(&answer, &shares);
        VoteResult { answer, confidence, tallies }
    }

    /// By the checked vote once the panel has passed its check, and otherwise by the paper's.
    fn winner(&self, votes: &[Option<ExpertVote>]) -> Answer {
        match self.trust {
            Some(trust) => checked_vote(self.gnns, self.id, votes, trust).swap_remove(0).answer,
            None => self.vote(votes).answer,
        }
    }

    /// Whether the winner would still win if all the experts who oppose it backed one rival, with full confidence.
    pub(super) fn is_settled(&self, votes: &[Option<ExpertVote>]) -> bool {
        let winner = self.winner(votes);
        let united_behind = |rival: &Answer| -> Vec<Option<ExpertVote>> {
            let changed = |vote: &Option<ExpertVote>| match vote {
                Some(vote) if vote.answer == winner => vote.clone(),
                _ => ExpertVote { answer: rival.clone(), confidence: FULL_CONFIDENCE },
            };
            votes.iter().map(changed).map(Some).collect()
        };
        self.rivals(votes).iter().all(|rival| self.winner(&united_behind(rival)) == winner)
    }

    /// Every answer that an agent or an expert gave, and the two that the GNNs together find likeliest.
    fn rivals(&self, votes: &[Option<ExpertVote>]) -> Vec<Answer> {
        let mut rivals: Vec<Answer> =
            self.gnns.opinions(self.id).into_iter().map(|(_, opinion)| opinion.answer).collect();
        rivals.extend(votes.iter().flatten().map(|vote| vote.answer.clone()));
        rivals.push(self.gnns.vote(self.id).answer);
        rivals.push(self.question.target.runner_up(&self.gnns.vote_probabilities(self.id)));
        rivals
    }

    /// Whether anything that the experts might say could beat the GNN vote.
    pub(in crate::gmagent) fn can_be_overturned(&self) -> bool {
        !self.is_settled(&vec![None; self.settings.experts.len()])
    }
}

/// Whether at least three in four of the `seated` experts gave the answer.
pub fn experts_agree_on(answer: &Answer, votes: &[Option<ExpertVote>], seated: usize) -> bool {
    let supporters = votes.iter().flatten().filter(|vote| vote.answer == *answer).count();
    supporters > 0 && 4 * supporters >= 3 * seated
}

fn winning_class(rows: &[Tally]) -> Option<usize> {
    rows.first().map(|row| row.class)
}

pub fn share_of_scores(rows: &[Tally], class: usize) -> f64 {
    let score = rows.iter().find(|row| row.class == class).map_or(0.0, |row| row.score);
    score / rows.iter().map(|row| row.score).sum::<f64>()
}
