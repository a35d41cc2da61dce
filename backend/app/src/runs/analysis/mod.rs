//! GMAgent from start to end. Each stage looks at the stored events to see what is left to do, so any run resumes.

mod debate;
mod explaining;
mod features;
mod outcome;
mod spending;
mod training;

use std::sync::Arc;

use graphmoot_core::api::{AnalysisSpec, Progress, RunSpec};
use graphmoot_core::dataset::{Dataset, Supervision};
use graphmoot_core::modqa::run::{Limits, Price};
use graphmoot_core::panel::{AnalysisState, Describer, Event, Options};
use graphmoot_llm::ChatModel;

use debate::Panel;
pub use outcome::{Outcome, ReportFile};
use spending::{CapReached, Spending};

use super::{ASKED_TO_STOP, Ending, Order, Work, new_id};
use crate::app::{App, Refusal, blocking, fingerprint};
use crate::models::Asking;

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
    let invalid = |cause: String| Refusal::Invalid(format!("{}: {cause}", dataset.name));
    let settings = options.settings(dataset).map_err(invalid)?;
    Supervision::of(dataset, settings.task, settings.seed).map_err(invalid)?;
    let or_default = |model: Option<String>| model.map_or_else(|| app.models.default_spec(), Ok);
    let model = Some(or_default(models.model)?).filter(|model| model != "none");
    if model.is_none() && settings.single_llm {
        return Err(Refusal::Invalid("the single-LLM baseline needs a model".to_owned()).into());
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
    };
    spec.models().try_for_each(|model| app.models.identity(model).map(drop))?;
    spec = with_limits(app, spec, limits)?;
    Ok(AnalysisSpec { dataset_id: app.store.add_dataset(dataset).await?, ..spec })
}

/// Without a price of its own, a money cap counts every token at the dearest of the run's models.
pub fn with_limits(app: &App, spec: AnalysisSpec, mut limits: Limits) -> Result<AnalysisSpec, Refusal> {
    let free = Price { input: 0.0, output: 0.0 };
    let price = |model: &str| app.models.price(model).or(model.starts_with("local/").then_some(free));
    let dearest = spec.models().try_fold(free, |dearest, model| {
        price(model)
            .map(|price| Price { input: price.input.max(dearest.input), output: price.output.max(dearest.output) })
    });
    limits.price =
        limits.price.or(spec.limits.price).or(dearest.filter(|price| *price != free || limits.money_cap.is_some()));
    limits.check().map_err(Refusal::Invalid)?;
    Ok(AnalysisSpec { limits, ..spec })
}

/// The id of the one run that an experiment has for these settings, so that the same command resumes it.
pub fn experiment_run_id(app: &App, spec: &AnalysisSpec) -> anyhow::Result<String> {
    let identities = spec.models().map(|model| app.models.identity(model)).collect::<Result<Vec<_>, _>>()?;
    Ok(format!("a-{}", &fingerprint(&(AnalysisSpec { limits: Limits::default(), ..spec.clone() }, identities))?[..10]))
}

/// Without an id it is a new run.
pub async fn create(app: &App, spec: AnalysisSpec, id: Option<String>) -> anyhow::Result<Order> {
    let (run, spec) = (id.unwrap_or_else(|| new_id('a')), RunSpec::Analysis(spec));
    app.store.add_run(&run, &spec, jiff::Timestamp::now()).await?;
    Ok(Order { run, spec, retry_failed: false })
}

async fn replay(app: &App, run: &str) -> anyhow::Result<AnalysisState> {
    let (mut state, mut last) = (AnalysisState::default(), 0);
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
    let dataset = Arc::new(work.app.store.dataset(&spec.dataset_id).await?.0);
    let supervision = Supervision::of(&dataset, settings.task, settings.seed).map_err(anyhow::Error::msg)?;
    let mut log =
        Log { work, state: replay(work.app, work.run).await?, spending: Spending::of(work, &spec.limits).await? };
    if log.state.question.classes.is_empty() {
        log.record(vec![Event::Posed { question: supervision.question.clone() }]).await?;
    }
    if log.state.conflicts.is_none() {
        training::train(&mut log, &dataset, &supervision, spec).await?;
        log.record(vec![log.state.find_conflicts(settings)]).await?;
    }
    let agenda = log.state.agenda(settings).to_vec();
    let Some(panel) = panel.filter(|_| !agenda.is_empty()) else { return Ok(()) };
    let report = |state: &AnalysisState| {
        let activity = if settings.single_llm { "Asking the model alone" } else { "Debating conflicts" };
        let progress = Progress::of(activity, state.decided().count() as u64, agenda.len() as u64);
        (work.report)(Progress { seconds_left: state.seconds_left(settings), ..progress });
    };
    report(&log.state);
    let own_settings = settings.clone();
    let describer = blocking(move || Describer::new(&dataset, &supervision, &own_settings)).await?;
    for &case in &agenda {
        if !log.state.debates.contains_key(&case) {
            log.record(vec![Event::Opened { case, evidence: describer.describe(case) }]).await?;
        }
        panel.debate(&mut log, case).await?;
        report(&log.state);
    }
    Ok(())
}
