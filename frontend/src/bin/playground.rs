//! The entry for the pages that work with no server.

use graphmoot_frontend::browser::Route;
use graphmoot_frontend::components::shell;
use graphmoot_frontend::pages::teach::Printout;
use graphmoot_frontend::pages::{lessons, playground, start, teach};

fn main() {
    shell::mount("playground", |route| match route {
        Route::Start => start::page(),
        Route::Playground(code) => playground::page(code),
        Route::Lessons => lessons::list(),
        Route::Lesson { id, step } => lessons::lesson(id, step),
        Route::Teach(code) => teach::builder(code),
        Route::Exercises(code) => teach::exercises(&code),
        Route::Sheets(code) => teach::printout(&code, Printout::Sheets),
        Route::Key(code) => teach::printout(&code, Printout::AnswerKey),
        Route::Class => teach::class_results(),
        route if route.needs_server() => shell::needs_server(),
        _ => shell::no_such_page(),
    });
}
