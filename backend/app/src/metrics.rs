//! What Prometheus scrapes.

use graphmoot_core::api::RunStatus;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use strum::VariantArray;

use crate::store::Store;

pub const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels = Vec<(&'static str, String)>;

pub struct Metrics {
    registry: Registry,
    pub requests: Family<Labels, Histogram>,
    pub runs_ended: Family<Labels, Counter>,
    pub takeovers: Counter,
    runs: Family<Labels, Gauge>,
}

impl Default for Metrics {
    fn default() -> Self {
        let requests =
            Family::<Labels, Histogram>::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 4.0, 8)));
        let runs_ended = Family::default();
        let takeovers = Counter::default();
        let runs = Family::default();
        let mut registry = Registry::with_prefix("graphmoot");
        registry.register(
            "request_seconds",
            "Seconds until the response headers, by route and status",
            requests.clone(),
        );
        registry.register("runs_ended", "Runs that this process ended, by status", runs_ended.clone());
        registry.register("takeovers", "Runs that this process took back from dead workers", takeovers.clone());
        registry.register("runs", "Runs in the database, by status", runs.clone());
        Self { registry, requests, runs_ended, takeovers, runs }
    }
}

impl Metrics {
    pub async fn text(&self, store: &Store) -> anyhow::Result<String> {
        let runs = store.runs().await?;
        let mut text = String::new();
        for status in RunStatus::VARIANTS {
            let count = runs.iter().filter(|run| run.status == *status).count();
            self.runs.get_or_create(&vec![("status", status.to_string())]).set(count as i64);
        }
        prometheus_client::encoding::text::encode(&mut text, &self.registry)?;
        Ok(text)
    }
}
