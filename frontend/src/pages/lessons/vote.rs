//! A panel whose answers and confidences the learner changes, under the rules that real debates use.

use graphmoot_core::gmagent::{Ballot, Tally, entropy};
use graphmoot_core::learn::lesson::{Agent, Vote};
use leptos::prelude::*;

use super::tasks::goal_line;
use crate::components::{Bound, Select, badge};

pub fn vote(vote: Vote, on_done: Callback<()>) -> AnyView {
    let ballots = RwSignal::new(vote.ballots());
    let first_entropy = entropy(&vote.ballots());
    let classes: Vec<(usize, String)> = vote.classes.iter().cloned().enumerate().collect();
    let agent = |(index, agent): (usize, &Agent)| {
        let ballot = move || ballots.read().get(index).copied().unwrap_or(Ballot { class: 0, confidence: 1 });
        let fixed = |label: &'static str, text: String| {
            view! {
                <p class="field">
                    <span>{label}</span>
                    <b>{text}</b>
                </p>
            }
            .into_any()
        };
        let answer = if agent.is_fixed || vote.changes_confidence {
            fixed("Answer", vote.classes.get(agent.class).cloned().unwrap_or_default())
        } else {
            view! {
                <Select
                    label="Answer"
                    value=Bound::new(move || ballot().class, move |class| ballots.write()[index].class = class)
                    options=classes.clone()
                />
            }
            .into_any()
        };
        let slide = move |event| ballots.write()[index].confidence = event_target_value(&event).parse().unwrap_or(1);
        let confidence = if agent.is_fixed {
            fixed("Confidence", agent.confidence.to_string())
        } else {
            view! {
                <label class="field">
                    <span>{move || format!("Confidence {}", ballot().confidence)}</span>
                    <input type="range" min="1" max="5" prop:value=move || ballot().confidence on:input=slide />
                </label>
            }
            .into_any()
        };
        view! {
            <fieldset class="agent">
                <legend>{agent.name.clone()}</legend>
                <div class="row">{answer} {confidence}</div>
            </fieldset>
        }
    };
    let agents = vote.agents.iter().enumerate().map(agent).collect::<Vec<_>>();
    let names = vote.classes.clone();
    let count = vote.agents.len();
    let most_entropy = (names.len().min(count) as f64).ln();
    let outcome = move || {
        let ballots = ballots.read();
        let rows = Vote::tally(&ballots);
        let winner = Vote::winner(&ballots);
        let entropy = entropy(&ballots);
        let name = |class: usize| names.get(class).cloned().unwrap_or_default();
        let line = |class: usize| {
            let none = Tally { class, votes: 0, summed_confidence: 0, score: 0.0 };
            let Tally { votes, summed_confidence, score, .. } =
                *rows.iter().find(|row| row.class == class).unwrap_or(&none);
            view! {
                <div class="tally">
                    <p class="row spread">
                        <span>{name(class)} " " {(winner == Some(class)).then(|| badge("winner", "good"))}</span>
                        <span class="muted">{format!("{votes}/{count} × {summed_confidence} = {score:.2}")}</span>
                    </p>
                    <div class="bar">
                        <div style:width=format!("{}%", 20.0 * score / count as f64)></div>
                    </div>
                </div>
            }
        };
        let trend = match entropy - first_entropy {
            change if change > 1e-9 => format!(", up from {first_entropy:.2}, so a debate would stop here"),
            change if change < -1e-9 => format!(", down from {first_entropy:.2}: the agents agree more"),
            _ => String::new(),
        };
        view! {
            <p class="muted small">"Score = share of the votes × their summed confidence"</p>
            {(0..names.len()).map(line).collect::<Vec<_>>()}
            <p id="panel-outcome" role="status">
                {winner
                    .map_or(
                        "It is a tie, which the GNNs' probabilities would break.".to_owned(),
                        |class| format!("The verdict is {}.", name(class)),
                    )}
                {format!(" Entropy is {entropy:.2}{trend}.")}
            </p>
            <div class="bar entropy">
                <div style:width=format!("{}%", 100.0 * entropy / most_entropy)></div>
            </div>
            <p class="row spread muted small">
                <span>"0: all agree"</span>
                <span>{format!("{most_entropy:.2}: evenly split")}</span>
            </p>
        }
    };
    let goal = vote.goal.clone();
    let is_met = Memo::new(move |_| vote.is_met_by(&ballots.read()));
    view! {
        {goal_line(goal, is_met, on_done)}
        <div class="columns">
            <div class="agents">{agents}</div>
            <div class="stack outcome">{outcome}</div>
        </div>
    }
    .into_any()
}
