//! Which analyses reproduce the paper, and what they are expected to take.

use std::sync::Arc;

use graphmoot_core::chat::{Limits, SamplingParams, Usage};
use graphmoot_core::dataset::{Dataset, Question, Split, Target};
use graphmoot_core::gmagent::{AnalysisSpec, DebateForecast, Options, Settings};
use graphmoot_core::import::Summary;
use graphmoot_core::wording::{counted, duration, thousands};

use super::method::{Method, QUESTIONS_FOR_A_DEBATE};
use super::published;
use crate::asking::expected_reasoning;
use crate::context::App;
use crate::reproduction::document::Omission;
use crate::runs::analysis::{self, AnalysisModels, GraphSize};

/// The usual share of the cases on which a GCN and a GAT disagree. With several labels, the whole sets must be equal.
const CONFLICT_PERCENT: usize = 10;
const CONFLICT_PERCENT_WITH_SEVERAL_LABELS: usize = 30;

/// What the user chose.
pub struct Choices {
    pub model: String,
    pub summary_model: Option<String>,
    pub seeds: u64,
    /// How many conflicts each run debates, if not all.
    pub sample: Option<usize>,
    pub max_tokens: Option<u32>,
    pub sampling: SamplingParams,
    /// For all the runs together.
    pub limits: Limits,
}

pub struct Plan {
    pub choices: Choices,
    pub data: Vec<PlannedData>,
    pub omissions: Vec<Omission>,
    /// For one seed.
    forecast: Forecast,
}

pub struct PlannedData {
    /// As the user gave it.
    pub name: String,
    pub summary: Summary,
    dataset: Arc<Dataset>,
    /// For seed 0. They have no `dataset_id`, since planning stores nothing.
    specs: Vec<(Method, AnalysisSpec)>,
}

pub struct PlannedRun {
    pub id: String,
    pub data: String,
    pub dataset: Arc<Dataset>,
    pub method: Method,
    pub spec: AnalysisSpec,
}

#[derive(Default)]
struct Forecast {
    cases: u64,
    shortest: Usage,
    longest: Usage,
    /// It stays 0 on a GPU.
    training_seconds: f64,
}

impl PlannedRun {
    pub fn experiment(&self) -> String {
        format!("{} on {}", self.method.title(), self.data)
    }
}

impl Plan {
    /// Checks the models and the limits. All runs count their tokens at one price, since they share a cap.
    pub fn new(app: &App, mut choices: Choices) -> anyhow::Result<Self> {
        let models = || [&choices.model].into_iter().chain(&choices.summary_model).map(String::as_str);
        for model in models() {
            app.models.identity(model)?;
            app.models.check_sampling(model, &choices.sampling)?;
        }
        choices.limits = app.models.priced(choices.limits.clone(), models())?;
        Ok(Self { choices, data: Vec::new(), omissions: Vec::new(), forecast: Forecast::default() })
    }

    /// A method that cannot run on this data becomes an omission.
    pub async fn add_data(&mut self, app: &App, name: &str, dataset: Dataset, summary: Summary) {
        let is_in_paper = |method: &Method| !Method::ABLATIONS.contains(method) || published::is_ablated(name);
        let mut specs = Vec::new();
        for method in Method::all().filter(is_in_paper) {
            match self.add_method(app, &dataset, method).await {
                Ok(spec) => specs.push((method, AnalysisSpec { columns: Some(summary.columns.clone()), ..spec })),
                Err(error) => {
                    let cause = format!("{error:#}");
                    let reason = cause.trim_start_matches(&format!("{}: ", dataset.name));
                    self.omissions.push(Omission::new(format!("{} on {name}", method.title()), reason));
                }
            }
        }
        self.data.push(PlannedData { name: name.to_owned(), summary, dataset: Arc::new(dataset), specs });
    }

    async fn add_method(&mut self, app: &App, dataset: &Dataset, method: Method) -> anyhow::Result<AnalysisSpec> {
        let Choices { model, summary_model, sample, max_tokens, sampling, .. } = &self.choices;
        let mut options = method.options(*sample);
        let mut models = AnalysisModels { model: Some("none".to_owned()), summary_model: None, tape_model: None };
        if method.asks_the_model() {
            options = Options { max_tokens: *max_tokens, sampling: *sampling, ..options };
            models = AnalysisModels { model: Some(model.clone()), summary_model: summary_model.clone(), ..models };
        }
        let (spec, supervision) = analysis::plan(app, dataset, models, &options, Limits::default())?;
        let size = GraphSize::of(dataset, dataset.features.as_ref(), &supervision, &spec.settings);
        let training = analysis::check_fits(&size, &spec, 0)?;
        if method.asks_the_model() {
            let reasoning = expected_reasoning(app, model, sampling.reasoning_effort).await?;
            let one_case = DebateForecast::of(&supervision.question, &spec.settings, 0);
            let one_case = one_case.with_reasoning(&spec.settings, reasoning.usual_tokens);
            let cases = expected_cases(&supervision.question, &spec.settings) as u64;
            self.forecast.cases += cases;
            self.forecast.shortest += one_case.shortest.times(cases);
            self.forecast.longest += one_case.longest.times(cases);
        } else {
            // The other methods' GCN and GAT are those of the baselines, and are trained only once.
            self.forecast.training_seconds += training.seconds.unwrap_or(0.0);
        }
        Ok(spec)
    }

    pub fn run_count(&self) -> usize {
        self.choices.seeds as usize * self.data.iter().map(|data| data.specs.len()).sum::<usize>()
    }

    /// Why scores on these data sets would not compare with the paper's. A table carries this wherever it is pasted.
    pub(super) fn caveats(&self, data_sets: &[&PlannedData]) -> Vec<String> {
        let mut caveats = Vec::new();
        for PlannedData { name, dataset, .. } in data_sets {
            let ours = dataset.nodes.len() as u64;
            if let Some(theirs) = published::node_count(name).filter(|&theirs| theirs != ours) {
                let [ours, theirs] = [ours, theirs].map(thousands);
                caveats.push(format!(
                    "Our {name} has {ours} nodes and the paper's {theirs}, so the scores do not compare."
                ));
            }
        }
        if let Some(sample) = self.choices.sample {
            caveats.push(format!(
                "Each run debates at most {}, and the GNNs decide the rest, so GMAgent and its ablations stay close to \
                 the score with no debate. The model alone is scored on at most {}.",
                counted(sample, "node"),
                counted(sample.saturating_mul(QUESTIONS_FOR_A_DEBATE), "test node")
            ));
        }
        caveats
    }

    pub fn estimate(&self) -> Vec<String> {
        let Choices { seeds, sample, .. } = self.choices;
        let shortest = self.forecast.shortest.times(seeds);
        let longest = self.forecast.longest.times(seeds);
        let [low, high] = [shortest, longest].map(|usage| thousands(usage.tokens().div_ceil(1000) * 1000));
        let cost = match self.choices.limits.price {
            Some(price) => format!(", which cost {:.2} to {:.2}", price.of(shortest), price.of(longest)),
            None => String::new(),
        };
        let runs = counted(self.run_count(), "run");
        let cases = counted((self.forecast.cases * seeds) as usize, "case");
        let mut sentences = vec![format!("{runs} put about {cases} to the model: about {low} to {high} tokens{cost}.")];
        if sample.is_none() {
            sentences.push(format!(
                "That assumes that the GNNs disagree on {CONFLICT_PERCENT}% of the nodes, or on \
                 {CONFLICT_PERCENT_WITH_SEVERAL_LABELS}% where a node has several labels. --sample limits the cases."
            ));
        }
        if shortest.reasoning_tokens == 0 {
            sentences.push("Long replies, and a model that thinks, take more.".to_owned());
        }
        if self.forecast.training_seconds > 0.0 {
            let time = duration(self.forecast.training_seconds * seeds as f64);
            sentences.push(format!("Training takes up to about {time}."));
        }
        sentences
    }

    /// Stores the data, and lists the runs. One seed's come before the next's, so a cap leaves whole tables.
    pub async fn runs(&self, app: &App) -> anyhow::Result<Vec<PlannedRun>> {
        let mut runs = Vec::new();
        for data in &self.data {
            let dataset_id = app.store.add_dataset(&data.dataset).await?;
            for (method, first) in &data.specs {
                for seed in 0..self.choices.seeds {
                    let settings = Settings { seed, ..first.settings.clone() };
                    let spec = AnalysisSpec { dataset_id: dataset_id.clone(), settings, ..first.clone() };
                    let id = analysis::resumable_run_id(app, &spec, 0).await?;
                    let dataset = data.dataset.clone();
                    runs.push(PlannedRun { id, data: data.name.clone(), dataset, method: *method, spec });
                }
            }
        }
        runs.sort_by_key(|run| run.spec.settings.seed);
        Ok(runs)
    }
}

/// How many cases a run puts to the model.
fn expected_cases(question: &Question, settings: &Settings) -> usize {
    let percent = match question.target {
        Target::SeveralLabels => CONFLICT_PERCENT_WITH_SEVERAL_LABELS,
        Target::OneLabel | Target::Link => CONFLICT_PERCENT,
    };
    let cases = if settings.single_llm {
        question.splits.iter().filter(|&&split| split == Split::Test).count()
    } else {
        (question.open_cases().count() * percent).div_ceil(100)
    };
    settings.max_conflicts.map_or(cases, |limit| limit.min(cases))
}
