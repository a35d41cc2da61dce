//! Each GNN's prediction, and the vote as it stands.

use graphmoot_core::dataset::{Answer, CaseId};
use graphmoot_core::gmagent::{AnyAgent, Opinion, Speaker, Standing, StandingRow, WhatIf};
use graphmoot_core::wording::percent;
use leptos::prelude::*;

use super::player::Player;
use crate::components::speakers::speaker_mark;
use crate::components::{Tone, badge, button};

/// The vote averages probabilities, so it can pick an answer that no GNN ranks first.
pub fn is_vote_no_gnns_own(player: Player, case: CaseId) -> bool {
    let gnns = &player.explorer.state.read_untracked().gnns;
    let vote = gnns.vote(case).answer;
    gnns.opinions(case).into_iter().all(|(_, opinion)| opinion.answer != vote)
}

pub fn gnn_view(player: Player, case: CaseId) -> AnyView {
    let gnns = &player.explorer.state.read_untracked().gnns;
    let title = if gnns.disagree_on(case) { "The GNNs disagree" } else { "The GNNs' answer" };
    // An agent's features are named only where they tell it from another.
    let kinds: Vec<_> = gnns.agents.iter().filter_map(|trained| Some(trained.agent.gnn()?.kind)).collect();
    let name = |agent: &AnyAgent| match agent.gnn() {
        Some(gnn) if kinds.iter().filter(|&&kind| kind == gnn.kind).count() == 1 => gnn.kind.title().to_owned(),
        _ => agent.title(),
    };
    let row = |(agent, opinion): (&AnyAgent, Opinion)| {
        view! {
            <li>
                <span class="muted" title=agent.title()>
                    {name(agent)}
                </span>
                <strong>{player.words(&opinion.answer)}</strong>
                <span class="muted">{percent(opinion.confidence)}</span>
            </li>
        }
    };
    let vote = player.words(&gnns.vote(case).answer);
    let note = is_vote_no_gnns_own(player, case).then(|| format!("Averaged, their probabilities favour {vote}."));
    view! {
        <section class="card stage-gnns" tabindex="0" aria-label="The GNNs">
            <h2>{title}</h2>
            <ul>{gnns.opinions(case).into_iter().map(row).collect_view()}</ul>
            {note.map(|note| view! { <p class="muted">{note}</p> })}
        </section>
    }
    .into_any()
}

pub fn vote_view(player: Player) -> AnyView {
    let standing = Memo::new(move |_| player.read(|stage, step| stage.standing(step)));
    let title = move || match standing.read().round {
        Some(round) => format!("The vote after round {}", round + 1),
        None => "The vote: the GNNs alone".to_owned(),
    };
    let is_imagined = move || player.what_if.get() != WhatIf::default();
    let undo = move || player.explorer.view_state.update(|view_state| view_state.what_if = WhatIf::default());
    let answers = move || standing.get().rows.into_iter().map(|row| row.answer);
    let key = |answer: &Answer| answer.classes().to_vec();
    let has_rest = move || standing.read().rest.is_some();
    let rest = move || percent(standing.read().rest.unwrap_or(0.0));
    view! {
        <section class="card stage-vote" tabindex="0" aria-label="The vote">
            <h2>
                {title} " " {move || is_imagined().then(|| badge("what-if applied", Tone::Accent))}
                {move || (!standing.read().counts).then(|| badge("does not count", Tone::Bad))}
            </h2>
            <Show when=is_imagined>{button("Back to the real vote", undo)}</Show>
            <ul>
                <For each=answers key=key children=move |answer| row_view(player, standing, answer) />
                <Show when=has_rest>
                    <li class="rest muted">
                        <span>"any other answer"</span>
                        <span class="share">{rest}</span>
                    </li>
                </Show>
            </ul>
            <p class="muted">{move || standing.get().rule}</p>
        </section>
    }
    .into_any()
}

/// The row stays in the page while its numbers change, so that its bar can move.
fn row_view(player: Player, standing: Memo<Standing>, answer: Answer) -> AnyView {
    let words = player.words(&answer);
    let row: Memo<StandingRow> =
        Memo::new(move |_| standing.read().rows.iter().find(|row| row.answer == answer).cloned().unwrap_or_default());
    let width = |share: Option<f64>| percent(share.unwrap_or(0.0));
    let gnn_marks =
        move || (0..row.read().gnn_ballots).map(|_| view! { <span class="speaker-mark gnn"></span> }).collect_view();
    let expert_mark = move |expert: usize| {
        let speaker = Speaker::Expert(expert);
        let name = player.explorer.spec.read_value().settings.speaker_name(speaker);
        view! {
            <span class="backer" role="img" title=name.clone() aria-label=name>
                {speaker_mark(speaker)}
            </span>
        }
    };
    view! {
        <li class:leads=move || row.read().leads>
            <span class="answer">{words}</span>
            <span class="backers">
                {gnn_marks} <For each=move || row.get().experts key=|expert| *expert children=expert_mark />
            </span>
            <span class="share">{move || row.read().share.map_or("–".to_owned(), percent)}</span>
            <span class="track">
                <span class="now" style:width=move || width(row.read().share)></span>
                <span
                    class="before"
                    hidden=move || row.read().gnn_share.is_none()
                    style:width=move || width(row.read().gnn_share)
                ></span>
            </span>
            <span class="arithmetic muted">{move || row.get().arithmetic}</span>
        </li>
    }
    .into_any()
}
