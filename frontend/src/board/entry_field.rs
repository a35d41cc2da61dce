//! A text field of the toolbar, which the drawing and the matrix can hand the focus to.

use leptos::html::Input;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::state::{Board, Field};

/// Enter runs `submit`. Enter and Escape both give the focus back to the view that it came from.
pub fn entry_field(board: Board, field: Field, text: RwSignal<String>, submit: impl Fn() + 'static) -> AnyView {
    let input = NodeRef::<Input>::new();
    let origin = StoredValue::new_local(None::<HtmlElement>);
    Effect::new(move || {
        let Some(input) = input.get().filter(|_| board.wanted_field.get() == Some(field)) else { return };
        board.wanted_field.set(None);
        // An SVG element takes the focus by the same method.
        origin.set_value(document().active_element().map(JsCast::unchecked_into));
        // The text may have changed a moment ago, and must be in the field before it is selected.
        request_animation_frame(move || {
            let _ = input.focus();
            input.select();
        });
    });
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "Enter" if !event.is_composing() => submit(),
            "Escape" => {}
            _ => return,
        }
        if let Some(origin) = origin.try_update_value(Option::take).flatten() {
            let _ = origin.focus();
        }
    };
    let (label, class) = if field == Field::Weight { ("Weight", "weight") } else { ("Name", "") };
    view! {
        <label class="field">
            <span>{label}</span>
            <input
                class=class
                node_ref=input
                autocomplete="off"
                enterkeyhint="done"
                prop:value=text
                on:input=move |event| text.set(event_target_value(&event))
                on:keydown=on_key
            />
        </label>
    }
    .into_any()
}
