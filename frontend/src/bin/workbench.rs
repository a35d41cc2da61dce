//! The entry for the pages that need a server, and for two parts that do not: the teacher's pages, and replays.

use graphmoot_frontend::browser::Route;
use graphmoot_frontend::components::shell;
use graphmoot_frontend::pages::sign_in::{self, for_lead, for_owner, for_owner_alone, for_reader};
use graphmoot_frontend::pages::{analyses, analysis, benchmark, benchmarks, models, runs, studies, study, teach};

fn main() {
    shell::mount("workbench", |route| match route {
        Route::Teach(code) => teach::builder(code),
        Route::Sheets(code) => teach::sheets(&code),
        Route::Key(code) => teach::answer_key(&code),
        Route::Class => teach::class_results(),
        Route::Analyses => for_owner(Route::Analyses, analyses::page),
        Route::Analysis(path) => {
            let id = path.split('/').next().unwrap_or_default().to_owned();
            for_reader(&id, move |is_owner| analysis::on_server(&path, is_owner))
        }
        Route::Replay(path) => analysis::replay(&path),
        Route::Benchmarks => for_owner(Route::Benchmarks, benchmarks::page),
        Route::Benchmark(path) => {
            let id = path.split('/').next().unwrap_or_default().to_owned();
            for_reader(&id.clone(), move |is_owner| benchmark::page(id.clone(), is_owner))
        }
        Route::Runs => runs::page(),
        Route::Studies => for_lead(studies::page),
        Route::Study(path) => for_lead(move || study::page(&path)),
        Route::Models => for_owner_alone(models::page),
        Route::SignIn(return_path) => sign_in::page(return_path),
        Route::StaleLink => sign_in::stale_link(),
        _ => shell::no_such_page(),
    });
}
