//! A panel whose answers and confidences the learner changes, under the rules that real debates use.

use graphmoot_core::gmagent::{Ballot, Tally, entropy};
use graphmoot_core::learn::lesson::Vote;
use leptos::prelude::*;

use super::goal::goal_line;
use crate::components::{Binding, Select, Tone, badge, bar, hint};

const MAX_CONFIDENCE: f64 = 5.0;

pub fn vote_task(vote: Vote, on_done: Callback<()>) -> AnyView {
    let ballots = RwSignal::new(vote.ballots());
    let voters = (0..vote.agents.len()).map(|index| voter_fields(&vote, index, ballots)).collect_view();
    let goal = vote.goal.clone();
    let vote = StoredValue::new(vote);
    let is_met = Memo::new(move |_| vote.read_value().is_met_by(&ballots.read()));
    view! {
        {goal_line(goal, is_met, on_done)}
        <div class="columns">
            <div class="agents">{voters}</div>
            <div class="stack outcome">{move || outcome(&vote.read_value(), &ballots.read())}</div>
        </div>
    }
    .into_any()
}

fn class_name(vote: &Vote, class: usize) -> String {
    vote.classes.get(class).cloned().unwrap_or_default()
}

fn fixed_field(label: &'static str, text: String) -> AnyView {
    view! {
        <p class="field">
            <span>{label}</span>
            <b>{text}</b>
        </p>
    }
    .into_any()
}

fn voter_fields(vote: &Vote, index: usize, ballots: RwSignal<Vec<Ballot>>) -> AnyView {
    let voter = &vote.agents[index];
    let answer = if voter.is_fixed || vote.changes_confidence {
        fixed_field("Answer", class_name(vote, voter.class))
    } else {
        let class =
            Binding::new(move || ballots.read()[index].class, move |class| ballots.write()[index].class = class);
        let options: Vec<(usize, String)> = vote.classes.iter().cloned().enumerate().collect();
        view! { <Select label="Answer" value=class options /> }.into_any()
    };
    let confidence = if voter.is_fixed {
        fixed_field("Confidence", voter.confidence.to_string())
    } else {
        confidence_slider(index, ballots)
    };
    view! {
        <fieldset class="agent">
            <legend>{voter.name.clone()}</legend>
            <div class="row">{answer} {confidence}</div>
        </fieldset>
    }
    .into_any()
}

fn confidence_slider(index: usize, ballots: RwSignal<Vec<Ballot>>) -> AnyView {
    let confidence = move || ballots.read()[index].confidence;
    let slide = move |event| ballots.write()[index].confidence = event_target_value(&event).parse().unwrap_or(1);
    view! {
        <label class="field">
            <span>{move || format!("Confidence {}", confidence())}</span>
            <input type="range" min="1" max="5" prop:value=confidence on:input=slide />
        </label>
    }
    .into_any()
}

fn outcome(vote: &Vote, ballots: &[Ballot]) -> AnyView {
    let tallies = Vote::tally(ballots);
    let winner = Vote::winner(ballots);
    let class_line = |class: usize| {
        let no_votes = Tally { class, votes: 0, summed_confidence: 0, score: 0.0 };
        let tally = tallies.iter().find(|tally| tally.class == class).unwrap_or(&no_votes);
        tally_line(vote, tally, winner == Some(class))
    };
    let verdict = match winner {
        Some(class) => format!("The verdict is {}.", class_name(vote, class)),
        None => "It is a tie, which the GNNs' probabilities would break.".to_owned(),
    };
    let first_entropy = entropy(&vote.ballots());
    let entropy = entropy(ballots);
    let max_entropy = (vote.classes.len().min(vote.agents.len()) as f64).ln();
    let trend = match entropy - first_entropy {
        change if change > 1e-9 => format!(", up from {first_entropy:.2}, so a debate would stop here"),
        change if change < -1e-9 => format!(", down from {first_entropy:.2}: the voters agree more"),
        _ => String::new(),
    };
    view! {
        {hint("Score = share of the votes × their summed confidence")}
        {(0..vote.classes.len()).map(class_line).collect_view()}
        <p id="panel-outcome" role="status">
            {format!("{verdict} Entropy is {entropy:.2}{trend}.")}
        </p>
        {bar("bar entropy", entropy / max_entropy)}
        <p class="row spread muted small">
            <span>"0: all agree"</span>
            <span>{format!("{max_entropy:.2}: evenly split")}</span>
        </p>
    }
    .into_any()
}

fn tally_line(vote: &Vote, tally: &Tally, is_winner: bool) -> AnyView {
    let &Tally { class, votes, summed_confidence, score } = tally;
    let voter_count = vote.agents.len();
    view! {
        <div class="tally">
            <p class="row spread">
                <span>{class_name(vote, class)} " " {is_winner.then(|| badge("winner", Tone::Good))}</span>
                <span class="muted">{format!("{votes}/{voter_count} × {summed_confidence} = {score:.2}")}</span>
            </p>
            {bar("bar", score / (MAX_CONFIDENCE * voter_count as f64))}
        </div>
    }
    .into_any()
}
