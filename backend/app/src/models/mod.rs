//! From a SPEC such as `openai/gpt-4o` to a model that can be asked. Addresses and keys never come from a request.

#[cfg_attr(not(feature = "torch"), path = "without_torch.rs")]
pub mod torch;

use std::sync::Arc;
use std::time::Duration;

use graphmoot_core::api::{Catalogue, ModelOffer, Progress};
use graphmoot_core::dataset::{Dataset, FeatureRows, Supervision};
use graphmoot_core::modqa::run::{Limits, Price};
use graphmoot_core::panel::{Agent, Settings, TrainedAgent, Training, TrainingRecord};
use graphmoot_core::tuning::{Example, Recipe};
use graphmoot_llm::{ChatModel, Endpoint, HttpModel, Protocol};

use crate::app::Refusal;
use crate::config::Config;

pub type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;

/// Name, protocol, the variables for the address and the key, and the address where none is set.
const SERVICES: [(&str, Protocol, &str, &str, &str); 3] = [
    ("openai", Protocol::OpenAi, "OPENAI_BASE_URL", "OPENAI_API_KEY", "https://api.openai.com/v1"),
    ("anthropic", Protocol::Anthropic, "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "https://api.anthropic.com"),
    ("ollama", Protocol::Ollama, "OLLAMA_HOST", "OLLAMA_API_KEY", "127.0.0.1"),
];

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
    Local(&'a str),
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

    pub fn catalogue(&self) -> Catalogue {
        let plain = |spec: &String| ModelOffer {
            spec: spec.clone(),
            note: String::new(),
            seconds_per_debate: None,
            price: None,
        };
        let mut models: Vec<ModelOffer> = Vec::new();
        for offer in self.config.models.iter().map(plain).chain(torch::built_in_models()) {
            let offer = ModelOffer { price: self.price(&offer.spec), ..offer };
            match models.iter_mut().find(|earlier| earlier.spec == offer.spec) {
                Some(earlier) => *earlier = offer,
                None => models.push(offer),
            }
        }
        Catalogue { models, datasets: crate::datasets::available_names(), device: torch::device().map(str::to_owned) }
    }

    pub fn default_spec(&self) -> Result<String, Refusal> {
        let first = self.catalogue().models.into_iter().next();
        first
            .map(|offer| offer.spec)
            .ok_or_else(|| Refusal::Invalid("this build has no local models: name a model".to_owned()))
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
            Source::Local(_) if self.catalogue().models.iter().all(|offer| offer.spec != spec) => {
                Err(Refusal::Invalid(format!("{spec} is not offered here: add it to `models` in graphmoot.toml")))
            }
            _ => Ok(()),
        }
    }

    /// Tells apart models of one name at different endpoints, and an adapter from what it was before more tuning.
    pub fn identity(&self, spec: &str) -> Result<String, Refusal> {
        Ok(match self.source(spec)? {
            Source::Local(name) => {
                let version = torch::adapter_version(name).map(|written| format!(" {written:?}")).unwrap_or_default();
                format!("local {}{version}", std::fs::canonicalize(name).unwrap_or_else(|_| name.into()).display())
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
            Source::Local(name) => self.torch.load(name, asking.is_interactive, on_progress).await,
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
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let endpoint =
            match (self.config.endpoints.get(provider), SERVICES.iter().find(|service| service.0 == provider)) {
                _ if provider == "local" => return Ok(Source::Local(model)),
                (Some(config), _) => {
                    let key = config
                        .api_key_env
                        .as_deref()
                        .map(|name| variable(name).ok_or_else(|| invalid(format!("{name} is not set"))));
                    Endpoint::new(config.protocol, &config.base_url, key.transpose()?.as_deref())
                        .map_err(|cause| invalid(format!("the endpoint in graphmoot.toml cannot be used: {cause}")))?
                }
                (None, Some(&(_, protocol, address_variable, key_variable, default_address))) => {
                    let (address, key) = (variable(address_variable), variable(key_variable));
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
