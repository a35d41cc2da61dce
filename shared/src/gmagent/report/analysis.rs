//! The report on one analysis, as `report.json` holds it, and how it is computed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::agent_weights::AgentWeight;
use super::change::Change;
use super::cost::Cost;
use super::diagnostics::Diagnostics;
use super::effect::Effect;
use super::link_test::LinkTest;
use super::outside::OutsideRecord;
use super::scores::{FINAL, GNN_VOTE, Intervals, Method, SINGLE_LLM, ScoredOn, Scores};
use super::teaching::TeachingEffect;
use crate::chat::{Price, Unreported, Usage, UsageTotal};
use crate::dataset::{AnswerKey, CaseId, Dataset, Split, Target};
use crate::gmagent::debate::{Round, Turn};
use crate::gmagent::gnn::TrainingRecord;
use crate::gmagent::settings::Settings;
use crate::gmagent::state::{AnalysisState, Check, CheckFailure, ExplanationCost, Screening};
use crate::stats::{Share, paired_difference};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = AnalysisReport))]
pub struct Report {
    pub effect: Effect,
    /// Whether the panel counts only if it passes its check.
    pub is_checked: bool,
    pub check: Option<Check>,
    /// Why the panel did not pass its check.
    #[serde(default)]
    pub check_failure: Option<CheckFailure>,
    /// Whether no node has a label to learn from, so that the agents start from the classes' names.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_no_labels: bool,
    /// What takes the check's place where no node has a label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screening: Option<Screening>,
    /// It is absent unless the agents were trained again on the panel's answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub teaching: Option<TeachingEffect>,
    /// The nodes whose prediction is a panel's answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub model_labelled: Vec<String>,
    pub target: Target,
    /// Cases in each split.
    pub splits: BTreeMap<String, usize>,
    #[serde(default)]
    pub scored_on: ScoredOn,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link_test: Option<LinkTest>,
    /// For each GNN agent, `gnn_vote` and `final`. Empty where there is nothing to score on.
    #[cfg_attr(feature = "schema", schema(value_type = BTreeMap<String, BTreeMap<String, f64>>))]
    pub scores: Scores,
    /// Each of `scores` with its 95% interval.
    #[serde(default)]
    #[cfg_attr(feature = "schema", schema(value_type = BTreeMap<String, BTreeMap<String, crate::stats::Estimate>>))]
    pub intervals: Intervals,
    /// The scores on the debated test cases alone.
    #[cfg_attr(feature = "schema", schema(value_type = BTreeMap<String, BTreeMap<String, f64>>))]
    pub debated_scores: Scores,
    #[serde(default)]
    #[cfg_attr(feature = "schema", schema(value_type = BTreeMap<String, BTreeMap<String, crate::stats::Estimate>>))]
    pub debated_intervals: Intervals,
    /// How often the GNN vote is right on the training nodes, each predicted without its own label.
    #[serde(default)]
    pub right_in_cross_validation: Share,
    /// The labels that no training node has.
    #[serde(default)]
    pub untrained_classes: Vec<String>,
    /// Whether the agents know all of those from their names.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub knows_untrained_by_name: bool,
    /// How often the GNN vote is right on the test cases where the GNNs agree, and on those where they conflict.
    pub right_where_agreed: Share,
    pub right_where_in_conflict: Share,
    /// The cases to be predicted on which the GNNs disagree.
    pub conflicts: usize,
    /// The cases that are in doubt: the riskiest, or under the paper's preset the `conflicts`.
    #[serde(default)]
    pub in_doubt: usize,
    /// The cases that were to be debated, and for which the minutes ran out.
    #[serde(default)]
    pub out_of_time: usize,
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
    /// The replies that ran into the limit on tokens.
    #[serde(default)]
    pub cut_replies: usize,
    #[serde(default)]
    pub refused_replies: usize,
    #[serde(default)]
    pub empty_replies: usize,
    pub missing_confidences: usize,
    /// The calls made in debates, including the trial's.
    pub llm_calls: usize,
    /// What the service reported.
    pub usage: Usage,
    /// It is absent if the service reported every reply's usage.
    #[serde(default, skip_serializing_if = "Unreported::is_empty")]
    pub unreported: Unreported,
    /// What TAPE's explanations took, beside the debates.
    pub explaining: Option<ExplanationCost>,
    /// Each agent's share of the GNN vote's weights. Empty where the vote is the agents' plain mean.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vote_weights: Vec<AgentWeight>,
    pub training: BTreeMap<String, TrainingRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside_agents: Vec<OutsideRecord>,
    pub training_seconds: f64,
    pub debate_seconds: f64,
    /// The time that all GNNs together take to predict, divided by the number of cases.
    pub gnn_seconds_per_case: f64,
    pub llm_seconds_per_case: Option<f64>,
    #[serde(flatten)]
    pub diagnostics: Diagnostics,
}

impl Report {
    pub fn of(
        state: &AnalysisState,
        dataset: &Dataset,
        key: &AnswerKey,
        settings: &Settings,
        price: Option<Price>,
    ) -> Self {
        let mut report = Self::unscored(state, dataset, key, settings, price);
        while report.score_more(state, key) {}
        report
    }

    /// The report without its slow parts, which [`Self::score_more`] adds.
    pub fn unscored(
        state: &AnalysisState,
        dataset: &Dataset,
        key: &AnswerKey,
        settings: &Settings,
        price: Option<Price>,
    ) -> Self {
        let has_only_cross_validation = key.answers.is_empty() && state.question.is_cross_validated;
        let mut report = Self {
            target: state.question.target,
            splits: split_sizes(&state.question.splits),
            scored_on: if has_only_cross_validation { ScoredOn::CrossValidation } else { ScoredOn::Test },
            link_test: LinkTest::of(state, dataset, key),
            untrained_classes: key.untrained_classes.clone(),
            conflicts: state.conflicts.as_ref().map_or(0, Vec::len),
            routed: state.routed(settings).len(),
            is_checked: state.is_checked(),
            check: state.check.clone(),
            check_failure: state.check_failure(settings),
            in_doubt: state.cases_in_doubt(settings).len(),
            out_of_time: cases_out_of_time(state, settings),
            explaining: state.explaining.clone(),
            outside_agents: OutsideRecord::all(state, dataset),
            vote_weights: AgentWeight::of_each(&state.gnns),
            ..Self::default()
        };
        report.add_training(state);
        report.add_vote_accuracy(state, key);
        report.add_debates(state, dataset, key);
        report.add_debated_scores(state, key, settings);
        report.add_effect(state, key, price);
        report.add_model_labels(state, dataset, key, settings);
        report
    }

    /// Adds the next method's scores or, after the last method, the diagnostics. A page yields to the browser between
    /// calls. Returns whether more is to come.
    pub fn score_more(&mut self, state: &AnalysisState, key: &AnswerKey) -> bool {
        let scored = self.scores.len();
        if let Some(method) = Method::all(state).filter(|method| method.is_scored_on(key.scored())).nth(scored) {
            method.add_scores(state, key.scored(), &mut self.scores, &mut self.intervals);
        }
        if self.scores.len() > scored {
            return true;
        }
        self.diagnostics = Diagnostics::of(state, key);
        false
    }

    /// Each method's name in `scores`, with its title: the GNN agents, their vote, and the final answer.
    pub fn methods(settings: &Settings) -> Vec<(String, String)> {
        let mut methods: Vec<_> =
            settings.all_agents().iter().map(|agent| (agent.to_string(), agent.title())).collect();
        methods.push((GNN_VOTE.to_owned(), "GNN vote".to_owned()));
        let (name, title) = if settings.single_llm { (SINGLE_LLM, "Single LLM") } else { (FINAL, "Final") };
        methods.push((name.to_owned(), title.to_owned()));
        methods
    }

    pub fn usage_total(&self) -> UsageTotal {
        UsageTotal { reported: self.usage, unreported: self.unreported }
    }

    fn add_training(&mut self, state: &AnalysisState) {
        let mut inference_seconds = 0.0;
        for trained in state.gnns.agents.iter().filter(|trained| !trained.agent.is_outside()) {
            self.training.insert(trained.agent.to_string(), trained.record.clone());
            self.training_seconds += trained.record.training_seconds;
            inference_seconds += trained.record.inference_seconds;
        }
        self.gnn_seconds_per_case = inference_seconds / state.question.splits.len().max(1) as f64;
    }

    fn add_vote_accuracy(&mut self, state: &AnalysisState, key: &AnswerKey) {
        for (&case, truth) in &key.cross_validated {
            self.right_in_cross_validation.record(state.gnns.vote(case).answer == *truth);
        }
        for (&case, truth) in &key.answers {
            let is_right = state.gnns.vote(case).answer == *truth;
            if state.gnns.disagree_on(case) {
                self.right_where_in_conflict.record(is_right);
            } else {
                self.right_where_agreed.record(is_right);
            }
        }
    }

    fn add_debates(&mut self, state: &AnalysisState, dataset: &Dataset, key: &AnswerKey) {
        for (&case, debate) in &state.debates {
            for round in &debate.rounds {
                self.add_round(round);
            }
            self.cut_replies += debate.cut_replies();
            self.refused_replies += debate.refused_replies();
            self.empty_replies += debate.empty_replies();
            let Some(decision) = &debate.decision else { continue };
            *self.stop_reasons.entry(decision.stop_reason.to_string()).or_default() += 1;
            if !state.question.is_for_validation(case) {
                self.debated += 1;
            }
            match Change::of_case(state, key, case) {
                Some(Change::Fixed) => self.fixed.push(state.question.title(dataset, case)),
                Some(Change::Broken) => self.broken.push(state.question.title(dataset, case)),
                Some(Change::StillRight | Change::StillWrong) | None => {}
            }
        }
        self.debate_seconds = state.debate_seconds();
        let decided = state.decided().count();
        self.llm_seconds_per_case = (decided > 0).then(|| self.debate_seconds / decided as f64);
    }

    fn add_round(&mut self, round: &Round) {
        let has_summary = round.summary.reading().is_some();
        for (expert, turn) in round.experts.iter().enumerate() {
            if turn.attempts.len() > 1 {
                self.repair_requests += 1;
            }
            if turn.abstains() {
                self.abstentions += 1;
            }
            if turn.answer().is_some() && has_summary && round.stated_confidence(expert).is_none() {
                self.missing_confidences += 1;
            }
        }
        let attempts = round.turns().flat_map(|turn| &turn.attempts);
        self.llm_calls += attempts.filter(|attempt| attempt.reply.is_some()).count();
        let mut usage = self.usage_total();
        usage += round.turns().map(Turn::usage).sum();
        self.usage = usage.reported;
        self.unreported = usage.unreported;
    }

    fn add_debated_scores(&mut self, state: &AnalysisState, key: &AnswerKey, settings: &Settings) {
        let is_decided = |case: &CaseId| state.decision(*case).is_some();
        let decided = state.debates.keys().copied().filter(is_decided);
        let debated = decided.filter_map(|case| Some((case, key.answers.get(&case)?.clone()))).collect();
        let mut methods: Vec<Method> = Method::all(state).filter(|method| method.is_scored_on(&debated)).collect();
        if settings.single_llm {
            methods.push(Method::SingleLlm);
        }
        for method in methods {
            method.add_scores(state, &debated, &mut self.debated_scores, &mut self.debated_intervals);
        }
    }

    /// Reads the counts that [`Self::add_debates`] has made.
    fn add_effect(&mut self, state: &AnalysisState, key: &AnswerKey, price: Option<Price>) {
        self.effect.cost = Cost::of(self.usage_total(), self.debate_seconds, price);
        self.effect.cost_per_fixed = self.effect.cost.per(self.fixed.len());
        if self.llm_calls > 0 {
            self.effect.gain = paired_difference(self.fixed.len(), self.broken.len(), key.answers.len());
        }
        for (&case, truth) in &key.answers {
            self.effect.record(state, case, truth);
        }
    }

    fn add_model_labels(&mut self, state: &AnalysisState, dataset: &Dataset, key: &AnswerKey, settings: &Settings) {
        let question = &state.question;
        if question.target == Target::Link {
            return;
        }
        self.has_no_labels = question.has_no_labels();
        self.screening = state.screening;
        self.teaching = TeachingEffect::of(state, key);
        let model_labelled = question.open_cases().filter(|&case| state.is_model_labelled(case));
        self.model_labelled = model_labelled.map(|case| question.title(dataset, case)).collect();
        let untrained = &self.untrained_classes;
        let are_classes = !untrained.is_empty() && untrained.iter().all(|label| question.classes.contains(label));
        let learns_names = settings.adds_training_examples() && question.target == Target::OneLabel;
        self.knows_untrained_by_name =
            are_classes && learns_names && settings.check_names(dataset, &question.classes).is_ok();
    }

    /// The share of the test cases that are conflicts, and the share of the vote's errors that those hold.
    pub(super) fn reach_of_conflicts(&self) -> Option<(f64, f64)> {
        let conflicts = self.right_where_in_conflict;
        let all: Share = [conflicts, self.right_where_agreed].into_iter().sum();
        let cases = Share { hits: conflicts.trials, trials: all.trials };
        let errors = Share { hits: conflicts.trials - conflicts.hits, trials: all.trials - all.hits };
        Some((cases.value()?, errors.value()?))
    }

    pub(super) fn split_size(&self, split: Split) -> usize {
        self.splits.get(&split.to_string()).copied().unwrap_or(0)
    }
}

fn cases_out_of_time(state: &AnalysisState, settings: &Settings) -> usize {
    if !state.is_out_of_time(settings) {
        return 0;
    }
    state.agenda(settings).iter().filter(|case| !state.debates.contains_key(case)).count()
}

/// By name, without the empty splits.
fn split_sizes(splits: &[Split]) -> BTreeMap<String, usize> {
    let size = |wanted: &Split| (wanted.to_string(), splits.iter().filter(|split| *split == wanted).count());
    Split::VARIANTS.iter().map(size).filter(|&(_, size)| size > 0).collect()
}
