//! The search and the filters of the Runs page, which its address holds.

use std::collections::BTreeSet;

use graphmoot_core::api::{RunFilter, RunKind, RunStatus};
use graphmoot_core::names::Named;
use leptos::prelude::*;
use strum::VariantArray;
use web_sys::UrlSearchParams;

use crate::browser::AddressState;
use crate::components::{Binding, GrowingText, LiveRuns, Select, bind_field};
use crate::io::server;

impl AddressState for RunFilter {
    type Place = ();

    fn place(&self) {}

    fn from_query(query: &str) -> Self {
        let Ok(pairs) = UrlSearchParams::new_with_str(query) else { return Self::default() };
        Self {
            search: pairs.get("search"),
            kind: pairs.get("kind").and_then(|name| RunKind::from_name(&name).ok()),
            status: pairs.get("status").and_then(|name| RunStatus::from_name(&name).ok()),
            model: pairs.get("model"),
        }
    }

    fn to_query(&self) -> String {
        let values = [
            ("search", self.search.as_deref()),
            ("kind", self.kind.map(Named::name)),
            ("status", self.status.map(Named::name)),
            ("model", self.model.as_deref()),
        ];
        let pairs: Vec<_> = values.into_iter().filter_map(|(key, value)| Some((key, value?.to_owned()))).collect();
        server::query(&pairs)
    }
}

pub fn filter_fields(filter: RwSignal<RunFilter>, runs: LiveRuns) -> AnyView {
    let search = Binding::new(
        move || filter.read().search.clone().unwrap_or_default(),
        move |text: String| filter.write().search = Some(text).filter(|text| !text.is_empty()),
    );
    let kinds = vec![
        (None, "any kind".to_owned()),
        (Some(RunKind::Analysis), "analyses".to_owned()),
        (Some(RunKind::Benchmark), "benchmark runs".to_owned()),
    ];
    let mut statuses = vec![(None, "any status".to_owned())];
    statuses.extend(RunStatus::VARIANTS.iter().map(|&status| (Some(status), status.to_string())));
    let models = Memo::new(move |_| model_options(filter, runs));
    view! {
        <div class="row fields run-filters" role="search">
            <GrowingText label="Search" value=search placeholder="a name, graph, model, date or id" is_search=true />
            <Select label="Kind" value=bind_field!(filter.kind) options=kinds />
            <Select label="Status" value=bind_field!(filter.status) options=statuses />
            <Select label="Model" value=bind_field!(filter.model) options=models />
        </div>
    }
    .into_any()
}

/// The chosen model is on offer even if no run has it, so that the field always says what is filtered.
fn model_options(filter: RwSignal<RunFilter>, runs: LiveRuns) -> Vec<(Option<String>, String)> {
    let all_runs = runs.matching(|_| true);
    let chosen = filter.read().model.clone();
    let used = all_runs.iter().map(|run| run.spec.model().unwrap_or(RunFilter::NO_MODEL));
    let models: BTreeSet<&str> = used.chain(chosen.as_deref()).collect();
    let mut options = vec![(None, "any model".to_owned())];
    for model in models {
        let text = if model == RunFilter::NO_MODEL { "GNNs only" } else { model };
        options.push((Some(model.to_owned()), text.to_owned()));
    }
    options
}
