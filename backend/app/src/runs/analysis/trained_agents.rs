//! A run's agents with their stored weights, ready to predict another graph.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, bail};
use graphmoot_core::dataset::{Answer, CaseId, Dataset, FeatureRows, Supervision, TfIdf};
use graphmoot_core::gmagent::{FeatureSource, GnnKind, GnnOutputs, TrainedAgent};

use super::features::{FeatureMaker, embed};
use super::link_scoring::rescore_asked_pairs;
use super::outcome::Outcome;
use crate::context::App;
use crate::models::{Decoder, TrainingInput, TrainingProgress, at_revision};
use crate::progress::OnProgress;
use crate::refusal::Refusal;

pub(super) type Features = BTreeMap<FeatureSource, Arc<FeatureRows>>;

/// The weights of one training, by agent.
pub(super) struct Weights(Vec<Vec<u8>>);

pub(super) struct TrainedAgents {
    pub outcome: Outcome,
    /// What they were trained on.
    pub supervision: Supervision,
    pub features: Features,
    /// Of their first training.
    pub weights: Weights,
    class_examples: BTreeMap<FeatureSource, Option<FeatureRows>>,
    tf_idf: Option<Arc<TfIdf>>,
    /// GraphGPT's, if it is among them.
    decoder: Option<Decoder>,
}

/// A graph whose first nodes are the run's own, in their order.
#[derive(Clone, Copy)]
pub(super) struct ChangedGraph<'a> {
    pub dataset: &'a Dataset,
    pub supervision: &'a Supervision,
    pub features: &'a Features,
}

impl Weights {
    /// Those that the agents have once they have also learnt from `model_labels`, of which there may be none.
    pub async fn of(app: &App, outcome: &Outcome, model_labels: &[(CaseId, Answer)]) -> anyhow::Result<Self> {
        let mut weights = Vec::new();
        for &agent in &outcome.spec.settings.agents {
            let Some(saved) = app.store.taught_weights(&outcome.run.id, agent, model_labels).await? else {
                bail!(Refusal::Invalid(format!("{}'s weights are no longer stored: start a new run", agent.title())));
            };
            weights.push(saved);
        }
        Ok(Self(weights))
    }
}

/// The language model that the run's GraphGPT was trained through, at the same revision.
async fn graphgpt_decoder(app: &App, outcome: &Outcome, on_progress: &OnProgress) -> anyhow::Result<Option<Decoder>> {
    let trained = outcome.state.gnns.agents.iter().find_map(|trained| trained.record.graphgpt.as_deref());
    let Some(record) = trained else { return Ok(None) };
    let spec = at_revision(outcome.spec.settings.graphgpt_decoder(), Some(&record.model_revision));
    Ok(Some(app.models.torch.decoder(&spec, on_progress).await.context("GraphGPT has no language model")?))
}

/// The predictions of a frozen agent.
async fn predict_with(app: &App, input: &TrainingInput<'_>) -> anyhow::Result<TrainedAgent> {
    let mut updates = app.models.torch.train(input.clone())?;
    loop {
        match updates.next().await.map_err(Refusal::invalid)? {
            TrainingProgress::Predicting { .. } => {}
            TrainingProgress::Done { agent, .. } => return Ok(agent),
            TrainingProgress::Epoch(_) => bail!("{} has no weights to predict with", input.agent.title()),
        }
    }
}

impl TrainedAgents {
    /// It makes the run's features again, which is slow.
    pub async fn of(app: &App, outcome: Outcome, on_progress: &OnProgress) -> anyhow::Result<Self> {
        let spec = &outcome.spec;
        let settings = &spec.settings;
        if settings.has_tape() {
            bail!(Refusal::invalid("TAPE's agent cannot predict a changed graph: start a run without it"));
        }
        let weights = Weights::of(app, &outcome, &[]).await?;
        let (dataset, supervision) = app.store.supervised_dataset(spec).await?;
        let dataset = Arc::new(dataset);
        let mut maker = FeatureMaker::new(app, on_progress, &dataset, &spec.dataset_id);
        let mut class_examples = BTreeMap::new();
        for source in BTreeSet::from_iter(settings.agents.iter().map(|&agent| settings.features_of(agent))) {
            maker.get(source).await?;
            if settings.adds_training_examples() {
                class_examples.insert(source, maker.of_classes(source, &supervision.question).await?);
            }
        }
        let FeatureMaker { made: features, tf_idf, .. } = maker;
        let decoder = graphgpt_decoder(app, &outcome, on_progress).await?;
        Ok(Self { outcome, supervision, features, weights, class_examples, tf_idf, decoder })
    }

    /// The run's features, with those of the `changed` nodes made anew: from their texts by the run's own vocabulary,
    /// or else taken from `data_rows`.
    pub async fn features_on(
        &self,
        app: &App,
        dataset: &Dataset,
        changed: &BTreeSet<usize>,
        mut data_rows: BTreeMap<usize, Vec<(u32, f32)>>,
        on_progress: &OnProgress,
    ) -> anyhow::Result<Features> {
        let texts: Vec<&str> = changed.iter().map(|&node| dataset.nodes[node].text.as_str()).collect();
        let nodes = || changed.iter().copied();
        let mut features = Features::new();
        for (&source, before) in &self.features {
            let rows = match (source, &self.tf_idf) {
                (FeatureSource::MiniLm, _) => {
                    nodes().zip(embed(app, on_progress, &texts).await?.rows().map(<[_]>::to_vec)).collect()
                }
                (FeatureSource::TfIdf, Some(tf_idf)) => {
                    nodes().zip(texts.iter().map(|text| tf_idf.row(text))).collect()
                }
                _ => std::mem::take(&mut data_rows),
            };
            let is_unchanged = rows.is_empty() && before.row_count() == dataset.nodes.len();
            let after =
                if is_unchanged { before.clone() } else { Arc::new(before.with_rows(dataset.nodes.len(), &rows)) };
            features.insert(source, after);
        }
        Ok(features)
    }

    /// One for each agent that has weights. `trained` are the agents as that training left them.
    pub fn inputs<'a>(
        &'a self,
        graph: ChangedGraph<'a>,
        weights: &'a Weights,
        trained: &'a GnnOutputs,
    ) -> impl Iterator<Item = TrainingInput<'a>> + Send {
        let settings = &self.outcome.spec.settings;
        let agents = settings.agents.iter().zip(&weights.0).zip(&trained.agents);
        agents.map(move |((&agent, weights), trained)| {
            let source = settings.features_of(agent);
            TrainingInput {
                agent,
                dataset: graph.dataset,
                supervision: graph.supervision,
                settings,
                features: vec![graph.features[&source].clone()],
                // Label propagation counts them.
                class_examples: self.class_examples.get(&source).cloned().flatten(),
                decoder: self.decoder.clone().filter(|_| agent.kind == GnnKind::GraphGpt),
                saved: Some(weights.clone()),
                frozen: Some((self.features[&source].clone(), &trained.record)),
            }
        })
    }

    /// The predictions of each agent that has weights.
    pub async fn predict(
        &self,
        app: &App,
        graph: ChangedGraph<'_>,
        weights: &Weights,
        trained: &GnnOutputs,
    ) -> anyhow::Result<Vec<TrainedAgent>> {
        if graph.supervision.question.splits.is_empty() {
            let without_cases = |agent: &TrainedAgent| TrainedAgent { probabilities: Vec::new(), ..agent.clone() };
            return Ok(trained.agents.iter().take(weights.0.len()).map(without_cases).collect());
        }
        let mut agents = Vec::new();
        let inputs: Vec<TrainingInput> = self.inputs(graph, weights, trained).collect();
        for (input, weights) in inputs.into_iter().zip(&weights.0) {
            let mut agent = predict_with(app, &input).await?;
            rescore_asked_pairs(app, &input, weights, &mut agent).await?;
            agents.push(agent);
        }
        Ok(agents)
    }
}
