//! One case: what it is, where the GNNs stand, its surroundings, and its debate.

use graphmoot_core::dataset::{CaseId, Split};
use graphmoot_core::graph::NodeId;
use graphmoot_core::wording::{clipped, listed, percent};
use leptos::prelude::*;

use super::page::Page;
use super::{discussion, ego};
use crate::components::badge;

/// The table of probabilities has the likeliest classes, and any other that an agent chose.
const LIKELIEST_CLASSES: usize = 3;

fn probabilities(page: Page, case: CaseId) -> impl IntoView {
    let state = page.state.read_untracked();
    let mean = state.gnns.mean_probabilities(case);
    let opinions = state.gnns.opinions(case);
    let mut classes: Vec<usize> = (0..mean.len()).collect();
    classes.sort_by(|&a, &b| mean[b].total_cmp(&mean[a]));
    let is_chosen = |class: usize| opinions.iter().any(|(_, opinion)| opinion.answer.has(class));
    let classes: Vec<usize> = classes
        .into_iter()
        .enumerate()
        .filter(|&(rank, class)| rank < LIKELIEST_CLASSES || is_chosen(class))
        .map(|(_, class)| class)
        .collect();
    let row = |title: String, shares: Vec<f64>| {
        let answer = state.question.target.answer(&shares);
        let cell = |&class: &usize| {
            view! {
                <td class="share" class:chosen=answer.has(class)>
                    {percent(shares[class])}
                    <span class="bar" style:width=percent(shares[class])></span>
                </td>
            }
        };
        view! {
            <tr>
                <th scope="row">{title}</th>
                {classes.iter().map(cell).collect_view()}
            </tr>
        }
    };
    let agents = state.gnns.agents.iter().map(|trained| {
        row(trained.agent.title(), trained.probabilities[case.index()].iter().copied().map(f64::from).collect())
    });
    view! {
        <div class="scrolls" tabindex="0">
            <table class="data" id="probabilities">
                <thead>
                    <tr>
                        <th scope="col">"Probability of"</th>
                        {classes
                            .iter()
                            .map(|&class| view! { <th scope="col">{state.question.class_name(class).to_owned()}</th> })
                            .collect_view()}
                    </tr>
                </thead>
                <tbody>{agents.collect_view()}{row("Their mean".to_owned(), mean.clone())}</tbody>
            </table>
        </div>
    }
}

fn standing(page: Page, case: CaseId) -> String {
    let state = page.state.read_untracked();
    let mut camps: Vec<(String, Vec<String>)> = Vec::new();
    for (agent, opinion) in state.gnns.opinions(case) {
        let answer = state.question.words(&opinion.answer);
        match camps.iter_mut().find(|(own, _)| *own == answer) {
            Some((_, agents)) => agents.push(agent.title()),
            None => camps.push((answer, vec![agent.title()])),
        }
    }
    let vote = state.question.words(&state.gnns.vote(case).answer);
    let views = match camps.len() {
        1 => format!("The GNNs agree on {vote}"),
        _ => {
            let camp = |(answer, agents): &(String, Vec<String>)| {
                format!("{} {} {answer}", listed(agents), if agents.len() == 1 { "says" } else { "say" })
            };
            format!(
                "The GNNs disagree: {}. Their vote is {vote}",
                camps.iter().map(camp).collect::<Vec<_>>().join("; ")
            )
        }
    };
    match state.split(case) {
        Split::Train if state.question.is_for_validation(case) => {
            format!("{views}. This node's label was hidden from them.")
        }
        Split::Train => format!("{views}. They were trained on this node."),
        _ if state.gnns.calibration.is_some() => {
            format!("{views}, with a risk of {} that it is wrong.", percent(state.gnns.risk(case)))
        }
        _ => format!("{views}."),
    }
}

pub fn view(page: Page, case: CaseId) -> AnyView {
    let state = page.state.read_untracked();
    let data = page.data.get_value();
    let nodes = state.question.nodes(case);
    let text = |(node, letter): (&NodeId, &str)| {
        let lead = [(nodes.len() > 1).then_some(letter), data.dataset.node_types.name(node.index())];
        let lead: String = lead.into_iter().flatten().map(|word| format!("{word} · ")).collect();
        view! {
            <p>
                <span class="muted">{lead}</span>
                {clipped(&data.dataset.nodes[node.index()].text, 1500)}
            </p>
        }
    };
    let own_label = || {
        Some(data.dataset.nodes[nodes[0].index()].labels.join(", "))
            .filter(|label| nodes.len() == 1 && !label.is_empty())
    };
    let truth = page
        .key
        .read_untracked()
        .words(case)
        .or_else(|| Some(state.question.words(state.trial_answer(case)?)))
        .or_else(own_label);
    let is_opened = Memo::new(move |_| page.state.read().debates.contains_key(&case));
    view! {
        <section class="card" id="case">
            <div class="row">
                <h2 id="case-title" tabindex="-1">
                    {page.title(case)}
                </h2>
                {badge(
                    if state.trial_answer(case).is_some() {
                        "in the trial".to_owned()
                    } else {
                        state.split(case).to_string()
                    },
                    "",
                )}
                {truth.map(|truth| badge(format!("true answer: {truth}"), "live"))}
            </div>
            {nodes.iter().zip(["A", "B"]).map(text).collect_view()}
            <p>
                <strong>{standing(page, case)}</strong>
            </p>
            {probabilities(page, case)}
            {move || {
                let _ = is_opened.get();
                untrack(|| ego::view(page, case))
            }}
        </section>
        {discussion::view(page, case)}
    }
    .into_any()
}
