//! Turns a user's choices into the spec of an analysis, and stores and finds its run.

use anyhow::bail;
use graphmoot_core::api::{Run, RunSpec};
use graphmoot_core::chat::Limits;
use graphmoot_core::dataset::{Dataset, Supervision};
use graphmoot_core::gmagent::{AnalysisSpec, Options};

use super::graph_size::GraphSize;
use super::memory_check::check_fits;
use crate::context::App;
use crate::ids::short_id;
use crate::refusal::Refusal;
use crate::runs::managing::{first_resumable, id_from};
use crate::store::RunRequest;
use crate::tuning::Origin;

const ID_PREFIX: char = 'a';

/// As the user named them. The experts' may be `none`, and each may be left to its default.
pub struct AnalysisModels {
    pub model: Option<String>,
    pub summary_model: Option<String>,
    pub tape_model: Option<String>,
}

/// Checks the choices and that the run would fit in this process, fills in the defaults, and stores the data set.
pub async fn specify(
    app: &App,
    dataset: &Dataset,
    models: AnalysisModels,
    options: &Options,
    limits: Limits,
) -> anyhow::Result<AnalysisSpec> {
    let (spec, supervision) = plan(app, dataset, models, options, limits)?;
    check_fits(&GraphSize::of(dataset, dataset.features.as_ref(), &supervision, &spec.settings), &spec, 0)?;
    Ok(AnalysisSpec { dataset_id: app.store.add_dataset(dataset).await?, ..spec })
}

/// As [`specify`], but it does not check the memory, and stores nothing, so the spec has no `dataset_id`.
pub fn plan(
    app: &App,
    dataset: &Dataset,
    models: AnalysisModels,
    options: &Options,
    limits: Limits,
) -> anyhow::Result<(AnalysisSpec, Supervision)> {
    let invalid = |cause: &dyn std::fmt::Display| Refusal::Invalid(format!("{}: {cause}", dataset.name));
    let or_default = |model: Option<String>| model.map_or_else(|| app.models.default_spec(), Ok);
    let mut settings = options.settings(dataset).map_err(|cause| invalid(&cause))?;
    let model = Some(or_default(models.model)?).filter(|model| model != "none");
    if model.is_none() {
        if settings.single_llm {
            bail!(Refusal::invalid("the single-LLM baseline needs a model"));
        }
        settings.trial_cases = 0;
    }
    let has_summary_agent = model.is_some() && !settings.single_llm;
    let summary_model = if has_summary_agent { models.summary_model.or(model.clone()) } else { None };
    let tape_model = if settings.has_tape() { Some(or_default(models.tape_model.or(model.clone()))?) } else { None };
    let mut spec = AnalysisSpec {
        dataset_id: String::new(),
        dataset_name: dataset.name.clone(),
        model,
        summary_model,
        tape_model,
        settings,
        limits: Limits::default(),
        columns: None,
        revision_of: None,
        update_of: None,
    };
    for model in spec.models() {
        app.models.identity(model)?;
        app.models.check_sampling(model, &spec.settings.sampling)?;
    }
    // An adapter has seen its training labels, so only nodes that were held out from it can judge it.
    if spec.settings.labels_per_class.is_none() && Origin::any_is_tuned_on(spec.models(), dataset)? {
        spec.settings.cross_validates = false;
        spec.settings.refits = false;
    }
    let supervision = spec.settings.supervision(dataset).map_err(|cause| invalid(&cause))?;
    Origin::check_models(spec.models(), dataset, &supervision.question)?;
    Ok((with_limits(app, spec, limits)?, supervision))
}

pub fn with_limits(app: &App, spec: AnalysisSpec, mut limits: Limits) -> Result<AnalysisSpec, Refusal> {
    limits.price = limits.price.or(spec.limits.price);
    let limits = app.models.priced(limits, spec.models())?;
    Ok(AnalysisSpec { limits, ..spec })
}

/// The id of the run that commands have for these settings and this `repeat`, so that the same command resumes it.
pub async fn resumable_run_id(app: &App, spec: &AnalysisSpec, repeat: u32) -> anyhow::Result<String> {
    let identities = spec.models().map(|model| app.models.identity(model)).collect::<Result<Vec<_>, _>>()?;
    // The same data set under other columns' names gives the same results.
    let deciding = AnalysisSpec { limits: Limits::default(), columns: None, ..spec.clone() };
    let mut id = id_from(ID_PREFIX, &(deciding, identities))?;
    if repeat > 0 {
        id = id_from(ID_PREFIX, &(id, repeat))?;
    }
    first_resumable(app, ID_PREFIX, id).await
}

/// Without an id it is a new run. `dataset` is the one that the spec names.
pub async fn create(
    app: &App,
    spec: AnalysisSpec,
    dataset: &Dataset,
    id: Option<String>,
) -> anyhow::Result<RunRequest> {
    let run = id.unwrap_or_else(|| short_id(ID_PREFIX));
    let is_new = app.store.find_run(&run).await?.is_none();
    let dataset_id = spec.dataset_id.clone();
    let spec = RunSpec::Analysis(spec);
    app.store.add_run(&run, &spec, jiff::Timestamp::now()).await?;
    if is_new {
        // Until now, deleting another run could free the data set.
        app.store.keep_dataset(&dataset_id, dataset).await?;
    }
    Ok(RunRequest { run, spec, retry_failed: false })
}

/// The run with its spec, if it is an analysis.
pub async fn find(app: &App, id: &str) -> anyhow::Result<(Run, AnalysisSpec)> {
    let run = app.store.run(id).await?;
    match run.spec.clone() {
        RunSpec::Analysis(spec) => Ok((run, spec)),
        _ => Err(Refusal::Invalid(format!("the run {id} is not an analysis")).into()),
    }
}
