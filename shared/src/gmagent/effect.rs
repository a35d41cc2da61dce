//! What a report opens with: whether the debate helped, by how much, and at what cost.

use serde::{Deserialize, Serialize};

use super::{AnalysisState, Report, Round, Turn};
use crate::chat::{Price, Usage};
use crate::dataset::AnswerKey;
use crate::stats::{Estimate, Share, paired_difference};
use crate::wording::{counted, duration, listed, percent};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Effect {
    /// The final answers' share of right test cases, less the GNN vote's. `None` without debates or test cases.
    pub gain: Option<Estimate>,
    /// Of all debates, the trial's too.
    pub cost: Cost,
    pub cost_per_fixed: Option<Cost>,
    /// On the debated test cases: how often the GNN vote is right, and an expert's last answer.
    pub vote_right: Share,
    pub experts_right: Share,
    /// What the paper's vote does on those, whether or not it decides.
    pub fixed_unchecked: usize,
    pub broken_unchecked: usize,
    /// On those cases too: the first expert's first reply, which shows what a debate adds to one question.
    #[serde(default)]
    pub single_question: Answering,
    /// And the final answers, with all that their debates took.
    #[serde(default)]
    pub whole_debate: Answering,
}

/// How often one way of answering is right, and the tokens that it takes in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Answering {
    pub right: Share,
    pub tokens: u64,
}

impl Answering {
    fn record(&mut self, is_right: bool, usage: Usage) {
        self.right.record(is_right);
        self.tokens = self.tokens.saturating_add(usage.tokens());
    }

    fn words(self, noun: &str) -> Option<String> {
        let tokens = self.tokens.checked_div(self.right.trials)?;
        Some(format!("{}, for {} a {noun}", self.right.hits, counted(tokens as usize, "token")))
    }
}

impl Effect {
    /// For example, "60 debated test nodes".
    fn debated_cases(&self, noun: &str) -> String {
        counted(self.vote_right.trials as usize, &format!("debated test {noun}"))
    }

    /// `None` where the debates were no more than one question each.
    pub(super) fn single_question_sentence(&self, noun: &str) -> Option<String> {
        let single = self.single_question.words(noun)?;
        let whole = self.whole_debate.words(noun)?;
        let cases = self.debated_cases(noun);
        let vote = self.vote_right.hits;
        (self.single_question.tokens < self.whole_debate.tokens).then(|| {
            format!(
                "Of {cases}, the GNN vote is right on {vote}. The first expert's first reply is right on {single}, \
                 and the final answer on {whole}."
            )
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Cost {
    pub tokens: f64,
    pub seconds: f64,
    /// `None` without a price.
    pub money: Option<f64>,
}

impl Cost {
    pub(super) fn plus(self, other: Self) -> Self {
        let money = self.money.into_iter().chain(other.money).reduce(|sum, money| sum + money);
        Self { tokens: self.tokens + other.tokens, seconds: self.seconds + other.seconds, money }
    }

    fn per(self, count: usize) -> Option<Self> {
        let share = |amount: f64| amount / count as f64;
        (count > 0).then(|| Self {
            tokens: share(self.tokens),
            seconds: share(self.seconds),
            money: self.money.map(share),
        })
    }

    fn words(self) -> String {
        let money = self.money.map(|money| format!("{money:.*} in money", if money < 0.1 { 4 } else { 2 }));
        listed(
            &[counted(self.tokens.round() as usize, "token"), duration(self.seconds)]
                .into_iter()
                .chain(money)
                .collect::<Vec<_>>(),
        )
    }

    pub(super) fn sentence(self, fixed: usize, noun: &str) -> String {
        match self.per(fixed) {
            Some(each) => format!("It took {}, which is {} for each {noun} fixed.", self.words(), each.words()),
            None => format!("It took {}, with no test {noun} fixed.", self.words()),
        }
    }
}

impl AnalysisState {
    /// From the rest of the report.
    pub(super) fn effect(&self, report: &Report, key: &AnswerKey, price: Option<Price>) -> Effect {
        let money = price.map(|price| price.of(report.usage));
        let cost = Cost { tokens: report.usage.tokens() as f64, seconds: report.debate_seconds, money };
        let gain = paired_difference(report.fixed.len(), report.broken.len(), key.answers.len())
            .filter(|_| report.llm_calls > 0);
        let mut effect = Effect { gain, cost, cost_per_fixed: cost.per(report.fixed.len()), ..Effect::default() };
        for (&case, truth) in &key.answers {
            let (Some(decision), Some(voices)) = (self.decision(case), self.last_voices(case)) else { continue };
            let [was_right, is_right] = [&self.gnns.vote(case).answer, &decision.answer].map(|answer| answer == truth);
            effect.vote_right.record(was_right);
            voices
                .into_iter()
                .for_each(|voice| effect.experts_right.record(voice.is_some_and(|voice| voice.answer == *truth)));
            effect.fixed_unchecked += usize::from(is_right && !was_right);
            effect.broken_unchecked += usize::from(was_right && !is_right);
            let rounds = self.debates.get(&case).map_or(&[][..], |debate| &debate.rounds);
            if let Some(turn) = rounds.first().and_then(|round| round.experts.first()) {
                effect.single_question.record(turn.answer() == Some(truth), turn.usage());
            }
            let usage = rounds.iter().flat_map(Round::turns).map(Turn::usage).sum();
            effect.whole_debate.record(self.prediction(case).opinion.answer == *truth, usage);
        }
        effect
    }
}

impl Report {
    pub fn headline(&self) -> Vec<String> {
        let noun = self.target.case_noun();
        let fixed = self.fixed.len();
        let broken = self.broken.len();
        if self.llm_calls == 0 {
            return vec!["Nothing was debated, so the predictions are the GNN vote.".to_owned()];
        }
        let verdict = match (self.effect.gain, &self.check) {
            (_, None) if self.is_checked => "The panel's trial is not over, so the GNN vote stands.".to_owned(),
            (_, Some(check)) if !check.passed => {
                "The debate did not help: the panel failed its check, so the GNN vote stands, +0.0 points.".to_owned()
            }
            (None, _) => format!("There are no test {noun}s to show whether the debate helped."),
            (Some(gain), _) => {
                let judgement = match gain {
                    _ if gain.low > 0.0 => "helped",
                    _ if gain.high < 0.0 => "did harm",
                    _ => "made no clear difference",
                };
                let tested = counted(self.splits.get("test").copied().unwrap_or(0), &format!("test {noun}"));
                let debated = self.effect.debated_cases(noun);
                format!(
                    "The debate {judgement}: of {debated}, it fixed {fixed} and broke {broken}. Over all {tested}, \
                     that is {}.",
                    gain.in_words()
                )
            }
        };
        let trial = self.check.as_ref().map(|check| {
            let experts: Share = check.experts_right.iter().copied().sum();
            let [vote, experts] = [check.vote_right, experts].map(|share| share.value().map(percent));
            let cases = counted(check.vote_right.trials as usize, noun);
            match vote.zip(experts) {
                Some((vote, experts)) => {
                    format!("In a trial on {cases} with a known answer, the GNN vote was right on {vote}, and an average expert on {experts}.")
                }
                None => format!("There was no {noun} with a known answer to try it on."),
            }
        });
        [verdict, self.effect.cost.sentence(fixed, noun)].into_iter().chain(trial).collect()
    }
}
