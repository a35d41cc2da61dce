//! Graphmoot's pages. The rules that they apply are the core crate's, the same code that the server runs.

mod browser;
mod components;
mod pages;
mod route;
mod server;

use leptos::prelude::*;

use route::Route;

fn main() {
    console_error_panic_hook::set_once();
    if let Some(placeholder) = document().get_element_by_id("loading") {
        placeholder.remove();
    }
    mount_to_body(Shell);
}

#[component]
fn Shell() -> impl IntoView {
    let route = RwSignal::new(Route::current());
    let _listener = window_event_listener(leptos::ev::hashchange, move |_| {
        route.set(Route::current());
        window().scroll_to_with_x_and_y(0.0, 0.0);
    });
    Effect::new(move || document().set_title(&format!("{} · Graphmoot", route.read().section().title())));
    let link = move |section: Route| {
        let (href, title) = (section.href(), section.title());
        view! { <a href=href aria-current=move || (route.read().section() == section).then_some("page")>{title}</a> }
    };
    let page = move || match route.get() {
        Route::Start => pages::Start().into_any(),
        Route::Playground => pages::Playground().into_any(),
        Route::Analyses => pages::Analyses().into_any(),
        Route::Analysis(id) => view! { <pages::Analysis id /> }.into_any(),
        Route::Benchmarks => pages::Benchmarks().into_any(),
        Route::Benchmark(id) => view! { <pages::Benchmark id /> }.into_any(),
        Route::Unknown => {
            view! { <p class="empty">"There is no such page. " <a href="#/">"Go to the start."</a></p> }.into_any()
        }
    };
    view! {
        <nav class="masthead" aria-label="Sections">
            <a class="brand" href="#/"><img src="icon.svg" alt="" width="22" height="22" />"Graphmoot"</a>
            {[Route::Playground, Route::Benchmarks, Route::Analyses].map(link)}
        </nav>
        <main>{page}</main>
    }
}
