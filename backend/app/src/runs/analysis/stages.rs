//! An analysis from start to end. Each stage looks at the stored events to see what is left to do, so any run resumes.

use std::sync::Arc;

use graphmoot_core::api::StopCause;
use graphmoot_core::dataset::{Dataset, Supervision, Task};
use graphmoot_core::gmagent::{AnalysisSpec, DebateForecast, Describer, Event};

use super::debates::{DebateRunner, PanelModels};
use super::link_scoring::suggest_links;
use super::log::{Log, replay};
use super::model_revisions::model_revisions;
use super::outside::add_outside_agents;
use super::training::train_agents;
use crate::asking::{Spending, expected_reasoning};
use crate::blocking::blocking;
use crate::models::{ChatOptions, at_revision};
use crate::runs::context::RunContext;
use crate::runs::service_addresses::check_as_recorded;
use crate::store::Store;
use crate::tuning::Origin;

/// A request to stop ends it wherever it is, since every step that counts is stored.
pub async fn execute(context: &RunContext<'_>, spec: &AnalysisSpec) -> anyhow::Result<()> {
    context.stop.run_until_cancelled(run_stages(context, spec)).await.ok_or(StopCause::Request)?
}

async fn run_stages(context: &RunContext<'_>, spec: &AnalysisSpec) -> anyhow::Result<()> {
    let store = &context.app.store;
    let settings = &spec.settings;
    let mut log = Log::open(context).await?;
    // Before training, so that a wrong model or address is known at once.
    let models = connect_panel(&log, spec).await?;
    context.observer.started();
    let (dataset, supervision) = store.supervised_dataset(spec).await?;
    let dataset = Arc::new(dataset);
    if spec.revision_of.is_none() {
        // An experiment's later seeds have other splits than the one that was checked.
        Origin::check_models(spec.models(), &dataset, &supervision.question)?;
    }
    let spending = Spending::of_run(store, context.run, &spec.limits).await?;
    let mut spending = spending.with_room_to_think(settings.gives_room_to_think());

    if log.state.question.classes.is_empty() {
        let posed = Event::Posed { question: supervision.question.clone() };
        log.record_all(inheritance(store, spec).await?.into_iter().chain([posed]).collect()).await?;
    }
    if log.state.conflicts.is_none() {
        train_agents(&mut log, &mut spending, &dataset, &supervision, spec).await?;
        add_outside_agents(&mut log, &supervision, settings).await?;
        let routed = if supervision.question.has_no_labels() {
            log.state.route_without_labels(settings, &supervision.edges)
        } else {
            log.state.route(settings, &supervision.validation)
        };
        log.record(routed).await?;
    }
    if settings.task == Task::Link && spec.revision_of.is_none() && log.state.missing_links.is_empty() {
        suggest_links(&mut log, &dataset, &supervision, spec).await?;
    }
    let debated = match models {
        Some(models) => debate(&mut log, &mut spending, &dataset, &supervision, spec, models).await,
        None => Ok(()),
    };
    // Teaching takes no tokens, so the answers that a cap had room for still teach.
    if debated.as_ref().err().is_none_or(|error| error.downcast_ref() == Some(&StopCause::Cap)) {
        teach(&mut log, &mut spending, &dataset, &supervision, spec).await?;
    }
    debated
}

/// The model labels of the run that an Update follows. A run that has been deleted has no events, and so none.
async fn inheritance(store: &Store, spec: &AnalysisSpec) -> anyhow::Result<Option<Event>> {
    let Some(update_of) = &spec.update_of else { return Ok(None) };
    // Only the first run has a panel, which may have answered since the last Update. That run may also be deleted.
    match replay(store, &update_of.first_run).await?.handover() {
        None if update_of.run != update_of.first_run => Ok(replay(store, &update_of.run).await?.handover()),
        from_first_run => Ok(from_first_run),
    }
}

async fn debate<'run>(
    log: &mut Log<'run>,
    spending: &mut Spending<'run>,
    dataset: &Arc<Dataset>,
    supervision: &Supervision,
    spec: &AnalysisSpec,
    models: PanelModels,
) -> anyhow::Result<()> {
    let settings = &spec.settings;
    if log.state.routed(settings).is_empty() {
        return Ok(());
    }
    if log.state.debates.is_empty() {
        log.context.observer.forecast(&forecast(log, spec).await?, spec.limits.price);
    }
    let dataset = dataset.clone();
    let supervision = supervision.clone();
    let own_settings = settings.clone();
    let describer = blocking(move || Describer::new(&dataset, &supervision, &own_settings)).await?;
    DebateRunner { models, settings, describer, log, spending }.run().await
}

/// Trains the agents again on the panel's answers, unless they have learnt just those.
async fn teach(
    log: &mut Log<'_>,
    spending: &mut Spending<'_>,
    dataset: &Arc<Dataset>,
    supervision: &Supervision,
    spec: &AnalysisSpec,
) -> anyhow::Result<()> {
    if let Some(screened) = log.state.next_screening(&spec.settings) {
        log.record(screened).await?;
    }
    if let Some(teaching) = log.state.next_teaching() {
        log.record(teaching).await?;
    }
    if log.state.teaching.is_some() {
        train_agents(log, spending, dataset, supervision, spec).await?;
    }
    Ok(())
}

/// The GNNs are trained, so the number of debates is known under every preset.
async fn forecast(log: &Log<'_>, spec: &AnalysisSpec) -> anyhow::Result<DebateForecast> {
    let state = &log.state;
    let settings = &spec.settings;
    let mut forecast = DebateForecast::of(&state.question, settings, state.trial().len());
    forecast.debates = Some(state.routed(settings).len());
    let Some(model) = &spec.model else { return Ok(forecast) };
    let reasoning = expected_reasoning(log.context.app, model, settings.sampling.reasoning_effort).await?;
    Ok(forecast.with_reasoning(settings, reasoning.usual_tokens))
}

/// `None` where the run holds no debates.
async fn connect_panel(log: &Log<'_>, spec: &AnalysisSpec) -> anyhow::Result<Option<PanelModels>> {
    let Some(model) = &spec.model else { return Ok(None) };
    if spec.settings.max_conflicts == Some(0) {
        return Ok(None);
    }
    let options = ChatOptions::within(&spec.limits);
    let RunContext { app, on_progress, .. } = log.context;
    // A resumed run stays on the revisions that it began with.
    let revisions = model_revisions(&log.state, spec);
    let connect = async |model: &String| {
        let pinned = at_revision(model, revisions.get(model).map(String::as_str));
        app.models.connect(&pinned, options, on_progress.clone()).await
    };
    let experts = connect(model).await?;
    let summary = match &spec.summary_model {
        Some(summary_model) if summary_model != model => connect(summary_model).await?,
        _ => experts.clone(),
    };
    check_as_recorded(log.context, model).await?;
    if let Some(summary_model) = &spec.summary_model {
        check_as_recorded(log.context, summary_model).await?;
    }
    Ok(Some(PanelModels { experts, summary }))
}
