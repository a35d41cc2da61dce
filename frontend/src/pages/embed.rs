//! The embed view: a graph, an exercise or a lesson inside another site's page.

use leptos::prelude::*;

use super::{lessons, playground, teach};
use crate::browser::Route;
use crate::components::error_message;

/// Any site may frame this view, so it shows no page that holds a teacher's class or can act for the server's owner.
pub fn page(route: Route) -> AnyView {
    let content = match route.clone() {
        Route::Playground(code) => playground::embedded(code),
        Route::Exercises(code) => teach::exercises(&code),
        Route::Lessons => lessons::list(),
        Route::Lesson { id, step } => lessons::lesson(id, step),
        _ => error_message("Only a graph, an exercise or a lesson can be shown inside another page."),
    };
    view! {
        {content}
        <a class="small way-out" href=route.url() target="_blank" rel="noopener">
            "Open in Graphmoot"
        </a>
    }
    .into_any()
}
