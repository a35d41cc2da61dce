//! Has a run's trained agents predict a changed graph, and starts a debate on it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::bail;
use graphmoot_core::api::{GnnVote, RevisedCase};
use graphmoot_core::dataset::{CaseId, Revised, Revision, Split, Supervision};
use graphmoot_core::gmagent::{AnalysisSpec, AnalysisState, Describer, Event, FeatureSource, Routing, Settings};
use graphmoot_core::graph::layout::with_added_nodes;
use graphmoot_core::graph::{Edit, NodeId};

use super::export::laid_out;
use super::outcome::Outcome;
use super::setup::create;
use super::trained_agents::{ChangedGraph, TrainedAgents};
use crate::blocking::blocking;
use crate::context::App;
use crate::progress::ignore_progress;
use crate::refusal::Refusal;
use crate::runs::service_addresses;
use crate::store::RunRequest;

/// All of a run that predicting again needs. It is slow to gather, so the server keeps the latest.
pub struct Reviser {
    pub run: String,
    agents: TrainedAgents,
}

fn gnn_vote(state: &AnalysisState, case: CaseId) -> GnnVote {
    let vote = state.calibrated_vote(case);
    GnnVote { vote: vote.answer, confidence: vote.confidence, is_conflict: state.gnns.disagree_on(case) }
}

impl Reviser {
    pub async fn of(app: &App, run: &str) -> anyhow::Result<Self> {
        let outcome = Outcome::of(app, run).await?;
        if let Some(parent) = &outcome.spec.revision_of {
            bail!(Refusal::invalid(format!(
                "this run is already on a changed graph: make further changes in the run {parent}"
            )));
        }
        Ok(Self { run: run.to_owned(), agents: TrainedAgents::of(app, outcome, &ignore_progress()).await? })
    }

    /// The changed graph, and the state of a run on it whose agents are trained.
    async fn predict(
        &self,
        app: &App,
        revisions: &[Revision],
    ) -> anyhow::Result<(Revised, Supervision, AnalysisState)> {
        let agents = &self.agents;
        let Outcome { dataset, state: before, .. } = &agents.outcome;
        let mut state = AnalysisState::default();
        let revised = Revised::of(dataset, &before.question, revisions).map_err(Refusal::invalid)?;
        if !revised.rewritten.is_empty() && agents.features.keys().all(|source| *source == FeatureSource::Data) {
            bail!(Refusal::invalid("this run's agents read the data's own features, and no text"));
        }
        let supervision = revised.supervision(&agents.supervision);
        let added = dataset.nodes.len()..revised.dataset.nodes.len();
        let changed = revised.rewritten.iter().map(|node| node.index()).chain(added).collect();
        let features = agents.features_on(app, &revised.dataset, &changed, BTreeMap::new(), &ignore_progress()).await?;
        let graph = ChangedGraph { dataset: &revised.dataset, supervision: &supervision, features: &features };
        state.apply(Event::Posed { question: revised.question.clone() });
        for agent in agents.predict(app, graph, &agents.weights, &before.gnns).await? {
            state.apply(Event::Trained { agent });
        }
        for outside in before.gnns.agents.iter().filter(|trained| trained.agent.is_outside()) {
            state.apply(Event::Trained { agent: outside.carried_over_to(&revised.question) });
        }
        state.gnns.calibration.clone_from(&before.gnns.calibration);
        Ok((revised, supervision, state))
    }

    /// The cases that were touched, and then the others that changed.
    pub async fn changes(&self, app: &App, revisions: &[Revision]) -> anyhow::Result<Vec<RevisedCase>> {
        let (revised, _, state) = self.predict(app, revisions).await?;
        let before = &self.agents.outcome.state;
        let ends = revisions.iter().flat_map(|revision| match *revision {
            Revision::Edit(Edit::AddEdge { u, v, .. } | Edit::RemoveEdge { u, v }) => vec![NodeId(u), NodeId(v)],
            _ => Vec::new(),
        });
        let touched: BTreeSet<NodeId> = ends.chain(revised.rewritten).collect();
        let is_touched = |case: CaseId| state.question.nodes(case).iter().any(|node| touched.contains(node));
        let compared =
            state.question.cases().filter(|&case| state.split(case) != Split::Context).map(|case| RevisedCase {
                case,
                before: (case.index() < before.question.splits.len()).then(|| gnn_vote(before, case)),
                after: gnn_vote(&state, case),
            });
        let is_as_before = |own: &RevisedCase| {
            own.before
                .as_ref()
                .is_some_and(|was| (&was.vote, was.is_conflict) == (&own.after.vote, own.after.is_conflict))
        };
        let mut changes: Vec<RevisedCase> = compared.filter(|own| !is_as_before(own) || is_touched(own.case)).collect();
        changes.sort_by_key(|own| own.before.is_some() && !is_touched(own.case));
        Ok(changes)
    }

    /// A new run on the changed graph, with this one's calibration and check, that debates one case.
    pub async fn debate_again(&self, app: &App, revisions: &[Revision], case: CaseId) -> anyhow::Result<RunRequest> {
        let (revised, supervision, state) = self.predict(app, revisions).await?;
        if !matches!(state.split(case), Split::Test | Split::Unlabelled) {
            bail!(Refusal::invalid("only a test or unlabelled case can be debated"));
        }
        // The run may have made its check since this was gathered.
        let Outcome { spec, state: before, .. } = Outcome::of(app, &self.run).await?;
        // The new debate would be weighed by a check that the earlier service passed.
        service_addresses::check_resumable(app, &self.run).await?;
        let layout = with_added_nodes(
            laid_out(app, &spec.dataset_id).await?.layout,
            revised.dataset.nodes.len(),
            &revised.dataset.edges,
        );
        let dataset = Arc::new(revised.dataset);
        let dataset_id = app.store.add_dataset(&dataset).await?;
        let settings = Settings { max_conflicts: Some(1), max_minutes: None, ..spec.settings.clone() };
        let own_settings = settings.clone();
        let own_dataset = dataset.clone();
        let evidence =
            blocking(move || Describer::new(&own_dataset, &supervision, &own_settings).describe(case)).await?;

        let cases = state.gnns.conflicts(&state.question);
        let routing = before.routing.map(|routing| Routing { trial: Vec::new(), teaches: false, ..routing });
        let mut events = vec![Event::Posed { question: state.question }];
        events.extend(state.gnns.agents.into_iter().map(|agent| Event::Trained { agent }));
        events.push(Event::Conflicts { cases, queue: vec![case], routing });
        if let Some(check) = before.check {
            events.push(Event::Checked { check });
        }
        events.extend(before.screening.map(|screening| Event::Screened { screening }));
        events.push(Event::Opened { case, evidence });

        let model = Some(spec.model.clone().map_or_else(|| app.models.default_spec(), Ok)?);
        let dataset_name = format!("{}, changed", spec.dataset_name);
        let revision_of = Some(self.run.clone());
        let revised_spec = AnalysisSpec {
            dataset_id: dataset_id.clone(),
            dataset_name,
            model,
            settings,
            revision_of,
            update_of: None,
            ..spec
        };
        let request = create(app, revised_spec, &dataset, None).await?;
        app.store.set_layout(&dataset_id, &layout).await?;
        app.store.append_events(&request.run, &events).await?;
        Ok(request)
    }
}
