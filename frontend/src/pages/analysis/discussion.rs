//! One conflict: the node, the GNNs' opinions, the rounds and the vote.

use graphmoot_core::graph::NodeId;
use graphmoot_core::panel::{Decision, Speaker, entropy};
use graphmoot_core::wording::{clipped, percent};
use leptos::prelude::*;

use super::Page;
use super::conflicts::change_badge;
use super::turn::TurnCard;
use crate::components::{Table, badge};

#[component]
pub(super) fn Discussion(page: Page, node: NodeId) -> impl IntoView {
    let (state, data) = (page.state.read_untracked(), page.data.get_value());
    let subject = &data.dataset.nodes[node.index()];
    let opinion = |opinion: graphmoot_core::panel::GnnOpinion| {
        badge(
            format!("{}: {}, {}", opinion.kind.title(), state.class_name(opinion.class), percent(opinion.probability)),
            "",
        )
    };
    let description =
        Memo::new(move |_| page.state.read().debates.get(&node).map(|debate| debate.evidence.description.clone()));
    let round_count = Memo::new(move |_| page.state.read().debates.get(&node).map_or(0, |debate| debate.rounds.len()));
    let decision = Memo::new(move |_| page.state.read().decision(node).cloned());
    let evidence = move || match description.get() {
        Some(text) => {
            view! { <details><summary>"What the experts were shown"</summary><pre>{text}</pre></details> }.into_any()
        }
        None => {
            let state = page.state.read_untracked();
            let waits = page.is_active.get() && state.agenda(&page.spec.read_value().settings).contains(&node);
            let lead =
                if waits { "This conflict awaits its turn. Until then" } else { "This conflict was not debated, so" };
            view! { <p class="empty">{format!("{lead} the GNN vote stands: {}.", state.class_name(state.gnns.vote(node).0))}</p> }.into_any()
        }
    };
    view! {
        <section class="card" id="discussion">
            <div class="row">
                <h2>{subject.id.clone()}</h2>
                {state.gnns.opinions(node).into_iter().map(opinion).collect_view()}
                {subject.label.as_ref().map(|label| badge(format!("true label: {label}"), "live"))}
            </div>
            <p>{clipped(&subject.text, 600)}</p>
            {evidence}
            <For each=move || 0..round_count.get() key=|round| *round let:round><RoundRow page node round /></For>
            {move || decision.get().map(|decision| view! { <Verdict page node decision /> })}
        </section>
    }
}

#[component]
fn RoundRow(page: Page, node: NodeId, round: usize) -> impl IntoView {
    let expert_count = page.spec.read_value().settings.experts.len();
    let disagreement = Memo::new(move |_| {
        let (state, spec) = (page.state.read(), page.spec.read_value());
        let held = state.debates.get(&node)?.rounds.get(round).filter(|held| !held.summary.attempts.is_empty())?;
        Some(format!("entropy {:.2}", entropy(&state.case(node, &spec.settings).ballots(held))))
    });
    let speakers = (0..expert_count).map(Speaker::Expert).chain([Speaker::Summary]);
    view! {
        <div class="row">
            <h3>{if round == 0 { "First opinions".to_owned() } else { format!("Reflection {round}") }}</h3>
            <span class="muted small" title="Over all agents' answers: 0 when they all agree">{disagreement}</span>
        </div>
        <div class="round">{speakers.map(|speaker| view! { <TurnCard page node round speaker /> }).collect_view()}</div>
    }
}

#[component]
fn Verdict(page: Page, node: NodeId, decision: Decision) -> impl IntoView {
    let state = page.state.read_untracked();
    let voters: u32 = decision.tally.iter().map(|row| row.votes).sum();
    let line = |row: &graphmoot_core::panel::Tally| {
        vec![
            state.class_name(row.class).to_owned(),
            format!("{} of {voters}", row.votes),
            row.summed_confidence.to_string(),
            format!("{:.2}", row.score),
        ]
    };
    let header = ["Answer", "Share of the votes", "× summed confidence", "= score"].map(str::to_owned).to_vec();
    let rows: Vec<Vec<String>> = [header].into_iter().chain(decision.tally.iter().map(line)).collect();
    view! {
        <div class="decision stack">
            <div class="row">
                <h3>{format!("The vote: {}", state.class_name(decision.class))}</h3>
                {state.change(&page.data.read_value().dataset, node).map(change_badge)}
                <span class="muted">{decision.stop_reason.meaning()} " Each GNN votes with a confidence of 5."</span>
            </div>
            {(rows.len() > 1).then(|| view! { <Table rows /> })}
        </div>
    }
}
