//! An analysis's predictions and scores. This is the only part of the panel that looks at test labels.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{AnalysisState, GnnKind, StopReason};
use crate::chat::Usage;
use crate::dataset::{Dataset, Split};
use crate::graph::NodeId;
use crate::stats::Scores;
use crate::wording::{csv_text, named_enum};

named_enum! {
    DecidedBy {
        Agreement = "agreement",
        GnnVote = "gnn_vote",
        Panel = "panel",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    pub class: usize,
    pub confidence: f64,
    pub decided_by: DecidedBy,
}

/// What the panel did to the GNN vote on a test node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Fixed,
    Broken,
    StillRight,
    StillWrong,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = AnalysisReport))]
pub struct Report {
    /// Nodes in each split.
    pub splits: BTreeMap<String, usize>,
    /// On the test nodes: for each GNN agent, `gnn_vote` and `final`. Empty where there are no test nodes.
    pub scores: BTreeMap<String, Scores>,
    pub conflicts: usize,
    pub debated: usize,
    /// The ids of test nodes that the GNN vote had wrong and the panel has right.
    pub fixed: Vec<String>,
    /// The ids of test nodes that the GNN vote had right and the panel has wrong.
    pub broken: Vec<String>,
    pub stop_reasons: BTreeMap<String, usize>,
    pub repair_requests: usize,
    pub abstentions: usize,
    pub missing_confidences: usize,
    pub llm_calls: usize,
    pub usage: Usage,
    pub training_seconds: f64,
    pub debate_seconds: f64,
}

impl Report {
    /// The GNN agents, then their vote, then the final answer.
    pub fn ordered_scores(&self) -> impl Iterator<Item = (&'static str, Scores)> {
        let names = GnnKind::ALL.iter().map(|kind| kind.name()).chain(["gnn_vote", "final"]);
        names.filter_map(|name| Some((name, *self.scores.get(name)?)))
    }
}

impl AnalysisState {
    /// A conflict that has not been debated, or on which all abstained, is decided by the GNN vote.
    pub fn prediction(&self, node: NodeId) -> Prediction {
        match self.decision(node).filter(|decision| decision.stop_reason != StopReason::AllAbstained) {
            Some(decision) => {
                Prediction { class: decision.class, confidence: decision.confidence, decided_by: DecidedBy::Panel }
            }
            None => {
                let (class, confidence) = self.gnns.vote(node);
                let decided_by = if self.gnns.disagree_on(node) { DecidedBy::GnnVote } else { DecidedBy::Agreement };
                Prediction { class, confidence, decided_by }
            }
        }
    }

    fn test_label<'d>(&self, dataset: &'d Dataset, node: NodeId) -> Option<&'d str> {
        dataset
            .nodes
            .get(node.index())?
            .label
            .as_deref()
            .filter(|_| self.splits.get(node.index()) == Some(&Split::Test))
    }

    pub fn change(&self, dataset: &Dataset, node: NodeId) -> Option<Change> {
        let (truth, decision) = (self.test_label(dataset, node)?, self.decision(node)?);
        Some(match [self.gnns.vote(node).0, decision.class].map(|class| self.class_name(class) == truth) {
            [false, true] => Change::Fixed,
            [true, false] => Change::Broken,
            [true, true] => Change::StillRight,
            [false, false] => Change::StillWrong,
        })
    }

    pub fn scores(&self, dataset: &Dataset) -> BTreeMap<String, Scores> {
        let tested: Vec<(NodeId, &str)> = (0..dataset.nodes.len() as u32)
            .map(NodeId)
            .filter_map(|node| Some((node, self.test_label(dataset, node)?)))
            .collect();
        let score = |name: &str, predict: &dyn Fn(NodeId) -> usize| {
            let pairs = tested.iter().map(|&(node, truth)| (truth, self.class_name(predict(node))));
            Some((name.to_owned(), Scores::of(pairs)?))
        };
        let agents = self.gnns.agents.iter().enumerate().map(|(index, agent)| {
            score(agent.kind.name(), &|node| self.gnns.opinions(node).get(index).map_or(0, |opinion| opinion.class))
        });
        let combined =
            [score("gnn_vote", &|node| self.gnns.vote(node).0), score("final", &|node| self.prediction(node).class)];
        agents.chain(combined.into_iter().filter(|_| self.conflicts.is_some())).flatten().collect()
    }

    pub fn report(&self, dataset: &Dataset) -> Report {
        let ids_with = |change| {
            let nodes = self.debates.keys().filter(|&&node| self.change(dataset, node) == Some(change));
            nodes.map(|node| dataset.nodes[node.index()].id.clone()).collect()
        };
        let mut report = Report {
            scores: self.scores(dataset),
            conflicts: self.conflicts.as_ref().map_or(0, Vec::len),
            debated: self.decided().count(),
            fixed: ids_with(Change::Fixed),
            broken: ids_with(Change::Broken),
            training_seconds: self.gnns.agents.iter().fold(0.0, |sum, agent| sum + agent.seconds),
            debate_seconds: self.decided().fold(0.0, |sum, debate| sum + debate.seconds),
            ..Report::default()
        };
        for split in &self.splits {
            *report.splits.entry(split.to_string()).or_default() += 1;
        }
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
            let attempts = round.experts.iter().chain([&round.summary]).flat_map(|turn| &turn.attempts);
            for reply in attempts.filter_map(|attempt| attempt.reply.as_ref()) {
                report.llm_calls += 1;
                report.usage += reply.usage.unwrap_or_default();
            }
        }
        report
    }

    pub fn predictions_csv(&self, dataset: &Dataset) -> String {
        let fixed_columns = ["id", "prediction", "confidence", "decided_by", "split", "gnn_vote"];
        let header = fixed_columns.into_iter().chain(self.gnns.agents.iter().map(|agent| agent.kind.name()));
        let rows = (0..).map(NodeId).zip(&dataset.nodes).zip(&self.splits).map(|((id, node), split)| {
            let Prediction { class, confidence, decided_by } = self.prediction(id);
            let confidence = format!("{confidence:.4}");
            let vote = self.class_name(self.gnns.vote(id).0);
            let cells = [&node.id, self.class_name(class), &confidence, decided_by.name(), split.name(), vote];
            let opinions = self.gnns.opinions(id).into_iter().map(|opinion| self.class_name(opinion.class));
            cells.into_iter().chain(opinions).map(str::to_owned).collect()
        });
        csv_text([header.map(str::to_owned).collect()].into_iter().chain(rows))
    }
}
