//! Works the player from a keyboard, or from a presenter's remote, which sends the same keys.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

use super::controls::SPEEDS_PERCENT;
use super::player::Player;
use crate::browser::{has_modifier, on_window, target_tag};

pub const KEYS_HELP: &str = "Keys: ← and → step, space plays, + and − set the speed.";

pub fn listen_to_keys(player: Player) {
    on_window(leptos::ev::keydown, move |event| {
        if has_modifier(&event) || belongs_to_target(&event) {
            return;
        }
        match event.key().as_str() {
            "ArrowRight" | "ArrowDown" | "PageDown" => player.forward(),
            "ArrowLeft" | "ArrowUp" | "PageUp" => player.back(),
            // A remote's key for a blank screen sends "b" or a full stop.
            " " | "b" | "B" | "." => player.toggle_playing(),
            "Home" => player.pause_at(0),
            "End" => player.pause_at_end(),
            "+" | "=" => change_speed(player, 1),
            "-" => change_speed(player, -1),
            _ => return,
        }
        event.prevent_default();
    });
}

/// Whether the key has a meaning of its own where the focus is. The remote's page keys always work the player.
fn belongs_to_target(event: &KeyboardEvent) -> bool {
    let tag = target_tag(event);
    let is_in_field = ["INPUT", "SELECT", "TEXTAREA"].contains(&tag.as_str());
    match event.key().as_str() {
        "PageDown" | "PageUp" => false,
        " " => is_in_field || tag == "BUTTON",
        "ArrowDown" | "ArrowUp" => {
            let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
            is_in_field || target.into_iter().chain(document().document_element()).any(|element| can_scroll(&element))
        }
        _ => is_in_field,
    }
}

fn can_scroll(element: &Element) -> bool {
    element.scroll_height() > element.client_height() + 1
}

fn change_speed(player: Player, notches: isize) {
    let current = SPEEDS_PERCENT.iter().position(|&speed| speed == player.speed_percent.get_untracked());
    if let Some(&speed) = current.and_then(|current| SPEEDS_PERCENT.get(current.checked_add_signed(notches)?)) {
        player.speed_percent.set(speed);
    }
}
