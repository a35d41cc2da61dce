//! A case's text, its true answer, and what the GNNs make of it.

use graphmoot_core::dataset::{CaseId, Dataset, Split, Target};
use graphmoot_core::gmagent::{AnalysisState, link_probability, link_verdict};
use graphmoot_core::graph::NodeId;
use graphmoot_core::wording::{clipped, listed, percent};
use leptos::prelude::*;

use super::debate::debate_card;
use super::ego::ego_view;
use super::final_label::final_label_view;
use crate::components::{Tone, badge, column_headings, hint, joined};
use crate::pages::analysis::explorer::Explorer;
use crate::pages::analysis::widgets::pair_role;

/// The table of probabilities has this many of the likeliest classes, and any other that an agent chose.
const LIKELIEST_CLASSES: usize = 3;

pub fn case_view(explorer: Explorer, case: CaseId) -> AnyView {
    let data = explorer.data.get_value();
    let truth = move || explorer.true_answer(case).map(|truth| badge(format!("true answer: {truth}"), Tone::Accent));
    let state = explorer.state.read_untracked();
    let nodes = state.question.nodes(case);
    let split = match state.trial_answer(case) {
        Some(_) => "in the trial".to_owned(),
        None if explorer.predicts_links() => pair_role(&state, case).to_owned(),
        None => state.split(case).to_string(),
    };
    view! {
        <section class="card" id="case">
            <div class="row">
                <h2 id="case-title" tabindex="-1">
                    {explorer.title(case)}
                </h2>
                {badge(split, Tone::Plain)}
                {truth}
            </div>
            {node_texts(&data.dataset, &nodes)}
            {final_label_view(explorer, case)}
            {explorer.predicts_links().then(|| pair_answer(explorer, case))}
            <p>
                <strong>{gnn_summary(&state, case)}</strong>
            </p>
            {probabilities(&state, case)}
            {move || taught_vote(explorer, case).map(hint)}
            {ego_view(explorer, case)}
        </section>
        {debate_card(explorer, case)}
    }
    .into_any()
}

/// What is known of the pair, and its final answer.
fn pair_answer(explorer: Explorer, case: CaseId) -> AnyView {
    let text = move || {
        explorer.track_predictions();
        let truth = explorer.key.read_untracked().answers.get(&case).map(|truth| truth.is_link());
        let state = explorer.state.read_untracked();
        let origin = match truth {
            Some(true) => "The two have a real edge, which was hidden from the models to test them.",
            Some(false) => "The two have no edge, and were mixed in with the hidden edges to test the models.",
            None if state.question.is_given_link(case) => "The data has this edge, which was hidden from the models.",
            None if state.question.is_for_validation(case) => "This pair was held out to tune the models.",
            None => "You asked whether the two are linked.",
        };
        let opinion = state.prediction(case).opinion;
        let probability = percent(link_probability(&opinion));
        format!("{origin} The answer is “{}”: the probability of a link is {probability}.", link_verdict(&opinion))
    };
    view! { <p class="note">{text}</p> }.into_any()
}

fn node_texts(dataset: &Dataset, nodes: &[NodeId]) -> AnyView {
    let paragraph = |(node, letter): (&NodeId, &str)| {
        let mut prefix = String::new();
        if nodes.len() > 1 {
            prefix += &format!("{letter} · ");
        }
        if let Some(node_type) = dataset.node_types.name(node.index()) {
            prefix += &format!("{node_type} · ");
        }
        view! {
            <p>
                <span class="muted">{prefix}</span>
                {clipped(&dataset.nodes[node.index()].text, 1500)}
            </p>
        }
    };
    nodes.iter().zip(["A", "B"]).map(paragraph).collect_view().into_any()
}

/// Each answer that an agent gives, with the agents that give it.
fn agents_by_answer(state: &AnalysisState, case: CaseId) -> Vec<(String, Vec<String>)> {
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    for (agent, opinion) in state.gnns.opinions(case) {
        let answer = state.question.phrase(&opinion.answer);
        match groups.iter_mut().find(|(other, _)| *other == answer) {
            Some((_, agents)) => agents.push(agent.title()),
            None => groups.push((answer, vec![agent.title()])),
        }
    }
    groups
}

fn gnn_summary(state: &AnalysisState, case: CaseId) -> String {
    let groups = agents_by_answer(state, case);
    let vote = state.question.phrase(&state.gnns.vote(case).answer);
    let vote = if state.question.target == Target::Link { format!("“{vote}”") } else { vote };
    let clause = |(answer, agents): &(String, Vec<String>)| {
        let verb = if agents.len() == 1 { "says" } else { "say" };
        format!("{} {verb} {answer}", listed(agents))
    };
    let answers = match groups.len() {
        1 => format!("The GNNs agree on {vote}"),
        _ => format!("The GNNs disagree: {}. Their vote is {vote}", joined(groups.iter().map(clause), "; ")),
    };
    match state.split(case) {
        Split::Train if state.question.is_for_validation(case) => {
            format!("{answers}. This node's label was hidden from them.")
        }
        Split::Train => format!("{answers}. They were trained on this node."),
        _ => format!("{answers}, with a confidence of {}.", percent(state.calibrated_vote(case).confidence)),
    }
}

/// The card's other figures are from the first training.
fn taught_vote(explorer: Explorer, case: CaseId) -> Option<String> {
    explorer.track_predictions();
    let state = explorer.state.read_untracked();
    if !state.is_decided_by_taught_agents(case) {
        return None;
    }
    let vote = state.prediction(case).opinion;
    Some(format!(
        "That was before the GNNs learnt from the panel's answers. Their vote is now {}, with a confidence of {}.",
        state.question.phrase(&vote.answer),
        percent(vote.confidence)
    ))
}

/// Likeliest first.
fn classes_to_show(state: &AnalysisState, case: CaseId, combined: &[f64]) -> Vec<usize> {
    let opinions = state.gnns.opinions(case);
    let is_chosen = |class: &usize| opinions.iter().any(|(_, opinion)| opinion.answer.has(*class));
    let mut classes: Vec<usize> = (0..combined.len()).collect();
    classes.sort_by(|&a, &b| combined[b].total_cmp(&combined[a]));
    let unlikely = classes.split_off(LIKELIEST_CLASSES.min(combined.len()));
    classes.extend(unlikely.into_iter().filter(is_chosen));
    classes
}

fn probabilities(state: &AnalysisState, case: CaseId) -> AnyView {
    let combined = state.gnns.vote_probabilities(case);
    let classes = classes_to_show(state, case, &combined);
    let mut header = vec!["Probability of".to_owned()];
    header.extend(classes.iter().map(|&class| state.question.class_phrase(class)));
    let mut rows = Vec::new();
    for trained in &state.gnns.agents {
        if trained.abstains_on(case) {
            rows.push(abstention_row(trained.agent.title(), classes.len()));
            continue;
        }
        let shares: Vec<f64> = trained.probabilities[case.index()].iter().copied().map(f64::from).collect();
        rows.push(probability_row(state, trained.agent.title(), &shares, &classes));
    }
    rows.push(probability_row(state, "Their vote".to_owned(), &combined, &classes));
    view! {
        <div class="scrolls" tabindex="0">
            <table class="data" id="probabilities">
                <thead>
                    <tr>{column_headings(header)}</tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn abstention_row(title: String, columns: usize) -> AnyView {
    view! {
        <tr>
            <th scope="row">{title}</th>
            <td class="muted" colspan=columns>
                "no opinion"
            </td>
        </tr>
    }
    .into_any()
}

fn probability_row(state: &AnalysisState, title: String, shares: &[f64], classes: &[usize]) -> AnyView {
    let answer = state.question.target.answer(shares);
    let cell = |&class: &usize| {
        view! {
            <td class="share" class:chosen=answer.has(class)>
                {percent(shares[class])}
                <span class="share-bar" style:width=percent(shares[class])></span>
            </td>
        }
    };
    view! {
        <tr>
            <th scope="row">{title}</th>
            {classes.iter().map(cell).collect_view()}
        </tr>
    }
    .into_any()
}
