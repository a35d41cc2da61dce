//! The embed view: a graph, an exercise or a lesson inside another site's page.
//!
//! Any site may frame it, so `start.js` loads for it no entry that holds a teacher's class or acts for the owner.

use leptos::prelude::*;

use crate::browser::Route;
use crate::components::error_message;

pub fn with_link_to_site(content: AnyView) -> AnyView {
    view! {
        {content}
        <a class="small way-out" href=Route::current().url() target="_blank" rel="noopener">
            "Open in Graphmoot"
        </a>
    }
    .into_any()
}

pub fn refusal() -> AnyView {
    with_link_to_site(error_message("Only a graph, an exercise or a lesson can be shown inside another page."))
}
