//! Shows an entry's pages under the masthead. Several entries may be running, and `start.js` says whose an address is.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::browser::{Route, current_entry, guard_against_double_clicks, page_follows_address, scroll};

pub fn mount(entry: &'static str, page: fn(Route) -> AnyView) {
    console_error_panic_hook::set_once();
    guard_against_double_clicks();
    let Ok(Some(main)) = document().query_selector("main") else { return };
    let main: HtmlElement = main.unchecked_into();
    let focus_target = main.clone();
    let shell = move || {
        let route = RwSignal::new(Route::current());
        let _address_listener = window_event_listener(leptos::ev::hashchange, move |_| {
            if !page_follows_address() {
                route.set(Route::current());
            }
            if current_entry() == entry {
                // The link that had the focus may be gone, and a keyboard should go on from the top of the new page.
                let _ = focus_target.focus();
                scroll::restore_position();
            }
        });
        let _scroll_listener = window_event_listener(leptos::ev::scroll, move |_| {
            if current_entry() == entry {
                scroll::remember_position();
            }
        });
        move || {
            let route = route.get();
            mark_section(&route);
            // A page is built anew only when the address changes, whatever it reads while being built.
            (current_entry() == entry).then(|| untrack(|| page(route)))
        }
    };
    leptos::mount::mount_to(main, shell).forget();
    scroll::turn_off_browsers_restoring();
    if current_entry() == entry {
        scroll::restore_position();
    }
}

/// Shows the route's section in the masthead and in the window's title.
fn mark_section(route: &Route) {
    if let Ok(Some(previous)) = document().query_selector(".masthead [aria-current]") {
        let _ = previous.remove_attribute("aria-current");
    }
    let Some(link) = route.section_link() else {
        document().set_title("Graphmoot");
        return;
    };
    let _ = link.set_attribute("aria-current", "page");
    let section = link.text_content().unwrap_or_default();
    document().set_title(&format!("{section} · Graphmoot"));
}

pub fn no_such_page() -> AnyView {
    view! {
        <h1>"There is no such page"</h1>
        <p>
            <a href="#/">"Go to the start."</a>
        </p>
    }
    .into_any()
}

pub fn needs_server() -> AnyView {
    view! {
        <h1>"This page needs a server"</h1>
        <p>
            "This is a static site, which cannot ask models, keep keys or store runs and studies. "
            "In a copy of Graphmoot, " <code>"./dev run"</code> " starts a server."
        </p>
        <p>
            "Here you can " <a href="#/replay/sample">"explore a recorded analysis"</a> ", "
            <a href="#/playground">"play against recorded models"</a> ", or "
            <a href="#/lessons/panel">"see how a panel reaches its verdict"</a> "."
        </p>
    }
    .into_any()
}
