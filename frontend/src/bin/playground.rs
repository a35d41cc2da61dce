//! The entry for the first page, and for all that a student sees.

use graphmoot_frontend::browser::{Route, is_embedded};
use graphmoot_frontend::components::shell;
use graphmoot_frontend::pages::{embed, lessons, playground, start, teach};

fn main() {
    shell::mount("playground", |route| match route {
        route if is_embedded() => embed::page(route),
        Route::Start => start::page(),
        Route::Playground(code) => playground::page(code),
        Route::Lessons => lessons::list(),
        Route::Lesson { id, step } => lessons::lesson(id, step),
        Route::Exercises(code) => teach::exercises(&code),
        route if route.needs_server() => shell::needs_server(),
        _ => shell::no_such_page(),
    });
}
