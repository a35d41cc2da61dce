//! GMAgent from start to end. Each stage looks at the stored events to see what is left to do, so any run resumes.

mod debate;
mod explaining;
pub mod export;
mod features;
mod outcome;
pub mod revising;

mod training;

use std::sync::Arc;

use graphmoot_core::api::{AnalysisSpec, Run, RunSpec};
use graphmoot_core::chat::Limits;
use graphmoot_core::dataset::{Dataset, Supervision};
use graphmoot_core::gmagent::{AnalysisState, Describer, Event, Options};
use graphmoot_llm::ChatModel;

use debate::Panel;
pub use outcome::{Outcome, ReportFile};

use super::spending::{CapReached, Spending};
use super::{ASKED_TO_STOP, Ending, Order, Work, new_id};
use crate::app::{App, Refusal, blocking, fingerprint};
use crate::models::Asking;
use crate::tuning::Origin;

/// As the user named them. The experts' may be `none`, and each may be left to its default.
pub struct AnalysisModels {
    pub model: Option<String>,
    pub summary_model: Option<String>,
    pub tape_model: Option<String>,
}

/// Checks the choices, fills in the defaults, and stores the data set.
pub async fn specify(
    app: &App,
    dataset: &Dataset,
    models: AnalysisModels,
    options: &Options,
    limits: Limits,
) -> anyhow::Result<AnalysisSpec> {
    let (spec, _) = plan(app, dataset, models, options, limits)?;
    Ok(AnalysisSpec { dataset_id: app.store.add_dataset(dataset).await?, ..spec })
}

/// The same with nothing stored, and so with no `dataset_id`.
pub fn plan(
    app: &App,
    dataset: &Dataset,
    models: AnalysisModels,
    options: &Options,
    limits: Limits,
) -> anyhow::Result<(AnalysisSpec, Supervision)> {
    let invalid = |cause: String| Refusal::Invalid(format!("{}: {cause}", dataset.name));
    let mut settings = options.settings(dataset).map_err(invalid)?;
    let or_default = |model: Option<String>| model.map_or_else(|| app.models.default_spec(), Ok);
    let model = Some(or_default(models.model)?).filter(|model| model != "none");
    if model.is_none() && settings.single_llm {
        return Err(Refusal::Invalid("the single-LLM baseline needs a model".to_owned()).into());
    }
    if model.is_none() {
        settings.trial_cases = 0;
    }
    let mut spec = AnalysisSpec {
        dataset_id: String::new(),
        dataset_name: dataset.name.clone(),
        summary_model: model
            .as_ref()
            .filter(|_| !settings.single_llm)
            .map(|model| models.summary_model.unwrap_or_else(|| model.clone())),
        tape_model: settings.has_tape().then(|| or_default(models.tape_model.or(model.clone()))).transpose()?,
        model,
        settings,
        limits: Limits::default(),
        revision_of: None,
    };
    spec.models().try_for_each(|model| app.models.identity(model).map(drop))?;
    // An adapter has seen its training labels, so only nodes that were held out from it can judge it.
    if spec.settings.labels_per_class.is_none() && Origin::any_is_tuned_on(spec.models(), dataset)? {
        spec.settings.cross_validates = false;
    }
    let supervision = spec.settings.supervision(dataset).map_err(invalid)?;
    Origin::check_models(spec.models(), dataset, &supervision.question)?;
    Ok((with_limits(app, spec, limits)?, supervision))
}

pub fn with_limits(app: &App, spec: AnalysisSpec, limits: Limits) -> Result<AnalysisSpec, Refusal> {
    let limits = app.models.priced(Limits { price: limits.price.or(spec.limits.price), ..limits }, spec.models())?;
    Ok(AnalysisSpec { limits, ..spec })
}

/// The id of the one run that an experiment has for these settings, so that the same command resumes it.
pub fn experiment_run_id(app: &App, spec: &AnalysisSpec) -> anyhow::Result<String> {
    let identities = spec.models().map(|model| app.models.identity(model)).collect::<Result<Vec<_>, _>>()?;
    Ok(format!("a-{}", &fingerprint(&(AnalysisSpec { limits: Limits::default(), ..spec.clone() }, identities))?[..10]))
}

/// Without an id it is a new run.
pub async fn create(app: &App, spec: AnalysisSpec, id: Option<String>) -> anyhow::Result<Order> {
    let run = id.unwrap_or_else(|| new_id('a'));
    let spec = RunSpec::Analysis(spec);
    app.store.add_run(&run, &spec, jiff::Timestamp::now()).await?;
    Ok(Order { run, spec, retry_failed: false })
}

async fn replay(app: &App, run: &str) -> anyhow::Result<AnalysisState> {
    let mut state = AnalysisState::default();
    let mut last = 0;
    loop {
        let events = app.store.events(run, last, 1000).await?;
        let Some(&(sequence, _)) = events.last() else { return Ok(state) };
        last = sequence;
        events.into_iter().for_each(|(_, event)| state.apply(event));
    }
}

/// Stores events, and keeps the state and the spending that they add up to.
struct Log<'a> {
    work: &'a Work<'a>,
    state: AnalysisState,
    spending: Spending<'a>,
}

impl Log<'_> {
    async fn record(&mut self, events: Vec<Event>) -> anyhow::Result<()> {
        self.work.app.store.append_events(self.work.run, &events).await?;
        for event in events {
            self.state.apply(event.clone());
            self.work.observer.event(&event, &self.state);
        }
        Ok(())
    }
}

pub(super) async fn work_on(work: &Work<'_>, spec: &AnalysisSpec) -> anyhow::Result<Ending> {
    match work.stop.run_until_cancelled(analyse(work, spec)).await {
        Some(Err(error)) if error.is::<CapReached>() => Ok(Ending::Stopped(CapReached.to_string())),
        Some(result) => result.map(|()| Ending::Finished),
        None => Ok(Ending::Stopped(ASKED_TO_STOP.to_owned())),
    }
}

async fn connect(work: &Work<'_>, spec: &AnalysisSpec, model: &str) -> anyhow::Result<Arc<dyn ChatModel>> {
    let asking = Asking { requests_per_minute: spec.limits.requests_per_minute, ..Asking::default() };
    work.app.models.connect(model, asking, work.report.clone()).await
}

async fn supervised(app: &App, spec: &AnalysisSpec) -> anyhow::Result<(Dataset, Supervision)> {
    let settings = &spec.settings;
    let mut dataset = app.store.dataset(&spec.dataset_id).await?.0;
    if let Some(fold) = settings.fold {
        dataset = dataset.in_fold(fold, settings.seed);
    }
    let supervision = settings.supervision(&dataset).map_err(anyhow::Error::msg)?;
    Ok((dataset, supervision))
}

/// The run with its spec, if it is an analysis.
pub async fn find(app: &App, id: &str) -> anyhow::Result<(Run, AnalysisSpec)> {
    let run = app.store.run(id).await?;
    match run.spec.clone() {
        RunSpec::Analysis(spec) => Ok((run, spec)),
        _ => Err(Refusal::Invalid(format!("the run {id} is not an analysis")).into()),
    }
}

async fn analyse(work: &Work<'_>, spec: &AnalysisSpec) -> anyhow::Result<()> {
    let settings = &spec.settings;
    // Before training, so that a wrong model or address is known at once.
    let panel = match spec.model.as_ref().filter(|_| settings.max_conflicts != Some(0)) {
        None => None,
        Some(model) => {
            let experts = connect(work, spec, model).await?;
            let summary = match spec.summary_model.as_ref().filter(|summary| *summary != model) {
                Some(summary) => connect(work, spec, summary).await?,
                None => experts.clone(),
            };
            Some(Panel { experts, summary, settings })
        }
    };
    let (dataset, supervision) = supervised(work.app, spec).await?;
    // An experiment's later seeds have other splits than the one that was checked.
    Origin::check_models(spec.models().filter(|_| spec.revision_of.is_none()), &dataset, &supervision.question)?;
    let dataset = Arc::new(dataset);
    let spending = Spending::of_run(&work.app.store, work.run, &spec.limits).await?;
    let mut log = Log { work, state: replay(work.app, work.run).await?, spending };
    if log.state.question.classes.is_empty() {
        log.record(vec![Event::Posed { question: supervision.question.clone() }]).await?;
    }
    if log.state.conflicts.is_none() {
        training::train(&mut log, &dataset, &supervision, spec).await?;
        log.record(vec![log.state.route(settings, &supervision.validation)]).await?;
    }
    let Some(panel) = panel.filter(|_| !log.state.routed(settings).is_empty()) else { return Ok(()) };
    let own_settings = settings.clone();
    panel.sit(&mut log, &blocking(move || Describer::new(&dataset, &supervision, &own_settings)).await?).await
}
