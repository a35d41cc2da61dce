//! Works the tab from a keyboard. Letters search the classes, so no command is a letter.

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::queue::LabelQueue;
use super::updater::Updater;
use crate::browser::{has_modifier, on_window, target_tag};
use crate::pages::analysis::class_picker::ClassPicker;

pub const KEYS_HELP: &str = "Keys: Enter confirms, a digit picks a class, typing or / searches, → skips, ← undoes, \
    and Ctrl+Enter updates.";

/// A held key must not label node after node.
fn is_command(event: &KeyboardEvent) -> bool {
    let is_typing = matches!(target_tag(event).as_str(), "INPUT" | "TEXTAREA" | "SELECT");
    !is_typing && !event.repeat() && !event.default_prevented()
}

pub fn listen_to_queue_keys(queue: LabelQueue, updater: Updater) {
    on_window(leptos::ev::keydown, move |event| {
        if !is_command(&event) {
            return;
        }
        let is_plain = !has_modifier(&event);
        let has_control = event.ctrl_key() || event.meta_key();
        match event.key().as_str() {
            "Enter" if has_control => updater.start(),
            "z" if has_control => queue.undo(),
            "ArrowLeft" if is_plain => queue.undo(),
            "ArrowRight" if is_plain => queue.skip(),
            _ => return,
        }
        event.prevent_default();
    });
}

/// A link or a button that kept the focus after a click would take the Enter that is meant to confirm.
pub fn release_focus_after_clicks() {
    on_window(leptos::ev::click, |event| {
        let is_by_pointer = event.detail() > 0;
        let Some(target) = event.target().and_then(|target| target.dyn_into::<HtmlElement>().ok()) else { return };
        if is_by_pointer && target.matches("a[download], #labelling :is(button, summary)") == Ok(true) {
            let _ = target.blur();
        }
    });
}

pub fn listen_to_picker_keys(picker: ClassPicker) {
    on_window(leptos::ev::keydown, move |event| {
        if !is_command(&event) || has_modifier(&event) {
            return;
        }
        let key = event.key();
        let is_on_control = matches!(target_tag(&event).as_str(), "BUTTON" | "A" | "SUMMARY");
        match key.parse::<char>() {
            Ok(digit @ '0'..='9') => picker.pick((digit as usize - '0' as usize + 9) % 10),
            Ok('/') => picker.start_search(),
            // The letter is then typed into the field.
            Ok(letter) if letter.is_alphabetic() => return picker.start_search(),
            _ if key == "Enter" && !is_on_control => picker.pick_match_or_confirm(),
            _ => return,
        }
        event.prevent_default();
    });
}
