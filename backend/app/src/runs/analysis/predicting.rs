//! Has a run's trained agents predict a grown or a different graph. Nothing is trained, and no run is stored.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use graphmoot_core::api::{Progress, RunStatus};
use graphmoot_core::dataset::{CaseId, Dataset, Opinions, Split, Supervision, Target};
use graphmoot_core::gmagent::{
    Aligned, AnalysisState, FeatureSource, NewGraph, Original, OutsideAgent, TrainedAgent, TransferError,
};
use graphmoot_core::wording::counted;

use super::link_scoring::rank_missing_links;
use super::outcome::Outcome;
use super::output_files::Results;
use super::setup::find;
use super::trained_agents::{ChangedGraph, Features, TrainedAgents, Weights};
use crate::context::App;
use crate::progress::OnProgress;
use crate::refusal::Refusal;

/// The graph to predict, as it was read.
pub struct NewData {
    pub dataset: Dataset,
    /// Whether it has no column of labels, so that the run's own nodes keep theirs.
    pub keeps_labels: bool,
    /// By the name of their outside agent.
    pub opinions: BTreeMap<String, Opinions>,
}

pub struct Predicted {
    graph: NewGraph,
    state: AnalysisState,
    /// What was assumed or left out.
    pub notes: Vec<String>,
    pub summary: Vec<String>,
}

impl Predicted {
    pub fn results(&self) -> Results<'_> {
        Results { state: &self.state, dataset: &self.graph.dataset, user_labels: &self.graph.user_labels }
    }
}

/// The run, provided that its agents can predict another graph.
pub async fn trained_run(app: &App, id: &str) -> anyhow::Result<Outcome> {
    let (run, spec) = find(app, id).await?;
    if spec.settings.has_tape() {
        bail!("the run {id} has TAPE's agent, which needs an LLM to explain each new node: use a run without it");
    }
    if let Some(parent) = &spec.revision_of {
        bail!("the run {id} is one debate on a changed graph, and has no agents of its own: use the run {parent}");
    }
    let advice = match run.status {
        RunStatus::Finished | RunStatus::Cancelled => String::new(),
        status if status.is_active() => ". Try again once they are".to_owned(),
        _ => format!(". To train them, run: graphmoot analyze --resume {id} --out DIR"),
    };
    Outcome::of(app, id).await.map_err(|error| match error.downcast_ref() {
        Some(Refusal::Conflict(cause)) => anyhow!("{cause}{advice}"),
        _ => error,
    })
}

pub async fn predict(app: &App, run: Outcome, data: NewData, on_progress: &OnProgress) -> anyhow::Result<Predicted> {
    let name = data.dataset.name.clone();
    let agents = TrainedAgents::of(app, run, on_progress).await?;
    let Outcome { spec, dataset, state: before, user_labels, .. } = &agents.outcome;
    let corrections = &user_labels.corrections;
    let original = Original { dataset, question: &before.question, settings: &spec.settings, corrections };
    let mut graph = NewGraph::of(data.dataset, &original, data.keeps_labels);
    check_features(&graph, &agents).with_context(|| name.clone())?;
    let mut aligned = Aligned::of(&graph, &original, &agents.supervision).context(name)?;
    let features = features(app, &graph, &aligned, &agents, on_progress).await?;
    let mut notes = [std::mem::take(&mut graph.notes), std::mem::take(&mut aligned.notes)].concat();
    if agents.outcome.run.status != RunStatus::Finished {
        notes.push("The run has not finished, so only the panel's answers so far count.".to_owned());
    }
    notes.extend(note_on_unknown_words(&aligned, &features));

    on_progress(Progress::of("Predicting", 0, 0));
    let unchanged = graph.unchanged_cases(&original);
    let outside = outside_agents(&agents.outcome, &graph, &data.opinions, &unchanged);
    notes.extend(outside.iter().filter_map(|agent| note_on_abstentions(agent, &graph)));
    let in_new_order = |predicted: Vec<TrainedAgent>| -> Vec<TrainedAgent> {
        predicted.into_iter().map(|agent| aligned.in_new_order(agent)).chain(outside.clone()).collect()
    };
    let changed = ChangedGraph { dataset: &aligned.dataset, supervision: &aligned.supervision, features: &features };
    let first = in_new_order(agents.predict(app, changed, &agents.weights, &before.gnns).await?);
    let mut taught = None;
    if let Some(teaching) = &before.taught {
        let weights = Weights::of(app, &agents.outcome, &teaching.labels).await?;
        let supervision = aligned.supervision.with_model_labels(&aligned.model_labels(&teaching.labels, &original));
        let changed = ChangedGraph { supervision: &supervision, ..changed };
        taught = Some(in_new_order(agents.predict(app, changed, &weights, &teaching.gnns).await?));
    }
    let mut state = before.carried_over(graph.question.clone(), first, taught, &unchanged);

    if graph.question.target == Target::Link {
        on_progress(Progress::of("Ranking missing links", 0, 0));
        let inputs: Vec<_> = agents.inputs(changed, &agents.weights, &before.gnns).collect();
        let links = rank_missing_links(app, &Arc::new(aligned.dataset.clone()), &inputs, &before.gnns).await?;
        state.missing_links.extend(aligned.links_in_new_order(links));
    }
    let summary = graph.summary(&state, &original);
    Ok(Predicted { graph, state, notes, summary })
}

/// Each has the `opinions` given for it now, and else those that it had of the cases that are `unchanged`.
fn outside_agents(
    run: &Outcome,
    graph: &NewGraph,
    opinions: &BTreeMap<String, Opinions>,
    unchanged: &[Option<CaseId>],
) -> Vec<TrainedAgent> {
    let edges = graph.dataset.edges.clone();
    let supervision = Supervision { question: graph.question.clone(), edges, ..Supervision::default() };
    let no_opinions = Opinions::default();
    let earlier = run.state.gnns.agents.iter().filter(|trained| trained.agent.is_outside());
    let agents = run.spec.settings.outside_agents.iter().zip(earlier);
    let on_new_graph = |(outside, earlier): (&OutsideAgent, &TrainedAgent)| {
        let given = opinions.get(&outside.name).unwrap_or(&no_opinions);
        let mut agent = TrainedAgent::of_opinions(outside, given, &supervision);
        for (case, before) in graph.question.cases().zip(unchanged) {
            if let Some(before) = before.filter(|_| agent.abstains_on(case)) {
                agent.probabilities[case.index()].clone_from(&earlier.probabilities[before.index()]);
            }
        }
        agent
    };
    agents.map(on_new_graph).collect()
}

/// The data must have whatever the agents read of the run's.
fn check_features(graph: &NewGraph, agents: &TrainedAgents) -> Result<(), TransferError> {
    if let Some(before) = agents.features.get(&FeatureSource::Data) {
        let expected = before.width();
        let found = graph.dataset.features.as_ref().ok_or(TransferError::NoFeatures { expected })?.width();
        if found != expected {
            return Err(TransferError::FeatureCount { expected, found });
        }
    }
    let reads_text = agents.features.keys().any(|source| *source != FeatureSource::Data);
    if reads_text && !graph.dataset.has_any_word() && agents.outcome.dataset.has_text() {
        return Err(TransferError::NoText);
    }
    let was_featureless = agents.features.values().all(|rows| rows.entry_count() == 0);
    if was_featureless && graph.originals.iter().all(Option::is_none) {
        return Err(TransferError::NoKnownNode);
    }
    Ok(())
}

async fn features(
    app: &App,
    graph: &NewGraph,
    aligned: &Aligned,
    agents: &TrainedAgents,
    on_progress: &OnProgress,
) -> anyhow::Result<Features> {
    let before = &agents.outcome.dataset.nodes;
    let positions = || aligned.positions.iter().map(|position| position.index());
    let is_changed = |&node: &usize| before.get(node).is_none_or(|own| own.text != aligned.dataset.nodes[node].text);
    let changed: BTreeSet<usize> = positions().filter(is_changed).collect();
    let mut data_rows = BTreeMap::new();
    if let (Some(rows), Some(before)) = (&graph.dataset.features, agents.features.get(&FeatureSource::Data)) {
        let differs = |(node, row): &(usize, &[(u32, f32)])| *node >= before.row_count() || before.row(*node) != *row;
        data_rows.extend(positions().zip(rows.rows()).filter(differs).map(|(node, row)| (node, row.to_vec())));
    }
    agents.features_on(app, &aligned.dataset, &changed, data_rows, on_progress).await
}

/// Only if it is so for most nodes with a text, as when the texts are in another language.
fn note_on_unknown_words(aligned: &Aligned, features: &Features) -> Option<String> {
    let rows = features.get(&FeatureSource::TfIdf).filter(|rows| rows.width() > 0)?;
    let positions = aligned.positions.iter().map(|position| position.index());
    let with_text: Vec<usize> = positions.filter(|&node| !aligned.dataset.nodes[node].text.is_empty()).collect();
    let unknown = with_text.iter().filter(|&&node| rows.row(node).is_empty()).count();
    (2 * unknown > with_text.len()).then(|| {
        format!("The texts of {} have no word that the run knows, so expect many mistakes.", counted(unknown, "node"))
    })
}

fn note_on_abstentions(agent: &TrainedAgent, graph: &NewGraph) -> Option<String> {
    let name = &agent.agent;
    let unlabelled = graph.question.cases().filter(|case| graph.question.splits[case.index()] == Split::Unlabelled);
    let count = unlabelled.filter(|&case| agent.abstains_on(case)).count();
    (count > 0).then(|| {
        format!(
            "{name} has no opinion on {}, so the other agents vote without it there (--opinions {name}=FILE).",
            counted(count, "unlabelled node")
        )
    })
}
