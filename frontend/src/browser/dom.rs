//! Finds elements, and listens to events.

use leptos::ev::EventDescriptor;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent};

/// Listens on the window for as long as the calling component is shown.
pub fn on_window<E>(event: E, handler: impl Fn(E::EventType) + 'static)
where
    E: EventDescriptor + 'static,
    E::EventType: JsCast,
{
    let listener = window_event_listener(event, handler);
    on_cleanup(move || listener.remove());
}

pub fn element_by_id(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id).map(JsCast::unchecked_into)
}

/// The element whose listener is running.
pub fn current_target(event: &Event) -> Option<Element> {
    event.current_target().map(JsCast::unchecked_into)
}

/// The tag of the element that the event happened on, in capitals.
pub fn target_tag(event: &Event) -> String {
    let element = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    element.map(|element| element.tag_name()).unwrap_or_default()
}

/// Whether Ctrl, Alt or Meta is held, so that the key is probably one of the browser's shortcuts.
pub fn has_modifier(event: &KeyboardEvent) -> bool {
    event.ctrl_key() || event.meta_key() || event.alt_key()
}
