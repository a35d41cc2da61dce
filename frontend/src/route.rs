//! Hash routes, which work under any path and with no server behind them.

use graphmoot_core::api::{Run, RunSpec};
use leptos::prelude::window;

#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Start,
    Playground,
    Analyses,
    Analysis(String),
    Benchmarks,
    Benchmark(String),
    Unknown,
}

impl Route {
    pub fn current() -> Self {
        let hash = window().location().hash().unwrap_or_default();
        let is_id = |id: &str| id.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-');
        match hash.split(['#', '/']).filter(|part| !part.is_empty()).collect::<Vec<_>>()[..] {
            [] => Self::Start,
            ["playground"] => Self::Playground,
            ["analyses"] => Self::Analyses,
            ["analyses", id] if is_id(id) => Self::Analysis(id.to_owned()),
            ["benchmarks"] => Self::Benchmarks,
            ["benchmarks", id] if is_id(id) => Self::Benchmark(id.to_owned()),
            _ => Self::Unknown,
        }
    }

    pub fn of(run: &Run) -> Self {
        match run.spec {
            RunSpec::Analysis(_) => Self::Analysis(run.id.clone()),
            RunSpec::Benchmark(_) | RunSpec::Imported { .. } => Self::Benchmark(run.id.clone()),
        }
    }

    pub fn href(&self) -> String {
        match self {
            Self::Start | Self::Unknown => "#/".to_owned(),
            Self::Playground => "#/playground".to_owned(),
            Self::Analyses => "#/analyses".to_owned(),
            Self::Analysis(id) => format!("#/analyses/{id}"),
            Self::Benchmarks => "#/benchmarks".to_owned(),
            Self::Benchmark(id) => format!("#/benchmarks/{id}"),
        }
    }

    pub fn open(&self) {
        let _ = window().location().set_hash(&self.href());
    }

    pub fn section(&self) -> Self {
        match self {
            Self::Analysis(_) => Self::Analyses,
            Self::Benchmark(_) => Self::Benchmarks,
            other => other.clone(),
        }
    }

    pub fn title(&self) -> &'static str {
        match self {
            Self::Start | Self::Unknown => "Start",
            Self::Playground => "Playground",
            Self::Analyses | Self::Analysis(_) => "Debates",
            Self::Benchmarks | Self::Benchmark(_) => "Benchmark",
        }
    }
}
