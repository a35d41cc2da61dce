//! The entry for the pages that work with no server.

mod board;
mod learner;
mod pages {
    pub mod lessons;
    pub mod playground;
    pub mod start;
    pub mod teach;
}

use graphmoot_frontend::route::Route;
use graphmoot_frontend::{browser, components, files, patch, route, server, shell};
use leptos::prelude::*;
use pages::{lessons, playground, start, teach};

fn main() {
    shell::mount("playground", |route| match route {
        Route::Start => start::page(),
        Route::Playground(code) => playground::page(code),
        Route::Lessons => lessons::list(),
        Route::Lesson { id, step } => lessons::lesson(id, step),
        Route::Teach(code) => teach::builder(code),
        Route::Exercises(code) => teach::exercises(code),
        Route::Sheets(code) => teach::printout(&code, false),
        Route::Key(code) => teach::printout(&code, true),
        Route::Class => teach::class(),
        route if route.needs_server() => needs_server(),
        _ => shell::no_such_page(),
    });
}

fn needs_server() -> AnyView {
    view! {
        <h1>"This page needs a server"</h1>
        <p>
            "Benchmark runs, debates and studies ask models and store labels, which a static site cannot do. In a copy of Graphmoot, "
            <code>"./dev run"</code> " starts a server."
        </p>
        <p>
            "Here you can " <a href="#/replay/sample">"explore a recorded run"</a> ", "
            <a href="#/playground">"play against recorded models"</a> ", or "
            <a href="#/lessons/panel">"see how a panel reaches its verdict"</a> "."
        </p>
    }
    .into_any()
}
