//! From a SPEC such as `openai/gpt-4o` to a model that can be asked, and which models this server offers.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use graphmoot_core::api::{Catalogue, ModelOffer};
use graphmoot_core::chat::{Limits, Price, ReasoningEffort, SamplingParams};
use graphmoot_llm::{ChatModel, HttpModel};

use super::built_in::{self, BuiltIn};
use super::connected::{ConnectedModel, ModelProfile};
use super::saved_services::ServicesFile;
use super::services::Services;
use super::source::Source;
use super::spec::{LocalSpec, is_same_local_model};
use super::torch;
use crate::config::{Config, Visitors};
use crate::progress::OnProgress;
use crate::refusal::Refusal;

/// Those that fit this machine, the best first.
static BUILT_IN: LazyLock<Vec<&BuiltIn>> =
    LazyLock::new(|| torch::memory().map(built_in::that_fit).unwrap_or_default());

pub async fn needs_download(spec: &str) -> bool {
    match LocalSpec::of(spec) {
        Some(model) => !torch::is_downloaded(model.name).await,
        None => false,
    }
}

/// The revision that a local model would now load. `None` for a service, and before the model is downloaded.
pub async fn revision_of(spec: &str) -> Option<String> {
    torch::revision(LocalSpec::of(spec)?.name).await
}

/// What a command says before it downloads a built-in model.
pub async fn download_notice(spec: &str) -> Option<String> {
    torch::device()?;
    let model = built_in::ALL.iter().find(|model| is_same_local_model(model.spec, spec))?;
    let will_download = needs_download(spec).await && !torch::is_offline();
    will_download.then(|| model.download_notice())
}

/// How a model is to be asked.
#[derive(Clone, Copy, Default)]
pub struct ChatOptions {
    /// Someone waits for this very reply, so a local model puts it before any run.
    pub is_interactive: bool,
    pub requests_per_minute: Option<f64>,
}

impl ChatOptions {
    /// For background work under these limits.
    pub fn within(limits: &Limits) -> Self {
        Self { is_interactive: false, requests_per_minute: limits.requests_per_minute }
    }
}

pub struct Models {
    config: Config,
    services_file: ServicesFile,
    pub torch: torch::Torch,
}

impl Models {
    pub fn new(home: &Path, first_models: &[String]) -> anyhow::Result<Self> {
        let mut config = Config::find(home)?;
        config.models.splice(..0, first_models.iter().cloned());
        let models = Self { config, services_file: ServicesFile::in_home(home), torch: torch::Torch::default() };
        for spec in first_models {
            models.source(spec)?;
        }
        Ok(models)
    }

    pub fn services(&self) -> Services<'_> {
        Services { config: &self.config, file: &self.services_file }
    }

    /// Those that graphmoot.toml lists, and then those that are picked on the Models page.
    pub fn configured(&self) -> Vec<String> {
        let picked = self.services().picked_models().into_iter().map(|model| model.id);
        let picked_only = picked.filter(|spec| !self.config.models.contains(spec));
        self.config.models.iter().cloned().chain(picked_only).collect()
    }

    pub fn visitors(&self) -> &Visitors {
        &self.config.visitors
    }

    /// A model that is both configured and built in comes twice.
    fn offered(&self) -> Vec<String> {
        let built_in = BUILT_IN.iter().map(|model| model.spec.to_owned());
        self.configured().into_iter().chain(built_in).collect()
    }

    async fn offer(&self, spec: &str) -> ModelOffer {
        let price = self.price(spec);
        match built_in::ALL.iter().find(|model| model.spec == spec) {
            Some(model) => ModelOffer { price, ..model.offer(!needs_download(spec).await) },
            None => ModelOffer { spec: spec.to_owned(), note: String::new(), seconds_per_debate: None, price },
        }
    }

    pub async fn catalogue(&self) -> Catalogue {
        let mut models: Vec<ModelOffer> = Vec::new();
        for spec in self.offered() {
            if models.iter().all(|earlier| earlier.spec != spec) {
                models.push(self.offer(&spec).await);
            }
        }
        Catalogue { models, datasets: crate::datasets::available_names(), device: torch::device().map(str::to_owned) }
    }

    /// Never a picked model, or picking one would make a command that was free start to cost money.
    pub fn default_spec(&self) -> Result<String, Refusal> {
        let first = self.config.models.first().cloned().or_else(|| BUILT_IN.first().map(|model| model.spec.to_owned()));
        first.ok_or_else(|| Refusal::invalid("this build has no local models: name a model"))
    }

    pub fn price(&self, spec: &str) -> Option<Price> {
        let picked_price = || self.services().picked_models().into_iter().find(|model| model.id == spec)?.price;
        self.config.prices.get(spec).copied().or_else(picked_price)
    }

    /// Without a price of its own, a money cap counts every token at the highest prices among the models.
    pub fn priced<'a>(&self, mut limits: Limits, mut models: impl Iterator<Item = &'a str>) -> Result<Limits, Refusal> {
        let free = Price { input: 0.0, output: 0.0 };
        let highest = models.try_fold(free, |highest, model| {
            let price = self.price(model).or(model.starts_with("local/").then_some(free))?;
            Some(Price { input: price.input.max(highest.input), output: price.output.max(highest.output) })
        });
        limits.price = limits.price.or(highest.filter(|price| *price != free || limits.money_cap.is_some()));
        limits.check().map_err(Refusal::invalid)?;
        Ok(limits)
    }

    /// A request may name any model of a configured service, but only the local ones on offer: others are paths.
    pub fn check_offered(&self, spec: &str) -> Result<(), Refusal> {
        match self.source(spec)? {
            Source::Local(_) if !self.offered().iter().any(|offered| is_same_local_model(offered, spec)) => {
                Err(Refusal::Invalid(format!("{spec} is not offered here: add it to `models` in graphmoot.toml")))
            }
            _ => Ok(()),
        }
    }

    /// Tells apart models of one name at different endpoints, and an adapter from what it was before more tuning.
    pub fn identity(&self, spec: &str) -> Result<String, Refusal> {
        self.source(spec)?.identity()
    }

    /// Where a model's requests go. `None` for a local model, and for a service that is not set up.
    pub fn address(&self, spec: &str) -> Option<String> {
        match self.source(spec).ok()? {
            Source::Local(_) => None,
            Source::Remote(endpoint, _) => Some(endpoint.address()),
        }
    }

    pub fn profile(&self, spec: &str) -> Result<ModelProfile, Refusal> {
        self.profile_at(spec, &self.source(spec)?)
    }

    fn profile_at(&self, spec: &str, source: &Source) -> Result<ModelProfile, Refusal> {
        let endpoint = spec.split_once('/').and_then(|(provider, _)| self.config.endpoints.get(provider));
        let extra_reasoning_tokens = match source {
            Source::Local(_) => Some(0),
            Source::Remote(..) => endpoint.and_then(|endpoint| endpoint.extra_reasoning_tokens).map(u64::from),
        };
        Ok(ModelProfile { identity: source.identity()?, extra_reasoning_tokens })
    }

    /// Refuses a setting that the model is known not to take. A service may refuse others when it is asked.
    pub fn check_sampling(&self, spec: &str, sampling: &SamplingParams) -> Result<(), Refusal> {
        sampling.check().map_err(Refusal::invalid)?;
        let cause = match (self.source(spec), sampling.reasoning_effort) {
            (Ok(Source::Remote(endpoint, _)), _) if sampling.seed.is_some() && !endpoint.takes_seed() => {
                "its service takes no seed"
            }
            (Ok(Source::Local(local)), Some(effort)) if local.thinks || effort != ReasoningEffort::Off => {
                "a local model has no reasoning effort to set. It thinks if its name ends in `:think`, and otherwise not"
            }
            _ => return Ok(()),
        };
        Err(Refusal::Invalid(format!("{spec}: {cause}")))
    }

    /// Downloads and loads a local model, or makes sure that a service can be reached.
    pub async fn connect(
        &self,
        spec: &str,
        options: ChatOptions,
        on_progress: OnProgress,
    ) -> anyhow::Result<Arc<ConnectedModel>> {
        // Looked up once, since the Models page may change the service at any time.
        let source = self.source(spec)?;
        let profile = self.profile_at(spec, &source)?;
        let chat_model = self.chat_model(source, options, on_progress).await?;
        Ok(Arc::new(ConnectedModel { profile, chat_model }))
    }

    async fn chat_model(
        &self,
        source: Source<'_>,
        options: ChatOptions,
        on_progress: OnProgress,
    ) -> anyhow::Result<Arc<dyn ChatModel>> {
        match source {
            Source::Local(model) => self.torch.load(model, options.is_interactive, on_progress).await,
            Source::Remote(endpoint, model) => {
                let mut model = HttpModel::new(*endpoint, model, options.requests_per_minute)?;
                if let Some(seconds) = self.config.silence_seconds {
                    model = model.with_longest_silence(Duration::from_secs(seconds.get().into()));
                }
                model.check_reachable().await?;
                Ok(Arc::new(model))
            }
        }
    }

    fn source<'a>(&self, spec: &'a str) -> Result<Source<'a>, Refusal> {
        let Some((provider, model)) = spec.split_once('/').filter(|(_, model)| !model.is_empty()) else {
            return Err(Refusal::Invalid(format!("{spec}: a model is named as provider/model, such as openai/gpt-4o")));
        };
        if let Some(local) = LocalSpec::of(spec) {
            return Ok(Source::Local(local));
        }
        let endpoint = self.services().endpoint(provider).map(Box::new);
        Ok(Source::Remote(endpoint.map_err(|cause| Refusal::Invalid(format!("{spec}: {cause:#}")))?, model))
    }
}
