//! The run's scores, and its list of conflicts.

use graphmoot_core::graph::NodeId;
use graphmoot_core::panel::Change;
use graphmoot_core::wording::{counted, percent};
use leptos::prelude::*;

use super::Page;
use crate::components::{Table, badge};

#[component]
pub(super) fn Scores(page: Page) -> impl IntoView {
    let training = move || {
        let line = |kind: &graphmoot_core::panel::GnnKind| match page.state.read().training.get(kind) {
            Some(epoch) => vec![
                kind.title().to_owned(),
                format!("{} of {}", epoch.epoch, epoch.epochs),
                epoch.validation_accuracy.map_or("–".to_owned(), percent),
            ],
            None => vec![kind.title().to_owned(), "waiting".to_owned(), "–".to_owned()],
        };
        let header = ["Training", "Epoch", "Validation accuracy"].map(str::to_owned).to_vec();
        view! { <Table rows=[header].into_iter().chain(page.spec.read_value().settings.agents.iter().map(line)).collect() /> }
    };
    let scores = move || {
        let report = page.state.read_untracked().report(&page.data.read_value().dataset);
        let column = |name: &str| match name {
            "gnn_vote" => "GNN vote".to_owned(),
            "final" => "Final".to_owned(),
            agent => agent.to_uppercase(),
        };
        let line = |name: &str, cell: &dyn Fn(&str, graphmoot_core::stats::Scores) -> String| {
            [name.to_owned()]
                .into_iter()
                .chain(report.ordered_scores().map(|(agent, scores)| cell(agent, scores)))
                .collect::<Vec<_>>()
        };
        let rows = vec![
            line(&counted(*report.splits.get("test").unwrap_or(&0), "test node"), &|agent, _| column(agent)),
            line("Micro-F1", &|_, scores| percent(scores.micro_f1)),
            line("Macro-F1", &|_, scores| percent(scores.macro_f1)),
        ];
        let effect = format!(
            "In {}, the panel has fixed {} and broken {}.",
            counted(report.debated, "debate"),
            report.fixed.len(),
            report.broken.len()
        );
        view! { <Table rows /> <p class="muted small" id="effect">{effect}</p> }
    };
    view! { <section class="card" id="scores">{move || if page.milestones.get().0 { scores().into_any() } else { training.into_any() }}</section> }
}

pub(super) fn change_badge(change: Change) -> AnyView {
    match change {
        Change::Fixed => badge("✓ fixed", "good"),
        Change::Broken => badge("✗ broken", "bad"),
        Change::StillRight => badge("still right", ""),
        Change::StillWrong => badge("still wrong", ""),
    }
}

#[component]
pub(super) fn Conflicts(page: Page) -> impl IntoView {
    let conflicts = Memo::new(move |_| page.state.read().conflicts.clone());
    let entry = move |node: NodeId| {
        let state = page.state.read_untracked();
        let opinions: Vec<&str> =
            state.gnns.opinions(node).iter().map(|opinion| state.class_name(opinion.class)).collect();
        let stage = Memo::new(move |_| {
            page.state.with(|state| state.debates.get(&node).map(|debate| debate.decision.is_some()))
        });
        let outcome =
            move || match (stage.get(), page.state.read_untracked().change(&page.data.read_value().dataset, node)) {
                (_, Some(change)) => change_badge(change),
                (Some(true), None) => badge("decided", ""),
                (Some(false), None) if page.is_active.get() => badge("debating", "live"),
                _ => badge("GNN vote", ""),
            };
        view! {
            <li>
                <button aria-pressed=move || (page.shown.get() == Some(node)).to_string() on:click=move |_| page.picked.set(Some(node))>
                    <strong>{page.data.read_value().dataset.nodes[node.index()].id.clone()}</strong>
                    <span class="muted small">{opinions.join(" or ")}</span>
                    {outcome}
                </button>
            </li>
        }
    };
    let list = move || match conflicts.get() {
        None => view! { <p class="empty">"Conflicts appear once the GNNs are trained."</p> }.into_any(),
        Some(nodes) if nodes.is_empty() => {
            view! { <p class="empty">"The GNNs agree on every node to be predicted."</p> }.into_any()
        }
        Some(nodes) => view! { <ul class="conflicts">{nodes.into_iter().map(entry).collect_view()}</ul> }.into_any(),
    };
    let title =
        move || conflicts.read().as_ref().map_or("Conflicts".to_owned(), |nodes| counted(nodes.len(), "conflict"));
    view! { <section class="card"><h2>{title}</h2>{list}</section> }
}
