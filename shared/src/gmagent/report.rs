//! An analysis's scores. Only a report and its parts look at test labels.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::scores::{FINAL, GNN_VOTE, Intervals, SINGLE_LLM, Scores};
use super::{Agent, AnalysisState, Check, Diagnostics, Effect, Explaining, ScoredOn, Settings, TrainingRecord};
use crate::chat::{Price, Usage};
use crate::dataset::{Answer, AnswerKey, CaseId, Dataset, Split, Target};
use crate::names::Named;
use crate::stats::{Estimate, Share};
use crate::wording::{clipped, counted, listed, short_duration};

const MAX_LISTED_CLASSES: usize = 5;

/// What the panel did to the GNN vote on a test case. With several labels, right means the very set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Fixed,
    Broken,
    StillRight,
    StillWrong,
}

impl Change {
    pub fn of(before: &Answer, after: &Answer, truth: &Answer) -> Self {
        match [before, after].map(|answer| answer == truth) {
            [false, true] => Self::Fixed,
            [true, false] => Self::Broken,
            [true, true] => Self::StillRight,
            [false, false] => Self::StillWrong,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = AnalysisReport))]
pub struct Report {
    pub effect: Effect,
    /// Whether the panel counts only if it passes its check.
    pub is_checked: bool,
    pub check: Option<Check>,
    pub target: Target,
    /// Cases in each split.
    pub splits: BTreeMap<String, usize>,
    #[serde(default)]
    pub scored_on: ScoredOn,
    /// For each GNN agent, `gnn_vote` and `final`. Empty where there is nothing to score on.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub scores: Scores,
    /// Each of `scores` with its 95% interval.
    #[serde(default)]
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub intervals: Intervals,
    /// The same on those test cases only that were put to the LLMs.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub debated_scores: Scores,
    #[serde(default)]
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub debated_intervals: Intervals,
    /// How often the GNN vote is right on the training nodes, each predicted without its own label.
    #[serde(default)]
    pub right_in_cross_validation: Share,
    /// The labels that no training node has.
    #[serde(default)]
    pub untrained_classes: Vec<String>,
    /// How often the GNN vote is right on the test cases where the GNNs agree, and on those where they conflict.
    pub right_where_agreed: Share,
    pub right_where_in_conflict: Share,
    pub conflicts: usize,
    /// The cases that the budget has room for, and those of them that were debated. The trial's are not among them.
    pub routed: usize,
    pub debated: usize,
    /// The test cases that the GNN vote had wrong and the panel has right.
    pub fixed: Vec<String>,
    /// The test cases that the GNN vote had right and the panel has wrong.
    pub broken: Vec<String>,
    pub stop_reasons: BTreeMap<String, usize>,
    pub repair_requests: usize,
    pub abstentions: usize,
    pub missing_confidences: usize,
    /// Of the debates, the trial's too.
    pub llm_calls: usize,
    pub usage: Usage,
    /// What TAPE's explanations took, beside the debates.
    pub explaining: Option<Explaining>,
    pub training: BTreeMap<String, TrainingRecord>,
    pub training_seconds: f64,
    pub debate_seconds: f64,
    /// All GNNs' time to predict every case, over the cases.
    pub gnn_seconds_per_case: f64,
    pub llm_seconds_per_case: Option<f64>,
    #[serde(flatten)]
    pub diagnostics: Diagnostics,
}

impl Report {
    /// Each method's name in `scores`, with its title: the GNN agents, their vote, and the final answer.
    pub fn methods(settings: &Settings) -> Vec<(String, String)> {
        let agents = settings.agents.iter().map(|agent: &Agent| (agent.to_string(), agent.title()));
        let last = if settings.single_llm { (SINGLE_LLM, "Single LLM") } else { (FINAL, "Final") };
        agents.chain([(GNN_VOTE, "GNN vote"), last].map(|(name, title)| (name.to_owned(), title.to_owned()))).collect()
    }

    /// A row for each method, under a header. The single LLM is set against the others on the cases that it was asked.
    pub fn table(&self, settings: &Settings) -> Vec<Vec<String>> {
        let test_noun = format!("test {}", self.target.case_noun());
        let count = |split: Split| self.splits.get(split.name()).copied().unwrap_or(0);
        let (intervals, cases) = match self.scored_on {
            _ if settings.single_llm && !self.debated_intervals.is_empty() => {
                (&self.debated_intervals, counted(self.debated, &test_noun))
            }
            ScoredOn::Test => (&self.intervals, counted(count(Split::Test), &test_noun)),
            ScoredOn::CrossValidation => (&self.intervals, counted(count(Split::Train), "cross-validated node")),
        };
        let metrics = self.target.metrics();
        let header = [cases].into_iter().chain(metrics.map(|metric| format!("{} (95% interval)", metric.title())));
        let row = |(name, title): (String, String)| {
            // The panel's trial changes no training node's answer, so that row would only repeat the vote.
            let estimates = intervals.get(&name).filter(|_| name != FINAL || self.scored_on == ScoredOn::Test)?;
            let cells =
                metrics.map(|metric| estimates.get(&metric).copied().map_or("–".to_owned(), Estimate::in_percent));
            Some([title].into_iter().chain(cells).collect())
        };
        [header.collect()].into_iter().chain(Self::methods(settings).into_iter().filter_map(row)).collect()
    }

    /// What a reader of the scores should know, and the paper's Figure 3 in words.
    pub fn findings(&self) -> Vec<String> {
        let noun = self.target.case_noun();
        let right = |share: Share, verb: &str| {
            let cases = counted(share.trials as usize, &format!("test {noun}"));
            Some(format!("The GNNs {verb} on {cases}, where their vote is right on {}.", share.wilson()?.in_percent()))
        };
        let sentences = [
            self.untrained_sentence(),
            self.cross_validation_sentence(),
            right(self.right_where_agreed, "agree"),
            right(self.right_where_in_conflict, "conflict"),
            self.effect.single_question_sentence(noun),
            Some(time_sentence(self.target, self.gnn_seconds_per_case, self.llm_seconds_per_case)),
        ];
        sentences.into_iter().flatten().collect()
    }

    fn untrained_sentence(&self) -> Option<String> {
        let count = self.untrained_classes.len();
        let named = self.untrained_classes.iter().take(MAX_LISTED_CLASSES);
        let mut names: Vec<String> = named.map(|class| format!("{:?}", clipped(class, 40))).collect();
        names.extend((count > MAX_LISTED_CLASSES).then(|| format!("{} more", count - MAX_LISTED_CLASSES)));
        (count > 0).then(|| {
            format!(
                "The GNNs could not learn {}, which no training node has: {}.",
                counted(count, "label"),
                listed(&names)
            )
        })
    }

    fn cross_validation_sentence(&self) -> Option<String> {
        let share = self.right_in_cross_validation;
        Some(format!(
            "The GNNs were trained on all {} that they could see. With each node's own label hidden, their vote is \
             right on {} of those.",
            counted(share.trials as usize, "labelled node"),
            share.wilson()?.in_percent()
        ))
    }
}

pub(super) fn time_sentence(target: Target, gnn_seconds: f64, llm_seconds: Option<f64>) -> String {
    let llms = llm_seconds.map(|seconds| format!(", and the LLMs take {}", short_duration(seconds)));
    format!(
        "For one {}, the GNNs take {}{}.",
        target.case_noun(),
        short_duration(gnn_seconds),
        llms.unwrap_or_default()
    )
}

impl AnalysisState {
    pub fn change(&self, key: &AnswerKey, case: CaseId) -> Option<Change> {
        let truth = self.decision(case).and(key.answers.get(&case))?;
        Some(Change::of(&self.gnns.vote(case).answer, &self.prediction(case).opinion.answer, truth))
    }

    pub fn report(&self, dataset: &Dataset, key: &AnswerKey, settings: &Settings, price: Option<Price>) -> Report {
        let mut report = self.unscored_report(dataset, key, settings, price);
        while self.score_more(&mut report, key) {}
        report
    }

    /// Adds one method's scores, or at last the diagnostics, so that a page can breathe between. Returns whether more
    /// is to come.
    pub fn score_more(&self, report: &mut Report, key: &AnswerKey) -> bool {
        let method = report.scores.len();
        if method < self.gnns.agents.len() + 2 {
            self.add_scores(method, key.scored(), &mut report.scores, &mut report.intervals);
        }
        let has_grown = report.scores.len() > method;
        if !has_grown {
            report.diagnostics = self.diagnostics(key);
        }
        has_grown
    }

    /// Lacks what [`Self::score_more`] adds.
    pub fn unscored_report(
        &self,
        dataset: &Dataset,
        key: &AnswerKey,
        settings: &Settings,
        price: Option<Price>,
    ) -> Report {
        let titles_with = |change| {
            let cases = self.debates.keys().filter(|&&case| self.change(key, case) == Some(change));
            cases.map(|&case| self.question.title(dataset, case)).collect()
        };
        let decided = || self.debates.keys().filter(|&&case| self.decision(case).is_some());
        let records = || self.gnns.agents.iter().map(|trained| &trained.record);
        let count =
            |split: &Split| (split.to_string(), self.question.splits.iter().filter(|own| *own == split).count());
        let mut report = Report {
            target: self.question.target,
            splits: Split::VARIANTS.iter().map(count).filter(|&(_, count)| count > 0).collect(),
            conflicts: self.conflicts.as_ref().map_or(0, Vec::len),
            routed: self.routed(settings).len(),
            debated: decided().filter(|&&case| !self.question.is_for_validation(case)).count(),
            scored_on: if key.answers.is_empty() && self.question.is_cross_validated {
                ScoredOn::CrossValidation
            } else {
                ScoredOn::Test
            },
            untrained_classes: key.untrained_classes.clone(),
            is_checked: self.is_checked(),
            check: self.check.clone(),
            fixed: titles_with(Change::Fixed),
            broken: titles_with(Change::Broken),
            explaining: self.explaining,
            training: self
                .gnns
                .agents
                .iter()
                .map(|trained| (trained.agent.to_string(), trained.record.clone()))
                .collect(),
            training_seconds: records().fold(0.0, |sum, record| sum + record.training_seconds),
            debate_seconds: self.debate_seconds(),
            gnn_seconds_per_case: records().fold(0.0, |sum, record| sum + record.inference_seconds)
                / self.question.splits.len().max(1) as f64,
            ..Report::default()
        };
        let held = decided().count();
        report.llm_seconds_per_case = (held > 0).then(|| report.debate_seconds / held as f64);
        let debated = decided().filter_map(|&case| Some((case, key.answers.get(&case)?.clone()))).collect();
        for method in 0..self.gnns.agents.len() + 2 + usize::from(settings.single_llm) {
            self.add_scores(method, &debated, &mut report.debated_scores, &mut report.debated_intervals);
        }
        for (&case, truth) in &key.cross_validated {
            report.right_in_cross_validation.record(self.gnns.vote(case).answer == *truth);
        }
        for (&case, truth) in &key.answers {
            let is_conflict = self.gnns.disagree_on(case);
            let share = if is_conflict { &mut report.right_where_in_conflict } else { &mut report.right_where_agreed };
            share.record(self.gnns.vote(case).answer == *truth);
        }
        self.count_debates(&mut report);
        Report { effect: self.effect(&report, key, price), ..report }
    }

    fn count_debates(&self, report: &mut Report) {
        for decision in self.debates.values().filter_map(|debate| debate.decision.as_ref()) {
            *report.stop_reasons.entry(decision.stop_reason.to_string()).or_default() += 1;
        }
        for round in self.debates.values().flat_map(|debate| &debate.rounds) {
            for (expert, turn) in round.experts.iter().enumerate() {
                let is_unscored = turn.answer().is_some()
                    && round.summary.reading().is_some()
                    && round.stated_confidence(expert).is_none();
                report.repair_requests += usize::from(turn.attempts.len() > 1);
                report.abstentions += usize::from(turn.abstains());
                report.missing_confidences += usize::from(is_unscored);
            }
            let attempts = round.turns().flat_map(|turn| &turn.attempts);
            for reply in attempts.filter_map(|attempt| attempt.reply.as_ref()) {
                report.llm_calls += 1;
                report.usage += reply.usage.unwrap_or_default();
            }
        }
    }
}
