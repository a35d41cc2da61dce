//! What the tables and the figure need of each finished analysis.

use std::collections::BTreeMap;

use graphmoot_core::dataset::{Answer, CaseId};
use graphmoot_core::gmagent::{GnnOutputs, Report, TrainedAgent};
use graphmoot_core::stats::{Metric, Share, f1_scores};

use super::method::Method;
use super::plan::PlannedRun;
use crate::context::App;
use crate::runs::analysis::Outcome;

#[derive(Default)]
pub struct Results {
    /// By data set and method, and then by seed.
    reports: BTreeMap<(String, Method), BTreeMap<u64, Report>>,
    /// By data set, with one for each seed.
    validation: BTreeMap<String, Vec<ValidationScores>>,
    /// By data set and method: the share of the experts' turns that gave no answer.
    abstentions: BTreeMap<(String, Method), Share>,
}

/// The Micro-F1 on the validation nodes.
#[derive(Clone, Copy)]
pub struct ValidationScores {
    pub gcn: f64,
    pub gat: f64,
    /// On only the nodes on which the two agree.
    pub agreed: f64,
}

impl Results {
    pub async fn add(&mut self, app: &App, run: &PlannedRun) -> anyhow::Result<()> {
        let outcome = Outcome::of(app, &run.id).await?;
        let settings = &outcome.spec.settings;
        if run.method == Method::Gnns {
            let validation = settings.supervision(&outcome.dataset)?.validation;
            let scores = ValidationScores::of(&outcome.state.gnns, &validation);
            self.validation.entry(run.data.clone()).or_default().extend(scores);
        }
        let abstentions = self.abstentions.entry((run.data.clone(), run.method)).or_default();
        let rounds = outcome.state.debates.values().flat_map(|debate| &debate.rounds);
        for turn in rounds.flat_map(|round| &round.experts) {
            abstentions.record(turn.answer().is_none());
        }
        let by_seed = self.reports.entry((run.data.clone(), run.method)).or_default();
        by_seed.insert(settings.seed, outcome.report().report);
        Ok(())
    }

    fn reports_by_seed(&self, data: &str, method: Method) -> impl Iterator<Item = (&u64, &Report)> {
        self.reports.get(&(data.to_owned(), method)).into_iter().flatten()
    }

    pub(super) fn reports(&self, data: &str, method: Method) -> impl Iterator<Item = &Report> {
        self.reports_by_seed(data, method).map(|(_, report)| report)
    }

    /// By seed. `scorer` is a name in the `scores` of the method's reports.
    pub(super) fn scores(&self, data: &str, method: Method, scorer: &str, metric: Metric) -> BTreeMap<u64, f64> {
        let score = |(&seed, report): (&u64, &Report)| {
            let scores = if method == Method::SingleLlm { &report.debated_scores } else { &report.scores };
            Some((seed, *scores.get(scorer)?.get(&metric)?))
        };
        self.reports_by_seed(data, method).filter_map(score).collect()
    }

    pub(super) fn abstentions(&self, data: &str, method: Method) -> Share {
        self.abstentions.get(&(data.to_owned(), method)).copied().unwrap_or_default()
    }

    pub(super) fn all_abstentions(&self) -> Share {
        self.abstentions.values().copied().sum()
    }

    pub(super) fn validation(&self, data: &str) -> &[ValidationScores] {
        self.validation.get(data).map_or(&[], Vec::as_slice)
    }
}

impl ValidationScores {
    /// The baselines begin with the GCN and the GAT. `None` if they agree on no validation node.
    fn of(gnns: &GnnOutputs, validation: &[(CaseId, Answer)]) -> Option<Self> {
        let [gcn, gat, ..] = gnns.agents.as_slice() else { return None };
        let answers_of = |agent: &TrainedAgent| -> Vec<Answer> {
            validation.iter().map(|(case, _)| gnns.opinion_of(agent, *case).answer).collect()
        };
        let gcn = answers_of(gcn);
        let gat = answers_of(gat);
        let micro_f1 = |answers: &[Answer], is_counted: &dyn Fn(&usize) -> bool| {
            let counted = (0..validation.len()).filter(is_counted);
            let [micro, _] = f1_scores(counted.map(|node| (validation[node].1.classes(), answers[node].classes())))?;
            Some(micro)
        };
        Some(Self {
            gcn: micro_f1(&gcn, &|_| true)?,
            gat: micro_f1(&gat, &|_| true)?,
            agreed: micro_f1(&gcn, &|&node| gcn[node] == gat[node])?,
        })
    }
}
