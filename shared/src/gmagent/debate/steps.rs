//! A debate as a state machine: given the transcript so far, what to ask next or how to decide.

use std::collections::BTreeSet;

use super::case::Case;
use super::evidence::Evidence;
use super::reading::Reading;
use super::transcript::{Attempt, Debate, Decision, Round, Speaker, StopReason};
use crate::chat::ChatRequest;
use crate::dataset::Answer;

/// Equal entropies may differ in their last digits, because they are summed in different orders.
const ENTROPY_TOLERANCE: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// These may be asked at the same time.
    Ask {
        round: usize,
        requests: Vec<(Speaker, ChatRequest)>,
    },
    Close(Decision),
}

impl Case<'_> {
    pub fn read(&self, speaker: Speaker, reply: &str) -> Reading {
        match speaker {
            Speaker::Expert(_) => Reading::of_expert(reply, self.question),
            Speaker::Summary => Reading::of_summary(reply, &self.settings.experts),
        }
    }

    /// The requests to send now, or the decision. A request that was sent but never answered is returned again, so
    /// a resumed run needs no other logic.
    pub fn next_step(&self, debate: &Debate) -> Step {
        let empty_round = Round::default();
        let mut previous = None;
        let mut number = 0;
        loop {
            let round = debate.rounds.get(number).unwrap_or(&empty_round);
            let requests = self.pending_requests(round, previous, &debate.evidence);
            if !requests.is_empty() {
                return Step::Ask { round: number, requests };
            }
            if let Some(reason) = self.stop_reason(number, round, previous) {
                let rounds = debate.rounds.get(..=number).unwrap_or_default();
                return Step::Close(self.decide(rounds, reason));
            }
            previous = debate.rounds.get(number);
            number += 1;
        }
    }

    /// The experts are asked first, and the summary agent once all of them have finished.
    fn pending_requests(
        &self,
        round: &Round,
        previous: Option<&Round>,
        evidence: &Evidence,
    ) -> Vec<(Speaker, ChatRequest)> {
        let mut requests = Vec::new();
        for expert in 0..self.settings.experts.len() {
            let attempts = round.experts.get(expert).map_or(&[][..], |turn| &turn.attempts);
            let finished: Vec<&Attempt> = attempts.iter().filter(|attempt| attempt.reading.is_some()).collect();
            let request = match finished[..] {
                [] => self.expert_request(expert, evidence, previous),
                [first] if first.reading == Some(Reading::Unreadable) => {
                    self.repair_request(&first.request, &first.text)
                }
                _ => continue,
            };
            requests.push((Speaker::Expert(expert), request));
        }
        let lacks_summary = !self.settings.single_llm && round.summary.reading().is_none();
        let has_answers = round.answers().iter().any(Option::is_some);
        if requests.is_empty() && lacks_summary && has_answers {
            requests.push((Speaker::Summary, self.summary_request(round, evidence)));
        }
        requests
    }

    /// Why the debate ends with this round, if it does.
    fn stop_reason(&self, number: usize, round: &Round, previous: Option<&Round>) -> Option<StopReason> {
        let answers = round.answers();
        let distinct_answers: BTreeSet<&Answer> = answers.iter().flatten().copied().collect();
        let may_stop_early = self.settings.stops_when_settled;
        if distinct_answers.is_empty() {
            Some(StopReason::AllAbstained)
        } else if self.settings.single_llm {
            Some(StopReason::AnsweredAlone)
        } else if previous.is_some_and(|previous| self.entropy(round) > self.entropy(previous) + ENTROPY_TOLERANCE) {
            Some(StopReason::EntropyRose)
        } else if may_stop_early && distinct_answers.len() == 1 {
            Some(StopReason::Unanimous)
        } else if may_stop_early && previous.is_some_and(|previous| previous.answers() == answers) {
            Some(StopReason::Unchanged)
        } else if number >= self.settings.max_reflections {
            Some(StopReason::ReflectionLimit)
        } else if may_stop_early && self.is_settled(&round.votes()) {
            Some(StopReason::Settled)
        } else {
            None
        }
    }
}
