//! One debate as a state machine: from what has been said so far, what to ask next or how to decide.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Decision, Evidence, GnnOutputs, Reading, Settings, Voice};
use crate::chat::{ChatRequest, Reply, Usage};
use crate::dataset::{Answer, CaseId, Question};

const MISSING_CONFIDENCE: u8 = 3;
/// Equal entropies may differ in their last digits, as sums in another order.
const ENTROPY_TOLERANCE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    /// By position in [`Settings::experts`].
    Expert(usize),
    Summary,
}

/// One request, and as much of its reply as has come.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Attempt {
    pub request: ChatRequest,
    #[serde(skip)]
    pub text: String,
    pub reply: Option<Reply>,
    pub reading: Option<Reading>,
}

/// A speaker's part in a round: one attempt, or two if the first could not be read.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Turn {
    pub attempts: Vec<Attempt>,
}

impl Turn {
    pub fn reading(&self) -> Option<&Reading> {
        self.attempts.last()?.reading.as_ref()
    }

    pub fn answer(&self) -> Option<&Answer> {
        match self.reading()? {
            Reading::Opinion { answer, .. } => Some(answer),
            Reading::Summary { .. } | Reading::Unreadable => None,
        }
    }

    pub(super) fn usage(&self) -> Usage {
        self.attempts.iter().filter_map(|attempt| attempt.reply.as_ref()?.usage).sum()
    }

    pub fn abstains(&self) -> bool {
        self.attempts.len() > 1 && self.reading() == Some(&Reading::Unreadable)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Round {
    pub experts: Vec<Turn>,
    pub summary: Turn,
}

impl Round {
    pub(super) fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.experts.iter().chain([&self.summary])
    }

    pub fn stated_confidence(&self, expert: usize) -> Option<u8> {
        match self.summary.reading()? {
            Reading::Summary { confidences, .. } => *confidences.get(expert)?,
            Reading::Opinion { .. } | Reading::Unreadable => None,
        }
    }

    pub fn confidence(&self, expert: usize) -> u8 {
        self.stated_confidence(expert).unwrap_or(MISSING_CONFIDENCE)
    }

    /// By expert; `None` for one who abstained.
    pub fn voices(&self) -> Vec<Option<Voice>> {
        let voice = |(expert, turn): (usize, &Turn)| {
            Some(Voice { answer: turn.answer()?.clone(), confidence: self.confidence(expert) })
        };
        self.experts.iter().enumerate().map(voice).collect()
    }

    fn answers(&self) -> Vec<Option<&Answer>> {
        self.experts.iter().map(Turn::answer).collect()
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StopReason {
    EntropyRose,
    ReflectionLimit,
    Unchanged,
    Unanimous,
    Settled,
    AllAbstained,
    AnsweredAlone,
}

impl StopReason {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::EntropyRose => "The entropy rose: the agents agreed less than before.",
            Self::ReflectionLimit => "The last reflection was reached.",
            Self::Unchanged => "No expert changed its answer.",
            Self::Unanimous => "The experts were unanimous.",
            Self::Settled => "Those against the winner could not beat it even if they united.",
            Self::AllAbstained => "No expert gave a readable answer, so the GNN vote stands.",
            Self::AnsweredAlone => "One model answered alone, as a baseline.",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Debate {
    pub evidence: Evidence,
    pub rounds: Vec<Round>,
    pub decision: Option<Decision>,
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// These may be asked at the same time.
    Ask {
        round: usize,
        requests: Vec<(Speaker, ChatRequest)>,
    },
    Close(Decision),
}

/// What a debate is about.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub id: CaseId,
    pub question: &'a Question,
    pub gnns: &'a GnnOutputs,
    /// By expert, once the panel has passed its check.
    pub trust: Option<&'a [f64]>,
    pub settings: &'a Settings,
}

impl Case<'_> {
    pub fn read(&self, speaker: Speaker, reply: &str) -> Reading {
        match speaker {
            Speaker::Expert(_) => Reading::of_expert(reply, self.question),
            Speaker::Summary => Reading::of_summary(reply, &self.settings.experts),
        }
    }

    /// A request that was sent and never answered is asked again, which is all that resuming takes.
    pub fn next_step(&self, debate: &Debate) -> Step {
        let unasked = Round::default();
        let mut number = 0;
        loop {
            let round = debate.rounds.get(number).unwrap_or(&unasked);
            let previous = debate.rounds.get(number.wrapping_sub(1));
            let requests = self.open_requests(round, previous, &debate.evidence);
            if !requests.is_empty() {
                return Step::Ask { round: number, requests };
            }
            if let Some(reason) = self.stop_reason(number, round, previous) {
                return Step::Close(self.decide(debate.rounds.get(..=number).unwrap_or_default(), reason));
            }
            number += 1;
        }
    }

    fn open_requests(
        &self,
        round: &Round,
        previous: Option<&Round>,
        evidence: &Evidence,
    ) -> Vec<(Speaker, ChatRequest)> {
        let open_request = |expert: usize| {
            let attempts = round.experts.get(expert).map_or(&[][..], |turn| &turn.attempts);
            let request = match attempts.iter().filter(|attempt| attempt.reading.is_some()).collect::<Vec<_>>()[..] {
                [] => self.expert_request(expert, evidence, previous),
                [first] if first.reading == Some(Reading::Unreadable) => {
                    self.repair_request(&first.request, &first.text)
                }
                _ => return None,
            };
            Some((Speaker::Expert(expert), request))
        };
        let requests: Vec<_> = (0..self.settings.experts.len()).filter_map(open_request).collect();
        let needs_summary = !self.settings.single_llm && round.summary.reading().is_none();
        if requests.is_empty() && needs_summary && round.answers().iter().any(Option::is_some) {
            return vec![(Speaker::Summary, self.summary_request(round, evidence))];
        }
        requests
    }

    fn stop_reason(&self, number: usize, round: &Round, previous: Option<&Round>) -> Option<StopReason> {
        let answers = round.answers();
        let rose_from = |before: &Round| self.entropy(round) > self.entropy(before) + ENTROPY_TOLERANCE;
        let given: BTreeSet<&Answer> = answers.iter().flatten().copied().collect();
        let may_settle = self.settings.stops_when_settled;
        [
            (given.is_empty(), StopReason::AllAbstained),
            (self.settings.single_llm, StopReason::AnsweredAlone),
            (previous.is_some_and(rose_from), StopReason::EntropyRose),
            (may_settle && given.len() == 1, StopReason::Unanimous),
            (may_settle && previous.is_some_and(|before| before.answers() == answers), StopReason::Unchanged),
            (number >= self.settings.max_reflections, StopReason::ReflectionLimit),
            (may_settle && self.is_settled(&round.voices()), StopReason::Settled),
        ]
        .into_iter()
        .find_map(|(applies, reason)| applies.then_some(reason))
    }
}
