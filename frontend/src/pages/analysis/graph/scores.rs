//! The card beside the graph: the progress of training, and then the scores.

use graphmoot_core::dataset::Target;
use graphmoot_core::gmagent::{Agent, AnalysisState, training_plot};
use graphmoot_core::wording::percent;
use leptos::prelude::*;

use crate::components::{Table, text_row};
use crate::pages::analysis::explorer::Explorer;
use crate::pages::analysis::findings::link_test_paragraph;
use crate::pages::analysis::widgets::{plot_drawing, score_table};

pub fn scores(explorer: Explorer) -> impl IntoView {
    let agents_and_epochs = Memo::new(move |_| {
        let state = explorer.state.read();
        let epochs: usize = state.training.values().map(Vec::len).sum();
        (state.gnns.agents.len(), epochs)
    });
    let content = move || {
        let settings = &explorer.spec.read_value().settings;
        match explorer.report.latest() {
            Some(report) => (link_test_paragraph(&report), score_table(&report, settings)).into_any(),
            None => {
                let _ = agents_and_epochs.get();
                training(&explorer.state.read_untracked(), &settings.agents, explorer.is_active.get())
            }
        }
    };
    view! {
        <section class="card" id="scores">
            {explorer.predicts_links().then(|| view! { <h2>"The test"</h2> })}
            {content}
        </section>
    }
}

fn training(state: &AnalysisState, agents: &[Agent], is_active: bool) -> AnyView {
    let score_title = if state.question.target == Target::Link { "Validation AUC" } else { "Validation Micro-F1" };
    let mut rows = vec![text_row(["GNN", "Epoch", score_title])];
    rows.extend(agents.iter().map(|&agent| training_row(state, agent, is_active)));
    let latest_plot = agents.iter().rev().find_map(|&agent| training_plot(state, agent));
    view! {
        <Table rows />
        {latest_plot.as_ref().map(plot_drawing)}
    }
    .into_any()
}

fn training_row(state: &AnalysisState, agent: Agent, is_active: bool) -> Vec<String> {
    let row =
        |stage: &str, score: Option<f64>| text_row([&agent.title(), stage, &score.map_or("–".to_owned(), percent)]);
    if let Some(trained) = state.gnns.agents.iter().find(|trained| trained.agent == agent) {
        let stage = if trained.record.was_reused { "reused" } else { "done" };
        return row(stage, trained.record.validation_score);
    }
    match state.training.get(&agent).and_then(|epochs| epochs.last()) {
        Some(latest) if is_active => row(&latest.epoch.to_string(), latest.validation_score),
        Some(latest) => row(&format!("stopped at {}", latest.epoch), latest.validation_score),
        None if is_active => row("waiting", None),
        None => row("not trained", None),
    }
}
