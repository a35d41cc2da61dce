//! Tables on a run as a whole, each with its header first.

use std::collections::BTreeMap;

use super::AnalysisState;
use crate::chart::{Curve, Plot, Stroke};
use crate::dataset::{AnswerKey, CaseId, Split, Target};
use crate::gmagent::Agent;
use crate::stats::Share;
use crate::wording::percent;

/// Agreement is measured on at most this many cases, evenly spaced.
const MAX_COMPARED_CASES: usize = 4000;

impl AnalysisState {
    /// Of the final answers on the test cases: true classes by predicted ones, or with several labels a row for each.
    pub fn confusion(&self, key: &AnswerKey) -> Vec<Vec<String>> {
        let classes = &self.question.classes;
        let has_several = self.question.target == Target::SeveralLabels;
        let mut counts: BTreeMap<(usize, usize), usize> = BTreeMap::new();
        for (&case, truth) in &key.answers {
            let answer = self.prediction(case).opinion.answer;
            let mut count = |cell| *counts.entry(cell).or_default() += 1;
            if has_several {
                truth.classes().iter().for_each(|&label| count((label, usize::from(!answer.has(label)))));
                answer.classes().iter().filter(|&&label| !truth.has(label)).for_each(|&label| count((label, 2)));
            } else {
                count((truth.first().min(classes.len()), answer.first()));
            }
        }
        let columns = if has_several {
            ["found", "missed", "given wrongly"].map(str::to_owned).to_vec()
        } else {
            classes.clone()
        };
        let unseen = counts.keys().any(|&(truth, _)| truth == classes.len() && !has_several).then_some("any other");
        let row = |(class, name): (usize, &str)| {
            let cells = (0..columns.len()).map(|column| counts.get(&(class, column)).copied().unwrap_or(0).to_string());
            [name.to_owned()].into_iter().chain(cells).collect()
        };
        let header =
            [if has_several { "Label" } else { "True, by predicted" }.to_owned()].into_iter().chain(columns.clone());
        [header.collect()]
            .into_iter()
            .chain(classes.iter().map(String::as_str).chain(unseen).enumerate().map(row))
            .collect()
    }

    /// How often two of `names` give one answer, on the cases where both answer.
    fn agreement<T: PartialEq>(names: Vec<String>, answers: &[Vec<Option<T>>]) -> Vec<Vec<String>> {
        let cell = |a: usize, b: usize| {
            let mut same = Share::default();
            answers
                .iter()
                .filter_map(|row| row.get(a)?.as_ref().zip(row.get(b)?.as_ref()))
                .for_each(|(a, b)| same.record(a == b));
            same.value().filter(|_| a != b).map_or("–".to_owned(), percent)
        };
        let row = |(a, name): (usize, &String)| {
            [name.clone()].into_iter().chain((0..names.len()).map(|b| cell(a, b))).collect()
        };
        [["Agrees with".to_owned()].into_iter().chain(names.clone()).collect()]
            .into_iter()
            .chain(names.iter().enumerate().map(row))
            .collect()
    }

    /// On the cases to be predicted.
    pub fn agents_agreement(&self) -> Vec<Vec<String>> {
        let cases =
            self.question.open_cases().step_by(self.question.open_cases().count().div_ceil(MAX_COMPARED_CASES).max(1));
        let answers = |case| self.gnns.opinions(case).into_iter().map(|(_, opinion)| Some(opinion.answer)).collect();
        Self::agreement(
            self.gnns.agents.iter().map(|trained| trained.agent.title()).collect(),
            &cases.map(answers).collect::<Vec<_>>(),
        )
    }

    /// In the debates' concluding rounds, with the GNN vote first.
    pub fn experts_agreement(&self, experts: impl Iterator<Item = String>) -> Vec<Vec<String>> {
        let answers = |&case: &CaseId| {
            let voices = self.last_voices(case)?.into_iter().map(|voice| Some(voice?.answer));
            Some([Some(self.gnns.vote(case).answer)].into_iter().chain(voices).collect())
        };
        let names = ["GNN vote".to_owned()].into_iter().chain(experts).collect();
        Self::agreement(names, &self.debates.keys().filter_map(answers).collect::<Vec<_>>())
    }

    /// `None` for an agent that was not trained in this run.
    pub fn training_plot(&self, agent: Agent) -> Option<Plot> {
        let epochs = self.training.get(&agent)?;
        let score = if self.question.target == Target::Link { "Validation AUC" } else { "Validation Micro-F1" };
        let losses = epochs.iter().map(|epoch| (epoch.epoch as f64, epoch.loss)).collect();
        let scores = epochs.iter().filter_map(|epoch| Some((epoch.epoch as f64, epoch.validation_score?))).collect();
        Some(Plot {
            title: agent.title(),
            axes: ["Epoch".to_owned(), String::new()],
            is_of_shares: false,
            curves: vec![
                Curve { name: "Training loss", stroke: Stroke::Line, points: losses },
                Curve { name: score, stroke: Stroke::Dotted, points: scores },
            ],
        })
    }

    /// The cases that both runs are to predict and predict differently. The runs must be of one graph and one task.
    pub fn differences(&self, other: &Self) -> Vec<(CaseId, CaseId)> {
        let counterpart = |case: CaseId| match self.question.pairs.get(case.index()) {
            Some(ends) => other.question.pairs.binary_search(ends).ok().map(|index| CaseId(index as u32)),
            None => Some(case),
        };
        let shared = self.question.open_cases().filter_map(|case| Some((case, counterpart(case)?)));
        let words = |state: &Self, case| state.question.words(&state.prediction(case).opinion.answer);
        let is_open = |case| matches!(other.split(case), Split::Test | Split::Unlabelled);
        shared.filter(|&(own, theirs)| is_open(theirs) && words(self, own) != words(other, theirs)).collect()
    }
}
