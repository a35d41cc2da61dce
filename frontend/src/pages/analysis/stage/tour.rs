//! The tour's stops, each with how common its kind of debate is.

use graphmoot_core::gmagent::{Tour, TourKind, TourStop};
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use super::keys::KEYS_HELP;
use super::player::Player;

/// Completes "Next: a debate in which …".
pub fn kind_in_words(kind: TourKind) -> &'static str {
    match kind {
        TourKind::Fixed => "the panel fixed a wrong answer",
        TourKind::Broken => "the panel broke a right answer",
        TourKind::ChangedMind => "an expert changed its mind",
    }
}

pub fn tour_view(player: Player) -> AnyView {
    let content = move || {
        let stops: Vec<TourStop> = player.tour.get().stops.into_iter().filter(|stop| stop.out_of > 0).collect();
        let rule = if stops.is_empty() { "A tour of the debates appears once some have ended." } else { Tour::RULE };
        view! {
            {stops.into_iter().map(|stop| stop_button(player, stop)).collect_view()}
            <p class="muted">{rule} <span class="keys">" " {KEYS_HELP}</span></p>
        }
    };
    view! {
        <nav class="stage-tour" aria-label="The tour">
            {content}
        </nav>
    }
    .into_any()
}

fn stop_button(player: Player, TourStop { kind, case, count, out_of }: TourStop) -> AnyView {
    let (symbol, class, title) = match kind {
        TourKind::Fixed => ("✓", "good", "Fixed"),
        TourKind::Broken => ("✗", "bad", "Broken"),
        TourKind::ChangedMind => ("⇄", "live", "A change of mind"),
    };
    let example = match case {
        Some(case) => player.explorer.title(case),
        None if count == 0 => "none".to_owned(),
        None => "shown already".to_owned(),
    };
    let current = move || (Some(player.position.read().case) == case).then_some("true");
    let play = move |_| {
        if let Some(case) = case {
            player.explorer.go_to_stage(case);
        }
    };
    view! {
        <button type="button" title=kind_in_words(kind) disabled=case.is_none() aria-current=current on:click=play>
            <span class=format!("symbol {class}") aria-hidden="true">
                {symbol}
            </span>
            <strong>{format!("{title}: {example}")}</strong>
            <span class="muted">{format!("{count} of {}", counted(out_of, "debate"))}</span>
        </button>
    }
    .into_any()
}
