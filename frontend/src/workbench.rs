//! The entry for the pages that need a server.

mod pages {
    pub mod analyses;
    pub mod analysis;
    pub mod benchmark;
    pub mod benchmarks;
}

use graphmoot_frontend::route::Route;
use graphmoot_frontend::{browser, components, files, route, server, shell};
use leptos::prelude::*;
use pages::{analyses::Analyses, analysis::Analysis, benchmark::Benchmark, benchmarks::Benchmarks};

fn main() {
    shell::mount(|route| {
        Route::needs_server().then(|| match route {
            Route::Analyses => Analyses().into_any(),
            Route::Analysis(id) => view! { <Analysis id /> }.into_any(),
            Route::Benchmarks => Benchmarks().into_any(),
            Route::Benchmark(id) => view! { <Benchmark id /> }.into_any(),
            _ => shell::no_such_page(),
        })
    });
}
