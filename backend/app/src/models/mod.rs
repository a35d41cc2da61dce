//! From a SPEC such as `openai/gpt-4o` to a model that can be asked. Addresses and keys never come from a request.

pub mod built_in;
#[cfg_attr(not(feature = "torch"), path = "without_torch.rs")]
pub mod torch;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use graphmoot_core::api::{Catalogue, ModelOffer, Progress};
use graphmoot_core::chat::{Limits, Price};
use graphmoot_core::dataset::{Dataset, FeatureRows, Supervision};
use graphmoot_core::gmagent::{Agent, Settings, TrainedAgent, Training, TrainingRecord};
use graphmoot_core::tuning::{Example, Recipe};
use graphmoot_llm::{ChatModel, Endpoint, HttpModel, Protocol};

use crate::app::Refusal;
use crate::config::Config;
use built_in::BuiltIn;

pub type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;

/// Name, protocol, the variables for the address and the key, and the address where none is set.
const SERVICES: [(&str, Protocol, &str, &str, &str); 3] = [
    ("openai", Protocol::OpenAi, "OPENAI_BASE_URL", "OPENAI_API_KEY", "https://api.openai.com/v1"),
    ("anthropic", Protocol::Anthropic, "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "https://api.anthropic.com"),
    ("ollama", Protocol::Ollama, "OLLAMA_HOST", "OLLAMA_API_KEY", "127.0.0.1"),
];

/// Those that fit this machine, the best first.
static BUILT_IN: LazyLock<Vec<&BuiltIn>> =
    LazyLock::new(|| torch::memory().map(built_in::that_fit).unwrap_or_default());

/// `local/NAME`, or `local/NAME:think` for the model's thinking mode.
#[derive(Clone, Copy)]
pub struct LocalSpec<'a> {
    /// On the hub, or a folder.
    pub name: &'a str,
    pub thinks: bool,
}

impl<'a> LocalSpec<'a> {
    pub fn of(spec: &'a str) -> Option<Self> {
        let named = spec.strip_prefix("local/")?;
        let name = named.strip_suffix(":think").unwrap_or(named);
        Some(Self { name, thinks: name != named })
    }
}

/// Whether the two name one local model, in either mode.
fn is_same_local_model(spec: &str, other: &str) -> bool {
    LocalSpec::of(spec).zip(LocalSpec::of(other)).is_some_and(|(one, other)| one.name == other.name)
}

pub async fn needs_download(spec: &str) -> bool {
    match LocalSpec::of(spec) {
        Some(model) => !torch::is_downloaded(model.name).await,
        None => false,
    }
}

/// What a command says before it downloads a built-in model.
pub async fn download_notice(spec: &str) -> Option<String> {
    torch::device()?;
    let model = built_in::ALL.iter().find(|model| is_same_local_model(model.spec, spec))?;
    needs_download(spec).await.then(|| model.download_notice())
}

/// How a model is to be asked.
#[derive(Clone, Copy, Default)]
pub struct Asking {
    /// Someone waits for this very reply, so a local model puts it before any run.
    pub is_interactive: bool,
    pub requests_per_minute: Option<f64>,
}

/// What one agent is to learn from.
#[cfg_attr(not(feature = "torch"), expect(dead_code, reason = "nothing trains without libtorch"))]
pub struct Lesson<'a> {
    pub agent: Agent,
    pub dataset: &'a Dataset,
    pub supervision: &'a Supervision,
    pub settings: &'a Settings,
    pub features: Vec<Arc<FeatureRows>>,
    /// A row of features for each class, to be learnt as one more example of it.
    pub class_examples: Option<FeatureRows>,
    /// The weights that the same lesson gave before.
    pub saved: Option<Vec<u8>>,
    /// Where the graph was changed since: the features and the record of that training.
    pub frozen: Option<(Arc<FeatureRows>, &'a TrainingRecord)>,
}

#[cfg_attr(not(feature = "torch"), expect(dead_code, reason = "nothing trains without libtorch"))]
pub enum Learnt {
    Epoch(Training),
    /// With its weights.
    All(TrainedAgent, Vec<u8>),
}

/// What an adapter is to learn from, and where it goes.
#[cfg_attr(not(feature = "torch"), expect(dead_code, reason = "nothing trains without libtorch"))]
pub struct Course {
    pub base: String,
    pub examples: Vec<Example>,
    pub recipe: Recipe,
    pub folder: std::path::PathBuf,
}

enum Source<'a> {
    Local(LocalSpec<'a>),
    Remote(Endpoint, &'a str),
}

pub struct Models {
    config: Config,
    pub torch: torch::Torch,
}

impl Models {
    pub fn new(mut config: Config, first_models: &[String]) -> anyhow::Result<Self> {
        config.models.splice(..0, first_models.iter().cloned());
        let models = Self { config, torch: torch::Torch::default() };
        first_models.iter().try_for_each(|spec| models.source(spec).map(drop))?;
        Ok(models)
    }

    pub fn configured(&self) -> &[String] {
        &self.config.models
    }

    pub fn visitors(&self) -> &crate::allowance::Visitors {
        &self.config.visitors
    }

    /// The default first. A model that is both configured and built in comes twice.
    fn offered(&self) -> impl Iterator<Item = &str> {
        self.config.models.iter().map(String::as_str).chain(BUILT_IN.iter().map(|model| model.spec))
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
        for spec in self.offered().collect::<Vec<_>>() {
            if models.iter().all(|earlier| earlier.spec != spec) {
                models.push(self.offer(spec).await);
            }
        }
        Catalogue { models, datasets: crate::datasets::available_names(), device: torch::device().map(str::to_owned) }
    }

    pub fn default_spec(&self) -> Result<String, Refusal> {
        let first = self.offered().next().map(str::to_owned);
        first.ok_or_else(|| Refusal::Invalid("this build has no local models: name a model".to_owned()))
    }

    pub fn price(&self, spec: &str) -> Option<Price> {
        self.config.prices.get(spec).copied()
    }

    /// Without a price of its own, a money cap counts every token at the dearest of the models.
    pub fn priced<'a>(&self, mut limits: Limits, mut models: impl Iterator<Item = &'a str>) -> Result<Limits, Refusal> {
        let free = Price { input: 0.0, output: 0.0 };
        let dearest = models.try_fold(free, |dearest, model| {
            let price = self.price(model).or(model.starts_with("local/").then_some(free))?;
            Some(Price { input: price.input.max(dearest.input), output: price.output.max(dearest.output) })
        });
        limits.price = limits.price.or(dearest.filter(|price| *price != free || limits.money_cap.is_some()));
        limits.check().map(|()| limits).map_err(Refusal::Invalid)
    }

    /// A request may name any model of a configured service, but only the local ones on offer: others are paths.
    pub fn check_offered(&self, spec: &str) -> Result<(), Refusal> {
        match self.source(spec)? {
            Source::Local(_) if !self.offered().any(|offered| is_same_local_model(offered, spec)) => {
                Err(Refusal::Invalid(format!("{spec} is not offered here: add it to `models` in graphmoot.toml")))
            }
            _ => Ok(()),
        }
    }

    /// Tells apart models of one name at different endpoints, and an adapter from what it was before more tuning.
    pub fn identity(&self, spec: &str) -> Result<String, Refusal> {
        Ok(match self.source(spec)? {
            Source::Local(LocalSpec { name, thinks }) => {
                let place = std::fs::canonicalize(name).unwrap_or_else(|_| name.into());
                let version = torch::adapter_version(name).map(|written| format!(" {written:?}")).unwrap_or_default();
                let mode = if thinks { " thinking" } else { "" };
                format!("local {}{version}{mode}", place.display())
            }
            Source::Remote(endpoint, model) => format!("{} {model}", endpoint.address()),
        })
    }

    /// Downloads and loads a local model, or makes sure that a service can be reached.
    pub async fn connect(
        &self,
        spec: &str,
        asking: Asking,
        on_progress: OnProgress,
    ) -> anyhow::Result<Arc<dyn ChatModel>> {
        match self.source(spec)? {
            Source::Local(model) => self.torch.load(model, asking.is_interactive, on_progress).await,
            Source::Remote(endpoint, model) => {
                let mut model = HttpModel::new(endpoint, model, asking.requests_per_minute)?;
                if let Some(seconds) = self.config.silence_seconds {
                    model = model.with_longest_silence(Duration::from_secs(seconds.get().into()));
                }
                model.check_reachable().await?;
                Ok(Arc::new(model))
            }
        }
    }

    fn source<'a>(&self, spec: &'a str) -> Result<Source<'a>, Refusal> {
        let invalid = |cause: String| Refusal::Invalid(format!("{spec}: {cause}"));
        let (provider, model) = (spec.split_once('/').filter(|(_, model)| !model.is_empty()))
            .ok_or_else(|| invalid("a model is named as provider/model, such as openai/gpt-4o".to_owned()))?;
        if let Some(local) = LocalSpec::of(spec) {
            return Ok(Source::Local(local));
        }
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let endpoint =
            match (self.config.endpoints.get(provider), SERVICES.iter().find(|service| service.0 == provider)) {
                (Some(config), _) => {
                    let key = config
                        .api_key_env
                        .as_deref()
                        .map(|name| variable(name).ok_or_else(|| invalid(format!("{name} is not set"))));
                    Endpoint::new(config.protocol, &config.base_url, key.transpose()?.as_deref())
                        .map_err(|cause| invalid(format!("the endpoint in graphmoot.toml cannot be used: {cause}")))?
                }
                (None, Some(&(_, protocol, address_variable, key_variable, default_address))) => {
                    let address = variable(address_variable);
                    let key = variable(key_variable);
                    if address.is_none() && key.is_none() && protocol != Protocol::Ollama {
                        return Err(invalid(format!(
                            "set {key_variable}, or {address_variable} for a server that needs no key"
                        )));
                    }
                    Endpoint::new(protocol, address.as_deref().unwrap_or(default_address).trim(), key.as_deref())
                        .map_err(|cause| invalid(format!("{address_variable} cannot be used: {cause}")))?
                }
                (None, None) => {
                    return Err(invalid(format!(
                        "{provider:?} is not local, openai, anthropic, ollama or an endpoint in graphmoot.toml"
                    )));
                }
            };
        Ok(Source::Remote(endpoint, model))
    }
}
