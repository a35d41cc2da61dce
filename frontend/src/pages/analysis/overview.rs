//! The run as a whole.

use graphmoot_core::gmagent::Report;
use graphmoot_core::wording::{duration, thousands};
use leptos::prelude::*;

use super::findings::{Diagnostics, figure};
use super::page::Page;
use crate::components::{Table, titled_tables};
use crate::server;

/// Each count's name, and its value.
pub fn costs(report: &Report) -> Vec<(&'static str, String)> {
    let count = |count: usize| thousands(count as u64);
    vec![
        ("Conflicts", count(report.conflicts)),
        ("Cases debated", count(report.debated)),
        ("Fixed", count(report.fixed.len())),
        ("Broken", count(report.broken.len())),
        ("Model calls", count(report.llm_calls)),
        ("Input tokens", thousands(report.usage.input_tokens)),
        ("Of those, cached", thousands(report.usage.cached_tokens)),
        ("Output tokens", thousands(report.usage.output_tokens)),
        ("Money", report.effect.cost.money.map_or("no price".to_owned(), |money| format!("{money:.4}"))),
        ("Training", duration(report.training_seconds)),
        ("Debating", duration(report.debate_seconds)),
    ]
}

pub fn card(title: &'static str, id: &'static str, rows: Vec<Vec<String>>) -> impl IntoView {
    view! {
        <section class="card" id=id>
            <h2>{title}</h2>
            <Table rows />
        </section>
    }
}

pub fn view(page: Page) -> AnyView {
    let tables = move |report: Report| {
        let state = page.state.read_untracked();
        let settings = page.spec.read_value().settings.clone();
        let costs = [("What", "How much".to_owned())]
            .into_iter()
            .chain(costs(&report))
            .map(|(name, value)| vec![name.to_owned(), value]);
        let changed = |(title, names): (&'static str, &Vec<String>)| {
            let link = |case| {
                view! {
                    <button class="chip" on:click=move |_| page.go_to(case)>
                        {page.title(case)}
                    </button>
                }
            };
            let cases = state.debates.keys().copied().filter(|&case| names.contains(&page.title(case)));
            (!names.is_empty()).then(|| {
                view! {
                    <h3>{title}</h3>
                    <div class="row tight">{cases.map(link).collect_view()}</div>
                }
            })
        };
        let experts = state.experts_agreement(settings.experts.iter().map(|expert| expert.name.clone()));
        view! {
            <div class="columns">
                <section class="card">
                    <h2>"Scores"</h2>
                    <Table rows=report.table(&settings) />
                    <p class="muted small">{report.findings().join(" ")}</p>
                    {[("Fixed by the panel", &report.fixed), ("Broken by the panel", &report.broken)].map(changed)}
                </section>
                {card("Tokens and cost", "costs", costs.collect())}
            </div>
            {(!report.scores.is_empty())
                .then(|| card(
                    "The final answers on the test cases",
                    "confusion",
                    state.confusion(&page.key.read_untracked()),
                ))}
            <div class="columns">
                {(settings.agents.len() > 1).then(|| card("Which GNNs agree", "agreement", state.agents_agreement()))}
                {(report.llm_calls > 0).then(|| card("Which experts agree", "experts", experts))}
            </div>
        }
    };
    page.once_trained(move || {
        let agents = page.spec.read_value().settings.agents.clone();
        let settled =
            page.is_on_server.then(|| server::resource(format!("api/runs/{}/settled", page.run.read_untracked().id)));
        let curves = agents.into_iter().filter_map(|agent| page.state.read_untracked().training_plot(agent));
        view! {
            {move || page.report.get().map(tables)}
            {move || Some(titled_tables(settled?.get()?.ok().filter(|tables: &Vec<_>| !tables.is_empty())?))}
            <Diagnostics page />
            <div class="figures">
                {curves.map(|plot| view! { <section class="card">{figure(plot)}</section> }).collect_view()}
            </div>
        }
        .into_any()
    })
}
