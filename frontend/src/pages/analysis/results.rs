//! The tab with the analysis's results as a whole.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{Report, agent_agreement_table, confusion_table, expert_agreement_table, training_plot};
use graphmoot_core::wording::{TitledTable, duration, thousands};
use leptos::prelude::*;

use super::explorer::Explorer;
use super::findings::{diagnostics, link_test_paragraph};
use super::widgets::{figure, matrix_card, score_table, table_card};
use crate::components::{hint, text_row, titled_tables};
use crate::io::server;

pub fn results_tab(explorer: Explorer) -> AnyView {
    explorer.once_trained(move || {
        let tables = move || explorer.report.latest().map(|report| tables(explorer, &report));
        let diagnostics =
            move || Some(diagnostics(&explorer.report.latest()?, &explorer.spec.read_value().settings.experts));
        view! {
            {tables}
            {explorer.is_on_server.then(|| study_results(explorer))}
            {diagnostics}
            <div class="figures">{training_curves(explorer)}</div>
        }
        .into_any()
    })
}

/// Each count's name, and its value.
pub fn costs(report: &Report) -> Vec<(&'static str, String)> {
    let count = |count: usize| thousands(count as u64);
    let usage = report.usage_total();
    let cached_tokens =
        if usage.is_wholly_unreported() { "not reported".to_owned() } else { thousands(usage.reported.cached_tokens) };
    let money = report.effect.cost.money.map(|money| usage.marked(|_| format!("{money:.4}")));
    vec![
        ("Cases on which the GNNs disagree", count(report.conflicts)),
        ("Cases in doubt", count(report.in_doubt)),
        ("Cases debated", count(report.debated)),
        ("Fixed", count(report.fixed.len())),
        ("Broken", count(report.broken.len())),
        ("Model calls", count(report.llm_calls)),
        ("Input tokens", usage.marked(|usage| thousands(usage.input_tokens))),
        ("Of those, cached", cached_tokens),
        ("Output tokens", usage.marked(|usage| thousands(usage.output_tokens))),
        ("Money", money.unwrap_or_else(|| "no price".to_owned())),
        ("Training time", duration(report.training_seconds)),
        ("Debating time", duration(report.debate_seconds)),
    ]
}

fn tables(explorer: Explorer, report: &Report) -> AnyView {
    let key = explorer.key.get_untracked();
    let state = explorer.state.read_untracked();
    let settings = &explorer.spec.read_value().settings;
    let mut cost_rows = vec![text_row(["Measure", "Amount"])];
    cost_rows.extend(costs(report).iter().map(|(name, value)| text_row([name, value])));
    let confusion = (!key.answers.is_empty()).then(|| {
        matrix_card(
            "Confusion matrix of the final answers on the test cases",
            "confusion",
            confusion_table(&state, &key),
        )
    });
    let agents = (settings.all_agents().len() > 1)
        .then(|| matrix_card("Which GNNs agree", "agreement", agent_agreement_table(&state)));
    let expert_names = settings.experts.iter().map(|expert| expert.name.clone());
    let experts = (report.llm_calls > 0)
        .then(|| matrix_card("Which experts agree", "experts", expert_agreement_table(&state, expert_names)));
    view! {
        <div class="columns">
            <section class="card">
                <h2>"Scores"</h2>
                {link_test_paragraph(report)}
                {score_table(report, settings)}
                {hint(report.findings().join(" "))}
                {case_links(explorer, "Fixed by the panel", &report.fixed)}
                {case_links(explorer, "Broken by the panel", &report.broken)}
            </section>
            {table_card("Tokens and cost", "costs", cost_rows)}
        </div>
        {teaching_card(report)}
        {confusion}
        <div class="columns">{agents} {experts}</div>
    }
    .into_any()
}

fn teaching_card(report: &Report) -> Option<AnyView> {
    let teaching = report.teaching.as_ref()?;
    let count = |name: &str, count: usize| text_row([name, &thousands(count as u64)]);
    let mut rows = vec![
        text_row(["Measure", "Amount"]),
        count("Model-labelled nodes that taught", teaching.labels),
        count("Other nodes changed", teaching.changed),
    ];
    if teaching.gain.is_some() {
        rows.extend([count("Test nodes fixed", teaching.fixed), count("Test nodes broken", teaching.broken)]);
    }
    rows.push(text_row(["Training time", &duration(teaching.training_seconds)]));
    Some(table_card("What the panel taught the GNNs", "teaching", rows))
}

/// A report names cases by their titles.
fn case_links(explorer: Explorer, heading: &'static str, titles: &[String]) -> Option<AnyView> {
    if titles.is_empty() {
        return None;
    }
    let link = |case: CaseId| {
        view! {
            <button class="chip" on:click=move |_| explorer.go_to(case)>
                {explorer.title(case)}
            </button>
        }
    };
    let state = explorer.state.read_untracked();
    let data = explorer.data.get_value();
    let cases =
        state.debates.keys().copied().filter(|&case| titles.contains(&state.question.title(&data.dataset, case)));
    let links = view! {
        <h3>{heading}</h3>
        <div class="row tight">{cases.map(link).collect_view()}</div>
    };
    Some(links.into_any())
}

/// What the workers of any study made of this analysis's debates.
fn study_results(explorer: Explorer) -> impl IntoView {
    let path = format!("api/runs/{}/settled", explorer.run.read_untracked().id);
    let settled = server::resource::<Vec<TitledTable>>(path);
    move || {
        let tables = settled.get()?.ok()?;
        (!tables.is_empty()).then(|| titled_tables(tables))
    }
}

fn training_curves(explorer: Explorer) -> Vec<AnyView> {
    let state = explorer.state.read_untracked();
    let spec = explorer.spec.read_value();
    let plots = spec.settings.agents.iter().filter_map(|&agent| training_plot(&state, agent));
    plots.map(|plot| view! { <section class="card">{figure(plot)}</section> }.into_any()).collect()
}
