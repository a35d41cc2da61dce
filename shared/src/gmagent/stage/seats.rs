//! Where each expert stands at a step of the debate.

use super::steps::{Stage, StageStep};
use crate::dataset::Answer;
use crate::gmagent::debate::{ExpertVote, Round, Speaker, checked_vote};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seat {
    /// Its latest answer.
    pub answer: Option<Answer>,
    /// What it answered in the round before that, if it has changed its mind.
    pub changed_from: Option<Answer>,
    /// Whether its latest turn gave no readable answer.
    pub abstains: bool,
    /// Whether a what-if leaves it out of the vote.
    pub is_left_out: bool,
    /// The summary agent's score for its latest answer, once that is given.
    pub confidence: Option<u8>,
    /// In the checked vote: what it multiplies its answer's odds by, at a confidence of 3.
    pub trust: Option<f64>,
    /// The same at the confidence that it got.
    pub multiplier: Option<f64>,
}

/// What the expert answered in the round before, if it gives another answer in this one.
pub fn earlier_answer(rounds: &[Round], round: usize, expert: usize) -> Option<&Answer> {
    let answer_in = |round: usize| rounds.get(round)?.experts.get(expert)?.answer();
    let answer = answer_in(round)?;
    answer_in(round.checked_sub(1)?).filter(|earlier| *earlier != answer)
}

impl Stage<'_> {
    /// One for each expert. Nothing that is said after `step` shows in them.
    pub fn seats(&self, step: StageStep) -> Vec<Seat> {
        (0..self.settings.experts.len()).map(|expert| self.seat(expert, step)).collect()
    }

    fn seat(&self, expert: usize, step: StageStep) -> Seat {
        let speaker = Speaker::Expert(expert);
        let is_left_out = self.what_if.dropped.contains(&expert);
        let trust = self.trust().and_then(|trust| trust.get(expert)).map(|trust| trust.exp());
        let silent = Seat { is_left_out, trust, ..Seat::default() };
        let Some(round) = (0..self.rounds().len()).rfind(|&round| self.has_spoken(round, speaker, step)) else {
            return silent;
        };
        let answer = self.turn(round, speaker).and_then(|turn| turn.answer()).cloned();
        let is_scored = self.scored_round(step) == Some(round) && !self.settings.single_llm;
        let vote = self.votes(round).into_iter().nth(expert).flatten().filter(|_| is_scored);
        Seat {
            abstains: answer.is_none(),
            answer,
            changed_from: earlier_answer(self.rounds(), round, expert).cloned(),
            confidence: vote.as_ref().map(|vote| vote.confidence),
            multiplier: vote.and_then(|vote| self.multiplier(expert, vote)),
            ..silent
        }
    }

    /// The factor that the checked vote would give the answer if this expert alone had voted.
    fn multiplier(&self, expert: usize, vote: ExpertVote) -> Option<f64> {
        let mut votes = vec![None; expert];
        votes.push(Some(vote.clone()));
        let rows = checked_vote(&self.state.gnns, self.case, &votes, self.trust()?);
        rows.into_iter().find(|row| row.answer == vote.answer).map(|row| row.factor)
    }
}
