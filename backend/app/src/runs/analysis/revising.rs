//! Has a run's trained agents predict a changed graph, and starts a debate on it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::bail;
use graphmoot_core::api::{GnnVote, RevisedCase};
use graphmoot_core::dataset::{CaseId, FeatureRows, Revised, Revision, Split, Supervision, TfIdf};
use graphmoot_core::gmagent::{AnalysisSpec, AnalysisState, Describer, Event, FeatureSource, Routing, Settings};
use graphmoot_core::graph::layout::with_added_nodes;
use graphmoot_core::graph::{Edit, NodeId};

use super::export::laid_out;
use super::features::{FeatureMaker, embed};
use super::link_scoring::rescore_asked_pairs;
use super::outcome::Outcome;
use super::setup::create;
use crate::blocking::blocking;
use crate::context::App;
use crate::models::{TrainingInput, TrainingProgress};
use crate::progress::ignore_progress;
use crate::refusal::Refusal;
use crate::runs::service_addresses;
use crate::store::RunRequest;

/// All of a run that predicting again needs. It is slow to gather, so the server keeps the latest.
pub struct Reviser {
    pub run: String,
    outcome: Outcome,
    supervision: Supervision,
    features: BTreeMap<FeatureSource, Arc<FeatureRows>>,
    tf_idf: Option<Arc<TfIdf>>,
    /// By agent.
    weights: Vec<Vec<u8>>,
}

fn gnn_vote(state: &AnalysisState, case: CaseId) -> GnnVote {
    let vote = state.calibrated_vote(case);
    GnnVote { vote: vote.answer, confidence: vote.confidence, is_conflict: state.gnns.disagree_on(case) }
}

impl Reviser {
    pub async fn of(app: &App, run: &str) -> anyhow::Result<Self> {
        let outcome = Outcome::of(app, run).await?;
        let spec = &outcome.spec;
        let settings = &outcome.spec.settings;
        if settings.has_tape() {
            bail!(Refusal::invalid("TAPE's agent cannot predict a changed graph: start a run without it"));
        } else if let Some(parent) = &spec.revision_of {
            bail!(Refusal::invalid(format!(
                "this run is already on a changed graph: make further changes in the run {parent}"
            )));
        }
        let (dataset, supervision) = app.store.supervised_dataset(spec).await?;
        let dataset = Arc::new(dataset);
        let report = ignore_progress();
        let mut weights = Vec::new();
        let mut maker = FeatureMaker::new(app, &report, &dataset, &spec.dataset_id);
        for &agent in &settings.agents {
            maker.get(settings.features_of(agent)).await?;
            let Some(saved) = app.store.run_weights(run, agent).await? else {
                bail!(Refusal::Invalid(format!("{}'s weights are no longer stored: start a new run", agent.title())));
            };
            weights.push(saved);
        }
        let FeatureMaker { made: features, tf_idf, .. } = maker;
        Ok(Self { run: run.to_owned(), outcome, supervision, features, tf_idf, weights })
    }

    async fn features_of(
        &self,
        app: &App,
        revised: &Revised,
        source: FeatureSource,
    ) -> anyhow::Result<Arc<FeatureRows>> {
        let before = &self.features[&source];
        let nodes = &revised.dataset.nodes;
        let changed: BTreeSet<usize> =
            revised.rewritten.iter().map(|node| node.index()).chain(before.row_count()..nodes.len()).collect();
        if changed.is_empty() {
            return Ok(before.clone());
        }
        let texts: Vec<&str> = changed.iter().map(|&node| nodes[node].text.as_str()).collect();
        let rows: Vec<Vec<(u32, f32)>> = match (source, &self.tf_idf) {
            (FeatureSource::MiniLm, _) => {
                embed(app, &ignore_progress(), &texts).await?.rows().map(<[_]>::to_vec).collect()
            }
            (FeatureSource::TfIdf, Some(tf_idf)) => texts.iter().map(|text| tf_idf.row(text)).collect(),
            _ => Vec::new(),
        };
        Ok(Arc::new(before.with_rows(nodes.len(), &changed.into_iter().zip(rows).collect())))
    }

    /// The changed graph, and the state of a run on it whose agents are trained.
    async fn predict(
        &self,
        app: &App,
        revisions: &[Revision],
    ) -> anyhow::Result<(Revised, Supervision, AnalysisState)> {
        let Outcome { dataset, state: before, spec, .. } = &self.outcome;
        let mut state = AnalysisState::default();
        let revised = Revised::of(dataset, &before.question, revisions).map_err(Refusal::invalid)?;
        if !revised.rewritten.is_empty() && self.features.keys().all(|source| *source == FeatureSource::Data) {
            bail!(Refusal::invalid("this run's agents read the data's own features, and no text"));
        }
        let supervision = revised.supervision(&self.supervision);
        let settings = &spec.settings;
        let mut features = BTreeMap::new();
        for &source in self.features.keys() {
            features.insert(source, self.features_of(app, &revised, source).await?);
        }
        state.apply(Event::Posed { question: revised.question.clone() });
        for (trained, weights) in before.gnns.agents.iter().zip(&self.weights) {
            let Some(agent) = trained.agent.gnn() else { continue };
            let source = settings.features_of(agent);
            let input = TrainingInput {
                agent,
                dataset: &revised.dataset,
                supervision: &supervision,
                settings,
                features: vec![features[&source].clone()],
                class_examples: None,
                saved: Some(weights.clone()),
                frozen: Some((self.features[&source].clone(), &trained.record)),
            };
            let mut predicting = app.models.torch.train(input.clone())?;
            if let TrainingProgress::Done { mut agent, .. } = predicting.next().await.map_err(Refusal::invalid)? {
                rescore_asked_pairs(app, &input, weights, &mut agent).await?;
                state.apply(Event::Trained { agent });
            }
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
        let before = &self.outcome.state;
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
