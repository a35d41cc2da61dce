//! Whether the pages are laid out for a projector. `start.js` turns that on and off.

use leptos::ev::Custom;
use leptos::prelude::*;
use web_sys::Event;

use super::dom::on_window;

pub fn is_presenting() -> bool {
    document().document_element().is_some_and(|page| page.class_list().contains("presenting"))
}

/// Follows [`is_presenting`] for as long as the calling component is shown.
pub fn presenting_signal() -> Signal<bool> {
    let presenting = RwSignal::new(is_presenting());
    on_window(Custom::<Event>::new("presentchange"), move |_| presenting.set(is_presenting()));
    presenting.into()
}
