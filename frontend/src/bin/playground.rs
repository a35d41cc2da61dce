//! The entry for the start page and the playground.

use graphmoot_frontend::browser::{Route, is_embedded};
use graphmoot_frontend::components::shell;
use graphmoot_frontend::pages::{embed, playground, start};

fn main() {
    shell::mount("playground", |route| match route {
        Route::Playground(code) if is_embedded() => embed::with_link_to_site(playground::embedded(code)),
        _ if is_embedded() => embed::refusal(),
        Route::Start => start::page(),
        Route::Playground(code) => playground::page(code),
        route if route.needs_server() => shell::needs_server(),
        _ => shell::no_such_page(),
    });
}
