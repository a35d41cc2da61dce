//! Works the player from a keyboard, or from a presenter's remote, which sends the same keys.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use super::controls::SPEEDS_PERCENT;
use super::player::Player;
use crate::browser::{has_modifier, on_window, target_tag};

pub const KEYS_HELP: &str = "Keys: ← and → step, space plays, + and − set the speed.";

pub fn listen_to_keys(player: Player) {
    // `:focus-visible` cannot tell this, since it starts to match at the first key press.
    let was_clicked = StoredValue::new(false);
    on_window(leptos::ev::mousedown, move |_| was_clicked.set_value(true));
    on_window(leptos::ev::keydown, move |event| {
        if event.key() == "Tab" {
            was_clicked.set_value(false);
        }
        if has_modifier(&event) || belongs_to_target(&event, was_clicked.get_value()) {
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
        // Some browsers work a focused control even though the key's default is prevented.
        if was_clicked.get_value()
            && matches!(target_tag(&event).as_str(), "BUTTON" | "SELECT")
            && let Some(control) = event.target().and_then(|target| target.dyn_into::<HtmlElement>().ok())
        {
            let _ = control.blur();
        }
    });
}

/// Whether the key has a meaning of its own where the focus is. The remote's page keys always work the player.
/// A control that was clicked, and not reached by Tab, keeps its keys only if it is for typing.
fn belongs_to_target(event: &KeyboardEvent, was_clicked: bool) -> bool {
    let Some(target) = event.target().and_then(|target| target.dyn_into::<Element>().ok()) else { return false };
    let fields = if was_clicked { "input:not([type=checkbox]), textarea" } else { "input, select, textarea" };
    let is_in_field = target.matches(fields).unwrap_or(false);
    match event.key().as_str() {
        "PageDown" | "PageUp" => false,
        " " => is_in_field || (!was_clicked && target.tag_name() == "BUTTON"),
        "ArrowDown" | "ArrowUp" => {
            is_in_field || can_scroll(&target) || document().document_element().is_some_and(|page| can_scroll(&page))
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
