//! Shows an entry's pages under the masthead. Several entries may be running, and `start.js` says whose an address is.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::route::Route;

pub fn mount(entry: &'static str, page: fn(Route) -> AnyView) {
    console_error_panic_hook::set_once();
    let Some(main) = document().query_selector("main").ok().flatten().map(JsCast::unchecked_into::<HtmlElement>) else {
        return;
    };
    let focused = main.clone();
    let shell = move || {
        let route = RwSignal::new(Route::current());
        let _listener = window_event_listener(leptos::ev::hashchange, move |_| {
            route.set(Route::current());
            // The link that had the focus may be gone, and a keyboard should go on from the top of the new page.
            let _ = focused.focus();
            window().scroll_to_with_x_and_y(0.0, 0.0);
        });
        move || {
            let route = route.get();
            mark_section(&route);
            // A page is built anew only when the address changes, whatever it reads while being built.
            (crate::files::current_entry() == entry).then(|| untrack(|| page(route)))
        }
    };
    leptos::mount::mount_to(main, shell).forget();
}

fn mark_section(route: &Route) {
    if let Ok(Some(previous)) = document().query_selector(".masthead [aria-current]") {
        let _ = previous.remove_attribute("aria-current");
    }
    let link = route.section_link();
    link.iter().for_each(|link| drop(link.set_attribute("aria-current", "page")));
    let section = link.and_then(|link| link.text_content());
    document().set_title(&section.map_or("Graphmoot".to_owned(), |section| format!("{section} · Graphmoot")));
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
