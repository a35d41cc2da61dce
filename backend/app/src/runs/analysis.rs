//! GMAgent from start to end. Each stage looks at the stored events to see what is left to do, so any run resumes.

use std::sync::Arc;

use graphmoot_core::api::{AnalysisSpec, Progress, Run, RunSpec};
use graphmoot_core::dataset::{Dataset, Supervision};
use graphmoot_core::panel::{AnalysisState, Describer, Event, Report, Settings};
use serde::Serialize;

use super::debate::Panel;
use super::{ASKED_TO_STOP, Ending, Order, Work, new_id};
use crate::app::{App, Refusal, blocking};
use crate::models::Asking;

const REPORT_FORMAT: u32 = 1;
const EPOCHS_AN_EVENT: usize = 10;

/// `model` is a spec, `none`, or left out for the default.
pub async fn create(
    app: &App,
    dataset: &Dataset,
    model: Option<String>,
    summary_model: Option<String>,
    settings: Settings,
) -> anyhow::Result<Order> {
    Supervision::of(dataset, settings.seed).map_err(|cause| Refusal::Invalid(format!("{}: {cause}", dataset.name)))?;
    let model = Some(model.map_or_else(|| app.models.default_spec(), Ok)?).filter(|model| model != "none");
    let summary_model = model.as_ref().map(|model| summary_model.unwrap_or_else(|| model.clone()));
    model.iter().chain(&summary_model).try_for_each(|spec| app.models.identity(spec).map(drop))?;
    let dataset_id = app.store.add_dataset(dataset).await?;
    let spec = RunSpec::Analysis(AnalysisSpec {
        dataset_id,
        dataset_name: dataset.name.clone(),
        model,
        summary_model,
        settings,
    });
    let run = new_id('a');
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

/// Stores events, and keeps the state that they add up to.
pub(super) struct Log<'a> {
    work: &'a Work<'a>,
    pub state: AnalysisState,
}

impl Log<'_> {
    pub async fn record(&mut self, events: Vec<Event>) -> anyhow::Result<()> {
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
        Some(result) => result.map(|()| Ending::Finished),
        None => Ok(Ending::Stopped(ASKED_TO_STOP.to_owned())),
    }
}

async fn analyse(work: &Work<'_>, spec: &AnalysisSpec) -> anyhow::Result<()> {
    let settings = &spec.settings;
    // Before training, so that a wrong model or address is known at once.
    let connect = |model| work.app.models.connect(model, Asking::default(), work.report.clone());
    let panel = match spec.model.as_ref().filter(|_| settings.max_conflicts != Some(0)) {
        None => None,
        Some(model) => {
            let experts = connect(model).await?;
            let summary = match spec.summary_model.as_ref().filter(|summary| *summary != model) {
                Some(summary) => connect(summary).await?,
                None => experts.clone(),
            };
            Some(Panel { experts, summary, settings })
        }
    };
    let dataset = Arc::new(work.app.store.dataset(&spec.dataset_id).await?.0);
    let supervision = Supervision::of(&dataset, settings.seed).map_err(anyhow::Error::msg)?;
    let mut log = Log { work, state: replay(work.app, work.run).await? };
    if log.state.classes.is_empty() {
        log.record(vec![Event::Split { classes: supervision.classes.clone(), splits: supervision.splits.clone() }])
            .await?;
    }
    if log.state.conflicts.is_none() {
        train(&mut log, dataset.clone(), supervision.clone(), settings).await?;
        log.record(vec![Event::Conflicts { nodes: log.state.gnns.conflicts(&log.state.splits) }]).await?;
    }
    let Some(panel) = panel else { return Ok(()) };
    let own_settings = settings.clone();
    let describer = blocking(move || Describer::new(&dataset, &supervision, &own_settings)).await?;
    let agenda = log.state.agenda(settings).to_vec();
    let report = |state: &AnalysisState| {
        let progress = Progress::of("Debating conflicts", state.decided().count() as u64, agenda.len() as u64);
        (work.report)(Progress { seconds_left: state.seconds_left(settings), ..progress });
    };
    report(&log.state);
    for &node in &agenda {
        if !log.state.debates.contains_key(&node) {
            log.record(vec![Event::Opened { node, evidence: describer.describe(node) }]).await?;
        }
        panel.debate(&mut log, node).await?;
        report(&log.state);
    }
    Ok(())
}

async fn train(
    log: &mut Log<'_>,
    dataset: Arc<Dataset>,
    supervision: Supervision,
    settings: &Settings,
) -> anyhow::Result<()> {
    let work = log.work;
    let untrained = settings.agents.iter().skip(log.state.gnns.agents.len()).copied().collect();
    let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
    let recording = async {
        while let Some(event) = events.recv().await {
            if let Event::Epoch { agent, training } = &event {
                (work.report)(Progress::of(
                    format!("Training {}", agent.title()),
                    training.epoch as u64,
                    training.epochs as u64,
                ));
                if training.epoch % EPOCHS_AN_EVENT != 0 {
                    continue;
                }
            }
            log.record(vec![event]).await?;
        }
        Ok(())
    };
    tokio::try_join!(work.app.models.torch.train(dataset, supervision, untrained, settings.seed, sender), recording)
        .map(drop)
}

/// An analysis as far as it has come, from which its files are written.
pub struct Outcome {
    run: Run,
    spec: AnalysisSpec,
    pub dataset: Dataset,
    pub state: AnalysisState,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct ReportFile {
    format: u32,
    run: String,
    created: String,
    status: graphmoot_core::api::RunStatus,
    #[serde(flatten)]
    spec: AnalysisSpec,
    #[serde(flatten)]
    pub report: Report,
}

impl Outcome {
    pub async fn of(app: &App, id: &str) -> anyhow::Result<Self> {
        let run = app.store.run(id).await?;
        let RunSpec::Analysis(spec) = run.spec.clone() else {
            return Err(Refusal::Invalid(format!("the run {id} is not an analysis")).into());
        };
        let state = replay(app, id).await?;
        if state.conflicts.is_none() {
            return Err(
                Refusal::Conflict(format!("the run {id} has no predictions yet: its GNNs are not trained")).into()
            );
        }
        Ok(Self { dataset: app.store.dataset(&spec.dataset_id).await?.0, run, spec, state })
    }

    pub fn report(&self) -> ReportFile {
        let Run { id, created, status, .. } = self.run.clone();
        ReportFile {
            format: REPORT_FORMAT,
            run: id,
            created,
            status,
            spec: self.spec.clone(),
            report: self.state.report(&self.dataset),
        }
    }

    /// A line for each debate, with every prompt and reply. Classes are positions in its `classes`.
    pub fn transcripts(&self) -> String {
        let opened = self
            .state
            .agenda(&self.spec.settings)
            .iter()
            .filter_map(|node| Some((node, self.state.debates.get(node)?)));
        let line = |(node, debate): (&graphmoot_core::graph::NodeId, _)| {
            let (id, classes) = (&self.dataset.nodes[node.index()].id, &self.state.classes);
            let (model, summary_model, date) = (&self.spec.model, &self.spec.summary_model, self.run.date());
            let transcript = serde_json::json!({
                "format": REPORT_FORMAT, "id": id, "model": model, "summary_model": summary_model, "date": date,
                "classes": classes, "debate": debate,
            });
            format!("{transcript}\n")
        };
        opened.map(line).collect()
    }
}
