//! Lays the stage out: the case on the left, the speakers in the middle, and the vote on the right.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{StageStep, Tour};
use leptos::prelude::*;

use super::controls::controls;
use super::keys::listen_to_keys;
use super::neighbourhood::subject_view;
use super::outcome::{opening_view, verdict_view};
use super::player::Player;
use super::seats::seats_view;
use super::speech::Speech;
use super::tour::tour_view;
use super::vote::{gnn_view, vote_view};
use crate::browser::element_by_id;
use crate::components::{Tone, badge, empty_state};
use crate::pages::analysis::case::what_if_panel;
use crate::pages::analysis::explorer::Explorer;

const SCENE_ID: &str = "stage-scene";

/// Stands in for the explorer's heading, for which the stage has no room.
pub fn stage_heading(explorer: Explorer) -> AnyView {
    let spec = explorer.spec.read_value();
    let date = explorer.run.read_untracked().date().to_owned();
    let origin = spec.model.as_ref().map_or(date.clone(), |model| format!("experts {model} · {date}"));
    let status =
        move || if explorer.is_active.get() { badge("live", Tone::Accent) } else { badge("recorded", Tone::Plain) };
    view! {
        <div class="stage-heading">
            <h1>{format!("GMAgent on {}", spec.dataset_name)}</h1>
            {status}
            <span class="muted">{origin}</span>
        </div>
    }
    .into_any()
}

pub fn stage_tab(explorer: Explorer) -> AnyView {
    explorer.once_trained(move || stage(explorer))
}

fn stage(explorer: Explorer) -> AnyView {
    let tour = Memo::new(move |_| {
        explorer.track_predictions();
        Tour::of(&explorer.state.read_untracked(), &explorer.key.get())
    });
    let live_case = explorer.debate_in_progress().filter(|_| explorer.is_active.get());
    let Some(first_case) = live_case.or(tour.get().cases().first().copied()).or(explorer.shown_case.get()) else {
        return empty_state("There is nothing to debate: the GNNs agree on everything that is to be predicted.");
    };
    let player = Player::new(explorer, tour, first_case);
    listen_to_keys(player);
    let shows_what_if = RwSignal::new(false);
    // A what-if is about the verdict, and at any other step the graph needs its place.
    Effect::new(move || {
        if player.position.read().step() != StageStep::Verdict && shows_what_if.get_untracked() {
            shows_what_if.set(false);
        }
    });
    let case = Memo::new(move |_| player.position.read().case);
    let scene = move || {
        let case = case.get();
        untrack(|| scene(player, case, shows_what_if))
    };
    view! {
        <div class="stage">
            <div id=SCENE_ID tabindex="-1">
                {scene}
            </div>
            {controls(player, shows_what_if)}
            {tour_view(player)}
        </div>
    }
    .into_any()
}

/// Also takes the focus from the link that led here, so that the space bar does not press that again.
fn bring_into_view() {
    let Some(scene) = element_by_id(SCENE_ID) else { return };
    let is_using_controls = matches!(document().query_selector(".stage-controls:focus-within"), Ok(Some(_)));
    if !is_using_controls {
        let _ = scene.focus();
    }
    scene.scroll_into_view();
}

fn scene(player: Player, case: CaseId, shows_what_if: RwSignal<bool>) -> AnyView {
    let step = Memo::new(move |_| player.position.read().step());
    let seats = Memo::new(move |_| player.read(|stage, step| stage.seats(step)));
    let prompt = Memo::new(move |_| {
        player.read(|stage, step| match step {
            StageStep::Turn { round, speaker } => stage.prompt_contents(round, speaker).unwrap_or_default(),
            StageStep::Opening | StageStep::Verdict => Default::default(),
        })
    });
    let current = move || {
        let step = step.get();
        untrack(|| match step {
            StageStep::Opening => opening_view(player, case),
            StageStep::Turn { round, speaker } => Speech { player, round, speaker, seats, prompt }.view(),
            StageStep::Verdict => verdict_view(player, case),
        })
    };
    let has_debate = move || player.position.read().steps.len() > 1;
    let subject_or_what_if = move || {
        let shows_what_if = shows_what_if.get();
        request_animation_frame(bring_into_view);
        untrack(|| if shows_what_if { what_if_card(player, case) } else { subject_view(player, case, prompt) })
    };
    view! {
        {subject_or_what_if}
        <section class="stage-speakers" aria-label="The debate">
            <Show when=has_debate>{seats_view(player, seats, prompt)}</Show>
            <div class="current" aria-live="polite">
                {current}
            </div>
        </section>
        <div class="stage-counts">{gnn_view(player, case)} {vote_view(player)}</div>
    }
    .into_any()
}

fn what_if_card(player: Player, case: CaseId) -> AnyView {
    let panel = what_if_panel(player.explorer, case, player.what_if, player.what_if_scores);
    view! { <section class="card stage-what-if">{panel}</section> }.into_any()
}
